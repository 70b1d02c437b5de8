"""Change files so that a power cut leaves the old state or the new one, and tell a full disk from other faults.

A new, renamed or removed file lasts only once its folder is synced too. Each change here is on disk when it returns.
"""

import errno
import fcntl
import os
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ...config.errors import DropdeskError


@contextmanager
def replacing(path: Path, private: bool = False) -> Iterator[Path]:
    """Yield a name to write to, which then takes the place of `path`. No other user can ever open a `private` one."""
    make_folder(path.parent)
    # A fixed name, so that what a crash leaves behind is overwritten next time. Only the owner writes these files.
    draft = path.with_name(f".{path.name[:60]}.draft")
    try:
        if draft.is_symlink():  # which would have another file overwritten
            draft.unlink()
        if private:
            draft.unlink(missing_ok=True)
            draft.touch(0o600, exist_ok=False)
        yield draft
        move_into_place(draft, path)
    finally:
        draft.unlink(missing_ok=True)


def move_into_place(draft: Path, path: Path) -> None:
    sync(draft)
    os.replace(draft, path)
    sync(path.parent)


def write_atomically(path: Path, content: bytes, private: bool = False) -> None:
    with replacing(path, private) as draft:
        draft.write_bytes(content)


def move(source: Path, target: Path) -> None:
    """A file or a folder, also to another disk. At every moment it lies whole in one of the two places."""
    make_folder(target.parent)
    try:
        os.replace(source, target)
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
        _copy(source, target)
        _remove(source)
    sync(target.parent)
    sync(source.parent)


def duplicate(source: Path, target: Path) -> None:
    """Give a file a second name, or else a copy."""
    try:
        (_copy if source.is_symlink() else os.link)(source, target)
    except OSError:  # another disk, or a file system without links
        _copy(source, target)
    sync(target.parent)


def _copy(source: Path, target: Path) -> None:
    draft = target.with_name(f".{target.name[:60]}.draft")
    _remove(draft)
    try:
        if source.is_dir() and not source.is_symlink():
            sync_tree(shutil.copytree(source, draft, symlinks=True))
        else:
            shutil.copy2(source, draft, follow_symlinks=False)
            if not draft.is_symlink():
                sync(draft)
        os.replace(draft, target)
        sync(target.parent)
    finally:
        _remove(draft)


def _remove(path: Path) -> None:
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    else:
        path.unlink(missing_ok=True)


def make_folder(path: Path, mode: int = 0o777) -> None:
    """With those above it, unless it is there."""
    if not path.is_dir():
        make_folder(path.parent)
        path.mkdir(mode, exist_ok=True)
        try:
            sync(path.parent)
        except OSError:
            with suppress(OSError):
                path.rmdir()  # or a second try would take it for lasting
            raise


def remove_file(path: Path) -> None:
    with suppress(FileNotFoundError):
        path.unlink(missing_ok=True)
        sync(path.parent)


def set_aside(path: Path) -> Path:
    """Keep a damaged file for inspection, out of the way."""
    return path.replace(path.with_name(path.name + ".damaged"))


def is_write_refusal(error: BaseException) -> bool:
    """Whether the disk would not take a write. Unlike a fault in one file, this stops all work until it passes."""
    if isinstance(error, sqlite3.Error):
        # CANTOPEN is all that SQLite says when there is no room for its log.
        refusals = sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR, sqlite3.SQLITE_CANTOPEN
        return getattr(error, "sqlite_errorcode", 0) & 0xFF in refusals
    return isinstance(error, OSError) and error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def disk_refusal() -> DropdeskError:
    return DropdeskError("The desk's disk is full or refuses writes.", "Make room and try again. Nothing is lost.")


@contextmanager
def explaining_refusals() -> Iterator[None]:
    try:
        yield
    except (OSError, sqlite3.Error) as error:
        if is_write_refusal(error):
            raise disk_refusal() from None
        raise


def sync_tree(folder: Path) -> None:
    """For files that a library or another program has written."""
    for path in (*folder.rglob("*"), folder):
        if not path.is_symlink():
            sync(path)


def sync(path: Path) -> None:
    """Wait until a file's content, or a folder's list of names, is on the disk."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
        if flush := getattr(fcntl, "F_FULLFSYNC", None):  # on macOS, fsync leaves it in the drive's cache
            with suppress(OSError):
                fcntl.fcntl(descriptor, flush)
    except OSError as error:
        if error.errno not in (errno.EINVAL, errno.ENOTSUP):  # some shares cannot sync a folder
            raise
    finally:
        os.close(descriptor)
