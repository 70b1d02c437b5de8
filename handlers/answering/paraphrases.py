"""Whether a candidate has another word for each of the question's that its passage lacks.

"Pets" stands for "dog", but "oven" does not for "toaster", and nothing in a recipe does for "wine".
"""

import re
from functools import cache
from typing import NamedTuple

import numpy as np

from ...state.index.analyser import fold, query_words
from ...state.index.ranking import Ranking
from ...state.models.embedder import Embedder
from ...state.models.verifier import Verifier
from .candidates import Candidate

MAX_COMPARED_WORDS = 40
MAX_ASKED_WORDS = 2
"""Of those that one candidate lacks, the verifier is asked about the rarest."""
MIN_SAME_SUBJECT = 3
"""In the verifier's logits."""

_DEFINITE = re.compile(r"\b(?:the|my|our) (\w+)")


class _Nearest(NamedTuple):
    asked: str
    own: str
    weight: float
    distance: float
    """From 0 for the same word to 1 for an unrelated one."""


def add_paraphrases(pool: list[Candidate], ranking: Ranking, embedder: Embedder, verifier: Verifier) -> None:
    vector, importance = cache(embedder.embed_query), ranking.matcher.importance()

    def nearest(candidate: Candidate) -> list[_Nearest]:
        own = [word for word in query_words(candidate.text) if word.isalpha()][-MAX_COMPARED_WORDS:] or [""]
        found = []
        for word, weight in zip(ranking.matcher.words, (candidate.lacking * importance).tolist(), strict=True):
            if weight:
                cosines = np.array(list(map(vector, own))) @ vector(word.text)
                # Models differ in what they make of unrelated words, as most of these are.
                distance = (1 - cosines.max()) / max(1 - np.median(cosines), 1e-6)
                found.append(_Nearest(word.text, own[cosines.argmax()], weight, float(distance)))
        return sorted(found, key=lambda pair: -pair.weight)

    pairs = {each: nearest(each) for each in pool}
    asked = {each: pairs[each][:MAX_ASKED_WORDS] if each.features["english"] else [] for each in pool}
    distinct = list(dict.fromkeys(pair[:2] for each in pool for pair in asked[each]))
    sentences = [(f"This is about {first}.", f"This is about {second}.") for first, second in distinct]
    logits = dict(zip(distinct, verifier.entailments(sentences).tolist(), strict=True))
    definite, words = set(_DEFINITE.findall(fold(ranking.text))), query_words(ranking.text)
    for each in pool:
        subjects = set(query_words(each.statement.passage.title)).difference(words)
        each.features |= {
            "unexplained": sum(pair.weight * pair.distance for pair in pairs[each]),
            "entailed": sum(pair.weight / (1 + np.exp(-logits[pair[:2]] / 2)) for pair in asked[each]),
            "other_subject": any(
                pair.asked in definite and pair.own in subjects and logits[pair[:2]] < MIN_SAME_SUBJECT
                for pair in asked[each]
            ),
        }
