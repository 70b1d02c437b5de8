"""Coach Mode's preferences, and the log of suggestions that its cooldown goes by."""

import json
import sqlite3
from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import BaseModel

from ..db.database import Database, now
from ..index.analyser import flatten

Mode = Literal["boring", "coach"]
NO_PROJECT = "all"


class Preferences(BaseModel):
    global_mode_default: Mode
    per_project_mode: dict[str, Mode]
    coach_cooldown_days: int

    def mode_in(self, project: str) -> Mode:
        return self.per_project_mode.get(self.spelling(project), self.global_mode_default)

    def set_mode_in(self, project: str, mode: Mode | None) -> None:
        self.per_project_mode.pop(self.spelling(project), None)
        if mode:
            self.per_project_mode[project] = mode

    def spelling(self, project: str) -> str:
        return next((name for name in self.per_project_mode if flatten(name) == flatten(project)), project)


class CoachStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def preferences(self) -> Preferences:
        row = self._database.rows("SELECT * FROM user_settings")[0]
        return Preferences.model_validate({**row, "per_project_mode": json.loads(row["per_project_mode"])})

    def save(self, preferences: Preferences) -> None:
        self._database.write(
            "UPDATE user_settings SET global_mode_default = :global_mode_default, per_project_mode = :modes, "
            "coach_cooldown_days = :coach_cooldown_days, updated_at = :now",
            vars(preferences) | {"modes": json.dumps(preferences.per_project_mode), "now": now()},
        )

    def rename_project(self, former: str, name: str) -> None:
        preferences = self.preferences()
        if mode := preferences.per_project_mode.get(preferences.spelling(former)):
            preferences.set_mode_in(former, None)
            preferences.set_mode_in(name, mode)
            self.save(preferences)
        self._database.write("UPDATE coach_suggestion_log SET project = ? WHERE project = ?", (name, former))

    def in_cooldown(self, project: str, days: int) -> dict[str, date]:
        """The types that were shown or dismissed within so many days, each with the day on which that is over."""
        query = "SELECT project, suggestion_type, datetime FROM coach_suggestion_log WHERE datetime > ? ORDER BY 3"
        return {
            kind: (datetime.fromisoformat(time) + timedelta(days)).astimezone().date()
            for name, kind, time in self._database.rows(query, (now(days),))
            if flatten(name) == flatten(project)
        }

    def log(self, project: str, suggestion_type: str, fingerprint: str, was_shown: bool) -> None:
        """As shown, which no answer waits for, or as dismissed."""
        write = self._database.write_best_effort if was_shown else self._database.write
        columns = "datetime, project, suggestion_type, suggestion_fingerprint, was_shown"
        row = (now(), project, suggestion_type, fingerprint, was_shown)
        write(f"INSERT INTO coach_suggestion_log ({columns}) VALUES (?, ?, ?, ?, ?)", row)

    def last_shown(self, id_start: str) -> sqlite3.Row | None:
        """The project, type and fingerprint of the newest suggestion whose id begins so."""
        return self._database.row(
            "SELECT project, suggestion_type, suggestion_fingerprint FROM coach_suggestion_log "
            "WHERE was_shown AND substr(suggestion_fingerprint, 1, ?) = ? ORDER BY id DESC LIMIT 1",
            (len(id_start), id_start),
        )
