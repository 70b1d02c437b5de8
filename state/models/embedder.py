"""Texts to unit vectors, and their sizes in the model's tokens."""

import os
import shutil
import threading
import time
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from tokenizers import Tokenizer

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Settings
from . import cache
from .info import ModelInfo, Role
from .runtimes import OnnxRuntime, Runtime, open_runtime, runs_compiled
from .token_counter import TokenBudget, TokenCounter

SMALL_MODEL_BYTES = 25_000_000
"""One of this size loads in a tenth of a second."""
_UNRELATED_QUERIES = ("When is the boiler serviced?", "Who won the chess final?", "How do glaciers move?")
_UNRELATED_PASSAGES = (
    "Simmer the quinces with sugar until they turn red.",
    "The tenant must give three months' notice in writing.",
    "The compiler inlines small functions at this level.",
)


def open_model(
    name: str, role: Role, settings: Settings, desk: Path, heartbeat: Callable[[], None] = lambda: None
) -> tuple[ModelInfo, Tokenizer, Runtime]:
    def attempt(info: ModelInfo) -> tuple[ModelInfo, Tokenizer, Runtime]:
        tokenizer = info.load_tokenizer()
        threads = settings.workers.count or os.cpu_count() or 1
        return info, tokenizer, open_runtime(info, tokenizer, settings.model, threads)

    def prepared() -> ModelInfo:
        info = cache.prepare(name, role, heartbeat)
        return info if runs_compiled(info, settings.model) else cache.with_pytorch_weights(info, name, heartbeat)

    name = cache.resolve(name, desk)
    info = prepared()
    try:
        return attempt(info)
    except Exception:  # a damaged cache; the libraries raise no narrower type
        shutil.rmtree(info.folder, ignore_errors=True)
        return attempt(prepared())


class _Loaded(NamedTuple):
    counter: TokenCounter
    runtime: Runtime


class Embedder:
    def __init__(
        self, settings: Settings, desk: Path, heartbeat: Callable[[], None] = lambda: None, name: str = ""
    ) -> None:
        self.name = name or settings.embedding_model
        self._open = partial(open_model, self.name, "embedder", settings, desk)
        info, tokenizer, runtime = self._open(heartbeat)
        self.info, self.dimension = info, info.dimension
        self._query_prefix = settings.model.query_prefix or info.query_prefix
        self._document_prefix = settings.model.document_prefix or info.document_prefix
        counter = TokenCounter(tokenizer, info.lower_case)
        self._loaded: _Loaded | None = _Loaded(counter, runtime)
        self._lock, self._used_at = threading.Lock(), time.monotonic()
        self.identity = f"{info.identity} {self._document_prefix}".rstrip()
        reserved = tokenizer.num_special_tokens_to_add(False) + self.count_tokens([self._document_prefix])[0]
        self.max_passage_tokens = info.max_tokens - reserved
        self.token_budget = TokenBudget(info, self.max_passage_tokens) if counter.by_word else None
        """None for other tokenizers than BERT's, which may take hundreds of megabytes in each worker."""
        if settings.model.device != "cpu":
            self.embed_query("")  # so that a missing device is one error now, and not one for each file

    def count_tokens(self, texts: Sequence[str], heartbeat: Callable[[], None] = lambda: None) -> list[int]:
        return self.load().counter.count(texts, heartbeat)

    def embed_passages(self, texts: Sequence[str], run: Callable[..., np.ndarray] | None = None) -> np.ndarray:
        """`run` stands in for the model's own `Runtime.run`."""
        return normalised((run or self.load().runtime.run)(list(texts), self._document_prefix))

    def embed_query(self, text: str) -> np.ndarray:
        return normalised(self.load().runtime.run([text], self._query_prefix))[0]

    def calibrate(self, cosines: np.ndarray) -> np.ndarray:
        """Cosines on one scale for all models: 0 for unrelated texts, and 1 for the same text."""
        return (cosines - self._baseline) / (1 - self._baseline)

    @cached_property
    def _baseline(self) -> float:
        """The cosine of unrelated texts: about 0 with MiniLM, but 0.7 with E5."""
        queries = np.array([self.embed_query(query) for query in _UNRELATED_QUERIES])
        return float(np.clip((queries @ self.embed_passages(_UNRELATED_PASSAGES).T).mean(), 0, 0.95))

    @property
    def is_loaded(self) -> bool:
        return self._loaded is not None

    def load(self) -> _Loaded:
        with self._lock:
            if not self._loaded:
                info, tokenizer, runtime = self._open()
                if info.identity != self.info.identity:
                    message = f"The model {self.name} has changed since dropdesk started."
                    raise DropdeskError(message, "Start dropdesk again.", error_type=ErrorType.MODEL)
                self._loaded = _Loaded(TokenCounter(tokenizer, info.lower_case), runtime)
            self._used_at = time.monotonic()
            return self._loaded

    def release_idle(self, idle_seconds: float) -> None:
        """Unload it until its next use. A large one takes longer to load again, and so stays longer."""
        if self._lock.acquire(blocking=False):
            try:
                if self._loaded and isinstance(runtime := self._loaded.runtime, OnnxRuntime):
                    patience = idle_seconds * max(1, runtime.size / SMALL_MODEL_BYTES)
                    self._loaded = None if time.monotonic() - self._used_at >= patience else self._loaded
            finally:
                self._lock.release()

    def close(self) -> None:
        if loaded := self._loaded:
            loaded.runtime.close()


def normalised(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)).astype(np.float32)
