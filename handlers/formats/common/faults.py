"""The faults that several formats share, and reading past damage."""

import errno
import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from ....config.errors import ErrorType
from ...core.errors import FileFault


def is_damage(error: Exception) -> bool:
    """As against a fault of the machine. Parsers raise OSError too, or seek to where a damaged file tells them."""
    return error.errno in (None, errno.EINVAL) if isinstance(error, OSError) else not isinstance(error, MemoryError)


@contextmanager
def suppress_damage() -> Iterator[None]:
    """For the optional parts of a file. pypdf and Pillow raise errors of every class on a damaged one."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except Exception as error:
        if not is_damage(error):
            raise


def locked() -> FileFault:
    return FileFault(ErrorType.ENCRYPTED, "is locked with a password", "Open it and save a copy without the password.")


def over_limit(setting: str, cause: str, remedy: str = "Split it") -> FileFault:
    """The file is read again when that one of the `limits` changes."""
    return FileFault(ErrorType.OVERSIZE, cause, f"{remedy}, or raise limits.{setting}.", [f"limits.{setting}"])


def too_much_unpacked(limit: int) -> FileFault:
    return over_limit("unpacked_mb", f"unpacks to more than the limit of {limit:,} MB")
