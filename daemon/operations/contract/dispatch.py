"""`dispatch_files`, and its kin that take their files from a manifest or give them up again."""

import os
from collections import Counter
from functools import cache
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....config.logs import log
from ....config.real_paths import listing, real_path, real_place
from ....handlers.contract.chats.detection import is_chat_history
from ....handlers.contract.manifest import read_manifest
from ....handlers.contract.stored_documents import RecordId
from ....handlers.core.errors import FileFault
from ....handlers.formats.readers import is_supported
from ....handlers.registry.routes import route
from ....state.db.database import now
from ....state.files.dispatched import Handoffs
from ....state.files.file_table import Place
from ....state.stores import Stores
from ..context import Context, Result
from . import AbsolutePath, ToolRequest
from .external_tracking import external_path, open_external
from .queueing import Queue, queueing, wake
from .scanning import (
    Faults,
    HashedFile,
    fault_entry,
    hash_files,
    is_written_by_dropdesk,
    list_folder,
    read_texts,
    without_links_out,
)
from .tracking import PARSERS, copies, handoff_state, parser_state

_COUNTED_AS = {
    None: "new",
    "new": "known_unprocessed",
    "failed": "known_unprocessed",
    "queued": "known_processing",
    "processing": "known_processing",
    "processed": "known_processed",
}
_DUE = (None, "new", "failed")
_MISPLACED = FileFault(
    ErrorType.MISPLACED, "lies in a folder of the desk that has another purpose", "Copy it elsewhere first."
)
_POSTING = ("job_posting_pdf", "store_job_posting")
_PAYLOADS = {"_profile_parser": ("applicant_profile_file", "store_applicant_profile")}


def _endings(given: Any) -> Any:
    names = given.split(",") if isinstance(given, str) else given
    if not isinstance(names, list | tuple) or not all(isinstance(name, str) for name in names):
        return names
    return ["." + bare for name in names if (bare := name.strip().lstrip("*.").lower())]


class DispatchRequest(ToolRequest):
    scan_dir: AbsolutePath
    db_path: AbsolutePath | None = None
    """A tracking file to read from and write back to, besides the desk's own."""
    thread_id: str | None = None
    dispatcher_message_id: str | None = None
    recursive: bool = True
    extensions: Annotated[list[str] | None, BeforeValidator(_endings)] = None
    """By default `.pdf`. Letter case does not count."""
    max_files: int | None = Field(None, ge=0)
    """The most files to forward."""
    parser_agent_name: RecordId = "_job_posting_parser"
    """Or `_profile_parser`. Any other name only hands off, and the caller marks the end state."""
    dry_run: bool = False
    extract_content: bool = True
    """Put each file's text into its hand-off."""


class ManifestRequest(ToolRequest):
    manifest: AbsolutePath
    scan_dir: AbsolutePath | None = None
    """Where relative sources start. By default the manifest's folder."""
    max_files: int | None = Field(None, ge=0)
    dry_run: bool = False


class ForgetRequest(ToolRequest):
    scan_dir: AbsolutePath


class Report(Result):
    agent: str = "data_dispatcher"
    scan_dir: str
    timestamp: str = Field(default_factory=now)
    db: dict[str, Any]
    summary: dict[str, int]
    forwarded: list[dict[str, Any]]
    handoff_messages: list[dict[str, Any]]
    errors: Faults
    """The files that could not be forwarded."""
    warnings: Faults = Field(default_factory=list)
    """The files that were forwarded without their text."""
    dry_run: bool


class ManifestReport(Report):
    skipped: dict[str, int]
    """Entries that are `junk`, `missing` from the disk, or of an `unsupported` kind."""


class Forgotten(Result):
    scan_dir: str
    files: int


