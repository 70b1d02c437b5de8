"""The storage contract's five operations, on the persistent store or on a session's."""

import contextlib
import re
import textwrap
from collections.abc import Callable
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, Field, RootModel, ValidationError, model_validator

from ....config.errors import DropdeskError, ErrorType
from ....handlers.contract.stored_documents import RECORD_TYPES, RecordId, StoredDocument, check_json, problems_of
from ....state.records.sessions import session
from ....state.records.store import JOB_TYPES, Records
from ..context import Context, Request
from ..grants import Grant, require

MAX_RESULTS = 10_000
MAX_FILTERS = 50
MAX_FILTER_VALUES = 500
MAX_QUERY_CHARACTERS = 20_000
SNIPPET_CHARACTERS = 300

_FORMS = {
    "upsert": '{"op": "upsert", "doc": {"id": "report_1", "type": "report", "content": {"text": "…"}}}',
    "fetch": '{"op": "fetch", "id": "report_1"}',
    "query": '{"op": "query", "query": "…", "k": 5, "filters": {"type": "job_posting"}}',
    "list": '{"op": "list", "filters": {"type": "cover_letter"}, "limit": 50, "offset": 0}',
    "delete": '{"op": "delete", "id": "report_1"}',
}
_NEEDS = {"upsert": "doc", "fetch": "id", "query": "query", "delete": "id"}
_JOB_ID = re.compile(r"(?:job|profile|letter|artifact)_[0-9a-f]{64}")
_DOCUMENT_HINTS = {
    (): "Split it into several documents, or keep the text in a file.",
    ("schema_version",): "Upgrade dropdesk, or write the document with `schema_version` 1.",
    "extra": "Fields of your own belong in `content` or `metadata`.",
}


def _filters(filters: dict[str, Any]) -> dict[str, Any]:
    if len(check_json(filters)) > MAX_FILTERS:
        raise ValueError(f"has more than {MAX_FILTERS} keys")
    if sum(len(value) for value in filters.values() if isinstance(value, list)) > MAX_FILTER_VALUES:
        raise ValueError(f"lists more than {MAX_FILTER_VALUES} values")
    nested = filters.get("metadata")  # as in a document; the flat form says the same
    flat = {**filters, "metadata": None, **nested} if isinstance(nested, dict) else filters
    wanted = {key: value for key, value in flat.items() if value is not None}
    types = wanted.get("type", RECORD_TYPES[0])
    if not types or any(name not in RECORD_TYPES for name in (types if isinstance(types, list) else [types])):
        raise ValueError(f"`type` must be one of {', '.join(RECORD_TYPES)}, or a list of them")
    return wanted


class DbRequest(Request):
    op: Literal["upsert", "fetch", "query", "list", "delete"]
    doc: dict[str, Any] | None = None
    """For `upsert`: a StoredDocument. It needs only `id`, `type` and `content`."""
    mode: Literal["replace", "merge"] = "replace"
    """For `upsert`: whether the new content replaces the old, or is merged into it."""
    id: RecordId | None = None
    """For `fetch` and `delete`."""
    query: Annotated[str, AfterValidator(check_json)] | None = None
    """For `query`: what to look for, in words."""
    k: int = Field(5, ge=1, le=MAX_RESULTS)
    """For `query`: the most hits."""
    filters: Annotated[dict[str, Any], AfterValidator(_filters)] = Field(default_factory=dict)
    """For `query` and `list`: `type` and any keys of `metadata`, each with a value or a list of allowed ones."""
    limit: int = Field(50, ge=0, le=MAX_RESULTS)
    """For `list`: the most items."""
    offset: int = Field(0, ge=0, lt=2**62)
    """For `list`: how many items to pass over."""
    store: Literal["persistent", "session"] = "persistent"
    """If it is left out, a request with a `session_id` goes to that session."""
    session_id: RecordId | None = None
    """Which session."""

    @model_validator(mode="wrap")
    @classmethod
    def _explained(cls, given: Any, validate: Callable[[Any], Self]) -> Self:
        """Each refusal shows the form of the request that was meant."""
        if not isinstance(given, dict):
            raise _refusal("A request is a JSON object.", None)
        fields = {key: value for key, value in given.items() if value is not None}
        try:
            request = validate({"store": "session"} | fields if "session_id" in fields else fields)
        except ValidationError as error:
            raise _refusal(problems_of(error), given.get("op", cls.model_fields["op"].default)) from None
        needed = _NEEDS.get(request.op)
        if needed and (value := getattr(request, needed)) != {} and not str(value or "").strip():
            raise _refusal(f"`{needed}`: `{request.op}` needs it, and it is missing or empty.", request.op)
        if request.store == "session" and not request.session_id:
            hint = 'Add "session_id": "…" beside "op".'
            raise DropdeskError("`session_id`: the session store needs it.", hint, error_type=ErrorType.REQUEST)
        return request


