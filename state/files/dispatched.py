"""What `dispatch_files` has sent on: to one of dropdesk's handlers, or to an agent outside."""

import json
import os
import time
from pathlib import Path
from typing import Any

from ...config.errors import ErrorType
from ..db.database import Database

LEASE_SECONDS = 3600
"""An agent that says nothing for this long is taken to have died, so that no file stays queued for ever."""


class Forwarded:
    """The files of one root that are tracked for a handler, whatever the routes say of their place.

    It asks the database each time, so a `Root` that was read earlier is never out of date.
    """

    def __init__(self, database: Database, root_id: int) -> None:
        self._database, self._root_id = database, root_id

    def handler(self, path: str) -> str | None:
        query = "SELECT handler FROM forwarded WHERE root_id = ? AND path = ?"
        return self._database.value(query, (self._root_id, os.fsencode(path)))

    def all(self) -> dict[str, str]:
        rows = self._database.rows("SELECT path, handler FROM forwarded WHERE root_id = ?", (self._root_id,))
        return {os.fsdecode(path): handler for path, handler in rows}

    def add(self, path: str | Path, handler: str) -> None:
        row = (self._root_id, os.fsencode(path), handler)
        self._database.write("INSERT OR REPLACE INTO forwarded VALUES (?, ?, ?)", row)

    def remove(self, path: str) -> None:
        self._database.write("DELETE FROM forwarded WHERE root_id = ? AND path = ?", (self._root_id, os.fsencode(path)))


class Handoffs:
    """Tracking records by content hash. The agent reports the end state itself."""

    def __init__(self, database: Database) -> None:
        self._database = database

    def get(self, digest: str) -> dict[str, Any] | None:
        row = self._database.row("SELECT * FROM handoffs WHERE content_sha256 = ?", (digest,))
        return _record(row) if row else None

    def all(self) -> list[dict[str, Any]]:
        return list(map(_record, self._database.rows("SELECT * FROM handoffs")))

    def put(self, record: dict[str, Any]) -> None:
        """Keep a tracking record, which starts its lease afresh."""
        fields = dict(record)
        row = (fields.pop("content_sha256"), fields.pop("processing_state"), time.time(), json.dumps(fields))
        self._database.write("INSERT OR REPLACE INTO handoffs VALUES (?, ?, ?, ?)", row)


def _record(row: Any) -> dict[str, Any]:
    record = json.loads(row["fields"]) | {"content_sha256": row["content_sha256"], "processing_state": row["state"]}
    if row["state"] in ("queued", "processing") and abs(time.time() - row["changed_at"]) > LEASE_SECONDS:
        return record | {"processing_state": "failed", "error_type": ErrorType.TIMEOUT}
    return record
