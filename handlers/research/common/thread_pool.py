"""A thread pool's `map` that the caller can give up while a thread hangs on the network."""

from collections.abc import Callable, Generator, Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from typing import TypeVar

T = TypeVar("T")
R = TypeVar("R")
POLL_SECONDS = 0.1


def parallel_map(work: Callable[[T], R], items: Sequence[T], threads: int, check: Callable[[], None]) -> Generator[R]:
    """The results in the order of the items. Closing it, or an error from `check`, drops the rest."""
    pool = ThreadPoolExecutor(max(threads, 1), "research")
    try:
        for result in [pool.submit(work, item) for item in items]:
            check()
            while not wait([result], POLL_SECONDS).done:
                check()
            yield result.result()
    finally:
        pool.shutdown(wait=False, cancel_futures=True)  # the daemon ends by `os._exit`, which joins no thread either
