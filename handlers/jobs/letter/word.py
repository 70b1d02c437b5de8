"""A letter as a Word document, with the measures of the PDF."""

import datetime
import io

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Mm, Pt

from . import pdf
from .sheet import Paragraph, Run, Sheet

_POINTS_IN_MM = 72 / 25.4
_ADDRESS_LINE = 4.45 * _POINTS_IN_MM


def write_word(sheet: Sheet, signature: bytes | None, size: float) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = (Mm(215.9), Mm(279.4)) if sheet.is_american else (Mm(210), Mm(297))
    page.left_margin, page.right_margin, page.top_margin, page.bottom_margin = map(
        Mm, (pdf.LEFT, pdf.RIGHT, pdf.TOP, pdf.BOTTOM)
    )
    facts = document.core_properties
    facts.title, facts.author, facts.comments = sheet.subject[:255], next(iter(sheet.sender), "")[:255], ""
    facts.created = facts.modified = datetime.datetime.now(datetime.UTC)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Calibri", Pt(size)  # pyright: ignore[reportAttributeAccessIssue]
    for language in document.styles.element.iter(qn("w:lang")):  # or Word marks every word as misspelt
        language.set(qn("w:val"), "de-DE" if sheet.is_german else "en-US" if sheet.is_american else "en-GB")
    line = size * pdf.LEADING

    def add(
        runs: Paragraph, after: float = 0, points: float | None = None, leading: float = line, right: bool = False
    ) -> None:
        paragraph = document.add_paragraph()
        form = paragraph.paragraph_format
        form.space_after, form.line_spacing = Pt(max(after, 0)), Pt(leading)
        form.alignment = WD_ALIGN_PARAGRAPH.RIGHT if right else None
        for run in runs:
            added = paragraph.add_run(run.text.replace("\ufffe", "").replace("\uffff", ""))
            added.bold, added.italic, added.font.size = (
                run.bold or None,
                run.italic or None,
                Pt(points) if points else None,
            )

    contact = " · ".join(sheet.sender[1:])
    window = pdf.has_window(sheet)
    to_window = (pdf.RETURN_LINE - pdf.TOP) * _POINTS_IN_MM - 21 - 12 * (1 + len(contact) // 110)
    add([Run(next(iter(sheet.sender), ""), bold=True)], points=16, leading=21)
    add([Run(contact)], to_window if window else 3 * line, points=9.5, leading=12)
    address = [Run("\n".join(sheet.recipient))]
    if window:
        add([Run(pdf.return_line(sheet))], points=7, leading=(pdf.ADDRESS - pdf.RETURN_LINE) * _POINTS_IN_MM)
        add(
            address,
            (pdf.BELOW_ADDRESS - pdf.ADDRESS) * _POINTS_IN_MM - _ADDRESS_LINE * len(sheet.recipient),
            leading=_ADDRESS_LINE,
        )
    elif sheet.recipient:
        add(address, line)
    add([Run(sheet.date)], 2 * line, right=sheet.is_german)
    add([Run(sheet.subject, bold=True)], (2 if sheet.is_german else 1) * line)
    for index, runs in enumerate(sheet.body):
        if index != sheet.greeting:
            add(runs, line)
        elif signature:
            add(runs)
            signed = document.add_paragraph()
            signed.paragraph_format.space_after = Pt(0)
            signed.add_run().add_picture(io.BytesIO(signature), height=Mm(pdf.SIGNATURE_HEIGHT))
        else:
            add(runs, pdf.SIGNATURE_HEIGHT * _POINTS_IN_MM)
    target = io.BytesIO()
    document.save(target)
    return target.getvalue()
