"""Which words of a record are its decision."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...text.readable import readable
from .adr_head import Candidate
from .adr_status import status_in_notice
from .decision_text import MAX_WORDS, excerpt
from .outline import TABLE, Item, Role, cells, section_end, words_of

CONFIDENCE = 0.95
DECIDING = (Role.DECISION, Role.DECISIONS, Role.CHOSEN)
_CONFIDENCE_IN_ANOTHER_SECTION, _CONFIDENCE_IN_PROSE = 0.8, 0.7
_AFTER_STATEMENT = (Role.CONSEQUENCES, Role.STATUS, Role.CHANGELOG, Role.CONTEXT, Role.OPTIONS, Role.ACTIONS)
Y_STATEMENT = re.compile(
    r"\bin the context of\b.{1,900}?\bfacing\b.{1,900}?\bwe (?:have )?(?:decided|chose)\b"
    r"|\bim (?:kontext|zusammenhang|rahmen)\b.{1,900}?\b(?:angesichts|konfrontiert)\b.{1,900}?\bentsch[ie]{2}den\b"
)
_COMMITMENT = re.compile(
    r"\b(?:we(?: have|'ve)? (?:will|shall|decided?|chose|chosen|agreed?|are going to|propose)|we'll|decision is"
    r"|chosen option|wir (?:werden|haben uns|entscheiden))\b",
    re.IGNORECASE,
)
# Such a heading is too common to make a record, but holds the decision of one that has no section for it.
_DESIGN = re.compile(
    r"(?:\d+ )?(?:the )?(?:what|proposals|(?:(?:detailed|technical|solution) )?(?:design|approach)|specification"
    r"|implementation|ansatz|lösungsansatz|vorgehen|umsetzung)"
)


class DecisionSection(NamedTuple):
    start: int
    paragraphs: list[str]
    confidence: float


def statement_of(record: Candidate) -> DecisionSection:
    deciding = _openings(record, *DECIDING)
    if found := _first_section(record, deciding, CONFIDENCE):
        return found
    if clauses := y_statement(record):
        return DecisionSection(clauses[0].start, [item.text for item in clauses], CONFIDENCE)
    others = _openings(record, Role.OUTCOME, Role.AGREED, Role.PROPOSAL, Role.SUMMARY)
    others += [i for i, item in enumerate(record.items) if i and item.level and _DESIGN.fullmatch(words_of(item.text))]
    if found := _first_section(record, others, _CONFIDENCE_IN_ANOTHER_SECTION):
        return found
    prose = list(_plain_prose(record))
    committing = (item for item in prose if _COMMITMENT.search(item.text))
    first = next(committing, None) or next((item for item in prose if item.text.count(" ") > 3), None)
    start = (first or record.items[0]).start
    if deciding:  # its section is still empty
        return DecisionSection(start, [], CONFIDENCE)
    return DecisionSection(start, [first.text] if first else [], _CONFIDENCE_IN_PROSE)


def y_statement(record: Candidate) -> list[Item]:
    for index, item in enumerate(record.items[:200]):
        if words_of(item.text[:40]).startswith(("in the context of", "im kontext", "im zusammenhang", "im rahmen")):
            clauses = [item]
            for following in record.items[index + 1 : index + 12]:  # it is often set out a clause a line
                if clauses[-1].text.rstrip("*_ ").endswith(".") or following.level:
                    break
                clauses.append(following)
            if Y_STATEMENT.search(words_of(" ".join(clause.text[:2000] for clause in clauses))):
                return clauses
    return []


def condensed(paragraphs: list[str]) -> str:
    """The opening of a section or, where that only leads up to the decision, its start and the decision."""
    opening = excerpt(paragraphs)
    if not _COMMITMENT.search(opening):
        shown = opening.count("\n")
        for index, paragraph in enumerate(paragraphs[shown:], shown):
            if index and _COMMITMENT.search(paragraph):
                lead = excerpt(paragraphs[:index], MAX_WORDS * 2 // 3)
                return f"{lead}\n{excerpt(paragraphs[index:], MAX_WORDS - len(lead.split()))}"
    return opening


def _first_section(record: Candidate, openings: list[int], confidence: float) -> DecisionSection | None:
    paragraphs = next(filter(None, (_section(record, index) for index in openings[:20])), None)
    return DecisionSection(paragraphs[0][0], [text for _, text in paragraphs], confidence) if paragraphs else None


def _openings(record: Candidate, *roles: Role) -> list[int]:
    """Headings before fields, since a summary at the top may have a field of the same name; the title last."""

    def rank(index: int) -> tuple[bool, bool, int, int]:
        item = record.items[index]
        is_title = index == 0 and bool(item.level and item.value)
        return is_title, not item.level, item.level, roles.index(item.role or roles[0])

    return sorted((index for index, item in enumerate(record.items) if item.role in roles), key=rank)


def _section(record: Candidate, index: int) -> list[tuple[int, str]]:
    opening = record.items[index]
    found = [(opening.start, opening.value)] if readable(opening.value) else []
    if found and index == 0:
        return found
    stop = section_end(record.items, index)
    # MADR's "Chosen option:" is the content of its section, whichever way the heading is marked.
    if not found and stop < len(record.items) and record.items[stop].role in (Role.CHOSEN, Role.DECISION):
        stop = section_end(record.items, stop)
    for item in record.items[index + 1 : stop]:
        if item.role in _AFTER_STATEMENT and item.level and found and item.role is not Role.OPTIONS:
            break
        is_field = item.role in (Role.STATUS, Role.DATE, Role.OTHER) and len(item.value) < 40
        if not is_field and not (item.level and item.role and not item.value) and readable(item.text):
            found.append((item.start, " | ".join(cells(item.text)) if item.kind in TABLE else item.text))
    return found


def _plain_prose(record: Candidate) -> Iterator[Item]:
    """The paragraphs that are not about the record's own history."""
    within: Role | None = None
    for index, item in enumerate(record.items[1:], 1):
        within = item.role if item.level else within
        is_history = within is Role.CHANGELOG or (index < len(record.head) and status_in_notice(item.text))
        if not (item.level or item.role or item.kind in TABLE or is_history):
            yield item
