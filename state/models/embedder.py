"""Texts to unit vectors, and their sizes in the model's tokens."""

import os
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np
from tokenizers import Tokenizer

from ...config.settings import Settings
from . import cache
from .cache import Card, Role
from .counting import Ruler, TokenCounter
from .runtimes import Runtime, load_tokenizer, open_runtime, runs_compiled


def open_model(
    name: str, role: Role, settings: Settings, desk: Path, meanwhile: Callable[[], None] = lambda: None
) -> tuple[Card, Tokenizer, Runtime]:
    def attempt(card: Card) -> tuple[Card, Tokenizer, Runtime]:
        tokenizer = load_tokenizer(card)
        threads = settings.workers.count or os.cpu_count() or 1
        if not runs_compiled(card, settings.model):
            os.stat(card.source)  # the hub's cache may have been cleared since
        return card, tokenizer, open_runtime(card, tokenizer, settings.model, threads)

    name = cache.resolve(name, desk)
    card = cache.prepare(name, role, meanwhile)
    try:
        return attempt(card)
    except Exception:  # a damaged cache; the libraries raise no narrower type
        cache.discard(card)
        return attempt(cache.prepare(name, role, meanwhile))


class Embedder:
    def __init__(self, settings: Settings, desk: Path, meanwhile: Callable[[], None] = lambda: None) -> None:
        card, self._tokenizer, self._runtime = open_model(
            settings.embedding_model, "embedder", settings, desk, meanwhile
        )
        self.card = card
        self._query_prefix = settings.model.query_prefix or card.query_prefix
        self._document_prefix = settings.model.document_prefix or card.document_prefix
        self._counter = TokenCounter(self._tokenizer, card.lower_case)
        self.identity = f"{card.identity} {self._document_prefix}".rstrip()
        self.dimension = card.dimension
        reserved = self._tokenizer.num_special_tokens_to_add(False) + self.count_tokens([self._document_prefix])[0]
        self.room = card.max_tokens - reserved
        """How many tokens a passage may have."""
        self.ruler = (
            Ruler(card.folder / "tokenizer.json", card.lower_case, self.room) if self._counter.by_word else None
        )
        """None for other tokenizers than BERT's, which may take hundreds of megabytes in each worker."""
        if settings.model.device != "cpu":
            self.embed_query("")  # so that a missing device is one error now, and not one for each file

    def count_tokens(self, texts: Sequence[str], meanwhile: Callable[[], None] = lambda: None) -> list[int]:
        return self._counter.count(texts, meanwhile)

    def embed_passages(self, texts: Sequence[str], run: Callable[..., np.ndarray] | None = None) -> np.ndarray:
        """`run` stands in for the model's own `Runtime.run`."""
        return _unit((run or self._runtime.run)(list(texts), self._document_prefix))

    def embed_query(self, text: str) -> np.ndarray:
        return _unit(self._runtime.run([text], self._query_prefix))[0]

    def close(self) -> None:
        self._runtime.close()


def _unit(vectors: np.ndarray) -> np.ndarray:
    return (vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-12)).astype(np.float32)
