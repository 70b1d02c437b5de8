"""The bar that `run` keeps below its log while there is a backlog."""

import threading
from typing import TYPE_CHECKING

from .common import Reply
from .status import backlog_of, searchable, time_left

if TYPE_CHECKING:
    from rich.live import Live


class ProgressBar:
    def __init__(self) -> None:
        self._live: Live | None = None
        self._lock = threading.Lock()
        self._is_closed = False

    def show(self, status: Reply) -> None:
        with self._lock:
            if self._is_closed or status["paused"] or not backlog_of(status):
                self._hide()
            else:
                self._draw(status)

    def close(self) -> None:
        self._is_closed = True
        if self._lock.acquire(timeout=1):  # a frozen terminal must not hold up the exit
            self._hide()
            self._lock.release()

    def _draw(self, status: Reply) -> None:
        from rich.console import Console, Group
        from rich.live import Live
        from rich.progress_bar import ProgressBar as Bar
        from rich.table import Table
        from rich.text import Text

        share, row = status["indexing"]["share_done"], Table.grid(padding=(0, 1))
        row.add_row(Bar(None if share is None else 1, share or 0, width=40), time_left(status))
        self._live = self._live or Live(console=Console(stderr=True), transient=True, auto_refresh=False)
        self._live.start()
        self._live.update(Group(Text(searchable(status)), row), refresh=True)

    def _hide(self) -> None:
        if self._live:
            self._live.stop()
            self._live = None
