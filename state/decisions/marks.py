"""What users set. It is kept by a decision's id, apart from all that is derived from files."""

from ...config.errors import DropdeskError, ErrorType
from ..db.database import Database, now
from .links import Links
from .lookup import no_decision


def mark(
    database: Database, decision_id: int, status: str | None, successor_id: int | None = None, reason: str | None = None
) -> None:
    """Set a status and perhaps a successor or, with no status, go by the files again."""
    links = Links(database)
    with database.transaction():
        links.propagate()
        if not (own := database.row("SELECT * FROM decisions WHERE id = ?", (decision_id,))):
            raise no_decision(database, decision_id)
        former = database.write("DELETE FROM decision_marks WHERE decision_id = ? RETURNING *", (decision_id,))
        if successor_id is not None:
            _check_successor(database, decision_id, own["superseded_by"], successor_id)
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


def _check_successor(database: Database, decision_id: int, current: int | None, successor_id: int) -> None:
    if not database.value("SELECT 1 FROM decisions WHERE id = ?", (successor_id,)):
        raise no_decision(database, successor_id)
    if successor_id == decision_id:
        hint = "Name the newer decision second."
        raise DropdeskError(f"Decision {decision_id} cannot supersede itself.", hint, error_type=ErrorType.CYCLE)
    chain = [successor_id, *Links(database).successors(successor_id)]
    if decision_id in chain:
        circle = " → ".join(map(str, [decision_id, *chain[: chain.index(decision_id) + 1]]))
        raise DropdeskError(
            f"That would make a cycle: {circle}.",
            f"If decision {successor_id} is in force again, first run `dropdesk decisions set {successor_id} decided`.",
            error_type=ErrorType.CYCLE,
        )
    if current not in (None, successor_id):
        raise DropdeskError(
            f"Decision {decision_id} is already superseded by decision {current}.",
            f"Supersede that one instead, or first run `dropdesk decisions set {decision_id} decided`.",
        )
