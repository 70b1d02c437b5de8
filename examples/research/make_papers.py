"""Typeset the example's invented papers from papers.toml."""

import calendar
import os
import tomllib
from pathlib import Path
from typing import Any

from reportlab.lib.pagesizes import A5
from reportlab.lib.styles import ParagraphStyle
from reportlab.pdfgen.canvas import Canvas
from reportlab.platypus import Flowable, PageBreak, Paragraph, SimpleDocTemplate

HERE = Path(__file__).parent
TEXT = ParagraphStyle("text", fontName="Times-Roman", fontSize=10, leading=12.5, spaceAfter=8)
TITLE = ParagraphStyle("title", TEXT, fontName="Times-Bold", fontSize=15, leading=18)
STYLES = {
    "# ": ParagraphStyle("heading", TEXT, fontName="Times-Bold", fontSize=11.5, spaceBefore=8),
    "~ ": ParagraphStyle("small", TEXT, fontSize=8, leading=10),
}


def typeset(paper: dict[str, Any], path: Path) -> None:
    def margins(canvas: Canvas, _: object) -> None:
        if "head" in paper:
            canvas.setFont("Times-Italic", 8)
            canvas.drawString(54, A5[1] - 30, paper["head"])
            canvas.drawRightString(A5[0] - 54, A5[1] - 30, str(paper["first_page"] + canvas.getPageNumber() - 1))

    story: list[Flowable] = [Paragraph(paper["title"], TITLE), Paragraph(paper["authors"], TEXT)]
    for page in paper["pages"]:
        for text in page.strip().split("\n\n"):
            story.append(Paragraph(text[2:], STYLES[text[:2]]) if text[:2] in STYLES else Paragraph(text, TEXT))
        story.append(PageBreak())
    # ReportLab takes the file's date from here, and would otherwise write the year 2000.
    os.environ["SOURCE_DATE_EPOCH"] = str(calendar.timegm(paper["published"].timetuple()))
    layout = {"pagesize": A5, "leftMargin": 48, "rightMargin": 48, "topMargin": 56}
    document = SimpleDocTemplate(str(path), title=paper["title"], author=paper["authors"], invariant=True, **layout)
    document.build(story[:-1], onFirstPage=margins, onLaterPages=margins)


if __name__ == "__main__":
    for name, paper in tomllib.loads((HERE / "papers.toml").read_text(encoding="utf-8")).items():
        typeset(paper, HERE / "flower-strips/downloads" / f"{name}.pdf")
