"""Which of a paper's sentences answers a column.

The models of `ask` read in the same order, each given fewer sentences than the last. They are weighed otherwise: `ask`
must tell which document is meant, and so counts each word of the question that a passage lacks against it. Here the
paper is given, and "We recruited 40 nurses" has no word of "sample size".
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from ....state.index.analyser import text_terms, word_terms
from ....state.index.reranking import Reranker
from ....state.models.verifier import Verifier
from .columns import Column
from .models import Judged, PaperText, Passage, Sentence

MAX_RERANKED = 24
MAX_VERIFIED = 12
MAX_CANDIDATES = 6
MIN_SCORE = 4.25
"""In the verifier's logits, as all the weights."""
MIN_CANDIDATE_SCORE = -2.0

_CLOSENESS, _WORDS, _LOGIT = 4.0, 2.0, 0.25
_USUAL_LOGIT = -4.0
_MIN_FINDING_VERDICT = -0.5
"""The verifier says no to most findings that have no figure."""
_HINT = 1.25
"""For each of: the usual part of a paper, a heading or label that fits, a telling word, and an e-fold of mentions."""
_USUAL_BONUS = 2.25
"""For what nearly every paper says, where it stands in its usual place."""
_PART_PENALTIES = {"intro": 1.5, "declarations": 1.5}


class Models(NamedTuple):
    closeness: Callable[[Sequence[str], Sequence[str]], np.ndarray]
    """Of each text to the nearest of some queries, and to the column's kind of statement if it has one."""
    reranker: Callable[[], Reranker | None]
    verifier: Callable[[], Verifier]


@dataclass
class _Candidate:
    sentence: Sentence
    text: str
    score: float = 0
    logit: float = _USUAL_LOGIT


def judge(column: Column, paper: PaperText, models: Models) -> Judged:
    every = (_Candidate(one, paper.of(one.start, one.end)) for one in paper.sentences)
    if not (pool := [one for one in every if _may_answer(column, one)]):
        return Judged([], False)
    question = column.german if column.german and paper.language == "de" else column.question
    closeness = models.closeness([one.text for one in pool], [question, *column.examples])
    for one, near, hints in zip(pool, closeness.tolist(), _hints(column, pool, paper.language), strict=True):
        one.score = _CLOSENESS * near + hints
    pool = _best(pool, MAX_RERANKED)
    if (reranker := models.reranker()) and reranker.reads(column.language, paper.language):
        for one, logit in zip(pool, reranker.logits(question, [one.text for one in pool]).tolist(), strict=True):
            one.logit = logit
    # Each of the two misses answers that the other finds.
    ahead, rest = pool[: MAX_VERIFIED * 2 // 3], pool[MAX_VERIFIED * 2 // 3 :]
    pool = [*ahead, *sorted(rest, key=lambda one: -one.logit)][:MAX_VERIFIED]
    verdicts = models.verifier().logits(column.question, [one.text for one in pool])
    if column.kind == "finding":
        verdicts = np.maximum(verdicts, _MIN_FINDING_VERDICT)
    for one, verdict in zip(pool, verdicts.tolist(), strict=True):
        one.score += verdict + _LOGIT * (one.logit - _USUAL_LOGIT)
    best = [one for one in _best(pool, MAX_CANDIDATES) if one.score >= MIN_CANDIDATE_SCORE]
    passages = [Passage(one.sentence.start, one.sentence.end, one.text) for one in best]
    return Judged(passages, bool(best) and best[0].score >= MIN_SCORE)


def _best(pool: list[_Candidate], limit: int) -> list[_Candidate]:
    return sorted(pool, key=lambda one: -one.score)[:limit]


def _may_answer(column: Column, one: _Candidate) -> bool:
    if _is_misplaced(column, one.sentence) or _has(column.unless, one.text):
        return False
    return not column.holds or _has(column.holds, one.text) or _has(column.headings, one.sentence.topic)


def _is_misplaced(column: Column, sentence: Sentence) -> bool:
    """An abstract's background and methods count as such. Its results are the paper's main ones, and fit anything."""
    return sentence.part in column.never or (sentence.label in column.never and sentence.label in ("intro", "methods"))


def _hints(column: Column, pool: list[_Candidate], language: str) -> list[float]:
    """What speaks for each sentence without any model."""
    values = [_value(column, one.text) for one in pool]
    mentions, forms = Counter(values), [set(word_terms(word, [language])) for word in column.words]

    def hints(one: _Candidate, value: str) -> float:
        sentence, terms = one.sentence, set(text_terms(one.text, language)) if forms else set()
        count = (sentence.part in column.parts) + (sentence.label in column.parts) + _has(column.cues, one.text)
        count += _has(column.headings, sentence.topic) + (math.log(mentions[value]) if value else 0)
        is_placed = sentence.part in column.parts
        place = _USUAL_BONUS * column.is_usual if is_placed else -_PART_PENALTIES.get(sentence.part, 0)
        return _HINT * count + _WORDS * sum(bool(own & terms) for own in forms) / max(len(forms), 1) + place

    return list(map(hints, pool, values))


def _value(column: Column, text: str) -> str:
    """A paper names its own country or sample again and again, and any other once."""
    value = text[slice(*span)].casefold() if (span := column.value_in(text)) else ""
    return figure[0] if (figure := re.search(r"\d[\d,.]*", value)) else value


def _has(pattern: re.Pattern[str] | None, text: str) -> bool:
    return bool(pattern and pattern.search(text))
