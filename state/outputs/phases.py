"""How each phase of each literature run last went, and when it is to be tried again."""

import json
import time
from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from typing import Any

from ..db.database import Database, now


@dataclass(frozen=True)
class PhaseRecord:
    status: str
    """waiting, running, done, supplied (by someone else), skipped or failed."""
    fingerprint: str = ""
    attempts: int = 0
    retry_at: float | None = None
    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


class PhaseRecords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, run: str) -> dict[int, PhaseRecord]:
        return {
            phase: PhaseRecord(status, fingerprint, attempts, retry_at, json.loads(errors), json.loads(warnings))
            for _, phase, status, fingerprint, attempts, retry_at, errors, warnings in self._database.rows(
                "SELECT * FROM run_phases WHERE run = ?", (run,)
            )
        }

    def keep(self, run: str, phase: int, record: PhaseRecord) -> None:
        columns = (record.status, record.fingerprint, record.attempts, record.retry_at)
        row = (run, phase, *columns, json.dumps(record.errors), json.dumps(record.warnings))
        self._database.write("INSERT OR REPLACE INTO run_phases VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)

    def states(self) -> dict[str, dict[str, Any]]:
        rows = self._database.rows("SELECT * FROM run_states")
        return {run: json.loads(state) | {"last_update": updated_at} for run, state, updated_at in rows}

    def keep_state(self, run: str, state: dict[str, Any]) -> None:
        self._database.write("INSERT OR REPLACE INTO run_states VALUES (?, ?, ?)", (run, json.dumps(state), now()))

    def due(self) -> set[str]:
        return set(self._database.column("SELECT run FROM run_phases WHERE retry_at <= ?", (time.time(),)))

    def resume(self, run: str, also: Collection[int] = ()) -> list[int]:
        """Make each phase with an error due now, with its retries afresh. Returns their numbers."""
        rows = self._database.write(
            "UPDATE run_phases SET retry_at = 0, attempts = 0 WHERE run = ? "
            "AND (errors != '[]' OR phase IN (SELECT value FROM json_each(?))) RETURNING phase",
            (run, json.dumps(list(also))),
        )
        return sorted(row[0] for row in rows)

    def forget(self, is_gone: Callable[[str], bool]) -> list[str]:
        """Returns the runs that were forgotten."""
        known = self._database.column("SELECT run FROM run_phases UNION SELECT run FROM run_states")
        for run in (gone := list(filter(is_gone, known))):
            for table in ("run_phases", "run_states"):
                self._database.write(f"DELETE FROM {table} WHERE run = ?", (run,))
        return gone
