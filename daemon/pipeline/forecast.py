"""How long the backlog will take: its bytes and passages, each at what such work has lately cost."""

import time
from collections.abc import Callable

from ...config.logs import log
from ...state.files import backlog as waiting
from ...state.stores import Stores
from ..runtime.estimates import Countdown, Stopwatch
from ..runtime.priorities import Backlog, lower_priority
from ..runtime.supervisor import Supervisor
from .stages import Stages

MAX_BUSY_SHARE = 0.01
"""Of a core. A large backlog is added up less often."""
MAX_UNKNOWN_SHARE = 0.2
"""Of the files that are left: those not yet looked at, or of a kind of which none has been read."""
SAMPLE_AFTER_SECONDS = 10
"""Of reading with nothing embedded."""
SAMPLE_SECONDS = 1.5
"""The first passages are slow, and would say too little about a large backlog."""
LONG_SECONDS = 300
"""Nobody sits and waits for a backlog that takes longer, so the daemon then gives way to other programs."""


class Forecast:
    def __init__(self, stores: Stores, supervisor: Supervisor, stages: Stages, backlog: Backlog) -> None:
        self._stores, self._supervisor, self._stages, self._backlog = stores, supervisor, stages, backlog
        self.on_update: Callable[[], None] = lambda: None
        """Called during a backlog, and once at its end."""
        self.outlook: tuple[int, float] | tuple[None, None] = None, None
        """The seconds left, and the share done."""
        self.waiting_passages = 0
        self._countdown, self._running = Countdown(), None
        self._estimate: float | None = None
        self._estimated_at = self._next_at = 0.0
        self._gives_way = False

    def update(self) -> None:
        """Call this every second."""
        if not self._supervisor.paused and (self._stages.reconciler.unseen() or self._stores.files.any_in_progress()):
            self._running = self._running or Stopwatch()
            self._follow(self._running.read())
        elif self._running:
            self.outlook, self.waiting_passages = (None, None), 0
            self._countdown, self._running, self._next_at = Countdown(), None, 0
        else:
            return
        self.on_update()

    def _follow(self, elapsed: float) -> None:
        if elapsed >= self._next_at:
            started = time.thread_time()
            with self._stores.database.snapshot():
                self._estimate, self._estimated_at = self._add_up(), elapsed
            self._next_at = elapsed + (time.thread_time() - started) / MAX_BUSY_SHARE
        if elapsed > SAMPLE_AFTER_SECONDS and self.waiting_passages and not self._has_sample():
            self._backlog.take_sample(SAMPLE_SECONDS)
        self._countdown.follow(self._estimate and max(self._estimate - (elapsed - self._estimated_at), 1))
        left = self._countdown.seconds
        self.outlook = (round(left), elapsed / (elapsed + left)) if left else (None, None)
        if elapsed + (left or 0) > LONG_SECONDS and not self._gives_way:
            self._gives_way = True
            lower_priority()
            log.info("priority_lowered", message="This will take a while, so other programs go first.")

    def _has_sample(self) -> bool:
        return self._backlog.costs.embedding.seconds >= SAMPLE_SECONDS

    def _add_up(self) -> float | None:
        database, costs, dispatcher = self._stores.database, self._backlog.costs, self._stages.dispatcher
        self.waiting_passages = waiting.waiting_passages(database)
        unread = waiting.unread(database, self._stores.settings.limits.file_mb * 2**20)
        read = waiting.recently_read(database) if unread else {}
        unknown, seconds, passages = self._stages.reconciler.unseen(), 0.0, 0.0
        left = unknown + sum(amount.files for amount in unread.values()) + waiting.stored_files(database)
        for kind, amount in unread.items():
            if cost := costs.reading.get(kind):
                seconds += cost.of(amount.bytes)
                passages += amount.bytes * read[kind].passages / read[kind].bytes if kind in read else 0
            else:
                unknown += amount.files
        if unknown > MAX_UNKNOWN_SHARE * left:
            return None
        seconds += costs.any_file.of(unknown)
        passages += sum(unknown * each.passages for each in read.values()) / (sum(e.files for e in read.values()) or 1)
        passages = self.waiting_passages + (passages and passages * waiting.share_to_embed(database))
        claims = (*list(dispatcher.running.values()), *list(dispatcher.unfinished))
        steps = [claim.progress[1] - claim.progress[0] for claim in claims if claim.progress]
        knows_embedding = costs.embedding.is_measured and (not unread or self._has_sample())
        if (passages and not knows_embedding) or (steps and not costs.further_step.is_measured):
            return None
        seconds += costs.embedding.of(passages) + costs.further_step.of(sum(steps))
        # One file's steps follow each other, however many slots there are.
        return max(seconds / self._supervisor.slots, costs.further_step.of(max(steps, default=0))) or None
