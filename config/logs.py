"""structlog, as JSON lines in the desk's log file and readably on standard error. Events hold no document text."""

import contextlib
import itertools
import json
import logging
import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any, BinaryIO, NoReturn

import structlog
from structlog.typing import EventDict, Processor

from .log_format import readable

ROTATE_BYTES = 10_000_000
ROTATED_FILES = 9
MAX_UNPRINTED = 10_000

Listener = Callable[[dict[str, Any]], None]
listeners: list[Listener] = []
"""Each is given every event, on the thread that logs it, once `configure_logging` has run."""

# format_exc_info, since structlog's richer tracebacks include local variables, and so documents' text.
_STEPS: list[Processor] = [
    structlog.stdlib.add_log_level,
    structlog.processors.TimeStamper(fmt="iso"),
    structlog.processors.format_exc_info,
]
_LEVELS = {name.lower(): number for name, number in logging.getLevelNamesMapping().items()}
_as_json = json.JSONEncoder(default=repr).encode


class _LogFile:
    def __init__(self, path: Path, rotates: bool) -> None:
        self.path, self._rotates = path, rotates
        self._stream: BinaryIO | None = None
        self._lock = threading.RLock()  # a garbage collection may log, as asyncio's finalizers do, in mid-write

    def __call__(self, event: dict[str, Any]) -> None:
        line = f"{_as_json(event)}\n".encode()
        # On a full disk the event is lost; the pause that follows is what tells the user.
        with self._lock, contextlib.suppress(OSError):
            stream = self._opened()
            if (written := stream.write(line)) < len(line):  # half a line would spoil the next one too
                stream.truncate(stream.tell() - written)

    def _opened(self) -> BinaryIO:
        if stream := self._stream:
            status = os.fstat(stream.fileno())
            is_full = self._rotates and status.st_size >= ROTATE_BYTES
            if status.st_nlink and not is_full:  # it may have been deleted, to make room
                return stream
            self._stream = None
            stream.close()
            if status.st_nlink:
                self._rotate()
        self.path.parent.mkdir(exist_ok=True)
        self._stream = self.path.open("ab", buffering=0)
        return self._stream

    def _rotate(self) -> None:
        names = [str(self.path), *(f"{self.path}.{number}" for number in range(1, ROTATED_FILES + 1))]
        for newer, older in reversed(list(itertools.pairwise(names))):
            with contextlib.suppress(FileNotFoundError):
                os.replace(newer, older)


class _Console:
    level = logging.INFO

    def __call__(self, event: dict[str, Any]) -> None:
        if _LEVELS.get(event["level"], logging.ERROR) >= self.level:
            self._take(event)

    def finish(self) -> None:
        """Wait until all events so far are printed."""

    def _take(self, event: dict[str, Any]) -> None:
        self._show([event])

    def _show(self, events: list[dict[str, Any]]) -> None:
        with contextlib.suppress(OSError, ValueError):
            # Looked up each time, since a progress bar swaps the stream, to keep itself below the log.
            colour = sys.stderr.isatty()
            sys.stderr.write("".join(f"{readable(event, colour)}\n" for event in events))
            sys.stderr.flush()


class _QueuedConsole(_Console):
    """A frozen terminal, or a pipe that no one reads, must not hold up the daemon. The file still gets every event."""

    def __init__(self) -> None:
        self._waiting: deque[dict[str, Any]] = deque(maxlen=MAX_UNPRINTED)
        self._woken, self._printing = threading.Event(), threading.Lock()
        threading.Thread(target=self._follow, name="console", daemon=True).start()

    def finish(self) -> None:
        with self._printing:
            self._show([self._waiting.popleft() for _ in range(len(self._waiting))])

    def _take(self, event: dict[str, Any]) -> None:
        self._waiting.append(event)
        if not self._woken.is_set():
            self._woken.set()

    def _follow(self) -> None:
        while self._woken.wait():
            self._woken.clear()
            self.finish()
            time.sleep(0.05)  # waking for each line of a burst would cost more than making it


class _LibraryWarnings(logging.Handler):
    def handle(self, record: logging.LogRecord) -> bool:
        """Without the handler's lock, which a thread might hold while it waits for the file's, and the other way."""
        try:
            event: Any = {"event": record.getMessage(), "exc_info": record.exc_info}
        except (TypeError, ValueError):  # its arguments do not fit its message
            event = {"event": str(record.msg)}
        for step in _STEPS:
            event = step(None, record.levelname.lower(), event)
        _tell(event)
        return True


def configure_logging(file: Path, console_level: str, owner: bool) -> None:
    """Send our events, and libraries' warnings, to standard error and to `file`, which only the owner rotates."""
    file.parent.mkdir(exist_ok=True)
    if owner:
        _end_last_line(file)
    listeners[:] = [_QueuedConsole() if owner else _Console(), _LogFile(file, rotates=owner)]
    logging.basicConfig(handlers=[_LibraryWarnings()], level=logging.WARNING, force=True)
    set_console_level(console_level)
    structlog.configure(
        processors=[structlog.stdlib.filter_by_level, *_STEPS, _deliver], cache_logger_on_first_use=True
    )


def set_console_level(level: str) -> None:
    logging.getLogger("dropdesk").setLevel(logging.DEBUG if level == "debug" else logging.INFO)
    for listener in listeners:
        if isinstance(listener, _Console):
            listener.level = _LEVELS[level]


def finish_console() -> None:
    """Wait until all events so far are printed, and print no more."""
    for listener in list(listeners):
        if isinstance(listener, _QueuedConsole):
            listeners.remove(listener)
            listener.finish()


def is_logging_to(file: Path) -> bool:
    return any(isinstance(listener, _LogFile) and listener.path == file for listener in listeners)


def _deliver(_logger: Any, _method: str, event: EventDict) -> NoReturn:
    """Past the standard library, whose records and handlers would double the cost of each event."""
    _tell(dict(event))
    raise structlog.DropEvent


def _tell(event: dict[str, Any]) -> None:
    for listener in tuple(listeners):
        listener(event)


def _end_last_line(file: Path) -> None:
    """Drop a line that a crash cut short, or it would spoil the next one too."""
    if file.exists() and file.stat().st_size:
        with file.open("rb+") as stream:
            start = stream.seek(max(file.stat().st_size - 65536, 0))
            stream.truncate(start + stream.read().rfind(b"\n") + 1)


# Through the standard library until `configure_logging`, so that a program which imports dropdesk
# decides where events go, and none lands on its standard output.
log: structlog.stdlib.BoundLogger = structlog.wrap_logger(
    logging.getLogger("dropdesk"), wrapper_class=structlog.stdlib.BoundLogger
)
