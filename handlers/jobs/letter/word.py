"""A letter or a CV as a Word document."""

import datetime
import io
from typing import Any

import docx
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_COLOR_INDEX
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from .layout import BOTTOM, LEFT, RIGHT, SIGNATURE_HEIGHT, TOP, Layout, letter_layout
from .sheet import Sheet, plain

# Word's own styles, by which an applicant tracking system tells the parts of a CV.
_STYLES = {"section": "Heading 1", "entry": "Heading 2", "item": "List Bullet"}


def write_word(sheet: Sheet, signature: bytes | None, size: float) -> bytes:
    return word_document(letter_layout(sheet, size), signature)


def word_document(layout: Layout, signature: bytes | None = None) -> bytes:
    document = docx.Document()
    page = document.sections[0]
    page.page_width, page.page_height = map(Pt, layout.page_size)
    page.left_margin, page.right_margin, page.top_margin, page.bottom_margin = map(Pt, (LEFT, RIGHT, TOP, BOTTOM))
    facts = document.core_properties
    facts.title, facts.author, facts.comments = layout.title[:255], layout.author[:255], ""
    facts.created = facts.modified = datetime.datetime.now(datetime.UTC)
    styles: dict[str, Any] = {role: document.styles[name] for role, name in {"body": "Normal", **_STYLES}.items()}
    for style in styles.values():
        style.font.name, style.font.size, style.font.color.rgb = "Calibri", Pt(layout.size), RGBColor(0, 0, 0)
    for language in document.styles.element.iter(qn("w:lang")):  # or Word marks every word as misspelt
        language.set(qn("w:val"), layout.locale)
    reached = TOP
    for block in layout.blocks:
        paragraph, text = document.add_paragraph(style=styles.get(block.role)), plain(block.runs)
        for run in block.runs:
            added = paragraph.add_run(run.text.replace("\ufffe", "").replace("\uffff", ""))
            added.bold, added.italic = run.bold or None, run.italic or None
            added.font.size = Pt(block.size) if block.size else None
            added.font.highlight_color = WD_COLOR_INDEX.YELLOW if run.is_gap else None
        # Word breaks the lines itself, so their number is an estimate.
        reached += block.leading * sum(1 + len(line) // 110 for line in text.split("\n"))
        gap = SIGNATURE_HEIGHT if block.role == "greeting" and not signature else max(block.next_at - reached, 0)
        reached += gap
        form = paragraph.paragraph_format
        form.space_before, form.space_after = Pt(block.before), Pt(block.after + gap)
        form.line_spacing = Pt(block.leading)
        form.alignment = WD_ALIGN_PARAGRAPH.RIGHT if block.role == "right" else None
        if block.role == "greeting" and signature:
            signed = document.add_paragraph()
            signed.paragraph_format.space_after = Pt(0)
            signed.add_run().add_picture(io.BytesIO(signature), height=Pt(SIGNATURE_HEIGHT))
    target = io.BytesIO()
    document.save(target)
    return target.getvalue()
