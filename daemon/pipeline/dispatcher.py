"""Take queued files, most urgent first, through extract and store. Each lane is a thread of its own."""

import contextlib
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from ...config.errors import ErrorType, Stopping
from ...config.logs import log
from ...handlers.core.errors import FileFault, Unfinished
from ...handlers.core.handler import Job
from ...handlers.core.source import ReadOptions, Source
from ...handlers.core.stamps import Stamps
from ...handlers.registry.outcomes import record_failure
from ...handlers.registry.routes import HANDLERS
from ...state.db.database import is_damage
from ...state.files.file_table import File, State
from ...state.files.roots import Root
from ...state.files.tracker import Superseded
from ...state.stores import Stores
from ..runtime.supervisor import Bell, Supervisor
from ..watch.reconciler import Reconciler, signature_now
from ..workers.executors.choice import Executors
from ..workers.executors.interface import Unreachable

MAX_CRASHES = 3
MAX_INTERRUPTIONS = 10
"""A file that was being read at this many deaths of the daemon in a row is taken to be their cause."""
STILL_SECONDS = 1.5
"""How long a file must have kept still before its failure is reported: it may be half written."""
IDLE_SECONDS = 60
MAX_UNFINISHED = 8
"""How many scans may be part-way through OCR, each with its pages so far in memory."""


class _Changed(Exception):
    """What is on disk is no longer what was hashed."""


@dataclass
class Turn:
    """A claimed file, with the settings under which it is being read."""

    file: File
    options: ReadOptions
    stamps: Stamps
    carried: Any = None
    progress: tuple[int, int] | None = None


