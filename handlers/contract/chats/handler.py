"""Keep each message of a chat history as a `message` record, which `query` finds and `search` does not."""

import os
from typing import Any

from pydantic import BaseModel, SkipValidation

from ....config.errors import ErrorType
from ....config.escaping import valid_name
from ....state.files.file_table import File
from ....state.files.roots import Root
from ....state.stores import Stores
from ...core.errors import FileFault, check_size
from ...core.handler import Job
from ...core.source import Source
from ...text.decoding import decode
from ...text.json_files import parse_json
from ...text.language import detect_language
from ..stored_documents import MAX_BYTES
from .parser import Message, find_entries, messages_of

VERSION = "1"
MAX_CHARACTERS = MAX_BYTES // 8
"""Of one message, so that it fits a document however it is escaped."""


class History(BaseModel):
    docs: SkipValidation[list[dict[str, Any]]]
    warnings: list[str]


def read_history(source: Source) -> History:
    try:
        return _read(source)
    except FileFault as fault:
        fault.depends_on.add("chats")
        raise


def _read(source: Source) -> History:
    check_size(source.path.stat().st_size, source.options.limits.file_mb)
    text, warnings = decode(source.path.read_bytes())
    messages = [message for found in find_entries(parse_json(text)) for message in messages_of(*found)]
    if not messages:
        advice = 'Export it as a list of messages, each with "role" and "content", or remove it.'
        raise FileFault(ErrorType.UNSUPPORTED, "is JSON, but no chat history", advice)
    if not (spoken := [message for message in messages if message.text]):
        raise FileFault(
            ErrorType.NO_TEXT, "is a chat history in which no message has text", "Export it again, or remove it."
        )
    if cut := sum(len(message.text) > MAX_CHARACTERS for message in spoken):
        warnings = [*warnings, f"{cut} of its messages were cut at {MAX_CHARACTERS:,} characters."]
    usual = detect_language(" ".join(message.text[:200] for message in spoken[:50]), source.options.language)
    return History(docs=[_document(message, usual) for message in spoken], warnings=warnings)


def _document(message: Message, usual_language: str) -> dict[str, Any]:
    key = f"sha256:{message.key}"
    return {
        "id": f"msg_{message.key}",
        "type": "message",
        "source": {"kind": "chat", "hash": key, "mime": "application/json"},
        "content": {"text": message.text[:MAX_CHARACTERS]},
        "metadata": {
            "id": key,
            "source-key": key,
            "language": detect_language(message.text, usual_language),
            "role": message.role,
            "message-id": message.message_id,
            "thread-id": message.thread_id,
            "time": message.time,
            "date": message.date,
            "index": message.position,
        },
    }


class Chats:
    extract = staticmethod(read_history)

    def store(self, value: History, job: Job) -> None:
        with job.commit(self.factors(job.stores), value.warnings) as file:
            _store(job.stores, file, value.docs)

    def move(self, stores: Stores, root: Root, file: File) -> None:
        _store(stores, file, stores.records.of_file(file.id))

    def forget(self, stores: Stores, file: File) -> None:
        stores.records.forget_file(file.id)

    def factors(self, stores: Stores) -> dict[str, str]:
        return {"chats": VERSION}


def _store(stores: Stores, file: File, docs: list[dict[str, Any]]) -> None:
    """All files rank alike, so a message stays with the first file that had it."""
    name = valid_name(os.path.basename(file.path))
    for doc in docs:
        doc["metadata"]["titel"] = name  # the contract's spelling
        doc["metadata"].pop("source", None)  # the store adds the file's present path
    stores.records.put_for_file(file.id, docs)
