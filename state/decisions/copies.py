"""Pass what a user said of a decision on to its copy in another file, once the original is gone.

Sync programs move a file by a copy and a later delete, and some editors rename and edit in one step. The original keeps
its own mark too, since it may come back.
"""

import json
import sqlite3
from collections.abc import Callable

from ..db.database import Database
from .identities import MARKED
from .keys import IsMinorEdit, Keys
from .links import Links


def marked_and_gone(database: Database) -> list[int]:
    return database.column(f"SELECT id FROM ({MARKED}) WHERE id NOT IN (SELECT id FROM decisions) ORDER BY id")


def pass_on_marks(database: Database, words_of: Callable[[str], str], is_minor_edit: IsMinorEdit) -> None:
    query = "SELECT id, file_id, keys FROM decision_identities WHERE id IN (SELECT value FROM json_each(?))"
    rows = database.rows(query, (json.dumps(marked_and_gone(database)),))
    gone = {(row["id"], row["file_id"]): Keys(**json.loads(row["keys"])) for row in rows}
    present: dict[str, list[tuple[sqlite3.Row, Keys]]] = {keys.document_title: [] for keys in gone.values()}
    for row in database.rows(
        "SELECT id, decisions.file_id, keys, arrived_after, decision_text "
        "FROM decision_identities JOIN decisions USING (id) "
        "WHERE json_extract(keys, '$.document_title') IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
        (json.dumps(list(present)),),
    ):
        keys = Keys(**json.loads(row["keys"]))
        present[keys.document_title].append((row, keys))
    newest_first = sorted(gone, key=lambda each: _last_said(database, each[0]), reverse=True)
    for original, file_id in newest_first:
        old = gone[original, file_id]
        alike = [
            (row, new)
            for row, new in present[old.document_title]
            if row["file_id"] != file_id and _is_in_a_copy(old, new)
        ]
        copies = (
            [row for row, new in alike if new.all == old.all]
            or [row for row, new in alike if new.text == old.text or (new.title and new.title == old.title)]
            or [row for row, _ in alike if old.is_typo_of(words_of(row["decision_text"]), is_minor_edit)]
        )
        for copy in copies:
            with database.transaction():
                _pass_on(database, original, copy["id"], copy["arrived_after"])


def _is_in_a_copy(old: Keys, new: Keys) -> bool:
    """The same words are another decision in other minutes, or in another project's use of a template."""
    if old.differs_in(new, "project") and old.sketch != new.sketch:
        return False
    return not old.differs_in(new, "date") and not old.differs_in(new, "number") and old.has_a_like_document(new)


def _last_said(database: Database, decision_id: int) -> tuple[str, int]:
    """The time and the id of a user's last event. One that was passed on has its time and a new id."""
    query = "SELECT happened_at, id FROM decision_events WHERE decision_id = ? AND origin = 'user' ORDER BY id DESC"
    row = database.row(query, (decision_id,))
    return (row[0], row[1]) if row else ("", 0)


def _pass_on(database: Database, original: int, copy: int, arrived_after: int) -> None:
    """Only what was said before the copy came. A user who had both before them has chosen between them."""
    changed = database.write(
        "UPDATE decision_marks SET successor_id = :copy WHERE successor_id = :original AND decision_id != :copy "
        "AND (SELECT max(id) FROM decision_events WHERE origin = 'user' AND decision_id = decision_marks.decision_id) "
        "<= :arrived RETURNING decision_id",
        ids := {"original": original, "copy": copy, "arrived": arrived_after},
    )
    Links(database).note_change(*(row[0] for row in changed))
    said = _last_said(database, original)
    if not 0 < said[1] <= arrived_after or _last_said(database, copy) > said:
        return
    database.write("DELETE FROM decision_marks WHERE decision_id = :copy", ids)
    database.write(
        "INSERT INTO decision_marks SELECT :copy, status, nullif(successor_id, :copy), reason, overruled, marked_at "
        "FROM decision_marks WHERE decision_id = :original",
        ids,
    )
    database.write("DELETE FROM decision_events WHERE decision_id = :copy", ids)
    database.write(
        "INSERT INTO decision_events (decision_id, origin, status, successor_id, reason, happened_at, confirms) "
        "SELECT :copy, origin, status, successor_id, reason, happened_at, confirms FROM decision_events "
        "WHERE decision_id = :original ORDER BY id",
        ids,
    )
    Links(database).note_change(copy)
