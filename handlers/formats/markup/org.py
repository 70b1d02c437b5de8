"""Org files, as text with their headings, lists, tables and code. Keywords such as #+TITLE count as front matter."""

import re

from ...core.source import Source
from ...text.document import Document, Kind
from ..common.lines import Lines
from .plain import mark_prose

_HEADING = re.compile(r"(\*+) +(?=\S)")
_KEYWORD = re.compile(r"\s*#\+(\w+):(.*)")
_CODE = re.compile(r"\s*#\+begin_(?:src|example|export)\b", re.IGNORECASE)
_CODE_END = re.compile(r"\s*#\+end_(?:src|example|export)\b", re.IGNORECASE)
_MARKUP_ONLY = re.compile(r"\s*+(?:#\+(?:begin|end)_\w+|:[A-Z]+:|\|[-+|]+)?\s*$", re.IGNORECASE)
_SPECIAL = re.compile(r"\*+ +\S|\s*(?:#\+\w|\|)")


def read(source: Source) -> Document:
    page = Lines.read(source)
    keywords: dict[str, str] = {}
    number = 0
    while number < len(page.lines):
        number = _mark(page, number, keywords)
    tags = re.findall(r"[^:\s]+", keywords.get("filetags", ""))
    return page.document("text", title=keywords.get("title", ""), tags=tags, front_matter=keywords)


def _mark(page: Lines, first: int, keywords: dict[str, str]) -> int:
    """Mark what begins in this line, and return the first line after it."""
    lines, stop = page.lines, first + 1
    line = lines[first]
    if _CODE.match(line):
        while stop < len(lines) and not _CODE_END.match(lines[stop - 1]):
            stop += 1
        page.mark(first, stop, Kind.CODE)
    elif heading := _HEADING.match(line):
        page.mark(first, stop, Kind.HEADING, len(heading[1]), skip=heading.end())
    elif keyword := _KEYWORD.match(line):
        name = keyword[1].lower()
        if name in ("title", "subtitle", "caption"):
            page.mark(first, stop, Kind.CAPTION if name == "caption" else Kind.PARAGRAPH, skip=keyword.start(2))
        keywords.setdefault(name, keyword[2].strip())
    elif _MARKUP_ONLY.match(line):
        pass
    elif line.lstrip().startswith("|"):
        is_first = not page.blocks or page.blocks[-1].kind not in (Kind.TABLE_HEADER, Kind.TABLE_ROW)
        is_ruled = stop < len(lines) and lines[stop].lstrip().startswith("|-")
        page.mark(first, stop, Kind.TABLE_HEADER if is_first and is_ruled else Kind.TABLE_ROW)
    else:
        while stop < len(lines) and not (_SPECIAL.match(lines[stop]) or _MARKUP_ONLY.match(lines[stop])):
            stop += 1
        mark_prose(page, first, stop)
    return stop
