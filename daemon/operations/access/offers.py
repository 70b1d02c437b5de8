"""The operations that HTTP and MCP offer. One that is not listed here is not offered.

Left out are those that take a path to read or write anywhere (`watch`, `unwatch`, `git_add`, `backup`, `eval`,
`dispatch_manifest`), and those that would hand out a way in (`page_link`).
"""

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....state.stores import Stores

Data = dict[str, Any]


class Offer(NamedTuple):
    reads_only: bool = False
    withheld: tuple[str, ...] = ()
    """Fields of the request that a client may not set."""
    guard: Callable[[Stores, Any], None] | None = None
    """Given the checked request, it raises if that reaches too far."""
    redact: Callable[[Data], Data] = lambda result: result


def forbidden(message: str, *hints: str) -> DropdeskError:
    return DropdeskError(message, *hints, error_type=ErrorType.FORBIDDEN)


def _is_allowed(stores: Stores, path: Path) -> bool:
    real = Path(os.path.realpath(path))
    allowed = (stores.paths.root / os.path.expanduser(name) for name in stores.settings.web.dispatch_folders if name)
    is_secret = real.is_relative_to(stores.paths.state) or real == stores.paths.settings.resolve()
    return not is_secret and any(real.is_relative_to(os.path.realpath(folder)) for folder in allowed)


def _out_of_bounds(field: str, path: str | Path) -> DropdeskError:
    return forbidden(
        f"`{field}`: {valid_name(path)[:500]} is not under a folder that HTTP and MCP may dispatch from.",
        "The desk's owner can list such folders as `dispatch_folders` under [web] in dropdesk.toml.",
    )


def _within_allowed_folder(stores: Stores, request: Any) -> None:
    if not _is_allowed(stores, Path(request.scan_dir)):
        raise _out_of_bounds("scan_dir", request.scan_dir)


def _only_allowed_files(stores: Stores, request: Any) -> None:
    """A link in an allowed folder may lead out of it."""
    from ..contract.scanning import list_folder

    _within_allowed_folder(stores, request)
    if os.path.isdir(top := Path(request.scan_dir).resolve()):
        for path in list_folder(stores, top, tuple(request.extensions or [".pdf"]), request.recursive, []):
            if not _is_allowed(stores, path):
                message = f"`scan_dir` holds {valid_name(path)}, which HTTP and MCP may not read."
                raise forbidden(message, "Remove it if it is a link, or name another folder or other `extensions`.")


def _known_file(stores: Stores, request: Any) -> None:
    from ..sources import tracked_file

    file = request.message_text.get("file")
    name = file.get("path") if isinstance(file, dict) else None
    if not name or not isinstance(name, str):
        return
    if not is_path(name) or not (tracked_file(stores, name) or _is_allowed(stores, stores.paths.root / name)):
        raise _out_of_bounds("message_text.file.path", ascii(name)[1:-1])


def _real_paths(stores: Stores, request: Any) -> None:
    names = getattr(request, "paths", None) or [getattr(request, "source", None) or ""]
    if not all(map(is_path, names)):
        raise DropdeskError("That is not a path.", "Give a path as `files` lists it.", error_type=ErrorType.REQUEST)


def is_path(name: str) -> bool:
    """Whether the system could be asked about it."""
    try:
        return b"\0" not in os.fsencode(name)
    except UnicodeError:
        return False


def _without_code(status: Data) -> Data:
    url = status["daemon"]["url"]
    return status | {"daemon": status["daemon"] | {"url": url and url.partition("?")[0]}}


_READS = (
    *("search", "ask", "catalog", "files", "recent_files", "decisions", "decision_history", "health", "eval_history"),
    *("jobs", "job", "application", "profile"),
    *("research_status", "research_papers", "research_quotes", "research_report"),
)
_WRITES = (
    *("pause", "resume", "decision_set", "decision_supersede", "decision_reject", "coach", "coach_dismiss", "letter"),
    *("research_new", "research_resume", "research_mark", "db", "vectordb", "memorydb", "write_document"),
)
OFFERS = {
    **dict.fromkeys(_READS, Offer(reads_only=True)),
    "status": Offer(reads_only=True, redact=_without_code),
    "passage": Offer(reads_only=True, guard=_real_paths),
    "page_picture": Offer(reads_only=True, guard=_real_paths),
    "doctor": Offer(reads_only=True, withheld=("repair",)),
    "read_records": Offer(reads_only=True, withheld=("doc", "mode")),
    "load_dispatcher_db": Offer(reads_only=True, withheld=("db_path",)),
    **dict.fromkeys(_WRITES, Offer()),
    "retry": Offer(guard=_real_paths),
    "reindex": Offer(guard=_real_paths),
    "dispatch_files": Offer(withheld=("db_path",), guard=_only_allowed_files),
    "dispatch_forget": Offer(guard=_within_allowed_folder),
    "save_dispatcher_db": Offer(withheld=("db_path",)),
    "route_to_agent": Offer(guard=_known_file),
}


def without_fields(schema: Data, fields: tuple[str, ...]) -> Data:
    """A request's JSON Schema, less what a client may not or need not set."""
    return schema | {"properties": {key: value for key, value in schema["properties"].items() if key not in fields}}
