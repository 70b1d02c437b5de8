"""The operations that HTTP and MCP offer. One that is not listed here is not offered.

Left out are those that take a path to read or write anywhere (`watch`, `unwatch`, `git_add`, `backup`, `eval`,
`dispatch_manifest`, `file_replace`), and those that would hand out a way in (`page_link`). `PAGE_OFFERS` adds some for
a browser that the desk's owner has signed in, and for nobody else: neither the token nor an assistant can obtain a
browser's key.
"""

import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....config.real_paths import Listing, listing, real_path
from ....state.stores import Stores
from ..context import Context
from ..grants import Grant

Data = dict[str, Any]


class Offer(NamedTuple):
    reads_only: bool = False
    withheld: tuple[str, ...] = ()
    """Fields of the request that a client may not set."""
    guard: Callable[[Stores, Any], None] | None = None
    """Given the checked request, it raises if that reaches too far."""
    redact: Callable[[Context, Data], Data] = lambda context, result: result
    needs: tuple[Grant, ...] = ()
    """Of an assistant. An operation on stored records asks for more, by the record."""


def forbidden(message: str, *hints: str) -> DropdeskError:
    return DropdeskError(message, *hints, error_type=ErrorType.FORBIDDEN)


def _is_allowed(stores: Stores, path: Path, listings: Listing = listing) -> bool:
    real = real_path(path, listings)
    allowed = (stores.paths.root / os.path.expanduser(name) for name in stores.settings.web.dispatch_folders if name)
    is_secret = real.is_relative_to(stores.paths.state) or real == real_path(stores.paths.settings, listings)
    return not is_secret and any(real.is_relative_to(real_path(folder, listings)) for folder in allowed)


def _out_of_bounds(field: str, path: str | Path) -> DropdeskError:
    return forbidden(
        f"`{field}`: {valid_name(path)[:500]} is not under a folder that HTTP and MCP may dispatch from.",
        "The desk's owner can list such folders as `dispatch_folders` under [web] in dropdesk.toml.",
    )


def _within_allowed_folder(stores: Stores, request: Any) -> None:
    if not _is_allowed(stores, Path(request.scan_dir)):
        raise _out_of_bounds("scan_dir", request.scan_dir)


def _only_allowed_files(stores: Stores, request: Any) -> None:
    """An allowed folder may hold the desk's settings, or a link to its state."""
    from ..contract.scanning import list_folder

    _within_allowed_folder(stores, request)
    if os.path.isdir(top := real_path(request.scan_dir)):
        listings = cache(listing)
        for path in list_folder(stores, top, tuple(request.extensions or [".pdf"]), request.recursive, []):
            if not _is_allowed(stores, path, listings):
                message = f"`scan_dir` holds {valid_name(path)}, which HTTP and MCP may not read."
                raise forbidden(message, "Remove it if it is a link, or name another folder or other `extensions`.")


def _known_file(stores: Stores, request: Any) -> None:
    from ..sources import readable_file

    file = request.message_text.get("file")
    name = file.get("path") if isinstance(file, dict) else None
    if not name or not isinstance(name, str):
        return
    if not is_path(name) or not (readable_file(stores, name) or _is_allowed(stores, stores.paths.root / name)):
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


def _discreet_status(context: Context, status: Data) -> Data:
    """Without the code that signs a browser in. A file's name or fault may tell where the user is applying."""
    from ..sources import tracked_file

    def is_shown(item: Data) -> bool:
        file = tracked_file(context.stores, item["path"])
        return file is not None and file.handler not in ("jobs", "profile")

    url = status["daemon"]["url"]
    status = status | {"daemon": status["daemon"] | {"url": url and url.partition("?")[0]}}
    if context.grants is None or "jobs" in context.grants:
        return status
    warnings = [warning for warning in status["warnings"] if not _FAILED_APPLICATION.match(warning)]
    files = {key: list(filter(is_shown, status[key])) for key in ("failures", "working_on")}
    building = [key for key in status["building"] if not re.match(_APPLICATION, key)]
    return status | files | {"warnings": warnings, "building": building}


