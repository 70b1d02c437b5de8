"""reStructuredText, as text with its headings, lists and code. No directive is run, so nothing is included."""

import re

from ...core.source import Source
from ...text.document import Document, Kind
from ..common.lines import Lines
from .plain import mark_prose

_ADORNMENT = re.compile(r"([!-/:-@\[-`{-~])\1{2,500}\s*$")
_CODE_DIRECTIVE = re.compile(r"\s*\.\. (?:code|code-block|sourcecode)::")
_TARGET = re.compile(r"\.\. _[^:]*:\s*$")
_TABLE_BORDER = re.compile(r"\s*(?:\+[-=+]+\+|=+(?: +=+)+)\s*$")


def read(source: Source) -> Document:
    page = Lines.read(source)
    lines = page.lines
    styles: list[tuple[str, bool]] = []  # A heading's level is the order in which its adornment first appears.
    number = 0
    while number < len(lines):
        if not lines[number].strip() or _TARGET.match(lines[number]):
            number += 1
            continue
        words = number + bool(_ADORNMENT.match(lines[number]))
        if words + 1 < len(lines) and lines[words].strip() and (under := _ADORNMENT.match(lines[words + 1])):
            style = under[1], words > number
            if style not in styles:
                styles.append(style)
            page.mark(words, words + 1, Kind.HEADING, styles.index(style) + 1)
            number = words + 2
        else:
            number = _mark_body(page, number)
    return page.document("text")


def _mark_body(page: Lines, first: int) -> int:
    line, stop = page.lines[first], page.next_blank(first)
    if _CODE_DIRECTIVE.match(line):
        stop = _end_of_indented(page, first + 1, _indent(line))
        page.mark(first, stop, Kind.CODE)
    elif line.lstrip().startswith(">>> "):
        page.mark(first, stop, Kind.CODE)
    elif _TABLE_BORDER.match(line):
        rows = [number for number in range(first, stop) if not _TABLE_BORDER.match(page.lines[number])]
        has_header = len(rows) > 1 and rows[1] > rows[0] + 1 and "=" in page.lines[rows[0] + 1]
        for row in rows:
            page.mark(row, row + 1, Kind.TABLE_HEADER if has_header and row == rows[0] else Kind.TABLE_ROW)
    else:
        mark_prose(page, first, stop)
        last = page.lines[stop - 1]
        if last.rstrip().endswith("::") and not last.lstrip().startswith(".. "):
            first, stop = stop, _end_of_indented(page, stop, _indent(last))
            if stop > first:
                page.mark(first, stop, Kind.CODE)
    return stop


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _end_of_indented(page: Lines, first: int, indent: int) -> int:
    while first < len(page.lines) and (not page.lines[first].strip() or _indent(page.lines[first]) > indent):
        first += 1
    return first
