"""Find the messages in a chat history, and give each a key that a longer copy of the history gives it too."""

import contextlib
import json
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any, NamedTuple

from ....state.records.rows import digest_of, whole_as_int
from ...text.decoding import storable

ROLES = {
    **{role: role for role in ("user", "assistant", "tool", "system", "developer")},
    **{"human": "user", "ai": "assistant", "bot": "assistant", "model": "assistant", "function": "tool"},
}
_LISTS = ("messages", "history", "chat", "chathistory", "conversation", "conversations", "threads")
_MAX_DEPTH = 4


class Message(NamedTuple):
    key: str
    role: str
    text: str
    message_id: str
    thread_id: str
    date: str | None
    time: str | None
    position: int
    """Within its thread, from 0."""


Entry = dict[str, Any]


def find_entries(value: Any, thread: str | None = None, depth: int = 0) -> Iterator[tuple[str | None, list[Entry]]]:
    """Each list of messages, with any thread id beside it. Keys are folded: `Thread-ID` becomes `threadid`."""
    if depth > _MAX_DEPTH:
        return
    if isinstance(value, dict):
        fields = _folded(value)
        if _is_message(fields) and not depth:  # a file of lines that has only one
            yield from find_entries([value])
        for name in _LISTS:
            yield from find_entries(fields.get(name), _label(fields, "threadid", "conversationid", "id"), depth + 1)
    elif isinstance(value, list):
        entries = [fields for entry in value if isinstance(entry, dict) and _is_message(fields := _folded(entry))]
        if 2 * len(entries) >= len(value) and any(entry["role"].strip().lower() in ROLES for entry in entries):
            yield thread, entries
        else:
            for entry in value:
                yield from find_entries(entry, None, depth + 1)


def messages_of(thread: str | None, entries: list[Entry]) -> Iterator[Message]:
    """A message with an id or a time is known by these and its words; any other by all that was said before it."""
    chains: dict[str | None, str] = {}
    counts: Counter[str | None] = Counter()
    repeats: Counter[str] = Counter()
    opening = next((entry for entry in entries if _role(entry) not in ("system", "developer")), entries[0])
    unnamed = f"thread_{digest_of([_normalised(_text(opening['content'])), *_date_and_time(opening)])[:16]}"
    for entry in entries:
        role, text, (date, time) = _role(entry), _text(entry["content"]), _date_and_time(entry)
        stated = _label(entry, "threadid", "conversationid") or thread
        message_id = _label(entry, "messageid", "id")
        chains[stated] = digest_of([chains.get(stated, stated), role, _normalised(text)])
        mark = message_id or (time and [date, time])
        key = digest_of([stated, mark, role, _normalised(text)]) if mark else chains[stated]
        repeats[key] += 1
        key = digest_of([key, repeats[key]])
        yield Message(key, role, text, message_id or key[:16], stated or unnamed, date, time, counts[stated])
        counts[stated] += 1


def _normalised(text: str) -> str:
    """The same for two exports that differ only in white space or in how accents are encoded."""
    return " ".join(unicodedata.normalize("NFC", text).split())


def _folded(entry: dict[str, Any]) -> Entry:
    return {re.sub(r"[-_ ]", "", key.lower()): value for key, value in entry.items()}


def _is_message(fields: Entry) -> bool:
    return isinstance(fields.get("role"), str) and "content" in fields


def _role(entry: Entry) -> str:
    role = storable(entry["role"].strip().lower())
    return ROLES.get(role, role)


def _label(fields: Entry, *names: str) -> str | None:
    values = (whole_as_int(fields.get(name)) for name in names)
    labels = (storable(str(value)).strip() for value in values if isinstance(value, str | int))
    return next(filter(None, labels), None)


def _text(content: Any, depth: int = 0) -> str:
    """Content is a string, a list of parts of which some are text, or a tool's own data."""
    if content is None or depth > _MAX_DEPTH:
        return ""
    if isinstance(content, list):
        return "\n\n".join(filter(None, (_text(part, depth + 1) for part in content)))
    if isinstance(content, dict):
        for name in ("text", "value", "parts", "content"):
            if name in content:
                return _text(content[name], depth + 1)
        if depth and "type" in content:  # a picture or a tool call
            return ""
    text = content if isinstance(content, str) else json.dumps(content, ensure_ascii=False, sort_keys=True)
    return storable(text).replace("\r\n", "\n").strip()


def _date_and_time(entry: Entry) -> tuple[str | None, str | None]:
    """The date and the time as they are stated, or else taken from a timestamp."""
    date, time = _label(entry, "date"), _label(entry, "time")
    if date and time:
        return date, time
    for stamp in map(entry.get, ("timestamp", "createdat", "createtime", "created", "datetime", "time", "date")):
        with contextlib.suppress(ValueError, OverflowError, OSError):
            if isinstance(stamp, int | float) and stamp > 10**8:
                moment = datetime.fromtimestamp(stamp / 1000 if stamp > 10**11 else stamp, UTC)
            elif isinstance(stamp, str) and ":" in stamp:
                moment = datetime.fromisoformat(stamp.strip())
            else:
                continue
            moment = moment.astimezone(UTC) if moment.tzinfo else moment
            return moment.date().isoformat(), moment.time().isoformat("seconds")
    return date, time or _label(entry, "timestamp", "createdat")
