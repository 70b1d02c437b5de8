"""Where an old and a new version of a document say the same thing differently, the new one answers."""

import operator
import os
import re
import textwrap
from pathlib import PurePath

from ....config.escaping import valid_name
from ....state.index.analyser import fold, query_words, tokens
from ....state.index.matching import Matcher
from ....state.index.passages import Passage
from ...answering.statements import Statement, statements, text_in_force
from ...text.dates import MONTH_PATTERN

MIN_SHARED = 0.5
"""Two texts are one in two versions if the shorter has this share of its words in the other."""

_NUMBER = re.compile(r"(?<![^\W_])(?:v|ver|version|rev|revision|fassung)[ ._-]?(\d+(?:\.\d+)*)")
_YEAR = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)")
_OLD, _NEW = "old|alte?|previous|archived?|archiv|draft|entwurf", "new|neue?|current|aktuell|final|latest|updated"
_MARK = re.compile(
    rf"{_NUMBER.pattern}|(?:\d\d?\W ?){{0,2}}{_YEAR.pattern}(?:[\W_]\d\d?){{0,2}}"
    rf"|(?<![^\W_])(?:{_OLD}|{_NEW}|{MONTH_PATTERN})(?![^\W_])"
)
_ASKS_FOR_OLD = re.compile(
    r"\b((the|my|our) (old|older|previous|former)|previously|formerly|originally|last year\w*|used? to be"
    r"|(we|i|it) used to|(de[mnr]|die|das|im|laut) (alte|frühere|vorherige|bisherige)[nr]?|ursprünglich"
    r"|(war|galt|gab)\b.* früher)\b",
    re.I,
)


class Versions:
    """The passages that were found for one question, without those of which another version is wanted."""

    def __init__(self, question: str, matcher: Matcher, found: list[Passage]) -> None:
        self._matcher = matcher
        self._wants_old = bool(_ASKS_FOR_OLD.search(question))
        self._others: dict[int, list[Passage]] = {}
        kept: dict[int, Passage] = {}
        for passage in found:  # which hands its rank on
            wanted = passage
            for other in found:
                if self._displaces(other, wanted):
                    wanted = other
            kept.setdefault(wanted.id, wanted)
            if wanted is not passage:
                self._others.setdefault(wanted.id, []).append(passage)
        self.passages = list(kept.values())

    def notices(self, cited: list[Statement]) -> list[str]:
        """What the other versions say instead."""
        notices = []
        for statement in cited[:1]:
            whole = next(part for part in statements(statement.passage) if part.end >= statement.end)
            for other in self._others.get(statement.passage.id, ()):
                rival = max(statements(other), key=lambda part: _likeness(part.text, whole.text), default=None)
                if rival and _likeness(rival.text, whole.text) >= MIN_SHARED / 2 and _differ(rival, whole):
                    name, words = valid_name(os.path.basename(other.path)), textwrap.shorten(rival.text, 200)
                    notices.append(f"The {'newer' if self._wants_old else 'older'} {name} says: “{words}”")
        return notices[:2]

    def _displaces(self, one: Passage, other: Passage) -> bool:
        newer, older = (other, one) if self._wants_old else (one, other)
        if one.document_id == other.document_id or not _names(one) & _names(other) or not _is_newer(newer, older):
            return False
        words, others = (_words(text_in_force(passage)) for passage in (one, other))
        is_alike = len(words & others) >= MIN_SHARED * max(len(words), len(others), 1)
        # Two leases made from one template are no versions, and the question tells which of them is meant.
        return is_alike and not any(map(operator.gt, self._shares(other), self._shares(one)))

    def _shares(self, passage: Passage) -> list[float]:
        return self._matcher.shares(f"{passage.path} {passage.context} {text_in_force(passage)}", passage.language)


def _names(passage: Passage) -> set[str]:
    """Its title and its file's name, without what tells versions apart. `old.md` is called after its folder."""
    path = PurePath(passage.path)
    title, stem = (" ".join(re.findall(r"[^\W_]+", _MARK.sub(" ", fold(name)))) for name in (passage.title, path.stem))
    if not stem and not _YEAR.search(path.stem):
        stem = str(path.parent)
    return {f"{passage.project}/{name}" for name in (title, stem) if name and not name.isdigit()}


def _is_newer(one: Passage, other: Passage) -> bool:
    """By the first sign that both have and that differs. A file's time may be that of a copy, and so is none."""
    pairs = zip(_signs(one), _signs(other), strict=True)
    return next((own > others for own, others in pairs if own and others and own != others), False)


def _signs(passage: Passage) -> list[tuple[int, ...]]:
    name = fold(f"{passage.path} {passage.title}")
    number = _NUMBER.search(name)
    words = "/".join(PurePath(fold(passage.path)).parts[-2:])
    is_old, is_new = (bool(re.search(rf"(?<![^\W_])(?:{marks})(?![^\W_])", words)) for marks in (_OLD, _NEW))
    dated = passage.source_date if passage.date_origin != "modified" else None
    return [
        tuple(map(int, number[1].split("."))) if number else (),
        tuple(map(int, _YEAR.findall(name)[-1:])),
        tuple(map(int, dated[:10].split("-"))) if dated else (),
        (is_new - is_old,),
    ]


def _words(text: str) -> set[str]:
    return {word for word in query_words(text) if word.isalpha()}


def _likeness(one: str, other: str) -> float:
    words, others = _words(one), _words(other)
    return len(words & others) / (len(words | others) or 1)


def _differ(one: Statement, other: Statement) -> bool:
    return tokens(one.text) != tokens(other.text)
