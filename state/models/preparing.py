"""Which models this process is getting ready. Every command imports this, so it uses the standard library alone."""

from collections.abc import Iterator
from contextlib import contextmanager

_under_way: list[str] = []


@contextmanager
def noted(name: str) -> Iterator[None]:
    _under_way.append(name)
    try:
        yield
    finally:
        _under_way.remove(name)


def names() -> list[str]:
    return list(_under_way)
