"""Takes the tables out of a document's pages, and leaves one stand-in for each among the lines."""

import re
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from ....text.document import Kind
from ....text.tables import is_figure, looks_like_header, row_text
from ...common.grid import MAX_HEADING_ROWS, GridCell, GridRow, Row, arrange, join_headings
from ..characters import RIGHT_TO_LEFT
from ..hyphenation import Joiner
from ..marks import CAPTION, MARKER, WORD
from ..model import Layer, Line, Page, Table
from ..rows import is_prose
from ..running_heads import is_folio
from .cells import place_pieces, upper_lines
from .columns import Columns, find_columns
from .header import plain_rows, ruled_off_rows, set_off_rows, texts_of, with_joined_lines
from .regions import TextLine, find_regions
from .rows import Cell, CellRow, find_rows, subdivides
from .ruling import Ruling, middle

MAX_PIECES = 6000
"""A page with more is a map."""
MAX_COLUMNS = 60
_MARGIN = 0.13  # of a page's height
_LEADER = re.compile(r"(?:\. ?){4}")
_PAGE_NUMBER = re.compile(r"\d{1,4}")
_FORMULA = re.compile(r"[=∈∑∫→⇒⊂⊆∪∩∀∃∗◦{}]")
_LABEL = re.compile(rf"{WORD.pattern}|\d[.,/-]?\d|\b[A-Z]{{2}}")


def take_tables(pages: list[Page], joiner: Joiner) -> None:
    before: Table | None = None
    for page in pages:
        layers = [layer for layer in page.layers if layer.measured and 1 < len(layer.lines) <= MAX_PIECES]
        endings = [_Finder(layer, joiner, before).take() for layer in layers]
        before = next(filter(None, endings), None)


