"""Put a client's file into the inbox, or into a run's `imports/` or `downloads/`. No file is ever replaced."""

import contextlib
import filecmp
import glob
import itertools
import os
import re
import secrets
import time
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import for_terminal, one_line
from ....handlers.jobs.application.forms import APPLICANT_FILE
from ....state.db.atomic_files import make_folder, sync
from ....state.stores import Stores
from ...watch.tree import Tree
from .offers import Data, forbidden

MAX_NAME_BYTES = 240
MAX_DEPTH = 16
_DRAFT = ".upload-"
_ABANDONED_SECONDS = 3600
_ENDING = re.compile(r"(\.recipe)?\.[^.]+\Z", re.I)
_RUN_FOLDER = re.compile(r"runs/[^/]+/(imports|downloads)/")


class Upload:
    """It grows under a hidden name, so that the daemon sees only the whole file."""

    def __init__(self, stores: Stores, name: str) -> None:
        self._target, self._limit = _target(stores, name), stores.settings.limits.file_mb
        make_folder(self._target.parent)
        _remove_abandoned(self._target.parent)
        self._draft = self._target.with_name(_DRAFT + secrets.token_hex(8))
        self._stream = self._draft.open("xb")

    def check_size(self, size: int) -> None:
        if size > self._limit * 2**20:
            message = f"{self._target.name} is over the limit of {self._limit:g} MB."
            raise DropdeskError(message, "Split it, or raise limits.file_mb.", error_type=ErrorType.OVERSIZE)

    def write(self, part: bytes) -> None:
        self.check_size(self._stream.tell() + len(part))
        self._stream.write(part)

    def finish(self, modified: float | None) -> Data:
        """`modified` is the original's time, by which a document without a date of its own is dated."""
        size = self._stream.tell()
        self._stream.flush()
        if modified:
            os.utime(self._draft, (time.time(), min(modified, time.time())))
        sync(self._draft)
        names = _names_to_try(self._target)
        while True:
            path = next(names)
            is_copy = path.is_file() and not path.is_symlink() and filecmp.cmp(self._draft, path, shallow=False)
            if is_copy or _claim(self._draft, path):
                sync(path)  # a copy may have come a moment ago
                sync(path.parent)
                return {"path": str(path), "bytes": size, "already_there": is_copy}

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._stream.close()
        self._draft.unlink(missing_ok=True)


def _names_to_try(wanted: Path) -> Iterator[Path]:
    """The name, then with (2), (3) and so on. The ending says how a file is read, and a recipe's has two parts."""
    yield wanted
    ending = _ENDING.search(wanted.name)
    cut = ending.start() if ending else len(wanted.name)
    for number in itertools.count(2):
        yield wanted.with_name(f"{wanted.name[:cut]} ({number}){wanted.name[cut:]}")


def _claim(draft: Path, path: Path) -> bool:
    """A rename would replace a file that has just appeared, and a link cannot."""
    try:
        os.link(draft, path)
    except FileExistsError:
        return False
    except OSError:  # a file system without links
        if os.path.lexists(path):
            return False
        draft.rename(path)
    return True


def _target(stores: Stores, name: str) -> Path:
    desk, parts, shown = stores.paths.root, name.split("/"), one_line(name[:200])
    if not (name.startswith("inbox/") or _RUN_FOLDER.match(name)) or ".." in parts:
        raise forbidden(f'"{shown}" does not lie in the inbox.', "Give a path such as inbox/library/notes.md.")
    if str(PurePosixPath(name)) != name or for_terminal(name) != name or re.search(r"[\t\n]", name):
        raise DropdeskError(f'"{shown}" is not a file name.', "Rename the file.", error_type=ErrorType.REQUEST)
    if len(parts) > MAX_DEPTH or any(len(part.encode()) > MAX_NAME_BYTES for part in parts):
        raise DropdeskError(f'"{shown}" is too long.', "Shorten the name.", error_type=ErrorType.REQUEST)
    if parts[0] == "runs" and not (desk / "runs" / parts[1]).is_dir():
        raise DropdeskError(f'There is no run "{parts[1]}".', "Start it first.", error_type=ErrorType.NOT_FOUND)
    if name.casefold() == APPLICANT_FILE:  # it names files to put into letters
        raise forbidden(f"{APPLICANT_FILE} cannot be uploaded.", "Edit it where it lies.")
    # The inbox's own folders may be links, as for the scan. Any other link could lead anywhere.
    own = 2 if parts[0] == "inbox" else 1
    if any(desk.joinpath(*parts[:depth]).is_symlink() for depth in range(own + 1, len(parts))):
        raise forbidden(f'"{shown}" leads through a link.', "Name another folder.")
    roots = stores.roots.all().values()
    tree = Tree(next(root for root in roots if root.kind == "desk"), roots, stores.paths, stores.settings)
    if any(part.startswith(".") for part in parts) or (parts[0] == "inbox" and not tree.place(name)):
        message = f'"{shown}" would be passed over as hidden, temporary or ignored.'
        raise DropdeskError(message, "Rename the file.", error_type=ErrorType.IGNORED)
    return desk / name


def _remove_abandoned(folder: Path) -> None:
    """What a crash left behind."""
    for name in glob.glob(_DRAFT + "[0-9a-f]" * 16, root_dir=folder):
        with contextlib.suppress(OSError):
            if time.time() - (folder / name).stat().st_ctime > _ABANDONED_SECONDS:
                (folder / name).unlink()
