"""One embedding model with the vectors of a collection's chunks: which lack one, and which are nearest."""

import json
import threading
from collections.abc import Callable, Sequence
from pathlib import Path

from ..db.database import Database
from ..models.embedder import Embedder
from .collection import AMONG_IDS, LIBRARY, RECORDS, ChunkCollection
from .passages import embedded_text
from .vector_cache import Embed, VectorRow, embed_rows, store_vectors
from .vector_index import VectorIndex

FILL_BATCH = 4
_UNEMBEDDED = "NOT EXISTS (SELECT 1 FROM vectors WHERE model = :model AND vectors.text_hash = chunk.text_hash)"


class VectorStore:
    def __init__(
        self, database: Database, path: Path, embedder: Embedder, owner: bool, collection: ChunkCollection = LIBRARY
    ) -> None:
        self._database, self._collection = database, collection
        self.embedder = embedder
        if owner and collection is LIBRARY and database.meta("model") != embedder.identity:
            self.make_current()
        self.index = VectorIndex(database, path, embedder.identity, embedder.dimension, collection)
        self.index.load(owner)
        self._filled = 0  # every chunk up to this id has its vector
        self._filling = threading.Lock()

    def make_current(self) -> None:
        """Let this model's vectors be the desk's."""
        with self._database.transaction():
            self._database.set_meta("model", self.embedder.identity)
            for each in (LIBRARY, RECORDS):
                self._database.set_meta(each.digests, None)  # the saved indexes hold another model's vectors

    def unembedded(self, file_id: int) -> list[int]:
        return self._database.column(
            f"SELECT min(chunk.id) FROM {self._collection.chunks} chunk {self._collection.files} "
            f"WHERE file_id = :file AND {_UNEMBEDDED} GROUP BY text_hash ORDER BY 1",
            {"file": file_id, "model": self.embedder.identity},
        )

    def backlog(self, with_files_in_progress: bool = True) -> list[int]:
        """All chunks that lack a vector, oldest first. Those that were found to have one are not looked at again."""
        chunks = self._collection.chunks
        with self._database.snapshot():
            rows = self._database.rows(
                "SELECT chunk.id, EXISTS (SELECT 1 FROM files WHERE files.id = file_id AND stored = 1) "
                f"FROM {chunks} chunk {self._collection.files} WHERE chunk.id > :filled AND {_UNEMBEDDED} ORDER BY 1",
                {"filled": self._filled, "model": self.embedder.identity},
            )
            self._filled = rows[0][0] - 1 if rows else self._database.value(f"SELECT max(id) FROM {chunks}") or 0
        return [chunk_id for chunk_id, in_progress in rows if with_files_in_progress or not in_progress]

    def fill(self, chunk_ids: Sequence[int], go_on: Callable[[], bool] = lambda: True) -> None:
        """Give these chunks their vectors. Threads that fill the same ones take turns, and repeat no work."""
        for start in range(0, len(chunk_ids), FILL_BATCH):
            if not go_on():
                return
            with self._filling:
                if rows := self.embed(chunk_ids[start : start + FILL_BATCH]):
                    self.keep(rows)

    def embed(self, chunk_ids: Sequence[int], through: Embed | None = None) -> list[VectorRow]:
        """Rows for `keep`, for those of the chunks that still exist and still lack a vector."""
        chunks = self._collection.chunks
        texts = self._database.rows(
            f"SELECT DISTINCT context, content FROM {chunks} chunk WHERE {AMONG_IDS} AND {_UNEMBEDDED}",
            {"ids": json.dumps(chunk_ids), "model": self.embedder.identity},
        )
        return embed_rows(self.embedder, [embedded_text(*row) for row in texts], through) if texts else []

    def keep(self, rows: list[VectorRow]) -> None:
        store_vectors(self._database, rows)
