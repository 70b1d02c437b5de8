"""Give stored files their vectors, most urgent first, on all cores. Only then is a file processed.

Reading runs ahead of this, so a large folder can be searched by keyword long before it can by meaning.
"""

import contextlib
import heapq
import math
import threading
import time
from collections import deque
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...handlers.core.errors import FileFault
from ...handlers.core.stamps import Stamps
from ...handlers.registry.retrying import record_failure
from ...state.db.database import is_damage
from ...state.files.file_table import File, State
from ...state.files.tracker import Superseded
from ...state.stores import Stores
from ..runtime.priorities import Backlog
from ..runtime.supervisor import SlotThreads, Supervisor
from ..workers.executors.choice import Executors

INDEX_BATCH = 32
"""The vector index takes in so many at once during a backlog. A search first adds those that are still out."""


class _Batch(NamedTuple):
    of_records: bool
    chunk_ids: list[int]
    is_oldest: bool = False
    """Whether its file has waited longest."""


@dataclass(order=True)
class _Task:
    rank: float
    file_id: int
    turn: int
    since: float = field(default_factory=time.time, compare=False)
    batches: list[_Batch] | None = field(default=None, compare=False)
    """Those not yet taken, last first. None until the file's time has come."""
    running: int = field(default=0, compare=False)


class Embedding:
    def __init__(self, stores: Stores, supervisor: Supervisor, executors: Executors, backlog: Backlog) -> None:
        self._stores, self._supervisor, self._executors, self._backlog = stores, supervisor, executors, backlog
        self._tasks: list[_Task] = []
        self._arrivals: deque[_Task] = deque()
        """The same tasks by their age. One that is used up stays in either until it comes first."""
        self._unindexed = 0
        self._lock = threading.Lock()
        self.threads = SlotThreads(supervisor, "embedding", self._step)
        backlog.on_release = self.threads.wake

    def start(self) -> None:
        for file in self._stores.files.where("state = 'processing' AND stored = 1"):
            self.file_changed(file)

    def file_changed(self, file: File) -> None:
        if file.state is State.PROCESSING and file.stored:
            with self._lock:
                heapq.heappush(self._tasks, task := _Task(-file.urgency, file.id, file.turn))
                self._arrivals.append(task)
                self._backlog.waiting_since = self._arrivals[0].since
            if not all(self._backlog.holds_back(slot, file.urgency) for slot in range(self._supervisor.slots)):
                self.threads.wake()

    def _step(self, slot: int) -> bool:
        if not (self._supervisor.admits(slot) and (taken := self._take(slot))):
            return False
        (task, (of_records, chunk_ids, is_oldest)), started = taken, time.monotonic()
        store = self._stores.record_vectors() if of_records else self._stores.vectors()
        try:
            rows = store.embed(chunk_ids, self._executors.current.embed)
            self._supervisor.retry_while_disk_full(partial(store.keep, rows))
        except Exception as error:
            if is_damage(error) or isinstance(error, Stopping):
                raise
            rows = []
            self._supervisor.retry_while_disk_full(partial(self._give_up, task, error))
        try:
            if self._index_is_due(len(rows)):
                store.index.sync(self._supervisor.check)
        finally:  # the vectors are safe in SQLite, and no one else would finish the file
            self._batch_done(task)
        self._backlog.embedded(slot, len(rows), seconds := time.monotonic() - started)
        if is_oldest:
            self._backlog.served(seconds)
        else:
            self._backlog.worked(-task.rank, seconds)
        return True

    def _batch_done(self, task: _Task) -> None:
        with self._lock:
            task.running -= 1
            done = not task.running and not task.batches
        if done:
            self._supervisor.retry_while_disk_full(lambda: self._finish(task))

    def _take(self, slot: int) -> tuple[_Task, _Batch] | None:
        with self._lock:
            is_owed = self._backlog.owes_vectors
            if not self._tasks or (not is_owed and self._backlog.holds_back(slot, -self._tasks[0].rank)):
                return None
            task = self._arrivals[0] if is_owed else self._tasks[0]
            if not self._file(task):
                task.batches = []
            elif task.batches is None:
                task.batches = self._batches(task.file_id)[::-1]
            taken = task.batches.pop() if task.batches else _Batch(False, [])
            taken = taken._replace(is_oldest=task is self._arrivals[0])
            self._drop_used_up()
            task.running += 1
            return task, taken

    def _drop_used_up(self) -> None:
        while self._tasks and self._tasks[0].batches == []:
            heapq.heappop(self._tasks)
        while self._arrivals and self._arrivals[0].batches == []:
            self._arrivals.popleft()
        self._backlog.waiting_since = self._arrivals[0].since if self._arrivals else math.inf

    def _index_is_due(self, new_vectors: int) -> bool:
        with self._lock:
            self._unindexed += new_vectors
            # A file whose vectors were all known may have any number of chunks to add.
            if due := self._unindexed >= INDEX_BATCH or not new_vectors or not self._tasks:
                self._unindexed = 0
            return due

    def _batches(self, file_id: int) -> list[_Batch]:
        """A file may have passages in the library, records, or both."""
        stores = {False: self._stores.vectors(), True: self._stores.record_vectors()}
        due = {of_records: store.unembedded(file_id) for of_records, store in stores.items()}
        size = self._executors.current.batch
        if len(self._tasks) == 1:  # a lone note is shared among the cores
            size = min(size, sum(map(len, due.values())) // (self._supervisor.slots + 1) + 1)
        return [_Batch(kind, ids[at : at + size]) for kind, ids in due.items() for at in range(0, len(ids), size)]

    def _give_up(self, task: _Task, error: Exception) -> None:
        """Fail the file for now, so that it cannot hold up those behind it. Its keywords stay."""
        with self._stores.database.transaction():
            if file := self._file(task):
                cause = error.message if isinstance(error, DropdeskError) else "the model failed"
                fault = FileFault(
                    ErrorType.MODEL, f"could not be embedded ({cause})", "dropdesk keeps trying.", passing=True
                )
                record_failure(self._stores, file, fault, Stamps({}))

    def _file(self, task: _Task) -> File | None:
        """None if it was changed, removed or given up since it was stored."""
        file = self._stores.files.get(task.file_id)
        return file if file and file.turn == task.turn and file.stored else None

    def _finish(self, task: _Task) -> None:
        with contextlib.suppress(Superseded), self._stores.database.unsynced(), self._stores.database.transaction():
            if file := self._file(task):
                self._stores.tracker.finish(file)
