"""A cross-encoder: it reads a query and a text together, and says how well the one answers the other."""

import threading
import time
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from ...config.errors import DropdeskError, ErrorType
from ...config.logs import log
from ...config.settings import Settings
from ..models.embedder import open_model
from .passages import embedded_text
from .ranking import Hit
from .stop_words import is_english_only

DEPTH = 20
LOGIT_WEIGHT = 0.015
"""It is blended in: by itself, the cross-encoder orders texts unlike its training data worse than the hybrid does."""
RETRY_SECONDS = 600
"""After a failure to get the model. Without a network, each try would hold up a question for seconds."""


class Reranker:
    def __init__(self, settings: Settings, desk: Path) -> None:
        _, tokenizer, self._runtime = open_model(settings.model.reranker, "reranker", settings, desk)
        self.english_only = is_english_only(tokenizer)

    def reads(self, *languages: str) -> bool:
        return not self.english_only or all(language == "en" for language in languages)

    def logits(self, query: str, texts: Sequence[str]) -> np.ndarray:
        """Above 0, a text more likely answers the query than not."""
        return self._runtime.run([(query, text) for text in texts])[:, -1] if texts else np.zeros(0, np.float32)

    def close(self) -> None:
        self._runtime.close()


class LazyReranker:
    """The model that the settings name, loaded when needed.

    It takes as much memory as the embedder, loads in a fraction of a second, and plain searches do without it.
    """

    def __init__(self, desk: Path) -> None:
        self._desk = desk
        self._lock = threading.Lock()
        self._choice: tuple[str, ...] | None = None
        self._outcome: Reranker | DropdeskError | None = None
        self._retry_at = self._used_at = 0.0

    def get(self, settings: Settings) -> Reranker:
        """Raises a `DropdeskError` that says why, if there is none to be had."""
        if not settings.model.reranker:
            raise DropdeskError("`model.reranker` is empty.", "Name a cross-encoder there.", error_type=ErrorType.MODEL)
        choice = (settings.model.reranker, settings.model.runtime, settings.model.device)
        with self._lock:
            if choice != self._choice or (self.has_failed and time.monotonic() > self._retry_at):
                self.close()
                try:
                    self._outcome = Reranker(settings, self._desk)
                except DropdeskError as error:
                    log.warning("reranker_missing", message=error.message)
                    self._outcome, self._retry_at = error, time.monotonic() + RETRY_SECONDS
                self._choice = choice
            self._used_at = time.monotonic()
            if isinstance(self._outcome, DropdeskError):
                raise self._outcome.with_traceback(None)
            assert self._outcome
            return self._outcome

    @property
    def has_failed(self) -> bool:
        return isinstance(self._outcome, DropdeskError)

    def release_idle(self, idle_seconds: float) -> None:
        """Free the model if it has not been used for so long. A failure is remembered, however."""
        if self._lock.acquire(blocking=False):
            try:
                if not self.has_failed and time.monotonic() - self._used_at >= idle_seconds:
                    self.close()
            finally:
                self._lock.release()

    def close(self) -> None:
        if isinstance(self._outcome, Reranker):
            self._outcome.close()
        self._choice = self._outcome = None


def rerank(reranker: Reranker, text: str, hits: list[Hit]) -> list[Hit]:
    """The first hits in a new order. Their scores only rise, so they stay ahead of the rest."""
    head = hits[:DEPTH]
    logits = reranker.logits(text, [embedded_text(hit.passage.context, hit.passage.content) for hit in head]).tolist()
    lowest = min(logits, default=0)
    head = [
        hit._replace(score=hit.score + LOGIT_WEIGHT * (logit - lowest)) for hit, logit in zip(head, logits, strict=True)
    ]
    return sorted(head, key=lambda hit: -hit.score) + hits[DEPTH:]
