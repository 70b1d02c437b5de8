"""The index of vectors stays in sync with SQLite, by its short ways too."""

import os
import random
import sys
from pathlib import Path

import numpy as np
import pytest
from dropdesk.state.index.collection import stored_vectors
from dropdesk.state.index.vector_cache import prune_vectors
from dropdesk.state.index.vector_index import VectorIndex

LINUX = sys.platform == "linux"


def test_they_follow_edits_late_vectors_and_pruning(library, tmp_path):
    database, chance = library.database, random.Random(1)
    index = VectorIndex(database, tmp_path / "index.usearch", "toy", 8)
    steps = [library.put, library.put, library.remove, lambda _: library.embed(0.5), lambda _: index.compact()]
    steps.append(lambda _: prune_vectors(database, tmp_path))  # after which rows' ids are used again
    seen = 0
    for _ in range(80):
        chance.choice(steps)(chance.randint(1, 4))
        if chance.random() < 0.7:
            index.sync()
            wanted = chance.sample(range(1000), 700)
            (ids, vectors), (expected_ids, expected) = index.rows.vectors(wanted), stored_vectors(database, wanted)
            assert ids == expected_ids and np.array_equal(vectors, expected)
            assert len(index) == len(index.rows.chunk_ids())
            rough_ids, rough = index.quantised_vectors([*ids, 5000])
            assert rough_ids == ids
            if ids:
                assert np.allclose(rough, expected / np.linalg.norm(expected, axis=1, keepdims=True), atol=0.02)
            seen += len(ids)
    assert seen


@pytest.mark.parametrize("mishap", [lambda _: None, Path.unlink, lambda path: path.write_bytes(b"junk")])
@pytest.mark.parametrize("edited", [False, True])
def test_an_unloaded_index_comes_back_whatever_became_of_its_file(library, tmp_path, monkeypatch, mishap, edited):
    monkeypatch.setattr("dropdesk.state.index.vector_index.EXACT_BELOW", 10)
    database, path = library.database, tmp_path / os.fsdecode(b"caf\xe9" if LINUX else b"a") / "index"
    for number in (1, 2):
        library.put(number)
    library.embed()
    index = VectorIndex(database, path, "toy", 8)
    index.sync()
    index.save()
    index.release_idle(idle_seconds=0)
    assert (len(index._index), len(index)) == (0, 60)
    mishap(path)
    if edited:
        library.remove(1)
        index.sync()
    index.save()
    assert sorted(index.nearest(np.ones(8, np.float32), 100, None)) == database.column(
        "SELECT id FROM chunks ORDER BY 1"
    )
    index.save()
    reopened = VectorIndex(database, path, "toy", 8)
    reopened.load(owner=False)
    assert not reopened.unsaved and not reopened.differences()
