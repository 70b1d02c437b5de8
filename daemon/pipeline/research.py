"""Notice which literature runs have changed or are due for a retry, and advance each on a thread of its own.

Runs wait for the network and embed thousands of abstracts, so they stay off the thread of the other products.
"""

import contextlib
import math
import os
import threading
import time
from collections import Counter
from functools import partial

from ...config.errors import DropdeskError
from ...config.paths import RUNS
from ...handlers.research.runs.listing import MARKS, run_names, signatures
from ...state.files.file_table import Signature
from ...state.outputs.phases import PhaseRecords
from ...state.outputs.publishing import Outputs
from ...state.stores import Stores
from ..runtime.supervisor import Bell, Supervisor
from ..watch.tree import Tree
from ..workers.worker import Worker

MAX_AT_ONCE = 3
LOOK_SECONDS = 1
PATIENCE_SECONDS = 3
MAX_TURNS = 30


class Research:
    def __init__(self, stores: Stores, supervisor: Supervisor, bell: Bell) -> None:
        self._stores, self._supervisor, self._bell = stores, supervisor, bell
        self._records = PhaseRecords(stores.database)
        self._seen: dict[str, object] = {}
        """By run, its files and the settings as they were when it was last taken up."""
        self._active: set[str] = set()
        self._turns: Counter[str] = Counter()
        self._restless_since: dict[str, float] = {}
        self._names: list[str] | None = None
        self._lock = threading.Lock()

    def follow(self) -> None:
        """One step of its thread. Looking takes a five-hundredth of the time at most, unless the bell rings."""
        heard, started = self._bell.listen(), time.thread_time()
        busy = self.look()
        cost = time.thread_time() - started
        self._supervisor.sleep(min(max(0.1, 10 * cost), 5))
        self._bell.wait(heard, 0.1 if busy else min(max(LOOK_SECONDS, 500 * cost), 30))

    def is_finished(self) -> bool:
        """For `run --once`, which gives up on a run whose files never stop changing."""
        return not self.look(MAX_TURNS)

    def look(self, max_turns: float = math.inf) -> bool:
        """Take up the runs that are due. Returns whether any is at work or waiting for its turn."""
        with self._lock:
            names = run_names(self._stores.paths)
            if names != self._names and not self._active - set(names):
                self._forget_others(names)
            if self._supervisor.paused or not names:
                return bool(self._active)
            due, waiting = self._records.due(), False
            for name in (name for name in reversed(names) if name not in self._active):
                if self._turns[name] >= max_turns:
                    continue
                files = self._files(name)
                if name in due or (files, self._stores.settings) != self._seen.get(name):
                    waiting = True
                    if len(self._active) < MAX_AT_ONCE and self._has_settled(name, files):
                        self._turns[name] += 1
                        self._seen[name] = files, self._stores.settings
                        self._active.add(name)
                        threading.Thread(target=self._work, args=(name,), name="research run", daemon=True).start()
            return waiting or bool(self._active)

    def _files(self, name: str) -> dict[str, Signature]:
        files = signatures(folder := self._stores.paths.runs / name)
        with contextlib.suppress(OSError):  # the one hidden file that a command writes
            files[MARKS] = Signature.of(os.stat(folder / MARKS))
        return files

    def _has_settled(self, name: str, files: dict[str, Signature]) -> bool:
        settle, moment = self._stores.settings.scan.settle_seconds, time.time()
        # A share's clock may be ahead of ours, and then the age says nothing.
        restless = any(0 <= moment - signature.ctime_ns / 1e9 < settle for signature in files.values())
        if restless:
            since = self._restless_since.setdefault(name, time.monotonic())
            if time.monotonic() - since < settle + PATIENCE_SECONDS:
                return False
        self._restless_since.pop(name, None)
        return True

    def _forget_others(self, names: list[str]) -> None:
        self._names, self._seen = names, {name: seen for name, seen in self._seen.items() if name in names}
        # A run whose configuration is away for a moment keeps its state, as long as its folder is there.
        for name in self._records.forget(lambda run: not os.path.isdir(self._stores.paths.runs / run)):
            Outputs(self._stores.database, self._stores.paths.root).forget_under(f"{RUNS}/{name}/")

    def _work(self, name: str) -> None:
        worker = Worker(self._supervisor.check)
        try:
            self._supervisor.guard(
                partial(self._supervisor.retry_while_disk_full, partial(self._advance, name, worker))
            )
        finally:
            worker.close()
            with self._lock:
                self._active.discard(name)
                if self._supervisor.paused:
                    self._seen.pop(name, None)
            self._bell.ring()

    def _advance(self, name: str, worker: Worker) -> None:
        from ...handlers.research.pdfs.inventory import fetched_pdfs
        from ...handlers.research.pipeline.engine import advance
        from ...handlers.research.runs.run import Run

        run = Run(self._stores, name, self._supervisor.check, worker.run, self._supervisor.cores)
        advance(run, lambda: not self._supervisor.paused)
        with contextlib.suppress(DropdeskError, PermissionError):  # which the run has reported
            for entry in fetched_pdfs(run).values():
                if run.digest(f"downloads/{entry.filename}") == entry.sha256:
                    self._hand_to_library(run.in_desk(f"downloads/{entry.filename}"), entry.sha256)

    def _hand_to_library(self, path: str, digest: str) -> None:
        """`run --once` watches no folder, and would end without having seen a PDF that it fetched."""
        stores = self._stores
        roots = stores.roots.all().values()
        desk = next(root for root in roots if root.kind == "desk")
        tree = Tree(desk, roots, stores.paths, stores.settings)
        with contextlib.suppress(FileNotFoundError), stores.database.transaction():
            if (place := tree.place(path)) and not stores.files.at(desk.id, path):
                signature = Signature.of(os.stat(desk.path / path))
                stores.tracker.queue(stores.tracker.discover(place, signature, digest), time.time())
