"""OpenDocument spreadsheets (.ods), streamed row by row. Each cell stores the text that it displays."""

from bisect import bisect_right
from copy import deepcopy
from functools import cache

from ...core.source import Source
from ...text.document import Document
from ..common.flow import Piece
from ..common.zip_package import Element, Package, attribute, local, number
from .open_document import TextReader, properties
from .runs import PLAIN, Look, spelled, unless_plain
from .workbook import Workbook

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"
_DEFINITIONS = ("font-face-decls", "automatic-styles", "forms")


def read(source: Source) -> Document:
    workbook = Workbook(source.options.limits)
    with Package(source) as package:
        fields = properties(package)
        reader = TextReader(package, package.optional("styles.xml"))
        sheet = _Sheet(reader, workbook)
        for element in package.stream("content.xml", "table-row", "table-column", "table", *_DEFINITIONS):
            name = local(element)
            if name == "table-row":
                sheet.add_row(element)
            elif name == "table-column":
                sheet.add_column(element)
            elif name == "table":
                shapes = [one for group in element.iterfind("{*}shapes") for one in reader.pieces(group)]
                workbook.end_sheet(attribute(element, "name"), sheet.extras + shapes)
                sheet = _Sheet(reader, workbook)
            else:
                reader.learn(deepcopy(element))
    return workbook.document("excel", **fields)


class _Sheet:
    def __init__(self, reader: TextReader, workbook: Workbook) -> None:
        self.extras: list[Piece] = []
        self._reader = reader
        self._workbook = workbook
        self._row = 1
        self._column_ends: list[int] = []
        self._column_styles = [""]
        self._look = cache(lambda style: unless_plain(reader.styles.look("table-cell", style, PLAIN)))

    def add_column(self, column: Element) -> None:
        start = self._column_ends[-1] if self._column_ends else 0
        self._column_ends.append(start + number(column.get(f"{_TABLE}number-columns-repeated"), 1))
        self._column_styles.insert(-1, column.get(f"{_TABLE}default-cell-style-name", ""))

    def add_row(self, row: Element) -> None:
        cells: dict[int, str] = {}
        column, row_style = 0, row.get(f"{_TABLE}default-cell-style-name")
        for cell in row:
            times = number(cell.get(f"{_TABLE}number-columns-repeated"), 1)
            style = cell.get(f"{_TABLE}style-name") or row_style
            look = self._look(style or self._column_styles[bisect_right(self._column_ends, column)])
            if text := self._shown(cell, look):
                self._workbook.expect(len(cells) + times, len(text) * times)
                cells.update(dict.fromkeys(range(column, column + times), text))
                down, across = cell.get(f"{_TABLE}number-rows-spanned"), cell.get(f"{_TABLE}number-columns-spanned")
                if down or across:
                    self._workbook.merge(self._row, column, number(down, 1), number(across, 1))
            column += times
        times = number(row.get(f"{_TABLE}number-rows-repeated"), 1)
        self._workbook.add_row(self._row, cells, times)
        self._row += times

    def _shown(self, cell: Element, look: Look) -> str:
        if len(cell) == 1 and not len(cell[0]) and local(cell[0]) == "p":
            return spelled(cell[0].text or "", look)
        for beside in [child for child in cell if local(child) not in ("p", "control")]:  # Comments and drawings.
            if pieces := self._reader.pieces(beside):
                self.extras += pieces
                cell.remove(beside)
        shown = " ".join(one.text for one in self._reader.cell(cell, look)) if len(cell) else ""
        stored = shown or attribute(cell, "value") or attribute(cell, "date-value") or attribute(cell, "string-value")
        return shown or spelled(stored, look)
