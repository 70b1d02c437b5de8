"""Which row of `vectors` each chunk has. By way of its text's hash, a vector takes three look-ups; from here, one."""

import json
from collections.abc import Collection

import numpy as np

from ..db.database import Database
from .collection import ChunkCollection

_BITS = 32


class VectorRows:
    def __init__(self, database: Database, collection: ChunkCollection) -> None:
        self._database, self._collection = database, collection
        # In rising order, a chunk's id above the bits of its row. It is replaced whole, so readers need no lock.
        self._pairs = np.zeros(0, np.int64)

    def __len__(self) -> int:
        return len(self._pairs)

    def chunk_ids(self) -> np.ndarray:
        return self._pairs >> _BITS

    def read_all(self) -> None:
        self._pairs = self._read("", [])

    def read_again(self, chunk_ids: list[int]) -> None:
        fresh = self._read("WHERE chunk.id IN (SELECT value FROM json_each(:ids))", chunk_ids)
        earlier, later = np.split(self._pairs, [self._pairs.searchsorted(min(chunk_ids, default=0) << _BITS)])
        later = np.concatenate([np.delete(later, _places(later, chunk_ids)), fresh])
        self._pairs = np.concatenate([earlier, np.sort(later, kind="stable")])

    def vectors(self, chunk_ids: Collection[int]) -> tuple[list[int], np.ndarray]:
        """As `stored_vectors`."""
        pairs = self._pairs
        present, row_ids = (part.tolist() for part in np.divmod(pairs[_places(pairs, sorted(chunk_ids))], 1 << _BITS))
        query = "SELECT key, embedding FROM json_each(?) CROSS JOIN vectors ON vectors.id = value"
        rows = self._database.rows(query, (json.dumps(row_ids),))
        values = np.frombuffer(b"".join([row[1] for row in rows]), np.float32)
        return [present[row[0]] for row in rows], values.reshape(len(rows), -1 if rows else 0)

    def _read(self, condition: str, chunk_ids: list[int]) -> np.ndarray:
        rows = self._database.connection.execute(
            f"SELECT (chunk.id << {_BITS}) + vectors.id FROM {self._collection.embedded} {condition}",
            {"ids": json.dumps(chunk_ids), "model": None},
        )
        return np.sort(np.fromiter((row[0] for row in rows), np.int64))


def _places(pairs: np.ndarray, chunk_ids: list[int]) -> np.ndarray:
    """Where those of the chunks stand that have a row."""
    wanted = np.array(chunk_ids, np.int64)
    places = pairs.searchsorted(wanted << _BITS)
    within = places < len(pairs)
    return places[within][pairs[places[within]] >> _BITS == wanted[within]]
