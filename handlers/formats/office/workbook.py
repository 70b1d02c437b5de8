"""Rows of cells to blocks, for every kind of spreadsheet."""

import re
from bisect import bisect_left, bisect_right
from statistics import median_high
from typing import Any, NamedTuple

from ....config.settings import Limits
from ...text.document import Document, Kind, Locator, TextBuilder
from ...text.tables import CELL_SEPARATOR, is_figure, looks_like_header, row_text, unless_evident
from ..common.faults import over_limit, too_much_unpacked
from ..common.flow import Piece
from ..common.grid import MAX_HEADING_ROWS, MAX_REPEATED, MAX_SPAN, GridCell, GridRow, heading_rows, join_headings

# `str.split` takes this for white space, so no tidied cell holds it.
_PACKED = "\x1f"
_STOCK_NAME = re.compile(r"(?:sheet|tabelle|table|blatt|feuil|feuille|hoja|foglio|blad|лист)\s?\d*", re.IGNORECASE)
_MAX_GAP = 30
_MAX_HEADINGS = 16_384
_MAX_HEADER_CELLS = 1_000_000  # of all the tables on a sheet, the empty ones too
_ROWS_ABOVE_HEADER = 15


class _Form(NamedTuple):
    """How to write the rows that fill one set of columns: format strings for the row and for each cell."""

    pattern: str
    fields: list[str]
    columns: tuple[str, ...]