_APPLICATION = "(?:letter|print|applicant)"
_FAILED_APPLICATION = re.compile(f"The output `{_APPLICATION}")
_READS = (
    *("answer_basis", "standing_questions"),
    *("search", "ask", "catalog", "decisions", "decision_history", "eval_history"),
    *("research_status", "research_papers", "research_quotes", "research_report"),
    *("research_config", "research_choices", "research_files", "research_screening", "research_agreement"),
    *("research_sheet", "research_coverage", "research_table", "research_table_cell"),
)
_JOB_READS = ("jobs", "job", "application", "profile", "files", "recent_files", "health", "feedback_list")
_WRITES = (
    *("pause", "resume", "decision_set", "decision_supersede", "decision_reject", "coach", "coach_dismiss"),
    *("research_new", "research_resume", "research_mark", "write_document", "feedback"),
    *("decision_confirm", "question_keep", "eval_baseline"),
    *("research_configure", "research_supply", "research_attach", "research_snowball", "research_widen"),
    *("research_table_columns", "research_table_correct"),
)
_JOBS: tuple[Grant, ...] = ("jobs",)
_WRITING: tuple[Grant, ...] = ("writing",)
_BOTH = _JOBS + _WRITING
OFFERS = {
    **dict.fromkeys(_READS, Offer(reads_only=True)),
    **dict.fromkeys(_JOB_READS, Offer(reads_only=True, needs=_JOBS)),
    "status": Offer(reads_only=True, redact=_discreet_status),
    "passage": Offer(reads_only=True, guard=_real_paths),
    "page_picture": Offer(reads_only=True, guard=_real_paths, needs=_JOBS),
    "doctor": Offer(reads_only=True, withheld=("repair",), needs=_JOBS),
    "read_records": Offer(reads_only=True, withheld=("doc", "mode")),
    "load_dispatcher_db": Offer(reads_only=True, withheld=("db_path",), needs=_JOBS),
    **dict.fromkeys(("db", "vectordb", "memorydb"), Offer()),
    **dict.fromkeys(_WRITES, Offer(needs=_WRITING)),
    **dict.fromkeys(("file_move", "file_remove", "trash_restore", "trash_empty", "note_write"), Offer(needs=_BOTH)),
    **dict.fromkeys(("trash", "note"), Offer(reads_only=True, needs=_JOBS)),
    "file_outcomes": Offer(reads_only=True, guard=_real_paths, needs=_JOBS),
    "library": Offer(reads_only=True),
    **dict.fromkeys(("applicant", "follow_up", "letter_templates"), Offer(reads_only=True, needs=_JOBS)),
    **dict.fromkeys(("letter", "letter_save", "letter_choose", "letter_template_save", "paste"), Offer(needs=_BOTH)),
    **dict.fromkeys(("job_set", "job_reset", "applicant_set", "applicant_reset", "gap_answer"), Offer(needs=_BOTH)),
    "health_dismiss": Offer(needs=_BOTH),
    "retry": Offer(guard=_real_paths, needs=_WRITING),
    "reindex": Offer(guard=_real_paths, needs=_WRITING),
    "dispatch_files": Offer(withheld=("db_path",), guard=_only_allowed_files, needs=_BOTH),
    "dispatch_forget": Offer(guard=_within_allowed_folder, needs=_BOTH),
    "save_dispatcher_db": Offer(withheld=("db_path",), needs=_BOTH),
    "route_to_agent": Offer(guard=_known_file, needs=_BOTH),
}
PAGE_OFFERS = OFFERS | {
    **dict.fromkeys(("eval", "eval_add"), Offer()),
    **dict.fromkeys(("watch", "unwatch", "git_add", "subfolders", "doctor", "logs"), Offer()),
    **dict.fromkeys(("backup", "backups", "restore_copy", "autostart", "program"), Offer()),
    **dict.fromkeys(("settings", "settings_set", "settings_mend"), Offer()),
    **dict.fromkeys(("dispatch_files", "dispatch_forget"), Offer(withheld=("db_path",))),
}


def without_fields(schema: Data, fields: tuple[str, ...]) -> Data:
    """A request's JSON Schema, less what a client may not or need not set."""
    return schema | {"properties": {key: value for key, value in schema["properties"].items() if key not in fields}}
