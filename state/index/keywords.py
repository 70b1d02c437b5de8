"""Reads the keyword index: which chunks hold a term, and how strongly. It is FTS5, with its long lists also packed."""

import json
import math
from collections.abc import Collection, Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

import numpy as np

from ..db.database import Database
from ..files.scope import is_confined, scope_condition
from . import bm25
from .packing import HEADING_WEIGHT, PackedLists, packed_up_to, row_lengths, totals
from .recent import RecentChunks, recent_chunks

MAX_WORDS = 200
TABLES = ("chunk_terms", "chunk_compounds", "record_terms")


class Postings(NamedTuple):
    chunk_ids: np.ndarray
    """In rising order."""
    scores: np.ndarray


class KeywordIndex:
    """An instance must stay within one snapshot of the database. Its scores are BM25 without the IDF."""

    def __init__(self, database: Database) -> None:
        self._database, self._packed, self._packed_up_to = database, PackedLists(database), packed_up_to(database)
        self._rows, self._term_count = totals(database, "chunk_terms")
        self._in_scope: dict[str, tuple[np.ndarray, np.ndarray]] = {}
        self.size = len(self._scope("chunk_terms")[0]) if is_confined() else self._rows
        self._known: dict[str, Postings] = {}

    def postings(self, term: str) -> Postings:
        if term not in self._known:
            self._known[term] = self._confined("chunk_terms", self._read(term))
        return self._known[term]

    def within_compounds(self, stem: str) -> Postings:
        found = self._from_fts("chunk_compounds", stem, "1", totals(self._database, "chunk_compounds")[0])
        return self._confined("chunk_compounds", found)

    def _scope(self, table: str) -> tuple[np.ndarray, np.ndarray]:
        if table not in self._in_scope:
            visible, names = scope_condition()
            own = f"SELECT chunks.id FROM documents CROSS JOIN chunks ON document_id = documents.id WHERE {visible}"
            self._in_scope[table] = row_lengths(self._database, table, f"id IN ({own})", names)
        return self._in_scope[table]

    def _confined(self, table: str, postings: Postings) -> Postings:
        """As an index of the scope alone would give them. Else a score would tell how often others use a word."""
        if not is_confined() or not len(postings.chunk_ids):
            return postings
        (own, lengths), (rows, terms) = self._scope(table), totals(self._database, table)
        chunk_ids, found, places = np.intersect1d(postings.chunk_ids, own, assume_unique=True, return_indices=True)
        counts = bm25.counts_of(postings.scores[found], lengths[places], terms / rows)
        mean_length = max(lengths.sum(), 1) / max(len(own), 1)
        return Postings(chunk_ids, bm25.saturation(counts, lengths[places], mean_length).astype(np.float32))

    def _read(self, term: str) -> Postings:
        mentions, last_id = self._packed.get(term)
        if len(mentions) and last_id >= self._packed_up_to and self._recent:
            later = self._scored(*self._recent.mentions(term, last_id))
        else:
            later = self._from_fts("chunk_terms", term, f"1, {HEADING_WEIGHT}", self._rows, last_id, len(mentions))
        if not len(mentions):
            return later
        packed = self._scored(mentions["chunk_id"], mentions["count"], mentions["length"])
        return Postings(*map(np.concatenate, zip(packed, later, strict=True)))

    def _scored(self, chunk_ids: np.ndarray, counts: np.ndarray, lengths: np.ndarray) -> Postings:
        mean_length = max(self._term_count, 1) / max(self._rows, 1)
        return Postings(chunk_ids, bm25.saturation(counts.astype(np.float32), lengths.astype(np.float32), mean_length))

    def _from_fts(self, table: str, term: str, weights: str, size: int, after: int = 0, earlier: int = 0) -> Postings:
        """Among the chunks `after` an id. `earlier` is how many others hold the term."""
        cursor = self._database.connection.cursor()
        cursor.row_factory = None
        query = f"SELECT rowid, bm25({table}, {weights}) FROM {table} WHERE {table} MATCH ? AND rowid > ? ORDER BY 1"
        rows = np.fromiter(cursor.execute(query, (_any_of([term]), after)), [("id", np.int64), ("score", np.float64)])
        # FTS5's own IDF is next to nothing for a word in half the chunks, which on a small desk is any word.
        # So it is divided out here, by the formula in SQLite's manual.
        frequency = earlier + len(rows)
        idf = math.log((max(size - frequency, 0) + 0.5) / (frequency + 0.5))
        return Postings(rows["id"].copy(), (rows["score"] / -(idf if idf > 0 else 1e-6)).astype(np.float32))

    @cached_property
    def _recent(self) -> RecentChunks | None:
        return recent_chunks(self._database, self._packed_up_to)


def within(postings: Postings, among: Collection[int] | None) -> Postings:
    if among is None or not len(postings.chunk_ids):
        return postings
    kept = np.isin(postings.chunk_ids, np.fromiter(among, np.int64, len(among)))
    return Postings(postings.chunk_ids[kept], postings.scores[kept])


def held_terms(database: Database, terms: Iterable[str]) -> set[str]:
    """Those that some chunk holds."""
    query = "SELECT key FROM json_each(?) WHERE EXISTS (SELECT 1 FROM chunk_terms WHERE chunk_terms MATCH value)"
    return set(database.column(query, (json.dumps({term: _any_of([term]) for term in terms}),)))


def chunks_with_all(database: Database, words: Sequence[Sequence[str]]) -> list[int]:
    """The chunks that hold each word, as any one of its terms."""
    match = " AND ".join(f"({_any_of(word)})" for word in words[:MAX_WORDS] if word)
    return database.column("SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?", (match or '""',))


def _any_of(terms: Sequence[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)  # the analyser lets no quotation mark into a term


def compact(database: Database) -> None:
    """Merge the indexes, which is when the terms of deleted chunks and records really leave them."""
    for table in TABLES:
        database.write(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
    PackedLists(database).drop_removed()
