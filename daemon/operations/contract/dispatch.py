"""`dispatch_files`, and its kin that take their files from a manifest or give them up again."""

import os
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....config.logs import log
from ....handlers.contract.chats.recognising import is_chat_history
from ....handlers.contract.manifest import read_manifest
from ....handlers.contract.stored_documents import RecordId
from ....handlers.core.errors import FileFault
from ....handlers.formats.readers import is_supported
from ....handlers.registry.routes import route
from ....state.db.database import now
from ....state.files.file_table import Place
from ....state.files.handoffs import Handoffs
from ....state.files.tracker import ENDS
from ....state.stores import Stores
from ..context import Context, Result
from . import ledger, messages, tracking_copy
from .finding import Found, hash_files, is_written_by_dropdesk, list_folder, problem
from .queueing import Queue, wake
from .requests import AbsolutePath, ToolRequest

_COUNTED_AS = {
    None: "new",
    "new": "known_unprocessed",
    "failed": "known_unprocessed",
    "queued": "known_processing",
    "processing": "known_processing",
    "processed": "known_processed",
}
_DUE = (None, "new", "failed")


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
    errors: list[dict[str, str]]
    """The files that could not be forwarded."""
    warnings: list[dict[str, str]] = Field(default_factory=list)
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
        raise DropdeskError(f"`parser_agent_name`: {agent} takes no files.", f"Name {' or '.join(ledger.PARSERS)}.")
    copy_path, errors = tracking_copy.copy_path(stores, request.db_path), []
    paths = list_folder(stores, top, tuple(request.extensions or [".pdf"]), request.recursive, errors)
    files = list(hash_files(stores, paths, errors))
    with tracking_copy.opened(stores, copy_path) as copy:
        # One transaction from looking to queueing, so that of several processes only one forwards a file.
        with stores.database.snapshot() if request.dry_run else stores.database.transaction():
            dispatch = _Dispatch(stores, request, top, copy.records() if copy else {}, errors)
            for found in files:
                dispatch.consider(found)
            if copy and not request.dry_run:  # in the transaction: if this fails, nothing was forwarded unreported
                copy.write_back(dispatch.records)
        dispatch.queue.announce(context)
    chosen, warnings = dispatch.forwarded, []
    if agent not in ledger.PARSERS:
        for found in chosen:
            log.info("handed_off", path=str(found.path), correlation_id=found.digest, agent=agent)
    thread_id, message_id = request.thread_id or "UNKNOWN", request.dispatcher_message_id or "UNKNOWN"
    texts = list(messages.texts(chosen, stores.settings, warnings)) if request.extract_content else [None] * len(chosen)
    return Report(
        scan_dir=str(top),
        db={"path": str(copy_path or stores.paths.tracking), "reachable": True},
        summary=_summary(len(paths), dispatch.counts, errors),
        forwarded=_listed(chosen, thread_id),
        handoff_messages=[
            messages.handoff(found, agent, thread_id, message_id, text)
            for found, text in zip(chosen, texts, strict=True)
        ],
        errors=errors,
        warnings=warnings,
        dry_run=request.dry_run,
    )


