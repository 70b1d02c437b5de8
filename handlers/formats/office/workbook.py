"""Rows of cells to blocks, for every kind of spreadsheet."""

import re
from statistics import median_high
from typing import Any

from ....config.settings import Limits
from ...text.document import Document, Kind, TextBuilder
from ..common.faults import over_limit, too_much_unpacked
from ..common.flow import CELL_SEPARATOR, Piece, is_figure, looks_like_header

# `str.split` takes this for white space, so no tidied cell holds it.
_PACKED = "\x1f"
_STOCK_NAME = re.compile(r"(?:sheet|tabelle|table|blatt|feuil|feuille|hoja|foglio|blad|лист)\s?\d*", re.IGNORECASE)
_MAX_GAP = 30
_ROWS_ABOVE_HEADER = 15


class Workbook:
    """Give it a sheet's rows with `add_row`, then call `end_sheet`. Only cells with content cost time or memory."""

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._builder = TextBuilder()
        self._title = ""
        self._cells = self._characters = 0
        self._rows: list[tuple[int, tuple[int, ...], str]] = []
        self._shapes: dict[tuple[int, ...], tuple[int, ...]] = {}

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
        start, has_header = self._table_start()
        patterns = _patterns({shape for _, shape, _ in rows[start:]})
        for index, (number, shape, packed) in enumerate(rows):
            locator = {**place, "start_row": number, "end_row": number}
            if index >= start:
                is_header = has_header if index == start else self._heads_another_table(index)
                kind = Kind.TABLE_HEADER if is_header else Kind.TABLE_ROW
                add(patterns[shape].format(*packed.split(_PACKED)), kind, "sheet", locator)
            elif index == 0 and len(shape) == 1 and len(packed) <= 200:
                self._title = self._title or packed
                add(packed, Kind.HEADING, "sheet", locator, 2)
            else:
                add(packed.replace(_PACKED, CELL_SEPARATOR), Kind.PARAGRAPH, "sheet", locator)
        for extra in extras or ():
            add(extra.text, Kind.PARAGRAPH if extra.kind is Kind.HEADING else extra.kind, "sheet", place)
        self._rows, self._shapes = [], {}

    def document(self, source_type: str, title: str = "", **fields: Any) -> Document:
        return self._builder.document(source_type, title=title or self._title, **fields)

    def _heads_another_table(self, index: int) -> bool:
        """Whether this is a row of words alone, below an empty row or a title and above a row of figures."""
        (above, shape_above, _), (number, shape, packed) = self._rows[index - 1 : index + 1]
        if len(shape) < 3 or (above == number - 1 and 2 * len(shape_above) > len(shape)):
            return False
        below = self._rows[index + 1][2].split(_PACKED) if index + 1 < len(self._rows) else []
        is_full = len(shape) >= len(below) - 1 > 0
        return is_full and not any(map(is_figure, packed.split(_PACKED))) and not looks_like_header(below)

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


def _patterns(shapes: set[tuple[int, ...]]) -> dict[tuple[int, ...], str]:
    """For each set of filled columns, a format string that keeps the cells under their headers."""
    position = {column: index for index, column in enumerate(sorted(set().union(*shapes)))}
    patterns: dict[tuple[int, ...], str] = {}
    for shape in shapes:
        fields: list[str] = []
        last = -1
        for column in shape:
            fields += [""] * min(position[column] - last - 1, _MAX_GAP) + ["{}"]
            last = position[column]
        patterns[shape] = " ".join(CELL_SEPARATOR.join(fields).split())
    return patterns
