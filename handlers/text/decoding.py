"""The text of a file as readers need it: with LF line ends, and free of what cannot be stored."""

import re

from ...config.decoding import Decoded, decode_bytes
from ...config.errors import ErrorType
from ..core.errors import FileFault

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_NOT_TEXT = re.compile("[\x00\ud800-\udfff]")
_SAMPLE = 64_000


def decode(data: bytes, declared: str | None = None) -> Decoded:
    """The text of a file with LF line ends. `declared` is the encoding that the file says it has."""
    text, warnings = decode_bytes(data, declared)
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
    return decode_bytes(head).text if b"\x00" in head else head.decode("utf-8-sig", "replace")


def storable(text: str) -> str:
    """Without NULs and lone surrogates, which SQLite and JSON refuse. Offsets stay as they are."""
    if "\x00" not in text and text.isascii():
        return text
    return _NOT_TEXT.sub(lambda found: " " if found[0] == "\x00" else "\ufffd", text)


def with_surrogates_paired(text: str) -> str:
    """For formats whose escapes spell a character beyond the basic plane as two surrogates."""
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
