"""Bring letters level with a change before an operation answers, so that its result shows what follows from it."""

import contextlib
from collections.abc import Iterable, Iterator

from ....config.errors import DropdeskError, ErrorType
from ....handlers.core.products import Diagnostics, Product, build, is_due
from ....handlers.jobs.application.applicant_files import ApplicantFiles
from ....handlers.jobs.application.applications import Application
from ....handlers.jobs.application.products import all_products, application_products
from ....state.db.state_folder import owner_lock
from ....state.stores import Stores
from ..context import Context

PATIENCE_SECONDS = 1


@contextlib.contextmanager
def as_owner(context: Context) -> Iterator[None]:
    """Only the desk's owner writes outputs, and only one thing at a time."""
    if not context.engine and context.stores.owner:
        raise DropdeskError("dropdesk is still starting.", "Try again in a moment.", error_type=ErrorType.BUSY)
    with context.engine.stages.products.lock if context.engine else owner_lock(context.stores.paths):
        yield


def follow(context: Context, application: Application | None = None) -> None:
    """A daemon builds this application now, unless it is busy, and the rest later. Without one, all is built here."""
    stores, engine = context.stores, context.engine
    if not engine:
        if not stores.owner and not stores.database.meta("paused"):
            with contextlib.suppress(DropdeskError), owner_lock(stores.paths):  # or whoever has it builds
                _build_due(stores, all_products(stores))
        return
    lock = engine.stages.products.lock
    if application and not engine.supervisor.paused and lock.acquire(timeout=PATIENCE_SECONDS):
        try:
            _build_due(stores, application_products(stores, ApplicantFiles(stores), application.reread(stores)))
        finally:
            lock.release()
    engine.stages.products.request_desk()


def _build_due(stores: Stores, products: Iterable[Product]) -> None:
    """A failure is recorded, and shown with its application."""
    for product in products:
        if is_due(stores, product, stores.builds.get(product.key)):
            build(stores, product, Diagnostics())
