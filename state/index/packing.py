"""The keyword index's long lists, each packed into one row, since FTS5 spends a microsecond or two on every match.

A chunk never changes and its id is never used again. So a packed list stays right however old it is, once the chunks
in `removed_chunks` are left out, and those that came after it are looked up in FTS5.
"""

from collections.abc import Callable, Iterator

import numpy as np

from ..db.database import Database, Parameters

MENTION = np.dtype([("chunk_id", "<u4"), ("count", "<u2"), ("length", "<u2")])
HEADING_WEIGHT = 2
MIN_LIST_LENGTH = 48
MIN_CHANGES = 1000
CHANGED_SHARE = 0.02
"""Packing is due when this share of the chunks has come or gone."""


class PackedLists:
    """An instance that reads must stay within one snapshot of the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._removed: np.ndarray | None = None

    def get(self, term: str) -> tuple[np.ndarray, int]:
        """The term's mentions in the chunks up to some id, and that id: 0 if it has no packed list."""
        row = self._database.row("SELECT mentions, last_chunk_id FROM packed_postings WHERE term = ?", (term,))
        return (self._remaining(np.frombuffer(row[0], MENTION)), row[1]) if row else (np.zeros(0, MENTION), 0)

    def drop_removed(self) -> None:
        """Let the removed chunks leave the lists for good."""
        database = self._database
        with database.transaction():
            if not database.value("SELECT 1 FROM removed_chunks LIMIT 1"):
                return
            for term, size in database.rows("SELECT term, length(mentions) FROM packed_postings"):
                mentions, last_chunk_id = self.get(term)
                if mentions.nbytes != size:
                    _store(database, term, mentions, last_chunk_id)
            database.write("DELETE FROM removed_chunks")

    def _remaining(self, mentions: np.ndarray) -> np.ndarray:
        if self._removed is None:
            listed = self._database.value("SELECT group_concat(id) FROM removed_chunks WHERE id < 1 << 32")
            self._removed = parse_ids(listed).astype(np.uint32)
        if not len(self._removed):
            return mentions
        chunk_ids = np.ascontiguousarray(mentions["chunk_id"])
        places = chunk_ids[:-1].searchsorted(self._removed)
        gone = places[chunk_ids[places] == self._removed]
        return np.delete(mentions.view(np.uint64), gone).view(MENTION) if len(gone) else mentions


def packed_up_to(database: Database) -> int:
    return int(database.meta("packed_up_to") or 0)


def is_due(database: Database) -> bool:
    changes = database.value(
        "SELECT (SELECT count(*) FROM chunk_terms_docsize WHERE id > ?) + (SELECT count(*) FROM removed_chunks)",
        (packed_up_to(database),),
    )
    return changes >= MIN_CHANGES and changes >= CHANGED_SHARE * totals(database, "chunk_terms")[0]


def pack(database: Database, heartbeat: Callable[[], None] = lambda: None) -> None:
    """Bring the lists up to date. Each has a transaction of its own, so other writers hardly wait."""
    with database.transaction():
        last_chunk_id = database.value("SELECT seq FROM sqlite_sequence WHERE name = 'chunks'") or 0
        database.set_meta("packing_up_to", str(last_chunk_id))
    chunk_ids, terms = row_lengths(database, "chunk_terms", "id <= ?", [last_chunk_id])
    for term in database.column(f"SELECT term FROM {_vocabulary(database, 'row')} WHERE doc >= ?", (MIN_LIST_LENGTH,)):
        heartbeat()
        with database.unsynced(), database.transaction():
            found, counts = _counts(database, term, last_chunk_id)
            _store(database, term, _mentions(found, counts, terms[chunk_ids.searchsorted(found)]), last_chunk_id)
    PackedLists(database).drop_removed()
    database.set_meta("packed_up_to", str(last_chunk_id))


def totals(database: Database, table: str) -> tuple[int, int]:
    """How many rows and terms an FTS5 table has, from what SQLite's manual calls its averages record."""
    rows, *terms = [*_varints(database.value(f"SELECT block FROM {table}_data WHERE id = 1") or b"")] or [0]
    return rows, sum(terms)


def row_lengths(
    database: Database, table: str, condition: str, parameters: Parameters
) -> tuple[np.ndarray, np.ndarray]:
    """The ids of some rows of an FTS5 table, in rising order, and how many terms each has."""
    sizes = database.connection.execute(f"SELECT id, sz FROM {table}_docsize WHERE {condition} ORDER BY id", parameters)
    lengths = np.fromiter(((row[0], sum(_varints(row[1]))) for row in sizes), [("id", np.int64), ("terms", np.int64)])
    return lengths["id"].copy(), lengths["terms"]


def _vocabulary(database: Database, kind: str) -> str:
    """The name of a table of FTS5's terms. It is temporary, and so made for each connection."""
    database.rows(f"CREATE VIRTUAL TABLE IF NOT EXISTS temp.term_{kind}s USING fts5vocab(main, chunk_terms, {kind})")
    return f"term_{kind}s"


def _counts(database: Database, term: str, last_chunk_id: int) -> tuple[np.ndarray, np.ndarray]:
    """The chunks that hold the term, and how often, with a mention in a heading counted as several."""
    instances = _vocabulary(database, "instance")
    query = f"SELECT group_concat(2 * doc + (col = 'context')) FROM {instances} WHERE term = ? AND doc <= ?"
    owners, in_heading = np.divmod(parse_ids(database.value(query, (term, last_chunk_id))), 2)
    chunk_ids, places = np.unique(owners, return_inverse=True)
    return chunk_ids, np.bincount(places, np.where(in_heading, HEADING_WEIGHT, 1))


def _mentions(*columns: np.ndarray) -> np.ndarray:
    """None at all if a number does not fit, which leaves the term to FTS5."""
    mentions = np.empty(len(columns[0]), MENTION)
    for name, column in zip(("chunk_id", "count", "length"), columns, strict=True):
        if column.max(initial=0) > np.iinfo(MENTION[name]).max:
            return mentions[:0]
        mentions[name] = column
    return mentions


def _store(database: Database, term: str, mentions: np.ndarray, last_chunk_id: int) -> None:
    if len(mentions) < MIN_LIST_LENGTH:
        database.write("DELETE FROM packed_postings WHERE term = ?", (term,))
    else:
        row = term, last_chunk_id, mentions.tobytes()
        database.write("INSERT OR REPLACE INTO packed_postings VALUES (?, ?, ?)", row)


def parse_ids(listed: str | None) -> np.ndarray:
    return np.fromstring(listed or "", np.int64, sep=",")


def _varints(content: bytes) -> Iterator[int]:
    number = 0
    for byte in content:
        number = number << 7 | byte & 0x7F
        if byte < 0x80:
            yield number
            number = 0
