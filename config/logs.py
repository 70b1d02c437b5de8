"""structlog, as JSON lines in the desk's log file and readably on standard error. Events hold no document text."""

import contextlib
import json
import logging
import logging.handlers
import os
import queue
import re
import sys
import threading
import time
from collections.abc import Callable
from datetime import datetime
from functools import lru_cache
from pathlib import Path
from typing import Any

import structlog
from structlog.typing import EventDict, Processor

from .printable import one_line

ROTATE_BYTES = 10_000_000
ROTATED_FILES = 9
_FRACTION = re.compile(r"\.\d+")

# format_exc_info, since structlog's richer tracebacks include local variables, and so documents' text.
_STEPS: list[Processor] = [
    structlog.stdlib.add_log_level,
    structlog.processors.TimeStamper(fmt="iso"),
    structlog.processors.format_exc_info,
]


class _Formatter(logging.Formatter):
    """structlog's own copies each record and runs the steps again for each handler."""

    def __init__(self, render: Callable[[dict[str, Any]], str]) -> None:
        super().__init__()
        self._render = render

    def format(self, record: logging.LogRecord) -> str:
        if record.name == "dropdesk" and isinstance(record.msg, dict):
            return self._render(record.msg)
        event: Any = {"event": record.getMessage(), "exc_info": record.exc_info}  # a library's
        for step in _STEPS:
            event = step(None, record.levelname.lower(), event)
        return self._render(event)


class _LogFile(logging.handlers.RotatingFileHandler):
    def shouldRollover(self, record: logging.LogRecord) -> bool:
        # The inherited test formats every record a second time.
        if self.stream is None:
            return False
        status = os.fstat(self.stream.fileno())
        if not status.st_nlink:  # deleted, to make room
            Path(self.baseFilename).parent.mkdir(exist_ok=True)
            self.stream.close()
            self.stream = self._open()
        return bool(status.st_nlink) and 0 < self.maxBytes <= status.st_size

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the event is lost; the pause that follows is what tells the user."""


class _Console(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        self.show(self.format(record))

    def show(self, line: str) -> None:
        with contextlib.suppress(OSError, ValueError):
            # Looked up each time, since a progress bar swaps the stream, to keep itself below the log.
            sys.stderr.write(line + "\n")
            sys.stderr.flush()


class _QueuedConsole(_Console):
    """A frozen terminal, or a pipe that no one reads, must not hold up the daemon. The file still gets every event."""

    def __init__(self) -> None:
        super().__init__()
        self.lines: queue.Queue[str] = queue.Queue(10_000)
        threading.Thread(target=self._show_all, name="console", daemon=True).start()

    def emit(self, record: logging.LogRecord) -> None:
        with contextlib.suppress(queue.Full):
            self.lines.put_nowait(self.format(record))

    def _show_all(self) -> None:
        while True:
            lines = [self.lines.get(), *(self.lines.get() for _ in range(self.lines.qsize()))]
            self.show("\n".join(lines))
            for _ in lines:
                self.lines.task_done()
            time.sleep(0.02)  # waking for each line of a burst would cost more than making it


def readable(event: dict[str, Any], colour: bool) -> str:
    """One event as a line for a person."""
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


def configure_logging(file: Path, console_level: str, owner: bool) -> None:
    """Send our events, and libraries' warnings, to standard error and to `file`, which only the owner rotates."""
    # No event shows the line, thread or process that logged it, so they need not be found out.
    logging._srcfile = None  # pyright: ignore[reportPrivateUsage]
    logging.logThreads = logging.logProcesses = logging.logMultiprocessing = False
    console = _QueuedConsole() if owner else _Console()
    file.parent.mkdir(exist_ok=True)
    if owner:
        _end_last_line(file)
    log_file = _LogFile(file, maxBytes=ROTATE_BYTES * owner, backupCount=ROTATED_FILES, encoding="utf-8", delay=True)
    console.setFormatter(_Formatter(lambda event: readable(event, sys.stderr.isatty())))
    log_file.setFormatter(_Formatter(json.JSONEncoder(default=repr).encode))
    logging.basicConfig(handlers=[console, log_file], level=logging.WARNING, force=True)
    set_console_level(console_level)
    structlog.configure(processors=[structlog.stdlib.filter_by_level, *_STEPS, _as_message])


def set_console_level(level: str) -> None:
    logging.getLogger("dropdesk").setLevel(logging.DEBUG if level == "debug" else logging.INFO)
    for handler in logging.getLogger().handlers:
        if isinstance(handler, _Console):
            handler.setLevel(level.upper())


def finish_console() -> None:
    """Wait until all events so far are printed, and print no more."""
    for handler in list(logging.getLogger().handlers):
        if isinstance(handler, _QueuedConsole):
            logging.getLogger().removeHandler(handler)
            handler.lines.join()


def _as_message(_logger: Any, _method: str, event: EventDict) -> tuple[tuple[EventDict], dict[str, Any]]:
    return (event,), {}


def _end_last_line(file: Path) -> None:
    """Drop a line that a crash or a full disk cut short, or it would spoil the next one too."""
    if file.exists() and file.stat().st_size:
        with file.open("rb+") as stream:
            start = stream.seek(max(file.stat().st_size - 65536, 0))
            stream.truncate(start + stream.read().rfind(b"\n") + 1)


# Through the standard library even before `configure_logging`, so that a program which imports dropdesk
# decides where events go, and none lands on its standard output.
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("dropdesk"), wrapper_class=structlog.stdlib.BoundLogger
)
