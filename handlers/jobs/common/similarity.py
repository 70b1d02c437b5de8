"""How near two texts are in meaning. A model is loaded only when a text needs it."""

import threading
import time
from collections.abc import Callable
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from ....config.errors import DropdeskError
from ....config.logs import log
from ....config.settings import ENGLISH_MODEL, MULTILINGUAL_MODEL
from ....state.stores import Stores

if TYPE_CHECKING:
    import numpy as np

    from ....state.models.embedder import Embedder

Similarities = Callable[[list[str], list[str]], "np.ndarray | None"]
RETRY_SECONDS = 600
REMEMBERED = 5000


class Meanings:
    def __init__(self) -> None:
        self._multilingual: Embedder | None = None
        self._failed_at: float | None = None
        self._vectors: dict[tuple[str, str], np.ndarray] = {}
        self._loading = threading.Lock()

    def similarities(self, stores: Stores, rows: list[str], columns: list[str], english: bool) -> "np.ndarray | None":
        """Cosines, or None if the model that these texts need cannot be had."""
        import numpy as np

        if not (embedder := self._embedder(stores, english)):
            return None
        if len(self._vectors) > REMEMBERED:
            self._vectors = {}
        known = self._vectors
        if fresh := [text for text in dict.fromkeys([*rows, *columns]) if (embedder.identity, text) not in known]:
            known.update(
                zip(((embedder.identity, text) for text in fresh), embedder.embed_passages(fresh), strict=True)
            )
        left, right = (np.array([known[embedder.identity, text] for text in texts]) for texts in (rows, columns))
        return left @ right.T

    def _embedder(self, stores: Stores, english: bool) -> "Embedder | None":
        from ....state.models.embedder import Embedder

        settings = stores.settings
        # The thresholds suit these two models, so a desk's own model of another kind is not used here.
        if settings.embedding_model == MULTILINGUAL_MODEL or (english and settings.embedding_model == ENGLISH_MODEL):
            return stores.vectors().embedder
        with self._loading:
            is_due = self._failed_at is None or time.monotonic() - self._failed_at > RETRY_SECONDS
            if not self._multilingual and is_due:
                model = type(settings.model)(embedding=MULTILINGUAL_MODEL, runtime=settings.model.runtime)
                try:
                    self._multilingual = Embedder(settings.model_copy(update={"model": model}), stores.paths.root)
                except (DropdeskError, OSError) as error:
                    self._failed_at = time.monotonic()
                    log.warning("model_unavailable", model=MULTILINGUAL_MODEL, message=str(error))
            return self._multilingual


_BY_DESK: "WeakKeyDictionary[Stores, Meanings]" = WeakKeyDictionary()


def similarities(stores: Stores, rows: list[str], columns: list[str], english: bool) -> "np.ndarray | None":
    return _BY_DESK.setdefault(stores, Meanings()).similarities(stores, rows, columns, english)