class _Dispatch:
    def __init__(
        self, stores: Stores, request: DispatchRequest, top: Path, noted: dict[str, Any], errors: list[dict[str, str]]
    ) -> None:
        self._stores, self._request, self._top, self._noted, self._errors = stores, request, top, noted, errors
        self._handler = ledger.PARSERS.get(request.parser_agent_name)
        self._handoffs = Handoffs(stores.database)
        self._due: set[str] = set()
        self.queue = Queue(stores)
        self.counts: Counter[str] = Counter()
        self.forwarded: list[Found] = []
        self.records: list[dict[str, Any]] = []

    def consider(self, found: Found) -> None:
        request, handler = self._request, self._handler
        if handler and handler not in self.queue.handler_at(found.path, handler).split("+"):
            cause, advice = "lies in a folder of the desk that has another purpose", "Copy it elsewhere first."
            self._errors.append(problem(found.path, FileFault(ErrorType.MISPLACED, cause, advice)))
            return
        # A second copy in one scan is counted as the first now is, in a dry run too.
        state = "queued" if found.digest in self._due else self._state(found)
        self.counts[_COUNTED_AS[state]] += 1
        if state in _DUE and (request.max_files is None or len(self._due) < request.max_files):
            self._due.add(found.digest)
            if not request.dry_run:
                self._forward(found)
                state = "queued"
        elif handler and not request.dry_run and self._was_moved(found, handler):
            self.queue.follow(found.path, handler, self._top)
        if state:
            self.records.append(found.tracking_record(state))

    def _state(self, found: Found) -> str | None:
        if self._handler:  # whatever a tracking file says, content without a stored result is new to our parsers
            return ledger.parser_state(self._stores, found.digest, self._handler)
        state = (self._handoffs.get(found.digest) or {}).get("processing_state")
        marked = self._noted.get(found.digest, {}).get("processing_state")
        return marked if marked in ENDS and state != "processed" else state

    def _forward(self, found: Found) -> None:
        if self._handler:
            self.queue.add(found, self.queue.follow(found.path, self._handler, self._top))
        else:
            self._handoffs.put(found.tracking_record("queued") | {"agent": self._request.parser_agent_name})
        self.forwarded.append(found)

    def _was_moved(self, found: Found, handler: str) -> bool:
        """Whether its content is known only from places that it has left, so that its record would go with them."""
        known = ledger.copies(self._stores, found.digest, handler)
        return bool(known) and not any(os.path.exists(self._stores.roots.get(f.root_id).path / f.path) for f in known)


def dispatch_manifest(context: Context, request: ManifestRequest) -> ManifestReport:
    """Queue the sources of a `manifest.json` that still exist, for the library and, if postings, for the parser."""
    stores, manifest, errors = context.stores, Path(request.manifest), []
    base = _folder(stores, request.scan_dir) if request.scan_dir else manifest.parent
    listed, junk = read_manifest(manifest, base)
    present = sorted({path.parent.resolve() / path.name for path in listed if os.path.isfile(path)})
    handlers = {path: handler for path in present if (handler := _handler_for(stores, path))}
    files, counts, chosen = list(hash_files(stores, handlers, errors)), Counter[str](), []
    with stores.database.snapshot() if request.dry_run else stores.database.transaction():
        queue = Queue(stores)
        for found in files:
            file = queue.tracked(found.path)
            state = file.state.value if file and file.content_sha256 == found.digest else None
            counts[_COUNTED_AS[state]] += 1
            if state in _DUE and not request.dry_run and len(chosen) != request.max_files:
                queue.add(found, file.place if file else _place(queue, found.path, handlers[found.path]))
                chosen.append(found)
    queue.announce(context)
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
    stores, top, touched = context.stores, Path(request.scan_dir).resolve(), []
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
    if isinstance(usual, Place):
        handler = usual.handler
    return queue.follow(path, handler, path.parent)


def _folder(stores: Stores, name: str) -> Path:
    folder = Path(name).resolve()
    if not os.path.isdir(folder):
        cause = "is a file, not a folder" if os.path.exists(folder) else "does not exist"
        raise DropdeskError(
            f"`scan_dir`: {valid_name(folder)} {cause}.", "Name a folder.", error_type=ErrorType.MISSING
        )
    if is_written_by_dropdesk(stores, folder):
        raise DropdeskError(f"`scan_dir`: {valid_name(folder)} holds what dropdesk wrote.", "Name another folder.")
    return folder


def _summary(found: int, counts: Counter[str], errors: list[dict[str, str]]) -> dict[str, int]:
    return {"pdf_found": found, **{name: counts[name] for name in _COUNTED_AS.values()}, "errors": len(errors)}


def _listed(files: list[Found], thread_id: str) -> list[dict[str, Any]]:
    link = {"thread_id": thread_id, "message_id": "PENDING"}
    return [{"path": str(found.path), "content_sha256": found.digest, "link": link} for found in files]
