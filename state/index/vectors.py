"""The usearch index of chunks' vectors. It is only a cache of SQLite, and follows it by its table of changes."""

import hashlib
import json
import threading
from collections.abc import Callable, Collection, Iterable
from pathlib import Path
from typing import Any

import numpy as np

from ...config.logs import log
from ..database import Database
from ..durable import set_aside, write_atomically
from ..native import import_usearch
from .shelves import LIBRARY, Shelf
from .vector_rows import VectorRows

EXACT_BELOW = 20_000
"""Up to this size a full comparison takes about a millisecond, and misses nothing."""
BATCH = 500


def stored_vectors(
    database: Database, chunk_ids: Iterable[int], shelf: Shelf = LIBRARY, model: str | None = None
) -> tuple[list[int], np.ndarray]:
    """Those of the chunks that have a vector, and their vectors at full precision."""
    rows = database.rows(
        f"SELECT chunk.id, embedding FROM {shelf.embedded} WHERE chunk.id IN (SELECT value FROM json_each(:ids))",
        {"ids": json.dumps(list(chunk_ids)), "model": model},
    )
    values = np.frombuffer(b"".join(row[1] for row in rows), np.float32)
    return [row[0] for row in rows], values.reshape(len(rows), -1 if rows else 0)


def is_ours(content: bytes, database: Database, shelf: Shelf = LIBRARY) -> bool:
    """Whether an index file is one that was saved from this database. usearch may crash on a damaged one."""
    return hashlib.sha256(content).hexdigest() in (database.meta(shelf.digests) or "").split()


class VectorIndex:
    def __init__(self, database: Database, path: Path, model: str, dimension: int, shelf: Shelf = LIBRARY) -> None:
        self._database, self._path, self._model, self._dimension = database, path, model, dimension
        self._shelf = shelf
        self._lock = threading.RLock()
        self._index = self._empty()
        self._sequence: int | None = None  # the last change that the index reflects
        self.unsaved = True
        self.rows = VectorRows(database, shelf)
        """As of the last `catch_up`."""

    def load(self, owner: bool) -> None:
        """Start from the saved file, if it is sound. Without it, `catch_up` rebuilds the index from SQLite."""
        if not (self.is_current and self._path.exists() and self._database.meta(self._shelf.digests)):
            return
        content = self._path.read_bytes()
        if is_ours(content, self._database, self._shelf):
            self._index.load(content)
            self._index.expansion_search = 256
            self.unsaved = False
        elif owner:
            log.warning("store_rebuilt", path=str(self._path), kept_as=str(set_aside(self._path)))

    @property
    def is_current(self) -> bool:
        """Whether the desk's vectors are this model's. Not so between a change of setting and the daemon's switch."""
        return self._database.meta("model") == self._model

    def __len__(self) -> int:
        return len(self._index)

    def catch_up(self, meanwhile: Callable[[], None] = lambda: None) -> None:
        with self._lock, self._database.snapshot():
            table = self._shelf.changes
            last = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)) or 0
            if (self._sequence is not None and last <= self._sequence) or not self.is_current:
                return
            changes = self._database.column(f"SELECT chunk_id FROM {table} WHERE sequence > ?", (self._sequence,))
            if self._sequence is None or len(changes) != last - self._sequence:  # just opened, or the rest was pruned
                changes = self.differences()
            else:
                self.rows.read_again(changes)
            changed = sorted(set(changes))
            for start in range(0, len(changed), BATCH):
                meanwhile()
                self._level(changed[start : start + BATCH])
            self._sequence = last

    def differences(self) -> list[int]:
        """The chunks that have a vector here or in SQLite, but not in both."""
        self.rows.read_all()
        return np.setxor1d(np.asarray(self._index.keys).astype(np.int64), self.rows.chunk_ids()).tolist()

    def nearest(self, vector: np.ndarray, limit: int, among: Collection[int] | None) -> list[int]:
        """Roughly the nearest chunks: the index holds int8, so callers score them again from `rows`."""
        with self._lock:
            self.catch_up()
            if among is None:
                if not len(self._index):
                    return []
                exact = len(self._index) < EXACT_BELOW
                return self._index.search(vector, min(limit, len(self._index)), threads=1, exact=exact).keys.tolist()
            # usearch cannot filter, and filtering its top hits would lose a small project beside a large one.
            keys = np.fromiter(among, np.uint64, len(among))
            keys = keys[self._index.contains(keys)] if len(keys) else keys
            if len(keys) <= limit:
                return keys.tolist()
            parts = np.array_split(keys, len(keys) // 5000 + 1)
            scores = np.concatenate([np.asarray(self._index.get(part, "f32")) @ vector for part in parts])
            return keys[np.argpartition(-scores, limit)[:limit]].tolist()

    def save(self) -> None:
        """For the owner only."""
        with self._database.exclusively():
            with self._lock:
                if not (self.unsaved and self.is_current):
                    return
                # To memory, so that a full disk raises an OSError; usearch's own errors do not say why.
                content, sequence = self._index.save(), self._sequence
            digest, earlier = hashlib.sha256(content).hexdigest(), self._database.meta(self._shelf.digests) or ""
            # Noted beside the last one before the rename, so that either file is recognised after a crash.
            self._database.set_meta(self._shelf.digests, f"{digest} {earlier}")
            write_atomically(self._path, content)
            with self._database.transaction():
                self._database.set_meta(self._shelf.digests, digest)
                self._database.write(f"DELETE FROM {self._shelf.changes} WHERE sequence <= ?", (sequence,))
            with self._lock:
                self.unsaved = sequence != self._sequence

    def rebuild(self) -> None:
        """Removal never shrinks a usearch index, nor takes the vector out of its file. Searches go on meanwhile."""
        fresh = VectorIndex(self._database, self._path, self._model, self._dimension, self._shelf)
        fresh.catch_up()
        with self._lock:
            self._index, self._sequence, self.unsaved = fresh._index, fresh._sequence, True
            self.rows = fresh.rows

    def _level(self, chunk_ids: list[int]) -> None:
        present, vectors = stored_vectors(self._database, chunk_ids, self._shelf)
        if gone := list(set(chunk_ids).difference(present)):
            self._index.remove(np.array(gone, np.uint64))
        if present:
            keys = np.array(present, np.uint64)
            if (new := ~self._index.contains(keys)).any():
                self._index.add(keys[new], vectors[new], threads=1)
        self.unsaved = True

    def _empty(self) -> Any:
        return import_usearch().Index(
            ndim=self._dimension, metric="cos", dtype="i8", expansion_add=128, expansion_search=256
        )
