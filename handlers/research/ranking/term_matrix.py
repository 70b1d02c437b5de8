"""The words of a run's papers as a sparse matrix, with the few products that ranking needs."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ....state.index.analyser import text_terms
from ....state.index.stop_words import STOP_WORDS

_K1, _B = 1.2, 0.75
_STOP_TERMS = frozenset(text_terms(" ".join(STOP_WORDS["en"] | STOP_WORDS["de"]), "en"))


def terms_of(text: str) -> list[str]:
    """Stems without stop words, and each pair of neighbours, which stands in for a phrase."""
    stems = [term for term in text_terms(text.replace("-", " "), "en") if term not in _STOP_TERMS]
    return [*stems, *(f"{one} {other}" for one, other in pairwise(stems))]


class TermMatrix:
    def __init__(self, texts: Sequence[str], check: Callable[[], None]) -> None:
        self.columns: dict[str, int] = {}
        columns, counts = [], []
        for text in texts:
            check()
            counted = Counter(terms_of(text))
            columns.append(np.array([self.columns.setdefault(term, len(self.columns)) for term in counted], np.int32))
            counts.append(np.array(list(counted.values()), np.float32))
        self.size = len(texts)
        self._rows = np.repeat(np.arange(self.size, dtype=np.int32), list(map(len, columns)))
        self._columns, count = np.concatenate(columns), np.concatenate(counts)
        self.frequency = np.bincount(self._columns, minlength=len(self.columns))
        self.rarity = np.log1p((self.size - self.frequency + 0.5) / (self.frequency + 0.5))
        length = np.bincount(self._rows, count, self.size)
        self._saturated = count / (count + _K1 * (1 - _B + _B * length / max(length.mean(), 1))[self._rows])
        weights = (1 + np.log(count)) * self.rarity[self._columns] * (self.frequency > 1)[self._columns]
        self._unit = weights / np.sqrt(np.maximum(np.bincount(self._rows, weights**2, self.size), 1e-12))[self._rows]

    def matching(self, terms: Iterable[str]) -> list[int]:
        return [self.columns[term] for term in dict.fromkeys(terms) if term in self.columns]

    def presence(self, columns: Sequence[int], by_rarity: bool = False) -> np.ndarray:
        """For each paper, the sum of BM25's saturated counts of these terms."""
        query = np.zeros(len(self.columns))
        query[list(columns)] = self.rarity[list(columns)] if by_rarity else 1
        return np.bincount(self._rows, self._saturated * query[self._columns], self.size)

    def likeness(self, weights: np.ndarray) -> np.ndarray:
        """For each paper, its TF-IDF cosines with all papers, summed with these weights."""
        centre = np.bincount(self._columns, self._unit * weights[self._rows], len(self.columns))
        return np.bincount(self._rows, self._unit * centre[self._columns], self.size)

    def self_likeness(self) -> np.ndarray:
        return np.bincount(self._rows, self._unit**2, self.size)
