"""Write the library's keyword index, in the transaction that stores the chunks.

A row for each term of each document would be far too slow to write. So a document's terms first go into one row of
`recent_terms`. Once there are enough, they are sorted into a segment, which has a row for each term, and small segments
are merged into large ones. A removed chunk stays in its segment, and is left out by readers, until that is rewritten.
"""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import NamedTuple

import numpy as np

from ..db.database import Database
from .chunk_set import ChunkSet
from .mentions import KEY, KEY_BITS, MENTION, RangeTerms, as_compound, term_key, vocabulary

MAX_RECENT = 4096
MAX_SEGMENT = 16 * MAX_RECENT
"""In chunks. It bounds how long a merge holds up other writers, and what a deletion rewrites."""
MAX_SMALL_SEGMENTS = 16
MAX_REMOVED_SHARE = 0.3
SLICES = 16
"""A merge reads the keys in so many parts, which bounds its memory."""


class Recent(NamedTuple):
    keys: np.ndarray
    mentions: np.ndarray
    """Those of one key are in the order of their chunks."""
    compounds: str


class _Segment(NamedTuple):
    number: int
    first_id: int
    last_id: int
    live: int
    removed: int


def add(database: Database, document_id: int, first_id: int, terms: RangeTerms) -> None:
    """The chunks' ids must be above all that were added before."""
    last_id, mentions = first_id + terms.chunks - 1, np.frombuffer(terms.mentions, MENTION).copy()
    mentions["chunk_id"] += first_id
    sizes = terms.length, terms.compounded, terms.compound_length
    database.write("INSERT INTO chunk_ranges VALUES (?, ?, ?, ?, ?, ?)", (first_id, last_id, document_id, *sizes))
    row = first_id, terms.keys, mentions.tobytes(), terms.compounds
    database.write("INSERT INTO recent_terms VALUES (?, ?, ?, ?)", row)
    if last_id - database.value("SELECT min(first_id) FROM recent_terms") >= MAX_RECENT:
        _seal(database, last_id)
        while _merge_next(database, MAX_REMOVED_SHARE):
            pass


def drop_removed(database: Database) -> None:
    """Let the terms of removed chunks leave for good. Other writers get their turn after each segment."""
    while _merge_next(database, 0):
        pass


def read_recent(database: Database) -> Recent:
    rows = database.rows("SELECT keys, mentions, compounds FROM recent_terms ORDER BY first_id")
    keys, mentions = (b"".join([row[column] for row in rows]) for column in (0, 1))
    return Recent(np.frombuffer(keys, KEY), np.frombuffer(mentions, MENTION), "".join([row[2] for row in rows]))


def read_removed(database: Database) -> ChunkSet:
    return ChunkSet.of_ranges(database, "SELECT * FROM removed_ranges")


def _seal(database: Database, last_id: int) -> None:
    recent, number = read_recent(database), _free_number(database)
    chunks = database.value("SELECT sum(last_id - first_id + 1) FROM recent_terms JOIN chunk_ranges USING (first_id)")
    _write_lists(database, number, recent.keys, recent.mentions)
    compounds = vocabulary(recent.compounds.split())
    database.insert("segments", number=number, last_id=last_id, chunks=chunks, compounds=compounds)
    database.write("DELETE FROM recent_terms")


def _merge_next(database: Database, removed_share: float) -> bool:
    """Rewrite the first group of segments that is due. False if none is."""
    with database.transaction():
        removed = read_removed(database)
        groups = list(_groups(database, removed))
        for group in groups:
            is_full = len(group) > 1 and (group is not groups[-1] or len(group) >= MAX_SMALL_SEGMENTS)
            gone = sum(segment.removed for segment in group)
            if is_full or gone > removed_share * (gone + sum(segment.live for segment in group)):
                _merge(database, group, removed)
                return True
        return False


def _groups(database: Database, removed: ChunkSet) -> Iterator[list[_Segment]]:
    """Runs of neighbours that would fit into one segment."""
    group: list[_Segment] = []
    first_id = 0
    for number, last_id, chunks in database.rows("SELECT number, last_id, chunks FROM segments ORDER BY last_id"):
        gone = removed.count(first_id, last_id)
        if group and sum(segment.live for segment in group) + chunks - gone > MAX_SEGMENT:
            yield group
            group = []
        group.append(_Segment(number, first_id, last_id, chunks - gone, gone))
        first_id = last_id + 1
    if group:
        yield group


def _merge(database: Database, group: Sequence[_Segment], removed: ChunkSet) -> None:
    number, step, kept_keys = _free_number(database), (1 << KEY_BITS) // SLICES, []
    for start in range(0, 1 << KEY_BITS, step):
        rows = []
        for first in ((segment.number << KEY_BITS) + start for segment in group):
            listed = f"FROM postings WHERE id BETWEEN {first} AND {first + step - 1}"
            rows += database.rows(f"SELECT id, mentions {listed}")
            database.write(f"DELETE {listed}")
        lists = [row[1] for row in rows]
        sizes = np.fromiter(map(len, lists), np.int64, len(lists)) // MENTION.itemsize
        keys = (np.array([row[0] for row in rows], KEY) & (1 << KEY_BITS) - 1).repeat(sizes)
        mentions = np.frombuffer(b"".join(lists), MENTION)
        stays = ~removed.holds(mentions["chunk_id"])
        kept_keys.append(_write_lists(database, number, keys[stays], mentions.view(np.uint64)[stays]))
    first_id, last_id = group[0].first_id, group[-1].last_id
    take = "DELETE FROM segments WHERE number = ? RETURNING compounds"
    words = list({word: 0 for segment in group for word in database.write(take, (segment.number,))[0][0].split()})
    if words and any(segment.removed for segment in group):
        stays = np.isin([term_key(as_compound(word)) for word in words], np.concatenate(kept_keys))
        words = [words[place] for place in np.flatnonzero(stays).tolist()]
    if chunks := sum(segment.live for segment in group):
        database.insert("segments", number=number, last_id=last_id, chunks=chunks, compounds=vocabulary(words))
    database.write("DELETE FROM removed_ranges WHERE first_id BETWEEN ? AND ?", (first_id, last_id))


def _write_lists(database: Database, number: int, keys: np.ndarray, mentions: np.ndarray) -> np.ndarray:
    """Returns the different keys."""
    order = keys.argsort(kind="stable")
    keys, content = keys[order], mentions.view(np.uint64)[order].data
    starts = np.flatnonzero(np.diff(keys, prepend=-1))
    lists = map(content.__getitem__, map(slice, starts.tolist(), [*starts[1:].tolist(), len(keys)]))
    ids = (keys[starts] + (number << KEY_BITS)).tolist()
    database.write_many("INSERT INTO postings VALUES (?, ?)", zip(ids, lists, strict=True))
    return keys[starts]


def _free_number(database: Database) -> int:
    taken = set(database.column("SELECT number FROM segments"))
    return next(number for number in count() if number not in taken)
