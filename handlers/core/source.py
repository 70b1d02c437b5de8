"""A file as a reader is given it."""

import os
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

from ...config.settings import Limits, Reading, Settings
from ...state.models.token_counter import TokenBudget
from .errors import Unfinished

T = TypeVar("T")
_DATALESS = 0x40000000  # macOS marks an online-only file so
_INLINE_BYTES = 4096  # some file systems keep a smaller file in its inode, with no blocks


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
    wants_interim: bool = False
    """Whether the caller has use for `Unfinished.interim`."""


def read_to_end(read: Callable[[Source], T], source: Source) -> T:
    """The result of `read`, however many steps it takes."""
    while True:
        try:
            return read(source)
        except Unfinished as step:
            source = replace(source, carried=step.carried)


def is_placeholder(status: os.stat_result) -> bool:
    """Whether a file is online-only: a cloud drive lists it, and downloads it as soon as it is opened."""
    return bool(getattr(status, "st_flags", 0) & _DATALESS) or (status.st_size > _INLINE_BYTES and not status.st_blocks)
