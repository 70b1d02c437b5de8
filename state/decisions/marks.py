"""What users set. It is kept by a decision's id, apart from all that is derived from files."""

import sqlite3
import textwrap

from ...config.errors import DropdeskError, ErrorType
from ..db.database import Database, now
from .links import Links
from .lookup import no_decision

_REPLACES_NOTHING = {"obsolete": "was rejected or is obsolete", "proposed": "is only a proposal"}


def mark(
    database: Database, decision_id: int, status: str | None, successor_id: int | None = None, reason: str | None = None
) -> None:
    """Set a status and perhaps a successor or, with no status, go by the files again."""
    links = Links(database)
    with database.transaction():
        links.propagate()
        own = _stored(database, decision_id)
        former = database.write("DELETE FROM decision_marks WHERE decision_id = ? RETURNING *", (decision_id,))
        if successor_id is not None:
            _check_successor(database, own, _stored(database, successor_id))
        elif status == "superseded" and former:
            successor_id = former[0]["successor_id"]
        if status:
            columns = {"status": status, "successor_id": successor_id, "reason": reason, "marked_at": now()}
            database.insert("decision_marks", decision_id=decision_id, overruled=own["stated_status"], **columns)
        before = database.value("SELECT max(id) FROM decision_events WHERE decision_id = ?", (decision_id,))
        links.note_change(decision_id)
        links.propagate()
        # Propagating took the change for the file's.
        database.write("DELETE FROM decision_events WHERE decision_id = ? AND id > ?", (decision_id, before))
        outcome = database.rows("SELECT status, superseded_by FROM decisions WHERE id = ?", (decision_id,))[0]
        links.add_event(decision_id, "user", outcome["status"], outcome["superseded_by"], reason)


def confirm(database: Database, decision_id: int, reason: str | None = None) -> None:
    """Note that it still holds. That overrules nothing, so its file or a newer record may still retire it."""
    links = Links(database)
    with database.transaction():
        links.propagate()
        own = _stored(database, decision_id)
        if own["status"] not in ("proposed", "decided"):
            hint = "To put it in force again, mark it as decided."
            raise DropdeskError(f"{_name(own)} is {own['status']}.", hint, error_type=ErrorType.REQUEST)
        links.add_event(decision_id, "user", own["status"], None, reason, confirms=True)


def _check_successor(database: Database, own: sqlite3.Row, successor: sqlite3.Row) -> None:
    if successor["id"] == own["id"]:
        raise DropdeskError("A decision cannot supersede itself.", "Name the newer one.", error_type=ErrorType.CYCLE)
    if own["id"] in Links(database).successors(successor["id"]):
        message = f"That would make a cycle, since {_name(successor)} has itself been replaced by {_name(own)}."
        raise DropdeskError(message, "If it is in force again, mark it as decided first.", error_type=ErrorType.CYCLE)
    if own["superseded_by"] not in (None, successor["id"]):
        message = f"{_name(own)} is already superseded by {_name(_stored(database, own['superseded_by']))}."
        hint = "Supersede that one instead, or mark this one as decided first."
        raise DropdeskError(message, hint, error_type=ErrorType.REQUEST)
    if state := _REPLACES_NOTHING.get(successor["status"]):
        hint = "If it is in force, mark it as decided first."
        raise DropdeskError(f"{_name(successor)} {state}, and so replaces nothing.", hint, error_type=ErrorType.REQUEST)


def _stored(database: Database, decision_id: int) -> sqlite3.Row:
    if not (row := database.row("SELECT * FROM decisions WHERE id = ?", (decision_id,))):
        raise no_decision(database, decision_id)
    return row


def _name(decision: sqlite3.Row) -> str:
    words = (decision["is_record"] and decision["title"]) or decision["decision_text"]
    return f"“{textwrap.shorten(words, 70, placeholder='…')}”"
