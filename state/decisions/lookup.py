"""Read decisions back: as a list, by the passages that they belong to, and as a search filter."""

import json
import os
import sqlite3
from collections.abc import Iterable
from itertools import takewhile
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, ConfigDict

from ...config.errors import DropdeskError, ErrorType
from ..db.database import Database
from ..files.roots import Root, Roots
from ..files.scope import in_scope, is_confined
from .links import Links

STATUSES = ("proposed", "decided", "superseded", "obsolete")
CONFIRMED_AT = "(SELECT max(happened_at) FROM decision_events WHERE decision_id = decisions.id AND confirms)"
_OTHER_NAMES = {"active": "decided", "accepted": "decided", "deprecated": "obsolete", "rejected": "obsolete"}


class Decision(BaseModel):
    model_config = ConfigDict(frozen=True, use_attribute_docstrings=True)

    id: int
    source: str
    project: str
    title: str
    decision_text: str
    context: str
    decision_type: str | None
    status: str
    superseded_by: int | None
    superseded_at: str | None
    decision_date: str | None
    confidence: float
    extracted_at: str
    chunk_id: int
    locator_type: str
    locator: dict[str, Any]
    is_record: bool
    """Whether it is a decision record, and not a line in some notes."""
    has_rationale: bool
    stated_status: str
    """What its file says. `status` differs where a user or another file overrules that."""
    stated_successor: str | None
    """The successor as its file names it, even if no such decision is on the desk."""
    set_by_user: bool
    reason: str | None
    confirmed_at: str | None
    """When a user last said that it still holds."""


class Lineage(NamedTuple):
    decision: Decision
    successor: Decision | None = None
    latest: Decision | None = None
    """The end of the chain of successors."""


class Event(BaseModel):
    """A change of a decision's status, or a user's word that it still holds."""

    at: str
    origin: Literal["file", "user"]
    status: str
    superseded_by: int | None
    reason: str | None
    confirms: bool


def status_named(name: str) -> str:
    if (status := canonical_status(name)) not in STATUSES:
        raise DropdeskError(
            f"`{name[:40]}` is not a decision status.",
            "Use proposed, decided (or active), superseded or obsolete (or deprecated).",
            error_type=ErrorType.REQUEST,
        )
    return status


def canonical_status(name: str) -> str:
    return _OTHER_NAMES.get(name.strip().lower(), name.strip().lower())


def no_decision(database: Database, decision_id: int) -> DropdeskError:
    if database.value("SELECT 1 FROM decision_identities WHERE id = ?", (decision_id,)):
        message = f"Decision {decision_id} is gone: its file was removed, cannot be read, or no longer states it."
    else:
        message = f"There is no decision {decision_id}."
    return DropdeskError(message, "`dropdesk decisions` lists them.", error_type=ErrorType.NOT_FOUND)


def _decisions_where(database: Database, roots: dict[int, Root], column: str, values: Iterable[Any]) -> list[Decision]:
    rows = database.rows(
        f"SELECT decisions.*, root_id, path, project, marked_at, reason, {CONFIRMED_AT} AS confirmed_at FROM decisions "
        "CROSS JOIN files ON files.id = file_id LEFT JOIN decision_marks ON decision_id = decisions.id "
        f"WHERE decisions.{column} IN (SELECT value FROM json_each(?)) ORDER BY project, root_id, path, position",
        (json.dumps(list(values)),),
    )
    return [_decision(row, roots[row["root_id"]]) for row in rows]


def _decision(row: sqlite3.Row, root: Root) -> Decision:
    locator_type, locator = json.loads(row["locator"])
    successors = (label for to_successor, label, *_ in json.loads(row["stated_references"]) if to_successor)
    derived = {
        "source": root.path_of(os.fsdecode(row["path"])),
        "locator_type": locator_type,
        "locator": locator,
        "stated_successor": next(successors, None),
        "set_by_user": bool(row["marked_at"]),
    }
    return Decision.model_validate(dict(row) | derived)


def decisions_by_id(database: Database, roots: dict[int, Root], ids: Iterable[int]) -> dict[int, Decision]:
    return {each.id: each for each in _decisions_where(database, roots, "id", ids)}


def decisions_with_status(database: Database, roots: dict[int, Root], statuses: Iterable[str]) -> list[Decision]:
    return _decisions_where(database, roots, "status", statuses)


def events_of(database: Database, decision_id: int) -> list[Event]:
    rows = database.rows(
        "SELECT happened_at AS at, origin, status, successor_id AS superseded_by, reason, confirms "
        "FROM decision_events WHERE decision_id = ? ORDER BY id",
        (decision_id,),
    )
    return [Event(**row) for row in rows]


def successors_of(database: Database, decision_id: int) -> list[int]:
    """The chain from a decision's successor to the last one, or to where it leaves the scope."""
    project = "SELECT project FROM decisions CROSS JOIN files ON files.id = file_id WHERE decisions.id = ?"
    chain = Links(database).successors(decision_id)
    return list(takewhile(lambda each: not is_confined() or in_scope(database.value(project, (each,))), chain))


def lineages(database: Database, roots: Roots, chunk_ids: Iterable[int]) -> dict[int, list[Lineage]]:
    """The decisions that each chunk belongs to, with what has replaced them. A chunk with none is left out."""
    query = "SELECT chunk_id, decision_id FROM decision_chunks WHERE chunk_id IN (SELECT value FROM json_each(?))"
    with database.snapshot():
        if not (pairs := database.rows(query, (json.dumps(list(chunk_ids)),))):
            return {}
        chains = {own: successors_of(database, own) for own in {own for _, own in pairs}}
        ids = {own: (own, *chain[:1], *chain[-1:]) for own, chain in chains.items()}
        known = decisions_by_id(database, roots.all(), {each for lineage in ids.values() for each in lineage})
    found: dict[int, list[Lineage]] = {}
    for chunk_id, own in pairs:
        found.setdefault(chunk_id, []).append(Lineage(*(known[each] for each in ids[own])))
    return found


def chunks_with_status(database: Database, names: Iterable[str]) -> set[int]:
    """The chunks that pass `decision:<status>` for any of these. None passes a status that does not exist."""
    query = (
        "SELECT decision_chunks.chunk_id FROM decisions CROSS JOIN decision_chunks ON decision_id = id "
        "WHERE status IN (SELECT value FROM json_each(?))"
    )
    return set(database.column(query, (json.dumps([canonical_status(name) for name in names]),)))
