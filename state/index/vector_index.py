"""The usearch index of chunks' vectors. It is only a cache of SQLite, and follows it by its table of changes.

New vectors go into the last shard, which is saved as `index.usearch`. A full one is sealed: it gets a file of its own
and is mapped from there. So neither the memory nor the cost of a save grows with the library.
"""

import contextlib
import json
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path

import numpy as np

from ...config.logs import log
from ..db.atomic_files import move_into_place, remove_file, replacing, set_aside
from ..db.database import Database
from . import nearest
from .chunk_set import ChunkSet, parse_ids
from .collection import AMONG_IDS, LIBRARY, ChunkCollection, stored_vectors
from .shard import Shard, quantised

MAX_SHARD = 200_000
BATCH = 500


class VectorIndex:
    def __init__(
        self, database: Database, path: Path, model: str, dimension: int, collection: ChunkCollection = LIBRARY
    ) -> None:
        self._database, self._path, self._model, self._dimension = database, path, model, dimension
        self._collection = collection
        self._lock = threading.RLock()
        self._shards = [Shard(dimension)]
        self._sequence: int | None = None  # the last change that the index reflects
        self._comparison: nearest.Comparison | None = None  # for the last filter, since people ask again with it
        self._used_at, self._may_write = time.monotonic(), False

    def load(self, owner: bool) -> bool:
        """Start from the saved files. `sync` makes up for any that is lost. False if one was damaged."""
        self._may_write, is_sound = owner, True
        if not (self.is_current and (digests := (self._database.meta(self._collection.digests) or "").split())):
            return True
        self._shards.clear()
        for path in (*filter(Path.exists, map(self._sealed_path, dict.fromkeys(digests))), self._path):
            shard = Shard(self._dimension)
            if not shard.open(path, digests) and path.exists():
                is_sound = False
                if owner:
                    log.warning("store_rebuilt", path=str(path), kept_as=str(set_aside(path)))
            shard.is_sealed = path != self._path
            if self._shards:  # after a crash within a save, two files may hold the same vectors
                shard.remove(shard.keys()[ChunkSet.of(self._keys()).holds(shard.keys())])
            if len(shard) or not shard.is_sealed:
                self._shards.append(shard)
        return is_sound

    def release_idle(self, idle_seconds: float) -> None:
        """Leave the vectors to their files, if they are saved and have not been used for so long."""
        if self._lock.acquire(blocking=False):
            try:
                if time.monotonic() - self._used_at >= idle_seconds:
                    self._comparison, last = None, self._shards[-1]
                    if last.digest and last.is_large_in_memory and not last.open(self._path, [last.digest]):
                        last.digest = None
                    for shard in self._shards:
                        shard.release_pages()
            finally:
                self._lock.release()

    @property
    def is_current(self) -> bool:
        """Whether the desk's vectors are this model's. Not so between a change of setting and the daemon's switch."""
        return self._database.meta("model") == self._model

    def __len__(self) -> int:
        return sum(map(len, self._shards))

    def sync(self, heartbeat: Callable[[], None] = lambda: None, ahead: bool = False) -> None:
        """With `ahead`, also for a model that is not yet the desk's. That is for the owner only."""
        with self._lock, self._database.snapshot():
            table = self._collection.changes
            last = self._database.value("SELECT seq FROM sqlite_sequence WHERE name = ?", (table,)) or 0
            if (self._sequence is not None and last <= self._sequence) or not (ahead or self.is_current):
                return
            self._may_write, self._comparison = self._may_write or ahead, None
            changes = self._database.column(f"SELECT chunk_id FROM {table} WHERE sequence > ?", (self._sequence,))
            if self._sequence is None or len(changes) != last - self._sequence:  # just opened, or the rest was pruned
                changes = self.differences()
            changed = sorted(set(changes))
            for start in range(0, len(changed), BATCH):
                heartbeat()
                self._apply(changed[start : start + BATCH])
            self._sequence, self._used_at = last, time.monotonic()

    def differences(self) -> list[int]:
        """The chunks that have gone but are still here, and those whose vector is not here yet."""
        database, collection, keys = self._database, self._collection, ChunkSet.of(self._keys())
        chunks = ChunkSet.of(parse_ids(database.value(f"SELECT group_concat(id) FROM {collection.chunks}")))
        query = f"SELECT chunk.id FROM {collection.embedded} WHERE {AMONG_IDS}"
        return [*keys - chunks, *database.column(query, {"ids": json.dumps(list(chunks - keys)), "model": self._model})]

    def nearest(self, vector: np.ndarray, limit: int, among: ChunkSet | None) -> list[int]:
        """Roughly the nearest chunks: the index holds int8, so callers score them again at full precision."""
        with self._lock:
            self.sync()
            self._used_at, vector = time.monotonic(), quantised(vector)
            if among is None or not nearest.suits_comparison(among, len(self)):
                return nearest.search(self._shards, vector, limit, among).keys.tolist()
            if not (self._comparison and self._comparison.among is among):
                self._comparison = None  # first, or both would be in memory
                self._comparison = nearest.Comparison(self._shards, among, self._dimension)
            return self._comparison.nearest(vector, limit).keys.tolist()

    def quantised_vectors(self, chunk_ids: Collection[int]) -> tuple[list[int], np.ndarray]:
        """As `stored_vectors`, but from the index, and off by about 0.0005 in a cosine."""
        with self._lock:
            keys, found = nearest.gather(self._shards, np.fromiter(chunk_ids, np.int64), self._dimension)
        vectors = found.astype(np.float32)
        vectors /= np.maximum(np.sqrt(np.einsum("ij,ij->i", vectors, vectors)), 1)[:, None]
        return keys.tolist(), vectors

    def save(self) -> None:
        """For the owner only."""
        database, key = self._database, self._collection.digests
        with database.exclusively():
            is_saved = [shard.digest for shard in self._shards] == (database.meta(key) or "").split()
            changes = f"FROM {self._collection.changes} WHERE sequence <= ?"
            is_saved = is_saved and not database.value(f"SELECT 1 {changes} LIMIT 1", (self._sequence,))
            if is_saved or not self.is_current:
                return
            with contextlib.ExitStack() as writing:
                with self._lock:
                    *sealed, last = self._shards
                    for shard in sealed:
                        self._write_sealed(shard)
                    if not (digest := last.digest):
                        with open(writing.enter_context(replacing(self._path)), "w+b") as file:
                            digest = last.write(file)
                    sequence, digests = self._sequence, " ".join([*(shard.digest or "" for shard in sealed), digest])
                # Noted beside the last ones before the rename, so that either file is recognised after a crash.
                database.set_meta(key, f"{digests} {database.meta(key) or ''}")
            with database.transaction():
                database.set_meta(key, digests)
                database.write(f"DELETE {changes}", (sequence,))
            with self._lock:
                if sequence == self._sequence and last is self._shards[-1]:
                    last.digest = digest
                in_use = {self._sealed_path(shard.digest or "") for shard in (*sealed, *self._shards)}
                for path in set(self._path.parent.glob(self._sealed_path("*").name)) - in_use:
                    remove_file(path)

    def compact(self) -> None:
        """Rebuild the shards that still hold what is left of removed vectors."""
        with self._lock:
            self.sync()
            if not any(shard.has_remains for shard in self._shards):
                return
            intact = [shard for shard in self._shards[:-1] if not shard.has_remains]
        self.rebuild(intact)

    def rebuild(self, keeping: Collection[Shard] = ()) -> None:
        """Searches go on meanwhile. The sealed shards that are kept may be shared, since they only ever lose keys."""
        fresh = VectorIndex(self._database, self._path, self._model, self._dimension, self._collection)
        fresh._shards[:0], fresh._may_write = keeping, self._may_write
        fresh.sync()
        with self._lock:
            self._shards, self._sequence, self._comparison = fresh._shards, fresh._sequence, None

    def _keys(self) -> np.ndarray:
        return np.concatenate([shard.keys() for shard in self._shards])

    def _apply(self, chunk_ids: list[int]) -> None:
        present, vectors = stored_vectors(self._database, chunk_ids, self._collection, self._model)
        keys, is_new = np.array(present, np.int64), np.ones(len(present), bool)
        gone = np.fromiter(set(chunk_ids).difference(present), np.int64)
        for shard in self._shards:
            shard.remove(gone)
            is_new &= ~shard.holds(keys)
        self._shards = [shard for shard in self._shards if len(shard) or not shard.is_sealed]
        if is_new.any():
            if len(full := self._shards[-1]) >= MAX_SHARD:
                full.is_sealed = True
                self._shards.append(Shard(self._dimension))
                if self._may_write:
                    with contextlib.suppress(OSError):  # it stays in memory, and `save` tries again
                        self._write_sealed(full)
            self._shards[-1].add(keys[is_new], vectors[is_new])

    def _write_sealed(self, shard: Shard) -> None:
        if shard.digest and self._sealed_path(shard.digest).exists():
            return
        self._path.parent.mkdir(exist_ok=True)
        draft = self._sealed_path(f"draft{id(shard):x}"[-16:])
        try:
            with open(draft, "w+b") as file:
                digest = shard.write(file)
            move_into_place(draft, self._sealed_path(digest))
        finally:
            draft.unlink(missing_ok=True)
        shard.open(self._sealed_path(digest), [digest])

    def _sealed_path(self, digest: str) -> Path:
        return self._path.with_stem(f"{self._path.stem}-{digest[:16]}")
