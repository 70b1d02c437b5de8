"""The one gateway to SQLite: each thread reads by a connection of its own, and all write by one."""

import sqlite3
import threading
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType, Stopping
from .atomic_files import is_write_refusal

Parameters = Sequence[Any] | Mapping[str, Any]
BUSY_SECONDS = 600  # storing the largest allowed file takes one long transaction
WRITER_CACHE_KB = 8000


def now(days_ago: float = 0) -> str:
    return f"{datetime.now(UTC) - timedelta(days=days_ago):%Y-%m-%dT%H:%M:%SZ}"


def is_damage(error: BaseException) -> bool:
    return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


def damaged(path: Path, cause: object) -> DropdeskError:
    return DropdeskError(
        f"The database {path} is damaged ({cause}). It was left as it is.",
        "Bring back a backup with `dropdesk restore DIR`.",
        "Or move the file away and run dropdesk again: your documents are indexed afresh, "
        "but the list of watched folders and what you marked by hand are lost.",
        error_type=ErrorType.DAMAGED,
    )


class _Closer:
    """Closes a connection as its thread ends. Else it keeps its page cache until a full garbage collection."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._connection = connection

    def __del__(self) -> None:
        try:  # noqa: SIM105  (at exit, this module's names may be gone already)
            self._connection.close()
        except self._connection.Error:  # on another thread than its own
            pass


class _ThreadState(threading.local):
    connection: sqlite3.Connection | None = None
    closer: _Closer | None = None
    writer: sqlite3.Connection | None = None
    after_commit: list[Callable[[], object]] | None = None
    """Both are set while the thread has a transaction open."""
    syncs: bool = True


class Database:
    def __init__(self, path: Path, immutable: bool = False) -> None:
        self.path = path
        self._address = path.as_uri() + "?immutable=1" * immutable
        self._thread = _ThreadState()
        # SQLite's own waiting sleeps ever longer, which would starve a thread behind a busy one.
        self._writing = threading.RLock()
        # Shared, since a connection loses its page cache whenever another one commits.
        self._writer: sqlite3.Connection | None = None

    @property
    def connection(self) -> sqlite3.Connection:
        """The writer within a transaction, and otherwise this thread's own."""
        thread = self._thread
        if thread.writer:
            return thread.writer
        if thread.connection is None:
            thread.connection = self._connect()
            thread.closer = _Closer(thread.connection)
        return thread.connection

    def _connect(self, shared: bool = False) -> sqlite3.Connection:
        connection = sqlite3.connect(
            self._address, uri=True, timeout=BUSY_SECONDS, isolation_level=None, check_same_thread=not shared
        )
        connection.row_factory = sqlite3.Row
        # secure_delete makes a deleted file's text really leave. Without fullfsync, macOS does not flush the drive.
        for pragma in ("foreign_keys = ON", "synchronous = FULL", "fullfsync = ON", "secure_delete = ON"):
            connection.execute(f"PRAGMA {pragma}")
        connection.execute("PRAGMA journal_size_limit = 16000000")
        connection.execute("PRAGMA wal_autocheckpoint = 3500")  # pages; each checkpoint waits for the disk
        if shared:
            connection.execute(f"PRAGMA cache_size = -{WRITER_CACHE_KB}")
        return connection

    def rows(self, query: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        return self.connection.execute(query, parameters).fetchall()

    def row(self, query: str, parameters: Parameters = ()) -> sqlite3.Row | None:
        return next(iter(self.rows(query, parameters)), None)

    def column(self, query: str, parameters: Parameters = ()) -> list[Any]:
        return [row[0] for row in self.connection.execute(query, parameters)]

    def value(self, query: str, parameters: Parameters = ()) -> Any:
        return next(iter(self.column(query, parameters)), None)

    def write(self, statement: str, parameters: Parameters = ()) -> list[sqlite3.Row]:
        """Run one statement, in the open transaction or in its own. Returns the rows of its RETURNING clause."""
        if writer := self._thread.writer:
            return writer.execute(statement, parameters).fetchall()
        with self.transaction():
            return self.rows(statement, parameters)

    def write_best_effort(self, statement: str, parameters: Parameters) -> None:
        """Write what no one waits for. Behind a long transaction, it is left to a thread of its own."""
        if not self._writing.acquire(timeout=0.02):
            threading.Thread(target=self._write_quietly, args=(statement, parameters), daemon=True).start()
            return
        try:
            self._write_quietly(statement, parameters)
        finally:
            self._writing.release()

    def _write_quietly(self, statement: str, parameters: Parameters) -> None:
        with suppress(sqlite3.OperationalError, Stopping), self.unsynced():  # such as a full disk
            self.write(statement, parameters)

    def write_many(self, statement: str, rows: Iterable[Parameters]) -> None:
        with self.transaction():
            self.connection.executemany(statement, rows)

    def insert(self, table: str, **columns: Any) -> int:
        marks = ", ".join("?" * len(columns))
        statement = f"INSERT INTO {table} ({', '.join(columns)}) VALUES ({marks})"
        with self.transaction():
            return self.connection.execute(statement, list(columns.values())).lastrowid or 0

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """Let this thread's commits return before they are on disk. Only for work that a start would repeat.

        A power cut may then lose the last of them, but none from before a synced one, and never the file's integrity.
        """
        before, self._thread.syncs = self._thread.syncs, False
        try:
            yield
        finally:
            self._thread.syncs = before

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """On disk when it ends, unless the thread is within `unsynced`. A nested one joins the outer."""
        if self._thread.after_commit is not None:
            yield
            return
        with self._writing:
            connection = self._writer = self._writer or self._connect(shared=True)
            try:
                self._thread.writer, self._thread.after_commit = connection, (callbacks := [])
                connection.execute(f"PRAGMA synchronous = {'FULL' if self._thread.syncs else 'NORMAL'}")
                # IMMEDIATE, since a transaction that reads first fails at once if another process commits meanwhile.
                connection.execute("BEGIN IMMEDIATE")
                yield
                connection.execute("COMMIT")
            except BaseException as error:
                if connection.in_transaction:
                    self._roll_back(connection)
                if getattr(error, "sqlite_errorcode", 0) == sqlite3.SQLITE_INTERRUPT:
                    raise Stopping from None
                raise
            finally:
                self._thread.writer = self._thread.after_commit = None
            for callback in callbacks:  # still under the lock, so that events are logged in the order of their commits
                callback()

    def _roll_back(self, writer: sqlite3.Connection) -> None:
        try:
            writer.execute("ROLLBACK")
        except sqlite3.OperationalError:
            # An interrupt holds while any statement is open, and FTS5 keeps one open to the end of the transaction.
            self._writer = None
            writer.close()

    def after_commit(self, callback: Callable[[], object]) -> None:
        assert self._thread.after_commit is not None, "no transaction is open"
        self._thread.after_commit.append(callback)

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Let several reads see one state of the database."""
        if self.connection.in_transaction:
            yield
            return
        self.connection.execute("BEGIN")
        try:
            yield
        finally:
            if self.connection.in_transaction:
                self.connection.execute("COMMIT")

    @contextmanager
    def exclusively(self, interrupt: bool = False) -> Iterator[None]:
        """Keep this process's other threads from writing, and break off the one that is, if told to."""
        while not self._writing.acquire(timeout=0.05):
            if interrupt and (writer := self._writer):
                with suppress(sqlite3.ProgrammingError):  # it has just been closed
                    writer.interrupt()
        try:
            yield
        finally:
            self._writing.release()

    def find_damage(self, thorough: bool = False) -> str | None:
        try:
            verdict = self.value("PRAGMA integrity_check(1)" if thorough else "PRAGMA quick_check(1)")
        except sqlite3.DatabaseError as error:
            if is_write_refusal(error):
                raise
            return str(error)
        return None if verdict == "ok" else verdict.splitlines()[-1]

    def rebuild(self) -> None:
        """Write the file afresh. When SQLite moves a row, it may leave a copy that `secure_delete` never reaches."""
        with self._writing:
            self._writer = self._writer or self._connect(shared=True)  # which a stop can interrupt
            try:
                self._writer.execute("VACUUM")
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode == sqlite3.SQLITE_INTERRUPT:
                    raise Stopping from None
                raise

    def checkpoint(self) -> None:
        """Empty the write-ahead log, unless another program is reading from it for long."""
        self.rows("PRAGMA busy_timeout = 1000")
        try:
            self.rows("PRAGMA wal_checkpoint(TRUNCATE)")
        finally:
            self.rows(f"PRAGMA busy_timeout = {BUSY_SECONDS * 1000}")

    def meta(self, key: str) -> str | None:
        return self.value("SELECT value FROM meta WHERE key = ?", (key,))

    def set_meta(self, key: str, value: str | None) -> None:
        if value is None:
            self.write("DELETE FROM meta WHERE key = ?", (key,))
        else:
            self.write("INSERT OR REPLACE INTO meta VALUES (?, ?)", (key, value))

    def release_idle(self) -> None:
        """Close the writer, and so free its cache, unless it is in use. The next transaction opens it again."""
        if not self._thread.writer and self._writing.acquire(blocking=False):
            try:
                writer, self._writer = self._writer, None
                if writer:
                    writer.close()
            finally:
                self._writing.release()

    def close(self) -> None:
        """Close the writer and this thread's connection. Those of other threads close as their threads end."""
        self.release_idle()
        if self._thread.connection:
            self._thread.connection.close()
            self._thread.connection = None
