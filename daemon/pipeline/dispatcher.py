"""Take queued files, most urgent first, through extract and store. Each slot has a thread and a worker."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...config.errors import ErrorType, Stopping
from ...config.logs import log
from ...handlers.core.errors import FileFault, Unfinished
from ...handlers.core.handler import Job
from ...handlers.core.source import ReadOptions, Source
from ...handlers.core.stamps import Stamps
from ...handlers.registry.retrying import record_failure
from ...handlers.registry.routes import HANDLERS
from ...state.db.database import is_damage
from ...state.files.file_table import File, State
from ...state.files.roots import Root
from ...state.files.tracker import Superseded
from ...state.stores import Stores
from ..runtime.priorities import Backlog
from ..runtime.supervisor import SlotThreads, Supervisor
from ..watch.reconciler import Reconciler, signature_now
from ..workers.executors.choice import Executors
from ..workers.executors.local import Unreachable

MAX_CRASHES = 3
MAX_INTERRUPTIONS = 10
"""A file that was being read at this many deaths of the daemon in a row is taken to be their cause."""
STILL_SECONDS = 1.5
"""How long a file must have kept still before its failure is reported: it may be half written."""
MAX_UNFINISHED = 8
"""How many scans may be part-way through OCR, each with its pages so far in memory."""


class _Changed(Exception):
    """What is on disk is no longer what was hashed."""


@dataclass
class Claim:
    """A claimed file, with the settings under which it is being read."""

    file: File
    options: ReadOptions
    stamps: Stamps
    carried: Any = None
    progress: tuple[int, int] | None = None


class Dispatcher:
    def __init__(
        self, stores: Stores, supervisor: Supervisor, executors: Executors, reconciler: Reconciler, backlog: Backlog
    ) -> None:
        self._stores, self._supervisor, self._executors = stores, supervisor, executors
        self._reconciler, self._backlog = reconciler, backlog
        self.threads = SlotThreads(supervisor, "reading", self._step, executors.local.close_idle)
        self.running: dict[int, Claim] = {}
        """By slot."""
        self.unfinished: deque[Claim] = deque()
        self._claiming = threading.Lock()
        self._first_is_busy = False
        """Also between two files. Another slot that rested then would lose its core to embedding."""
        self._expects_file = False

    def start(self) -> None:
        self._supervisor.retry_while_disk_full(self.recover)

    def file_changed(self, file: File) -> None:
        if file.state is State.QUEUED:
            self.threads.wake()

    def expect_file(self) -> None:
        """Have the first worker ready."""
        if not self._executors.local.workers[0].is_started:
            self._expects_file = True
            self.threads.wake()

    def recover(self, clean_stop: bool = False) -> None:
        """Put back the files that were being read. Every start does this, as though the last run had crashed."""
        stores = self._stores
        with stores.database.transaction():
            for file in stores.files.where("state = 'processing' AND stored = 0"):
                if clean_stop:
                    stores.tracker.release(file)
                elif file.attempts < MAX_INTERRUPTIONS:
                    stores.tracker.queue(file, file.urgency, attempts=file.attempts, crashes=file.crashes)
                else:
                    cause = f"was being read when dropdesk ended abruptly, {file.attempts} times in a row"
                    fault = FileFault(ErrorType.CRASHED, cause, "Split it, or run `dropdesk retry`.", ["readers"])
                    record_failure(stores, file, fault, self._reconciler.stamps)

    def _step(self, slot: int) -> bool:
        claim = None
        try:
            claim = self._supervisor.retry_while_disk_full(lambda: self._take(slot))
        finally:
            # Embedding does not wait for OCR, which may take days, nor where it has a device of its own.
            if claim and not (claim.carried or self.unfinished) and self._stores.settings.model.device == "cpu":
                self._backlog.reading(slot, claim.file.urgency)
            else:
                self._backlog.resting(slot)
        if not claim:
            if not slot and self._expects_file:
                self._expects_file = False
                self._executors.local.workers[0].stand_by()
            return False
        started, is_further = time.monotonic(), bool(claim.carried)
        try:
            with contextlib.suppress(Superseded), self._stores.database.unsynced():
                self._process(claim, slot)
        finally:
            del self.running[slot]
            self._backlog.worked(claim.file.urgency, seconds := time.monotonic() - started)
            self._backlog.costs.read(claim.file, seconds, is_further)
        return True

    def _take(self, slot: int) -> Claim | None:
        # A further slot would have to start its worker, so a lone drop is left to the first.
        if not self._supervisor.admits(slot) or (slot and not self._first_is_busy):
            return None
        with self._claiming, self._stores.database.unsynced():
            options, stamps = ReadOptions.of(self._stores.settings), self._reconciler.stamps
            # A scan's next page waits for every file that is more urgent, and for others while there is room.
            floor = min(t.file.urgency for t in self.unfinished) if len(self.unfinished) >= MAX_UNFINISHED else None
            claim_next, ceiling = self._stores.tracker.claim_next, self._backlog.owed_read()
            file = (claim_next(floor, ceiling) if ceiling else None) or claim_next(floor)
            claim = Claim(file, options, stamps) if file else self.unfinished.popleft() if self.unfinished else None
            if not slot:
                self._first_is_busy = bool(claim)
            if claim:
                self.running[slot] = claim
                self.threads.wake()
            return claim

    def _process(self, claim: Claim, slot: int) -> None:
        stores, retry = self._stores, self._supervisor.retry_while_disk_full
        with stores.database.snapshot():
            file = stores.files.get(claim.file.id)
            if not file or (file.turn, file.state) != (claim.file.turn, State.PROCESSING):
                return
            root = stores.roots.get(file.root_id)
        try:
            self._extract_and_store(claim, slot, root, file)
        except Unfinished as step:
            claim.carried, claim.progress = step.carried, (step.done, step.total)
            self.unfinished.append(claim)
            self.threads.wake()  # this slot takes no more if the first has come to rest meanwhile
        except Unreachable:
            retry(lambda: stores.tracker.release(file))
            self._supervisor.sleep(1)
        except _Changed:
            retry(lambda: self._hand_back(file))
        except Exception as error:
            if isinstance(error, Stopping | Superseded) or is_damage(error):
                raise
            if not isinstance(fault := error, FileFault):
                log.error("store_failed", path=str(root.path / file.path), exc_info=True)
                cause = "could not be stored"
                fault = FileFault(ErrorType.INTERNAL, cause, "See `dropdesk logs`.", passing=True)
            retry(lambda: self._fail(claim, root, file, fault))

    def _extract_and_store(self, claim: Claim, slot: int, root: Root, file: File) -> None:
        handler, budget = HANDLERS[file.handler], self._stores.vectors().embedder.token_budget
        if not root.target_of(file.path):  # a link has taken its place, and a cluster would be sent its target
            raise _Changed
        source = Source(root.path / file.path, claim.options, claim.carried, token_budget=budget)

        def store(value: Any, is_whole: bool) -> None:
            commit = partial(self._commit, claim, root, file, is_whole)
            job = Job(self._stores, root, file, commit, self._supervisor.check)
            self._supervisor.retry_while_disk_full(lambda: handler.store(value, job))

        try:
            store(self._executors.current.extract(slot, handler.extract, source), is_whole=True)
        except Unfinished as step:
            if step.interim:  # the file still counts as being read, so a start after a crash reads it again
                store(step.interim, is_whole=False)
            raise

    @contextlib.contextmanager
    def _commit(
        self, claim: Claim, root: Root, file: File, is_whole: bool, depends_on: Iterable[str], warnings: list[str]
    ) -> Iterator[File]:
        self._supervisor.check()
        if signature_now(root, file.path) != file.signature:
            raise _Changed
        with self._stores.tracker.holding(file) as current:
            yield current
            if not is_whole:
                return
            self._stores.tracker.mark_stored(current, claim.stamps.make(depends_on), warnings)
        for warning in warnings:
            log.warning(
                "file_warning", path=str(root.path / file.path), correlation_id=file.correlation_id, message=warning
            )

    def _fail(self, claim: Claim, root: Root, file: File, fault: FileFault) -> None:
        if signature_now(root, file.path) == file.signature:
            self._supervisor.sleep(STILL_SECONDS - max(time.time() - file.ctime_ns / 1e9, 0))
        if signature_now(root, file.path) != file.signature:
            self._hand_back(file)
        elif fault.error_type == ErrorType.CRASHED and file.crashes + 1 < MAX_CRASHES:  # perhaps memory was short
            self._stores.tracker.queue(file, 0, attempts=file.attempts, crashes=file.crashes + 1)
        else:
            record_failure(self._stores, file, fault, claim.stamps)

    def _hand_back(self, file: File) -> None:
        """An early read. The file waits, with no attempt counted, until the reconciler has seen it again."""
        with self._stores.tracker.holding(file) as current:
            self._reconciler.hints.read_too_early((current.root_id, current.path))
            self._reconciler.look_again(self._stores.tracker.release(current, unconfirmed=True))
