"""Outlook's .msg files, by [MS-OXMSG]. Each is rewritten as an ordinary e-mail, so that it reads just as those do."""

import codecs
import html
import mimetypes
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from email.header import Header
from email.message import Message
from email.mime.application import MIMEApplication
from email.mime.multipart import MIMEMultipart
from email.mime.text import MIMEText
from email.utils import format_datetime
from itertools import groupby

import compressed_rtf
import olefile

from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import decode, storable, with_surrogates_paired
from ...text.document import Document, Kind
from ...text.tables import split_row
from ..common.embedded import ReadEmbedded
from ..common.flow import Piece
from ..mail.parts import parse_message, sealed
from ..mail.reader import read_message
from . import rtf
from .rtf_header import Header as RtfHeader
from .rtf_syntax import Group, Word, parse

_CLASS, _SUBJECT, _HEADERS, _BODY, _RTF, _HTML = 0x001A, 0x0037, 0x007D, 0x1000, 0x1009, 0x1013
_SUBMITTED, _DELIVERED, _CODE_PAGE, _INTERNET_CODE_PAGE = 0x0039, 0x0E06, 0x3FFD, 0x3FDE
_DATA, _CONTENT_ID, _RECIPIENT_TYPE = 0x3701, 0x3712, 0x0C15
# The properties that may hold each thing, the best first.
_SENDER_NAME, _SENDER_ADDRESS = (0x0042, 0x0C1A), (0x5D02, 0x0065, 0x5D01, 0x0C1F)
_NAME, _ADDRESS, _FILE_NAME = (0x3001,), (0x39FE, 0x3003), (0x3707, 0x3704, 0x3001)
_RECIPIENTS = {"To": (1, 0x0E04), "Cc": (2, 0x0E03)}
"""Each with its type of recipient, and the property that lists only the names."""
_CODE_PAGES = {20127: "cp1252", 20866: "koi8-r", 28591: "cp1252", 28592: "iso8859-2", 28605: "iso8859-15"}
_WHITE_SPACE = {"par": "\n", "line": "\n", "tab": "\t"}
_SIGNS = {"lquote": "‘", "rquote": "’", "ldblquote": "“", "rdblquote": "”", "endash": "–", "emdash": "—", "bullet": "•"}


def read(source: Source, read_embedded: ReadEmbedded) -> Document:
    with olefile.OleFileIO(str(source.path)) as container:
        data = _as_mail(_Storage(container, [], 32, None))
    document = read_message(data, source, read_embedded)
    document.depends_on.add("reader.email")
    return document


