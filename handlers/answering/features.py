"""What is known of a candidate before the cross-encoder reads it: its words, its meaning, its type and its place."""

import re

import numpy as np

from ...state.index.analyser import fold
from ...state.index.passages import Passage
from ...state.index.ranking import Ranking
from ...state.stores import Stores
from .answer_types import asked_for, asks_yes_or_no
from .candidates import Candidate
from .languages import query_language

_CAPITALISED = re.compile(r"(?<=[\w,] )[A-Z]\w+")


class Features:
    """For one question. Shares of its words are weighted by their rarity."""

    def __init__(self, stores: Stores, ranking: Ranking) -> None:
        self._stores, self._ranking, self._embedder = stores, ranking, stores.vectors().embedder
        question, matcher = ranking.text, ranking.matcher
        self._importance, self._type = matcher.importance(), asked_for(question)
        self._language, self._yes_or_no = query_language(question), asks_yes_or_no(question)
        # German gives every noun a capital.
        names = set(map(fold, _CAPITALISED.findall(question))) if self._language in ("en", None) else ()
        self._is_name = np.array([word.text in names for word in matcher.words])
        self._is_title = np.max([self._shares(hit.passage.title, hit.passage) for hit in ranking.hits], 0)

    def add(self, found: list[Candidate], passage: Passage) -> None:
        """`found` are the candidates of one passage."""
        words, importance = self._ranking.matcher.words, self._importance
        shares = np.array([self._shares(each.text, passage) for each in found])
        lacking = 1 - np.maximum(shares.max(0), self._shares(f"{passage.path} {passage.content}", passage))
        siblings = self._stores.passages.beside([passage])
        foreign = lacking * [not word.postings.has_any(siblings) for word in words]
        closeness = self._embedder.embed_passages([each.text for each in found]) @ self._ranking.vector
        asked_in = self._language or passage.language
        shared = {
            "bias": 1,
            "english": asked_in == passage.language == "en",
            "translated": asked_in != passage.language,
            "lacking": lacking @ importance,
            "lacking_name": (foreign * self._is_name).max(),
            # The question is about the apple cake, which is on the desk, and this is the cheesecake.
            "other_title": (foreign * self._is_title).max(),
            "yes_or_no": self._yes_or_no,
        }
        for each, own, cosine in zip(found, shares, self._embedder.calibrate(closeness), strict=True):
            statement = each.statement
            is_held = self._type and self._type.held_in.search(
                f"{each.lead} {each.own}" if statement.label else each.own
            )
            each.lacking = lacking
            each.features = shared | {
                "closeness": cosine,
                "words": own @ importance,
                # A word that is in every sentence does not single one out.
                "own_words": own @ (importance / shares.sum(0).clip(1)),
                "not_of_type": bool(self._type and not is_held),
            }

    def _shares(self, text: str, passage: Passage) -> list[float]:
        return self._ranking.matcher.shares(text, passage.language)
