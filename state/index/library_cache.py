"""Keep what was worked out from the library for as long as the library stays as it is."""

import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar
from weakref import WeakKeyDictionary

from ..db.database import Database

MAX_CACHED = 12
T = TypeVar("T")


@dataclass
class _Cache:
    version: str | None
    values: OrderedDict[Hashable, Any] = field(default_factory=OrderedDict)
    used_at: float = 0


_caches: WeakKeyDictionary[Database, _Cache] = WeakKeyDictionary()
_lock = threading.Lock()


def cached(database: Database, key: Hashable, make: Callable[[], T]) -> T:
    """Within a snapshot. Threads share the value, so it must never change."""
    version = database.meta("library_version")
    with _lock:
        if not (cache := _caches.get(database)) or cache.version != version:
            cache = _caches[database] = _Cache(version)
        cache.used_at = time.monotonic()
        if key in cache.values:
            cache.values.move_to_end(key)
            return cache.values[key]
    value = make()
    with _lock:
        cache.values[key] = value
        if len(cache.values) > MAX_CACHED:
            cache.values.popitem(last=False)
    return value


def release_idle(database: Database, idle_seconds: float) -> None:
    with _lock:
        if database in _caches and time.monotonic() - _caches[database].used_at >= idle_seconds:
            del _caches[database]
