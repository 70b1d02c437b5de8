"""Cosines on one scale for all models. Unrelated texts score about 0 with MiniLM, but 0.7 with E5."""

from weakref import WeakKeyDictionary

import numpy as np

from ..models.embedder import Embedder

_QUERIES = ("When is the boiler serviced?", "Who won the chess final?", "How do glaciers move?")
_PASSAGES = (
    "Simmer the quinces with sugar until they turn red.",
    "The tenant must give three months' notice in writing.",
    "The compiler inlines small functions at this level.",
)
_floors: WeakKeyDictionary[Embedder, float] = WeakKeyDictionary()


def closeness(embedder: Embedder, cosines: np.ndarray) -> np.ndarray:
    """0 for what the model makes of unrelated texts, and 1 for the same text."""
    if embedder not in _floors:
        queries = np.array([embedder.embed_query(query) for query in _QUERIES])
        _floors[embedder] = float(np.clip((queries @ embedder.embed_passages(_PASSAGES).T).mean(), 0, 0.95))
    return (cosines - _floors[embedder]) / (1 - _floors[embedder])
