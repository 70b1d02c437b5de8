"""A set of chunk ids that is quick to make and to ask, also with a million of them."""

from collections.abc import Iterable, Iterator
from functools import cached_property

import numpy as np

from ..db.database import Database, Parameters


class ChunkSet:
    """It never changes. It is a flag for each id from 0, and the last flag, which stands for all later ids, is off."""

    def __init__(self, flags: np.ndarray) -> None:
        self._flags = flags

    @classmethod
    def of(cls, chunk_ids: Iterable[int]) -> "ChunkSet":
        ids = chunk_ids if isinstance(chunk_ids, np.ndarray) else np.fromiter(chunk_ids, np.int64)
        flags = np.zeros(ids.max(initial=0) + 2, bool)
        flags[ids] = True
        return cls(flags)

    @classmethod
    def of_ranges(cls, database: Database, ranges: str, parameters: Parameters = ()) -> "ChunkSet":
        """`ranges` is a query for `first_id` and `last_id`. They must not overlap."""
        query = f"SELECT group_concat(first_id), group_concat(last_id + 1) FROM ({ranges})"
        edges = np.sort(np.concatenate([parse_ids(listed) for listed in database.rows(query, parameters)[0]]))
        runs = np.append(np.diff(edges, prepend=0), 1)
        return cls(np.repeat(np.arange(len(runs)) % 2 == 1, runs))

    @cached_property
    def ids(self) -> np.ndarray:
        """In rising order."""
        return np.flatnonzero(self._flags)

    def holds(self, chunk_ids: np.ndarray) -> np.ndarray:
        return self._flags.take(chunk_ids, mode="clip")

    def count(self, first_id: int, last_id: int) -> int:
        return int(np.count_nonzero(self._flags[first_id : last_id + 1]))

    @cached_property
    def _size(self) -> int:
        return self.count(0, len(self._flags))

    def __len__(self) -> int:
        return self._size

    def __iter__(self) -> Iterator[int]:
        return iter(self.ids.tolist())

    def __contains__(self, chunk_id: int) -> bool:
        return chunk_id < len(self._flags) and bool(self._flags[chunk_id])

    def __and__(self, other: "ChunkSet") -> "ChunkSet":
        size = min(len(self._flags), len(other._flags))
        return ChunkSet(self._flags[:size] & other._flags[:size])

    def __sub__(self, other: "ChunkSet") -> "ChunkSet":
        flags, size = self._flags.copy(), min(len(self._flags), len(other._flags))
        flags[:size] &= ~other._flags[:size]
        return ChunkSet(flags)


def parse_ids(listed: str | None) -> np.ndarray:
    """From `group_concat`, which hands over many numbers several times as fast as rows do."""
    return np.fromstring(listed or "", np.int64, sep=",")
