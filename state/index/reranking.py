"""A cross-encoder: it reads a query and a text together, and says how well the one answers the other."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Settings
from ..models.embedder import open_model
from .passages import embedded_text
from .ranking import Hit
from .stop_words import is_english_only

DEPTH = 20
LOGIT_WEIGHT = 0.015
"""It is blended in: by itself, the cross-encoder orders texts unlike its training data worse than the hybrid does."""


class Reranker:
    def __init__(self, settings: Settings, desk: Path) -> None:
        if not settings.model.reranker:
            raise DropdeskError("`model.reranker` is empty.", "Name a cross-encoder there.", error_type=ErrorType.MODEL)
        _, tokenizer, self._runtime = open_model(settings.model.reranker, "reranker", settings, desk)
        self.english_only = is_english_only(tokenizer)

    def reads(self, *languages: str) -> bool:
        return not self.english_only or all(language == "en" for language in languages)

    def logits(self, query: str, texts: Sequence[str]) -> np.ndarray:
        """Above 0, a text more likely answers the query than not."""
        return self._runtime.run([(query, text) for text in texts])[:, -1] if texts else np.zeros(0, np.float32)

    def close(self) -> None:
        self._runtime.close()


def rerank(reranker: Reranker, text: str, hits: list[Hit]) -> list[Hit]:
    """The first hits in a new order. Their scores only rise, so they stay ahead of the rest."""
    head = hits[:DEPTH]
    logits = reranker.logits(text, [embedded_text(hit.passage.context, hit.passage.content) for hit in head]).tolist()
    lowest = min(logits, default=0)
    head = [
        hit._replace(score=hit.score + LOGIT_WEIGHT * (logit - lowest)) for hit, logit in zip(head, logits, strict=True)
    ]
    return sorted(head, key=lambda hit: -hit.score) + hits[DEPTH:]
