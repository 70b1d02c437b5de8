"""The index of vectors stays level with SQLite, however it is split into shards and whatever becomes of its files."""

import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from dropdesk.state.index import nearest, shard, vector_index
from dropdesk.state.index.chunk_set import ChunkSet
from dropdesk.state.index.collection import stored_vectors
from dropdesk.state.index.vector_cache import prune_vectors
from dropdesk.state.index.vector_index import VectorIndex
from dropdesk.state.models.embedder import normalised

LINUX = sys.platform == "linux"
QUERY = np.ones(8, np.float32)


@pytest.fixture(autouse=True)
def small_shards(monkeypatch):
    monkeypatch.setattr(vector_index, "MAX_SHARD", 40)
    monkeypatch.setattr(vector_index, "BATCH", 10)
    for module in (shard, nearest):
        monkeypatch.setattr(module, "EXACT_BELOW", 10)


@pytest.fixture
def path(tmp_path):
    return tmp_path / os.fsdecode(b"caf\xe9" if LINUX else b"a") / "index.usearch"


def opened(library, path, owner=True):
    index = VectorIndex(library.database, path, "toy", 8)
    index.load(owner)
    return index


def fill(library, numbers):
    for number in numbers:
        library.put(number, [f"note {library.chance.random()}" for _ in range(30)])
    library.embed()


def embedded(library):
    return library.database.column("SELECT chunk_id FROM chunk_embeddings ORDER BY 1")


def test_it_follows_edits_late_vectors_pruning_and_restarts(library, path):
    database, chance, index = library.database, random.Random(1), opened(library, path)
    steps = [library.put] * 3 + [library.remove, lambda _: library.embed(0.5), lambda _: library.embed()]
    steps += [lambda _: index.compact(), lambda _: index.save(), lambda _: index.release_idle(0)]
    steps.append(lambda _: prune_vectors(database, path.parent))
    most_files = 0
    for _ in range(150):
        chance.choice(steps)(chance.randint(1, 6))
        if chance.random() < 0.1:
            index = opened(library, path)
        if chance.random() < 0.7:
            index.sync()
            ids, expected = stored_vectors(database, range(5000))
            rough_ids, rough = index.quantised_vectors(range(5000))
            assert rough_ids == ids and len(index) == len(ids)
            assert not ids or np.allclose(rough, normalised(expected), atol=0.02)
            most_files = max(most_files, len(list(path.parent.glob("*"))))
    assert most_files > 2


@pytest.mark.parametrize("max_fetched", [5, 5000])
@pytest.mark.parametrize("passing", [None, range(0, 300, 2), range(100, 200), range(0, 300, 20), [], [9999]])
def test_the_nearest_are_found_across_shards_and_behind_any_filter(library, path, monkeypatch, passing, max_fetched):
    monkeypatch.setattr(nearest, "MAX_FETCHED", max_fetched)
    fill(library, range(1, 11))
    index = opened(library, path)
    index.sync()
    library.remove(2)
    ids, vectors = stored_vectors(library.database, range(999) if passing is None else passing)
    for query in normalised(np.random.default_rng(0).standard_normal((5, 8))):
        found = index.nearest(query, 12, None if passing is None else ChunkSet.of(passing))
        cosines = dict(zip(ids, normalised(vectors) @ query, strict=True)) if ids else {}
        best = sorted(cosines.values(), reverse=True)[:12]
        assert sorted(map(cosines.__getitem__, found), reverse=True) == pytest.approx(best, abs=0.02)
        assert len(set(found)) == len(found)


def test_a_filter_that_is_used_again_sees_what_has_changed_since(library, path):
    fill(library, [1, 2])
    index, among = opened(library, path), ChunkSet.of([1, 2, 31, 61])
    assert sorted(index.nearest(QUERY, 9, among)) == [1, 2, 31]
    library.remove(1)
    fill(library, [3])
    assert sorted(index.nearest(QUERY, 9, among)) == [31, 61]


def spoil(file):
    file.unlink()
    file.write_bytes(b"junk")


@pytest.mark.parametrize("mishap", [lambda _: None, Path.unlink, spoil])
@pytest.mark.parametrize("pattern", ["index.usearch", "index-*"])
@pytest.mark.parametrize("restart", [False, True])
def test_it_comes_back_whatever_became_of_a_file(library, path, mishap, pattern, restart):
    fill(library, [1, 2])
    index = opened(library, path)
    index.sync()
    index.save()
    index.release_idle(idle_seconds=0)
    mishap(next(path.parent.glob(pattern)))
    fill(library, [3])
    index = opened(library, path) if restart else index
    assert sorted(index.nearest(QUERY, 100, None)) == embedded(library)
    index.save()
    if mishap is spoil and not restart:  # it is noticed at the next start
        (index := opened(library, path)).sync()
        index.save()
    reopened = VectorIndex(library.database, path, "toy", 8)
    assert reopened.load(owner=False) and not reopened.differences()


def test_a_save_leaves_sealed_shards_alone_and_compacting_rewrites_only_those_that_lost_a_vector(library, path):
    def sealed():
        index.sync()
        index.save()
        return {file.name: file.stat().st_ino for file in path.parent.glob("index-*")}

    fill(library, range(1, 6))
    index = opened(library, path)
    gone = index.sync() or index._shards[0].vectors(np.array([1])).tobytes()
    before = sealed()
    library.remove(1)
    assert len(before) == 3 and sealed() == before
    assert any(gone in file.read_bytes() for file in path.parent.iterdir())
    index.compact()
    assert len(sealed().items() & before.items()) == 2
    assert not any(gone in file.read_bytes() for file in path.parent.iterdir())
    assert sorted(index.nearest(QUERY, 200, None)) == embedded(library)


def test_a_vector_that_two_files_hold_after_a_crash_counts_once(library, path):
    fill(library, [1])
    index, key = opened(library, path), "index_digests"
    index.sync()
    index.save()
    earlier, digest = path.read_bytes(), library.database.meta(key)
    fill(library, [2])
    index.sync()
    index.save()
    path.unlink()
    path.write_bytes(earlier)
    library.database.set_meta(key, f"{library.database.meta(key)} {digest}")
    assert sorted(opened(library, path).nearest(QUERY, 200, None)) == embedded(library)


def test_a_reader_writes_no_file(library, path):
    fill(library, [1, 2, 3])
    assert len(opened(library, path, owner=False).nearest(QUERY, 200, None)) == 90 and not path.parent.exists()


def test_int8_vectors_hardly_change_a_cosine():
    vectors, keys = normalised(np.random.default_rng(0).standard_normal((200, 384), np.float32)), np.arange(200)
    (one := shard.Shard(384)).add(keys, vectors)
    errors = (normalised(one.vectors(keys).astype(np.float32)) - vectors) @ vectors.T
    assert np.abs(errors).mean() < 0.0005
