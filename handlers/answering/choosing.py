"""From scored candidates to the few that are said, or to none."""

from collections.abc import Callable

import numpy as np

from ...state.index.analyser import query_words, tokens
from .candidates import Candidate
from .statements import Statement

MIN_PROBABILITY = 0.46
"""That one of the chosen candidates answers."""
CHANCE_BONUS, WORDS_BONUS = 25, 4
"""What a candidate adds to its passage's score if it is sure to answer, and if it has all the question's words."""
MIN_CLOSEST_SCORE = -2
MIN_RIVAL_ODDS = 0.15
"""A candidate that is less likely than this, beside the best, is padding."""
MAX_CHOSEN = 3
ALIKE_SHARE = 0.85
"""A sentence with this share of its words in one already chosen says the same again."""


def choose(pool: list[Candidate], preference: Callable[[Statement], float]) -> list[Statement]:
    """The best first, then its close rivals. Empty if the evidence does not suffice, whatever the preference.

    `preference` is added to a candidate's score.
    """
    if probability(pool) < MIN_PROBABILITY:
        return []
    chosen: list[Statement] = []
    for statement in _leaders([(each.score + preference(each.statement), each.statement) for each in pool]):
        if not any(_repeats(statement, other) for other in chosen):
            chosen.append(statement)
    return chosen


def probability(pool: list[Candidate]) -> float:
    """That the best candidate or a close rival answers."""
    return float(_chances(pool)[: len(_leaders([(each.score, each.statement) for each in pool]))].sum())


def closest(pool: list[Candidate], every: list[Candidate]) -> tuple[Statement, bool]:
    """The best part of the likeliest passage, and whether to put that forward. `pool` are the best of `every`."""
    chances = dict(zip(pool, _chances(pool), strict=True))

    def score(each: Candidate) -> float:
        features = each.features
        return features["passage_score"] + CHANCE_BONUS * chances.get(each, 0) + WORDS_BONUS * features["words"]

    best = max(every, key=score)
    return best.statement, score(best) > MIN_CLOSEST_SCORE


def _chances(pool: list[Candidate]) -> np.ndarray:
    """That each answers. There being no answer has the score 0."""
    odds = np.exp([each.score for each in pool])
    return odds / (1 + odds.sum())


def _leaders(scored: list[tuple[float, Statement]]) -> list[Statement]:
    ranked = sorted(scored, key=lambda pair: -pair[0])[:MAX_CHOSEN]
    return [statement for score, statement in ranked if score >= ranked[0][0] + np.log(MIN_RIVAL_ODDS)]


def _repeats(statement: Statement, earlier: Statement) -> bool:
    """Another document that differs by a single word may well contradict the first, and that is worth seeing."""
    if statement.label or statement.passage.document_id != earlier.passage.document_id:
        return statement.label == earlier.label and set(tokens(statement.text)) == set(tokens(earlier.text))
    words, known = (set(query_words(each.text)) for each in (statement, earlier))
    return len(words & known) >= ALIKE_SHARE * len(words) and all(word.isalpha() for word in words - known)
