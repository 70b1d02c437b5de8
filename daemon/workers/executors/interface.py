"""What the dispatcher and the embedding threads ask of whatever does their heavy work."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Protocol, TypeVar

from ....handlers.core.source import Source

if TYPE_CHECKING:
    import numpy as np

    from ....state.models.embedder import Embedder

T = TypeVar("T")


class Unreachable(Exception):
    """The executor could not do the work, through no fault of the file."""


class Executor(Protocol):
    @property
    def slots(self) -> int:
        """How many files it reads at once, and how many batches it embeds."""
        ...

    @property
    def batch(self) -> int:
        """Passages to embed in one step. A fresh drop, a pause and a stop each wait for at most one."""
        ...

    def extract(self, slot: int, extract: Callable[[Source], T], source: Source) -> T:
        """As `Worker.run`, and may raise `Unreachable`."""
        ...

    def embed(self, embedder: "Embedder", texts: Sequence[str]) -> "np.ndarray": ...
