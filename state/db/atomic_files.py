"""Replace a file so that a crash leaves either the old one or the new one, and tell a full disk from other faults."""

import errno
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from ...config.errors import DropdeskError


@contextmanager
def replacing(path: Path) -> Iterator[Path]:
    """Yield a name to write to, which then takes the place of `path`."""
    path.parent.mkdir(parents=True, exist_ok=True)
    # A fixed name, so that what a crash leaves behind is overwritten next time. Only the owner writes these files.
    draft = path.with_name(f".{path.name[:60]}.draft")
    try:
        yield draft
        _sync(draft)
        os.replace(draft, path)
        _sync(path.parent)
    finally:
        draft.unlink(missing_ok=True)


def write_atomically(path: Path, content: bytes) -> None:
    with replacing(path) as draft:
        draft.write_bytes(content)


def set_aside(path: Path) -> Path:
    """Keep a damaged file for inspection, out of the way."""
    return path.replace(path.with_name(path.name + ".damaged"))


def is_write_refusal(error: BaseException) -> bool:
    """Whether the disk would not take a write. Unlike a fault in one file, this stops all work until it passes."""
    if isinstance(error, sqlite3.Error):
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def disk_refusal() -> DropdeskError:
    return DropdeskError("The desk's disk is full or refuses writes.", "Make room and try again. Nothing is lost.")


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shares cannot sync a folder
            raise
    finally:
        os.close(descriptor)
