"""The terms of the few chunks that came after the lists were packed, in memory.

FTS5 could score these too, but for its IDF it would go through every chunk that holds the term.
"""

import json
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from ..db.database import Database
from .packing import HEADING_WEIGHT, parse_ids

MAX_RECENT = 4000


class RecentChunks(NamedTuple):
    """It never changes, so threads with different snapshots may share it."""

    chunk_ids: np.ndarray
    """In rising order."""
    is_present: np.ndarray
    lengths: np.ndarray
    ends: np.ndarray
    """Where each chunk's `hashes` end."""
    hashes: np.ndarray
    """Of each term, as often as it counts."""

    def mentions(self, term: str, after: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """The chunks after an id that hold the term, its weighted count in each, and their lengths."""
        counts = np.bincount(self.ends.searchsorted(np.flatnonzero(self.hashes == hash(term)), "right"))
        places = np.flatnonzero(counts)
        places = places[self.is_present[places] & (self.chunk_ids[places] > after)]
        return self.chunk_ids[places], counts[places], self.lengths[places]


_NONE = RecentChunks(*np.zeros((5, 0), np.int64))
_latest: WeakKeyDictionary[Database, RecentChunks] = WeakKeyDictionary()


def recent_chunks(database: Database, after: int) -> RecentChunks | None:
    """Those after an id in this snapshot, unless there are too many. Only the ones not seen before are read."""
    query = "SELECT group_concat(id) FROM (SELECT id FROM chunk_terms_docsize WHERE id > ? LIMIT ?)"
    present = np.sort(parse_ids(database.value(query, (after, MAX_RECENT))))
    if len(present) == MAX_RECENT:
        return None
    recent = _latest.get(database, _NONE)
    seen, new = np.split(present, [present.searchsorted(recent.chunk_ids.max(initial=0), "right")])
    places = recent.chunk_ids.searchsorted(seen)
    lacks_some = (recent.chunk_ids[places] != seen).any()  # as for an older snapshot
    if lacks_some or len(recent.chunk_ids) > 2 * len(present) + 100:
        recent, new, places = _NONE, present, places[:0]
    is_present = np.arange(len(recent.chunk_ids) + len(new)) >= len(recent.chunk_ids)
    is_present[places] = True
    _latest[database] = recent = _extended(database, recent, new) if len(new) else recent
    return recent._replace(is_present=is_present)


def _extended(database: Database, recent: RecentChunks, chunk_ids: np.ndarray) -> RecentChunks:
    rows = database.rows(
        "SELECT c0, c1 FROM json_each(?) CROSS JOIN chunk_terms_content AS entry ON entry.id = value ORDER BY key",
        (json.dumps(chunk_ids.tolist()),),
    )
    hashes, lengths = [], []
    for content, context in (map(str.split, row) for row in rows):
        hashes.append(np.fromiter(map(hash, content + HEADING_WEIGHT * context), np.int64))
        lengths.append(len(content) + len(context))
    return recent._replace(
        chunk_ids=np.concatenate([recent.chunk_ids, chunk_ids]),
        lengths=np.concatenate([recent.lengths, lengths]),
        ends=np.concatenate([recent.ends, len(recent.hashes) + np.cumsum([len(each) for each in hashes])]),
        hashes=np.concatenate([recent.hashes, *hashes]),
    )
