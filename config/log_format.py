"""A logged event as a line for a person."""

import re
from datetime import datetime
from functools import lru_cache
from typing import Any

from .escaping import one_line

_FRACTION = re.compile(r"\.\d+")


def readable(event: dict[str, Any], colour: bool) -> str:
    fields = {key: value for key, value in event.items() if value is not None}
    if "exception" in fields:  # the whole traceback is in the file
        fields["exception"] = str(fields["exception"]).strip().rpartition("\n")[2]
    when, level, name = (str(fields.pop(key, "")) for key in ("timestamp", "level", "event"))
    if name == "transition":
        name = f"{fields.pop('from', '')} → {fields.get('to')}".lstrip(" →")
        tint = {"processed": "32", "failed": "31"}.get(fields.pop("to", ""), "36")
        fields["correlation_id"] = str(fields.get("correlation_id"))[:8]
    else:
        tint = {"warning": "33", "error": "31", "critical": "31"}.get(level, "1")
    if "error" in fields:
        fields["message"] = "– " + str(fields.pop("error"))
    subject = " ".join(str(fields.pop(key)) for key in ("path", "message") if key in fields)
    details = " ".join(f"{key}={value}" for key, value in fields.items())
    parts = (
        (_local(_FRACTION.sub("", when)), "2"),
        (one_line(name).ljust(22 if subject or details else 0), tint),
        (one_line(subject), "0"),
        (one_line(details), "2"),
    )
    return " ".join(f"\x1b[{code}m{text}\x1b[0m" if colour else text for text, code in parts if text)


@lru_cache(maxsize=1)
def _local(timestamp: str) -> str:
    try:
        return f"{datetime.fromisoformat(timestamp).astimezone():%Y-%m-%d %H:%M:%S}"
    except ValueError:
        return one_line(timestamp)
