"""How near two texts are in meaning. A model is loaded only when a text needs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....config.errors import DropdeskError
from ....config.settings import ENGLISH_MODEL, PARAPHRASE_MODEL
from ....state.stores import Stores

if TYPE_CHECKING:
    import numpy as np

Similarities = Callable[[list[str], list[str]], "np.ndarray | None"]


def similarities(stores: Stores, rows: list[str], columns: list[str], english: bool) -> "np.ndarray | None":
    """Cosines, or None if the model that these texts need cannot be had."""
    from ....state.index.vector_cache import cached_vectors

    # The thresholds suit these two models, so a desk's own model of another kind is not used here.
    name = ENGLISH_MODEL if english and stores.settings.embedding_model == ENGLISH_MODEL else PARAPHRASE_MODEL
    try:
        embedder = stores.embedder(name)
    except DropdeskError:
        return None
    vectors = cached_vectors(stores.database, embedder, [*rows, *columns])
    return vectors[: len(rows)] @ vectors[len(rows) :].T
