"""Judge the sentences, items and cells of the best passages as answers to a question.

Three models read in turn, each slower and better than the last, and each given fewer candidates. Ranking first proves
nothing, so the candidates also compete with there being no answer at all.
"""

import math
from collections.abc import Callable, Iterable, Mapping
from typing import NamedTuple

import numpy as np

from ...state.index.passages import Passage
from ...state.index.ranking import Ranking
from ...state.index.reranking import Reranker
from ...state.models.verifier import Verifier
from ...state.stores import Stores
from ..text.document import Kind
from . import weights
from .candidates import Candidate, candidates, passage_text
from .features import Features
from .paraphrases import add_paraphrases
from .subjects import Subject

MAX_PASSAGES = 5
"""So many are taken apart."""
RANK_PENALTY = 1.5
"""In the cross-encoder's logits, for each e-fold of a passage's rank in the search."""
MAX_RERANKED = 14
MAX_VERIFIED = 5
MAX_GAP = 4
"""The verifier is not asked about a candidate whose score is this much below the best."""
POOR_LOGIT = -7.0
PENALTIES: dict[str, float] = {Kind.REFERENCE: 4, Kind.CODE: 1}
"""A title in a list of references has all of a question's words, and states nothing. Code wants explaining."""
OTHER_SUBJECT_PENALTY = 6
"""Like those, it is set and not fitted, since the sets of questions hold too few such cases."""


class Scored(NamedTuple):
    pool: list[Candidate]
    """Those that the last model read, the best first."""
    every: list[Candidate]


class Scorer:
    def __init__(self, stores: Stores, ranking: Ranking, subject: Subject, besides: Iterable[Passage]) -> None:
        """Of each passage `besides` those found, the best candidate is read by every model."""
        self._question, self._matcher, self._subject = ranking.text, ranking.matcher, subject
        self._stores, self._ranking, self._features = stores, ranking, Features(stores, ranking)
        self._besides = {passage.id: passage for passage in besides if subject.fits(passage)}

    def score(
        self, found: list[Passage], reranker: Reranker | None, load_verifier: Callable[[], Verifier | None]
    ) -> Scored:
        pool = every = weighed(self._candidates(found, reranker), weights.EMBEDDER)
        if pool and reranker:
            pool = self._reranked(pool, reranker)
            if verifier := load_verifier():
                pool = self._verified(pool, verifier)
        return Scored(pool, every)

    def _reranked(self, pool: list[Candidate], reranker: Reranker) -> list[Candidate]:
        pool = self._best(pool, MAX_RERANKED)
        logits = reranker.logits(self._question, [each.text for each in pool])
        # On the right topic all sentences do well, so the answer has to stand out. Few rivals count as poor ones.
        rivals = np.pad(logits, (0, max(MAX_RERANKED - len(pool), 0)), constant_values=POOR_LOGIT).mean()
        for each, logit in zip(pool, logits.tolist(), strict=True):
            each.features |= {"logit": logit, "english_logit": logit * each.features["english"], "rivals": rivals}
        return weighed(pool, weights.RERANKER)

    def _verified(self, pool: list[Candidate], verifier: Verifier) -> list[Candidate]:
        pool = self._best(pool, min(MAX_VERIFIED, sum(each.score > pool[0].score - MAX_GAP for each in pool)))
        closest = max(each.features["closeness"] for each in pool)
        for each, verdict in zip(pool, verifier.logits(self._question, [each.text for each in pool]), strict=True):
            each.features |= {
                "relative_closeness": each.features["closeness"] - closest,
                "verdict": verdict,
                "english_verdict": verdict * each.features["english"],
                "yes_or_no_verdict": verdict * each.features["yes_or_no"],
            }
        add_paraphrases(pool, self._ranking, self._stores.vectors().embedder, verifier)
        return weighed(pool, weights.VERIFIER)

    def _candidates(self, found: list[Passage], reranker: Reranker | None) -> list[Candidate]:
        passages = list(({passage.id: passage for passage in found} | self._besides).values())
        logits = [POOR_LOGIT] * len(passages)
        if reranker:
            logits = reranker.logits(self._question, [passage_text(each, self._matcher) for each in passages]).tolist()
        scores = [logit - RANK_PENALTY * math.log1p(rank) for rank, logit in enumerate(logits)]
        ranked = sorted(range(len(passages)), key=lambda rank: -scores[rank])
        pool: list[Candidate] = []
        for place, rank in enumerate(ranked):
            passage = passages[rank]
            if place < MAX_PASSAGES or passage.id in self._besides:
                parts = candidates(passage, self._matcher)
                if own := [each for each in parts if self._subject.fits_own(each.statement, f"{each.lead} {each.own}")]:
                    self._features.add(own, passage)
                for each in own:
                    each.features |= {
                        "log_rank": math.log1p(rank),
                        "passage_score": scores[rank],
                        "passage_logit": logits[rank],
                        "english_passage_logit": logits[rank] * each.features["english"],
                    }
                pool += own
        return pool

    def _best(self, pool: list[Candidate], limit: int) -> list[Candidate]:
        leaders = {each.statement.passage.id: each for each in reversed(pool)}
        besides = [leaders[chunk_id] for chunk_id in self._besides if chunk_id in leaders]
        return [each for place, each in enumerate(pool) if place < limit or each in besides]


def weighed(pool: list[Candidate], table: Mapping[str, float]) -> list[Candidate]:
    for each in pool:
        evidence = sum(weight * each.features[name] for name, weight in table.items())
        penalty = PENALTIES.get(each.statement.kind, 0) + OTHER_SUBJECT_PENALTY * each.features.get("other_subject", 0)
        each.score = float(evidence - penalty)
    return sorted(pool, key=lambda each: -each.score)
