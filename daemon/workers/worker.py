"""Run a handler's `extract` in a child process, under the limits on time and memory."""

import contextlib
import gc
import logging
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, TypeVar

from ...config.child_process import Child, ChildDied
from ...config.errors import ErrorType
from ...handlers.core.errors import FileFault, Unfinished

if TYPE_CHECKING:
    from ...handlers.core.source import Source

T = TypeVar("T")
MAX_TASKS = 2000
MAX_IDLE_MB = 300
"""A worker that has grown past this is replaced after its task: parsers seldom give memory back."""


class Worker:
    def __init__(self, heartbeat: Callable[[], None] = lambda: None) -> None:
        self._heartbeat = heartbeat
        self._child: Child | None = None
        self._tasks = 0

    @property
    def is_started(self) -> bool:
        return self._child is not None

    def stand_by(self) -> None:
        """Have a child ready with what every document needs, so that the next one waits less."""
        if not (self._child and self._child.alive):
            self.start().call(_expect_file, heartbeat=self._heartbeat)

    def start(self) -> Child:
        """Apart from the first task, so that it counts towards no limit."""
        if not (self._child and self._child.alive):
            self.close()
            self._child, self._tasks = Child(), 0
            self._child.call(_get_ready, heartbeat=self._heartbeat)
        return self._child

    def run(self, extract: Callable[["Source"], T], source: "Source") -> T:
        """Raises `FileFault` or `Unfinished`, and nothing else that the file could cause."""
        from ..runtime.estimates import Stopwatch
        from .hashing import system_fault

        limits, child, stopwatch = source.options.limits, self.start(), Stopwatch()
        too_big = FileFault(
            ErrorType.OVERSIZE,
            f"needs more than {limits.memory_mb} MB of memory to be read",
            "Split it, or raise limits.memory_mb.",
            ["limits.memory_mb"],
        )

        def enforce_limits() -> None:
            self._heartbeat()
            if stopwatch.read() > limits.seconds_per_file:
                cause = f"took more than {limits.seconds_per_file:g} s to read"
                advice = "Split it or save it again, or raise limits.seconds_per_file."
                raise FileFault(ErrorType.TIMEOUT, cause, advice, ["limits.seconds_per_file"])
            # Finding its children means listing every process, which is too costly for each of many quick files.
            if _megabytes(child.pid, with_children=stopwatch.read() > 1) > limits.memory_mb:
                raise too_big

        try:
            return child.call(_contained, extract, source, heartbeat=enforce_limits)
        except ChildDied as death:
            advice = "Save it again from its own program, or print it to a new PDF."
            raise FileFault(ErrorType.CRASHED, f"made its reader crash ({death})", advice, ["readers"]) from None
        except MemoryError:
            raise too_big from None
        except OSError as error:
            raise system_fault(error) from None
        finally:
            self._tasks += 1
            may_have_grown = stopwatch.read() > 0.05 or not self._tasks % 50
            if self._tasks >= MAX_TASKS or (may_have_grown and _megabytes(child.pid) > MAX_IDLE_MB):
                self.close()

    def close(self) -> None:
        if self._child:
            self._child.close()
            self._child = None


def _megabytes(pid: int, with_children: bool = False) -> float:
    import psutil

    with contextlib.suppress(psutil.Error):
        process = psutil.Process(pid)
        family = [process, *(process.children(recursive=True) if with_children else ())]
        return sum(member.memory_info().rss for member in family) / 2**20
    return 0


def _get_ready() -> None:
    logging.disable()  # parsers' warnings quote the file
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # each worker has one core
    os.environ["TOKENIZERS_PARALLELISM"] = "false"
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as score:
        score.write("500")  # when memory runs out, Linux should end a worker and not the daemon
    gc.set_threshold(50_000)  # readers make small objects by the hundred thousand, and hardly a cycle
    from ...handlers.formats import readers  # noqa: F401


def _expect_file() -> None:
    from ...handlers.library.ingest import extracting  # noqa: F401
    from ...handlers.text.language import detect_language

    detect_language("", "")  # which loads its model


def _contained(extract: Callable[["Source"], T], source: "Source") -> T:
    try:
        return extract(source)
    except (FileFault, Unfinished, MemoryError, OSError):
        raise
    except ImportError as error:
        cause = f"needs the package {error.name}, which cannot be loaded"
        raise FileFault(ErrorType.UNAVAILABLE, cause, "Install dropdesk again.", passing=True) from None
    except Exception:  # its message may quote the file
        cause = "could not be read"
        raise FileFault(ErrorType.PARSE_ERROR, cause, "Save it again from its own program.", ["readers"]) from None
