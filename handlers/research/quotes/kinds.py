"""What kind of statement a sentence is, as far as its place in the paper and its vector tell."""

import tomllib
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from . import cues
from .models import ABSTRACT, Statement
from .sentences import Sentence

if TYPE_CHECKING:
    from ....state.models.embedder import Embedder

Evidence = dict[Statement, float]
"""Roughly the log odds of each kind. Above 0, a sentence is more likely of that kind than not."""

_PLACES: dict[Statement, dict[str | None, float]] = {
    "finding": {None: 0, "intro": -2, "methods": -4, "results": 1, "discussion": -0.5, "conclusion": 0.5},
    "method": {None: 1.5, "intro": -1, "methods": 0.5, "results": -1.5, "discussion": -2, "conclusion": -0.5},
    "limitation": {None: -3.5, "intro": -6, "methods": -3.5, "results": -4, "discussion": -3, "conclusion": -3},
    "claim": {None: 0, "intro": 0.5, "methods": -3, "results": 0, "discussion": 0, "conclusion": 0.5},
}
_LABELLED: dict[str | None, Statement] = {"methods": "method", "results": "finding", "conclusion": "finding"}
"""What the labels of a structured abstract announce."""
_ANNOUNCED = 3
_LIKENESS_WEIGHT = 4
_RIDGE = 0.5
_fitted: dict[str, tuple[list[Statement], np.ndarray, np.ndarray]] = {}


def likenesses(embedder: "Embedder", vectors: np.ndarray) -> list[Evidence]:
    """By how much each vector is more like the examples of a kind than like those of any other."""
    kinds, centre, weights = _classifier(embedder)
    scores = (vectors - centre) @ weights
    margins = [scores[:, at] - np.delete(scores, at, axis=1).max(axis=1) for at in range(len(kinds))]
    return [dict(zip(kinds, row, strict=True)) for row in np.transpose(margins).tolist()]


def evidence(sentence: Sentence, likeness: Evidence) -> Evidence:
    odds: Evidence = {
        kind: places[sentence.part] + _LIKENESS_WEIGHT * likeness.get(kind, 0) for kind, places in _PLACES.items()
    }
    is_own = cues.is_own(sentence.text)
    if sentence.heading == ABSTRACT and sentence.part in _LABELLED:
        odds[_LABELLED[sentence.part]] += _ANNOUNCED
    if is_called_limitation(sentence):
        odds["limitation"] += _ANNOUNCED + 1.5
    elif not is_own:  # what a study found to be lacking sounds just like what the study lacks
        odds["limitation"] -= 2
    odds["finding"] += 1 if cues.has_figure(sentence.text) else -2 * cues.states_aim(sentence.text)
    odds["method"] += 0.5 * is_own
    for kind in ("claim", "limitation"):
        odds[kind] -= _ANNOUNCED * cues.states_aim(sentence.text)
    return odds


def is_called_limitation(sentence: Sentence) -> bool:
    return sentence.among_limitations or (cues.is_own(sentence.text) and cues.names_limitations(sentence.text))


def _classifier(embedder: "Embedder") -> tuple[list[Statement], np.ndarray, np.ndarray]:
    """A ridge regression on the examples. It is fitted here, in under a second, so that it suits any model."""
    if embedder.identity not in _fitted:
        examples: dict[Any, list[str]] = tomllib.loads(Path(__file__).with_name("examples.toml").read_text("utf-8"))
        vectors = embedder.embed_passages([text for texts in examples.values() for text in texts])
        labels = np.repeat(np.eye(len(examples)), list(map(len, examples.values())), axis=0)
        centred = vectors - (centre := vectors.mean(axis=0))
        dual = np.linalg.solve(centred @ centred.T + _RIDGE * np.eye(len(vectors)), labels - labels.mean(axis=0))
        _fitted[embedder.identity] = list(examples), centre, centred.T @ dual
    return _fitted[embedder.identity]
