"""Products: whatever depends on more than one file. Each is built, as make would, when its inputs differ."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from ...config.errors import DropdeskError, Stopping
from ...config.logs import log
from ...config.paths import RUNS
from ...state.db.atomic_files import is_write_refusal
from ...state.outputs.phases import PhaseRecords
from ...state.outputs.publishing import Outputs
from ...state.stores import Stores

RETRY_SECONDS = 60


class Product(NamedTuple):
    key: str
    inputs: Any
    """JSON values that decide the result: content hashes, options, a code version. No timestamps."""
    build: Callable[[], Mapping[str, bytes]]
    """Returns the content of each output, by its path in the desk."""
    pending: bool = False
    """Whether an input is still on its way, so that it is too early to build."""
    correlation_id: str | None = None
    """Of the file that it follows from, for the log."""


Plan = Callable[[Stores], Iterable[Product]]
"""Lists the products of one kind that should exist now. The outputs of any other are removed."""


def build_due(stores: Stores, plans: Iterable[Plan]) -> None:
    database, outputs = stores.database, Outputs(stores.database, stores.paths.root)
    recorded = {row["key"]: row for row in database.rows("SELECT * FROM products")}
    for product in (product for plan in plans for product in plan(stores)):
        last = recorded.pop(product.key, None)
        fingerprint = fingerprint_of(product.inputs)
        if not last or last["fingerprint"] != fingerprint:
            due = True
        else:
            due = last["retry_at"] <= time.time() if last["error"] else outputs.any_missing(product.key)
        if due and not product.pending:
            _build(stores, outputs, product, fingerprint)
    for key in recorded:
        outputs.publish(key, {})
        database.write("DELETE FROM products WHERE key = ?", (key,))


def build_now(stores: Stores, product: Product) -> None:
    """Build one product, due or not, as the owner. Raises what the build met."""
    _build(stores, Outputs(stores.database, stores.paths.root), product, fingerprint_of(product.inputs))
    if error := failed_products(stores).get(product.key):
        raise DropdeskError(error)


def fingerprint_of(inputs: Any) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def failed_products(stores: Stores) -> dict[str, str]:
    """With the literature runs that have stopped, whose phases are products with a table of their own."""
    states = PhaseRecords(stores.database).states()
    runs = {
        f"{RUNS}/{name}": " ".join(state["errors"]) for name, state in states.items() if state["status"] == "failed"
    }
    return dict(map(tuple, stores.database.rows("SELECT key, error FROM products WHERE error IS NOT NULL"))) | runs


def _build(stores: Stores, outputs: Outputs, product: Product, fingerprint: str) -> None:
    def record(fingerprint: str, error: str | None = None) -> None:
        row = (product.key, fingerprint, error, time.time() + RETRY_SECONDS if error else None)
        stores.database.write("INSERT OR REPLACE INTO products VALUES (?, ?, ?, ?)", row)

    record("")  # so that, after a crash, outputs that are no longer wanted still have a product to be removed with
    about = {"product": product.key} | ({"correlation_id": product.correlation_id} if product.correlation_id else {})
    try:
        outputs.publish(product.key, product.build())
    except Exception as error:
        if isinstance(error, Stopping) or is_write_refusal(error):
            raise
        expected = isinstance(error, DropdeskError | OSError)
        message = str(error) if expected else f"dropdesk has a fault ({type(error).__name__}); see `dropdesk logs`."
        log.warning("product_failed", message=message, exc_info=not expected, **about)
        record(fingerprint, message)
    else:
        record(fingerprint)
        log.info("product_built", **about)
