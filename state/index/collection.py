"""The two collections of chunks, and their vectors as SQLite holds them. Each has its own usearch index."""

import json
from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from ..db.database import Database

AMONG_IDS = "chunk.id IN (SELECT value FROM json_each(:ids))"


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
    vectors = np.frombuffer(b"".join([row[1] for row in rows]), np.float32)
    return [row[0] for row in rows], vectors.reshape(len(rows), -1 if rows else 0)
