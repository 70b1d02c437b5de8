"""Files that were handed to an agent outside dropdesk, by their content. The agent reports the end state itself."""

import json
import time
from typing import Any

from ...config.errors import ErrorType
from ..db.database import Database

LEASE_SECONDS = 3600
"""An agent that says nothing for this long is taken to have died, so that no file stays queued for ever."""


class Handoffs:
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
