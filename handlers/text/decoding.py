"""Bytes to text, whatever encoding and line ends a file was saved with."""

import codecs
import re
from typing import NamedTuple

from ...config.errors import ErrorType
from ..core.errors import FileFault

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32-le"),
    (codecs.BOM_UTF32_BE, "utf-32-be"),
    (codecs.BOM_UTF8, "utf-8"),
    (codecs.BOM_UTF16_LE, "utf-16-le"),
    (codecs.BOM_UTF16_BE, "utf-16-be"),
)
# Files that declare the narrower encoding are in practice written in the wider one.
_WIDER = {"ascii": "cp1252", "iso8859-1": "cp1252", "shift_jis": "cp932", "gb2312": "gb18030", "euc_kr": "cp949"}
_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_SAMPLE = 64_000


class Decoded(NamedTuple):
    text: str
    warnings: list[str]


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """The text of a file with LF line ends. `declared` is the encoding that the file says it has."""
    text, warnings = _characters(data, declared)
    # Loggers preallocate with NULs, and DOS ends a file with Ctrl-Z.
    text = text.lstrip("\ufeff").rstrip("\x00\x1a")
    sample = text[:_SAMPLE]
    if len(_CONTROL.findall(sample)) > 2 + len(sample) / 20:
        raise FileFault(
            ErrorType.PARSE_ERROR, "holds binary data, not text", "Check that it is the file you meant to save."
        )
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    return Decoded(text.replace("\x00", " "), warnings)


def peek(head: bytes) -> str:
    """The start of a file, decoded just well enough to recognise its format."""
    return head.decode(_unicode_form(head) or "latin-1", "ignore").lstrip("\ufeff")


def storable(text: str) -> str:
    """Without NULs and lone surrogates, which SQLite and JSON refuse. Offsets stay as they are."""
    if "\x00" not in text and text.isascii():
        return text
    return _NOT_TEXT.sub(lambda found: " " if found[0] == "\x00" else "\ufffd", text)


def with_surrogates_paired(text: str) -> str:
    """For formats whose escapes spell a character beyond the basic plane as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")


def _characters(data: bytes, declared: str | None) -> Decoded:
    form = _unicode_form(data)
    if form and form != "utf-8":
        return _with_replacement(data, form)
    if data.isascii() and b"\x1b$B" in data:
        return _with_replacement(data, "iso2022_jp_ext")
    try:
        # Valid UTF-8 is practically never an accident, whatever the file declares.
        return Decoded(data.decode("utf-8"), [])
    except UnicodeDecodeError:
        pass
    if not form and (encoding := _known(declared)):
        try:
            return Decoded(data.decode(encoding), [])
        except (UnicodeError, LookupError):
            pass
    from .legacy_encodings import decode_legacy

    return Decoded(*decode_legacy(data, is_utf8=form == "utf-8"))


def _known(declared: str | None) -> str | None:
    try:
        name = codecs.lookup(declared or "utf-8").name
    except (LookupError, ValueError):
        return None
    is_charset = name.startswith(("cp", "iso", "koi", "mac", "gb", "big5", "euc", "shift", "tis", "ascii"))
    return _WIDER.get(name, name) if is_charset else None


def _unicode_form(data: bytes) -> str | None:
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    head = data[:4096]
    if b"\x00" not in head:
        return None
    head = head[: len(head.rstrip(b"\x00")) + 1]
    # Without a mark, wide encodings show in the zero bytes of ASCII characters, which fall on one side only.
    quarter = len(head) // 4
    zeros = [head[start::4].count(0) for start in range(4)]
    if quarter > 1 and zeros[2] >= quarter - 1 and zeros[3] >= quarter - 1 and zeros[0] < quarter / 2 < zeros[1]:
        return "utf-32-le"
    if quarter > 1 and zeros[0] >= quarter and zeros[1] >= quarter - 1 and zeros[3] < quarter / 2 < zeros[2]:
        return "utf-32-be"
    even, odd = zeros[0] + zeros[2], zeros[1] + zeros[3]
    least = max(min(4, len(head) // 2), len(head) / 100, 2)
    if max(even, odd) >= least and min(even, odd) <= max(even, odd) / 8:
        return "utf-16-le" if odd > even else "utf-16-be"
    return None


def _with_replacement(data: bytes, encoding: str) -> Decoded:
    try:
        return Decoded(data.decode(encoding), [])
    except UnicodeDecodeError:
        return Decoded(data.decode(encoding, "replace"), [f"Some bytes are not valid {encoding} and were replaced."])
