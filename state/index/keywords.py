"""Read the library's keyword index: which chunks hold a term, and how strongly. segments.py writes it."""

import json
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property, partial, reduce
from typing import NamedTuple

import numpy as np

from ..db.database import Database
from ..files.scope import is_confined, scope_condition
from . import bm25
from .chunk_set import ChunkSet
from .library_cache import cached
from .mentions import KEY_BITS, MENTION, as_compound, term_key
from .segments import read_recent, read_removed

MAX_WORDS = 200


class Postings(NamedTuple):
    chunk_ids: np.ndarray
    """In rising order."""
    scores: np.ndarray

    def has_any(self, ranges: Iterable[tuple[int, int]]) -> bool:
        """Each is a first and a last id."""
        return any(self.chunk_ids.searchsorted(first) < self.chunk_ids.searchsorted(last + 1) for first, last in ranges)


class _Totals(NamedTuple):
    chunks: int
    length: int
    compounded: int
    compound_length: int


class KeywordIndex:
    """An instance must stay within one snapshot of the database. Its scores are BM25 without the IDF.

    Within a scope, it is as an index of the scope alone. Else a score would tell how often others use a word.
    """

    def __init__(self, database: Database) -> None:
        self._database = database
        self._segments: list[int] = database.column("SELECT number FROM segments ORDER BY last_id")
        self._recent = cached(database, "recent", partial(read_recent, database))
        self._removed = cached(database, ("removed", *self._segments), partial(read_removed, database))
        self._scope, self._totals = None, _Totals(*database.rows("SELECT * FROM keyword_totals")[0])
        if is_confined():
            self._scope, self._totals = cached(database, ("scope", *scope_condition()[1]), self._read_scope)
        self.size = self._totals.chunks
        self._known: dict[str, Postings] = {}

    def postings(self, term: str) -> Postings:
        if term not in self._known:
            key = term_key(term)
            ids = [(number << KEY_BITS) + key for number in self._segments]
            mentions = self._mentions(ids, self._recent.keys == key)
            mean_length = max(self._totals.length, 1) / max(self.size, 1)
            counts, lengths = mentions["count"].astype(np.float32), mentions["length"].astype(np.float32)
            scores = bm25.saturation(counts, lengths, mean_length)
            self._known[term] = Postings(mentions["chunk_id"].astype(np.int64), scores)
        return self._known[term]

    def within_compounds(self, stem: str) -> Postings:
        def keys(compounds: str) -> list[int]:
            return [term_key(as_compound(word)) for word in _words_with(stem, compounds)]

        ids = [(number << KEY_BITS) + key for number, compounds in self._compounds for key in keys(compounds)]
        mentions = self._mentions(ids, np.isin(self._recent.keys, keys(self._recent.compounds)))
        chunk_ids, firsts, places = np.unique(mentions["chunk_id"], return_index=True, return_inverse=True)
        mean_length = max(self._totals.compound_length, 1) / max(self._totals.compounded, 1)
        scores = bm25.saturation(np.bincount(places, mentions["count"]), mentions["length"][firsts], mean_length)
        return Postings(chunk_ids.astype(np.int64), scores.astype(np.float32))

    def held(self, terms: Iterable[str]) -> set[str]:
        """Those that some chunk holds. It is quick for many terms of which few are there."""
        by_key = {term_key(term): term for term in terms}
        listed = f"segments CROSS JOIN postings ON postings.id = (number << {KEY_BITS}) + value"
        query = f"SELECT value FROM json_each(?) CROSS JOIN {listed}"
        keys = {*self._database.column(query, (json.dumps(list(by_key)),))}
        keys.update(self._recent.keys[np.isin(self._recent.keys, list(by_key))].tolist())
        return {by_key[key] for key in keys if len(self.postings(by_key[key]).chunk_ids)}

    def with_all(self, words: Sequence[Sequence[str]]) -> ChunkSet:
        """The chunks that hold each word, as any one of its terms."""
        lists = ([self.postings(term).chunk_ids for term in word] for word in words[:MAX_WORDS] if word)
        holding = [ChunkSet.of(np.concatenate(each)) for each in lists]
        return reduce(ChunkSet.__and__, holding) if holding else ChunkSet.of(())

    def _mentions(self, ids: list[int], among_recent: np.ndarray) -> np.ndarray:
        query = "SELECT mentions FROM json_each(?) CROSS JOIN postings ON postings.id = value"
        lists = self._database.column(query, (json.dumps(ids),)) if ids else []
        mentions = np.frombuffer(b"".join([*lists, self._recent.mentions[among_recent].tobytes()]), MENTION)
        if self._scope is None and not self._removed:
            return mentions
        chunk_ids = mentions["chunk_id"]
        is_kept = ~self._removed.holds(chunk_ids) if self._scope is None else self._scope.holds(chunk_ids)
        return mentions.view(np.uint64)[is_kept].view(MENTION)  # as plain numbers, they are copied far more quickly

    @cached_property
    def _compounds(self) -> list[tuple[int, str]]:
        return [(row[0], row[1]) for row in self._database.rows("SELECT number, compounds FROM segments")]

    def _read_scope(self) -> tuple[ChunkSet, _Totals]:
        visible, names = scope_condition()
        ranges = f"FROM documents CROSS JOIN chunk_ranges ON document_id = documents.id WHERE {visible}"
        scope = ChunkSet.of_ranges(self._database, f"SELECT first_id, last_id {ranges}", names)
        sums = self._database.rows(f"SELECT total(length), total(compounded), total(compound_length) {ranges}", names)
        return scope, _Totals(len(scope), *map(int, sums[0]))


def within(postings: Postings, among: ChunkSet | None) -> Postings:
    if among is None:
        return postings
    places = np.flatnonzero(among.holds(postings.chunk_ids))
    return Postings(postings.chunk_ids[places], postings.scores[places])


def _words_with(stem: str, words: str) -> Iterator[str]:
    end = 0
    while (place := words.find(stem, end)) >= 0:
        start, end = words.rfind(" ", 0, place) + 1, words.index(" ", place)
        yield words[start:end]
