"""A letter as PDF. A German one follows DIN 5008, form B, so that its address shows in a window envelope."""

import io
from functools import cache
from importlib import resources
from typing import Any, NamedTuple
from xml.sax.saxutils import escape

from reportlab.lib.pagesizes import A4, LETTER
from reportlab.lib.styles import ParagraphStyle
from reportlab.lib.units import mm
from reportlab.pdfbase import pdfmetrics
from reportlab.pdfbase.ttfonts import TTFont
from reportlab.platypus import BaseDocTemplate, Flowable, Frame, Image, PageTemplate, Paragraph, Spacer

from .sheet import Run, Sheet

FONT = "LetterSans"
SIZES = (11, 10.5, 10, 9.5)
"""In points. The largest that keeps the letter on one page is taken."""
LEADING = 1.25
# In millimetres, from the top left corner.
LEFT, RIGHT, TOP, BOTTOM = 25, 20, 18, 20
RETURN_LINE, ADDRESS, BELOW_ADDRESS = 57, 62.7, 92
MARKS = (105, 148.5, 210)
SIGNATURE_HEIGHT = 13


class Printed(NamedTuple):
    content: bytes
    size: float
    pages: int


def write_pdf(sheet: Sheet, signature: bytes | None) -> Printed:
    _register_fonts()
    for size in SIZES:
        if (printed := _print(sheet, signature, size)).pages == 1:
            return printed
    return _print(sheet, signature, SIZES[0])  # the user's own text: rather a second page than a cut


def unprintable(text: str) -> list[str]:
    """The characters that the font lacks."""
    glyphs = _register_fonts().face.charToGlyph
    return sorted({each for each in text if ord(each) not in glyphs and not each.isspace()})


def return_line(sheet: Sheet) -> str:
    """Only a whole postal address is of use there."""
    postal = [line for line in sheet.sender if "@" not in line and sum(map(str.isdigit, line)) < 8]
    line = " · ".join(postal)
    return line if len(postal) >= 3 and len(line) <= 70 and len(sheet.recipient) > 1 else ""


def has_window(sheet: Sheet) -> bool:
    """Whether the addresses fit the fields of DIN 5008."""
    return sheet.is_german and 0 < len(sheet.recipient) <= 6 and len(sheet.sender) <= 7


@cache
def _register_fonts() -> TTFont:
    folder = resources.files("font_source_sans_pro") / "files"
    styles = {"": "Regular", "-b": "Semibold", "-i": "It", "-bi": "SemiboldIt"}
    fonts = [TTFont(FONT + key, str(folder / f"SourceSansPro-{style}.ttf")) for key, style in styles.items()]
    for font in fonts:
        pdfmetrics.registerFont(font)
    pdfmetrics.registerFontFamily(FONT, *(FONT + key for key in styles))
    return fonts[0]


def _print(sheet: Sheet, signature: bytes | None, size: float) -> Printed:
    width, height = LETTER if sheet.is_american else A4
    line = size * LEADING

    def text(markup: str, **style: Any) -> Paragraph:
        return Paragraph(markup, ParagraphStyle("", **{"fontName": FONT, "fontSize": size, "leading": line, **style}))

    def lines(texts: list[str], **style: Any) -> Paragraph:
        return text("<br/>".join(map(escape, texts)), **style)

    story: list[Flowable] = []
    if sheet.sender:
        story.append(lines(sheet.sender[:1], fontName=f"{FONT}-b", fontSize=16, leading=21))
        story.append(lines([" · ".join(sheet.sender[1:])], fontSize=9.5, leading=12, textColor="#444444"))
    if has_window(sheet):
        used = sum(part.wrap(width - (LEFT + RIGHT) * mm, height)[1] for part in story)
        address = lines(
            sheet.recipient, fontSize=min(size, 10.5), leading=4.45 * mm, rightIndent=width - (RIGHT + 105) * mm
        )
        story += [
            Spacer(0, max((RETURN_LINE - TOP) * mm - used, 0)),
            lines([return_line(sheet) or "\xa0"], fontSize=7, leading=(ADDRESS - RETURN_LINE) * mm),
        ]
        story += [
            address,
            Spacer(0, max((BELOW_ADDRESS - ADDRESS) * mm - address.wrap(width - (LEFT + RIGHT) * mm, height)[1], 0)),
        ]
    else:
        story += [Spacer(0, 3 * line), lines(sheet.recipient), Spacer(0, line)]
    story.append(lines([sheet.date], alignment=2 if sheet.is_german else 0, spaceAfter=2 * line))
    story.append(lines([sheet.subject], fontName=f"{FONT}-b", spaceAfter=(2 if sheet.is_german else 1) * line))
    for index, paragraph in enumerate(sheet.body):
        story.append(text("".join(map(_markup, paragraph)), spaceAfter=0 if index == sheet.greeting else line))
        if index == sheet.greeting:
            picture = signature and Image(
                io.BytesIO(signature), 60 * mm, SIGNATURE_HEIGHT * mm, kind="proportional", hAlign="LEFT"
            )
            story.append(picture or Spacer(0, SIGNATURE_HEIGHT * mm))

    def marks(canvas: Any, _document: Any) -> None:
        canvas.setLineWidth(0.3)
        for top in MARKS if has_window(sheet) else ():
            canvas.line(5 * mm, height - top * mm, 9 * mm, height - top * mm)

    target = io.BytesIO()
    frame = Frame(LEFT * mm, BOTTOM * mm, width - (LEFT + RIGHT) * mm, height - (TOP + BOTTOM) * mm, 0, 0, 0, 0)
    document = BaseDocTemplate(
        target,
        pagesize=(width, height),
        pageTemplates=[PageTemplate(frames=[frame], onPage=marks)],
        title=sheet.subject,
        author=next(iter(sheet.sender), ""),
        subject="",
        creator="",
        lang="de" if sheet.is_german else "en",
        initialFontName=FONT,
    )
    document.build(story)
    return Printed(target.getvalue(), size, document.page)


def _markup(run: Run) -> str:
    text = escape(run.text).replace("\n", "<br/>")
    text = f"<b>{text}</b>" if run.bold else text
    return f"<i>{text}</i>" if run.italic else text
