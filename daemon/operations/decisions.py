"""List decisions, set their status, and trace their history."""

import json
from collections.abc import Iterable
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...handlers.reading.decoding import storable
from ...state.decisions.links import Links
from ...state.decisions.lookup import Decision, decisions_by_id, decisions_where, status_named, unknown
from ...state.decisions.marks import mark
from ...state.decisions.passages import Lineage, lineages
from ...state.index.analyser import flatten
from ...state.stores import Stores
from .context import Context, Request, Result

AS_STATED = "auto"

Id = Annotated[int, Field(ge=0, lt=2**63)]
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])]


class DecisionsRequest(Request):
    status: Names = Field(default_factory=list)
    project: Names = Field(default_factory=list)


class DecisionRequest(Request):
    id: Id


class MarkRequest(DecisionRequest):
    reason: Annotated[str, Field(max_length=2000)] | None = None


class SetRequest(MarkRequest):
    status: str
    """proposed, decided, superseded or obsolete; or auto, to go by the files again."""


class SupersedeRequest(MarkRequest):
    by: Id
    """The newer decision."""


class DecisionItem(Result):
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
    stated_status: str
    """What its file says. `status` differs where a user or another file overrules that."""
    stated_successor: str | None
    """The successor as its file names it, even if no such decision is on the desk."""
    set_by_user: bool
    reason: str | None


class DecisionList(Result):
    items: list[DecisionItem]


class Event(Result):
    at: str
    origin: str
    """`file` or `user`."""
    status: str
    superseded_by: int | None
    reason: str | None


class History(Result):
    decision: DecisionItem
    predecessors: list[DecisionItem]
    """All that it replaced, directly or not, the furthest back first."""
    successors: list[DecisionItem]
    """From the one that replaced it to the newest."""
    events: list[Event]


class Successor(Result):
    id: int
    source: str
    status: str
    chunk_id: int


class PassageDecision(Result):
    id: int
    status: str
    decision_text: str
    is_record: bool
    """If so, the status holds for the whole passage. In notes it holds only for `decision_text`."""
    superseded_by: Successor | None
    latest: Successor | None
    """The end of the chain of successors."""


def decisions(context: Context, request: DecisionsRequest) -> DecisionList:
    """Every decision that the documents state, with its status."""
    stores = context.stores
    statuses = [status_named(name) for name in request.status]
    projects = set(map(flatten, request.project))
    Links(stores.database).settle()
    with stores.database.snapshot():
        condition = "decisions.status IN (SELECT value FROM json_each(?))" if statuses else "1"
        found = decisions_where(stores.database, stores.roots.all(), condition, [json.dumps(statuses)] * bool(statuses))
    return DecisionList(items=[_item(each) for each in found if not projects or flatten(each.project) in projects])


def decision_set(context: Context, request: SetRequest) -> DecisionItem:
    """Set a decision's status, whatever its file says."""
    status = None if request.status.lower() == AS_STATED else status_named(request.status)
    return _marked(context, request, status)


def decision_supersede(context: Context, request: SupersedeRequest) -> DecisionItem:
    """Record that a newer decision replaces this one. A cycle is refused."""
    return _marked(context, request, "superseded", request.by)


def decision_reject(context: Context, request: MarkRequest) -> DecisionItem:
    """Turn a decision down, which makes it obsolete."""
    return _marked(context, request, "obsolete")


def decision_history(context: Context, request: DecisionRequest) -> History:
    """What a decision replaced, what replaced it, and each change of its status."""
    stores, database = context.stores, context.stores.database
    links = Links(database)
    links.settle()
    with database.snapshot():
        later = list(links.successors(request.id))
        earlier = database.column(
            "WITH RECURSIVE earlier (id, steps) AS (VALUES (?, 0) UNION ALL "
            "SELECT decisions.id, steps + 1 FROM earlier JOIN decisions ON superseded_by = earlier.id) "
            "SELECT id FROM earlier WHERE steps ORDER BY steps DESC, id",
            (request.id,),
        )
        known = decisions_by_id(database, stores.roots.all(), [request.id, *earlier, *later])
        if request.id not in known:
            raise unknown(database, request.id)
        events = database.rows(
            "SELECT happened_at AS at, origin, status, successor_id AS superseded_by, reason FROM decision_events "
            "WHERE decision_id = ? ORDER BY id",
            (request.id,),
        )
    return History(
        decision=_item(known[request.id]),
        predecessors=[_item(known[each]) for each in earlier],
        successors=[_item(known[each]) for each in later],
        events=[Event(**row) for row in events],
    )


def decisions_of_chunks(stores: Stores, chunk_ids: Iterable[int]) -> dict[int, list[PassageDecision]]:
    """The decisions that each of some passages belongs to. A passage with none is left out. It only reads."""
    return {chunk_id: list(map(describe_lineage, near)) for chunk_id, near in lineages(stores, chunk_ids).items()}


def describe_lineage(lineage: Lineage) -> PassageDecision:
    first, last = (Successor(**vars(each)) if each else None for each in (lineage.successor, lineage.latest))
    return PassageDecision.model_validate(vars(lineage.decision) | {"superseded_by": first, "latest": last})


def _marked(context: Context, request: MarkRequest, status: str | None, successor: int | None = None) -> DecisionItem:
    stores = context.stores
    with stores.database.transaction():
        mark(stores.database, request.id, status, successor, storable(request.reason or "").strip() or None)
        item = _item(decisions_by_id(stores.database, stores.roots.all(), [request.id])[request.id])
    context.wake()  # standing answers may cite it
    return item


def _item(decision: Decision) -> DecisionItem:
    return DecisionItem(**vars(decision))
