"""The MIME structure of an e-mail: which parts are its text, and which are attached."""

import re
from binascii import a2b_base64
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.policy import Compat32
from email.utils import collapse_rfc2231_value
from typing import NamedTuple

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...text.decoding import decode, storable
from ..common.flow import Piece
from ..markup.html import parse_page
from .quoting import is_quoted, plain_pieces, with_history_quoted

_SIGNATURES = ("application/pkcs7-signature", "application/x-pkcs7-signature", "application/pgp-signature")
_MAX_LOGO = 30_000


class Attachment(NamedTuple):
    name: str
    data: bytes
    is_text: bool = False


class _Raw(Compat32):
    """Hands out headers as they stand. The modern policy raises on many that real mail has."""

    def header_fetch_parse(self, name: str, value: str) -> str:
        return _from_bytes(value.encode("utf-8", "surrogateescape")) if not value.isascii() else value


def parse_message(data: bytes) -> Message:
    if data.startswith((b"\xff\xfe", b"\xfe\xff")) or b"\x00" in data[:4]:
        data = decode(data).text.encode()
    return message_from_bytes(data.removeprefix(b"\xef\xbb\xbf").lstrip(), policy=_Raw(max_line_length=0))


def header(value: str | None) -> str:
    """A header's value on one line, with its encoded words decoded."""
    value = " ".join((value or "")[:20_000].split())
    # Decoded run by run, because `decode_header` garbles raw accents that stand beside encoded words.
    return storable(" ".join(re.sub(r"(?:=\?[^? ]+\?[bBqQ]\?[^?]*\?=(?: (?==\?))?)+", _encoded_words, value).split()))


def _encoded_words(found: re.Match[str]) -> str:
    try:
        words = decode_header(found[0])
    except (HeaderParseError, UnicodeError):
        return found[0]
    return "".join(word if isinstance(word, str) else _from_bytes(word, charset) for word, charset in words)


def _from_bytes(data: bytes, charset: str | None = None) -> str:
    try:
        return decode(data, charset).text
    except FileFault:
        return ""


def contents(part: Message, subject: str = "") -> Iterator[Piece | Attachment]:
    content_type, name = part.get_content_type(), _file_name(part)
    inner = [one for one in part.get_payload() if isinstance(one, Message)] if part.is_multipart() else []
    if content_type in ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime"):
        raise sealed()
    if content_type == "message/rfc822" and inner:
        yield Attachment(f"{name.removesuffix('.eml') or 'forwarded message'}.eml", _attached_message(part, inner[0]))
    elif content_type == "multipart/alternative":
        yield from _best_of([list(contents(one, subject)) for one in inner])
    elif inner:
        for one in inner:
            yield from contents(one, subject)
    elif isinstance(data := part.get_payload(decode=True), bytes) and content_type not in _SIGNATURES:
        is_attached = bool(name) or part.get_content_disposition() == "attachment"
        is_embedded = "content-id" in part or "content-location" in part
        if content_type == "text/html" and not is_attached and "content-location" in part:  # a saved web page
            yield from parse_page(data, part.get_content_charset()).pieces
        elif content_type == "text/html" and not is_attached:
            page = parse_page(data, part.get_content_charset(), is_quoted=is_quoted)
            yield from with_history_quoted(page.pieces, subject)
        elif (content_type == "text/plain" or content_type.startswith("multipart/")) and not is_attached:
            yield from with_history_quoted(list(plain_pieces(_unwrapped(part, data))), subject)
        elif content_type.startswith("image/") and is_embedded and len(data) < _MAX_LOGO:
            return
        elif is_attached or not is_embedded or content_type.startswith("image/"):
            yield Attachment(name or "attachment", _as_utf8(part, data), content_type.startswith("text/"))


def sealed() -> FileFault:
    advice = "Open it in your mail program, and save its text and attachments."
    return FileFault(ErrorType.ENCRYPTED, "is an e-mail sealed with S/MIME or PGP", advice)


def web_page_in(data: bytes) -> list[Piece]:
    """The text of a web archive (.mht), which has the form of an e-mail."""
    return [one for one in contents(parse_message(data)) if isinstance(one, Piece)]


def _file_name(part: Message) -> str:
    name = part.get_param("filename", "", "content-disposition") or part.get_param("name", "")
    return header(collapse_rfc2231_value(name))


def _attached_message(part: Message, inner: Message) -> bytes:
    try:
        data = inner.as_bytes()
    except UnicodeError:  # A multipart without its boundary, and with accents.
        data = inner.as_string().encode("utf-8", "replace")
    if part.get("content-transfer-encoding", "").strip().lower() == "base64":  # Forbidden, and still done.
        return a2b_base64(data + b"==")
    return data


def _as_utf8(part: Message, data: bytes) -> bytes:
    """Attached text takes its encoding from the part's header, which a file of its own would not have."""
    charset = part.get_content_charset()
    is_text = part.get_content_maintype() == "text" and charset and b"\x00" not in data
    return (_from_bytes(data, charset).encode("utf-8", "replace") or data) if is_text else data


def _unwrapped(part: Message, data: bytes) -> str:
    text = _from_bytes(data, part.get_content_charset())
    if str(part.get_param("format")).lower() == "flowed":
        joint = "" if str(part.get_param("delsp")).lower() == "yes" else " "
        text = re.sub(r"(?m)^>.*", lambda quote: quote[0].rstrip(), text)  # or the answer below would join it
        text = re.sub(r"(?<!^--) \n(?![>\n]) ?", joint, text, flags=re.MULTILINE)
    return text


def _best_of(versions: list[list[Piece | Attachment]]) -> Iterator[Piece | Attachment]:
    """The richest version, which comes last, and any other that says something else: they should agree, but may not."""
    seen: set[str] = set()
    for version in reversed(versions):
        text = " ".join(one.text for one in version if isinstance(one, Piece))
        words = set(re.findall(r"\w+", re.sub(r"(?:https?://|mailto:|cid:)\S+", "", text.lower())))
        is_new = len(words - seen) > len(words) / 5 or not seen
        yield from (one for one in version if is_new or isinstance(one, Attachment))
        seen |= words
