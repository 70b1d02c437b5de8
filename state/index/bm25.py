"""The formulas of BM25, for all that is ranked by keyword: passages, stored documents and papers."""

from collections.abc import Sequence

import numpy as np

K1, B = 1.2, 0.75
PRIOR_TEXTS = 200
"""Among five notes, a word in two of them would seem common. So rarity is judged as if there were these others too."""


def idf(frequencies: np.ndarray | int, size: int) -> np.ndarray:
    """The weights of terms that so many of `size` texts hold. None is negative."""
    return np.log1p((size - frequencies + 0.5) / (frequencies + 0.5))


def saturation(counts: np.ndarray, lengths: np.ndarray, mean_length: float) -> np.ndarray:
    """BM25 without its IDF: 1 for a single mention in a text of average length, and never above 2.2."""
    return (K1 + 1) * counts / (counts + K1 * (1 - B) + K1 * B / mean_length * lengths)


def importance(frequencies: Sequence[int], size: int) -> np.ndarray:
    """Each word's share of a query, by rarity. Unlike a plain IDF, it means the same among any number of texts."""
    weights = idf(np.array(frequencies), size + PRIOR_TEXTS)
    return weights / (weights.sum() or 1)
