"""A text is embedded once for each model, and its vector is kept for as long as something needs it."""

import numpy as np
import pytest
from dropdesk.state.index.vector_cache import BATCH, cached_vectors, prune_vectors


class CountingModel:
    dimension = 2

    def __init__(self, identity="toy"):
        self.identity, self.embedded = identity, []

    def embed_passages(self, texts):
        self.embedded += texts
        return np.array([[len(text), len(self.identity)] for text in texts], np.float32)


def test_only_unknown_texts_are_embedded_and_no_other_model_reuses_them(library):
    model, other = CountingModel(), CountingModel("toy passage:")
    assert cached_vectors(library.database, model, ["a", "bb", "a"]).tolist() == [[1, 3], [2, 3], [1, 3]]
    assert cached_vectors(library.database, model, ["ccc", "bb"]).tolist() == [[3, 3], [2, 3]]
    assert cached_vectors(library.database, other, ["a"]).tolist() == [[1, 12]]
    assert cached_vectors(library.database, model, []).shape == (0, 2)
    assert (model.embedded, other.embedded) == (["a", "bb", "ccc"], ["a"])


def test_a_stop_keeps_what_was_embedded(library):
    def stop_after_a_batch():
        if library.database.value("SELECT count(*) FROM vectors"):
            raise InterruptedError

    texts, model = ["x" * length for length in range(5 * BATCH)], CountingModel()
    with pytest.raises(InterruptedError):
        cached_vectors(library.database, CountingModel(), texts, None, 2, stop_after_a_batch)
    assert cached_vectors(library.database, model, texts, None, 2)[:, 0].tolist() == list(range(len(texts)))
    assert sorted(model.embedded) == texts[BATCH:]


def test_pruning_spares_what_a_chunk_or_a_present_source_needs(library, tmp_path):
    database, model = library.database, CountingModel()
    library.put(1, ["chunk"])
    uses = [
        ("kept", ["former", "own"]),
        ("kept", ["own", "shared"]),
        ("gone", ["shared", "lost"]),
        (None, ["chunk", "x"]),
    ]
    for source, texts in uses:
        cached_vectors(database, model, texts, source)
    cached_vectors(database, CountingModel("other"), ["own", "chunk"])
    cached_vectors(database, CountingModel("next"), ["chunk"])
    (tmp_path / "kept").touch()
    assert prune_vectors(database, tmp_path, "next") == 4
    assert database.column("SELECT model FROM vectors WHERE model != 'toy' ORDER BY 1") == ["next", "other"]
    model.embedded.clear()
    cached_vectors(database, model, ["former", "own", "shared", "lost", "chunk", "x"])
    assert model.embedded == ["former", "lost", "x"]
