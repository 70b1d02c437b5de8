"""What follows from changes to files, each on a thread of its own: tracking file, products, runs, vectors, upkeep."""

import threading
import time

from ...handlers.core.products import build_due
from ...handlers.registry.plans import PLANS
from ...state.db.atomic_files import disk_refusal
from ...state.files.file_table import File
from ...state.files.tracking_file import TrackingFile
from ...state.index import packing
from ...state.maintenance import pruning
from ...state.outputs.publishing import editable_files
from ...state.stores import Stores
from ..runtime.supervisor import Bell, Supervisor
from .research import Research

QUIET_SECONDS = 2
EDIT_SECONDS = 1.5
SAVE_SECONDS = 300
"""During a backlog. Saving only spares the next start some work, since the vectors are safe in SQLite."""


class Maintenance:
    def __init__(self, stores: Stores, supervisor: Supervisor) -> None:
        self._stores, self._supervisor = stores, supervisor
        self.tracking = TrackingFile(stores.paths.tracking, stores.files, stores.roots)
        self.bell = Bell()
        self.research = Research(stores, supervisor, self.bell)
        self.building, self._tidying = threading.Lock(), threading.Lock()
        self._saved_at = self._scrub_from = self._pack_from = time.monotonic()

    def start(self) -> None:
        self._supervisor.start_thread("tracking", self._write_tracking)
        self._supervisor.start_thread("products", self._make_products)
        self._supervisor.start_thread("research", self.research.follow)
        self._supervisor.start_thread("records", self._follow_records)
        self._supervisor.start_thread("upkeep", self._keep_up)

    def note(self, file: File) -> None:
        self.tracking.note(file.id)
        self.bell.ring()

    def build_products(self) -> None:
        """All that is due, at the end of `run --once`. A literature run may bring files that the others wait for."""
        while not self.research.is_finished() or (self._stores.files.any_in_progress() and not self._supervisor.paused):
            if self._supervisor.disk_full:
                raise disk_refusal()
            self._supervisor.sleep(0.05)
        self._build_due()

    def _build_due(self) -> None:
        with self.building:
            self._supervisor.retry_while_disk_full(lambda: build_due(self._stores, PLANS))

    def embed_records(self) -> None:
        """Those that no file brings along: upserted ones, letters, and all of them after a change of model."""

        def go_on() -> bool:
            self._supervisor.check()
            return not self._supervisor.paused and store.embedder is self._stores.vectors().embedder

        store = self._stores.record_vectors()
        self._supervisor.retry_while_disk_full(lambda: store.fill(store.backlog(with_files_in_progress=False), go_on))
        store.index.sync(self._supervisor.check)

    def save_index(self) -> None:
        self._stores.vectors().index.sync()  # with deletions, which no embedding follows
        self._stores.save_index()

    def tidy(self, thoroughly: bool = False) -> None:
        """Do what upkeep is due. Scrubbing rewrites the keyword index, so it gets a hundredth of the time at most."""
        with self._tidying:
            if pruning.is_due(self._stores):
                pruning.prune(self._stores)
            if self._stores.database.meta("scrub_due") and (thoroughly or time.monotonic() > self._scrub_from):
                started = time.monotonic()
                pruning.scrub(self._stores)
                self._scrub_from = started + 100 * (time.monotonic() - started)
            if (thoroughly or time.monotonic() > self._pack_from) and packing.is_due(self._stores.database):
                started = time.monotonic()
                packing.pack(self._stores.database, self._supervisor.check)
                self._pack_from = started + 20 * (time.monotonic() - started)

    def _write_tracking(self) -> None:
        heard = self.bell.listen()
        self._supervisor.retry_while_disk_full(self.tracking.flush)
        self._supervisor.sleep(self.tracking.pause_seconds)
        self.bell.wait(heard, 60)

    def _make_products(self) -> None:
        heard, started = self.bell.listen(), time.thread_time()
        edits = editable_files(self._stores.paths.root)
        looking = time.thread_time() - started
        if not self._supervisor.paused:
            self._build_due()
        self._supervisor.sleep(min(max(0.1, 10 * (time.thread_time() - started)), 5))
        # In the end, a product may be due for a retry, or its output may have been deleted. Until then, edits are
        # looked for, in a five-hundredth of the time at most.
        deadline = time.monotonic() + 30
        while not self.bell.wait(heard, min(max(EDIT_SECONDS, 500 * looking), 30)) and time.monotonic() < deadline:
            if editable_files(self._stores.paths.root) != edits:
                self._supervisor.sleep(self._stores.settings.scan.settle_seconds)
                break

    def _follow_records(self) -> None:
        heard = self.bell.listen()
        self.embed_records()
        self._supervisor.sleep(0.5)  # a query embeds what it needs itself, so there is no hurry
        self.bell.wait(heard, 60)

    def _keep_up(self) -> None:
        heard = self.bell.listen()
        self._supervisor.sleep(QUIET_SECONDS)
        idle = heard == self.bell.listen() and not self._stores.files.any_in_progress()
        if idle or time.monotonic() - self._saved_at > SAVE_SECONDS:
            self._supervisor.retry_while_disk_full(self.save_index)
            if not self._supervisor.paused:
                self._supervisor.retry_while_disk_full(self.tidy)
            self._saved_at = time.monotonic()
        self.bell.wait(heard, 60)
