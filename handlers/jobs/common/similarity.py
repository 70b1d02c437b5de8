"""How near two texts are in meaning. A model is loaded only when a text needs it."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....config.errors import DropdeskError
from ....config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL, Model
from ....state.stores import Stores

if TYPE_CHECKING:
    import numpy as np

Similarities = Callable[[list[str], list[str]], "np.ndarray | None"]


def similarities(stores: Stores, rows: list[str], columns: list[str], english: bool) -> "np.ndarray | None":
    """Cosines, or None if the model that these texts need cannot be had."""
    from ....state.index.vector_cache import cached_vectors

    settings = stores.settings
    # The thresholds suit these two models, so a desk's own model of another kind is not used here.
    if settings.embedding_model == MULTILINGUAL_MODEL or (english and settings.embedding_model == ENGLISH_MODEL):
        embedder = stores.vectors().embedder
    else:
        model = Model(embedding=MULTILINGUAL_MODEL, runtime=settings.model.runtime)
        try:
            embedder = stores.second_embedder.get(settings.model_copy(update={"model": model}))
        except DropdeskError:
            return None
    vectors = cached_vectors(stores.database, embedder, [*rows, *columns])
    return vectors[: len(rows)] @ vectors[len(rows) :].T
