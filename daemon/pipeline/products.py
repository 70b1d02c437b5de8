"""Build the products that are due: those of the desk together, and each literature run as a task of its own.

A run waits for the network and embeds thousands of abstracts, and so holds up neither the desk nor another run.
"""

import contextlib
import os
import threading
import time
from collections import Counter, defaultdict
from collections.abc import Iterator

from ...config.errors import DropdeskError, ErrorType
from ...config.paths import RUNS
from ...handlers.core.products import BuildCancelled, build_planned
from ...handlers.registry.plans import PLANS
from ...handlers.research.runs.listing import ATTACHED, MARKS, is_run, run_names, signatures
from ...state.files.file_table import File, Signature, State
from ...state.stores import Stores
from ..runtime.task_pool import TaskPool, Throttled
from ..watch.reconciler import Reconciler
from ..workers.worker import Worker

MAX_RUNS_AT_ONCE = 3
MAX_SETTLE_SECONDS = 3
"""How much longer than `scan.settle_seconds` a run waits for files that never stop changing."""
MAX_REST_SECONDS = 20
"""How long a large run waits after a mark for the next, so that building it does not slow the screening."""
MAX_ROUNDS = 30
"""How often `run --once` takes up a run whose files never stop changing."""
MAX_HALT_SECONDS = 60
_RANKING = "metadata/ranked_candidates.json"


