"""structlog over the standard library's handlers: JSON lines in the desk's log, readable ones on standard error.

Events hold no document text. A finalizer may log in the middle of any handler, as asyncio's do, so only the file's
handler takes a lock: two locks could be taken in either order.
"""

import json
import logging
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager, suppress
from contextvars import ContextVar
from functools import partial
from logging.handlers import BufferingHandler, QueueHandler, QueueListener, RotatingFileHandler
from pathlib import Path
from queue import SimpleQueue
from typing import Any

import structlog
from structlog.stdlib import BoundLogger, ProcessorFormatter
from structlog.typing import EventDict, Processor

from .escaping import one_line, without_words
from .log_format import readable

ROTATE_BYTES = 10_000_000
ROTATED_FILES = 9
MAX_UNPRINTED = 10_000

listeners: list[Callable[[dict[str, Any]], None]] = []
"""Each is given every event of ours, on the thread that logs it."""

# format_exc_info, since structlog's richer tracebacks include local variables, and so documents' text.
_STEPS: list[Processor] = [
    structlog.stdlib.add_log_level,
    structlog.processors.TimeStamper(fmt="iso"),
    structlog.processors.format_exc_info,
]
_encode = json.JSONEncoder(default=repr).encode
_copy: ContextVar[logging.Handler | None] = ContextVar("copy", default=None)


def _as_json(event: dict[str, Any]) -> str:
    worded = (key for key in ("message", "error", "product") if isinstance(event.get(key), str))
    return _encode(event | {key: without_words(event[key]) for key in worded})


class _Event(dict[str, Any]):
    def __str__(self) -> str:
        """For the handlers of a program that imports dropdesk."""
        return readable(self, colour=False)


class _Formatter(ProcessorFormatter):
    def __init__(self, render: Callable[[Any], str]) -> None:
        super().__init__(lambda _logger, _method, event: render(event), foreign_pre_chain=_STEPS)
        self._render = render

    def format(self, record: logging.LogRecord) -> str:
        if isinstance(record.msg, _Event):  # ours is complete, and copying its record would cost a third more
            return self._render(record.msg)
        try:
            return super().format(record)
        except (TypeError, ValueError):  # a library's arguments do not fit its message
            record.args = ()
            return super().format(record)


class _LogFile(RotatingFileHandler):
    """Other processes append to the same file, and the user may delete it to make room."""

    def __init__(self, path: Path, render: Callable[[Any], str], max_bytes: int = 0, backups: int = 0) -> None:
        super().__init__(path, maxBytes=max_bytes, backupCount=backups, encoding="utf-8", delay=True)
        self.path, self.formatter = path, _Formatter(render)

    def shouldRollover(self, record: logging.LogRecord) -> bool:
        if not (self.stream and (status := os.fstat(self.stream.fileno())).st_nlink):
            self._close_stream()
            self.path.parent.mkdir(exist_ok=True)
            self.stream = self.path.open("a", encoding="utf-8")
            status = self.path.stat()
        return 0 < self.maxBytes <= status.st_size

    def handleError(self, record: logging.LogRecord) -> None:
        """On a full disk the event is lost; the pause that follows is what tells the user."""
        if isinstance(sys.exception(), OSError):
            self._close_stream()
            _drop_partial_line(self.path)

    def _close_stream(self) -> None:
        stream, self.stream = self.stream, None
        if stream:
            with suppress(OSError):
                stream.close()


class _PlainLogFile(_LogFile):
    def handleError(self, record: logging.LogRecord) -> None:
        super().handleError(record)
        raise


class _Console(BufferingHandler):
    def handle(self, record: logging.LogRecord) -> bool:
        self.emit(record)
        return True

    def flush(self) -> None:
        records, self.buffer = self.buffer, []
        if not records:  # as at exit, which a frozen terminal must not hold up
            return
        with suppress(OSError, ValueError):
            # Looked up each time, since a progress bar swaps the stream, to keep itself below the log.
            formatter = _Formatter(partial(readable, colour=sys.stderr.isatty()))
            sys.stderr.write("".join(f"{formatter.format(record)}\n" for record in records))
            sys.stderr.flush()


