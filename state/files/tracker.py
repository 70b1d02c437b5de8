"""Every change to a tracked file: checked against its prior state, committed, and only then logged."""

import json
import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from ...config.logs import log
from ..db.database import Database, now
from .file_table import CLAIMABLE, UNCONFIRMED, File, Files, Place, Signature, State
from .index_runs import IndexRuns
from .roots import Roots

ENDS = (State.PROCESSED, State.FAILED)
_NEXT = {
    State.NEW: {State.QUEUED},
    State.QUEUED: {State.PROCESSING, State.QUEUED},
    State.PROCESSING: {State.PROCESSED, State.FAILED, State.QUEUED},
    State.PROCESSED: {State.QUEUED},
    State.FAILED: {State.QUEUED},
}
_NO_ERROR = {"error_type": None, "error_cause": None, "error_advice": None, "retry_at": None}


class Superseded(Exception):
    """The file was changed, queued again or removed since it was claimed, so this result is not wanted."""


class Tracker:
    def __init__(self, database: Database, roots: Roots) -> None:
        self._database = database
        self._roots = roots
        self._files = Files(database)
        self._runs = IndexRuns(database)
        self.on_change: Callable[[File], None] = lambda file: None
        """Called after each commit, with the file as it now is or, if it was removed, last was."""

    def discover(self, place: Place, signature: Signature, digest: str | None) -> File:
        """Track a file, under its old id if it was here before."""
        path = os.fsencode(place.path)
        with self._database.transaction():
            former = self._database.value(
                "SELECT id FROM departed_files WHERE root_id = ? AND path = ? ORDER BY content_sha256 IS ? DESC",
                (place.root_id, path, digest),
            ) or self._database.value("SELECT max(id) FROM departed_files WHERE content_sha256 = ?", (digest,))
            if former:
                self._database.write("DELETE FROM departed_files WHERE id = ?", (former,))
            columns = place._asdict() | signature._asdict() | {"path": path, "content_sha256": digest}
            file = self._files.get(self._database.insert("files", id=former, state=State.NEW, **columns))
            assert file
            self._runs.file_joined(self._roots.get(file.root_id))
            self._log_on_commit(file, "transition", **{"from": None, "to": "new"})
            return self._notify_on_commit(file)

    def queue(self, file: File, urgency: float, **columns: Any) -> File:
        """Queue a file, with its attempts forgotten unless `columns` says otherwise."""
        columns = {"attempts": 0, "crashes": 0, "stamp": "{}"} | _NO_ERROR | columns
        with self._database.transaction():
            if file.state in ENDS:
                self._runs.file_joined(self._roots.get(file.root_id))
            return self._transition(file, State.QUEUED, turn=file.turn + 1, urgency=urgency, stored=0, **columns)

    def requeue(self, file: File) -> File:
        """Have a file read again, once the scan has confirmed that it is there."""
        return self.queue(file, file.urgency, **UNCONFIRMED._asdict())

    def claim(self, file: File) -> File:
        return self._transition(file, State.PROCESSING, attempts=file.attempts + 1, claimed_at=time.time())

    def claim_next(self, more_urgent_than: float | None = None, less_urgent_than: float = math.inf) -> File | None:
        """The most urgent queued file that can be read now."""
        bounds = -math.inf if more_urgent_than is None else more_urgent_than, less_urgent_than
        condition = f"{CLAIMABLE} AND urgency > ? AND urgency < ? ORDER BY urgency DESC LIMIT 1"
        if not self._files.columns("id", condition, bounds).fetchall():  # an idle worker takes no write lock
            return None
        with self._database.transaction():
            return next(map(self.claim, self._files.where(condition, bounds)), None)

    def release(self, file: File, unconfirmed: bool = False) -> File:
        """Hand a claimed file back through no fault of its own, so the attempt does not count.

        An `unconfirmed` one has changed on disk. It loses its signature, and is not claimed until it has a new one.
        """
        signature = UNCONFIRMED._asdict() if unconfirmed else {}
        return self.queue(file, file.urgency, attempts=max(file.attempts - 1, 0), crashes=file.crashes, **signature)

    @contextmanager
    def holding(self, file: File) -> Iterator[File]:
        """A transaction in which the claim on `file` still stands. Yields the file as it now is."""
        with self._database.transaction():
            current = self._files.get(file.id)
            if not current or (current.turn, current.state) != (file.turn, file.state):
                raise Superseded
            yield current

    def mark_stored(self, file: File, stamp: str, warnings: list[str]) -> File:
        return self.update(file, stored=1, stamp=stamp, warnings=json.dumps(warnings))

    def finish(self, file: File) -> None:
        with self._database.transaction():
            self._runs.file_processed(self._transition(file, State.PROCESSED, stored=0))

    def fail(
        self,
        file: File,
        error_type: str,
        cause: str,
        advice: str,
        stamp: str,
        retry_at: float | None,
        source_type: str | None,
    ) -> None:
        columns = {"error_type": error_type, "error_cause": cause, "error_advice": advice, "retry_at": retry_at}
        with self._database.transaction():
            file = self._transition(file, State.FAILED, stored=0, stamp=stamp, warnings="[]", **columns)
            self._runs.file_failed(self._roots.get(file.root_id), file, source_type)

    def relocate(self, file: File, place: Place, signature: Signature) -> File:
        with self._database.transaction():
            old_path = self._roots.get(file.root_id).path_of(file.path)
            moved = self.update(file, **place._asdict() | signature._asdict() | {"path": os.fsencode(place.path)})
            if file.state not in ENDS and moved.root_id != file.root_id:
                self._runs.file_joined(self._roots.get(moved.root_id))
                self._runs.file_left(file.root_id)
            if moved.state is State.FAILED:
                self._runs.failed_file_moved(self._roots.get(moved.root_id), moved)
            self._log_on_commit(moved, "moved", was=old_path)
            return moved

    def remove(self, file: File) -> None:
        """Stop tracking a file. All that was derived from it goes too."""
        with self._database.transaction():
            self._log_on_commit(file, "removed")
            self._notify_on_commit(file)
            self._database.write("DELETE FROM files WHERE id = ?", (file.id,))
            self._database.write(
                "INSERT OR REPLACE INTO departed_files VALUES (?, ?, ?, ?, ?)",
                (file.id, file.root_id, os.fsencode(file.path), file.content_sha256, now()),
            )
            for key in ("scrub_due", "rebuild_due"):
                self._database.set_meta(key, "1")
            self._runs.resolve_errors(file)
            if file.state not in ENDS:
                self._runs.file_left(file.root_id)

    def update(self, file: File, **columns: Any) -> File:
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        with self._database.transaction():
            rows = self._database.write(
                f"UPDATE files SET {assignments} WHERE id = :id AND turn = :was_turn AND state = :was RETURNING *",
                {**columns, "id": file.id, "was_turn": file.turn, "was": file.state},
            )
            if not rows:
                raise Superseded
            return self._notify_on_commit(File.of(rows[0]))

    def _transition(self, file: File, state: State, **columns: Any) -> File:
        if state not in _NEXT[file.state]:
            raise ValueError(f"a file cannot go from {file.state} to {state}")
        with self._database.transaction():
            moved = self.update(file, state=state, **columns)
            fields: dict[str, Any] = {"from": str(file.state), "to": str(state)}
            if state in ENDS:
                fields |= {"handler": file.handler, "duration_ms": round((time.time() - (file.claimed_at or 0)) * 1000)}
            if state is State.FAILED:
                fields |= {"error_type": moved.error_type, "error": moved.error_message}
            if (state, moved.correlation_id) != (file.state, file.correlation_id):
                self._log_on_commit(moved, "transition", **fields)
            return moved

    def _log_on_commit(self, file: File, event: str, **fields: Any) -> None:
        path = self._roots.get(file.root_id).path_of(file.path)
        emit = log.warning if "error" in fields else log.info
        self._database.after_commit(partial(emit, event, path=path, correlation_id=file.correlation_id, **fields))

    def _notify_on_commit(self, file: File) -> File:
        self._database.after_commit(lambda: self.on_change(file))
        return file
