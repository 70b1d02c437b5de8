"""The terms of the few chunks that came after the lists were packed, in memory.

FTS5 could score these too, but for its IDF it would go through every chunk that holds the term.
"""

import json
from weakref import WeakKeyDictionary

import numpy as np

from ..database import Database
from .packing import HEADING_WEIGHT, numbers

MOST_RECENT = 4000


class RecentChunks:
    """It never changes, so threads with different snapshots may share it."""

    def __init__(self, chunk_ids: np.ndarray, terms: dict[int, tuple[np.ndarray, int]]) -> None:
        self.chunk_ids, self.terms = chunk_ids, terms
        self._hashes = np.concatenate([np.zeros(0, np.int64), *(hashes for hashes, _ in terms.values())])
        self._ends = np.cumsum([len(hashes) for hashes, _ in terms.values()])
        self._lengths = np.array([length for _, length in terms.values()], np.int64)

    def holding(self, term: str, after: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The chunks after an id that hold the term, its weighted count in each, and their lengths."""
        counts = np.bincount(self._ends.searchsorted(np.flatnonzero(self._hashes == hash(term)), "right"))
        places = np.flatnonzero(counts)
        places = places[self.chunk_ids[places] > after]
        return self.chunk_ids[places], counts[places], self._lengths[places]


_latest: WeakKeyDictionary[Database, RecentChunks] = WeakKeyDictionary()


def recent_chunks(database: Database, after: int) -> RecentChunks | None:
    """Those after an id in this snapshot, unless there are too many. Only the ones not seen before are read."""
    query = "SELECT group_concat(id) FROM (SELECT id FROM chunk_terms_docsize WHERE id > ? LIMIT ?)"
    chunk_ids, latest = np.sort(numbers(database.value(query, (after, MOST_RECENT)))), _latest.get(database)
    if len(chunk_ids) == MOST_RECENT:
        return None
    if latest and np.array_equal(latest.chunk_ids, chunk_ids):
        return latest
    known, wanted = latest.terms if latest else {}, chunk_ids.tolist()
    rows = database.rows(
        "SELECT value, content, context FROM json_each(?) CROSS JOIN chunk_terms ON chunk_terms.rowid = value",
        (json.dumps([chunk_id for chunk_id in wanted if chunk_id not in known]),),
    )
    known = known | {chunk_id: _hashed(content.split(), context.split()) for chunk_id, content, context in rows}
    _latest[database] = recent = RecentChunks(chunk_ids, {chunk_id: known[chunk_id] for chunk_id in wanted})
    return recent


def _hashed(content: list[str], context: list[str]) -> tuple[np.ndarray, int]:
    """The hash of each term, as often as it counts, and the chunk's length."""
    return np.fromiter(map(hash, content + HEADING_WEIGHT * context), np.int64), len(content) + len(context)
