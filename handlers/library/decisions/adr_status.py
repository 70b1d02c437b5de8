"""A record's status and its links to others, from all the places where writers put them."""

import re
from collections.abc import Iterator
from itertools import islice

from ...text.document import Kind
from .adr_head import BODY, Candidate
from .banners import is_about_the_record, noticed, title_tags
from .findings import Standing, Status
from .outline import TYPED_LEVEL, Item, Role
from .references import references
from .statuses import add_links, read_standing

_NOT_WHOLLY = re.compile(r"\b(?:partial|partly|in part|teilweise|if a|optional|[nx]{3,4}\b)|^\W*[{<(]", re.IGNORECASE)
_BANNER_ITEMS = 12


def standing_of(record: Candidate) -> Standing:
    stated = (read_standing(lines, record.source.defined) for lines in islice(_status_lines(record), 10))
    standing = next((each for each in stated if each.status or each.is_menu or each.predecessors), Standing())
    remarks = [item for item in record.items[len(record.head) :] if is_about_the_record(item.text)]
    _add_labelled_links(standing, record)
    _add_links_in_prose(standing, record, remarks)
    _heed_notices(standing, record, remarks)
    standing.successors = list(dict.fromkeys(standing.successors))
    standing.predecessors = list(dict.fromkeys(standing.predecessors))
    return standing


def _status_lines(record: Candidate) -> Iterator[list[str]]:
    """Each place that may state the status, the surest first."""
    yield from ([value] for role, value in record.fields if role is Role.STATUS)
    levels = [item.level for item in record.items[1:] if item.level and item.role in BODY]
    within: Item | None = None
    for index, item in enumerate(record.items):
        # Deep in the text, a status is that of an option, or an example.
        depth = item.level or (within.level if within else 0)
        is_own = index < len(record.head) or depth <= min(levels, default=TYPED_LEVEL) or depth == TYPED_LEVEL
        if item.role is Role.STATUS and is_own and (item.level or not within or within.role is not Role.OPTIONS):
            yield _lines_of_status(record, index)
        within = item if item.level else within
    yield from ([value] for role, value in record.badges if role is Role.STATUS)
    yield title_tags(record.title)


def _lines_of_status(record: Candidate, index: int) -> list[str]:
    opening, text = record.items[index], record.source.document.text
    under = record.under(index) if opening.level or not opening.value else []
    if not under and not opening.value:  # "Status", then "Superseded by: …" or "Proposed: …" as a field
        under = [item for item in record.items[index + 1 : index + 2] if not item.level]
    ticked = [item for item in under if "[ ]" not in text[item.start : item.start + 8]]
    pieces = [opening.value, *(item.text for item in ticked if item.role is not Role.SUCCESSOR)]
    # A line break within a paragraph parts two entries, unless it falls within a sentence.
    return [line for piece in pieces for line in re.split(r"(?<!\bby)(?<!durch)\n(?=\s*[A-Z\d*])", piece) if line]


def _add_labelled_links(standing: Standing, record: Candidate) -> None:
    defined = record.source.defined
    labelled = [
        (item.role, item.value or " ".join(each.text for each in record.under(index)[:5] if item.level))
        for index, item in enumerate(record.items)
        if item.role in (Role.SUCCESSOR, Role.PREDECESSOR)
        # In the body, "Replaced by: …" is mostly said of something other than the record.
        and (index < len(record.head) or item.level or references(item.value, defined, by_title=False))
    ]
    for role, value in (*record.fields, *labelled):
        if role is Role.PREDECESSOR:
            add_links(standing, f"Supersedes {value}", defined)
        elif role is Role.SUCCESSOR and not _NOT_WHOLLY.search(value) and (named := references(value, defined)):
            standing.status = "superseded"
            standing.successors += named[:1]


def _add_links_in_prose(standing: Standing, record: Candidate, remarks: list[Item]) -> None:
    """From a banner at the top, a line among the links at the end, or a remark of the record about itself."""
    links: list[Item] = []
    for index, item in enumerate(record.items):
        if item.role is Role.OTHER and item.level:
            links += record.under(index)[:20]
    read_as_status: set[int] = set()
    for index, item in enumerate(record.head):
        if item.role is Role.STATUS and (item.level or not item.value):
            read_as_status.update(each.start for each in record.under(index))
    for item in (*record.head, *links, *remarks):
        if item.role in (None, Role.OTHER) and not item.level and item.start not in read_as_status:
            add_links(standing, item.text, record.source.defined, in_prose=True)


def _heed_notices(standing: Standing, record: Candidate, remarks: list[Item]) -> None:
    """Such a notice is mostly added later, by someone who leaves the status as it was."""
    banners = [item for item in record.head[1:_BANNER_ITEMS] if not item.role and item.kind is not Kind.LIST_ITEM]
    notices: list[Status | None] = [noticed(item.text) for item in (*banners, *remarks) if not item.level]
    if standing.status != "superseded" and "obsolete" in notices:
        standing.status = "obsolete"
    for notice in notices:
        if not standing.status and notice != "decided":  # a page that says "Done" is not a record for it
            standing.status = notice
