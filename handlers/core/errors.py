"""The two ways in which work on one file ends without a result, and when a failure is tried again."""

import time
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from ...config.errors import ErrorType


class FileFault(Exception):
    """This file cannot be handled. Whoever reports the fault adds the file's name.

    `cause` completes the sentence "report.pdf …", and `advice` is a sentence that says what to do. A `passing` fault
    is tried again after a wait; any other only when the file changes, or one of the stamp's factors in `depends_on`.
    """

    def __init__(
        self, error_type: ErrorType, cause: str, advice: str, depends_on: Iterable[str] = (), passing: bool = False
    ) -> None:
        super().__init__(cause)
        self.error_type = error_type
        self.cause = cause
        self.advice = advice
        self.depends_on = set(depends_on)
        self.passing = passing

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.error_type, self.cause, self.advice, self.depends_on, self.passing)


def check_size(size: int, limit_mb: float, advice: str = "Split it, or raise limits.file_mb.") -> None:
    if size > limit_mb * 2**20:
        cause = f"is {size / 2**20:,.1f} MB, over the limit of {limit_mb:g} MB"
        raise FileFault(ErrorType.OVERSIZE, cause, advice, ["limits.file_mb"])


class Unfinished(Exception):
    """Slow work (OCR) did one step. Call again with `carried`, which is picklable, to go on.

    Each step is a task of its own, so a long scan meets no time limit and other files get their turn in between.
    `interim` is the caller's result without the slow part, if it has asked for one.
    """

    def __init__(self, carried: Any, done: int, total: int, interim: Any = None) -> None:
        super().__init__(carried, done, total, interim)
        self.interim = interim
        self.carried = carried
        self.done = done
        self.total = total


class RetryPolicy(NamedTuple):
    waits: Sequence[float] = ()
    """The seconds to wait after the first failure, after the second, and so on."""
    repeats: bool = False
    """Whether the last wait repeats. If not, the failure after it stands."""

    def next_time(self, failures: int) -> float | None:
        if failures > len(self.waits) and not self.repeats:
            return None
        return time.time() + self.waits[min(max(failures, 1), len(self.waits)) - 1]
