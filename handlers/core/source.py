"""What a reader is given."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ...config.settings import Limits, Reading, Settings
from ...state.models.token_counter import TokenBudget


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
