"""Work side by side, on threads that cannot hold up an exit whatever they wait for."""

import threading
import time
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Future, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
_POLL_SECONDS = 0.1


def parallel_map(work: Callable[[T], R], items: Sequence[T], threads: int, check: Callable[[], None]) -> Iterator[R]:
    """The results in the order of the items. `check` may raise to give up."""
    results: list[Future[R]] = [Future() for _ in items]
    waiting = list(zip(items, results, strict=True))[::-1]

    def serve() -> None:
        while True:
            try:
                item, result = waiting.pop()
            except IndexError:
                return
            try:
                result.set_result(work(item))
            except Exception as error:
                result.set_exception(error)

    for _ in range(min(threads, len(items))):
        threading.Thread(target=serve, name="research helper", daemon=True).start()
    try:
        for result in results:
            check()
            while not wait([result], _POLL_SECONDS).done:
                check()
            yield result.result()
    finally:
        waiting.clear()


def sleep_until(moment: float, check: Callable[[], None]) -> None:
    """By the monotonic clock."""
    while (left := moment - time.monotonic()) > 0:
        check()
        time.sleep(min(left, _POLL_SECONDS))
