"""PowerPoint presentations (.pptx): each slide is a page, with its notes and comments."""

from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.flow import Piece, TableCell
from ..common.zip_package import Element, Package, local, number
from .drawing import drawing_text, graphic_text, is_hidden, paragraphs
from .open_xml import Links, main_part, outermost, properties
from .runs import UNREAD_FORMULA

_TITLES = ("title", "ctrTitle")
_MARGINS = ("hdr", "ftr", "dt")
_ON = {"1", "true"}


def read(source: Source) -> Document:
    with Package(source) as package:
        part = main_part(package, "ppt/presentation.xml")
        links = Links(package, part)
        slides = [links.of(entry) for entry in package.xml(part).iterfind("{*}sldIdLst/{*}sldId")]
        layouts = _Layouts(package)
        pages = [_slide(package, slide, layouts) if slide else [] for slide in slides]
        warnings = [f"Slide {page} is missing from the file." for page, one in enumerate(slides, 1) if not one]
        return flow.by_page(pages).document("powerpoint", warnings=warnings, **properties(package))


class _Layouts:
    """What a slide's placeholders inherit from its layout and that layout's master."""

    def __init__(self, package: Package) -> None:
        self._package = package
        self._parsed: dict[str | None, tuple[Element, str | None]] = {}

    def list_styles(self, layout_part: str | None, shape: Element) -> list[Element]:
        if not (index := _index(shape)):
            return []
        layout, master_part = self._part(layout_part)
        master, _ = self._part(master_part)
        role = "title" if _role(shape) in _TITLES else _role(shape) if _role(shape) in _MARGINS else "body"
        same = [one for one in layout.iter("{*}sp") if _index(one) == index][:1]
        same += [one for one in master.iter("{*}sp") if _role(one) == role][:1]
        styles = [style for one in same for style in one.iterfind("{*}txBody/{*}lstStyle")]
        return styles + master.findall(f"{{*}}txStyles/{{*}}{role}Style")

    def _part(self, name: str | None) -> tuple[Element, str | None]:
        if name not in self._parsed:
            self._parsed[name] = self._package.optional(name), name and Links(self._package, name).first("slideMaster")
        return self._parsed[name]


def _slide(package: Package, part: str, layouts: _Layouts) -> list[Piece]:
    links = Links(package, part)
    pieces: list[Piece] = []
    for shape in outermost(package.xml(part), "sp", "graphicFrame"):
        if is_hidden(shape):
            continue
        if local(shape) == "sp":
            pieces += _shape(shape, layouts.list_styles(links.first("slideLayout"), shape))
        elif any(one.get("progId", "").startswith("Equation.") for one in shape.iter("{*}oleObj")):
            pieces += flow.piece(UNREAD_FORMULA)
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


def _placeholder(shape: Element) -> Element | None:
    return shape.find("{*}nvSpPr/{*}nvPr/{*}ph")


def _index(shape: Element) -> str:
    return "" if (placeholder := _placeholder(shape)) is None else placeholder.get("idx", "0")


def _role(shape: Element) -> str:
    return "" if (placeholder := _placeholder(shape)) is None else placeholder.get("type", "body")


def _shape(shape: Element, inherited: list[Element]) -> list[Piece]:
    role = _role(shape)
    if role == "sldNum":
        return []
    found = [one for body in shape.iterfind("{*}txBody") for one in paragraphs(body, inherited)]
    if role in _TITLES or role in _MARGINS:
        return flow.piece(
            " ".join(one.text for one in found), Kind.HEADING if role in _TITLES else Kind.RUNNING_HEAD, 1
        )
    pieces: list[Piece] = []
    for text, marker, _ in found:
        is_item = marker != "buNone" if marker else role in ("body", "obj")
        pieces += flow.piece(text, Kind.LIST_ITEM if is_item else Kind.PARAGRAPH)
    return pieces


def _table(table: Element) -> list[Piece]:
    rows = [
        [_cell(cell) for cell in outermost(row, "tc") if not _ON & {cell.get("hMerge"), cell.get("vMerge")}]
        for row in outermost(table, "tr")
    ]
    return flow.table(rows, has_header=any(one.get("firstRow") in _ON for one in table.iterfind("{*}tblPr")))


def _cell(cell: Element) -> TableCell:
    found = [one for body in cell.iterfind("{*}txBody") for one in paragraphs(body)]
    pieces = flow.piece(" ".join(one.text for one in found), bold=all(one.is_bold for one in found))
    return TableCell(pieces, number(cell.get("gridSpan"), 1), number(cell.get("rowSpan"), 1))
