"""Puts each piece of a table into its columns. A heading may stand for several."""

from dataclasses import replace
from itertools import pairwise

from ....text.tables import looks_like_header
from ...common.grid import MAX_HEADING_ROWS
from ..model import Line
from .columns import Columns
from .regions import TextLine
from .rows import Cell
from .ruling import Ruling, middle


def upper_lines(lines: list[TextLine]) -> int:
    """How many lines of the header stand above its fullest one. Their text may span columns, so it shows none."""
    wordy = 0
    for line, below in pairwise(lines[: MAX_HEADING_ROWS + 1]):
        if not looks_like_header(piece.text for piece in line):
            break
        wordy += 1
        has_label = below[0].left < line[0].right
        if line[0].font.bold and not below[-1].font.bold and len(line) + has_label >= len(below):
            break
    return max(range(wordy), key=lambda index: len(lines[index]), default=0)


def place_pieces(lines: list[TextLine], upper: int, columns: Columns, ruling: Ruling) -> list[Cell]:
    """Cells of one line each, in the order of drawing."""
    parts: list[Cell] = []
    for number, line in enumerate(lines):
        cells: list[Cell] = []
        for piece in line:
            first, last = columns.under(piece)
            if cells and first <= cells[-1].last and not (number < upper and cells[-1].last < last):
                before = cells[-1].lines[0]
                main = max(before, piece, key=lambda one: len(one.text))
                text, order = f"{before.text} {piece.text}", min(before.order, piece.order)
                cells[-1].lines = [replace(main, text=text, left=before.left, right=piece.right, order=order)]
                cells[-1].last = max(last, cells[-1].last)
            else:
                cells.append(Cell([piece], max(first, cells[-1].last + 1 if cells else 0), last))
        for index, cell in enumerate(cells if number < upper else ()):
            start = cells[index - 1].last + 1 if index else min(cell.first, 1)
            free = range(start, cells[index + 1].first if index + 1 < len(cells) else len(columns))
            if len(free) > cell.last - cell.first + 1 and not _widen_to_rules(cell, free, lines, columns, ruling):
                _widen_heading(cell, free, lines[number + 1], columns, ruling)
        if len(cells) == 1 and number > upper and _names_section(cells[0], columns):
            cells[0].first, cells[0].last = 0, len(columns) - 1
        parts += cells
    return sorted(parts, key=lambda part: part.lines[0].order)


def _widen_to_rules(cell: Cell, free: range, lines: list[TextLine], columns: Columns, ruling: Ruling) -> bool:
    """Over the places where a vertical rule breaks off. Says whether the table has such rules there."""
    height = middle(cell.lines[0])
    heights = [middle(line[0]) for line in (lines[-1], lines[len(lines) // 2], *lines[:3])]

    def is_ruled(column: int, at: list[float]) -> bool:
        return any(ruling.down(columns.extents[column][1] - 1, columns.extents[column + 1][0] + 1, y) for y in at)

    first, last = cell.first, cell.last
    while cell.first > free.start and is_ruled(cell.first - 1, heights) and not is_ruled(cell.first - 1, [height]):
        cell.first -= 1
    while cell.last + 1 < free.stop and is_ruled(cell.last, heights) and not is_ruled(cell.last, [height]):
        cell.last += 1
    sides = [column for column in (cell.first - 1, cell.last) if 0 <= column < len(columns) - 1]
    return (first, last) != (cell.first, cell.last) or all(is_ruled(column, [height]) for column in sides)


def _widen_heading(cell: Cell, free: range, below: TextLine, columns: Columns, ruling: Ruling) -> None:
    """Over the columns that the rule below it covers, or that it is centred on."""
    piece = cell.lines[0]
    centre = (piece.left + piece.right) / 2
    for rule in ruling.across(piece.base, middle(below[0])):
        covered = [column for column in range(len(columns)) if rule.start < columns.centre(column) < rule.end]
        if (
            not rule.is_edge
            and rule.start < centre < rule.end
            and covered
            and covered[0] in free
            and covered[-1] in free
        ):
            cell.first, cell.last = covered[0], covered[-1]
            return
    if not cell.first or below[0].base - piece.base < 0.8 * piece.size:
        return
    if cell.first == cell.last and any(_is_rest_of(piece, other) for other in below):
        return
    names = [other.text for other in below]
    bonus = 0.6 * piece.size if len(set(names)) < len(names) else -0.1 * piece.size
    extents = columns.extents
    is_flush = (
        min(abs(piece.left - extents[cell.first][0]), abs(piece.right - extents[cell.last][1])) < 0.2 * piece.size
    )
    in_gutter = not extents[cell.first][0] < centre < extents[cell.last][1]
    if is_flush and abs(centre - columns.centre(cell.first, cell.last)) > 0.2 * piece.size:
        return
    spans = [
        (a, b)
        for a in range(max(free.start, 1, cell.first - 8), cell.first + 1)
        for b in range(cell.last, min(free.stop, cell.last + 9))
        if a < b or not in_gutter
    ]
    if spans:
        cell.first, cell.last = min(
            spans, key=lambda span: abs(columns.centre(*span) - centre) - bonus * (span[1] - span[0])
        )


def _is_rest_of(piece: Line, lower: Line) -> bool:
    is_aligned = (
        min(
            abs(lower.left - piece.left),
            abs(lower.right - piece.right),
            abs(lower.left + lower.right - piece.left - piece.right) / 2,
        )
        < 0.2 * piece.size
    )
    return is_aligned and (lower.order == piece.order + 1 or lower.text[0].islower() or lower.text[0] in "([")


def _names_section(cell: Cell, columns: Columns) -> bool:
    piece = cell.lines[0]
    is_centred = abs((piece.left + piece.right) / 2 - columns.centre(0, len(columns) - 1)) < 2 * piece.size
    is_flush = abs(piece.left - columns.extents[cell.first][0]) < 0.3 * piece.size
    return cell.first < cell.last and (cell.first == 0 or (is_centred and not is_flush))
