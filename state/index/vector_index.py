"""The usearch index of chunks' vectors. It is only a cache of SQLite, and follows it by its table of changes."""

import contextlib
import hashlib
import os
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from ...config.logs import log
from ..db.atomic_files import replacing, set_aside
from ..db.database import Database
from ..models.native import import_usearch
from .collection import LIBRARY, ChunkCollection, VectorRows, stored_vectors

EXACT_BELOW = 20_000
"""Up to this size a full comparison takes about a millisecond, and misses nothing."""
BATCH = 500
EXPANSION = 128
"""How many candidates a search of the graph keeps in hand."""


def _name_of(file: BinaryIO) -> str:
    """For usearch, which takes only names in UTF-8. This one stays the same file if another takes its place."""
    file.seek(0)
    return f"/dev/fd/{file.fileno()}"


class VectorIndex:
    def __init__(
        self, database: Database, path: Path, model: str, dimension: int, collection: ChunkCollection = LIBRARY
    ) -> None:
        self._database, self._path, self._model, self._dimension = database, path, model, dimension
        self._collection = collection
        self._lock = threading.RLock()
        self._index = self._empty()
        self._sequence: int | None = None  # the last change that the index reflects
        self._used_at, self._is_unloaded = time.monotonic(), False
        self.unsaved = True
        self.rows = VectorRows(database, collection, model)
        """As of the last `sync`."""

    def load(self, owner: bool) -> None:
        """Start from the saved file, if it is sound. Without it, `sync` rebuilds the index from SQLite."""
        digests = (self._database.meta(self._collection.digests) or "").split()
        if not (self.is_current and self._path.exists() and digests):
            return
        with open(self._path, "rb", buffering=0) as file:
            if hashlib.file_digest(file, "sha256").hexdigest() in digests:  # usearch may crash on a damaged file
                self._index.load(_name_of(file))
                self._index.expansion_search = EXPANSION
                self.unsaved = False
        if owner and self.unsaved:
            log.warning("store_rebuilt", path=str(self._path), kept_as=str(set_aside(self._path)))

    def release_idle(self, idle_seconds: float) -> None:
        """Leave a large index to its file until it is next needed, if it is saved and has not been used for so long."""
        if self._lock.acquire(blocking=False):
            try:
                is_idle = time.monotonic() - self._used_at >= idle_seconds
                if is_idle and not self.unsaved and len(self._index) >= EXACT_BELOW:
                    self._index, self._is_unloaded = self._empty(), True
            finally:
                self._lock.release()

    def _ensure_loaded(self) -> None:
        if self._is_unloaded:
            self.unsaved = True
            with contextlib.suppress(OSError):
                self.load(owner=False)
            self._is_unloaded = False
            if self.unsaved:  # the file has gone or is damaged
                self._sequence = None
        self._used_at = time.monotonic()

    @property
    def is_current(self) -> bool:
        """Whether the desk's vectors are this model's. Not so between a change of setting and the daemon's switch."""
        return self._database.meta("model") == self._model

    def __len__(self) -> int:
        return len(self.rows.chunk_ids() if self._is_unloaded else self._index)

    def sync(self, heartbeat: Callable[[], None] = lambda: None, ahead: bool = False) -> None:
        """With `ahead`, also for a model that is not yet the desk's."""
        with self._lock, self._database.snapshot():
            table = self._collection.changes
            last = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)) or 0
            if (self._sequence is not None and last <= self._sequence) or not (ahead or self.is_current):
                return
            self._ensure_loaded()
            changes = self._database.column(f"SELECT chunk_id FROM {table} WHERE sequence > ?", (self._sequence,))
            if self._sequence is None or len(changes) != last - self._sequence:  # just opened, or the rest was pruned
                changes = self.differences()
            else:
                self.rows.refresh(changes)
            changed = sorted(set(changes))
            for start in range(0, len(changed), BATCH):
                heartbeat()
                self._apply(changed[start : start + BATCH])
            self._sequence, self._used_at = last, time.monotonic()

    def differences(self) -> list[int]:
        """The chunks that have a vector here or in SQLite, but not in both."""
        self._ensure_loaded()
        self.rows.read_all()
        return np.setxor1d(np.asarray(self._index.keys).astype(np.int64), self.rows.chunk_ids()).tolist()

    def nearest(self, vector: np.ndarray, limit: int, among: Collection[int] | None) -> list[int]:
        """Roughly the nearest chunks: the index holds int8, so callers score them again from `rows`."""
        with self._lock:
            self._ensure_loaded()
            self.sync()
            if not (size := len(self._index)):
                return []
            if among is None:
                return self._index.search(vector, min(limit, size), threads=1, exact=size < EXACT_BELOW).keys.tolist()
            # usearch cannot filter, and filtering its top hits would lose a small project beside a large one.
            keys = self._present(among)
            if len(keys) <= limit:
                return keys.tolist()
            parts = np.array_split(keys, len(keys) // 5000 + 1)
            scores = np.concatenate([np.asarray(self._index.get(part, "f32")) @ vector for part in parts])
            return keys[np.argpartition(-scores, limit)[:limit]].tolist()

    def quantised_vectors(self, chunk_ids: Collection[int]) -> tuple[list[int], np.ndarray]:
        """As `stored_vectors`, but from memory, and off by about 0.002 in a cosine."""
        with self._lock:
            self._ensure_loaded()
            keys = self._present(chunk_ids)
            found = self._index.get(keys, "i8") if len(keys) else ()
        vectors = np.frombuffer(b"".join(found), np.int8).reshape(len(keys), self._dimension).astype(np.float32)
        vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
        return keys.tolist(), vectors

    def save(self) -> None:
        """For the owner only."""
        with self._database.exclusively():
            if not (self.unsaved and self.is_current):
                return
            with replacing(self._path) as draft, open(draft, "w+b") as file:
                with self._lock:
                    self._write(file)
                    sequence = self._sequence
                file.seek(0)
                digest = hashlib.file_digest(file, "sha256").hexdigest()
                # Noted beside the last one before the rename, so that either file is recognised after a crash.
                earlier = self._database.meta(self._collection.digests) or ""
                self._database.set_meta(self._collection.digests, f"{digest} {earlier}")
            with self._database.transaction():
                self._database.set_meta(self._collection.digests, digest)
                self._database.write(f"DELETE FROM {self._collection.changes} WHERE sequence <= ?", (sequence,))
            with self._lock:
                self.unsaved = sequence != self._sequence

    def compact(self) -> None:
        """Removal never shrinks a usearch index, nor takes the vector out of its file."""
        with self._lock:
            self._ensure_loaded()
            self.sync()
            if self._index.stats.nodes == len(self._index):
                return
        self.rebuild()

    def rebuild(self) -> None:
        """Searches go on meanwhile."""
        fresh = VectorIndex(self._database, self._path, self._model, self._dimension, self._collection)
        fresh.sync()
        with self._lock:
            self._index, self._sequence, self.unsaved = fresh._index, fresh._sequence, True
            self.rows, self._is_unloaded = fresh.rows, False

    def _present(self, chunk_ids: Collection[int]) -> np.ndarray:
        keys = np.fromiter(chunk_ids, np.uint64, len(chunk_ids))
        return keys[self._index.contains(keys)] if len(keys) else keys

    def _write(self, file: BinaryIO) -> None:
        with contextlib.suppress(RuntimeError):
            self._index.save(_name_of(file))
            if file.seek(0, os.SEEK_END) == self._index.serialized_length:
                return
        # Again by way of memory, so that a full disk raises an OSError; usearch's own errors do not say why.
        file.seek(0)
        file.write(self._index.save())
        file.truncate()

    def _apply(self, chunk_ids: list[int]) -> None:
        present, vectors = stored_vectors(self._database, chunk_ids, self._collection, self._model)
        if gone := list(set(chunk_ids).difference(present)):
            self._index.remove(np.array(gone, np.uint64))
        keys = np.array(present, np.uint64)
        if present and (new := ~self._index.contains(keys)).any():
            self._index.add(keys[new], vectors[new], threads=1)
        self.unsaved = True

    def _empty(self) -> Any:
        return import_usearch().Index(
            ndim=self._dimension, metric="cos", dtype="i8", expansion_add=128, expansion_search=EXPANSION
        )
