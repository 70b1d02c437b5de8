"""The desk's `trash/`: a folder for each thing that was removed or replaced, with a note of where it lay.

It is plain files and no part of the database, so a backup holds it and a file manager can use it.
"""

import json
import os
import re
import shutil
from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from ...config.errors import DropdeskError, ErrorType
from ...config.paths import DeskPaths
from ..db.atomic_files import duplicate, make_folder, move, remove_file, sync, write_atomically
from ..db.database import now

_NOTE = ".origin.json"
_ID = re.compile(r"\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d_\d{6}")


class Entry(NamedTuple):
    id: str
    name: str
    """Its path in the desk."""
    removed_at: str
    replaced: bool
    """Whether another version took its place."""
    files: int
    bytes: int


class Trash:
    def __init__(self, paths: DeskPaths) -> None:
        self._desk, self._folder = paths.root, paths.trash

    def put(self, name: str, replaced: bool = False, stays: bool = False) -> Entry:
        """A file that `stays` is left in place too, so that its name is never free while it is overwritten."""
        source, entry_id = self._desk / name, f"{datetime.now(UTC):%Y-%m-%d_%H-%M-%S_%f}"
        sizes = _sizes(source)
        entry = Entry(entry_id, name, now(), replaced, len(sizes), sum(sizes))
        make_folder(self._folder, 0o700)  # the folder that it came from may have been private
        try:
            # First, so that nothing ever lies here whose place is unknown.
            write_atomically(self._folder / entry.id / _NOTE, json.dumps(entry._asdict()).encode())
            (duplicate if stays else move)(source, self.path_of(entry))
        except OSError:
            if not os.path.lexists(self.path_of(entry)):
                shutil.rmtree(self._folder / entry.id, ignore_errors=True)
            raise
        return entry

    def path_of(self, entry: Entry) -> Path:
        return self._folder / entry.id / os.path.basename(entry.name)

    def ids(self) -> list[str]:
        """The newest first, with those that a crash left unfinished."""
        try:
            return sorted(filter(_ID.fullmatch, os.listdir(self._folder)), reverse=True)
        except FileNotFoundError:
            return []

    def entries(self) -> list[Entry]:
        return list(filter(None, map(self._read, self.ids())))

    def get(self, entry_id: str) -> Entry:
        if not (_ID.fullmatch(entry_id) and (entry := self._read(entry_id))):
            hint = "It may have been restored, or the trash emptied."
            raise DropdeskError("That is not in the trash.", hint, error_type=ErrorType.NOT_FOUND)
        return entry

    def delete(self, entry_id: str) -> None:
        """For good. The note goes first, so that half of a folder is never offered as the whole."""
        if (folder := self._folder / entry_id).is_symlink():
            folder.unlink()
        else:
            remove_file(folder / _NOTE)
            with suppress(FileNotFoundError):
                shutil.rmtree(folder)
        sync(self._folder)

    def _read(self, entry_id: str) -> Entry | None:
        with suppress(OSError, ValueError, TypeError):
            entry = Entry(**json.loads((self._folder / entry_id / _NOTE).read_bytes()) | {"id": entry_id})
            if os.path.lexists(self.path_of(entry)) and not (self._folder / entry_id).is_symlink():
                return entry
        return None


def _sizes(path: Path) -> list[int]:
    if path.is_symlink() or not path.is_dir():
        return [path.lstat().st_size]
    sizes = []
    for folder, _, names in os.walk(path):
        for name in names:
            with suppress(FileNotFoundError):  # a run is still writing
                sizes.append(os.lstat(os.path.join(folder, name)).st_size)
    return sizes
