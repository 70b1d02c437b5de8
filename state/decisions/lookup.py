"""Read decisions back: as a list, by the passages that they belong to, and as a search filter."""

import json
import os
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ...config.errors import DropdeskError
from ..database import Database, Parameters
from ..roots import Root

STATUSES = ("proposed", "decided", "superseded", "obsolete")
_OTHER_NAMES = {"active": "decided", "accepted": "decided", "deprecated": "obsolete", "rejected": "obsolete"}


@dataclass(frozen=True)
class Decision:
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
    has_rationale: bool
    stated_status: str
    stated_successor: str | None
    set_by_user: bool
    reason: str | None


def status_named(name: str) -> str:
    if (status := _usual(name)) not in STATUSES:
        raise DropdeskError(
            f"`{name[:40]}` is not a decision status.",
            "Use proposed, decided (or active), superseded or obsolete (or deprecated).",
            error_type="request",
        )
    return status


def _usual(name: str) -> str:
    return _OTHER_NAMES.get(name.strip().lower(), name.strip().lower())


def unknown(database: Database, decision_id: int) -> DropdeskError:
    if database.value("SELECT 1 FROM decision_identities WHERE id = ?", (decision_id,)):
        message = f"Decision {decision_id} is gone: its file was removed, cannot be read, or no longer states it."
    else:
        message = f"There is no decision {decision_id}."
    return DropdeskError(message, "`dropdesk decisions` lists them with their ids.", error_type="not_found")


def decisions_where(
    database: Database, roots: dict[int, Root], condition: str, parameters: Parameters = ()
) -> list[Decision]:
    rows = database.rows(
        "SELECT decisions.*, root_id, path, project, marked_at, reason FROM decisions "
        "CROSS JOIN files ON files.id = file_id LEFT JOIN decision_marks ON decision_id = decisions.id "
        f"WHERE {condition} ORDER BY project, root_id, path, position",
        parameters,
    )
    found: list[Decision] = []
    for row in rows:
        columns = dict(row)
        columns["locator_type"], columns["locator"] = json.loads(row["locator"])
        successors = (label for to_successor, label, *_ in json.loads(row["stated_references"]) if to_successor)
        columns |= {"stated_successor": next(successors, None), "set_by_user": bool(row["marked_at"])}
        columns |= {name: bool(row[name]) for name in ("is_record", "has_rationale")}
        columns["source"] = f"{roots[row['root_id']].path}/{os.fsdecode(row['path'])}"
        found.append(Decision(**{name: columns[name] for name in Decision.__dataclass_fields__}))
    return found


def decisions_by_id(database: Database, roots: dict[int, Root], ids: Iterable[int]) -> dict[int, Decision]:
    condition = "decisions.id IN (SELECT value FROM json_each(?))"
    return {each.id: each for each in decisions_where(database, roots, condition, (json.dumps(list(ids)),))}


def ids_by_chunk(database: Database, chunk_ids: Iterable[int]) -> dict[int, list[int]]:
    query = "SELECT chunk_id, decision_id FROM decision_chunks WHERE chunk_id IN (SELECT value FROM json_each(?))"
    found: dict[int, list[int]] = {}
    for chunk_id, decision_id in database.rows(query, (json.dumps(list(chunk_ids)),)):
        found.setdefault(chunk_id, []).append(decision_id)
    return found


def chunks_with_status(database: Database, names: Iterable[str]) -> set[int]:
    """The chunks that pass `decision:<status>` for any of these. None passes a status that does not exist."""
    query = (
        "SELECT decision_chunks.chunk_id FROM decisions CROSS JOIN decision_chunks ON decision_id = id "
        "WHERE status IN (SELECT value FROM json_each(?))"
    )
    return set(database.column(query, (json.dumps([_usual(name) for name in names]),)))
