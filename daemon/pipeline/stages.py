"""The way of a file, from an event to `processed`."""

from collections.abc import Callable
from typing import NamedTuple

from ...state.stores import Stores
from ..runtime.priorities import Backlog
from ..runtime.task_pool import TaskPool
from ..watch.reconciler import Reconciler
from ..watch.watcher import Watcher
from ..workers.executors.choice import Executors
from .dispatcher import Dispatcher
from .embedding import Embedding
from .maintenance import Maintenance
from .model_move import ModelMove
from .products import Products


class Stages(NamedTuple):
    """Each has `start()`, and `file_changed(file)`, which the engine calls after every commit that changes a file."""

    watcher: Watcher
    reconciler: Reconciler
    dispatcher: Dispatcher
    embedding: Embedding
    products: Products
    maintenance: Maintenance
    model_move: ModelMove


def file_stages(
    stores: Stores,
    jobs: TaskPool,
    executors: Executors,
    backlog: Backlog,
    wake_all: Callable[[], None],
    on_desk_event: Callable[[str], None],
    once: bool,
) -> Stages:
    """A stage hands a file on by committing its new state, so a crash between any two loses nothing."""
    supervisor = jobs.supervisor
    reconciler = Reconciler(stores, supervisor, wake_all)
    products = Products(stores, jobs, reconciler, once)
    dispatcher = Dispatcher(stores, supervisor, executors, reconciler, backlog)

    def warm_up() -> None:
        """An idle daemon has let its workers and its model go. They come back while the file settles."""
        dispatcher.expect_file()
        if not (embedder := stores.vectors().embedder).is_loaded:
            jobs.add((embedder.load,), postpone=False)

    reconciler.on_event = warm_up
    return Stages(
        # An event says where to look. So does a scheduled scan.
        Watcher(reconciler, jobs, on_desk_event, enabled=not once),
        # Wait until the file has settled, hash it, and compare it with what is tracked: new → queued.
        reconciler,
        # Claim it, `extract` in a worker process, `store` in one transaction: queued → processing, or → failed.
        dispatcher,
        # Give its passages their vectors: processing → processed.
        Embedding(stores, supervisor, executors, backlog),
        # Build what depends on it: answers, letters, the manifest, problems.md, the phases of a run.
        products,
        # Write the tracking file, and save the vector index once it is quiet.
        Maintenance(stores, jobs, products.build_desk),
        # If the library now holds other languages than English, embed it with the multilingual model.
        ModelMove(stores, jobs, wake_all),
    )
