"""OpenDocument spreadsheets (.ods), streamed row by row. Each cell stores the text that it displays."""

from ...core.source import Source
from ...text.document import Document
from ..common.flow import Piece
from ..common.zip_package import Element, Package, attribute, local, number
from .open_document import TextReader, properties
from .workbook import Workbook

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read(source: Source) -> Document:
    workbook, reader = Workbook(source.options.limits), TextReader()
    row = 1
    extras: list[Piece] = []
    with Package(source) as package:
        fields = properties(package)
        for element in package.stream("content.xml", "table-row", "table"):
            if local(element) == "table":
                shapes = [one for group in element.iterfind("{*}shapes") for one in reader.pieces(group)]
                workbook.end_sheet(attribute(element, "name"), extras + shapes)
                row, extras = 1, []
            else:
                times = number(element.get(f"{_TABLE}number-rows-repeated"), 1)
                workbook.add_row(row, _cells(element, reader, workbook, extras), times)
                row += times
    return workbook.document("excel", **fields)


def _cells(row: Element, reader: TextReader, workbook: Workbook, extras: list[Piece]) -> dict[int, str]:
    cells: dict[int, str] = {}
    column = 0
    for cell in row:
        times = number(cell.get(f"{_TABLE}number-columns-repeated"), 1)
        if text := _shown(cell, reader, extras):
            workbook.expect(len(cells) + times, len(text) * times)
            cells.update(dict.fromkeys(range(column, column + times), text))
        column += times
    return cells


def _shown(cell: Element, reader: TextReader, extras: list[Piece]) -> str:
    if len(cell) == 1 and not len(cell[0]) and local(cell[0]) == "p":
        return cell[0].text or ""
    for beside in [child for child in cell if local(child) != "p"]:  # Comments and drawings.
        extras += reader.pieces(beside)
        cell.remove(beside)
    shown = " ".join(one.text for one in reader.pieces(cell)) if len(cell) else ""
    return shown or attribute(cell, "value") or attribute(cell, "date-value") or attribute(cell, "string-value")
