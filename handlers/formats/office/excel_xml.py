"""Excel 2003's XML workbooks, which business software still exports under the name .xls."""

from ...core.source import Source
from ...text.document import Document
from ..common.zip_package import Element, attribute, local, number, stream_xml
from .runs import PLAIN, SCRIPTS, Line, Look, spelled, unless_plain
from .workbook import Workbook


def read(source: Source) -> Document:
    workbook = Workbook(source.options.limits)
    row = 0
    looks: dict[str, Look] = {}
    with source.path.open("rb") as file:
        for element in stream_xml(file, "Style", "Row", "Worksheet"):
            if local(element) == "Style":
                parent = looks.get(attribute(element, "Parent"), PLAIN)
                looks[attribute(element, "ID")] = next(map(_look, element.iterfind("{*}Font")), parent)
            elif local(element) == "Worksheet":
                workbook.end_sheet(attribute(element, "Name"))
                row = 0
            else:
                row = number(attribute(element, "Index"), row + 1)
                _add_row(workbook, row, element, looks)
    return workbook.document("excel")


def _add_row(workbook: Workbook, row: int, element: Element, looks: dict[str, Look]) -> None:
    column, cells = 0, {}
    for cell in element:
        column = number(attribute(cell, "Index"), column + 1)
        look = looks.get(attribute(cell, "StyleID") or attribute(element, "StyleID"), PLAIN)
        cells[column] = "".join(_shown(data, look) for data in cell.iterfind("{*}Data"))
        across = number(attribute(cell, "MergeAcross"))
        workbook.merge(row, column, number(attribute(cell, "MergeDown")) + 1, across + 1)
        column += across
    workbook.add_row(row, cells)


def _look(font: Element) -> Look:
    script = SCRIPTS.get(attribute(font, "VerticalAlign").lower(), "")
    return unless_plain(Look(script, attribute(font, "StrikeThrough") == "1", attribute(font, "FontName")))


def _shown(data: Element, look: Look) -> str:
    if not len(data):
        return spelled((data.text or "").removesuffix("T00:00:00.000"), look)
    line = Line()
    _gather(data, line, Look(font=look.font))  # Rich text says for itself where it is raised or struck.
    return str(line)


def _gather(element: Element, line: Line, look: Look) -> None:
    name = local(element)
    script = "raised" if name == "Sup" else "lowered" if name == "Sub" else look.script
    look = Look(script, look.is_struck or name == "S", attribute(element, "Face") or look.font)
    line.add(element.text or "", look)
    for child in element:
        _gather(child, line, look)
        line.add(child.tail or "", look)
