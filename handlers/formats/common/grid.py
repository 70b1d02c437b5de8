"""A table as a grid of cells, some of them merged, and from that its titles, headings and rows."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from typing import NamedTuple

from ...text.document import Kind
from ...text.tables import is_figure, looks_like_header

MAX_SPAN = 64
"""A cell covers at most so many columns, and only cells in the first so many columns reach down."""
MAX_HEADING_ROWS = 4
MAX_REPEATED = 400
"""How many characters a row may take over from cells that are merged down."""


@dataclass(slots=True, eq=False)
class GridCell:
    text: str = ""
    column_span: int = 1
    row_span: int = 1
    is_header: bool = False
    """The file marks it as a heading."""
    bold: bool = False
    continues: bool = False
    """It is the lower part of the cell above it, which is how Word and RTF store a row span."""


GridRow = list[GridCell]
"""A merged cell stands in each place that it covers."""


class Row(NamedTuple):
    kind: Kind
    """A header, a row, or a caption: the table's title, or the name of one of its sections."""
    cells: list[str]
    columns: tuple[str, ...]
    sources: range
    """The rows of the grid that it was made from."""


def place(rows: Iterable[Iterable[GridCell]]) -> list[GridRow]:
    """The grid of rows that list, as HTML does, only the cells that begin in them. Unused columns are left out."""
    grid: list[GridRow] = []
    reaching: dict[int, tuple[GridCell, int]] = {}  # by column, with the last row that it covers
    used: set[int] = set()
    for number, cells in enumerate(rows):
        above, row = grid[-1] if grid else [], []
        reaching = {column: entry for column, entry in reaching.items() if entry[1] >= number}
        for cell in cells:
            while len(row) in reaching:
                row.append(reaching[len(row)][0])
            start, width = len(row), min(max(cell.column_span, 1), MAX_SPAN)
            if cell.continues and not cell.text and start < min(len(above), MAX_SPAN):
                cell = above[start]
            elif cell.row_span > 1:
                covered = range(start, min(start + width, MAX_SPAN))
                reaching |= dict.fromkeys(covered, (cell, number + cell.row_span - 1))
            if cell.text:
                used.add(start)
            row += [cell] * width
        for column in range(len(row), max(reaching, default=-1) + 1):
            row.append(reaching[column][0] if column in reaching else GridCell())
        grid.append(row)
    return [[cell for column, cell in enumerate(row) if column in used] for row in grid]


def arrange(grid: Sequence[GridRow], columns: tuple[str, ...] | None = None) -> Iterator[Row]:
    """`columns` are the headings, if they are known and the grid is what stands below them."""
    width = max(map(len, grid), default=0)
    is_open = columns is None  # whether a row that is not marked may still be the header
    index, columns = 0, columns or ()
    while index < len(grid):
        row, stop = grid[index], index + 1
        above = set(grid[index - 1]) if index else set()
        if all(cell in above for cell in filled(row)):
            pass
        elif _is_caption(grid, index, width, is_open):
            yield Row(Kind.CAPTION, [filled(row)[0].text], (), range(index, stop))
        elif depth := _header_depth(grid[index : index + MAX_HEADING_ROWS + 3], columns, is_open):
            stop, is_open = index + depth, False
            columns = join_headings(grid[index:stop])
            yield Row(Kind.TABLE_HEADER, list(columns), columns, range(index, stop))
        else:
            is_open = False
            yield Row(Kind.TABLE_ROW, _texts(row, above), columns, range(index, stop))
        index = stop


def filled(row: GridRow) -> list[GridCell]:
    return [cell for cell in dict.fromkeys(row) if cell.text]


def heading_rows(rows: Sequence[GridRow]) -> int:
    """How many rows the heading has that begins with the first of these."""
    depth = 1
    while depth < min(len(rows) - 1, MAX_HEADING_ROWS) and _is_subdivided(*rows[depth - 1 : depth + 2]):
        depth += 1
    return depth


def join_headings(rows: Sequence[GridRow]) -> tuple[str, ...]:
    """Each column's heading from top to bottom, as in "2023 Q1"."""
    width = max(map(len, rows))
    padded = [[*row, *(GridCell() for _ in range(width - len(row)))] for row in rows]
    for upper, lower in zip(padded[-2::-1], padded[:0:-1], strict=True):
        if _has_lost_spans(upper, lower):
            for column in range(1, width):
                if not upper[column].text and lower[column].text and lower[column - 1].text:
                    upper[column] = upper[column - 1]
    stacks = ([cell.text for cell in stack if cell.text] for stack in zip(*padded, strict=True))
    headings = [" ".join(text for text, _ in groupby(stack)) for stack in stacks]
    while headings and not headings[-1]:
        headings.pop()
    return tuple(headings)


