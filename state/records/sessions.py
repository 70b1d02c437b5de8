"""The Session DB: the desk's own tables and code, over a database that lives in this process's memory."""

import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path

from ...config.paths import DeskPaths
from ..db import schema
from ..db.database import Database
from ..files.roots import Roots
from .store import Records


class _MemoryDatabase(Database):
    """One connection for all threads, which take turns."""

    def __init__(self) -> None:
        super().__init__(Path("/"))
        self.lock = threading.RLock()
        self._shared = self._writer = sqlite3.connect(":memory:", isolation_level=None, check_same_thread=False)
        self._shared.row_factory = sqlite3.Row
        self._shared.executescript(f"PRAGMA page_size = 1024; PRAGMA temp_store = MEMORY; {_tables()}")
        self._shared.execute("PRAGMA foreign_keys = ON")

    @property
    def connection(self) -> sqlite3.Connection:
        return self._shared

    def close(self) -> None:
        self._shared.close()


# For the process, not for a `Stores`: a session outlasts the closing of a `Desk`.
_sessions: dict[tuple[Path, str], _MemoryDatabase] = {}
_lock = threading.Lock()


@contextmanager
def session(paths: DeskPaths, session_id: str, create: bool) -> Iterator[Records]:
    """One session's records, for this thread alone. Without `create`, an unknown session is empty and is not kept."""
    key = (paths.database, session_id)
    with _lock:
        if create and key not in _sessions:
            _sessions[key] = _MemoryDatabase()
        database = _sessions.get(key) or _MemoryDatabase()
        is_kept = key in _sessions
    with database.lock if is_kept else closing(database):
        yield Records(database, Roots(database, paths))


@cache
def _tables() -> str:
    return "\n".join(file.read_text("utf-8") for file in schema.migrations().values())