class Dispatcher:
    def __init__(
        self,
        stores: Stores,
        supervisor: Supervisor,
        executors: Executors,
        reconciler: Reconciler,
        on_stored: Callable[[File], None],
        embedding_bell: Bell,
    ) -> None:
        self._executors, self._embedding_bell = executors, embedding_bell
        self._stores, self._supervisor, self._reconciler, self._on_stored = stores, supervisor, reconciler, on_stored
        self.bell = Bell()
        self.in_hand: dict[int, Turn] = {}
        """By lane."""
        self.unfinished: deque[Turn] = deque()
        self._claiming = threading.Lock()
        self._first_is_busy = False
        """Also between two files. Another lane that rested then would lose its core to embedding."""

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

    def add_lane(self, lane: int) -> None:
        self._supervisor.start_thread(
            f"lane-{lane}", partial(self._step, lane), partial(self._executors.local.release_idle, lane)
        )

    def _step(self, lane: int) -> None:
        heard = self.bell.listen()
        turn = None
        try:
            turn = self._supervisor.retry_while_disk_full(lambda: self._take(lane))
        finally:
            self._share_core(lane, turn)
        if not turn:
            first = self._executors.local.workers[0]
            if not lane:
                first.stand_by()
            if not self.bell.wait(heard, IDLE_SECONDS) and (lane or first.is_used):
                self._executors.local.release_idle(lane)
            return
        try:
            with contextlib.suppress(Superseded):
                self._handle(turn, lane)
        finally:
            del self.in_hand[lane]

    def _share_core(self, lane: int, turn: Turn | None) -> None:
        """Embedding does not wait for OCR, which may take days, nor where it has a device of its own."""
        if turn and not (turn.carried or self.unfinished) and self._stores.settings.model.device == "cpu":
            changed = self._supervisor.backlog.reading(lane, turn.file.urgency)
        else:
            changed = self._supervisor.backlog.resting(lane)
        if changed:
            self._embedding_bell.ring()

    def _take(self, lane: int) -> Turn | None:
        # A further lane would have to start its worker, so a lone drop is left to the first.
        if not self._supervisor.admits(lane) or (lane and not self._first_is_busy):
            return None
        with self._claiming:
            options, stamps = ReadOptions.of(self._stores.settings), self._reconciler.stamps
            # A scan's next page waits for every file that is more urgent, and for others while there is room.
            floor = min(t.file.urgency for t in self.unfinished) if len(self.unfinished) >= MAX_UNFINISHED else None
            file = self._stores.tracker.claim_next(floor)
            turn = Turn(file, options, stamps) if file else self.unfinished.popleft() if self.unfinished else None
            if not lane:
                self._first_is_busy = bool(turn)
            if turn:
                self.in_hand[lane] = turn
                self.bell.ring()
            return turn

    def _handle(self, turn: Turn, lane: int) -> None:
        stores, retry_while_disk_full = self._stores, self._supervisor.retry_while_disk_full
        with stores.database.snapshot():
            file = stores.files.get(turn.file.id)
            if not file or (file.turn, file.state) != (turn.file.turn, State.PROCESSING):
                return
            root = stores.roots.get(file.root_id)
        handler = HANDLERS[file.handler]
        try:
            try:
                source = Source(
                    root.path / file.path,
                    turn.options,
                    turn.carried,
                    token_budget=stores.vectors().embedder.token_budget,
                )
                value = self._executors.current.extract(lane, handler.extract, source)
                job = Job(stores, root, file, partial(self._commit, turn, root, file), self._supervisor.check)
                retry_while_disk_full(lambda: handler.store(value, job))
            except Unfinished as step:
                turn.carried, turn.progress = step.carried, (step.done, step.total)
                self.unfinished.append(turn)
                if lane:  # it takes no more if the first has come to rest meanwhile
                    self.bell.ring()
            except Unreachable:
                retry_while_disk_full(lambda: stores.tracker.release(file))
                self._supervisor.sleep(1)
            except FileFault as fault:
                self._fail(turn, root, file, fault)
            except (Stopping, Superseded, _Changed):
                raise
            except Exception as error:
                if is_damage(error):
                    raise
                log.error("store_failed", path=str(root.path / file.path), exc_info=True)
                cause = f"could not be stored ({type(error).__name__})"
                self._fail(turn, root, file, FileFault(ErrorType.INTERNAL, cause, "See `dropdesk logs`.", passing=True))
        except _Changed:
            retry_while_disk_full(lambda: self._hand_back(file))

    @contextlib.contextmanager
    def _commit(
        self, turn: Turn, root: Root, file: File, depends_on: Iterable[str], warnings: list[str]
    ) -> Iterator[File]:
        self._supervisor.check()
        if signature_now(root, file.path) != file.signature:
            raise _Changed
        with self._stores.tracker.holding(file) as current:
            yield current
            stored = self._stores.tracker.mark_stored(current, turn.stamps.make(depends_on), warnings)
            self._stores.database.after_commit(lambda: self._on_stored(stored))
        for warning in warnings:
            log.warning(
                "file_warning", path=str(root.path / file.path), correlation_id=file.correlation_id, message=warning
            )

    def _fail(self, turn: Turn, root: Root, file: File, fault: FileFault) -> None:
        age = max(time.time() - file.ctime_ns / 1e9, 0)
        deadline = time.monotonic() + STILL_SECONDS - age
        while (unchanged := signature_now(root, file.path) == file.signature) and time.monotonic() < deadline:
            self._supervisor.sleep(0.1)
        if not unchanged:
            raise _Changed
        if fault.error_type == ErrorType.CRASHED and file.crashes + 1 < MAX_CRASHES:  # perhaps memory was short
            columns = {"attempts": file.attempts, "crashes": file.crashes + 1}
            self._supervisor.retry_while_disk_full(lambda: self._stores.tracker.queue(file, 0, **columns))
        else:
            self._supervisor.retry_while_disk_full(lambda: record_failure(self._stores, file, fault, turn.stamps))

    def _hand_back(self, file: File) -> None:
        """An early read. The file waits, with no attempt counted, until the reconciler has seen it again."""
        with self._stores.tracker.holding(file) as current:
            self._reconciler.hints.read_too_early((current.root_id, current.path))
            self._reconciler.look_again(self._stores.tracker.release(current, unconfirmed=True))
