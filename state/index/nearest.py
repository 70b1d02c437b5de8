"""Find a query's nearest chunks in several shards, among those that pass a filter. usearch itself cannot filter.

Queries are in int8, as the shards' vectors are.
"""

from collections.abc import Sequence
from math import ceil

import numpy as np

from ..models.native import import_numkong
from .chunk_set import ChunkSet
from .shard import EXACT_BELOW, Neighbours, Shard

MAX_COMPARED = 150_000
MIN_SHARE_SEARCHED = 0.25
"""A filter that passes less of the library is met by comparing all that it passes, unless those are too many."""
SLACK = 2
"""A shard is first asked for so many times its even share of the neighbours."""
MAX_FETCHED = 5000
BATCH = 5000


class Comparison:
    """The vectors of some chunks side by side. Gathering them takes fifty times as long as comparing them all."""

    def __init__(self, shards: Sequence[Shard], among: ChunkSet, dimension: int) -> None:
        self.among = among
        self._keys, self._vectors = gather(shards, among.ids, dimension)

    def nearest(self, vector: np.ndarray, limit: int) -> Neighbours:
        if not len(self._keys):
            return Neighbours(self._keys, np.zeros(0))
        distances = np.asarray(import_numkong().angular(self._vectors, vector)).reshape(-1)
        return _best([Neighbours(self._keys, distances)], limit)


def suits_comparison(among: ChunkSet, size: int) -> bool:
    return len(among) < EXACT_BELOW or len(among) < min(MAX_COMPARED, MIN_SHARE_SEARCHED * size)


def gather(shards: Sequence[Shard], keys: np.ndarray, dimension: int) -> tuple[np.ndarray, np.ndarray]:
    """Those of the keys that a shard holds, in their order, and their vectors in int8."""
    held = [np.flatnonzero(shard.holds(keys)) for shard in shards]
    places = np.sort(np.concatenate(held))
    vectors = np.empty((len(places), dimension), np.int8)
    for shard, own in zip(shards, held, strict=True):
        for part in (own[at : at + BATCH] for at in range(0, len(own), BATCH)):
            vectors[places.searchsorted(part)] = shard.vectors(keys[part])
    return keys[places], vectors


def search(shards: Sequence[Shard], vector: np.ndarray, limit: int, among: ChunkSet | None) -> Neighbours:
    """Each shard is asked for a few, and for more while it may have some that are nearer than the last that counts."""
    shards = [shard for shard in shards if len(shard)]
    size = sum(map(len, shards))
    wanted = limit if among is None else limit * size / min(len(among), size or 1)
    counts = {shard: ceil(wanted * min(1, SLACK * len(shard) / size)) for shard in shards}
    found: dict[Shard, tuple[Neighbours, float]] = {}
    while True:
        found |= {shard: _passing(shard, vector, count, among, limit) for shard, count in counts.items()}
        best = _best([neighbours for neighbours, _ in found.values()], limit)
        needed = best.distances.max() if len(best.keys) == limit else np.inf
        if not (counts := {shard: 4 * count for shard, count in counts.items() if found[shard][1] < needed}):
            return best


def _passing(
    shard: Shard, vector: np.ndarray, count: int, among: ChunkSet | None, limit: int
) -> tuple[Neighbours, float]:
    if among is not None and count > MAX_FETCHED:  # what passes lies far from the query
        return Comparison([shard], among, len(vector)).nearest(vector, limit), np.inf
    (keys, distances), reach = shard.nearest(vector, count)
    passes = slice(None) if among is None else among.holds(keys)
    return Neighbours(keys[passes], distances[passes]), reach


def _best(parts: Sequence[Neighbours], limit: int) -> Neighbours:
    if not parts:
        return Neighbours(np.zeros(0, np.int64), np.zeros(0))
    keys, distances = (np.concatenate(column) for column in zip(*parts, strict=True))
    places = np.argpartition(distances, limit)[:limit] if len(keys) > limit else slice(None)
    return Neighbours(keys[places], distances[places])
