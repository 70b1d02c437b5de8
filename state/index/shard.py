"""One usearch graph of chunks' vectors, in memory or mapped from its file."""

import contextlib
import hashlib
import mmap
import os
from collections.abc import Collection
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import numpy as np

from ..models.native import import_usearch

EXACT_BELOW = 20_000
"""Up to this size a full comparison takes about a millisecond, and misses nothing."""
EXPANSION_ADD = 64
MIN_EXPANSION = 128
"""How many candidates an insertion and a search keep in hand."""


class Neighbours(NamedTuple):
    keys: np.ndarray
    distances: np.ndarray


def quantised(vectors: np.ndarray) -> np.ndarray:
    """Each fills the range of int8. usearch would scale it to a length of 127, and use a fifth of that range."""
    largest = np.abs(vectors).max(axis=-1, keepdims=True, initial=1e-9)
    return np.rint(vectors * (127 / largest)).astype(np.int8)


class Shard:
    def __init__(self, dimension: int) -> None:
        self._dimension = dimension
        self._mapping: mmap.mmap | None = None
        self._graph = self._empty()
        self._removed = np.zeros(0, np.int64)
        """The keys that a sealed shard holds no longer, though its graph does."""
        self.is_sealed = False
        """Then it takes no more vectors, and its file is never written again."""
        self.digest: str | None = None
        """Of its file. None while it has changes that are not saved."""

    def open(self, path: Path, digests: Collection[str]) -> bool:
        """Take up what the file holds, if its hash is among those: usearch may crash on a damaged one.

        A large graph is mapped, so that only the pages which searches touch take memory, and only while there is room.
        """
        with contextlib.suppress(OSError), open(path, "rb", buffering=0) as file:
            if (digest := hashlib.file_digest(file, "sha256").hexdigest()) in digests:
                mapping, graph = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ), self._empty()
                graph.view(mapping)
                self._graph, self._mapping, self.digest = graph, mapping, digest
                if len(graph) < EXACT_BELOW:
                    self._load()
                self.release_pages()
                return True
        return False

    def write(self, file: BinaryIO) -> str:
        """Returns the hash of what it wrote."""
        with contextlib.suppress(RuntimeError):
            self._graph.save(f"/dev/fd/{file.fileno()}")  # usearch takes only names in UTF-8
        if file.seek(0, os.SEEK_END) != self._graph.serialized_length:
            # Again by way of memory, so that a full disk raises an OSError; usearch's own errors do not say why.
            file.seek(0)
            file.write(self._graph.save())
            file.truncate()
        file.seek(0)
        return hashlib.file_digest(file, "sha256").hexdigest()  # pyright: ignore[reportArgumentType]

    def __len__(self) -> int:
        return len(self._graph) - len(self._removed)

    @property
    def is_large_in_memory(self) -> bool:
        return not self._mapping and len(self._graph) >= EXACT_BELOW

    @property
    def has_remains(self) -> bool:
        """Removal never shrinks a usearch graph, nor takes the vector out of its file."""
        return self._graph.stats.nodes != len(self)

    def keys(self) -> np.ndarray:
        return np.setdiff1d(np.asarray(self._graph.keys).astype(np.int64), self._removed, assume_unique=True)

    def holds(self, keys: np.ndarray) -> np.ndarray:
        return self._graph.contains(keys) & self._are_live(keys) if len(keys) else np.zeros(0, bool)

    def add(self, keys: np.ndarray, vectors: np.ndarray) -> None:
        self._load()
        self.digest = None
        self._graph.add(keys, quantised(vectors), threads=1)

    def remove(self, keys: np.ndarray) -> None:
        if not len(keys := keys[self.holds(keys)]):
            return
        if self.is_sealed:
            self._removed = np.union1d(self._removed, keys)
        else:
            self._load()
            self.digest = None
            self._graph.remove(keys)

    def vectors(self, keys: np.ndarray) -> np.ndarray:
        """In int8. It must hold them all."""
        found = self._graph.get(keys, "i8") if len(keys) else ()
        return np.frombuffer(b"".join(found), np.int8).reshape(len(keys), self._dimension)

    def nearest(self, vector: np.ndarray, count: int) -> tuple[Neighbours, float]:
        """Those of the `count` nearest in its graph that it still holds, and the distance within which none is left.

        The vector is in int8.
        """
        size = len(self._graph)
        self._graph.expansion_search = max(MIN_EXPANSION, count + count // 4)
        found = self._graph.search(vector, min(count, size), threads=1, exact=size < EXACT_BELOW)
        keys, reach = found.keys.astype(np.int64), np.inf if count >= size else found.distances.max(initial=0)
        is_live = self._are_live(keys)
        return Neighbours(keys[is_live], found.distances[is_live]), float(reach)

    def release_pages(self) -> None:
        if self._mapping:
            self._mapping.madvise(mmap.MADV_DONTNEED)

    def _are_live(self, keys: np.ndarray) -> np.ndarray:
        return self._removed.searchsorted(keys) == self._removed.searchsorted(keys, "right")

    def _load(self) -> None:
        if self._mapping:
            graph = self._empty()
            graph.load(self._mapping)
            self._graph, self._mapping = graph, None

    def _empty(self) -> Any:
        return import_usearch().Index(ndim=self._dimension, metric="cos", dtype="i8", expansion_add=EXPANSION_ADD)
