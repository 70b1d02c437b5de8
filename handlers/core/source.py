"""What a reader is given."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ...config.settings import Limits, Reading, Settings
from ...state.models.token_counter import TokenBudget
from .errors import Unfinished

T = TypeVar("T")


@dataclass(frozen=True)
class ReadOptions:
    """The settings that bear on reading."""

    language: str
    reading: Reading
    limits: Limits

    @classmethod
    def of(cls, settings: Settings) -> "ReadOptions":
        return cls(settings.language, settings.reading, settings.limits)


@dataclass(frozen=True)
class Source:
    path: Path
    options: ReadOptions
    carried: Any = None
    """What the last step's `Unfinished` carried, if this read goes on from one."""
    depth: int = 0
    """How many attachments deep this file lies."""
    token_budget: TokenBudget | None = None
    """With this, the worker can cut the document into passages too."""


def read_to_end(read: Callable[[Source], T], source: Source) -> T:
    """The result of `read`, however many steps it takes."""
    while True:
        try:
            return read(source)
        except Unfinished as step:
            source = replace(source, carried=step.carried)