class VectorDbRequest(DbRequest):
    op: Literal["upsert", "fetch", "query", "list", "delete"] = "query"  # pyright: ignore[reportGeneralTypeIssues]


class MemoryDbRequest(VectorDbRequest):
    store: Literal["session"] = "session"  # pyright: ignore[reportIncompatibleVariableOverride]
    session_id: RecordId | None = "default"


class DbResult(RootModel[dict[str, Any]]):
    """`id`, `created` and `updated`; `doc`; `hits`; `items` and `next_offset`; or `id` and `deleted`."""


def db(context: Context, request: DbRequest) -> DbResult:
    """Upsert, fetch, query, list or delete StoredDocuments."""
    stores = context.stores
    if request.store == "session":
        opened = session(stores.paths, request.session_id or "", create=request.op == "upsert")
    else:
        opened = contextlib.nullcontext(stores.records)
    with opened as records:
        if action := {"upsert": _upsert, "fetch": _fetch, "delete": _delete}.get(request.op):
            return DbResult(action(records, request, context.grants))
        records, request = _granted_part(records, request, context.grants)
        return DbResult(_query(context, records, request) if request.op == "query" else _list(records, request))


def vectordb(context: Context, request: VectorDbRequest) -> DbResult:
    """Find stored postings, profiles, letters, reports and messages by meaning; with `op`, store or read them."""
    return db(context, request)


def memorydb(context: Context, request: MemoryDbRequest) -> DbResult:
    """As `vectordb`, on a session's store, which is kept in memory only."""
    return db(context, request)


def _check_grants(
    records: Records, grants: list[Grant] | None, record_id: str, changes: bool = False, given_type: str = ""
) -> None:
    """An id of dropdesk's own counts even if it is not in use: a profile's is the hash of an e-mail address."""
    if grants is None:
        return
    if given_type in JOB_TYPES or _JOB_ID.fullmatch(record_id) or records.is_of_jobs(record_id):
        # A posting or a profile leads to letters in the outbox.
        require(grants, *(("jobs", "writing") if changes else ("jobs",)))
    if changes and records.summary(record_id) and not records.is_assistants(record_id):
        require(grants, "writing")


def _granted_part(records: Records, request: DbRequest, grants: list[Grant] | None) -> tuple[Records, DbRequest]:
    if grants is None or "jobs" in grants:
        return records, request
    types = request.filters.get("type") or [name for name in RECORD_TYPES if name not in JOB_TYPES]
    if not set(JOB_TYPES).isdisjoint(types if isinstance(types, list) else [types]):
        require(grants, "jobs")
    return records.without_jobs(), request.model_copy(update={"filters": request.filters | {"type": types}})


def _upsert(records: Records, request: DbRequest, grants: list[Grant] | None) -> dict[str, Any]:
    doc = _document(request.doc or {})
    with records.database.transaction():
        _check_grants(records, grants, doc.id, changes=True, given_type=doc.type)
        if former := records.as_given(doc.id):
            doc = _merged(former, doc) if request.mode == "merge" else _replaced(former, doc)
        # What it replaces by the user's grant stays the user's.
        created = records.upsert(doc, grants is not None and (not former or records.is_assistants(doc.id)))
    return {"id": doc.id, "created": created, "updated": not created}


def _replaced(former: dict[str, Any], doc: StoredDocument) -> StoredDocument:
    kept = {part: former[part] for part in ("source", "metadata") if getattr(doc, part) is None}
    return _document(dict(doc) | kept) if kept and former["type"] == doc.type else doc


def _merged(former: dict[str, Any], doc: StoredDocument) -> StoredDocument:
    if former["type"] != doc.type:
        message = f"`doc.type`: {doc.id} is of type {former['type']}, so a {doc.type} cannot be merged into it."
        hint = "Use another id, or leave out `mode` to replace it."
        raise DropdeskError(message, hint, error_type=ErrorType.REQUEST)
    parts = {part: _merge(former[part], getattr(doc, part) or {}) for part in ("source", "content", "metadata")}
    return _document(dict(doc) | parts)


