"""From weighed sentences to the one to three that make the answer."""

import re
from collections.abc import Callable

from ...state.index.analyser import flatten
from ...state.index.passages import Passage
from .evidence import Candidate

Preference = Callable[[Passage], float]
"""Added to the relevance of a passage's sentences, in log odds: -5 makes one give way to any other that answers."""

RIVAL_GAP = 3
"""A sentence that is this much less relevant than the best, in log odds, adds noise and no answer."""


def choose(candidates: list[Candidate], preference: Preference | None = None) -> list[Candidate]:
    """The best first, then its close rivals. None if the evidence does not suffice, whatever the preference."""
    leaders: dict[str, Candidate] = {}
    for candidate in sorted(candidates, key=lambda candidate: -candidate.relevance):
        leaders.setdefault(candidate.judge.name, candidate)
    leader = max(leaders.values(), key=lambda candidate: candidate.confidence, default=None)
    if leader is None or leader.confidence <= 0:
        return []
    candidates = [candidate for candidate in candidates if candidate.judge is leader.judge]
    # Each passage that is cited must have been able to answer by itself.
    sound = {c.statement.passage.id: c.statement.passage for c in candidates if c.confidence > 0}
    bonus = {chunk_id: preference(passage) if preference else 0 for chunk_id, passage in sound.items()}
    merits = [(c.relevance + bonus[c.statement.passage.id], c) for c in candidates if c.statement.passage.id in sound]
    merits.sort(key=lambda pair: -pair[0])
    different: dict[str, Candidate] = {}
    for merit, candidate in merits:
        if merit > merits[0][0] - RIVAL_GAP:
            different.setdefault(re.sub(r"\W+", " ", flatten(candidate.statement.text)), candidate)
    return list(different.values())
