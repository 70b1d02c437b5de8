"""Which of the sentences that bear on the question become quotes."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain, repeat
from math import ceil

from ....state.index import analyser
from ....state.index.stop_words import ALL_STOP_WORDS
from .cues import has_figure
from .models import Statement
from .scoring import ScoredSentence

_PER_PAPER = 5
_USUAL_TOTAL = 16
"""Where few papers bear on the question, each may give more, up to half of this."""
_SAME_WORDS = 0.7
_SAME_MEANING = 0.85
_NUMBER = re.compile(r"(?<![\w@.-])\d+(?:[.,]\d+|(?= ?%))")
_TURNS: tuple[Statement, ...] = ("finding", "finding", "limitation", "method", "finding", "limitation", "claim")
"""What a paper gives, in this order. After these come more findings."""
_ORDER: tuple[Statement, ...] = ("finding", "method", "limitation")


def choose(
    papers: Sequence[Sequence[ScoredSentence]], wanted: int | None, given: Sequence[Sequence[ScoredSentence]]
) -> list[list[ScoredSentence]]:
    """For each paper, some of its sentences, which come best first: its findings, method, limitations and the rest.

    What an earlier build has `given` may stand in a draft, so nothing pushes it out. With a number `wanted`, the
    papers take turns, and one that comes late still gets its best quote.
    """
    chosen = [list(sentences) for sentences in given]
    is_late, most = any(chosen), _max_per_paper(sum(map(bool, papers)), wanted)

    def take(index: int, sentences: Iterator[ScoredSentence]) -> bool:
        if wanted is not None and sum(map(len, chosen)) >= wanted and (chosen[index] or not is_late):
            return False
        new = next((one for one in sentences if not _is_said(one, index, chosen)), None)
        chosen[index] += [new] if new else []
        return bool(new)

    for held in range(most):
        for index, sentences in enumerate(papers):
            if len(chosen[index]) == held:
                take(index, _in_turn(sentences, chosen[index]))
    # Quotes that were given may fill a paper's share, and yet lack its best finding or what every reader looks for.
    for index, sentences in enumerate(papers):
        take(index, iter([one for one in sentences if one.statement == "finding"][:1]))
        for part in ("figure", "limitation", "method"):
            if not any(_gives(one, part) for one in chosen[index]):
                take(index, (one for one in sentences if _gives(one, part)))
    return [sorted(sentences, key=lambda one: (_rank(one.statement), -one.worth)) for sentences in chosen]


def _in_turn(sentences: Sequence[ScoredSentence], held: list[ScoredSentence]) -> Iterator[ScoredSentence]:
    """Those of the kind whose turn it is, and then of the next. A figure comes second at the latest."""
    if held and not any(_gives(one, "figure") for one in held):
        yield from (one for one in sentences if _gives(one, "figure"))
    kinds = [one.statement for one in held]
    for kind in chain(_TURNS, repeat("finding", len(held))):
        if kind in kinds:
            kinds.remove(kind)
        else:
            yield from (one for one in sentences if one.statement == kind)


def _gives(one: ScoredSentence, part: str) -> bool:
    return one.statement == "finding" and has_figure(one.sentence.text) if part == "figure" else one.statement == part


def _rank(statement: Statement) -> int:
    return _ORDER.index(statement) if statement in _ORDER else len(_ORDER)


def _max_per_paper(papers: int, wanted: int | None) -> int:
    share = 1.5 * wanted / max(papers, 1) if wanted else _USUAL_TOTAL / max(papers, 2)
    return max(_PER_PAPER, ceil(share))


def _is_said(one: ScoredSentence, index: int, chosen: list[list[ScoredSentence]]) -> bool:
    if any(_repeats(one, other) for other in chosen[index]):
        return True
    # Another paper's design, weakness or figure is another fact, however alike they sound.
    if one.statement in ("method", "limitation") or _figures(one.sentence.text):
        return False
    return any(_has_same_words(one.sentence.text, other.sentence.text) for other in chain(*chosen))


def _repeats(one: ScoredSentence, other: ScoredSentence) -> bool:
    """As a conclusion repeats the abstract."""
    figures, others = _figures(one.sentence.text), _figures(other.sentence.text)
    if len(figures & others) > 1 or _has_same_words(one.sentence.text, other.sentence.text):
        return True
    if one.vector is None or other.vector is None or figures - others:
        return False
    return float(one.vector @ other.vector) >= _SAME_MEANING


def _figures(text: str) -> set[str]:
    return set(_NUMBER.findall(text)) - {"95", "0.05", "0.01", "0.001"}  # of any interval or test


def _has_same_words(text: str, other_text: str) -> bool:
    """The shorter says little that the longer does not."""
    one, other = _content(text), _content(other_text)
    return len(one & other) >= _SAME_WORDS * min(len(one), len(other))


@lru_cache(maxsize=4096)
def _content(text: str) -> frozenset[str]:
    words = (word for word in analyser.tokens(text) if word not in ALL_STOP_WORDS)
    return frozenset(term for word in words for term in analyser.word_terms(word, ["en"])[:1])
