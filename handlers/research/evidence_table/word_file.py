"""`Evidence_Table.docx`, in landscape. More columns than a page can hold go into further tables."""

import datetime
import io
import math
import re
from collections.abc import Sequence
from typing import Any

import docx
from docx.enum.section import WD_ORIENT
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.shared import Mm, Pt, RGBColor

from .table import TableCell, TableRow

MAX_COLUMNS = 4
_WIDTH, _HEIGHT, _MARGIN, _STUDY_WIDTH = 297, 210, 15, 47
"""In millimetres."""
_GREY = RGBColor(0x55, 0x55, 0x55)
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
_LEGEND = "Each cell quotes its study verbatim. A dash means that no passage was found, not that the study has none."


def word_file(question: str, heads: Sequence[str], rows: Sequence[TableRow]) -> bytes:
    document = docx.Document()
    page, facts = document.sections[0], document.core_properties
    page.orientation, page.page_width, page.page_height = WD_ORIENT.LANDSCAPE, Mm(_WIDTH), Mm(_HEIGHT)
    page.left_margin = page.right_margin = page.top_margin = page.bottom_margin = Mm(_MARGIN)
    facts.title, facts.author, facts.comments = "Evidence table", "", ""
    facts.created = facts.modified = datetime.datetime.now(datetime.UTC)
    styles: Any = document.styles
    styles["Normal"].font.name, styles["Normal"].font.size = "Calibri", Pt(9.5)
    spacing = styles["Normal"].paragraph_format
    spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(2), Pt(2), 1
    styles["Heading 1"].font.color.rgb, styles["Heading 1"].paragraph_format.space_before = RGBColor(0, 0, 0), Pt(0)
    count = math.ceil(len(heads) / MAX_COLUMNS)
    for number in range(count):
        part = slice(math.ceil(number * len(heads) / count), math.ceil((number + 1) * len(heads) / count))
        heading = document.add_heading("Evidence table" + f" ({number + 1} of {count})" * (count > 1))
        heading.paragraph_format.page_break_before = number > 0
        _write(document.add_paragraph(), question).italic = True
        _add_table(document, heads, rows, part)
        _write(document.add_paragraph(), _LEGEND, is_minor=True)
    document.save(target := io.BytesIO())
    return target.getvalue()


def _add_table(document: Any, heads: Sequence[str], rows: Sequence[TableRow], part: slice) -> None:
    names = ["Study", *heads[part]]
    table = document.add_table(0, len(names), "Table Grid")
    table.autofit = False
    for place, column in enumerate(table.columns):
        column.width = Mm((_WIDTH - 2 * _MARGIN - _STUDY_WIDTH) / (len(names) - 1) if place else _STUDY_WIDTH)
    for cell, name in zip(_add_row(table, "w:cantSplit", "w:tblHeader"), names, strict=True):
        _write(cell.paragraphs[0], name).bold = True
        shading = {qn("w:val"): "clear", qn("w:fill"): "E8E8E8"}
        cell._tc.get_or_add_tcPr().append(OxmlElement("w:shd", shading))
    for row in rows:
        first, *others = _add_row(table, "w:cantSplit")
        _write(first.paragraphs[0], row.study).bold = True
        for text in filter(None, (row.title, row.note)):
            _write(first.add_paragraph(), text, is_minor=True).italic = text is row.note
        for target, cell in zip(others, row.cells[part], strict=True):
            _write_cell(target.paragraphs[0], cell)


def _add_row(table: Any, *properties: str) -> Sequence[Any]:
    """python-docx has no switch for keeping a row on one page, nor for repeating it on each."""
    row = table.add_row()
    row._tr.get_or_add_trPr().extend(map(OxmlElement, properties))
    return row.cells


def _write_cell(paragraph: Any, cell: TableCell) -> None:
    if not (quote := cell.quote):
        _write(paragraph, "–", is_minor=True)
        return
    start, end = quote.value or (0, 0)
    _write(paragraph, f"“{quote.text[:start]}")
    _write(paragraph, quote.text[start:end]).bold = True
    _write(paragraph, f"{quote.text[end:]}” ")
    _write(paragraph, f"({quote.place})".replace("p. ", "p.\xa0"), is_minor=True)


def _write(paragraph: Any, text: str, is_minor: bool = False) -> Any:
    run = paragraph.add_run(_NOT_IN_XML.sub("", text))
    if is_minor:
        run.font.size, run.font.color.rgb = Pt(8.5), _GREY
    return run
