"""Bring a backup back, into an empty folder or into its desk."""

import contextlib
import json
import os
import re
import shutil
import sqlite3
import tempfile
import time
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ...config.errors import DropdeskError, SettingsError
from ...config.escaping import valid_name
from ...config.loading import load_settings
from ...config.paths import SETTINGS_FILE, DeskPaths
from ...config.settings import Settings
from ..db.atomic_files import is_write_refusal, make_folder, replacing, sync, sync_tree, write_atomically
from ..db.database import Database
from ..db.state_folder import last_used, owner_lock, relocate, state_dir_of, state_is_elsewhere
from ..files.scaffold import make_folders
from . import desk_archive
from .backup_folder import ARCHIVE, CONTENTS, DATABASE, DESK_FILES, Contents, backups_in, digest_of, find_fault

_LIKE_SETTINGS = re.compile(r"inbox/profile/applicant\.toml|templates/.+")
_OutputRows = list[tuple[bytes, str, str]]
"""The path, product and hash of what dropdesk has written."""


def restore(desk: Path, named: Path) -> dict[str, Any]:
    """Put a backup in place. What it replaces is kept, and the desk's own `state_dir` stays."""
    folder, contents = _choose(named)
    state_dir = _state_dir(desk)
    paths, former = DeskPaths.of(desk, state_dir), last_used(desk)
    if former.state != paths.state and os.path.exists(former.database):  # a daemon may be running on it
        raise state_is_elsewhere(former, paths)
    kept = paths.state / f"before-restore-{time.strftime('%Y-%m-%d_%H-%M-%S')}-{time.time_ns() % 10**4:04}"
    try:
        make_folder(desk, 0o700)  # a backup does not say who could enter the desk
        with owner_lock(paths):
            make_folders(paths)
            written = _outputs_so_far(paths)
            # The database takes its place last, so a restore that is cut short has not changed it.
            with replacing(paths.database, private=True) as draft:
                shutil.copyfile(folder / DATABASE, draft)
                make_folder(kept)
                with contextlib.suppress(FileNotFoundError):  # even if the replaced database cannot vouch for it
                    shutil.move(paths.outbox / "problems.md", kept)
                differing = _restore_files(paths, folder / ARCHIVE, kept, written)
                _restore_settings(desk, folder, kept, state_dir)
                for file in paths.state.glob(f"{DATABASE}*"):  # with its write-ahead log, which fits no other database
                    file.rename(kept / file.name)
                sync_tree(kept)
                sync(paths.state)  # or a power cut could leave the former log beside the new database
            relocate(paths)
            _recognise_outputs(paths, written)
            for cache in (*paths.state.glob(f"*/*{paths.vector_index.suffix}"), paths.tracking):
                cache.unlink(missing_ok=True)
    except OSError as error:
        cause = "its disk is full" if is_write_refusal(error) else f"{error.filename}: {error.strerror}"
        raise DropdeskError(f"{desk} is not yet restored: {cause}.", "Mend that, and restore again.") from None
    return {
        "desk": str(desk),
        "backup": str(folder),
        "created_at": contents.created_at,
        "replaced_files_in": str(kept),
        "left_as_they_are": differing,
        "not_in_backup": contents.unreadable,
    }


def _state_dir(desk: Path) -> str:
    """The one last used, if the settings are broken or gone."""
    with contextlib.suppress(SettingsError):
        named = load_settings(desk).state_dir
        if (desk / SETTINGS_FILE).exists() or named != Settings().state_dir:  # the environment may name it
            return named
    return state_dir_of(last_used(desk))


def _choose(named: Path) -> tuple[Path, Contents]:
    found = backups_in(named.parent if named.name == CONTENTS else named)
    found = {path: each for path, each in found.items() if named.name != CONTENTS or path == named.parent}
    if not found:
        hint = "Name a folder that `dropdesk backup` wrote."
        raise DropdeskError(f"{named} is not a backup: it has no readable {CONTENTS}.", hint)
    (folder, contents), *older = found.items()
    if fault := find_fault(folder, contents):
        others = (f"An older one is {path / CONTENTS if path == named else path}." for path, _ in older)
        raise DropdeskError(f"{fault} Nothing was restored.", "Use another backup.", *others)
    return folder, contents


