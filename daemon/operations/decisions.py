"""List decisions, set their status, and trace their history."""

from typing import Annotated, Self

from pydantic import BeforeValidator, Field

from ...handlers.text.decoding import storable
from ...state.decisions import lookup
from ...state.decisions.links import Links
from ...state.decisions.lookup import Decision, Event, Lineage
from ...state.decisions.marks import confirm, mark
from ...state.index.analyser import flatten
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


class DecisionList(Result):
    items: list[Decision]


class History(Result):
    decision: Decision
    predecessors: list[Decision]
    """All that it replaced, directly or not, the furthest back first."""
    successors: list[Decision]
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

    @classmethod
    def of(cls, lineage: Lineage) -> Self:
        successors = {"superseded_by": lineage.successor, "latest": lineage.latest}
        return cls.model_validate(vars(lineage.decision) | successors, from_attributes=True)


def decisions(context: Context, request: DecisionsRequest) -> DecisionList:
    """Every decision that the documents state, with its status."""
    stores = context.stores
    statuses = [lookup.status_named(name) for name in request.status] or lookup.STATUSES
    projects = set(map(flatten, request.project))
    Links(stores.database).propagate()
    with stores.database.snapshot():
        found = lookup.decisions_with_status(stores.database, stores.roots.all(), statuses)
    return DecisionList(items=[each for each in found if not projects or flatten(each.project) in projects])


def decision_set(context: Context, request: SetRequest) -> Decision:
    """Set a decision's status, whatever its file says."""
    status = None if request.status.lower() == AS_STATED else lookup.status_named(request.status)
    return _marked(context, request, status)


def decision_supersede(context: Context, request: SupersedeRequest) -> Decision:
    """Record that a newer decision replaces this one. A cycle, a proposal or an obsolete one is refused."""
    return _marked(context, request, "superseded", request.by)


def decision_reject(context: Context, request: MarkRequest) -> Decision:
    """Turn a decision down, which makes it obsolete."""
    return _marked(context, request, "obsolete")


def decision_confirm(context: Context, request: MarkRequest) -> Decision:
    """Record that a decision still holds, so that `health` does not call it stale for another 90 days."""
    stores = context.stores
    with stores.database.transaction():
        confirm(stores.database, request.id, _reason(request))
        return lookup.decisions_by_id(stores.database, stores.roots.all(), [request.id])[request.id]


def decision_history(context: Context, request: DecisionRequest) -> History:
    """What a decision replaced, what replaced it, and each change of its status."""
    stores, database = context.stores, context.stores.database
    links = Links(database)
    links.propagate()
    with database.snapshot():
        earlier, later = links.predecessors(request.id), lookup.successors_of(database, request.id)
        known = lookup.decisions_by_id(database, stores.roots.all(), [request.id, *earlier, *later])
        if request.id not in known:
            raise lookup.no_decision(database, request.id)
        return History(
            decision=known[request.id],
            predecessors=[known[each] for each in earlier],
            successors=[known[each] for each in later],
            events=lookup.events_of(database, request.id),
        )


def _reason(request: MarkRequest) -> str | None:
    return storable(request.reason or "").strip() or None


def _marked(context: Context, request: MarkRequest, status: str | None, successor: int | None = None) -> Decision:
    stores = context.stores
    with stores.database.transaction():
        mark(stores.database, request.id, status, successor, _reason(request))
        decision = lookup.decisions_by_id(stores.database, stores.roots.all(), [request.id])[request.id]
    context.wake()  # standing answers may cite it
    return decision