def _merge(old: Any, new: Any) -> Any:
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return new
    return old | {key: _merge(old.get(key), value) for key, value in new.items()}


def _fetch(records: Records, request: DbRequest, grants: list[Grant] | None) -> dict[str, Any]:
    with records.database.snapshot():
        _check_grants(records, grants, request.id or "")
        doc = records.fetch(request.id or "")
    if not doc:
        raise _not_found(request)
    return {"doc": doc}


def _list(records: Records, request: DbRequest) -> dict[str, Any]:
    items = records.page(request.filters, request.limit + 1, request.offset)
    more = len(items) > request.limit
    return {"items": items[: request.limit], "next_offset": request.offset + request.limit if more else None}


def _delete(records: Records, request: DbRequest, grants: list[Grant] | None) -> dict[str, Any]:
    record_id = request.id or ""
    with records.database.transaction():
        _check_grants(records, grants, record_id, changes=True)
        deleted, left, summary = records.delete(record_id), records.fetch(record_id), records.summary(record_id)
    if deleted:
        return {"id": record_id, "deleted": True} | ({"still_yielded_by": left["source"]["ref"]} if left else {})
    if not (left and summary):
        raise _not_found(request)
    if summary.file_id:
        cause, hint = f"comes from {left['source']['ref']}, and lives while that does", "Remove that file."
    else:
        cause, hint = "is made from other records, and lives while they do", "Remove what it is made from."
    raise DropdeskError(f"`id`: {record_id} {cause}.", hint, error_type=ErrorType.DERIVED)


def _query(context: Context, records: Records, request: DbRequest) -> dict[str, Any]:
    if not records.page(request.filters, 1, 0):  # which spares loading the model
        return {"hits": []}
    from ....state.index.collection import RECORDS
    from ....state.index.vector_store import VectorStore
    from ....state.records.ranking import rank_records

    stores = context.stores
    if request.store == "persistent":
        store = stores.record_vectors()
    else:  # a session's database names no model, so no index file is ever opened for it
        store = VectorStore(records.database, stores.paths.state, stores.vectors().embedder, False, RECORDS)
    # The daemon is at work on a file that is still processing, and until it is done its words find it.
    store.fill(store.backlog(with_files_in_progress=not context.engine))
    hits = []
    with records.database.snapshot():
        text = (request.query or "")[:MAX_QUERY_CHARACTERS]
        for rank, hit in enumerate(rank_records(records, store, text, request.filters, request.k), 1):
            doc = records.fetch(hit.id)
            assert doc
            snippet = textwrap.shorten(hit.passage, SNIPPET_CHARACTERS, placeholder=" …")
            hits.append(
                {
                    "rank": rank,
                    "score": round(hit.score, 6),
                    "id": hit.id,
                    "type": doc["type"],
                    "title": hit.title,
                    "content": snippet if len(snippet) > 1 else hit.passage[:SNIPPET_CHARACTERS],  # one long word
                    "metadata": {"source": doc["source"]["ref"], **doc["metadata"]},
                }
            )
    return {"hits": hits}


def _document(fields: dict[str, Any]) -> StoredDocument:
    try:
        return StoredDocument.model_validate(fields)
    except ValidationError as error:
        places = {item["loc"][:1] if item["type"] != "extra_forbidden" else "extra" for item in error.errors()}
        refusal = _refusal(problems_of(error, "doc"), "upsert")
        refusal.hints[:0] = [hint for place, hint in _DOCUMENT_HINTS.items() if place in places]
        raise refusal from None


def _refusal(message: str, op: Any) -> DropdeskError:
    form = _FORMS.get(op) if isinstance(op, str) else None
    hint = f"Write it as {form}." if form else f"`op` is one of {', '.join(_FORMS)}, as in {_FORMS['fetch']}."
    return DropdeskError(message, hint, error_type=ErrorType.REQUEST)


def _not_found(request: DbRequest) -> DropdeskError:
    place = f"the session {request.session_id}" if request.store == "session" else "the persistent store"
    hint = '{"op": "list"} shows what there is.'
    return DropdeskError(f"`id`: there is no {request.id} in {place}.", hint, error_type=ErrorType.NOT_FOUND)
