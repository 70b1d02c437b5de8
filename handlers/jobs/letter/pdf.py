"""A letter or a CV as PDF."""

import io
from collections.abc import Callable
from functools import cache, partial
from importlib import resources
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, HRFlowable, Image, PageTemplate, Paragraph, Spacer

from .layout import BOTTOM, ITEM_INDENT, LEFT, MM, RIGHT, SIGNATURE_HEIGHT, TOP, Layout, letter_layout
from .sheet import Run, Sheet

FONT = "LetterSans"
SIZES = (11, 10.5, 10, 9.5)
"""In points. The largest that keeps the text on one page is taken."""
FOLD_MARKS = (105 * MM, 148.5 * MM, 210 * MM)


class Printed(NamedTuple):
    content: bytes
    size: float
    pages: int


def write_pdf(sheet: Sheet, signature: bytes | None) -> Printed:
    return fitted_pdf(partial(letter_layout, sheet), signature)


def fitted_pdf(layout_at: Callable[[float], Layout], signature: bytes | None = None) -> Printed:
    _register_fonts()
    for size in SIZES:
        if (printed := _print(layout_at(size), signature)).pages == 1:
            return printed
    return _print(layout_at(SIZES[0]), signature)  # the user's own text: rather a second page than a cut


def unprintable(text: str) -> list[str]:
    """The characters that the font lacks."""
    glyphs = _register_fonts().face.charToGlyph
    return sorted({each for each in text if ord(each) not in glyphs and not each.isspace()})


@cache
def _register_fonts() -> TTFont:
    folder = resources.files("font_source_sans_pro") / "files"
    styles = {"": "Regular", "-b": "Semibold", "-i": "It", "-bi": "SemiboldIt"}
    fonts = [TTFont(FONT + key, str(folder / f"SourceSansPro-{style}.ttf")) for key, style in styles.items()]
    for font in fonts:
        pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(FONT, *(FONT + key for key in styles))
    return fonts[0]


def _print(layout: Layout, signature: bytes | None) -> Printed:
    (width, height), size = layout.page_size, layout.size
    frame = Frame(LEFT, BOTTOM, width - LEFT - RIGHT, height - TOP - BOTTOM, 0, 0, 0, 0)
    styles = {
        "contact": {"textColor": "#444444"},
        "window": {"fontSize": min(size, 10.5), "rightIndent": width - RIGHT - 105 * MM},
        "right": {"alignment": 2},
        "section": {"keepWithNext": True},
        "entry": {"keepWithNext": True},
        "dates": {"textColor": "#444444"},
        "item": {"leftIndent": ITEM_INDENT, "bulletText": "•", "bulletFontName": FONT, "bulletFontSize": size},
    }
    story: list[Flowable] = []
    reached = TOP
    for block in layout.blocks:
        style = {"fontName": FONT, "fontSize": block.size or size, "leading": block.leading, "spaceAfter": block.after}
        style |= {"spaceBefore": block.before} | styles.get(block.role, {})
        story.append(text := Paragraph("".join(map(_markup, block.runs)), ParagraphStyle("", **style)))
        if block.role == "section":
            story.append(rule := HRFlowable("100%", 0.5, color="#999999", spaceBefore=0, spaceAfter=3))
            rule.keepWithNext = True  # pyright: ignore[reportAttributeAccessIssue]
        reached += text.wrap(width - LEFT - RIGHT, height)[1]
        if block.next_at > reached:
            story.append(Spacer(0, block.next_at - reached))
            reached = block.next_at
        if block.role == "greeting" and signature:
            story.append(Image(io.BytesIO(signature), 60 * MM, SIGNATURE_HEIGHT, kind="proportional", hAlign="LEFT"))
        elif block.role == "greeting":
            story.append(Spacer(0, SIGNATURE_HEIGHT))

    def marks(canvas: Any, _document: Any) -> None:
        canvas.setLineWidth(0.3)
        for top in FOLD_MARKS if layout.folds else ():
            canvas.line(5 * MM, height - top, 9 * MM, height - top)

    target = io.BytesIO()
    document = BaseDocTemplate(
        target,
        pagesize=(width, height),
        pageTemplates=[PageTemplate(frames=[frame], onPage=marks)],
        title=layout.title,
        author=layout.author,
        subject="",
        creator="",
        lang=layout.locale,
        initialFontName=FONT,
    )
    document.build(story)
    return Printed(target.getvalue(), size, document.page)


def _markup(run: Run) -> str:
    text = escape(run.text).replace("\n", "<br/>")
    text = f'<span backColor="#FFF200">{text}</span>' if run.is_gap else text
    text = f"<b>{text}</b>" if run.bold else text
    return f"<i>{text}</i>" if run.italic else text
