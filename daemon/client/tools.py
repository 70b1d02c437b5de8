"""The storage contract's tools as plain functions, on the desk that commands would use.

That is `$DROPDESK_DESK`, else the nearest one upward, else `~/Dropdesk`. For another, use the methods of `Desk`.
"""

from functools import cache
from pathlib import Path
from typing import Any

from ...config.paths import find_desk
from .desk import Desk


def dispatch_files(
    scan_dir: str,
    db_path: str | None = None,
    thread_id: str | None = None,
    dispatcher_message_id: str | None = None,
    recursive: bool = True,
    extensions: list | None = None,
    max_files: int | None = None,
    parser_agent_name: str = "_job_posting_parser",
    dry_run: bool = False,
    extract_content: bool = True,
) -> dict:
    """Scan a folder, forward its new and failed files to a parser, and return the report."""
    return _desk().dispatch_files(
        scan_dir,
        db_path=db_path,
        thread_id=thread_id,
        dispatcher_message_id=dispatcher_message_id,
        recursive=recursive,
        extensions=extensions,
        max_files=max_files,
        parser_agent_name=parser_agent_name,
        dry_run=dry_run,
        extract_content=extract_content,
    )


def load_dispatcher_db(db_path: str | None = None) -> dict[str, Any]:
    """`{"schema": …, "documents": {<sha256>: record}}`."""
    return _desk().load_dispatcher_db(db_path)


def save_dispatcher_db(db: Any, db_path: Any = None) -> dict[str, Any]:
    """Take over what was changed in a loaded database. The two arguments may come in either order."""
    return _desk().save_dispatcher_db(db, db_path)


def route_to_agent(target_agent: str | dict[str, Any], message_text: Any = None, **link: Any) -> dict[str, Any]:
    """Run a parser or the letter's generator on a payload, or on a whole hand-off message, and return its result."""
    return _desk().route_to_agent(target_agent, message_text, **link)


def vectordb(query: str | dict[str, Any] | None = None, k: int | None = None, **fields: Any) -> dict[str, Any]:
    """The envelope for a query, or for any request, on the persistent store."""
    return _desk().vectordb(query, k, **fields)


def memorydb(query: str | dict[str, Any] | None = None, k: int | None = None, **fields: Any) -> dict[str, Any]:
    """As `vectordb`, on the session `session_id`, by default "default"."""
    return _desk().memorydb(query, k, **fields)


def write_document(
    content: str, path: str | None = None, title: str | None = None, correlation_id: str | None = None
) -> dict[str, Any]:
    """Write a text file under `outbox/`."""
    return _desk().write_document(content, path, title, correlation_id)


def _desk() -> Desk:
    return _opened(find_desk())


@cache
def _opened(path: Path) -> Desk:
    """Kept, so that the model is loaded once."""
    return Desk(path)
