"""What follows from the work on files: the tracking file, records' vectors, saving the index, and clean-up."""

import gc
import math
import threading
import time
from collections.abc import Callable

from ...handlers.text.language import unload_language_model
from ...state.files.file_table import File
from ...state.files.tracking_file import TrackingFile
from ...state.index.word_lists import unload_word_lists
from ...state.maintenance import pruning, scrubbing
from ...state.stores import Stores
from ..runtime import allocator
from ..runtime.priorities import all_cores
from ..runtime.task_pool import TaskPool, Throttled

QUIET_SECONDS = 2
SAVE_SECONDS = 300
"""During a backlog. Saving only spares the next start some work, since the vectors are safe in SQLite."""
LARGE_BYTES = 200_000_000
"""Rebuilding a larger database holds up every writer for seconds, and for two minutes with a million passages."""
AWAY_SECONDS = 600
"""Without a change to any file, after which such a rebuild is unlikely to be in anybody's way."""
MAX_PUT_OFF_SECONDS = 86_400
UNUSED_SECONDS = 45
BUSY_SECONDS = 0.1
"""Processor time between two calls of `release_memory`, above which the daemon has been at work."""


class Maintenance:
    def __init__(self, stores: Stores, jobs: TaskPool, build_products: Callable[[], None]) -> None:
        self._build_products = build_products
        self._stores, self._supervisor = stores, jobs.supervisor
        self.tracking = TrackingFile(stores.paths.tracking, stores.files, stores.roots)
        self._flush = Throttled(jobs, self.tracking.flush, rest=lambda _: self.tracking.pause_seconds)
        self._embed = Throttled(jobs, self.embed_records, rest=lambda _: 0.5)  # a query embeds what it needs itself
        self._save = Throttled(jobs, self._save_when_quiet, rest=lambda _: QUIET_SECONDS)
        self._cleaning = threading.Lock()
        self._changed_at = self._saved_at = self._scrub_from = time.monotonic()
        self._rebuild_by = math.inf
        self._processor_time, self._has_garbage = 0.0, False

    def start(self) -> None:
        self.check_all()

    def file_changed(self, file: File) -> None:
        self._changed_at = time.monotonic()
        self.tracking.note(file.id)
        self.check_all()

    def check_all(self) -> None:
        self._flush.request()
        self._embed.request()
        self._save.request(QUIET_SECONDS)

    def embed_records(self) -> None:
        """Those that no file brings along: upserted ones, letters, and all of them after a change of model."""

        def go_on() -> bool:
            self._supervisor.check()
            return not self._supervisor.paused and store.embedder is self._stores.vectors().embedder

        store = self._stores.record_vectors()
        store.fill(store.backlog(with_files_in_progress=False), go_on)
        store.index.sync(self._supervisor.check)

    def save_index(self) -> None:
        self._stores.vectors().index.sync()  # with deletions, which no embedding follows
        self._stores.save_index()

    def clean_up(self, thoroughly: bool = False) -> None:
        """Scrubbing rewrites the database, so it gets a hundredth of the time at most.

        A pause holds up all but scrubbing: a file that is deleted meanwhile must leave all the same.
        """
        stores, is_paused = self._stores, self._supervisor.paused and not thoroughly
        with self._cleaning:
            if not is_paused and pruning.is_due(stores):
                pruning.prune(stores)
            if scrubbing.is_due(stores) and (thoroughly or time.monotonic() > self._scrub_from):
                self._build_products()  # first, since letters and answers hold their sources' words
                spent = time.thread_time()  # not the clock's, or a busy machine would put the next one off for minutes
                scrubbing.scrub(stores, thoroughly or self._may_rebuild())
                self._scrub_from = time.monotonic() + 100 * (time.thread_time() - spent)
            elif scrubbing.is_due(stores):
                self._save.request(min(self._scrub_from - time.monotonic(), QUIET_SECONDS))
            with stores.database.exclusively():  # each time, since the log holds every row that was replaced
                stores.database.checkpoint()

    def release_memory(self) -> None:
        """Give back what a burst of work has left behind."""
        for model in (self._stores.reranker, self._stores.verifier):
            model.release_idle(UNUSED_SECONDS)
        self._stores.release_idle(UNUSED_SECONDS)
        self.tracking.release_idle(UNUSED_SECONDS)
        is_busy = time.process_time() - self._processor_time > BUSY_SECONDS
        if not is_busy:
            self._stores.database.release_idle()
            unload_language_model()
            unload_word_lists()
        # An idle Python never gets round to a full collection. That holds up all threads for a moment, so it is
        # done once, after the work.
        if self._has_garbage and not is_busy:
            gc.collect()
        allocator.trim()
        if not is_busy:
            allocator.shrink_arenas(all_cores())
        self._processor_time, self._has_garbage = time.process_time(), is_busy

    def _may_rebuild(self) -> bool:
        now, is_large = time.monotonic(), self._stores.paths.database.stat().st_size > LARGE_BYTES
        is_time = not is_large or now - self._changed_at >= AWAY_SECONDS or now >= self._rebuild_by
        self._rebuild_by = math.inf if is_time else min(self._rebuild_by, now + MAX_PUT_OFF_SECONDS)
        return is_time

    def _save_when_quiet(self) -> None:
        is_quiet = time.monotonic() - self._changed_at >= QUIET_SECONDS
        if (is_quiet and not self._stores.files.any_in_progress()) or time.monotonic() - self._saved_at > SAVE_SECONDS:
            self.save_index()
            self.clean_up()
            self._saved_at = time.monotonic()
        elif not is_quiet:
            self._save.request()
