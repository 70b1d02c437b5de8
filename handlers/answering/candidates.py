"""The parts of a passage that may answer a question, each worded so that a model can judge it by itself."""

import re
from dataclasses import dataclass, field
from pathlib import PurePath

import numpy as np

from ...state.index.matching import Matcher
from ...state.index.passages import Passage
from ..text.document import Kind
from ..text.readable import readable
from .cells import answering_cells, in_words
from .statements import Statement, statements, text_in_force
from .subjects import stated_date

MAX_ROWS = 3
"""Of one passage, so many are taken cell by cell."""
MAX_LEAD_WORDS = 25

POINTS_BACK = re.compile(
    r"(It|Its|This|These|That|They|Their|He|She|His|Her|If (that|so|not)|Er|Sie|Dies\w*|Dabei|Dafür|Dort)\b"
)
_MARKER = re.compile(
    r"^(?:[-*+•–] +|\(?(?:\d{1,2}(?:\.\d{1,2})*|[a-z])[.)] +|\d{1,2}(?:\.\d{1,2})+ (?=[A-ZÄÖÜ][a-zäöü]* \w))+"
)
_EMPHASIS = re.compile(r"\*+|`+|(?<!\w)_+|_+(?!\w)")


@dataclass(eq=False)
class Candidate:
    statement: Statement
    own: str
    """Its words, without markup."""
    lead: str
    """What it goes on from: a question, the words before its list, or the sentence that it points back to."""
    context: str
    lacking: np.ndarray = field(init=False)
    """For each word of the question, how much of it the whole passage lacks."""
    features: dict[str, float] = field(default_factory=dict)
    score: float = 0
    """Log odds of answering, against there being no answer."""

    @property
    def text(self) -> str:
        said = f"{self.lead} {self.own}".strip()
        return f"{self.context}: {said}" if self.context else said


def candidates(passage: Passage, matcher: Matcher) -> list[Candidate]:
    parts, context = statements(passage), context_of(passage, matcher)
    passed_over = (Kind.TABLE_ROW, Kind.TABLE_HEADER) if len(parts) > 1 else (Kind.TABLE_ROW,)
    found = [
        Candidate(part, _own(parts, position), _lead(parts, position), context)
        for position, part in enumerate(parts)
        if not _is_question(part) and part.kind not in passed_over
    ]
    for row in _likely_rows([part for part in parts if part.kind == Kind.TABLE_ROW], matcher):
        for cell in answering_cells(row, matcher):
            label = f"{cell.label.row}, {in_words(cell.label.column)}".rstrip(", ") + ":" if cell.label else ""
            found.append(Candidate(cell, _unmarked(cell.text), _unmarked(label), context))
    return [candidate for candidate in found if candidate.own]


def context_of(passage: Passage, matcher: Matcher) -> str:
    """The title and headings, with the file's name and the date where only they have a word of the question."""
    context = passage.context
    for extra in (re.sub(r"[-_]", " ", PurePath(passage.path).stem), stated_date(passage)):
        own, known = (matcher.shares(text, passage.language) for text in (extra, context))
        if np.greater(own, known).any() and any(map(str.isalpha, extra)):
            context = f"{extra} > {context}" if context else extra
    return _plain(context)


def passage_text(passage: Passage, matcher: Matcher) -> str:
    return f"{context_of(passage, matcher)}\n{_plain(text_in_force(passage))}".strip()


def announces(statement: Statement) -> bool:
    return statement.text.rstrip("*_ ").endswith(":")


def _plain(text: str) -> str:
    return _MARKER.sub("", _unmarked(text))


def _unmarked(text: str) -> str:
    return _EMPHASIS.sub("", readable(text)).strip()


def _own(parts: list[Statement], position: int) -> str:
    """Words that lead into a list say nothing without its beginning."""
    part = parts[position]
    if part.kind == Kind.CODE:
        return " ".join(part.text.split())
    following = " ".join(_plain(other.text) for other in parts[position + 1 : position + 4] if announces(part))
    return " ".join([_plain(part.text), *following.split()[:MAX_LEAD_WORDS]])


def _lead(parts: list[Statement], position: int) -> str:
    part, earlier = parts[position], parts[:position][::-1]
    lead = None
    if earlier and (_is_question(earlier[0]) or (earlier[0].block == part.block and POINTS_BACK.match(part.text))):
        lead = earlier[0]
    elif part.kind in (Kind.LIST_ITEM, Kind.CODE) and not announces(part):
        lead = next((other for other in earlier if other.kind != part.kind or announces(other)), None)
        lead = lead if lead and announces(lead) else None
    return " ".join(_plain(lead.text).split()[:MAX_LEAD_WORDS]) if lead else ""


def _likely_rows(rows: list[Statement], matcher: Matcher) -> list[Statement]:
    """Those with most of the question's words. Where none has any, a short table is read whole."""
    importance = matcher.importance()
    shares = {row.start: float(importance @ matcher.shares(row.text, row.passage.language)) for row in rows}
    if best := max(shares.values(), default=0):
        ranked = sorted(rows, key=lambda row: -shares[row.start])
        return [row for row in ranked[:MAX_ROWS] if shares[row.start] > best / 2]
    return rows[: 4 * MAX_ROWS]


def _is_question(statement: Statement) -> bool:
    return statement.kind not in (Kind.CODE, Kind.TABLE_ROW) and statement.text.rstrip("*_ ").endswith(("?", "？"))