class _Storage:
    """The properties of a message, a recipient or an attachment."""

    def __init__(self, container: olefile.OleFileIO, path: list[str], header_bytes: int, encoding: str | None) -> None:
        self._container, self._path = container, path
        table = self._stream("__properties_version1.0")[header_bytes:]
        entries = struct.iter_unpack("<HHIQ", table[: len(table) // 16 * 16])
        self.numbers = {key: value if kind == 0x40 else value & 0xFFFFFFFF for kind, key, _, value in entries}
        self._encoding = self.encoding(_CODE_PAGE) or encoding

    def encoding(self, key: int) -> str | None:
        with suppress(LookupError):
            return codecs.lookup(_CODE_PAGES.get(page := self.numbers[key], f"cp{page}")).name
        return None

    def data(self, key: int, kind: int = 0x0102) -> bytes:
        return self._stream(f"__substg1.0_{key:04X}{kind:04X}")

    def text(self, key: int) -> str:
        if wide := self.data(key, 0x001F):
            return storable(wide.decode("utf-16-le", "replace").rstrip("\0"))
        return decode(narrow, self._encoding).text if (narrow := self.data(key, 0x001E).rstrip(b"\0")) else ""

    def first(self, keys: tuple[int, ...]) -> str:
        return next(filter(None, map(self.text, keys)), "")

    def each(self, kind: str) -> Iterator["_Storage"]:
        number = 0
        while self._container.exists(path := [*self._path, f"__{kind}_version1.0_#{number:08X}"]):
            yield _Storage(self._container, path, 8, self._encoding)
            number += 1

    def message(self) -> "_Storage | None":
        """The one that an attachment holds. An object from another program lies there too, but has no properties."""
        path = [*self._path, f"__substg1.0_{_DATA:04X}000D"]
        is_message = self._container.exists([*path, "__properties_version1.0"])
        return _Storage(self._container, path, 24, self._encoding) if is_message else None

    def _stream(self, name: str) -> bytes:
        path = [*self._path, name]
        return self._container.openstream(path).read() if self._container.exists(path) else b""


def _as_mail(stored: _Storage) -> bytes:
    kind = stored.text(_CLASS).lower()
    if kind.endswith(".smime"):
        raise sealed()
    mail = MIMEMultipart()
    for name, value in _fields(stored).items():
        if value:
            mail[name] = Header(" ".join(value.split()), "utf-8").encode()
    if kind.endswith(".multipartsigned"):  # Its one attachment is the mail as it was signed.
        for signed in stored.each("attach"):
            mail.attach(parse_message(signed.data(_DATA)))
    else:
        for part in (_body(stored), *map(_attachment, stored.each("attach"))):
            mail.attach(part)
    return mail.as_bytes()


def _fields(stored: _Storage) -> dict[str, str]:
    fields = {"Subject": stored.text(_SUBJECT), "From": _person(stored, _SENDER_NAME, _SENDER_ADDRESS)}
    for name, (kind, listed) in _RECIPIENTS.items():
        people = (one for one in stored.each("recip") if one.numbers.get(_RECIPIENT_TYPE, 1) & 3 == kind)
        fields[name] = ", ".join(_person(one, _NAME, _ADDRESS) for one in people) or stored.text(listed)
    # The header that it arrived with has the sender's own time of day.
    fields["Date"] = found[1] if (found := re.search(r"(?im)^date: *(.+)", stored.text(_HEADERS))) else ""
    if not fields["Date"] and (ticks := stored.numbers.get(_SUBMITTED) or stored.numbers.get(_DELIVERED)):
        with suppress(OverflowError):
            fields["Date"] = format_datetime(datetime(1601, 1, 1, tzinfo=UTC) + timedelta(seconds=ticks // 10**7))
    return fields


def _person(stored: _Storage, names: tuple[int, ...], addresses: tuple[int, ...]) -> str:
    """Within a company the address may be a path in Exchange's directory, which tells a reader nothing."""
    name, address = stored.first(names), next((text for key in addresses if "@" in (text := stored.text(key))), "")
    return f"{name} <{address}>" if name and address and name != address else name or address


def _body(stored: _Storage) -> Message:
    if page := stored.data(_HTML).rstrip(b"\0"):
        return MIMEText(decode(page, stored.encoding(_INTERNET_CODE_PAGE)).text, "html", "utf-8")
    if text := stored.text(_HTML):
        return MIMEText(text, "html", "utf-8")
    rich = b""
    with suppress(Exception):  # The library raises nothing narrower, and the plain text is still there.
        rich = compressed_rtf.decompress(stored.data(_RTF))
    if b"\\fromhtml1" in rich[:200]:
        root = parse(rich).first("rtf")
        return MIMEText(with_surrogates_paired("".join(_html_in(root, RtfHeader(root), 0, False))), "html", "utf-8")
    if rich and not (b"\\fromtext" in rich[:200] and stored.text(_BODY)):
        return MIMEText(storable("".join(_as_html(rtf.parse_pieces(rich)[0]))), "html", "utf-8")
    return MIMEText(stored.text(_BODY), "plain", "utf-8")


def _as_html(pieces: list[Piece]) -> Iterator[str]:
    for is_table, run in groupby(pieces, lambda piece: piece.kind in (Kind.TABLE_HEADER, Kind.TABLE_ROW)):
        yield "<table>" * is_table
        for piece in run:
            if is_table:
                tag = "th" if piece.kind is Kind.TABLE_HEADER else "td"
                cells = piece.cells or split_row(piece.text)
                yield "<tr>" + "".join(f"<{tag}>{html.escape(cell)}</{tag}>" for cell in cells)
            else:
                yield "<p>" + html.escape(piece.text).replace("\n", "<br>")
        yield "</table>" * is_table


def _html_in(group: Group, fonts: RtfHeader, font: int, is_hidden: bool) -> Iterator[str]:
    """The page that [MS-OXRTFEX] wraps: its tags are groups, and \\htmlrtf hides what only Rich Text needs."""
    for item in group:
        if isinstance(item, Group):
            if item.name == "htmltag" or not (item.is_optional or item.name in ("fonttbl", "colortbl", "pntext")):
                yield from _html_in(item, fonts, font, is_hidden and item.name != "htmltag")
        elif isinstance(item, Word) and item.name == "htmlrtf":
            is_hidden = item.number != 0
        elif isinstance(item, Word) and item.name == "f":
            font = item.number or 0
        elif is_hidden:
            continue
        elif isinstance(item, Word):
            yield _WHITE_SPACE.get(item.name) or _SIGNS.get(item.name, "")
        else:
            yield item if isinstance(item, str) else fonts.font(font).decode(item)


def _attachment(stored: _Storage) -> Message:
    name, data = stored.first(_FILE_NAME), stored.data(_DATA)
    if inner := stored.message():
        with suppress(FileFault):  # A sealed one stays empty, and so gets its warning.
            data = _as_mail(inner)
        name = f"{name.removesuffix('.msg') or 'forwarded message'}.eml"
    part = MIMEApplication(data)
    part.add_header("Content-Disposition", "attachment", filename=("utf-8", "", name))
    if stored.text(_CONTENT_ID) and (kind := mimetypes.guess_type(name)[0] or "").startswith("image/"):
        part.set_type(kind)
        part["Content-ID"] = "<inline>"
    return part
