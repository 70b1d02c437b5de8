"""The page that a reader would cite. Where nothing shows it, it is the PDF's page, and says so."""

import re
from collections import defaultdict
from typing import NamedTuple

from pydantic import BaseModel

from ...text.document import Document, Kind
from ..common.identifiers import page_range
from .models import Basis

_STATED = re.compile(
    r"(?:\b(?:pages|pp\.|S\.)|\(\d{4}\)[ \d]*,?|\d{4}[;,] ?\d+(?:\(\d+\))? ?:) ?(\d{1,6} ?[–-] ?\d{1,6})\b"
)


class Numbering(BaseModel):
    """What a PDF itself says of its pages. The keys are physical pages, from 1."""

    count: int
    printed: dict[int, str] = {}
    """On the page itself."""
    inferred: dict[int, str] = {}
    """From the numbers on the pages around it, as for a title page."""
    labels: dict[int, str] = {}
    """From the file's table of labels, unless that only counts from 1, or the pages contradict it."""
    stated: str | None = None
    """A range on the first page that is as long as the file, as in "pages 2270–2282"."""


class CitedPage(NamedTuple):
    label: str
    basis: Basis
    differs: bool = False
    """Whether the published version is known to number its pages otherwise."""


def numbering_of(document: Document, count: int, labels: list[str]) -> Numbering:
    seen: dict[int, str] = {}
    margins: dict[int, set[str]] = defaultdict(set)
    for block in document.blocks:
        page = block.locator["page"]
        seen[page] = block.locator.get("page_label", str(page))
        if block.kind is Kind.RUNNING_HEAD and (text := document.of(block)).count(" ") < 40:
            margins[page].update(_folios(text))
    shown = {page for page, label in seen.items() if label in margins[page]}
    # A number that goes up with the pages is theirs. One that merely equals a page's is a volume's or a date's.
    printed = {page: seen[page] for page in shown if shown & {page - 2, page - 1, page + 1, page + 2}}
    table = {page: label for page, label in enumerate(labels, 1) if label}
    counts_from_one = all(label == str(page) for page, label in table.items())
    if counts_from_one or any(table.get(page, label) != label for page, label in printed.items()):
        table = {}
    inferred = {
        page: label
        for page, label in seen.items()
        if page not in printed and page not in table and _follows_count(page, label, printed)
    }
    first = " ".join(document.of(block) for block in document.blocks if block.locator["page"] == 1)
    stated = next((found for found in _STATED.findall(first) if len(page_range(found)) == count), None)
    return Numbering(count=count, printed=printed, inferred=inferred, labels=table, stated=stated)


def _folios(margin: str) -> list[str]:
    words = re.findall(r"(?<![\w.:-])\w+(?![\w-]|\.\w)|(?<=^-)\d+", margin)
    is_line_numbers = len(words) > 8 and all(word.isdecimal() for word in words)
    return [] if is_line_numbers else words


def _follows_count(page: int, label: str, printed: dict[int, str]) -> bool:
    def agrees(other: int) -> bool:
        return printed[other].isdecimal() and int(printed[other]) - other == int(label) - page

    after = min((other for other in printed if other > page), default=None)
    before = max((other for other in printed if other < page), default=None)
    if not label.isdecimal() or after is None or not agrees(after):
        return False
    return after - page == 1 if before is None else agrees(before)


def cited_page(page: int, numbering: Numbering, record_pages: str | None, is_published_copy: bool) -> CitedPage:
    published = page_range(record_pages)

    def own(label: str, basis: Basis) -> CitedPage:
        return CitedPage(label, basis, bool(published) and label not in published)

    if label := numbering.printed.get(page):
        return own(label, "printed")
    if label := numbering.labels.get(page):
        return own(label, "label")
    if label := numbering.inferred.get(page):
        return own(label, "printed")
    # A preprint may be as long as the article by chance, and still break its pages elsewhere.
    if is_published_copy and numbering.stated and not numbering.printed:
        return own(page_range(numbering.stated)[page - 1], "printed")
    agrees = all(published[at - 1 : at] == [label] for at, label in numbering.printed.items())
    if is_published_copy and len(published) == numbering.count and agrees:
        return CitedPage(published[page - 1], "record")
    return CitedPage(str(page), "pdf")
