"""The stores that a program opens itself when there is no daemon, kept for as long as they are the desk's."""

import contextlib
import os
import threading
import weakref
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from ...config.paths import SETTINGS_FILE

if TYPE_CHECKING:
    from ...state.stores import Stores
    from ..operations.context import Context

_all_stores: "weakref.WeakSet[Stores]" = weakref.WeakSet()


class LocalStores:
    """Opens them again after a change of settings, a restore or a fork."""

    def __init__(self, desk: Path) -> None:
        self._desk = desk
        self._context: Context | None = None
        self._opened_with: object = None
        self._close: Callable[[], object] = lambda: None
        self._lock = threading.Lock()

    def context(self, open_anew: Callable[[], "Context"]) -> "Context":
        with self._lock:
            circumstances = (os.getpid(), self._written_settings(), _settings_in_environment())
            if self._context and self._opened_with == (circumstances, _database_identity(self._context)):
                return self._context
            self._context = None
            context = open_anew()
            _all_stores.add(context.stores)
            # Not before its last request has ended, which another thread may still be in.
            self._close = weakref.finalize(context, _close, context.stores, os.getpid())
            self._context, self._opened_with = context, (circumstances, _database_identity(context))
            return context

    def close(self) -> None:
        self._context = None
        self._close()

    def _written_settings(self) -> bytes | None:
        with contextlib.suppress(OSError):
            return (self._desk / SETTINGS_FILE).read_bytes()


def _settings_in_environment() -> dict[str, str]:
    return {name: os.environ[name] for name in os.environ if name.upper().startswith("DROPDESK_")}


def _database_identity(context: "Context") -> int | None:
    """`restore` moves the database aside, and whatever an open connection wrote then would go with it."""
    with contextlib.suppress(OSError):
        return context.stores.paths.database.stat().st_ino


def _close(stores: "Stores", opener: int) -> None:
    if os.getpid() == opener:  # a model's process belongs to the parent
        stores.close()


def _disconnect() -> None:
    """A child that inherits a connection believes that it holds its locks, and can then lose what it writes."""
    for stores in list(_all_stores):
        stores.database.close()


os.register_at_fork(before=_disconnect)
