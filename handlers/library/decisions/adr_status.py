"""A record's status and its links to others, from all the places where writers put them."""

import re
from collections.abc import Iterator
from itertools import islice

from ...text.document import Kind
from .adr_head import BODY, Candidate
from .findings import StatedStatus, Status
from .outline import TYPED_LEVEL, Item, Role
from .references import references
from .statuses import add_links, parse_status, status_named

_NOT_WHOLLY = re.compile(r"\b(?:partial|partly|in part|teilweise|if a|optional|[nx]{3,4}\b)|^\W*[{<(]", re.IGNORECASE)
_BANNER_ITEMS = 12
_TITLE_TAG = re.compile(r"[\[(]([^\[\]()]{1,100})[\])]|(?:^|: )([A-Z]{4,12})(?::| [-–—] )| [-–—] ([A-Z]{4,12})$")
_NOTICES = (
    re.compile(r"(?:!!!|:::+) ?\w+[ \[\"]+([\w ]{4,20})[\]\"!]*$", re.MULTILINE),
    re.compile(r"^[\W_]*([A-Z]{4,20})[*_]*(?:$|[:.!]| [-–—] )|^[\W_]*\*\*(\w{4,20})(?:[.!]?\*\*$|[.!]| [-–—] )"),
    re.compile(
        r"(?:^|[.:!*_>]\s*)(?:This|Diese[rs]?) (?i:ADR|decision|record|decision record|proposal|entscheidung)"
        r" (?:is|was|has been|ist|wurde) (?:(?:now|since|later|inzwischen) )?[*_]*((?:no longer |nicht mehr )?\w+)",
        re.MULTILINE,
    ),
)
# In the body, "this decision" may be any of several, so only "this ADR" will do.
_OF_ITSELF = re.compile(r"[\W_]*(?:\w+[\W_]+)?(?:this|diese[rs]?) (?:ADR|decision record) ", re.IGNORECASE)


def stated_status(record: Candidate) -> StatedStatus:
    parsed = (parse_status(lines, record.source.defined) for lines in islice(_status_lines(record), 10))
    stated = next((each for each in parsed if each.status or each.is_menu or each.predecessors), StatedStatus())
    remarks = [item for item in record.items[len(record.head) :] if _OF_ITSELF.match(item.text, 0, 60)]
    _add_labelled_links(stated, record)
    _add_links_in_prose(stated, record, remarks)
    _apply_notices(stated, record, remarks)
    stated.successors = list(dict.fromkeys(stated.successors))
    stated.predecessors = list(dict.fromkeys(stated.predecessors))
    return stated


def status_in_notice(text: str) -> Status | None:
    """The status in a remark such as "This decision is deprecated", or in an admonition's title."""
    names = (found[found.lastindex or 0] for notice in _NOTICES for found in notice.finditer(text[:600]))
    return next((status for name in names if (status := status_named(name))), None)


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
    tags = (found[found.lastindex or 0] for found in _TITLE_TAG.finditer(record.title))
    yield [tag for tag in tags if status_named(tag.partition(" by ")[0].partition(" durch ")[0])]


def _lines_of_status(record: Candidate, index: int) -> list[str]:
    opening, text = record.items[index], record.source.document.text
    under = record.under(index) if opening.level or not opening.value else []
    if not under and not opening.value:  # "Status", then "Superseded by: …" or "Proposed: …" as a field
        under = [item for item in record.items[index + 1 : index + 2] if not item.level]
    ticked = [item for item in under if re.search(r"\[ \]|☐", text[item.start : item.start + 8]) is None]
    pieces = [opening.value, *(item.text for item in ticked if item.role is not Role.SUCCESSOR)]
    # A line break within a paragraph parts two entries, unless it falls within a sentence.
    return [line for piece in pieces for line in re.split(r"(?<!\bby)(?<!durch)\n(?=\s*[A-Z\d*])", piece) if line]


def _add_labelled_links(stated: StatedStatus, record: Candidate) -> None:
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
            add_links(stated, f"Supersedes {value}", defined)
        elif role is Role.SUCCESSOR and not _NOT_WHOLLY.search(value) and (named := references(value, defined)):
            stated.status = "superseded"
            stated.successors += named[:1]


def _add_links_in_prose(stated: StatedStatus, record: Candidate, remarks: list[Item]) -> None:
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
            add_links(stated, item.text, record.source.defined, in_prose=True)


def _apply_notices(stated: StatedStatus, record: Candidate, remarks: list[Item]) -> None:
    """Such a notice is mostly added later, by someone who leaves the status as it was."""
    banners = [item for item in record.head[1:_BANNER_ITEMS] if not item.role and item.kind is not Kind.LIST_ITEM]
    notices: list[Status | None] = [status_in_notice(item.text) for item in (*banners, *remarks) if not item.level]
    if stated.status != "superseded" and "obsolete" in notices:
        stated.status = "obsolete"
    for notice in notices:
        if not stated.status and notice != "decided":  # a page that says "Done" is not a record for it
            stated.status = notice