class _Finder:
    def __init__(self, layer: Layer, joiner: Joiner, before: Table | None) -> None:
        """`before` is the table that the last page ended with."""
        self._layer, self._joiner, self._before = layer, joiner, before
        self._ruling = Ruling(layer.rules)
        self._pieces: list[Line] = []
        self._sources: list[int] = []
        """For each piece, the first of the layer's lines that it was made from."""

    def take(self) -> Table | None:
        """Returns the table that the page ends with."""
        self._cut_pieces()
        taken: dict[int, Line] = {}
        last: Table | None = None
        for region in find_regions(self._pieces, self._ruling):
            for lines in _parted(_without_caption(self._without_margins(region)), self._ruling):
                orders = [piece.order for line in lines for piece in line]
                if not taken.keys().isdisjoint(orders) or not (table := self._table(lines)):
                    continue
                if any(row.kind is Kind.TABLE_ROW for row in table.rows):
                    taken |= dict.fromkeys(orders, _stand_in(table, lines))
                    last = table if self._ends_page(lines) else last
                else:  # Only the next page can show that it is a header.
                    last = last or table
        if taken:
            self._replace(taken)
        return last

    def _replace(self, taken: dict[int, Line]) -> None:
        lines: list[Line] = []
        ends = [*self._sources[1:], len(self._layer.lines)]
        for piece, start, end in zip(self._pieces, self._sources, ends, strict=True):
            is_cut = start == end or (piece.order > 0 and start == self._sources[piece.order - 1])
            if piece.order in taken:
                lines.append(taken[piece.order])
            else:
                lines += [piece] if is_cut else self._layer.lines[start:end]
        self._layer.lines = list({id(line): line for line in lines}.values())

    def _cut_pieces(self) -> None:
        """Joins what touches, such as a raised figure, and parts what a rule runs through."""
        pieces, last = self._pieces, None
        for at, line in enumerate(self._layer.lines):
            for piece in self._cut_at_rules(line) if line.parts else (line,):
                if (
                    last
                    and -0.5 * last.size < piece.left - last.right < 0.3 * last.size
                    and abs(piece.base - last.base) < 0.55 * last.size
                    and not self._ruling.down(last.right - 0.5, piece.left + 0.5, middle(last))
                ):
                    pieces[-1] = last = _joined(last, piece)
                else:
                    piece.order = len(pieces)
                    pieces.append(last := piece)
                    self._sources.append(at)

    def _cut_at_rules(self, line: Line) -> list[Line]:
        parts = _parts(line)
        cuts = [self._ruling.down(one.right - 0.5, other.left + 0.5, middle(one)) for one, other in pairwise(parts)]
        if not any(cuts):
            return [line]
        pieces = parts[:1]
        for is_cut, other in zip(cuts, parts[1:], strict=True):
            if is_cut:
                pieces.append(other)
            else:
                pieces[-1] = _joined(pieces[-1], other)
        return pieces

    def _without_margins(self, lines: list[TextLine]) -> list[TextLine]:
        """A running head or foot has gaps too."""

        def is_margin(line: TextLine, inner: TextLine) -> bool:
            if _MARGIN < line[0].base / self._layer.height < 1 - _MARGIN:
                return False
            is_apart = abs(_drop(inner, line)) > 2 and len(line) != len(inner)
            has_folio = any(is_folio(piece.text) and (is_apart or not piece.text.isdecimal()) for piece in line)
            is_far = (
                abs(_drop(inner, line)) > 2.4 and len(line) < len(inner) and looks_like_header(p.text for p in line)
            )
            return len(line) < 4 and (has_folio or is_far) and any(WORD.search(piece.text) for piece in line)

        if len(lines) > 1 and is_margin(lines[0], lines[1]):
            lines = lines[1:]
        return lines[:-1] if len(lines) > 1 and is_margin(lines[-1], lines[-2]) else lines

    def _table(self, whole: list[TextLine]) -> Table | None:
        before = self._before if self._before and self._opens_page(whole) else None
        is_lone_header = (
            len(whole) <= MAX_HEADING_ROWS
            and not any(is_figure(piece.text) for line in whole for piece in line)
            and self._ends_page(whole)
        )
        if len(whole) < 2 and not before and not is_lone_header:
            return None
        if 3 * sum(bool(_LEADER.search(" ".join([piece.text for piece in line]))) for line in whole) > len(whole):
            return None
        lines = [[part for piece in line for part in _parts(piece)] for line in whole]
        upper = upper_lines(whole)
        columns = find_columns(lines[upper:], self._ruling)
        if before and (known := columns.continuing(before.columns, lines[upper:])):
            columns = known
        else:
            before = None
        if not 1 < len(columns) <= MAX_COLUMNS:
            return None
        rows, is_grid = find_rows(place_pieces(lines, upper, columns, self._ruling), columns, self._ruling)
        if is_lone_header and not before and all(subdivides(*pair) for pair in pairwise(rows)):
            return Table(self._arranged(rows, len(rows), columns, ()), lines[-1][0].base, columns.extents)
        depth, inherited = set_off_rows(rows), before.rows[-1].columns if before else ()
        if before:
            depths = range(1, min(len(rows), MAX_HEADING_ROWS) + 1)
            repeated = (n for n in depths if join_headings(self._grid(rows[:n], n, columns)) == inherited)
            depth = next(repeated, depth if looks_like_header(texts_of(rows[0])) else 0)
        else:
            depth = max(depth, ruled_off_rows(rows, columns, self._ruling, is_grid)) or plain_rows(rows, columns)
        gutter = columns.extents[0][1] - 1, columns.extents[1][0] + 1
        walled = (bool(self._ruling.down(*gutter, middle(line[0]))) for line in lines)
        is_framed = is_grid and sum(walled) > 0.6 * len(lines)
        if not _is_table(rows, depth, columns, is_framed, before is not None):
            return None
        return Table(self._arranged(rows, depth, columns, inherited), lines[-1][0].base, columns.extents)

    def _ends_page(self, lines: list[TextLine]) -> bool:
        return self._has_few_lines(lines[-1][0].base + 1, (1 - _MARGIN) * self._layer.height)

    def _opens_page(self, lines: list[TextLine]) -> bool:
        return self._has_few_lines(_MARGIN * self._layer.height, lines[0][0].base - 1)

    def _has_few_lines(self, top: float, bottom: float) -> bool:
        heights = set()
        for piece in self._pieces:
            if top < piece.base < bottom:
                heights.add(round(piece.base))
                if len(heights) > 2:
                    return False
        return True

    def _arranged(self, rows: list[CellRow], depth: int, columns: Columns, inherited: tuple[str, ...]) -> list[Row]:
        grid = self._grid(rows, depth, columns)
        size = len(grid) - len(rows) + depth
        headings = join_headings(grid[:size]) if depth else inherited
        header = [Row(Kind.TABLE_HEADER, list(headings), headings, range(size))] if depth else []
        return header + list(arrange(grid[size:], headings))

    def _grid(self, rows: list[CellRow], depth: int, columns: Columns) -> list[GridRow]:
        rows = with_joined_lines(rows[:depth]) + rows[depth:]
        made: dict[Cell, GridCell] = {}
        grid = []
        for row in rows:
            places: list[GridCell | None] = [None] * len(columns)
            for _, cell in sorted(row.items()):
                if cell not in made:
                    made[cell] = GridCell(self._joiner.join(cell.lines), bold=cell.is_bold)
                last = cell.last
                if last > cell.first:
                    last = min([last, *(column - 1 for column in row if column > cell.first)])
                places[cell.first : last + 1] = [made[cell]] * (last + 1 - cell.first)
            grid.append([place or GridCell() for place in places])
        return grid


def _stand_in(table: Table, lines: list[TextLine]) -> Line:
    text, last = "\n".join(row_text(row.cells) for row in table.rows), lines[-1][-1]
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    return Line(text, left, right, lines[0][0].base, last.size, last.font, table=table)


def _parts(piece: Line) -> list[Line]:
    """Unless its text has changed since, as by a tick from a form."""
    if not piece.parts or " ".join([part.text for part in piece.parts]) != piece.text:
        return [piece]
    for part in piece.parts:
        part.order = piece.order
    return piece.parts


