"""The two collections of chunks, and their vectors as SQLite holds them. Each has its own usearch index."""

import json
from collections.abc import Collection, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from ..db.database import Database

AMONG_IDS = "chunk.id IN (SELECT value FROM json_each(:ids))"
_BITS = 32


class ChunkCollection(NamedTuple):
    chunks: str
    """The table, with `id`, `text_hash`, `context` and `content`."""
    changes: str
    """The table of the chunks whose vector came or went."""
    digests: str
    """The key in `meta` of the hashes of the saved index."""
    files: str
    """The join that gives each chunk its `file_id`."""

    @property
    def embedded(self) -> str:
        """The chunks with their vectors of `:model`, by default the desk's."""
        return (
            f"{self.chunks} chunk CROSS JOIN vectors ON vectors.text_hash = chunk.text_hash "
            "AND vectors.model = coalesce(:model, (SELECT value FROM meta WHERE key = 'model'))"
        )


LIBRARY = ChunkCollection("chunks", "vector_changes", "index_digests", "JOIN documents ON documents.id = document_id")
RECORDS = ChunkCollection(
    "record_chunks", "record_vector_changes", "record_index_digests", "JOIN record_versions USING (version)"
)


def stored_vectors(
    database: Database, chunk_ids: Iterable[int], collection: ChunkCollection = LIBRARY, model: str | None = None
) -> tuple[list[int], np.ndarray]:
    """Those of the chunks that have a vector, and their vectors at full precision."""
    query = f"SELECT chunk.id, embedding FROM {collection.embedded} WHERE {AMONG_IDS}"
    rows = database.rows(query, {"ids": json.dumps(list(chunk_ids)), "model": model})
    return [row[0] for row in rows], _matrix(rows)


class VectorRows:
    """Which row of `vectors` each chunk has. By its text's hash, a vector takes three look-ups; from here, one."""

    def __init__(self, database: Database, collection: ChunkCollection, model: str) -> None:
        self._database, self._collection, self._model = database, collection, model
        # In rising order, a chunk's id above the bits of its row. It is replaced whole, so readers need no lock.
        self._pairs = np.zeros(0, np.int64)

    def chunk_ids(self) -> np.ndarray:
        return self._pairs >> _BITS

    def read_all(self) -> None:
        self._pairs = self._read("TRUE", [])

    def refresh(self, chunk_ids: list[int]) -> None:
        earlier, later = np.split(self._pairs, [self._pairs.searchsorted(min(chunk_ids, default=0) << _BITS)])
        later = np.concatenate([np.delete(later, _places(later, chunk_ids)), self._read(AMONG_IDS, chunk_ids)])
        self._pairs = np.concatenate([earlier, np.sort(later, kind="stable")])

    def vectors(self, chunk_ids: Collection[int]) -> tuple[list[int], np.ndarray]:
        """As `stored_vectors`."""
        pairs = self._pairs
        present, row_ids = (part.tolist() for part in np.divmod(pairs[_places(pairs, sorted(chunk_ids))], 1 << _BITS))
        query = "SELECT key, embedding FROM json_each(?) CROSS JOIN vectors ON vectors.id = value"
        rows = self._database.rows(query, (json.dumps(row_ids),))
        return [present[row[0]] for row in rows], _matrix(rows)

    def _read(self, condition: str, chunk_ids: list[int]) -> np.ndarray:
        query = f"SELECT (chunk.id << {_BITS}) + vectors.id FROM {self._collection.embedded} WHERE {condition}"
        rows = self._database.connection.execute(query, {"ids": json.dumps(chunk_ids), "model": self._model})
        return np.sort(np.fromiter((row[0] for row in rows), np.int64))


def _places(pairs: np.ndarray, chunk_ids: list[int]) -> np.ndarray:
    """Where those of the chunks stand that have a row."""
    wanted = np.array(chunk_ids, np.int64)
    places = pairs.searchsorted(wanted << _BITS)
    within = places < len(pairs)
    return places[within][pairs[places[within]] >> _BITS == wanted[within]]


def _matrix(rows: Sequence[Any]) -> np.ndarray:
    return np.frombuffer(b"".join([row[1] for row in rows]), np.float32).reshape(len(rows), -1 if rows else 0)
