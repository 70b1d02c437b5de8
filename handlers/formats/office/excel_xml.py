"""Excel 2003's XML workbooks, which business software still exports under the name .xls."""

from ...core.source import Source
from ...text.document import Document
from ..common.zip_package import attribute, local, number, stream_xml
from .workbook import Workbook


def read(source: Source) -> Document:
    workbook = Workbook(source.options.limits)
    row = 0
    with source.path.open("rb") as file:
        for element in stream_xml(file, "Row", "Worksheet"):
            if local(element) == "Worksheet":
                workbook.end_sheet(attribute(element, "Name"))
                row = 0
                continue
            row, column, cells = number(attribute(element, "Index"), row + 1), 0, {}
            for cell in element:
                column = number(attribute(cell, "Index"), column + 1)
                text = "".join(part for data in cell.iterfind("{*}Data") for part in data.itertext())
                cells[column] = text.removesuffix("T00:00:00.000")
                column += number(attribute(cell, "MergeAcross"))
            workbook.add_row(row, cells)
    return workbook.document("excel")
