"""Products: whatever depends on more than one file. Each is built, as make would, when its inputs differ."""

import hashlib
import json
import time
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...config.logs import log
from ...state.db.atomic_files import is_write_refusal
from ...state.db.database import is_damage
from ...state.outputs.builds import Build
from ...state.stores import Stores
from .errors import RetryPolicy

Contents = Mapping[str, bytes]
"""Of each output, by its path in the desk."""


class BuildCancelled(DropdeskError):
    """The product is no longer wanted, so there is no outcome to record."""


@dataclass
class Diagnostics:
    """What a build has to say besides its outputs. An error here costs only a part of the result."""

    errors: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)
    transient: bool = False
    """Whether trying again may mend the errors."""


class Product(NamedTuple):
    key: str
    inputs: Any
    """JSON values that decide the result: content hashes, options, a code version. No timestamps."""
    build: Callable[[], Contents | Callable[[], Contents] | None]
    """Returns the outputs, or None if someone else has supplied them. Where they depend on the user's edits of the last
    ones, it returns a function, and no operation changes those between its call and the publishing."""
    pending: bool = False
    """Whether an input is still on its way, so that it is too early to build."""
    correlation_id: str | None = None
    """Of the file that it follows from, for the log."""
    retry: RetryPolicy = RetryPolicy([60], repeats=True)


Plan = Callable[[Stores], Iterable[Product]]
"""Lists the products of one kind that should exist now. The outputs of any other are removed."""


def failing(key: str, message: str, correlation_id: str | None = None) -> Product:
    """A product whose inputs cannot be read. It fails like any other, and is due again once the message changes."""

    def fail() -> None:
        raise DropdeskError(message)

    return Product(key, message, fail, correlation_id=correlation_id)


def build_planned(stores: Stores, plans: Iterable[Plan]) -> None:
    unplanned = stores.builds.of_desk()
    for product in (product for plan in plans for product in plan(stores)):
        if is_due(stores, product, unplanned.pop(product.key, Build())):
            _log_outcome(product, build(stores, product, Diagnostics()))
    for key in unplanned:
        stores.outputs.publish(key, {})
        stores.builds.remove(key)


def build_now(stores: Stores, product: Product) -> None:
    """Build one product, due or not, as the owner. Raises what the build met."""
    _log_outcome(product, outcome := build(stores, product, Diagnostics()))
    if outcome.errors:
        raise DropdeskError(" ".join(outcome.errors))


def is_due(stores: Stores, product: Product, last: Build) -> bool:
    if product.pending:
        return False
    if last.fingerprint != fingerprint_of(product.inputs) or last.status == "running":
        return True
    if last.retry_at is not None and last.retry_at <= time.time():
        return True
    return last.status == "done" and stores.outputs.any_missing(product.key)


def build(stores: Stores, product: Product, diagnostics: Diagnostics) -> Build:
    """Build a product, publish its outputs, and record how it went."""
    last, fingerprint = stores.builds.get(product.key), fingerprint_of(product.inputs)
    outcome = Build("running", fingerprint, last.attempts if last.fingerprint == fingerprint else 0)
    # First, so that after a crash outputs that are no longer wanted still have a product to be removed with.
    stores.builds.put(product.key, outcome)
    try:
        if (contents := product.build()) is not None:
            with stores.outputs.lock:
                stores.outputs.publish(product.key, contents() if callable(contents) else contents)
        status = "supplied" if contents is None else "done"
    except Exception as error:
        if not diagnostics.errors:  # else they say whether trying again can help
            diagnostics.transient = getattr(error, "error_type", None) is not ErrorType.INVALID
        diagnostics.errors.append(explain_failure(product.key, error))
        status = "failed"
    outcome = outcome._replace(status=status, errors=diagnostics.errors, warnings=diagnostics.warnings)
    if diagnostics.transient and (retry_at := product.retry.next_time(outcome.attempts + 1)):
        outcome = outcome._replace(attempts=outcome.attempts + 1, retry_at=retry_at)
    stores.builds.put(product.key, outcome)
    return outcome


def explain_failure(key: str, error: Exception) -> str:
    """An error in words for the user. One that is no failure of this product is raised again."""
    if isinstance(error, Stopping | BuildCancelled) or is_write_refusal(error) or is_damage(error):
        raise error
    if isinstance(error, DropdeskError):
        return " ".join([error.message, *error.hints])
    if isinstance(error, OSError):
        return f"{error.filename or 'A file'}: {error.strerror}. Check its permissions."
    log.error("build_failed", product=key, exc_info=error)
    return "dropdesk has a fault; see `dropdesk logs`."


def fingerprint_of(inputs: Any) -> str:
    return hashlib.sha256(json.dumps(inputs, sort_keys=True).encode()).hexdigest()


def _log_outcome(product: Product, outcome: Build) -> None:
    about = {"product": product.key} | ({"correlation_id": product.correlation_id} if product.correlation_id else {})
    if outcome.errors:
        log.warning("product_failed", message=" ".join(outcome.errors), **about)
    else:
        log.info("product_built", **about)
