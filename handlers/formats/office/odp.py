"""OpenDocument presentations (.odp): each slide is a page, with its notes."""

from ...core.source import Source
from ...text.document import Document, Kind
from ..common import flow
from ..common.zip_package import Element, Package, attribute
from .open_document import TextReader, properties


def read(source: Source) -> Document:
    with Package(source) as package:
        fields = properties(package)
        content = package.xml("content.xml")
        reader = TextReader(package, package.optional("styles.xml"), content)
        pages = [_slide(reader, slide) for slide in content.iterfind("{*}body/{*}presentation/{*}page")]
    return flow.by_page(pages).document("powerpoint", **fields)


def _slide(reader: TextReader, slide: Element) -> list[flow.Piece]:
    titles = [shape for shape in slide if attribute(shape, "class") == "title"]
    title = " ".join(one.text for shape in titles for one in reader.pieces(shape))
    for shape in titles:
        slide.remove(shape)
    return flow.piece(title, Kind.HEADING, 1) + reader.pieces(slide)
