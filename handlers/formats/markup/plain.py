"""Plain text: paragraphs, lists and underlined headings, as people type them."""

import re

from ...core.source import Source
from ...text.document import Document, Kind
from ..common.lines import Lines

_BULLET = re.compile(r"[ \t]*(?:[-*+•◦▪‣·●○■–]|(\d{1,3})[.)]|\(?[a-z]\)|\(\d{1,2}\))[ \t]+\S")
_RULE = re.compile(r"[ \t]*([=\-~^*#_+])\1{2,500}[ \t]*$")
_HASHES = re.compile(r"(#{1,6}) +(?=\S)")
_MAX_HEADING_LENGTH = 120


def read(source: Source) -> Document:
    page = Lines.read(source)
    mark_text(page)
    return page.document("text")


def mark_text(page: Lines) -> None:
    number = 0
    while number < len(page.lines):
        stop = page.next_blank(number)
        if stop > number:
            mark_prose(page, _mark_heading(page, number, stop), stop)
        number = stop + 1


def mark_prose(page: Lines, first: int, stop: int) -> None:
    """Mark lines with no empty one between them as a paragraph, list items, or the one and then the others."""
    start, kind = first, Kind.PARAGRAPH
    for number in range(first, stop):
        bullet = _BULLET.match(page.lines[number])
        # A wrapped sentence may begin a line with "3. März"; a list begins with 1.
        if bullet and (number == first or kind is Kind.LIST_ITEM or bullet[1] in (None, "1")):
            if number > start:
                page.mark(start, number, kind)
            start, kind = number, Kind.LIST_ITEM
    if stop > start and not (stop == start + 1 and _RULE.match(page.lines[start])):
        page.mark(start, stop, kind)


def _mark_heading(page: Lines, first: int, stop: int) -> int:
    """Mark the heading that these lines begin with, if any, and return the first line after it."""
    lines = page.lines
    if stop == first + 1 and len(lines[first]) <= _MAX_HEADING_LENGTH and (hashes := _HASHES.match(lines[first])):
        page.mark(first, stop, Kind.HEADING, len(hashes[1]), skip=hashes.end())
        return stop
    words = first + 1 if _RULE.match(lines[first]) else first
    if words + 1 < stop and len(lines[words]) <= _MAX_HEADING_LENGTH and not _RULE.match(lines[words]):
        rule = _RULE.match(lines[words + 1])
        if rule:
            page.mark(words, words + 1, Kind.HEADING, 1 if rule[1] == "=" else 2)
            return words + 2
    return first
