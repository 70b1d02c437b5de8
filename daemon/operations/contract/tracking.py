"""`load_dispatcher_db` and `save_dispatcher_db`: the states of files, as agents read and mark them."""

import hashlib
import json
import re
from typing import Any

from pydantic import RootModel

from ....config.errors import DropdeskError, ErrorType
from ....config.logs import log
from ....handlers.contract.stored_documents import Fields
from ....state.files.file_table import UNCONFIRMED, State
from ....state.files.handoffs import Handoffs
from ....state.files.tracker import ENDS
from ..context import Context, Result
from . import ledger, tracking_copy
from .queueing import wake
from .requests import AbsolutePath, ToolRequest
from .tracking_copy import EARLIER_SCHEMA, Record

_HINT = "Pass what `load_dispatcher_db` returned, with your changes."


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
    with tracking_copy.opened(stores, tracking_copy.copy_path(stores, request.db_path)) as copy:
        records = copy.records() if copy else {}
    for digest, live in ledger.live_records(stores).items():
        noted = records.get(digest, {})
        # As in `dispatch_files`, an outside agent may have marked the end state in its own file.
        marked = "agent" in live and noted.get("processing_state") in ENDS and live["processing_state"] != "processed"
        records[digest] = noted | live | ({"processing_state": noted["processing_state"]} if marked else {})
    documents = {digest: record | {"revision": _revision(record)} for digest, record in records.items()}
    return Loaded({"schema": EARLIER_SCHEMA, "documents": documents})


def save_dispatcher_db(context: Context, request: SaveRequest) -> Saved:
    """Take over the records that were changed since they were loaded. Others' changes meanwhile are not undone."""
    stores, handoffs = context.stores, Handoffs(context.stores.database)
    path, changed = tracking_copy.copy_path(stores, request.db_path), _changed(request.db)
    taken, kept, requeued = [], [], set[int]()
    with tracking_copy.opened(stores, path) as copy, stores.database.transaction():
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
                for file in files:
                    if file.state in ENDS:
                        requeued.add(stores.tracker.queue(file, file.urgency, **UNCONFIRMED._asdict()).root_id)
                taken.append(record)
            else:
                true = {ledger.parser_state(stores, digest, handler) for handler in ledger.PARSERS.values()}
                (taken if state in true | {file.state for file in files} else kept).append(record)
        if copy:
            live = ledger.live_records(stores)
            # An unchanged hand-off is left as the file has it, which may be an outside agent's word.
            level = [live[digest] for digest in copy.records() if digest in live and "agent" not in live[digest]]
            copy.write_back([*level, *(record | live[digest] for digest, record in changed.items())])
    for record in taken:
        log.info("marked", correlation_id=record["content_sha256"], state=record["processing_state"])
    if requeued:
        wake(context, requeued)
    return Saved(path=str(path or stores.paths.tracking), saved=len(taken), kept=[r["content_sha256"] for r in kept])


def _changed(db: dict[str, Any]) -> dict[str, Record]:
    if not isinstance(documents := db.get("documents"), dict):
        raise DropdeskError("`db.documents`: it must be an object of records.", _HINT, error_type=ErrorType.REQUEST)
    changed: dict[str, Record] = {}
    for key, given in documents.items():
        place = f"db.documents.{key[:64]}"
        if not isinstance(given, dict):
            raise DropdeskError(f"`{place}`: a record is an object.", _HINT, error_type=ErrorType.REQUEST)
        record = {name: value for name, value in given.items() if name != "revision"}
        if given.get("revision") == _revision(record):
            continue
        digest = record.setdefault("content_sha256", key)
        if not isinstance(digest, str) or not re.fullmatch("[0-9a-f]{64}", digest):
            raise DropdeskError(
                f"`{place}.content_sha256`: it must be 64 hex digits.", _HINT, error_type=ErrorType.REQUEST
            )
        if record.get("processing_state") not in list(State):
            states = ", ".join(State)
            raise DropdeskError(
                f"`{place}.processing_state`: it must be one of {states}.", _HINT, error_type=ErrorType.REQUEST
            )
        changed[digest] = record
    return changed


def _revision(record: Record) -> str:
    return hashlib.sha256(json.dumps(record, sort_keys=True).encode()).hexdigest()[:16]
