"""Put a file into the inbox, or into a run's `imports/` or `downloads/`. What it replaces goes to the trash."""

import contextlib
import glob
import os
import secrets
import shutil
import time
from pathlib import Path

from ....config.errors import DropdeskError, ErrorType
from ....state.db.atomic_files import make_folder, sync
from ..context import Context, Request
from .changes import Changed, Changes, IfTaken, is_copy
from .names import ending_of, is_folder, is_run_level, numbered, shown

_DRAFT = ".upload-"
_ABANDONED_SECONDS = 3600


class Uploaded(Changed):
    path: str
    bytes: int
    already_there: bool
    """A file with this content had the name, so nothing was changed."""


class ReplaceRequest(Request):
    path: str
    """The file to replace."""
    source: str
    """The absolute path of its new version, which is copied. If that has another ending, the file gets it too."""


class Upload:
    """It grows under a hidden name, so that the daemon sees only the whole file."""

    def __init__(self, context: Context, path: str, if_taken: IfTaken = "keep_both", instead_of: str = "") -> None:
        self._changes = changes = Changes(context)
        self._database, self._limit = context.stores.database, context.stores.settings.limits.file_mb
        self._if_taken: IfTaken = if_taken
        self._former = instead_of and changes.names.existing(instead_of)
        self._name = changes.names.new(path, former=self._former)
        if os.path.isabs(path) or is_run_level(self._name):
            hint = "Give a path such as inbox/library/notes.md."
            raise DropdeskError("That path does not lie in the inbox.", hint, error_type=ErrorType.FORBIDDEN)
        if self._former and is_folder(changes.desk / self._former):
            raise DropdeskError(f'"{shown(self._former)}" is a folder, not a file.', error_type=ErrorType.REQUEST)
        make_folder(folder := (changes.desk / self._name).parent)
        _remove_abandoned(folder)
        self._draft = folder / (_DRAFT + secrets.token_hex(8))
        self._stream = self._draft.open("xb")

    def check_size(self, size: int) -> None:
        if size > self._limit * 2**20:
            message = f"{shown(self._name)} is over the limit of {self._limit:g} MB."
            raise DropdeskError(message, "Split it, or raise limits.file_mb.", error_type=ErrorType.OVERSIZE)

    def write(self, part: bytes) -> int:
        self.check_size(self._stream.tell() + len(part))
        return self._stream.write(part)

    def finish(self, modified: float | None = None) -> Uploaded:
        """`modified` is the original's time, by which a document without a date of its own is dated."""
        changes, size = self._changes, self._stream.tell()
        self._stream.flush()
        if modified:
            os.utime(self._draft, (time.time(), min(modified, time.time())))
        sync(self._draft)
        with self._database.exclusively():  # so that two uploads never choose one name
            if copy := self._copy():
                sync(copy)  # it may have come a moment ago
                sync(copy.parent)
                return Uploaded(path=str(copy), bytes=size, already_there=True)
            self._keep_permissions()
            if self._former:
                changes.replace(self._former, self._draft, self._name)
            else:
                changes.put(self._draft, self._name, self._if_taken)
        return Uploaded(**dict(changes.result), path=changes.result.paths[0], bytes=size, already_there=False)

    def close(self) -> None:
        with contextlib.suppress(OSError):
            self._stream.close()
        self._draft.unlink(missing_ok=True)

    def _copy(self) -> Path | None:
        if self._former not in ("", self._name):
            return None
        numbers = self._if_taken == "keep_both" and not self._former
        for name in numbered(self._name) if numbers else [self._name]:
            if not os.path.lexists(path := self._changes.desk / name):
                break
            if is_copy(self._draft, path):
                return path
        return None

    def _keep_permissions(self) -> None:
        """A private file's next version is private too."""
        if self._former or self._if_taken == "replace":
            with contextlib.suppress(FileNotFoundError, PermissionError):  # some file systems have no modes
                shutil.copymode(self._changes.desk / (self._former or self._name), self._draft)


def file_replace(context: Context, request: ReplaceRequest) -> Uploaded:
    """Give a file new content. It keeps its identity, and the old version goes to the trash."""
    name, source = Changes(context).names.existing(request.path), Path(request.source)
    if not (source.is_absolute() and source.is_file()):
        raise DropdeskError(f"{source} is not a file.", "Name the new version.", error_type=ErrorType.NOT_FOUND)
    ending, new_ending = ending_of(name), ending_of(source.name)
    target = name if ending.lower() == new_ending.lower() else name.removesuffix(ending) + new_ending
    with contextlib.closing(Upload(context, target, instead_of=name)) as upload, source.open("rb") as stream:
        shutil.copyfileobj(stream, upload)
        return upload.finish(source.stat().st_mtime)


def _remove_abandoned(folder: Path) -> None:
    """What a crash left behind."""
    for name in glob.glob(_DRAFT + "[0-9a-f]" * 16, root_dir=folder):
        with contextlib.suppress(OSError):
            if time.time() - (folder / name).stat().st_ctime > _ABANDONED_SECONDS:
                (folder / name).unlink()
