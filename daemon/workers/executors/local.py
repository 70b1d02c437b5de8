"""This machine's cores: a worker process for each slot, and the model in the daemon's own threads."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, TypeVar

from ....handlers.core.source import Source
from ....state.stores import Stores
from ...runtime.priorities import all_cores, allowed_cores
from ..worker import Worker

if TYPE_CHECKING:
    import numpy as np

    from ....state.models.embedder import Embedder

T = TypeVar("T")


class Unreachable(Exception):
    """The executor could not do the work, through no fault of the file."""


class LocalPool:
    def __init__(self, stores: Stores, heartbeat: Callable[[], None]) -> None:
        self._stores = stores
        self.workers = [Worker(heartbeat) for _ in range(all_cores())]
        """By slot. Each starts its process when it is first needed."""

    @property
    def slots(self) -> int:
        return allowed_cores(self._stores.settings)

    @property
    def batch(self) -> int:
        """Passages to embed in one step. A fresh drop, a pause and a stop each wait for at most one."""
        return 4 if self._stores.settings.model.device == "cpu" else 64

    def extract(self, slot: int, extract: Callable[[Source], T], source: Source) -> T:
        if slot >= len(self.workers):  # a slot of the cluster, which has just gone
            raise Unreachable
        return self.workers[slot].run(extract, source)

    def embed(self, embedder: "Embedder", texts: Sequence[str]) -> "np.ndarray":
        return embedder.embed_passages(texts)

    def close_idle(self, slot: int) -> None:
        if slot < len(self.workers):
            self.workers[slot].close()