class _QueuedConsole(QueueHandler):
    """A frozen terminal, or a pipe that no one reads, must not hold up the daemon. The file still gets every event."""

    def __init__(self) -> None:
        self._records: SimpleQueue[logging.LogRecord] = SimpleQueue()  # the only queue that a finalizer may use
        super().__init__(self._records)
        self.printer = _Printer(self._records, _Console(MAX_UNPRINTED))
        self.printer.start()

    def handle(self, record: logging.LogRecord) -> bool:
        if self._records.qsize() < MAX_UNPRINTED:
            self.enqueue(record)
        return True


class _Printer(QueueListener):
    queue: Any

    def handle(self, record: logging.LogRecord) -> None:
        super().handle(record)
        if self.queue.empty():
            self.handlers[0].flush()
            time.sleep(0.05)  # waking for each line of a burst would cost more than making it


def configure_logging(file: Path, console_level: str, owner: bool) -> None:
    """Send our events, and libraries' warnings, to standard error and to `file`, which only the owner rotates."""
    if owner:
        _drop_partial_line(file)
        handlers = [_QueuedConsole(), _LogFile(file, _as_json, ROTATE_BYTES, ROTATED_FILES)]
    else:
        handlers = [_Console(capacity=1), _LogFile(file, _as_json)]
    logging.basicConfig(handlers=handlers, level=logging.WARNING, force=True)
    set_console_level(console_level)


def set_console_level(level: str) -> None:
    logging.getLogger("dropdesk").setLevel(logging.DEBUG if level == "debug" else logging.INFO)
    for handler in logging.root.handlers:
        if isinstance(handler, _Console | _QueuedConsole):
            handler.setLevel(level.upper())


def finish_console() -> None:
    """Wait until all events so far are printed, and print no more."""
    for handler in list(logging.root.handlers):
        if isinstance(handler, _QueuedConsole):
            logging.root.removeHandler(handler)
            handler.printer.stop()
            handler.printer.handlers[0].flush()


@contextmanager
def logging_to(file: Path) -> Iterator[None]:
    """Have this thread's events reach a desk's log even in a program whose logging is its own affair."""
    if any(isinstance(handler, _LogFile) and handler.path == file for handler in logging.root.handlers):
        yield
        return
    with closing(_LogFile(file, _as_json)) as handler:
        token = _copy.set(handler)
        try:
            yield
        finally:
            _copy.reset(token)


def log_line(file: Path, line: str, max_bytes: int) -> None:
    """Add to a plain log of its own, or raise `OSError`. The line may quote a document, so it goes nowhere else."""
    with closing(_PlainLogFile(file, "{0[timestamp]:.19}Z {0[event]}".format, max_bytes, backups=1)) as handler:
        handler.handle(logging.makeLogRecord({"msg": one_line(line), "levelname": "INFO"}))


def _publish(_logger: logging.Logger, method: str, event: EventDict) -> Any:
    published = _Event(event)
    for listener in tuple(listeners):
        listener(published)
    if (handler := _copy.get()) and method != "debug":
        handler.handle(logging.makeLogRecord({"msg": published}))
    return (published,), {}


def _drop_partial_line(file: Path) -> None:
    """A line that a crash or a full disk cut short would spoil the next one too."""
    with suppress(OSError), file.open("rb+") as stream:
        start = stream.seek(max(file.stat().st_size - 65536, 0))
        if not (tail := stream.read()).endswith(b"\n"):
            stream.truncate(start + tail.rfind(b"\n") + 1)


# With processors of its own, and through the standard library, so that a program which imports dropdesk keeps its
# structlog settings, decides where our events go, and finds none on its standard output.
log: BoundLogger = structlog.wrap_logger(logging.getLogger("dropdesk"), [*_STEPS, _publish], BoundLogger).bind()
