"""Tracked files as SQLite holds them, and the ways to look them up. `tracker.py` alone changes them."""

import hashlib
import json
import os
import sqlite3
import sys
from enum import StrEnum
from typing import NamedTuple

from ...config.escaping import valid_name
from ..db.database import Database, Parameters

PENDING = "state IN ('new', 'queued', 'processing')"
CLAIMABLE = "state = 'queued' AND stored = 0 AND size >= 0 AND +root_id IN (SELECT id FROM roots WHERE NOT offline)"
UNDER = "root_id = ? AND path >= ? AND path < ?"
"""With the `bounds_of` a folder."""


class State(StrEnum):
    NEW = "new"
    QUEUED = "queued"
    PROCESSING = "processing"
    PROCESSED = "processed"
    FAILED = "failed"


class Signature(NamedTuple):
    """What shows, without reading a file, that it has not changed. ctime catches edits that restore the mtime."""

    size: int
    mtime_ns: int
    ctime_ns: int

    @classmethod
    def of(cls, status: os.stat_result) -> "Signature":
        limit = 2**63 - 1  # SQLite's integers; archives do hold absurd dates
        return cls(status.st_size, max(-limit, min(status.st_mtime_ns, limit)), status.st_ctime_ns)


UNCONFIRMED = Signature(-1, 0, 0)


class Place(NamedTuple):
    """Where a file lies, and where the routes send it from there."""

    root_id: int
    path: str
    handler: str
    project: str


class File(NamedTuple):
    """A row of `files`, in the order of its columns."""

    id: int
    root_id: int
    path: str
    handler: str
    project: str
    state: State
    content_sha256: str | None
    size: int
    mtime_ns: int
    ctime_ns: int
    turn: int
    urgency: float
    attempts: int
    crashes: int
    stored: bool
    stamp: str
    warnings: str
    error_type: str | None
    error_cause: str | None
    error_advice: str | None
    retry_at: float | None
    claimed_at: float | None

    @classmethod
    def of(cls, row: sqlite3.Row) -> "File":
        file_id, root_id, path, handler, project, state, *rest = row
        return cls._make((file_id, root_id, os.fsdecode(path), handler, project, State(state), *rest))

    @property
    def signature(self) -> Signature:
        return Signature(self.size, self.mtime_ns, self.ctime_ns)

    @property
    def place(self) -> Place:
        return Place(self.root_id, self.path, self.handler, self.project)

    @property
    def correlation_id(self) -> str:
        """The hash of the content or, for a file that could not be read, of its place."""
        return self.content_sha256 or hashlib.sha256(os.fsencode(f"{self.root_id}/{self.path}")).hexdigest()

    @property
    def error_message(self) -> str:
        return describe_fault(self.path, self.error_cause or "", self.error_advice or "")

    @property
    def warning_list(self) -> list[str]:
        return json.loads(self.warnings)


def bounds_of(folder: str) -> tuple[bytes, bytes]:
    # "0" is the character after "/", and no UTF-8 name starts with four 0xFF bytes.
    return (os.fsencode(f"{folder}/"), os.fsencode(f"{folder}0")) if folder else (b"", b"\xff" * 4)


def describe_fault(path: str | os.PathLike[str], cause: str, advice: str) -> str:
    return f"{valid_name(os.path.basename(path))} {cause.rstrip('.')}. {advice}".rstrip()


Known = tuple[int, int, int, str, str, str]
"""As much of a file as a scan compares: its signature, handler and project, then its stamp. Plain, for speed."""


class Files:
    def __init__(self, database: Database) -> None:
        self._database = database

    def where(self, condition: str, parameters: Parameters = ()) -> list[File]:
        return [File.of(row) for row in self._database.rows(f"SELECT * FROM files WHERE {condition}", parameters)]

    def columns(self, names: str, condition: str, parameters: Parameters = ()) -> sqlite3.Cursor:
        """Plain tuples, for work on every file: making a `File` takes several times as long as reading its row."""
        cursor = self._database.connection.cursor()
        cursor.row_factory = None
        return cursor.execute(f"SELECT {names} FROM files WHERE {condition}", parameters)

    def get(self, file_id: int) -> File | None:
        return next(iter(self.where("id = ?", (file_id,))), None)

    def at(self, root_id: int, path: str) -> File | None:
        return next(iter(self.where("root_id = ? AND path = ?", (root_id, os.fsencode(path)))), None)

    def all(self) -> list[File]:
        return self.where("1 ORDER BY root_id, path")

    def in_state(self, state: State) -> list[File]:
        return self.where("state = ? ORDER BY root_id, path", (state,))

    def under(self, root_id: int, folder: str, limit: int = -1) -> list[File]:
        return self.where(f"{UNDER} LIMIT ?", (root_id, *bounds_of(folder), limit))

    def known_under(self, root_id: int, folder: str) -> dict[str, Known]:
        names, encoding = "path, size, mtime_ns, ctime_ns, handler, project, stamp", sys.getfilesystemencoding()
        # In the order of their ids, which reads each page once. The order of their paths would jump about.
        within = f"id IN (SELECT id FROM files WHERE {UNDER})"
        cursor = self.columns(names, within, (root_id, *bounds_of(folder)))
        alike: dict[str, str] = {}  # most files share these, and a copy for each would double a scan's memory
        same = alike.setdefault
        return {
            path.decode(encoding, "surrogateescape"): (size, mtime, ctime, same(a, a), same(b, b), same(c, c))
            for path, size, mtime, ctime, a, b, c in cursor
        }

    def counts(self) -> dict[str, int]:
        counted = self._database.rows("SELECT state, count(*) FROM files GROUP BY state")
        return dict.fromkeys(map(str, State), 0) | {row[0]: row[1] for row in counted}

    def any_in_progress(self) -> bool:
        """Whether a file is being handled or could be. One that waits for an offline folder does not count."""
        exists = f"SELECT EXISTS (SELECT 1 FROM files WHERE {CLAIMABLE})"
        return bool(self._database.value(f"{exists} OR EXISTS (SELECT 1 FROM files WHERE state = 'processing')"))
