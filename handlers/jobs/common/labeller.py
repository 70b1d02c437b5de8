"""What kind of line or name a text is, by its wording and, where there is a model, by its meaning.

Each view is a linear classifier that benchmarks/job_labels.py fits to the examples in benchmarks/job_lines.
"""

import math
import re
import zlib
from collections.abc import Callable, Mapping, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple, TypeVar

import numpy as np

from ..vocabulary import signs
from ..vocabulary.adverts import OPTIONAL
from ..vocabulary.languages import languages_in
from ..vocabulary.names import DEGREE, GENDER_MARK, LEGAL_FORM, ORGANISATION_WORD, ROLE_WORD, in_ordinary_case
from ..vocabulary.places import EMAIL, find_phone, is_place
from ..vocabulary.terms import tools_in
from ..vocabulary.words import base_verb
from .periods import find_period, has_range

Task = Literal["posting", "cv", "name"]
Chances = dict[str, float]
State = TypeVar("State")

WEIGHTS = Path(__file__).with_name("labeller.npz")
BUCKETS = 2**15
MAX_TEXT_LENGTH = 300
MAX_EMBEDDED = 800
"""Texts of one file. A saved page may have thousands, and the rest are judged by their wording."""
WORDING_SHARE, MEANING_SHARE = 0.7, 0.7
_LISTED = {
    "role": ROLE_WORD.search,
    "organisation": ORGANISATION_WORD.search,
    "legal form": re.compile(rf"\b{LEGAL_FORM}").search,
    "degree": DEGREE.search,
    "gender mark": GENDER_MARK.search,
    "place": is_place,
    "address": lambda text: EMAIL.search(text) or find_phone(text),
    "date": find_period,
    "dates": has_range,
    "language": languages_in,
    "tool": tools_in,
    "verb": lambda text: base_verb(text.partition(" ")[0]),
    "optional": OPTIONAL.search,
    **{name: sign.search for name, sign in vars(signs).items() if isinstance(sign, re.Pattern)},
}


class Model(NamedTuple):
    name: str
    embed: Callable[[Sequence[str]], np.ndarray]


class Labeller:
    """For one file. `load` is called when a text first needs the model, and gives None if it cannot be had."""

    def __init__(self, load: Callable[[], Model | None] = lambda: None) -> None:
        self._load = cache(load)
        self._vectors: dict[str, np.ndarray] = {}
        self._known: dict[tuple[Task, str], Chances] = {}

    def chances(self, task: Task, text: str) -> Chances:
        text = in_ordinary_case(text[:MAX_TEXT_LENGTH]) if len(text) > 7 else text
        if (task, text) not in self._known:
            weights, buckets = _weights(), features(text)
            scores = weights[f"{task} wording"][buckets].sum(axis=0, dtype=np.float32) / len(buckets) ** 0.5
            if (model := self._load()) and (text in self._vectors or len(self._vectors) < MAX_EMBEDDED):
                if text not in self._vectors:
                    self._vectors[text] = np.append(model.embed([text])[0], 1)
                scores = WORDING_SHARE * scores + MEANING_SHARE * self._vectors[text] @ weights[f"{task} {model.name}"]
            shares = np.exp(scores - scores.max())
            labels = weights[f"{task} labels"].tolist()
            self._known[task, text] = dict(zip(labels, (shares / shares.sum()).tolist(), strict=True))
        return self._known[task, text]

    def chance(self, task: Task, text: str, *labels: str) -> float:
        return sum(self.chances(task, text)[label] for label in labels)

    def label(self, task: Task, text: str) -> str:
        chances = self.chances(task, text)
        return max(chances, key=chances.__getitem__)


def features(text: str) -> list[int]:
    """Words, pairs, parts of words and the text's shape, hashed."""
    plain = re.sub(r"\d", "0", text.replace("’", "'")).strip(" .:;")
    tokens = re.findall(r"[^\W_]+(?:'\w+)?|[^\w\s]", plain)
    words = [token.lower() for token in tokens]
    shape = "".join("A" if t.isupper() else "C" if t[0].isupper() else "a" if t.isalpha() else t[0] for t in tokens)
    found = [f"w {word}" for word in words] + [f"p {one} {two}" for one, two in pairwise(["^", *words, "$"])]
    found += [f"c {f'<{word}>'[at : at + 4]}" for word in words if len(word) > 3 for at in range(len(word) - 1)]
    found += [f"first {word[-size:]}" for word in words[:1] for size in (2, 3, 30)]
    found += [f"last {word[-size:]}" for word in words[-1:] for size in (2, 3, 5)]
    marks = ["", f"shape {shape[:4]}", f"length {min(len(words), 12) // 2}"]
    marks += [name for name, holds in _LISTED.items() if holds(text)]
    # Several times, so that they weigh as much as a word does with its parts.
    found += [f"{copy} {mark}" for mark in marks for copy in range(4)]
    return sorted({zlib.crc32(each.encode("utf-8", "replace")) % BUCKETS for each in found})


def log_odds(chance: float) -> float:
    """Within bounds, since a classifier is never as sure as it says."""
    return math.log((chance + 0.02) / (1.02 - chance))


def best_sequence(scores: Sequence[Mapping[State, float]], costs: Sequence[float]) -> list[State]:
    """The states with the highest sum of scores, where a change of state at place n costs `costs[n]` (Viterbi)."""
    totals: dict[State, float] = {}
    steps: list[dict[State, State]] = []
    for own, cost in zip(scores, costs, strict=True):
        totals = totals or dict.fromkeys(own, 0.0)
        best = max(totals, key=totals.__getitem__)
        steps.append({state: state if totals[state] >= totals[best] - cost else best for state in own})
        totals = {state: own[state] + max(totals[state], totals[best] - cost) for state in own}
    states = [max(totals, key=totals.__getitem__)] if totals else []
    for step in reversed(steps[1:]):
        states.append(step[states[-1]])
    return states[::-1]


@cache
def _weights() -> dict[str, np.ndarray]:
    with np.load(WEIGHTS) as stored:
        return dict(stored)
