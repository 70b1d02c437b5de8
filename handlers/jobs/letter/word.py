"""A letter as a Word document."""

import datetime
import io

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml.ns import qn
from docx.shared import Pt

from .layout import BOTTOM, LEFT, RIGHT, SIGNATURE_HEIGHT, TOP, blocks_of, page_size
from .sheet import Sheet, plain


def write_word(sheet: Sheet, signature: bytes | None, size: float) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = map(Pt, page_size(sheet))
    page.left_margin, page.right_margin, page.top_margin, page.bottom_margin = map(Pt, (LEFT, RIGHT, TOP, BOTTOM))
    facts = document.core_properties
    facts.title, facts.author, facts.comments = sheet.subject[:255], sheet.author[:255], ""
    facts.created = facts.modified = datetime.datetime.now(datetime.UTC)
    style = document.styles["Normal"]
    style.font.name, style.font.size = "Calibri", Pt(size)  # pyright: ignore[reportAttributeAccessIssue]
    for language in document.styles.element.iter(qn("w:lang")):  # or Word marks every word as misspelt
        language.set(qn("w:val"), "de-DE" if sheet.is_german else "en-US" if sheet.is_american else "en-GB")
    reached = TOP
    for block in blocks_of(sheet, size):
        if block.role == "address" and not sheet.recipient:
            continue
        paragraph, text = document.add_paragraph(), plain(block.runs)
        for run in block.runs:
            added = paragraph.add_run(run.text.replace("\ufffe", "").replace("\uffff", ""))
            added.bold, added.italic = run.bold or None, run.italic or None
            added.font.size = Pt(block.size) if block.size else None
        # Word breaks the lines itself, so their number is an estimate.
        reached += block.leading * sum(1 + len(line) // 110 for line in text.split("\n"))
        gap = SIGNATURE_HEIGHT if block.role == "greeting" and not signature else max(block.next_at - reached, 0)
        reached += gap
        form = paragraph.paragraph_format
        form.space_after, form.line_spacing = Pt(block.after + gap), Pt(block.leading)
        form.alignment = WD_ALIGN_PARAGRAPH.RIGHT if block.role == "right" else None
        if block.role == "greeting" and signature:
            signed = document.add_paragraph()
            signed.paragraph_format.space_after = Pt(0)
            signed.add_run().add_picture(io.BytesIO(signature), height=Pt(SIGNATURE_HEIGHT))
    target = io.BytesIO()
    document.save(target)
    return target.getvalue()
