"""`write_document`: a file for the user, under `outbox/` and nowhere else."""

import hashlib
import os
import re
from pathlib import PurePosixPath

import filelock
from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import one_line
from ....config.logs import log
from ....config.real_paths import real_path, spelt_on_disk
from ....handlers.contract.stored_documents import MAX_BYTES, RecordId
from ....handlers.text.decoding import storable
from ....state.outputs.publishing import Outputs
from ....state.stores import Stores
from ..context import Context, Result
from . import ToolRequest

MAX_NAME_BYTES = 200
MAX_DEPTH = 8
_HINT = "Give a name within the outbox, such as reports/summary.md."
# What products write. A document under such a name would be replaced by theirs, or would displace it.
_RESERVED = re.compile(r"(?i)problems\.md\Z|letters/index\.md\Z|answers/")
_NOT_TEXT = {".pdf", ".doc", ".docx", ".odt", ".xls", ".xlsx", ".ods", ".pptx", ".zip", ".png", ".jpg"}


class WriteRequest(ToolRequest):
    content: str = Field(max_length=MAX_BYTES)
    path: str | None = None
    """Within the outbox. By default `documents/<title>-<8 of the content's hash>.md`."""
    title: str | None = None
    correlation_id: RecordId | None = None
    """For the log."""


class Written(Result):
    path: str
    bytes: int
    sha256: str


def write_document(context: Context, request: WriteRequest) -> Written:
    """Write a text file into the outbox. A file that the user made or changed stays, and ours goes beside it."""
    stores, content = context.stores, storable(request.content).encode()
    digest = hashlib.sha256(content).hexdigest()
    stem = "-".join(re.findall(r"\w+", (request.title or "").lower()))[:40].strip("-") or "document"
    name = _name(stores, f"documents/{stem}-{digest[:8]}.md" if request.path is None else request.path)
    key = f"document:{name}"
    with filelock.FileLock(stores.paths.state / "documents.lock"):
        if stores.database.value("SELECT product FROM outputs WHERE path = ?", (os.fsencode(name),)) not in (None, key):
            raise _refusal(name, "is a file that dropdesk keeps up to date itself")
        Outputs(stores.database, stores.paths.root).publish(key, {name: content})
        written = os.fsdecode(stores.database.value("SELECT path FROM outputs WHERE product = ?", (key,)))
    path = str(stores.paths.root / written)
    log.info("document_written", path=path, correlation_id=request.correlation_id or digest)
    return Written(path=path, bytes=len(content), sha256=digest)


def _name(stores: Stores, given: str) -> str:
    """The path in the desk."""
    outbox, path = stores.paths.outbox, PurePosixPath(given)
    if path.is_relative_to(outbox):
        path = path.relative_to(outbox)
    elif path.parts[:1] == (outbox.name,):
        path = path.relative_to(outbox.name)
    if path.is_absolute() or ".." in path.parts or given.startswith("~") or "\\" in given:
        raise _refusal(given, "does not lie in the outbox")
    if not path.parts or given.endswith("/") or not given.isprintable():
        raise _refusal(given, "is not a file name")
    if len(path.parts) > MAX_DEPTH or any(len(part.encode()) > MAX_NAME_BYTES for part in path.parts):
        raise _refusal(given, "is too long")
    if any(part.startswith(".") for part in path.parts):
        raise _refusal(given, "would be hidden")
    path = path if path.suffix else path.with_name(f"{path.name}.md")
    if path.suffix.lower() in _NOT_TEXT:
        raise _refusal(given, "would hold plain text, which no program opens under that ending")
    if _RESERVED.match(str(path)):
        raise _refusal(given, "is a name that dropdesk keeps for its own outputs")
    if (outbox / path).is_dir() or any((outbox / folder).is_file() for folder in path.parents):
        raise _refusal(given, "takes a folder for a file, or a file for a folder")
    if not real_path(outbox / path).is_relative_to(real_path(outbox)):
        raise _refusal(given, "leads out of the outbox through a link")
    return f"{outbox.name}/{spelt_on_disk(path, outbox)}"


def _refusal(given: str, cause: str) -> DropdeskError:
    return DropdeskError(f'`path`: "{one_line(given[:200])}" {cause}.', _HINT, error_type=ErrorType.REQUEST)
