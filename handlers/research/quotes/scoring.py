"""A paper's findings, its method and its limitations, each the best first.

As for an answer, three models read in turn, each slower than the last and given fewer sentences.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from ....config.settings import ENGLISH_MODEL
from ..runs.run import Run
from . import cues, kinds
from .models import ABSTRACT, Statement
from .relevance import Related, is_summary
from .sentences import Sentence
from .verdicts import Verdicts

MAX_RERANKED = 30
MAX_VERIFIED: dict[Statement, int] = {"finding": 12, "limitation": 4, "method": 4}
MAX_ANSWERS = 6

_CENTRAL = 0.45
_MIN_RELEVANCE = 0.4
_MIN_FOR_CLAIM = 0.55
_MIN_FINDINGS = 3
"""Of the findings that are neither relevant nor in the summary, one is taken, and more only to reach this number."""
_MIN_EVIDENCE = -3
"""No verdict would make up for less."""
_VERDICT_RANGE = {"finding": (-0.5, 3), "method": (-1.5, 1.5), "limitation": (-1, 2.5)}
"""A no to the first says little: the verifier gives it to most findings that have no figure."""
_NEUTRAL_VERDICT = {"finding": 0.5, "method": 0, "limitation": 1}
_VERIFIED_LANGUAGES = ("en", "de")


@dataclass
class ScoredSentence:
    sentence: Sentence
    statement: Statement
    relevance: float
    keywords: list[str]
    vector: np.ndarray | None = None
    centrality: float = 0
    evidence: float = 0
    """That it is this kind of statement."""
    answers: float = 0
    """What the cross-encoder and the verifier add to its relevance, or take from it."""

    @property
    def worth(self) -> float:
        """To someone who cites it."""
        one = self.sentence
        doubts = cues.leans_on_context(one.text) + (one.text.count(" ") < 11) + one.other_work + 0.5 * one.scanned
        if self.statement == "limitation":  # it is about the study, and seldom names the subject
            return self.evidence + 2 * self.relevance - 0.5 * doubts
        is_measured = self.statement == "finding" and cues.has_figure(one.text)
        place = 2 * (one.heading == ABSTRACT) + (one.heading != ABSTRACT and one.part == "conclusion")
        bearing = 4 * self.relevance + 2 * self.centrality + self.answers
        return bearing + 0.6 * min(self.evidence, 3) + place + is_measured - 0.8 * doubts


def score(
    run: Run, related: Sequence[Related], language: str, subject: float, is_wanted: bool, verdicts: Verdicts
) -> list[ScoredSentence]:
    """`is_wanted`: the user has marked the paper in."""
    # To an English model, any two German texts are alike.
    is_read = run.settings.research_model != ENGLISH_MODEL or language == "en"
    own = [one for one in related if not one.sentence.other_work or cues.is_own(one.sentence.text)]
    relevant = {one.sentence.start for one in own if one.relevance >= _MIN_RELEVANCE and (is_read or one.keywords)}
    if not own or not (relevant or is_wanted or (is_read and subject >= _CENTRAL)):
        return []
    likenesses = kinds.likenesses(run.embedder, np.array([one.vector for one in own])) if is_read else [{}] * len(own)
    pool = [
        ScoredSentence(one.sentence, kind, one.relevance, one.keywords, one.vector, one.centrality, odds)
        for one, likeness in zip(own, likenesses, strict=True)
        for kind, odds in kinds.evidence(one.sentence, likeness).items()
        if odds > _MIN_EVIDENCE and _is_eligible(one, kind, one.sentence.start in relevant)
    ]
    if any(kinds.is_called_limitation(one.sentence) for one in own):
        pool = [one for one in pool if one.statement != "limitation" or kinds.is_called_limitation(one.sentence)]
    findings = _best(pool, "finding", MAX_RERANKED)
    _add_answers(findings, lambda texts: verdicts.relevance(texts, language), 0.25)
    judged = [one for one in pool if one.statement == "claim"]
    for kind, most in MAX_VERIFIED.items():
        judged += (some := _best(findings if kind == "finding" else pool, kind, most))
        if language in _VERIFIED_LANGUAGES and (logits := verdicts.is_of_kind(kind, _texts(some))):
            for one, logit in zip(some, logits, strict=True):
                one.evidence += float(np.clip(logit - _NEUTRAL_VERDICT[kind], *_VERDICT_RANGE[kind]))
    if language in _VERIFIED_LANGUAGES:
        _doubt_limitations([one for one in judged if one.statement == "limitation" and one.evidence > 0], verdicts)
    # A sentence that is likelier of a kind for which it was not read is no quote of this kind either.
    likeliest = {one.sentence.start: one for one in sorted(pool, key=lambda one: one.evidence)}
    scored = [one for one in judged if one.evidence > 0 and likeliest[one.sentence.start] is one]
    if language in _VERIFIED_LANGUAGES:
        _add_answers(_best(scored, "finding", MAX_ANSWERS), verdicts.answers, 0.2)
    scored.sort(key=lambda one: -one.worth)
    found = [one.sentence for one in scored if one.statement == "finding"]
    aside = [one for one in found if one.start not in relevant and not is_summary(one)]
    spare = aside[max(_MIN_FINDINGS - (len(found) - len(aside)), 1) :]
    return [one for one in scored if one.sentence not in spare]


def _is_eligible(one: Related, kind: Statement, is_relevant: bool) -> bool:
    """A paper's chief results and its method name its own system or drug, and so seem further off than they are."""
    if kind == "claim":
        return is_relevant and one.relevance >= _MIN_FOR_CLAIM
    sentence = one.sentence
    is_chief = is_summary(sentence)
    if kind == "finding":
        return is_relevant or is_chief or cues.has_figure(sentence.text)
    return is_relevant or is_chief or kind == "limitation" or sentence.part == "methods"


def _doubt_limitations(pool: list[ScoredSentence], verdicts: Verdicts) -> None:
    """That something did not work is a finding, unless the authors call it a limitation."""
    pool = [one for one in pool if not kinds.is_called_limitation(one.sentence)]
    for one, logit in zip(pool, verdicts.is_of_kind("finding", _texts(pool)) or (), strict=False):
        one.evidence -= max(logit, 0)


def _add_answers(pool: list[ScoredSentence], ask: Callable[[list[str]], list[float] | None], weight: float) -> None:
    """On the right subject all sentences do well, so a verdict counts by how far it stands out."""
    if logits := ask(_texts(pool)):
        for one, logit in zip(pool, logits, strict=True):
            one.answers += weight * (logit - sum(logits) / len(logits))


def _best(pool: list[ScoredSentence], kind: Statement, most: int) -> list[ScoredSentence]:
    return sorted((one for one in pool if one.statement == kind), key=lambda one: -one.worth)[:most]


def _texts(pool: list[ScoredSentence]) -> list[str]:
    return [one.sentence.text for one in pool]
