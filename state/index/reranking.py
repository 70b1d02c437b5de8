"""A second opinion on the best hits, from the cross-encoder."""

import time
from weakref import WeakKeyDictionary

from ...config.settings import Settings
from ..models.reranker import LazyReranker, Reranker
from ..stores import Stores
from .passages import embedded_text
from .ranking import Hit

DEPTH = 20
LOGIT_WEIGHT = 0.015
"""It is blended in: by itself, the cross-encoder orders texts unlike its training data worse than the hybrid does."""


class PassingReranker(LazyReranker):
    """It takes as much memory as the embedder, is needed far less often, and loads in a fraction of a second."""

    _used_at = 0.0

    def get(self, settings: Settings) -> Reranker:
        self._used_at = float("inf")  # it may have to be downloaded first
        try:
            return super().get(settings)
        finally:
            self._used_at = time.monotonic()

    def let_go(self, idle_seconds: float) -> None:
        """A failure is remembered, however."""
        if self._lock.acquire(blocking=False):
            try:
                if not self.has_failed and time.monotonic() - self._used_at >= idle_seconds:
                    self.close()
            finally:
                self._lock.release()


_rerankers: WeakKeyDictionary[Stores, PassingReranker] = WeakKeyDictionary()


def reranker_of(stores: Stores) -> PassingReranker:
    return _rerankers.setdefault(stores, PassingReranker(stores.paths.root))


def rerank(reranker: Reranker, text: str, hits: list[Hit]) -> list[Hit]:
    """The first hits in a new order. Their scores only rise, so they stay ahead of the rest."""
    head = hits[:DEPTH]
    logits = reranker.logits(text, [embedded_text(hit.passage.context, hit.passage.content) for hit in head]).tolist()
    lowest = min(logits, default=0)
    head = [
        hit._replace(score=hit.score + LOGIT_WEIGHT * (logit - lowest)) for hit, logit in zip(head, logits, strict=True)
    ]
    return sorted(head, key=lambda hit: -hit.score) + hits[DEPTH:]
