"""One embedding model with its vectors: kept in SQLite by the hash of their text, so nothing is embedded twice."""

import json
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import numpy as np

from ..database import Database
from ..models.embedder import Embedder
from .passages import embedded_text
from .vectors import VectorIndex, stored_vectors

_UNEMBEDDED = "NOT EXISTS (SELECT 1 FROM vectors WHERE model = :model AND vectors.text_hash = chunks.text_hash)"


class Meaning:
    def __init__(self, database: Database, index_file: Path, embedder: Embedder, owner: bool) -> None:
        self._database = database
        self.embedder = embedder
        if owner and database.meta("model") != embedder.identity:
            with database.transaction():
                database.set_meta("model", embedder.identity)
                database.set_meta("index_digests", None)  # the saved index holds another model's vectors
        self.index = VectorIndex(database, index_file, embedder.identity, embedder.dimension)
        self.index.load(owner)

    def unembedded(self, file_id: int) -> list[int]:
        return self._database.column(
            "SELECT min(chunks.id) FROM chunks JOIN documents ON documents.id = document_id "
            f"WHERE file_id = :file AND {_UNEMBEDDED} GROUP BY text_hash ORDER BY 1",
            {"file": file_id, "model": self.embedder.identity},
        )

    def embed(self, chunk_ids: Sequence[int]) -> list[tuple[str, bytes, bytes]]:
        """Rows for `keep`, for those of the chunks that still exist and still lack a vector."""
        rows = self._database.rows(
            "SELECT text_hash, context, content FROM chunks "
            f"WHERE id IN (SELECT value FROM json_each(:ids)) AND {_UNEMBEDDED}",
            {"ids": json.dumps(chunk_ids), "model": self.embedder.identity},
        )
        vectors = self.embedder.embed_passages([embedded_text(row[1], row[2]) for row in rows]) if rows else []
        return [(self.embedder.identity, row[0], vector.tobytes()) for row, vector in zip(rows, vectors, strict=True)]

    def keep(self, rows: list[tuple[str, bytes, bytes]]) -> None:
        self._database.write_many("INSERT OR IGNORE INTO vectors (model, text_hash, embedding) VALUES (?, ?, ?)", rows)

    def nearest(self, vector: np.ndarray, limit: int, among: Collection[int] | None) -> list[int]:
        return self.index.nearest(vector, limit, among) if self.index.is_current else []

    def cosines(self, vector: np.ndarray, chunk_ids: Iterable[int]) -> dict[int, float]:
        """For those of the chunks that have a vector yet."""
        present, vectors = stored_vectors(self._database, chunk_ids if self.index.is_current else ())
        return dict(zip(present, (vectors @ vector).tolist(), strict=True)) if present else {}
