"""Give stored files their vectors, most urgent first, on all cores. Only then is a file processed.

Reading runs ahead of this, so a large folder can be searched by keyword long before it can by meaning.
"""

import contextlib
import heapq
import threading
from dataclasses import dataclass, field
from functools import partial

from ..config.errors import DropdeskError
from ..handlers.faults import FileFault
from ..handlers.stamps import Stamps
from ..state.database import is_damage
from ..state.files import File
from ..state.stores import Stores
from ..state.tracker import Superseded
from .gate import Bell, Gate, all_cores
from .outcomes import record_failure
from .pace import Pace

BATCH = 4
"""Chunks a step. A fresh drop, a pause and a stop each wait for at most one step."""


@dataclass(order=True)
class _Task:
    rank: float
    file_id: int
    turn: int
    chunk_ids: list[int] | None = field(default=None, compare=False)
    """Those not yet taken, last first. None until the file's time has come."""
    in_hand: int = field(default=0, compare=False)


class Embedding:
    def __init__(self, stores: Stores, gate: Gate, pace: Pace) -> None:
        self._stores, self._gate, self._pace = stores, gate, pace
        self._tasks: list[_Task] = []
        self._lock = threading.Lock()
        self.bell = Bell()

    def start(self) -> None:
        for file in self._stores.files.where("state = 'processing' AND stored = 1"):
            self.add(file)
        for seat in range(all_cores()):
            self._gate.start_thread(f"embedding-{seat}", partial(self._step, seat))

    def add(self, file: File) -> None:
        with self._lock:
            heapq.heappush(self._tasks, _Task(-file.urgency, file.id, file.turn))
        self.bell.ring()

    def _step(self, seat: int) -> None:
        heard = self.bell.listen()
        if not (self._gate.admits(seat) and (taken := self._take())):
            self.bell.wait(heard, 60)
            return
        task, chunk_ids = taken
        meaning = self._stores.meaning()
        try:
            rows = meaning.embed(chunk_ids)
        except Exception as error:
            if is_damage(error):
                raise
            rows = []
            self._gate.persist(partial(self._give_up, task, error))
        self._gate.persist(lambda: meaning.keep(rows))
        meaning.index.catch_up(self._gate.check)
        with self._lock:
            self._pace.chunks += len(rows)
            task.in_hand -= 1
            done = not task.in_hand and not task.chunk_ids
        if done:
            self._gate.persist(lambda: self._finish(task))

    def _take(self) -> tuple[_Task, list[int]] | None:
        with self._lock:
            if not self._tasks:
                return None
            task = self._tasks[0]
            if not self._file(task):
                task.chunk_ids = []
            elif task.chunk_ids is None:
                task.chunk_ids = self._stores.meaning().unembedded(task.file_id)[::-1]
            taken = [task.chunk_ids.pop() for _ in range(min(BATCH, len(task.chunk_ids)))]
            if not task.chunk_ids:
                heapq.heappop(self._tasks)
            task.in_hand += 1
            return task, taken

    def _give_up(self, task: _Task, error: Exception) -> None:
        """Fail the file for now, so that it cannot hold up those behind it. Its keywords stay."""
        with self._stores.database.transaction():
            if file := self._file(task):
                cause = error.message if isinstance(error, DropdeskError) else type(error).__name__
                fault = FileFault("model", f"could not be embedded ({cause})", "dropdesk keeps trying.", passing=True)
                record_failure(self._stores, file, fault, Stamps({}))

    def _file(self, task: _Task) -> File | None:
        """None if it was changed, removed or given up since it was stored."""
        file = self._stores.files.get(task.file_id)
        return file if file and file.turn == task.turn and file.stored else None

    def _finish(self, task: _Task) -> None:
        with contextlib.suppress(Superseded), self._stores.database.transaction():
            if file := self._file(task):
                self._stores.tracker.finish(file)
