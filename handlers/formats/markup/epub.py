"""EPUB books: their chapters in reading order."""

import contextlib
import re
from collections.abc import Callable
from functools import cache, partial

from lxml import etree

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.document import Document, TextBuilder
from ..common import flow
from ..common.zip_package import Element, Package, resolve
from .html import parse_page

_IMPORT = re.compile(r"""@import\s+(?:url\(\s*)?["']?([^"')\s;]+)""")


def read(source: Source) -> Document:
    builder = TextBuilder()
    warnings: list[str] = []
    with Package(source) as package:
        index = package.lenient_xml("META-INF/container.xml").findall(".//{*}rootfile")[0].get("full-path", "")
        book = package.lenient_xml(index)
        items = {item.get("id"): resolve(index, item.get("href", "")) for item in book.iter("{*}item")}
        chapters = list(dict.fromkeys(items.get(entry.get("idref"), "") for entry in book.iter("{*}itemref")))
        _refuse_drm(package, chapters)
        names = _chapter_names(package, [part for part in items.values() if part.endswith(".ncx")])
        section, sheet = "", cache(partial(_style_sheet, package))
        for chapter in chapters:
            if chapter not in package:
                warnings.append(f'The chapter "{chapter}" is missing from the file.')
            elif not chapter.lower().endswith((".jpg", ".jpeg", ".png", ".gif")):
                page = parse_page(package.read(chapter), linked_sheet=partial(_linked, sheet, chapter))
                section = flow.add_by_section(builder, page.pieces, names.get(chapter, section))
                warnings += page.warnings
    title, date = book.findtext(".//{*}title") or "", _date(book)
    return builder.document("epub", title=title, source_date=date, warnings=list(dict.fromkeys(warnings)))


def _linked(sheet: Callable[[str], str], chapter: str, address: str) -> str:
    text = sheet(part := resolve(chapter, address))
    return "\n".join([*(sheet(resolve(part, name)) for name in dict.fromkeys(_IMPORT.findall(text))), text])


def _style_sheet(package: Package, part: str) -> str:
    return package.read(part).decode("utf-8-sig", "replace") if part in package else ""


def _date(book: Element) -> str | None:
    modified = (meta.text for meta in book.iter("{*}meta") if meta.get("property") == "dcterms:modified")
    published = (book.findtext(".//{*}date") or "").strip()
    return f"{published}-01-01" if len(published) == 4 else published or next(modified, None)


def _refuse_drm(package: Package, chapters: list[str]) -> None:
    # Books without DRM list their scrambled fonts here too.
    scrambled = package.optional("META-INF/encryption.xml").iter("{*}CipherReference")
    if {resolve("", entry.get("URI", "")) for entry in scrambled} & set(chapters):
        raise FileFault(ErrorType.ENCRYPTED, "is protected by DRM", "Use a copy without DRM.")


def _chapter_names(package: Package, contents: list[str]) -> dict[str, str]:
    """From the table of contents, for books whose headings are only styled paragraphs."""
    names: dict[str, str] = {}
    for part in contents:
        points = ()
        with contextlib.suppress(KeyError, FileFault, etree.XMLSyntaxError):  # the text does not depend on it
            points = package.lenient_xml(part).iter("{*}navPoint")
        for point in points:
            for target in point.iterfind("{*}content"):
                label = " ".join((point.findtext("{*}navLabel/{*}text") or "").split())
                names.setdefault(resolve(part, target.get("src", "").partition("#")[0]), label)
    return names
