"""Rank StoredDocuments by their best passage: by meaning, with a share for holding the query's very words."""

import json
from collections.abc import Mapping
from typing import Any, NamedTuple

from ..db.database import Database
from ..index import bm25
from ..index.analyser import written_words
from ..index.chunk_set import ChunkSet
from ..index.collection import RECORDS, stored_vectors
from ..index.vector_store import VectorStore
from .store import Records

WORD_SHARE = 0.2
MIN_POOL = 100
MAX_WORDS = 32
COMPARED_DIRECTLY = 2000
"""So few passages are read from SQLite sooner than an index of all is brought up to date."""


class RecordHit(NamedTuple):
    id: str
    title: str
    score: float
    passage: str


def rank_records(
    records: Records, store: VectorStore, text: str, filters: Mapping[str, Any], limit: int
) -> list[RecordHit]:
    database, vector = records.database, store.embedder.embed_query(text)

    def best(chunk_ids: set[int]) -> list[RecordHit]:
        embedded, vectors = stored_vectors(database, chunk_ids, RECORDS, store.embedder.identity)
        cosines = dict(zip(embedded, (vectors @ vector).tolist(), strict=True)) if embedded else {}
        return _hits(database, {each: _score(cosines.get(each), shares.get(each, 0)) for each in chunk_ids}, limit)

    with database.snapshot():
        among, size = None, database.value("SELECT count(*) FROM record_chunks")
        if filters or not store.index.is_current or size <= COMPARED_DIRECTLY:
            tables, condition, _, parameters = records.matching(filters)
            query = f"SELECT c.id FROM {tables} CROSS JOIN record_chunks c ON c.version = r.version WHERE {condition}"
            among = set(database.column(query, parameters))
        shares = _word_shares(database, written_words(text)[:MAX_WORDS], size, among)
        by_words, pool = sorted(shares, key=lambda chunk_id: -shares[chunk_id]), max(MIN_POOL, 4 * limit)
        # The desk's index may hold another model's vectors, or none yet if no daemon has run.
        if among is not None and (len(among) <= COMPARED_DIRECTLY or not store.index.is_current):
            return best(among)
        while True:
            nearest = store.index.nearest(vector, pool, None if among is None else ChunkSet.of(among))
            hits = best({*nearest, *by_words[:pool]})
            if len(hits) == limit or max(len(nearest), len(by_words)) < pool:
                return hits
            pool *= 4  # a few long records filled the pool


def _word_shares(database: Database, words: list[str], size: int, among: set[int] | None) -> dict[int, float]:
    """The share of the words that each passage holds. A word that few passages have counts for more."""
    matches = [database.column("SELECT rowid FROM record_terms(?)", (f'"{word}"',)) for word in words]
    weights = bm25.importance(list(map(len, matches)), size)
    shares: dict[int, float] = {}
    for chunk_ids, weight in zip(matches, weights.tolist(), strict=True):
        for chunk_id in chunk_ids if among is None else among.intersection(chunk_ids):
            shares[chunk_id] = shares.get(chunk_id, 0) + weight
    return shares


def _score(cosine: float | None, share: float) -> float:
    """A passage that is not embedded yet is judged by its words, as a middling match."""
    return (1 - WORD_SHARE) * (share / 2 if cosine is None else cosine) + WORD_SHARE * share


def _hits(database: Database, scores: dict[int, float], limit: int) -> list[RecordHit]:
    ranked = sorted(scores, key=lambda chunk_id: (-scores[chunk_id], chunk_id))
    hits: dict[str, RecordHit] = {}
    for start in range(0, len(ranked), step := 2 * limit + 10):
        rows = database.rows(
            "SELECT c.id, r.id, title, c.content FROM json_each(?) wanted "
            "CROSS JOIN record_chunks c ON c.id = wanted.value CROSS JOIN record_versions v ON v.version = c.version "
            "CROSS JOIN records r ON r.position = v.position AND r.version = v.version ORDER BY wanted.key",
            (json.dumps(ranked[start : start + step]),),
        )
        for chunk_id, record_id, title, passage in rows:
            hits.setdefault(record_id, RecordHit(record_id, title, scores[chunk_id], passage))
            if len(hits) == limit:
                return list(hits.values())
    return list(hits.values())
