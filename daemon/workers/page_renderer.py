"""The worker in which pages are drawn. It stays for a while, since one page is seldom the last."""

import threading
from dataclasses import replace
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Settings
from ...handlers.core.errors import FileFault
from ...handlers.core.source import ReadOptions, Source
from ...handlers.formats.rendering.request import Drawn, PageRequest
from ...state.files.file_table import describe_fault
from .worker import Worker

MAX_SECONDS = 45
IDLE_SECONDS = 60


class PageRenderer:
    def __init__(self) -> None:
        self._worker, self._lock = Worker(), threading.Lock()
        self._closing: threading.Timer | None = None

    def draw(self, path: Path, wanted: PageRequest, settings: Settings) -> Drawn:
        limits = settings.limits
        limits = limits.model_copy(update={"seconds_per_file": min(limits.seconds_per_file, MAX_SECONDS)})
        # Without a limit to the wait, a few requests for one hopeless page would hold every thread of a door.
        if not self._lock.acquire(timeout=MAX_SECONDS):
            raise DropdeskError(
                "Other pages are still being drawn.", "Try again in a moment.", error_type=ErrorType.BUSY
            )
        try:
            return self._worker.run(wanted.draw_from, Source(path, replace(ReadOptions.of(settings), limits=limits)))
        except FileFault as fault:
            cause = "takes too long to draw" if fault.error_type == ErrorType.TIMEOUT else fault.cause
            advice = fault.advice if fault.error_type == ErrorType.NOT_FOUND else "Read its text instead."
            raise DropdeskError(describe_fault(path, cause, ""), advice, error_type=fault.error_type) from None
        finally:
            self._close_later()
            self._lock.release()

    def _close_later(self) -> None:
        if self._closing:
            self._closing.cancel()
        self._closing = threading.Timer(IDLE_SECONDS, self._close)
        self._closing.daemon = True
        self._closing.start()

    def _close(self) -> None:
        with self._lock:
            self._worker.close()
