"""A request may be confined to one project. The library then reads as if it held no other."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_names: ContextVar[list[str] | None] = ContextVar("project_names", default=None)


@contextmanager
def confined_to(names: list[str]) -> Iterator[None]:
    """`names` are the project's spellings. It holds on this thread only."""
    token = _names.set(names)
    try:
        yield
    finally:
        _names.reset(token)


def is_confined() -> bool:
    return _names.get() is not None


def in_scope(project: str) -> bool:
    return (names := _names.get()) is None or project in names


def scope_condition() -> tuple[str, list[str]]:
    """A condition on the column `project`, and its parameters."""
    if (names := _names.get()) is None:
        return "1", []
    return f"project IN ({', '.join('?' * len(names))})", names
