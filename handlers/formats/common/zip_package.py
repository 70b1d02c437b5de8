"""Zipped XML formats, opened within the limits. No entity is expanded and no link is followed."""

import contextlib
import html
import posixpath
import re
import unicodedata
import zipfile
from collections.abc import Callable, Iterator, Mapping
from typing import IO, Any, Self
from urllib.parse import unquote

from lxml import etree
from lxml.etree import Element

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import decode
from .faults import is_damage, locked, too_much_unpacked

_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}
_MARKS = ("[content_types].xml", "meta-inf/container.xml", "meta-inf/manifest.xml")
"""By one of these, the top of a package is known."""
_NAME_IS_UTF8 = 0x800
_MAX_TYPED_BYTES = 8 * 2**20
_DECLARATION = re.compile(r"\A\s*(?:<\?xml[^>]*>)?")
_AMPERSAND = re.compile(r"&(?:#?\w{1,32};)?")


class Package:
    def __init__(self, source: Source) -> None:
        self._archive = zipfile.ZipFile(source.path)
        self._members = _members(self._archive)
        self._limit = source.options.limits.unpacked_mb
        self._unpacked = 0
        # zipfile never yields more than a member declares, so these sizes can be trusted.
        if sum(info.file_size for info in self._archive.filelist) > self._limit * 2**20:
            self._archive.close()
            raise too_much_unpacked(self._limit)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._archive.close()

    def __contains__(self, name: str) -> bool:
        return _key(name) in self._members

    def open(self, name: str) -> IO[bytes]:
        info = self._members[_key(name)]
        if info.flag_bits & 1:
            raise locked()
        # A part counts each time it is read, since any number of others can point at it.
        self._unpacked += info.file_size
        if self._unpacked > self._limit * 2**20:
            raise too_much_unpacked(self._limit)
        return self._archive.open(info)

    def read(self, name: str) -> bytes:
        with self.open(name) as member:
            return member.read()

    def xml(self, name: str) -> Element:
        with self.open(name) as member:
            try:
                root = etree.parse(member, etree.XMLParser(**_SAFE)).getroot()
            except OSError as error:
                if not is_damage(error):  # lxml reports bytes outside the encoding as an OSError too
                    raise
                raise etree.XMLSyntaxError("wrong encoding", 0, 0, 0) from None
        _refuse_entities(root)
        return root

    def lenient_xml(self, name: str) -> Element:
        """As `xml`, for a part that may have been typed: mislabelled, after a blank line, or with HTML's entities."""
        try:
            return self.xml(name)
        except etree.XMLSyntaxError:
            if self._members[_key(name)].file_size > _MAX_TYPED_BYTES:
                raise
        text = _DECLARATION.sub("", decode(self.read(name)).text)
        text = _AMPERSAND.sub(lambda found: html.escape(html.unescape(found[0])), text)
        root = etree.fromstring(text, etree.XMLParser(**_SAFE))
        _refuse_entities(root)
        return root

    def optional(self, name: str | None) -> Element:
        """A part that the text does not depend on; an empty element if it is missing or damaged."""
        try:
            return self.xml(name) if name and name in self else Element("missing")
        except etree.XMLSyntaxError:
            return Element("missing")

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        with self.open(name) as member:
            yield from stream_xml(member, *tags)


def _members(archive: zipfile.ZipFile) -> dict[str, zipfile.ZipInfo]:
    members = {_key(_name(info)): info for info in archive.filelist if not info.is_dir()}
    # Whoever unpacks a file and zips it again easily gets its folder too.
    tops = (name.removesuffix(mark) for mark in _MARKS for name in members if f"/{name}".endswith(f"/{mark}"))
    top = min(tops, key=len, default="")
    return {name.removeprefix(top): info for name, info in members.items()}


def _name(info: zipfile.ZipInfo) -> str:
    if not info.flag_bits & _NAME_IS_UTF8:  # many writers use it without saying so
        with contextlib.suppress(UnicodeError):
            return info.filename.encode("cp437").decode("utf-8")
    return info.filename


def _key(name: str) -> str:
    """Office ignores the case of part names, some writers use backslashes, and macOS takes accents apart."""
    return unicodedata.normalize("NFC", posixpath.normpath(name.replace("\\", "/")).lstrip("/").lower())


def stream_xml(file: IO[bytes], *tags: str) -> Iterator[Element]:
    """The elements with these local names as they end, each dropped from memory once it has been used."""
    for number, (_, element) in enumerate(etree.iterparse(file, tag=[f"{{*}}{tag}" for tag in tags], **_SAFE)):
        if number == 0:
            _refuse_entities(element)
        yield element
        element.clear()
        previous = element.getprevious()
        if previous is not None and previous.tag == element.tag and (parent := element.getparent()) is not None:
            parent.remove(previous)


def local(element: Element) -> str:
    """A tag without its namespace, which differs between Strict and Transitional Open XML."""
    return element.tag.rpartition("}")[2] if isinstance(element.tag, str) else ""


def attribute(element: Element | None, name: str) -> str:
    """An attribute by its local name, or "" if it or the element is missing."""
    if element is not None:
        for key, value in element.items():
            if key.rpartition("}")[2] == name:
                return value
    return ""


def ancestry(name: str, styles: Mapping[str, Element], parent_of: Callable[[Element], str]) -> Iterator[Element]:
    """A style, and then those that it inherits from."""
    for _ in range(20):  # A damaged file can base a style on itself.
        if not name or name not in styles:
            return
        yield styles[name]
        name = parent_of(styles[name])


def number(value: str | None, default: int = 0) -> int:
    return int(value) if value and value.isascii() and value.isdigit() and len(value) < 12 else default


def resolve(part: str, link: str) -> str:
    """The member that a link in another member names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link).replace("\\", "/"))).lstrip("/")


def _refuse_entities(element: Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        cause = "declares XML entities, which dropdesk does not expand"
        raise FileFault(ErrorType.PARSE_ERROR, cause, "If you trust it, open it and save it again.")