def _texts(row: GridRow, above: set[GridCell]) -> list[str]:
    texts, room, last = [], MAX_REPEATED, None
    for cell in row:
        text = "" if cell is last else cell.text
        if cell in above:
            text = text if len(text) <= room else ""
            room -= len(text)
        texts.append(text)
        last = cell
    return texts


def _is_caption(grid: Sequence[GridRow], index: int, width: int, is_open: bool) -> bool:
    row = grid[index]
    first, *others = filled(row)
    if others or first is not row[0] or width < 2:
        return False
    if row[-1] is first:
        return len(row) > 1 or is_open or first.bold or first.is_header
    below = grid[index + 1] if index + 1 < len(grid) else []
    return width > 2 and bool(below) and first not in below and (is_open or first.bold or row[1] is first)


def _header_depth(rows: Sequence[GridRow], columns: tuple[str, ...], is_open: bool) -> int:
    if len(rows) < 2:
        return 0
    marked = next((count for count, row in enumerate(rows) if not _is_marked(row)), len(rows))
    if marked and (is_open or (len(filled(rows[0])) > 1 and looks_like_header(cell.text for cell in rows[0]))):
        # If every row is marked, the marks are only a style.
        if marked < len(rows) and marked <= MAX_HEADING_ROWS:
            names_section = marked > 1 and len(set(rows[marked - 1])) == 1
            return max(marked - names_section, heading_rows(rows))
        return heading_rows(rows) if is_open else 0
    if is_open:
        return heading_rows(rows) if _heads(rows) else 0
    return int(tuple(cell.text for cell in rows[0]) == columns)


def _is_marked(row: GridRow) -> bool:
    return {cell.is_header for cell in row if cell.text} == {True}


def _is_bold(row: GridRow) -> bool:
    return all(cell.bold for cell in filled(row))


def _heads(rows: Sequence[GridRow]) -> bool:
    first = rows[0]
    texts = [cell.text for cell in filled(first)]
    if _is_bold(first) and not _is_bold(rows[min(heading_rows(rows), len(rows) - 1)]):
        return True
    if len(first) > 2:
        has_open_corner = (
            not first[0].text and len(texts) == len(first) - 1 and all(row[0].text for row in rows[1:] if row)
        )
        return looks_like_header(texts) or has_open_corner
    # Two plain columns are more often labels and their values than a header and its rows.
    values = [row[1].text for row in rows[1:] if len(row) > 1]
    is_label = first[0].text.endswith(":") or len(first) < 2 or not first[1].text
    return not is_label and looks_like_header(texts) and len(values) > 1 and all(map(is_figure, values))


def _is_subdivided(upper: GridRow, lower: GridRow, below: GridRow) -> bool:
    """Whether the lower row names the parts, or gives the units, of the headings above it."""
    own = [cell for cell in filled(lower) if cell not in upper]
    if not own or (len(set(lower)) == 1 and len(lower) > 1):
        return False
    pairs = list(zip(upper, lower, strict=False))
    parts = any(
        one.text and one is next_one and two is not next_two and two.text and next_two.text
        for (one, two), (next_one, next_two) in pairwise(pairs)
    )
    has_no_label = not lower[0].text or lower[0] is upper[0]
    is_words = looks_like_header(cell.text for cell in own)
    stands_out = (_is_bold(lower) and not _is_bold(below)) or (
        is_words and not looks_like_header(c.text for c in below)
    )
    if parts:
        return lower[0] is upper[0] or stands_out or (is_words and (has_no_label or not upper[0].text))
    if _has_lost_spans(upper, lower):
        return stands_out or (is_words and has_no_label and bool(below and below[0].text))
    return has_no_label and stands_out and bool(below and below[0].text)


def _has_lost_spans(upper: GridRow, lower: GridRow) -> bool:
    """Whether headings stand over only the first of their columns, as when a sheet is saved as CSV."""
    if len(set(upper)) < len(upper):
        return False
    gaps = [
        column
        for column in range(1, min(len(upper) + 1, len(lower)))
        if upper[column - 1].text and lower[column - 1].text and lower[column].text
        if column == len(upper) or not upper[column].text
    ]
    names = [cell.text for cell in filled(lower)]
    return len(gaps) > 1 or (bool(gaps) and (len(set(names)) < len(names) or not lower[0].text))