def _restore_files(paths: DeskPaths, file: Path, kept: Path, written: _OutputRows) -> list[str]:
    """Returns the files that differ from the backup's and stay, since they may be later work."""
    if not file.exists():
        return []
    desk, differing = paths.root, []
    untouched = _untouched_letters(desk, written)
    with ZipFile(file) as archive:
        for member in desk_archive.members(archive):
            path = desk / member.name
            if desk not in paths.state.parents or not path.is_relative_to(paths.state):
                if os.path.lexists(path):
                    if desk_archive.is_same(archive, member, path):
                        desk_archive.narrow_permissions(member, path)
                        continue
                    if not (_LIKE_SETTINGS.fullmatch(member.name) or path.parent in untouched):
                        differing.append(valid_name(member.name))
                        continue
                    make_folder((kept / member.name).parent)
                    shutil.move(path, kept / member.name)
                desk_archive.unpack(archive, member, path)
    return sorted(differing)


def _untouched_letters(desk: Path, written: _OutputRows) -> set[Path]:
    """The folders in which the user has neither edited the letter nor marked it as sent."""
    ours = {(desk / os.fsdecode(path), digest) for path, _, digest in written}
    return {
        folder
        for folder in desk.glob("outbox/letters/*/")
        if all((file, digest_of(file)) in ours for file in folder.iterdir() if file.is_file())
    }


def _restore_settings(desk: Path, folder: Path, kept: Path, state_dir: str) -> None:
    for original, name in DESK_FILES.items():
        if (folder / name).exists():
            if (desk / original).exists():
                write_atomically(kept / name, (desk / original).read_bytes(), private=True)
            content = (folder / name).read_bytes()
            content = _with_state_dir(content, state_dir) if "toml" in name else content
            write_atomically(desk / original, content, private=True)  # it may hold keys and passwords


def _outputs_so_far(paths: DeskPaths) -> _OutputRows:
    if paths.database.exists():
        with contextlib.suppress(sqlite3.DatabaseError), tempfile.TemporaryDirectory(dir=paths.state) as scratch:
            for file in paths.state.glob(f"{DATABASE}*"):  # opening the original would fold its write-ahead log into it
                shutil.copyfile(file, Path(scratch, file.name))
            with contextlib.closing(Database(Path(scratch, DATABASE))) as replaced:
                return [(row[0], row[1], row[2]) for row in replaced.rows("SELECT path, product, sha256 FROM outputs")]
    return []


def _recognise_outputs(paths: DeskPaths, written: _OutputRows) -> None:
    """What dropdesk has written since the backup must not pass for the user's edits, which are never replaced."""
    with contextlib.closing(Database(paths.database)) as restored, restored.transaction():
        restored.write_many(
            "INSERT INTO outputs (path, product, sha256) VALUES (?, ?, ?) "
            "ON CONFLICT (path) DO UPDATE SET previous_sha256 = excluded.sha256 WHERE sha256 != excluded.sha256",
            written,
        )
        # Those outputs, and any that changed while the backup was being made, are not the ones that it records.
        for path, product, other in restored.rows("SELECT path, product, previous_sha256 FROM outputs"):
            file = paths.root / os.fsdecode(path)
            if other and not product.startswith("runs/") and file.is_file() and digest_of(file) == other:
                restored.write("UPDATE products SET fingerprint = '' WHERE key = ?", (product,))


def _with_state_dir(settings: bytes, state_dir: str) -> bytes:
    """The backup's own might be the state folder of a desk that is still in use."""
    without = re.sub(rb"(?m)^[ \t]*state_dir[ \t]*=.*\n?", b"", settings)
    if state_dir == Settings().state_dir:
        return without
    return f"state_dir = {json.dumps(state_dir, ensure_ascii=False)}\n".encode() + without.removeprefix(b"\xef\xbb\xbf")
