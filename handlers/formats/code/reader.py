"""Source code, data files and logs: the file as typed, cited by line.

Nothing is parsed, so JSON with comments and a YAML template are read too. Each block is code, so none is a decision.
"""

import re

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import decode, with_surrogates_paired
from ...text.document import Document, Kind
from ..common.lines import Lines
from . import secrets
from .languages import DATA_ENDINGS, JSON_ENDINGS, LOG_ENDINGS

MAX_MB = 20
COLOURS = re.compile("\x1b\\[[0-9;?]*[A-Za-z]")
BLOB = re.compile(r"(?<![A-Za-z0-9+/])(?=[0-9+/]{0,99}[A-Za-z])[A-Za-z0-9+/]{400,}={0,2}")
"""A picture or other bytes in Base64."""

_WITH_BACKSLASHES = (*JSON_ENDINGS.split(), ".yaml", ".yml", ".toml", ".properties")
# Many programs write every letter beyond ASCII as an escape, which no search would find.
_ESCAPE = re.compile(r"\\(?:\\|u([0-9a-fA-F]{4})|x([A-F][0-9A-F])|U(000[0-9A-F]{5}))")
_REFERENCE = re.compile(r"&#(?:x([0-9a-fA-F]{2,5})|(?P<decimal>\d{3,6}));")


def read(source: Source) -> Document:
    ending = source.path.suffix.lower()
    source_type = "log" if ending == ".log" else "data" if ending in DATA_ENDINGS.split() else "code"
    if secrets.is_named_as_secret(source.path.name, source_type == "data"):
        raise secrets.refusal()
    if (size := source.path.stat().st_size / 2**20) > MAX_MB:
        cause = f"is {size:,.1f} MB, over the limit of {MAX_MB} MB for code, data and logs"
        raise FileFault(ErrorType.OVERSIZE, cause, "Keep the part that you want to find in a file of its own.")
    text, warnings = decode(source.path.read_bytes())
    text, count = secrets.mask(BLOB.sub("[…]", COLOURS.sub("", _unescaped(text, ending))), source_type != "code")
    page = Lines(text)
    page.warnings = warnings + secrets.warnings(count)
    _mark(page, by_entry=ending in LOG_ENDINGS)
    return page.document(source_type)


def _mark(page: Lines, by_entry: bool) -> None:
    """A block ends at an empty line. An entry of a log also ends before the next line that is not indented."""
    first = 0
    for number, line in enumerate(page.lines):
        if not line.strip() or (by_entry and not line[0].isspace()):
            if number > first:
                page.mark(first, number, Kind.CODE)
            first = number
    page.mark(first, len(page.lines), Kind.CODE)


def _unescaped(text: str, ending: str) -> str:
    def letter(found: re.Match[str]) -> str:
        code = int(found[found.lastindex], 10 if found.lastgroup == "decimal" else 16) if found.lastindex else 0
        return chr(code) if code >= 0xA0 else found[0]  # the others are syntax, or would move the lines

    if ending in _WITH_BACKSLASHES:
        return with_surrogates_paired(_ESCAPE.sub(letter, text))
    return _REFERENCE.sub(letter, text) if ending == ".xml" else text
