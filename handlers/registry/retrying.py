"""Record a file's failure with when it is tried again: after a wait, or once its stamp is no longer current."""

from ...state.files.file_table import File
from ...state.stores import Stores
from ..core.errors import FileFault, RetryPolicy
from ..core.source import ReadOptions
from ..core.stamps import Stamps
from ..formats import readers
from .routes import HANDLERS


def current_stamps(stores: Stores) -> Stamps:
    factors = readers.factors(ReadOptions.of(stores.settings))
    # For a crash, which does not say whose fault it was: any better reader is worth another try.
    factors["readers"] = str(sum(known.version for known in readers.FORMATS.values()))
    factors["placeholders"] = str(stores.settings.scan.read_placeholders)
    for handler in HANDLERS.values():
        factors |= handler.factors(stores)
    return Stamps(factors)


def record_failure(stores: Stores, file: File, fault: FileFault, stamps: Stamps) -> None:
    """After a passing fault, what the file said before is kept. After any other it no longer says that."""
    retry = RetryPolicy(stores.settings.scan.retry_seconds, repeats=True)
    retry_at = retry.next_time(file.attempts) if fault.passing else None
    with stores.tracker.holding(file) as file:
        if not fault.passing:
            HANDLERS[file.handler].forget(stores, file)
        stamp, source_type = stamps.make(fault.depends_on), readers.named_type(file.path)
        stores.tracker.fail(file, fault.error_type, fault.cause, fault.advice, stamp, retry_at, source_type)