def _joined(one: Line, other: Line) -> Line:
    between = " " if one.spaced or other.left - one.right > 0.14 * one.size else ""
    main = max(one, other, key=lambda piece: len(piece.text))
    return replace(
        main,
        text=one.text + between + other.text,
        left=one.left,
        right=other.right,
        spaced=other.spaced,
        order=one.order,
        parts=None,
    )


def _without_caption(lines: list[TextLine]) -> list[TextLine]:
    """A gap may stand between a caption's number and its text."""
    start = next((count for count, line in enumerate(lines[:3], 1) if CAPTION.match(line[0].text)), 0)
    while 0 < start < len(lines) and len(lines[start]) == 1 and _drop(lines[start - 1], lines[start]) < 1.35:
        start += 1
    return lines[start:]


def _parted(lines: list[TextLine], ruling: Ruling) -> Iterator[list[TextLine]]:
    """Cuts above each header: another table may stand there, a title or an address."""
    start = 0
    for index in range(1, len(lines) - 1):
        line, above = lines[index], lines[start:index]
        if len(line) < 2 or not _opens_table(line, above, lines[index + 1 : index + 5]):
            continue
        if ruling.down(line[0].right, line[-1].left, middle(above[-1][0]), middle(line[0])):
            continue
        while above and len(above[-1]) == 1 and (len(above) == 1 or _drop(above[-2], above[-1]) > 1.5):
            above.pop()
        if above:
            yield above
        start = index
    if lines:
        yield lines[start:]


def _drop(upper: TextLine, lower: TextLine) -> float:
    """In ems."""
    return (lower[0].base - upper[0].base) / lower[0].size


def _is_bold(*lines: TextLine) -> bool:
    return all(piece.font.bold for line in lines for piece in line)


def _opens_table(line: TextLine, above: list[TextLine], ahead: list[TextLine]) -> bool:
    texts, drop = [piece.text for piece in line], _drop(above[-1], line)
    if any(map(is_figure, texts)) or not looks_like_header(texts):
        return False
    is_apart = drop > 1.9 and drop > 1.25 * _drop(line, ahead[0])
    if _is_bold(line, above[-1]) and len(above[-1]) > 1 and not is_apart:
        return False
    is_bold = _is_bold(line) and not _is_bold(*above[-3:])
    is_full = len(line) >= max(map(len, ahead)) - 1
    has_title = len(above[-1]) == 1 and drop > 1.3 and (above[-1][0].left <= line[0].right or not _is_bold(above[-1]))
    if is_bold and (is_apart or (is_full and has_title)):
        return True
    has_figures = any(is_figure(piece.text) for one in ahead[:3] for piece in one[1:])
    if len(line) < 3 or not is_full or not (is_bold or has_figures):
        return False
    if all(len(one) < len(line) for one in above):
        return is_apart or any(":" in piece.text or is_figure(piece.text) for one in above for piece in one)
    return is_apart and has_figures and drop > 2.6


def _count(pattern: re.Pattern[str], texts: list[str]) -> int:
    return sum(map(bool, map(pattern.search, texts)))


def _is_table(rows: list[CellRow], depth: int, columns: Columns, is_framed: bool, goes_on: bool) -> bool:
    """As against lists, contents, forms, formulas and prose, which the reading of lines gets right."""
    body = [row for row in rows[depth:] if len(row) > 1]
    texts = [text for row in rows for text in texts_of(row)]
    if not body or 2 * _count(RIGHT_TO_LEFT, texts) > len(texts):
        return False
    if goes_on:
        return True
    headings = [text for row in rows[:depth] for text in texts_of(row)]
    labels = headings + [row[min(row)].text for row in body]
    if not any(map(WORD.search, texts)) or 2 * _count(_LABEL, labels) <= len(labels):
        return False
    if is_framed:
        return len(body) + bool(depth) > 1
    if 4 * _count(_FORMULA, texts) >= len(texts):
        return False
    if 3 * sum(map(len, rows)) < len(rows) * len(columns) or 2 * len(body) < len(rows) - depth:
        return False
    stacks = [
        [line.text for row in rows if column in row for line in row[column].lines] for column in range(len(columns))
    ]
    if all(map(is_prose, stacks)):
        return False
    ends = [row[max(row)].text for row in rows if len(columns) - 1 in row]
    if not depth and all(map(_PAGE_NUMBER.fullmatch, ends)) and sorted(ends, key=int) == ends:
        return False
    if depth:
        if len(headings) < 2 or MARKER.fullmatch(headings[0]) or headings[0].endswith(":"):
            return False
        if len(columns) == 2 and sum(map(len, headings)) > 50:  # a glossary, or two boxes of a flyer
            return False
        has_figures = any(cell.is_figure for row in body for cell in row.values())
        return any(map(_LABEL.search, headings)) and (len(body) > 1 or has_figures)
    figures = sum(2 * sum(map(is_figure, stack)) > len(stack) > 1 for stack in stacks[1:])
    return len(columns) > 2 and len(body) > 2 and figures > 0
