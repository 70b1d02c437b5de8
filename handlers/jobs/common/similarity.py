"""How near two texts are in meaning, and whether one follows from the other. Models load when a text needs them."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from ....config.errors import DropdeskError
from ....config.settings import ENGLISH_MODEL, PARAPHRASE_MODEL
from ....state.stores import Stores
from .labeller import Labeller, Model

if TYPE_CHECKING:
    import numpy as np

    from ....state.models.embedder import Embedder

Similarities = Callable[[list[str], list[str]], "np.ndarray | None"]
Entailments = Callable[[list[tuple[str, str]]], "list[float] | None"]

MAX_VERDICTS = 10_000
_VERDICTS: dict[tuple[str, tuple[str, str]], float | None] = {}
"""A changed phone number renews every letter, and would cost seconds of the verifier's time for each."""


def similarities(stores: Stores, rows: list[str], columns: list[str], english: bool) -> "np.ndarray | None":
    """Cosines, or None if the model that these texts need cannot be had."""
    from ....state.index.vector_cache import cached_vectors

    if not (embedder := _embedder(stores, english)):
        return None
    vectors = cached_vectors(stores.database, embedder, [*rows, *columns])
    return vectors[: len(rows)] @ vectors[len(rows) :].T


def labeller_for(stores: Stores, language: str) -> Labeller:
    def load() -> Model | None:
        embedder = _embedder(stores, language == "en")
        return embedder and Model(embedder.name, embedder.embed_passages)

    return Labeller(load)


def _embedder(stores: Stores, english: bool) -> "Embedder | None":
    # The thresholds and weights suit these two models, so a desk's own model of another kind is not used here.
    name = ENGLISH_MODEL if english and stores.settings.embedding_model == ENGLISH_MODEL else PARAPHRASE_MODEL
    try:
        return stores.embedder(name)
    except DropdeskError:
        return None


def entailments(stores: Stores, pairs: list[tuple[str, str]]) -> list[float] | None:
    """The verifier's log odds that each second text follows from the first, or None if it cannot be had."""
    name = stores.settings.model.verifier
    known = {pair: _VERDICTS.get((name, pair)) for pair in pairs}
    if unknown := [pair for pair, logit in known.items() if logit is None]:
        try:
            known.update(zip(unknown, stores.verifier.get(stores.settings).entailments(unknown).tolist(), strict=True))
        except DropdeskError:
            return None
        if len(_VERDICTS) > MAX_VERDICTS:
            _VERDICTS.clear()
        _VERDICTS.update(((name, pair), known[pair]) for pair in unknown)
    return [known[pair] or 0.0 for pair in pairs]
