"""The short way to a chunk's vector leads where the long way does."""

import random

import numpy as np
from dropdesk.state.index.vectors import VectorIndex, stored_vectors
from libraries import Library


def test_they_follow_edits_late_vectors_and_pruning(tmp_path):
    library, chance = Library(tmp_path / "dropdesk.db"), random.Random(1)
    database = library.database
    database.set_meta("model", "toy")
    index = VectorIndex(database, tmp_path / "index.usearch", "toy", 8)

    def embed_some(_):
        for text_hash in database.column("SELECT text_hash FROM chunks"):
            if chance.random() < 0.5:
                row = text_hash, np.array([chance.random() for _ in range(8)], np.float32).tobytes()
                database.write("INSERT OR IGNORE INTO vectors (model, text_hash, embedding) VALUES ('toy', ?, ?)", row)

    def prune(_):  # after which rows' ids are used again
        database.write("DELETE FROM vectors WHERE text_hash NOT IN (SELECT text_hash FROM chunks)")

    steps, seen = [library.put, library.put, library.remove, embed_some, prune, lambda _: index.rebuild()], 0
    for _ in range(80):
        chance.choice(steps)(chance.randint(1, 4))
        if chance.random() < 0.7:
            index.catch_up()
            wanted = chance.sample(range(1000), 700)
            (ids, vectors), (expected_ids, expected) = index.rows.vectors(wanted), stored_vectors(database, wanted)
            assert ids == expected_ids and np.array_equal(vectors, expected)
            assert len(index) == len(index.rows.chunk_ids())
            seen += len(ids)
    assert seen
    database.close()
