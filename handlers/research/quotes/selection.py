"""Which of the sentences that bear on the question become quotes."""

from collections.abc import Callable, Sequence
from math import ceil

from ....state.index import analyser
from ....state.index.stop_words import ALL_STOP_WORDS
from .scoring import ScoredSentence

_PER_PAPER = 5
_USUAL_TOTAL = 16
"""Where few papers bear on the question, each may give more, up to half of this."""
_SAME_WORDS = 0.7


def choose(
    papers: Sequence[Sequence[ScoredSentence]], wanted: int | None, was_given: Callable[[int, ScoredSentence], bool]
) -> list[list[ScoredSentence]]:
    """For each paper, some of its sentences. Both come best first.

    What an earlier build gave may stand in a draft, so a new paper never pushes it out. With a number `wanted`, the
    papers take turns, and one that comes late still gets its best quote.
    """
    chosen: list[list[ScoredSentence]] = [[] for _ in papers]
    said: list[frozenset[str]] = []

    def take(index: int, one: ScoredSentence) -> bool:
        words = _content(one.sentence.text)
        # A paper says what it proposes in its abstract, its introduction and its conclusion.
        again = _proposes(one) and any(map(_proposes, chosen[index]))
        if again or any(_repeats(words, other) for other in said):
            return False
        said.append(words)
        chosen[index].append(one)
        return True

    for index, sentences in enumerate(papers):
        for one in sentences:
            if was_given(index, one):
                take(index, one)
    is_late = bool(said)
    waiting = [iter(sentences) for sentences in papers]
    for held in range(_max_per_paper(sum(map(bool, papers)), wanted)):
        for index, sentences in enumerate(waiting):
            has_room = wanted is None or len(said) < wanted or (is_late and held == 0)
            if has_room and len(chosen[index]) == held:
                any(take(index, one) for one in sentences)
    return [sorted(sentences, key=lambda one: -one.worth) for sentences in chosen]


def _max_per_paper(papers: int, wanted: int | None) -> int:
    share = 1.5 * wanted / max(papers, 1) if wanted else _USUAL_TOTAL / max(papers, 2)
    return max(_PER_PAPER, ceil(share))


def _proposes(one: ScoredSentence) -> bool:
    return one.sentence.statement == "contribution"


def _content(text: str) -> frozenset[str]:
    words = (word for word in analyser.tokens(text) if word not in ALL_STOP_WORDS)
    return frozenset(term for word in words for term in analyser.word_terms(word, ["en"])[:1])


def _repeats(one: frozenset[str], other: frozenset[str]) -> bool:
    """As a conclusion repeats the abstract: the shorter says little that the longer does not."""
    return len(one & other) >= _SAME_WORDS * min(len(one), len(other))
