"""`load_dispatcher_db` and `save_dispatcher_db`: one tracking record for each content, for agents to read and mark."""

import hashlib
import json
import re
from typing import Any

from pydantic import RootModel

from ....config.errors import DropdeskError, ErrorType
from ....config.logs import log
from ....handlers.contract.stored_documents import Fields
from ....state.files.dispatched import Handoffs
from ....state.files.file_table import File, State
from ....state.files.tracker import ENDS
from ....state.files.tracking_file import tracking_record
from ....state.stores import Stores
from ..context import Context, Result
from . import AbsolutePath, ToolRequest
from .external_tracking import EARLIER_SCHEMA, Record, external_path, open_external
from .queueing import wake

PARSERS = {"_job_posting_parser": "jobs", "_profile_parser": "profile"}
"""The agents that dropdesk is itself, with their handlers."""
_PRECEDENCE = ("processed", "processing", "queued", "new", "failed")


class LoadRequest(ToolRequest):
    db_path: AbsolutePath | None = None
    """A tracking file whose records are added to the desk's own."""


class SaveRequest(LoadRequest):
    db: Fields


class Loaded(RootModel[dict[str, Any]]):
    """`schema`, and `documents` by content hash."""


class Saved(Result):
    path: str
    saved: int
    kept: list[str]
    """The hashes whose change was not taken, since dropdesk handles those files itself and knows their state."""


def load_dispatcher_db(context: Context, request: LoadRequest) -> Loaded:
    """The tracking record of every file, by the hash of its content."""
    stores = context.stores
    with open_external(stores, external_path(stores, request.db_path)) as external:
        records = external.records() if external else {}
    for digest, live in _live_records(stores).items():
        noted = records.get(digest, {})
        records[digest] = noted | live | ({"processing_state": handoff_state(live, noted)} if "agent" in live else {})
    documents = {digest: record | {"revision": _revision(record)} for digest, record in records.items()}
    return Loaded({"schema": EARLIER_SCHEMA, "documents": documents})


def save_dispatcher_db(context: Context, request: SaveRequest) -> Saved:
    """Take over the records that were changed since they were loaded. Others' changes meanwhile are not undone."""
    stores, handoffs = context.stores, Handoffs(context.stores.database)
    path, changed = external_path(stores, request.db_path), _changed(request.db)
    taken, kept, requeued = [], [], set[int]()
    with open_external(stores, path) as external, stores.database.transaction():
        for digest, record in changed.items():
            state, handed = record["processing_state"], handoffs.get(digest)
            files = stores.files.where("content_sha256 = ?", (digest,))
            if not files or (handed and handed["agent"]):
                merged = {"agent": None} | (handed or {}) | record
                if state != State.FAILED:
                    merged.pop("error_type", None)
                handoffs.put(merged)
                taken.append(record)
            elif state in (State.NEW, State.QUEUED):  # which asks for another try
                requeued |= {stores.tracker.requeue(file).root_id for file in files if file.state in ENDS}
                taken.append(record)
            else:
                true = {parser_state(stores, digest, handler) for handler in PARSERS.values()}
                (taken if state in true | {file.state for file in files} else kept).append(record)
        if external:
            live = _live_records(stores)
            # An unchanged hand-off is left as the file has it, which may be an outside agent's word.
            level = [live[digest] for digest in external.records() if digest in live and "agent" not in live[digest]]
            external.write_back([*level, *(record | live[digest] for digest, record in changed.items())])
    for record in taken:
        log.info("marked", correlation_id=record["content_sha256"], state=record["processing_state"])
    if requeued:
        wake(context, requeued)
    return Saved(path=str(path or stores.paths.tracking), saved=len(taken), kept=[r["content_sha256"] for r in kept])


def copies(stores: Stores, digest: str, handler: str) -> list[File]:
    """The tracked files with this content that the handler has, or had, a part in."""
    return [file for file in stores.files.where("content_sha256 = ?", (digest,)) if handler in file.handler.split("+")]


def _record_id(stores: Stores, digest: str, handler: str) -> str | None:
    """The id of the record that this content was parsed into."""
    if handler == "jobs":
        return f"job_{digest}" if stores.records.summary(f"job_{digest}") else None
    yielded = (doc["id"] for file in copies(stores, digest, handler) for doc in stores.records.of_file(file.id))
    return next(yielded, None)


def parser_state(stores: Stores, digest: str, handler: str) -> str | None:
    """How far one of dropdesk's parsers is with this content. None if it has never had it."""
    if _record_id(stores, digest, handler):
        return "processed"
    # A file that is shared with the library counts as processed there even if the parser refused it.
    states = {
        "failed" if file.state is State.PROCESSED and file.handler != handler else file.state.value
        for file in copies(stores, digest, handler)
    }
    return min(states, key=_PRECEDENCE.index, default=None)


def handoff_state(handed: Record, noted: Record) -> str | None:
    """An outside agent may have marked the end state in its own file, from which `noted` is."""
    state, marked = handed.get("processing_state"), noted.get("processing_state")
    return marked if marked in ENDS and state != "processed" else state


def _live_records(stores: Stores) -> dict[str, Record]:
    """By content hash. Where several apply, a hand-off goes before a parser's file, and that before any other."""
    records: dict[str, Record] = {}
    with stores.database.snapshot():
        roots = stores.roots.all()
        for file in stores.files.where("content_sha256 IS NOT NULL ORDER BY id DESC"):
            digest, record = file.correlation_id, tracking_record(file, roots[file.root_id])
            if handler := next((name for name in PARSERS.values() if name in file.handler.split("+")), None):
                state, record_id = parser_state(stores, digest, handler), _record_id(stores, digest, handler)
                records[digest] = record | {"processing_state": state, "record_id": record_id}
            else:
                records.setdefault(digest, record)
        for record in Handoffs(stores.database).all():
            # One that was only saved, such as from another system's file, yields once dropdesk has the content itself.
            if record["agent"] or record["content_sha256"] not in records:
                records[record["content_sha256"]] = record
        return records


def _changed(db: dict[str, Any]) -> dict[str, Record]:
    if not isinstance(documents := db.get("documents"), dict):
        raise _refusal("", "it must be an object of records")
    changed: dict[str, Record] = {}
    for key, given in documents.items():
        if not isinstance(given, dict):
            raise _refusal(f".{key[:64]}", "a record is an object")
        record = {name: value for name, value in given.items() if name != "revision"}
        if given.get("revision") == _revision(record):
            continue
        digest = record.setdefault("content_sha256", key)
        if not isinstance(digest, str) or not re.fullmatch("[0-9a-f]{64}", digest):
            raise _refusal(f".{key[:64]}.content_sha256", "it must be 64 hex digits")
        if record.get("processing_state") not in list(State):
            raise _refusal(f".{key[:64]}.processing_state", f"it must be one of {', '.join(State)}")
        changed[digest] = record
    return changed


def _refusal(field: str, rule: str) -> DropdeskError:
    hint = "Pass what `load_dispatcher_db` returned, with your changes."
    return DropdeskError(f"`db.documents{field}`: {rule}.", hint, error_type=ErrorType.REQUEST)


def _revision(record: Record) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:16]
