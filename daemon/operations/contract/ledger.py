"""The dispatcher's view of files: one tracking record for each content, whoever is at work on it."""

from typing import Any

from ....state.files.file_table import File, State
from ....state.files.handoffs import Handoffs
from ....state.files.tracking_file import tracking_record
from ....state.stores import Stores

PARSERS = {"_job_posting_parser": "jobs", "_profile_parser": "profile"}
"""The agents that dropdesk is itself, with their handlers."""
_PRECEDENCE = ("processed", "processing", "queued", "new", "failed")


def copies(stores: Stores, digest: str, handler: str) -> list[File]:
    """The tracked files with this content that the handler has, or had, a part in."""
    return [file for file in stores.files.where("content_sha256 = ?", (digest,)) if handler in file.handler.split("+")]


def result_id(stores: Stores, digest: str, handler: str) -> str | None:
    """The id of the record that this content was parsed into."""
    if handler == "jobs":
        return f"job_{digest}" if stores.records.summary(f"job_{digest}") else None
    yielded = (doc["id"] for file in copies(stores, digest, handler) for doc in stores.records.of_file(file.id))
    return next(yielded, None)


def parser_state(stores: Stores, digest: str, handler: str) -> str | None:
    """How far one of dropdesk's parsers is with this content. None if it has never had it."""
    if result_id(stores, digest, handler):
        return "processed"
    # A file that is shared with the library counts as processed there even if the parser refused it.
    states = {
        "failed" if file.state is State.PROCESSED and file.handler != handler else file.state.value
        for file in copies(stores, digest, handler)
    }
    return min(states, key=_PRECEDENCE.index, default=None)


def live_records(stores: Stores) -> dict[str, dict[str, Any]]:
    """By content hash. Where several apply, a hand-off goes before a parser's file, and that before any other."""
    records: dict[str, dict[str, Any]] = {}
    with stores.database.snapshot():
        roots = stores.roots.all()
        for file in stores.files.where("content_sha256 IS NOT NULL ORDER BY id DESC"):
            digest, record = file.correlation_id, tracking_record(file, roots[file.root_id])
            if handler := next((name for name in PARSERS.values() if name in file.handler.split("+")), None):
                state, record_id = parser_state(stores, digest, handler), result_id(stores, digest, handler)
                records[digest] = record | {"processing_state": state, "record_id": record_id}
            else:
                records.setdefault(digest, record)
        for record in Handoffs(stores.database).all():
            # One that was only saved, such as from another system's file, yields once dropdesk has the content itself.
            if record["agent"] or record["content_sha256"] not in records:
                records[record["content_sha256"]] = record
        return records
