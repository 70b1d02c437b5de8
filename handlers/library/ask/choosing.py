"""From weighed sentences to the one to three that make the answer."""

from collections.abc import Callable

from ....state.index.analyser import query_words, tokens
from .scoring import Candidate
from .statements import Statement

Preference = Callable[[Statement], float]
"""Added to a sentence's relevance, in log odds."""

ALIKE_SHARE = 0.7
"""A sentence with this share of its words in one already chosen says the same again."""


def choose(candidates: list[Candidate], preference: Preference) -> list[Candidate]:
    """The best first, then its close rivals. Empty if the evidence does not suffice, whatever the preference."""
    leaders: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.relevance):
        leaders.setdefault(candidate.judge.name, candidate)
    leader = max(leaders.values(), key=lambda candidate: candidate.confidence, default=None)
    if leader is None or leader.confidence <= 0:
        return []
    candidates = [candidate for candidate in candidates if candidate.judge is leader.judge]
    # Each passage that is cited must have been able to answer by itself.
    sound = {c.statement.passage.id for c in candidates if c.confidence > 0}
    merits = [(c.relevance + preference(c.statement), c) for c in candidates if c.statement.passage.id in sound]
    merits.sort(key=lambda pair: -pair[0])
    best_merit, best = merits[0]
    chosen = [best]
    for merit, rival in merits[1:]:
        # From another passage it comes without what stands around it, so it must be a closer rival.
        gap = leader.judge.rival_gap / (1 if rival.statement.passage is best.statement.passage else 2)
        if merit > best_merit - gap and not any(_repeats(rival.statement, other.statement) for other in chosen):
            chosen.append(rival)
    return chosen


def _repeats(statement: Statement, earlier: Statement) -> bool:
    """Another document that differs by a single word may well contradict the first, and that is worth seeing."""
    words, known = (set(query_words(each.text)) for each in (statement, earlier))
    if statement.passage.document_id != earlier.passage.document_id:
        return set(tokens(statement.text)) == set(tokens(earlier.text))
    return len(words & known) >= ALIKE_SHARE * len(words) and all(word.isalpha() for word in words - known)