class Products:
    def __init__(self, stores: Stores, jobs: TaskPool, reconciler: Reconciler, once: bool) -> None:
        self._stores, self._jobs, self._reconciler, self._once = stores, jobs, reconciler, once
        self._supervisor = jobs.supervisor
        self.lock = threading.Lock()
        """Held while the desk's products are built."""
        self._desk = Throttled(jobs, self.build_desk, rest=lambda cost: min(max(0.1, 10 * cost), 5))
        self._run_slots = threading.Semaphore(MAX_RUNS_AT_ONCE)
        self._seen: dict[str, object] = {}  # by run, its files and the settings when it was last taken up
        self._rounds: Counter[str] = Counter()
        self._unsettled_since: dict[str, float] = {}
        self._run_locks: dict[str, threading.Lock] = defaultdict(threading.Lock)
        self._halted: set[str] = set()

    def start(self) -> None:
        self.check_all()

    def file_changed(self, file: File) -> None:
        self._desk.request()
        if file.state is State.PROCESSED and os.path.dirname(file.path) == RUNS:  # a question has started a run
            self.desk_event(RUNS)

    def request_desk(self) -> None:
        self._desk.request()

    def desk_event(self, path: str) -> None:
        """Forms, templates, outputs and a run's files are inputs that are not tracked."""
        top, _, rest = path.partition("/")
        settle = self._stores.settings.scan.settle_seconds
        if top == RUNS:
            for name in [rest.partition("/")[0]] if rest else run_names(self._stores.paths):
                self._check_run(name, settle)
        elif not path.startswith("inbox/library/"):
            self._desk.request(settle)

    def check_all(self) -> None:
        """Whatever events have missed, and what goes by the day."""
        self._desk.request()
        for name in {*run_names(self._stores.paths), *self._stores.builds.runs()}:
            self._check_run(name)

    def retry_runs(self) -> None:
        for name in self._stores.builds.runs_to_retry():
            self._check_run(name)

    def runs_are_finished(self) -> bool:
        return not self._jobs.has(self._build_run)

    def any_due(self) -> bool:
        """Whether a product is being built, or something has changed that may make one due."""
        return not self._supervisor.paused and (self._desk.is_due() or not self.runs_are_finished())

    def build_desk(self) -> None:
        if not self._supervisor.paused:
            with self.lock:
                build_planned(self._stores, PLANS)

    @contextlib.contextmanager
    def halting(self, name: str) -> Iterator[None]:
        """Break off a run's build while its folder is moved, or an output could stay behind or pass for a user's."""
        self._halted.add(name)
        is_held = self._run_locks[name].acquire(timeout=MAX_HALT_SECONDS)
        try:
            if not is_held:
                raise DropdeskError("The run is busy.", "Try again in a moment.", error_type=ErrorType.BUSY)
            yield
        finally:
            self._halted.discard(name)
            self._seen.pop(name, None)
            if is_held:
                self._run_locks[name].release()
            self._check_run(name)

    def _check_run(self, name: str, delay: float = 0) -> None:
        if not self._supervisor.paused:
            self._jobs.add((self._build_run, name), delay=delay, postpone=False)

    def _build_run(self, name: str) -> None:
        stores = self._stores
        if not is_run(stores.paths, name):
            self._seen.pop(name, None)
            # A run whose configuration is away for a moment keeps its state, as long as its folder is there.
            if name in stores.builds.runs() and not os.path.isdir(stores.paths.runs / name):
                stores.builds.remove_run(name)
                self._desk.request()
            return
        files = self._files(name)
        is_due = (files, stores.settings) != self._seen.get(name) or name in stores.builds.runs_to_retry()
        if not is_due or self._supervisor.paused or (self._once and self._rounds[name] >= MAX_ROUNDS):
            return
        if self._is_being_screened(files):
            self._check_run(name, delay=1)
            return
        has_settled = self._has_settled(name, files)
        if not (has_settled and self._run_slots.acquire(blocking=False)):
            self._check_run(name, delay=1 if has_settled else 0.1)
            return
        try:
            self._rounds[name] += 1
            self._seen[name] = files, stores.settings
            self._supervisor.retry_while_disk_full(lambda: self._advance(name))
        finally:
            self._run_slots.release()
            if self._supervisor.paused:  # it may have been cut short
                self._seen.pop(name, None)
        # `run --once` has no events, yet must see the PDFs that the run fetched, and what changed meanwhile.
        desk = next(root for root in self._reconciler.roots.values() if root.kind == "desk")
        self._reconciler.folder_event(desk.id, f"{RUNS}/{name}")
        self._check_run(name)
        self._desk.request()  # problems.md lists a run that failed

    def _advance(self, name: str) -> None:
        from ...handlers.research.pipeline.building import advance  # here, so that a desk without runs never loads it
        from ...handlers.research.runs.run import Run

        def check() -> None:
            supervisor.check()
            if name in self._halted:
                raise BuildCancelled(f"The run `{name}` is being moved.")

        supervisor = self._supervisor
        with self._run_locks[name], contextlib.closing(Worker(check)) as worker:
            if is_run(self._stores.paths, name):
                advance(Run(self._stores, name, check, worker.run, supervisor.slots), lambda: not supervisor.paused)

    def _files(self, name: str) -> dict[str, Signature]:
        files = signatures(self._stores.paths.root, f"{RUNS}/{name}")
        for hidden in (MARKS, ATTACHED):
            with contextlib.suppress(OSError):
                files[hidden] = Signature.of(os.stat(self._stores.paths.runs / name / hidden))
        return files

    def _is_being_screened(self, files: dict[str, Signature]) -> bool:
        if self._once or MARKS not in files or _RANKING not in files:
            return False
        rest = min(files[_RANKING].size // 2**20 * 3, MAX_REST_SECONDS)  # a build's time goes by the ranking's size
        return 0 <= time.time() - files[MARKS].ctime_ns / 1e9 < rest

    def _has_settled(self, name: str, files: dict[str, Signature]) -> bool:
        settle, now = self._stores.settings.scan.settle_seconds, time.time()
        # A share's clock may be ahead of ours, and then the age says nothing.
        if any(0 <= now - signature.ctime_ns / 1e9 < settle for signature in files.values()):
            since = self._unsettled_since.setdefault(name, time.monotonic())
            if time.monotonic() - since < settle + MAX_SETTLE_SECONDS:
                return False
        self._unsettled_since.pop(name, None)
        return True
