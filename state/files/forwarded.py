"""The files that `dispatch_files` sent to a handler. They are tracked whatever the routes say of their place."""

import os
from pathlib import Path

from ..db.database import Database


class Forwarded:
    """Those of one root. It asks the database each time, so a `Root` that was read earlier is never out of date."""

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