def dispatch_files(context: Context, request: DispatchRequest) -> Report:
    """Scan a folder, and forward its new and failed files to a parser."""
    stores, agent, top = context.stores, request.parser_agent_name, _folder(context.stores, request.scan_dir)
    if agent == "_cover_letter_generator":
        raise DropdeskError(f"`parser_agent_name`: {agent} takes no files.", f"Name {' or '.join(PARSERS)}.")
    db_path, errors, warnings = external_path(stores, request.db_path), [], []
    paths = list_folder(stores, top, tuple(request.extensions or [".pdf"]), request.recursive, errors)
    files, handler = list(hash_files(stores, paths, errors)), PARSERS.get(agent)
    counts, due, records = Counter[str](), dict[str, HashedFile](), []
    with open_external(stores, db_path) as external, queueing(context, request.dry_run) as queue:
        noted = external.records() if external else {}
        for found in files:
            if handler and not queue.accepts(found.path, handler):
                errors.append(fault_entry(found.path, _MISPLACED))
                continue
            # A second copy in one scan is counted as the first now is, in a dry run too.
            state = "queued" if found.digest in due else _state(stores, found.digest, handler, noted)
            counts[_COUNTED_AS[state]] += 1
            if state in _DUE and len(due) != request.max_files:
                due[found.digest], state = found, "queued"
                if not request.dry_run:
                    _forward(stores, queue, found, agent, top)
            elif handler and not request.dry_run and _was_moved(stores, found.digest, handler):
                queue.track(found.path, handler, top)
            if state:
                records.append(found.tracking_record(state))
        if external and not request.dry_run:  # in the transaction: if this fails, nothing was forwarded unreported
            external.write_back(records)
    chosen = [] if request.dry_run else list(due.values())
    texts = dict(read_texts(stores, top, chosen, warnings)) if request.extract_content else {}
    return Report(
        scan_dir=str(top),
        db={"path": str(db_path or stores.paths.tracking), "reachable": True},
        summary=_summary(len(paths), counts, errors),
        forwarded=_listed(chosen, request.thread_id or "UNKNOWN"),
        handoff_messages=[_handoff_message(request, found, texts.get(found.path)) for found in chosen],
        errors=errors,
        warnings=warnings,
        dry_run=request.dry_run,
    )


def _state(stores: Stores, digest: str, handler: str | None, noted: dict[str, Any]) -> str | None:
    if handler:  # whatever a tracking file says, content without a stored result is new to our parsers
        return parser_state(stores, digest, handler)
    return handoff_state(Handoffs(stores.database).get(digest) or {}, noted.get(digest, {}))


def _forward(stores: Stores, queue: Queue, found: HashedFile, agent: str, top: Path) -> None:
    if handler := PARSERS.get(agent):
        queue.add(found, queue.track(found.path, handler, top))
        return
    Handoffs(stores.database).put(found.tracking_record("queued") | {"agent": agent})
    stores.database.after_commit(
        lambda: log.info("handed_off", path=str(found.path), correlation_id=found.digest, agent=agent)
    )


def _was_moved(stores: Stores, digest: str, handler: str) -> bool:
    """Whether the content is known only from places that it has left, so that its record would go with them."""
    paths = [stores.roots.get(file.root_id).path_of(file.path) for file in copies(stores, digest, handler)]
    return bool(paths) and not any(map(os.path.exists, paths))


def _handoff_message(request: DispatchRequest, found: HashedFile, text: str | None) -> dict[str, Any]:
    agent, message_id = request.parser_agent_name, request.dispatcher_message_id or "UNKNOWN"
    kind, storing = _PAYLOADS.get(agent, _POSTING)
    file = {"path": str(found.path), "name": valid_name(found.path.name), **found.facts()}
    return {
        "target_agent": agent,
        "message_text": {
            "type": kind,
            "correlation_id": found.digest,
            "link": {"thread_id": request.thread_id or "UNKNOWN", "message_id": message_id},
            "file": file if text is None else file | {"content": text},
            "db": {"existing_record_id": None, "processing_state": "queued"},  # what has a record is never forwarded
            "requested_actions": ["parse", "extract_text", storing, "mark_processed_on_success"],
        },
        "correlation_id": found.digest,
        "dispatcher_message_id": message_id,
    }


