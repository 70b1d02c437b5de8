"""Zipped XML formats, opened within the limits. No entity is expanded and no link is followed."""

import posixpath
import zipfile
from collections.abc import Iterator
from typing import IO, Any, Self
from urllib.parse import unquote

from lxml import etree

from ..faults import FileFault
from .source import Source

Element = etree._Element

_SAFE: dict[str, Any] = {
    "resolve_entities": False,
    "load_dtd": False,
    "no_network": True,
    "remove_comments": True,
    "remove_pis": True,
}


class Package:
    def __init__(self, source: Source) -> None:
        self._archive = zipfile.ZipFile(source.path)
        # Office ignores the case of part names, and some writers use backslashes.
        self._members = {info.filename.replace("\\", "/").lstrip("/").lower(): info for info in self._archive.filelist}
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
        return name.lower() in self._members

    def open(self, name: str) -> IO[bytes]:
        info = self._members[name.lower()]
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
            root = etree.parse(member, etree.XMLParser(**_SAFE)).getroot()
        _refuse_entities(root)
        return root

    def optional(self, name: str | None) -> Element:
        """A part that the text does not depend on; an empty element if it is missing or damaged."""
        try:
            return self.xml(name) if name and name in self else etree.Element("missing")
        except etree.XMLSyntaxError:
            return etree.Element("missing")

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        with self.open(name) as member:
            yield from stream_xml(member, *tags)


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


def number(value: str | None, default: int = 0) -> int:
    return int(value) if value and value.isascii() and value.isdigit() and len(value) < 12 else default


def resolve(part: str, link: str) -> str:
    """The member that a link in another member names."""
    return posixpath.normpath(posixpath.join(posixpath.dirname(part), unquote(link).replace("\\", "/"))).lstrip("/")


def locked() -> FileFault:
    return FileFault("encrypted", "is locked with a password", "Open it and save a copy without the password.")


def too_much_unpacked(limit: int) -> FileFault:
    cause = f"unpacks to more than the limit of {limit:,} MB"
    return FileFault("oversize", cause, "Split it, or raise limits.unpacked_mb.", ["limits.unpacked_mb"])


def _refuse_entities(element: Element) -> None:
    declarations = element.getroottree().docinfo.internalDTD
    if declarations is not None and declarations.entities():
        cause = "declares XML entities, which dropdesk does not expand"
        raise FileFault("parse_error", cause, "If you trust it, open it and save it again.")
