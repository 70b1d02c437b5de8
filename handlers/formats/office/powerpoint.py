"""PowerPoint presentations (.pptx): each slide is a page, with its notes and comments."""

from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.flow import Piece
from ..common.zip_package import Element, Package, local
from .open_xml import Links, drawing_line, drawing_text, graphic_text, main_part, outermost, properties


def read(source: Source) -> Document:
    with Package(source) as package:
        part = main_part(package, "ppt/presentation.xml")
        links = Links(package, part)
        slides = [links.of(entry) for entry in package.xml(part).iterfind("{*}sldIdLst/{*}sldId")]
        pages = [_slide(package, slide) if slide else [] for slide in slides]
        warnings = [f"Slide {number} is missing from the file." for number, one in enumerate(slides, 1) if not one]
        return flow.by_page(pages).document("powerpoint", warnings=warnings, **properties(package))


def _slide(package: Package, part: str) -> list[Piece]:
    links = Links(package, part)
    pieces: list[Piece] = []
    for shape in outermost(package.xml(part), "sp", "graphicFrame"):
        if local(shape) == "sp":
            pieces += _shape(shape)
        else:
            pieces += (one for table in outermost(shape, "tbl") for one in _table(table))
            pieces += flow.pieces_from(graphic_text(package, links, shape))
    # Shapes are stored in the order they were drawn, which need not begin with the title.
    pieces.sort(key=lambda one: one.kind is not Kind.HEADING)
    for shape in outermost(package.optional(links.first("notesSlide")), "sp"):
        if _role(shape) not in ("sldNum", "dt", "hdr", "ftr", "sldImg"):
            pieces += flow.pieces_from(drawing_text(shape))
    for name in links.all("comments"):
        comments = package.optional(name)
        texts = [*(old.text or "" for old in comments.iter("{*}text")), *drawing_text(comments)]
        pieces += flow.pieces_from(texts)
    return sorted(pieces, key=lambda one: one.kind is Kind.RUNNING_HEAD)


def _role(shape: Element) -> str:
    placeholder = shape.find("{*}nvSpPr/{*}nvPr/{*}ph")
    return "" if placeholder is None else placeholder.get("type", "body")


def _shape(shape: Element) -> list[Piece]:
    role = _role(shape)
    if role == "sldNum":
        return []
    if role in ("title", "ctrTitle"):
        return flow.piece(" ".join(drawing_text(shape)), Kind.HEADING, 1)
    if role in ("hdr", "ftr", "dt"):
        return flow.piece(" ".join(drawing_text(shape)), Kind.RUNNING_HEAD)
    pieces: list[Piece] = []
    for paragraph in outermost(shape, "p"):
        marks = {local(setting) for setting in paragraph.iterfind("{*}pPr/*")}
        is_item = marks & {"buChar", "buAutoNum", "buBlip"} or (role in ("body", "obj") and "buNone" not in marks)
        pieces += flow.piece(drawing_line(paragraph), Kind.LIST_ITEM if is_item else Kind.PARAGRAPH)
    return pieces


def _table(table: Element) -> list[Piece]:
    rows = [
        [flow.piece(" ".join(drawing_text(cell))) for cell in outermost(row, "tc")] for row in outermost(table, "tr")
    ]
    settings = table.find("{*}tblPr")
    return flow.table(rows, has_header=settings is not None and settings.get("firstRow") in ("1", "true"))