class Workbook:
    """Give it a sheet's rows with `add_row`, then call `end_sheet`. Only cells with content cost time or memory."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._builder = TextBuilder()
        self._title = ""
        self._cells = self._characters = self._headers = 0
        self._rows: list[tuple[int, tuple[int, ...], str]] = []
        self._shapes: dict[tuple[int, ...], tuple[int, ...]] = {}
        self._merged: dict[int, dict[int, tuple[int, int]]] = {}  # rows and columns covered, by first row and column

    def add_row(self, number: int, cells: dict[int, str], times: int = 1) -> None:
        """Add a row, counted from 1, from its cells by column; `times` over if the file says that it repeats."""
        filled = {column: tidy for column, text in cells.items() if (tidy := " ".join(text.split()))}
        if not filled:
            return
        packed, shape = _PACKED.join(filled.values()), tuple(filled)
        self.expect(len(filled) * times, len(packed) * times)
        self._cells += len(filled) * times
        self._characters += len(packed) * times
        shape = self._shapes.setdefault(shape, shape)
        for row in range(number, number + times):
            self._rows.append((row, shape, packed))

    def merge(self, row: int, column: int, row_span: int, column_span: int) -> None:
        """Note a merged range by its first cell, numbered as for `add_row`, at any time before `end_sheet`."""
        if row_span > 1 or column_span > 1:
            self.expect(1, 0)
            self._cells += 1
            self._merged.setdefault(row, {})[column] = (row_span, column_span)

    def expect(self, cells: int, characters: int) -> None:
        """Refuse the file if so much more would pass a limit."""
        if self._cells + cells > self._limits.cells:
            raise over_limit("cells", f"has more than the limit of {self._limits.cells:,} cells")
        # Shared strings and repeated rows unpack a second time.
        if self._characters + characters > self._limits.unpacked_mb * 2**20:
            raise too_much_unpacked(self._limits.unpacked_mb)

    def end_sheet(self, name: str, extras: list[Piece] | None = None) -> None:
        """`extras` is the text beside the cells: comments, text boxes, the page header."""
        rows, add = self._rows, self._builder.add
        place = {"sheet_name": name, "row_count": len(rows)}
        if rows and name and not _STOCK_NAME.fullmatch(name):
            add(name, Kind.HEADING, "sheet", place | {"start_row": rows[0][0], "end_row": rows[0][0]}, 1)
        self._headers = 0
        self._repeat_merged_down()
        start, has_header = self._table_start()
        used = sorted(set().union(*{shape for _, shape, _ in rows[start:]}))
        while has_header and start and self._groups_columns(start - 1, used):
            start -= 1
            used = sorted({*used, *rows[start][1]})
        for index, (number, shape, packed) in enumerate(rows[:start]):
            locator = {**place, "start_row": number, "end_row": number}
            if index == 0 and len(shape) == 1 and len(packed) <= 200:
                self._title = self._title or packed
                add(packed, Kind.HEADING, "sheet", locator, 2)
            else:
                add(packed.replace(_PACKED, CELL_SEPARATOR), Kind.PARAGRAPH, "sheet", locator)
        self._add_tables(start, has_header, used, place)
        for extra in extras or ():
            add(extra.text, Kind.PARAGRAPH if extra.kind is Kind.HEADING else extra.kind, "sheet", place)
        self._rows, self._shapes, self._merged = [], {}, {}

    def document(self, source_type: str, title: str = "", **fields: Any) -> Document:
        return self._builder.document(source_type, title=title or self._title, **fields)

    def _add_tables(self, start: int, has_header: bool, used: list[int], place: Locator) -> None:
        rows, add = self._rows, self._builder.add
        columns: tuple[str, ...] = ()
        forms: dict[tuple[int, ...], _Form] = {}
        stop = start
        for index in range(start, len(rows)):
            if index < stop:
                continue
            number, shape, packed = rows[index]
            locator = {**place, "start_row": number, "end_row": number}
            if has_header if index == start else self._heads_another_table(index, used):
                grid = self._grid(index, used)
                self._headers += 1
                stop = index + heading_rows(grid)
                columns, forms = join_headings(grid[: stop - index]), {}
                add(row_text(columns), Kind.TABLE_HEADER, "sheet", locator | {"end_row": rows[stop - 1][0]}, 0, columns)
            elif len(shape) == 1 and self._is_caption(index, used):
                add(packed, Kind.CAPTION, "sheet", locator)
            else:
                form = forms.get(shape) or forms.setdefault(shape, _form(shape, used, columns))
                texts = packed.split(_PACKED)
                text = form.pattern.format(*texts)
                cells = unless_evident(text, (field.format(*texts) for field in form.fields)) if "|" in packed else ()
                add(text, Kind.TABLE_ROW, "sheet", locator, 0, form.columns, cells)

    def _repeat_merged_down(self) -> None:
        """A label belongs to each row beside it, but makes no row of an empty one."""
        reaching: dict[int, tuple[str, int]] = {}
        for index, (number, shape, packed) in enumerate(self._rows if self._merged else ()):
            reaching = {column: entry for column, entry in reaching.items() if entry[1] > number}
            if not reaching and number not in self._merged:
                continue
            cells = dict(zip(shape, packed.split(_PACKED), strict=True))
            if taken := {column: text for column, (text, _) in reaching.items() if column not in cells}:
                self.expect(len(taken), characters := sum(map(len, taken.values())))
                self._cells, self._characters = self._cells + len(taken), self._characters + characters
                whole = dict(sorted((cells | taken).items()))
                self._rows[index] = (
                    number,
                    self._shapes.setdefault(key := tuple(whole), key),
                    _PACKED.join(whole.values()),
                )
            for column, (height, _) in self._merged.get(number, {}).items():
                if height > 1 and 0 < len(cells.get(column, "")) <= MAX_REPEATED and len(reaching) < MAX_SPAN:
                    reaching[column] = cells[column], number + height

    def _grid(self, start: int, used: list[int]) -> list[GridRow]:
        """The rows that a heading from `start` on may take, and one more."""
        grid: list[GridRow] = []
        reaching: dict[int, tuple[GridCell, int]] = {}
        for number, shape, packed in self._rows[start : start + MAX_HEADING_ROWS + 1]:
            row = [GridCell() for _ in used[:_MAX_HEADINGS]]
            for column, text in zip(shape, packed.split(_PACKED), strict=True):
                height, width = self._merged.get(number, {}).get(column, (1, 1))
                first = bisect_left(used, column)
                cell = GridCell(text)
                for at in range(first, min(bisect_right(used, column + width - 1), first + MAX_SPAN, len(row))):
                    if reaching.get(at, (cell, 0))[1] <= number:
                        reaching[at] = cell, number + height
            grid.append(
                [reaching[at][0] if reaching.get(at, (cell, 0))[1] > number else cell for at, cell in enumerate(row)]
            )
        return grid

    def _groups_columns(self, index: int, used: list[int]) -> bool:
        """Whether a sparse row just above a header is a part of it, as years are above their quarters."""
        (number, shape, packed), (below, _, _) = self._rows[index : index + 2]
        if below != number + 1 or (len(shape) == 1 and shape[0] <= used[0]) or f":{_PACKED}" in packed:
            return False
        return heading_rows(self._grid(index, sorted({*used, *shape}))) > 1

    def _is_caption(self, index: int, used: list[int]) -> bool:
        """Whether a row's only cell is the title of the next table, or is merged across to name a section."""
        number, (column,), packed = self._rows[index]
        if len(used) < 2 or column != used[0] or is_figure(packed):
            return False
        is_merged = column + self._merged.get(number, {}).get(column, (1, 1))[1] > used[1]
        return is_merged or (index + 1 < len(self._rows) and self._heads_another_table(index + 1, used))

    def _heads_another_table(self, index: int, used: list[int]) -> bool:
        """Whether this is a row of words alone, below an empty row or a title and above a row of figures."""
        (above, shape_above, _), (number, shape, packed) = self._rows[index - 1 : index + 1]
        if len(shape) < 2 or (above == number - 1 and (len(shape) < 3 or 2 * len(shape_above) > len(shape))):
            return False
        if index + 1 == len(self._rows) or any(map(is_figure, packed.split(_PACKED))):
            return False
        # A grid is as wide as the sheet, so one is made only where it may well be needed.
        may_be_deep = above < number - 1 or len(shape_above) == 1
        depth = heading_rows(self._grid(index, used)) if may_be_deep and len(used) <= MAX_SPAN else 1
        below = self._rows[index + depth][2].split(_PACKED)
        is_full = len(self._rows[index + depth - 1][1]) >= len(below) - 1 > 0
        return is_full and not looks_like_header(below) and len(used) * self._headers < _MAX_HEADER_CELLS

    def _table_start(self) -> tuple[int, bool]:
        """The first row that is about as wide as the table, and whether it names the columns."""
        opening = self._rows[:200]
        widths = [len(shape) for _, shape, _ in opening if len(shape) > 1]
        if not widths:
            return 0, len(opening) > 2 and len(opening[0][2]) <= 40 and looks_like_header([opening[0][2]])
        usual = median_high(widths)
        for index, (_, shape, packed) in enumerate(opening[:_ROWS_ABOVE_HEADER]):
            cells = packed.split(_PACKED)
            is_label = len(shape) == 2 and cells[0].endswith(":") and usual > 2  # "Account:", "4711"
            if len(shape) > 1 and len(shape) > usual / 2 and not is_label:
                return index, index + 1 < len(opening) and looks_like_header(cells)
        return 0, False


def _form(shape: tuple[int, ...], used: list[int], columns: tuple[str, ...]) -> _Form:
    """Keeps the cells under their headings. Of a very wide gap only a part is written."""
    fields: list[str] = []
    places: list[int] = []
    for count, column in enumerate(shape):
        at = bisect_left(used, column)
        gap = range(max(places[-1] + 1 if places else 0, at - _MAX_GAP), at)
        fields += [""] * len(gap) + [f"{{{count}}}"]
        places += (*gap, at)
    if len(places) <= places[-1]:
        columns = tuple(columns[at] for at in places if at < len(columns))
    return _Form(row_text(fields), fields, columns)
