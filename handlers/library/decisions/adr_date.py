"""The day on which a record's decision was made, of all the dates that it names."""

import re
from collections.abc import Iterator

from ...text.document import Kind
from .adr_head import Candidate
from .outline import Role, cells, role_of

_LATER_STEP = re.compile(r"super[sc]|replace|amend|deprecat|ersetzt|abgelöst", re.IGNORECASE)
_DATED_ACT = re.compile(
    r"[\W_]*(?:decision (?:made|taken)|decided|accepted|approved|adopted|proposed|written|beschlossen|entschieden)\b",
    re.IGNORECASE,
)


def date_of(record: Candidate) -> str | None:
    calendar = record.source.calendar
    # In a status, only the dates up to the acceptance are the decision's own.
    steps = [_LATER_STEP.split(line) for line in _lines_with(record, Role.STATUS)]
    own = [before for before, *later in steps if not later or re.search(r"[^\W\d]{4}", before)]
    dates = (
        *map(calendar.first, _lines_with(record, Role.DATE) + _lines_with(record, Role.CREATED)),
        calendar.oldest(_lines_with(record, Role.CHANGELOG)),
        calendar.oldest(own),
        *(calendar.first(item.text) for item in record.head if len(item.text) < 80 and _DATED_ACT.match(item.text)),
        calendar.oldest(_revision_dates(record)),
        *map(calendar.first, _lines_with(record, Role.UPDATED)),
        calendar.first(record.title),
    )
    return next(filter(None, dates), None)


def _revision_dates(record: Candidate) -> Iterator[str]:
    """The date column of a table at the top, which is a change log without a heading."""
    column = None
    for item in record.head:
        if item.kind is not Kind.TABLE_ROW:
            roles = [role_of(name) for name in cells(item.text)] if item.kind is Kind.TABLE_HEADER else []
            column = roles.index(Role.DATE) if Role.DATE in roles else None
        elif column is not None:
            yield from cells(item.text)[column : column + 1]


def _lines_with(record: Candidate, role: Role) -> list[str]:
    """Those of the fields, and of the first section or label, with this role."""
    # In front matter, `decided` holds a date.
    named = (role, Role.DECISION) if role is Role.CREATED else (role,)
    texts = [value for own, value in record.fields if own in named and (own is role or len(value) < 30)]
    for index, item in enumerate(record.items):
        if item.role is role and (item.level or index < len(record.head) or role in (Role.DATE, Role.STATUS)):
            texts += [item.value, *(each.text for each in record.under(index) if item.level or not item.value)]
            break
    texts += [value for own, value in record.badges if own is role]
    return [line for text in texts for line in text.split("\n")][:200]
