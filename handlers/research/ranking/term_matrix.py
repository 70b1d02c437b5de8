"""The words of a run's papers as a sparse matrix, with the few products that ranking needs."""

import copy
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from ....state.index import bm25
from ....state.index.analyser import text_terms
from ....state.index.stop_words import ALL_STOP_WORDS

_STOP_TERMS = frozenset(text_terms(" ".join(ALL_STOP_WORDS), "en"))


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
        rows = np.repeat(np.arange(self.size, dtype=np.int32), list(map(len, columns)))
        column, count = np.concatenate(columns), np.concatenate(counts)
        frequency, length = np.bincount(column), np.bincount(rows, count, self.size)
        self._idf = bm25.idf(frequency, self.size)
        self._entries = rows, column, bm25.saturation(count, length[rows], max(length.mean(), 1))
        # Most terms are in one paper alone, and so make no two alike. Without them each mark costs far less.
        is_shared = frequency > 1
        kept = is_shared[column]
        weights = (1 + np.log(count[kept])) * self._idf[column[kept]]
        self._rows, self._columns = rows[kept].astype(np.intp), (np.cumsum(is_shared) - 1)[column[kept]]
        self._width = int(is_shared.sum())
        self._unit = weights / np.sqrt(np.maximum(np.bincount(self._rows, weights**2, self.size), 1e-12))[self._rows]

    def of_rows(self, chosen: np.ndarray) -> "TermMatrix":
        """For similarities among the papers for which this is true, with the weights that they have among all."""
        part, kept = copy.copy(self), chosen[self._rows]
        part.size, part._rows = int(chosen.sum()), (np.cumsum(chosen) - 1)[self._rows[kept]]
        part._columns, part._unit = self._columns[kept], self._unit[kept]
        return part

    def scores(self, terms: Iterable[str]) -> np.ndarray:
        """Each paper's BM25."""
        columns = [self.columns[term] for term in terms if term in self.columns]
        query = np.zeros(len(self.columns))
        query[columns] = self._idf[columns]
        rows, column, saturated = self._entries
        return np.bincount(rows, saturated * query[column], self.size)

    def weighted_sum(self, weights: np.ndarray) -> np.ndarray:
        """Of the papers' TF-IDF vectors."""
        return np.bincount(self._columns, self._unit * weights[self._rows], self._width)

    def products(self, vector: np.ndarray) -> np.ndarray:
        """Of each paper's TF-IDF vector with this one."""
        return np.bincount(self._rows, self._unit * vector[self._columns], self.size)

    def similarity(self, weights: np.ndarray) -> np.ndarray:
        """For each paper, its TF-IDF cosines with all papers, summed with these weights."""
        return self.products(self.weighted_sum(weights))

    def self_similarity(self) -> np.ndarray:
        return np.bincount(self._rows, self._unit**2, self.size)
