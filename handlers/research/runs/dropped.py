"""What a file that was put into a run is, by its content. Routes ask this at every scan, so the verdicts are kept."""

import os
import re
import stat
from functools import lru_cache
from pathlib import Path
from typing import Literal

from ...core.source import is_placeholder
from ...text.decoding import peek

Kind = Literal["pdf", "sheet", "export"]
"""A `sheet` has a second screener's marks. Whatever is neither of the two is tried as an export."""
DROPPED = (
    r"(?!(?:research_state|downloads/downloads)(?:\.new)*\.json\Z|(?:screening|Quote_Library)(?:\.new)*\.csv\Z)"
    r"(?:(?:imports|downloads)/.+|[^/]+)\Z"
)
"""The paths within a run at which a file is taken: in imports/, in downloads/ or loose, but not the run's own."""
_HEAD_BYTES = 4096
_PDF = re.compile(rb"(?:\xef\xbb\xbf)?\s*%PDF-")
_RECORDS = re.compile(r"(?m)^(?:TY  - |PMID- |@\w+\{)")
_SHEET_HEADER = re.compile(r"(?im)^(?=.*\bdecision\b)(?=.*\bsource.?id\b).{,400}$")
_SHEET_NAME = re.compile(r"(?i)screening-.+\.[ct]sv")
_HAS_MARKS = re.compile(r"(?i)decision|includ|label|rayyan|pubmed_id")
"""At the start of a table of that name. Rayyan keeps its marks in notes, so it is told by another of its columns."""


def kind_of(path: Path) -> Kind:
    try:
        status = os.stat(path)
        if stat.S_ISREG(status.st_mode) and not is_placeholder(status):  # else opening it may wait for ever
            return _by_content(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except OSError:
        pass  # whoever reads it says why it cannot be read
    return _by_name(path)


def is_pdf(desk: Path, name: str) -> bool:
    return kind_of(desk / name) == "pdf"


def is_export(desk: Path, name: str) -> bool:
    return kind_of(desk / name) == "export"


def _by_name(path: Path) -> Kind:
    return "pdf" if path.suffix.lower() == ".pdf" else "sheet" if _SHEET_NAME.fullmatch(path.name) else "export"


@lru_cache(maxsize=20_000)
def _by_content(path: Path, *_signature: int) -> Kind:
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    if _PDF.match(head):
        return "pdf"
    text = peek(head).replace("\r", "\n")
    if (named := _by_name(path)) == "sheet":  # someone else's labels must never pass for the user's
        return named if _HAS_MARKS.search(text) or _RECORDS.search(text) else "export"
    return "export" if _RECORDS.search(text) else "sheet" if _SHEET_HEADER.search(text) else named
