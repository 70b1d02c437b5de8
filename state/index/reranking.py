"""A second opinion on the best hits, from the cross-encoder."""

from weakref import WeakKeyDictionary

from ..models.reranker import LazyReranker, Reranker
from ..stores import Stores
from .passages import embedded_text
from .ranking import Hit

DEPTH = 20
LOGIT_WEIGHT = 0.015
"""It is blended in: by itself, the cross-encoder orders texts unlike its training data worse than the hybrid does."""

_rerankers: WeakKeyDictionary[Stores, LazyReranker] = WeakKeyDictionary()


def reranker_of(stores: Stores) -> LazyReranker:
    return _rerankers.setdefault(stores, LazyReranker(stores.paths.root))


def rerank(reranker: Reranker, text: str, hits: list[Hit]) -> list[Hit]:
    """The first hits in a new order. Their scores only rise, so they stay ahead of the rest."""
    head = hits[:DEPTH]
    logits = reranker.logits(text, [embedded_text(hit.passage.context, hit.passage.content) for hit in head]).tolist()
    lowest = min(logits, default=0)
    head = [
        hit._replace(score=hit.score + LOGIT_WEIGHT * (logit - lowest)) for hit, logit in zip(head, logits, strict=True)
    ]
    return sorted(head, key=lambda hit: -hit.score) + hits[DEPTH:]