def dispatch_manifest(context: Context, request: ManifestRequest) -> ManifestReport:
    """Queue the sources of a `manifest.json` that still exist, for the library and, if postings, for the parser."""
    stores, manifest, errors = context.stores, Path(request.manifest), []
    base = _folder(stores, request.scan_dir) if request.scan_dir else manifest.parent
    listed, junk = read_manifest(manifest, base)
    listings = cache(listing)
    present = sorted({real_place(path, listings) for path in listed if os.path.isfile(path)})
    present = without_links_out(stores, present, errors)
    handlers = {path: handler for path in present if (handler := _handler_for(stores, path))}
    files, counts, chosen = list(hash_files(stores, handlers, errors)), Counter[str](), []
    with queueing(context, request.dry_run) as queue:
        for found in files:
            file = queue.tracked(found.path)
            state = file.state.value if file and file.content_sha256 == found.digest else None
            counts[_COUNTED_AS[state]] += 1
            if state in _DUE and not request.dry_run and len(chosen) != request.max_files:
                queue.add(found, file.place if file else _place(queue, found.path, handlers[found.path]))
                chosen.append(found)
    missing = sum(not os.path.isfile(path) for path in listed)
    return ManifestReport(
        scan_dir=str(base),
        db={"path": str(stores.paths.tracking), "reachable": True},
        summary=_summary(len(handlers), counts, errors),
        forwarded=_listed(chosen, "UNKNOWN"),
        handoff_messages=[],
        errors=errors,
        dry_run=request.dry_run,
        skipped={"junk": junk, "missing": missing, "unsupported": len(present) - len(handlers)},
    )


def dispatch_forget(context: Context, request: ForgetRequest) -> Forgotten:
    """Stop tracking what was forwarded from a folder. The files stay as they are, and their records go."""
    stores, top, touched = context.stores, real_path(request.scan_dir), []
    with stores.database.transaction():
        for root in stores.roots.all().values():
            for name in root.forwarded.all():
                if (root.path / name).is_relative_to(top):
                    root.forwarded.remove(name)
                    touched.append(root.id)
                    # Under another root, the scan gives the file back to its usual handler.
                    if root.kind == "dispatched" and (file := stores.files.at(root.id, name)):
                        stores.tracker.remove(file)
            if root.kind == "dispatched" and not (root.forwarded.all() or stores.files.where("root_id = ?", [root.id])):
                stores.roots.remove(root.id)
    if not touched:
        raise DropdeskError(f"Nothing was forwarded from {valid_name(top)}.", "`dropdesk status` lists the folders.")
    wake(context, set(touched))
    return Forgotten(scan_dir=str(top), files=len(touched))


def _handler_for(stores: Stores, path: Path) -> str | None:
    """A manifest does not say which of its sources are postings, so the parser is asked of each."""
    if is_written_by_dropdesk(stores, path):
        return None
    return "chats" if is_chat_history(path.parent, path.name) else "library+jobs" if is_supported(path.name) else None


def _place(queue: Queue, path: Path, handler: str) -> Place:
    located = queue.locate(path)
    usual = route(*located) if located else None
    return queue.track(path, usual.handler if isinstance(usual, Place) else handler, path.parent)


def _folder(stores: Stores, name: str) -> Path:
    folder = real_path(name)
    if not os.path.isdir(folder):
        cause = "is a file, not a folder" if os.path.exists(folder) else "does not exist"
        raise DropdeskError(
            f"`scan_dir`: {valid_name(folder)} {cause}.", "Name a folder.", error_type=ErrorType.MISSING
        )
    if is_written_by_dropdesk(stores, folder):
        raise DropdeskError(f"`scan_dir`: {valid_name(folder)} holds what dropdesk wrote.", "Name another folder.")
    return folder


def _summary(found: int, counts: Counter[str], errors: Faults) -> dict[str, int]:
    return {"pdf_found": found, **{name: counts[name] for name in _COUNTED_AS.values()}, "errors": len(errors)}


def _listed(files: list[HashedFile], thread_id: str) -> list[dict[str, Any]]:
    link = {"thread_id": thread_id, "message_id": "PENDING"}
    return [{"path": str(found.path), "content_sha256": found.digest, "link": link} for found in files]
