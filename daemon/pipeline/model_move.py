"""Move a library that has come to hold other languages to the multilingual model.

The English model answers until every passage has its new vector. A stop loses none of those that were made.
"""

import threading
import time
from collections.abc import Callable

from ...config.errors import DropdeskError
from ...config.logs import log
from ...state.files.file_table import File
from ...state.index.model_choice import needs_multilingual_model
from ...state.index.vector_store import VectorStore
from ...state.models.lazy_model import RETRY_SECONDS
from ...state.stores import Stores
from ..runtime.task_pool import TaskPool, Throttled

PAUSE_SECONDS = 2


class ModelMove:
    def __init__(self, stores: Stores, jobs: TaskPool, on_move: Callable[[], None]) -> None:
        self._stores, self._supervisor, self._on_move = stores, jobs.supervisor, on_move
        self._task = Throttled(jobs, self.move_if_due, rest=lambda _: PAUSE_SECONDS)
        self._lock = threading.Lock()
        self._retry_at = 0.0
        self.is_moving = False

    def start(self) -> None:
        self.check()

    def file_changed(self, file: File) -> None:
        self.check()

    def check(self) -> None:
        self._task.request(PAUSE_SECONDS)

    def move_if_due(self) -> None:
        stores = self._stores
        with self._lock:
            # Only with all files in is it known what share of them is foreign.
            if stores.files.any_in_progress() or not self._is_wanted():
                return
            if (wait := self._retry_at - time.monotonic()) > 0:
                self._task.request(wait)
                return
            self.is_moving = True
            try:
                self._move(stores.multilingual_vectors(self._supervisor.check))
            except (DropdeskError, OSError) as error:  # no network, or a cache that takes no writes
                log.warning("model_unavailable", message=f"{error} The English model stays in use for now.")
                self._retry_at = time.monotonic() + RETRY_SECONDS
                self.check()
            finally:
                self.is_moving = False

    def _is_wanted(self) -> bool:
        return not self._supervisor.paused and needs_multilingual_model(self._stores.database, self._stores.settings)

    def _move(self, store: VectorStore) -> None:
        stores, supervisor, settings = self._stores, self._supervisor, self._stores.settings

        def go_on() -> bool:
            supervisor.check()
            return not supervisor.paused and stores.settings == settings

        while go_on():
            supervisor.retry_while_disk_full(lambda: store.fill(store.backlog(), go_on))
            store.index.sync(supervisor.check, ahead=True)
            with stores.database.exclusively():  # so that no file ends with vectors of the former model only
                if go_on() and not stores.files.any_in_progress() and not store.backlog():
                    stores.move_to(store)
                    break
            supervisor.sleep(PAUSE_SECONDS)
        else:
            store.embedder.close()
            return
        log.info("model_changed", model=stores.library_model)
        self._on_move()
