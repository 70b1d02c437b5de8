"""Copy what cannot be rebuilt from the user's files, and bring it back."""

import contextlib
import hashlib
import json
import re
import shutil
import sqlite3
import tempfile
import time
import zipfile
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, SettingsError
from ...config.escaping import valid_name
from ...config.loading import load_settings
from ...config.paths import SETTINGS_FILE, DeskPaths
from ...config.settings import Settings
from ..db import schema
from ..db.atomic_files import replacing, write_atomically
from ..db.database import Database, damaged, now
from ..db.state_folder import owner_lock
from ..files.scaffold import make_folders
from ..outputs.publishing import Outputs, editable_files
from ..stores import Stores

CONTENTS = "dropdesk-backup.json"
DATABASE = "dropdesk.db"
EDITS = "dropdesk.edits.zip"
_EDITED_NAME = re.compile(r"inbox/profile/applicant\.toml|(?:templates|outbox/letters/[^/.][^/]*)/[^/.][^/]*")
# The settings get another name, or the backup's folder would be taken for a desk.
_DESK_FILES = {SETTINGS_FILE: "dropdesk.settings.toml", ".dropdeskignore": "dropdesk.ignore"}


def back_up(stores: Stores, folder: Path) -> dict[str, Any]:
    paths = stores.paths
    if any(folder.is_relative_to(own) for own in (paths.inbox, paths.state)):
        raise DropdeskError(f"{folder} is part of the desk.", "Name a folder elsewhere, best on another disk.")
    if (folder / DATABASE).exists() and not (folder / CONTENTS).exists():
        raise DropdeskError(f"{folder} holds a {DATABASE} that is not a backup.", "Name another folder.")
    if problem := stores.database.find_damage():  # it must not replace a good backup
        raise damaged(paths.database, problem)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    # Until the end there are no checksums, so a backup that is cut short leaves the last one usable.
    write_atomically(folder / CONTENTS, json.dumps({"files": {}}).encode())
    schema.copy_database(stores.database, folder / DATABASE)
    names = [DATABASE]
    for original, name in _DESK_FILES.items():
        if (paths.root / original).is_file():
            write_atomically(folder / name, (paths.root / original).read_bytes())
            names.append(name)
        else:
            (folder / name).unlink(missing_ok=True)
    names += _save_edits(stores, folder / EDITS)
    for name in names:
        (folder / name).chmod(0o600)  # documents' text and passwords
    contents = {"created_at": now(), "files": {name: _digest(folder / name) for name in names}}
    write_atomically(folder / CONTENTS, json.dumps(contents, indent=2).encode())
    return {"path": str(folder), "files": names, "bytes": sum((folder / name).stat().st_size for name in names)}


def restore(desk: Path, folder: Path) -> dict[str, Any]:
    """Put a backup in place. What it replaces is kept, and the desk's own `state_dir` stays."""
    created_at = _verify(folder)
    try:
        state_dir = load_settings(desk).state_dir
    except SettingsError:
        state_dir = Settings().state_dir
    paths = DeskPaths.of(desk, state_dir)
    with owner_lock(paths):
        make_folders(paths)
        kept = paths.state / f"before-restore-{time.strftime('%Y-%m-%d_%H-%M-%S')}-{time.time_ns() % 10**4:04}"
        with replacing(paths.database) as draft:
            shutil.copyfile(folder / DATABASE, draft)  # first, since this is the step that a full disk would stop
            kept.mkdir()
            for file in paths.state.glob(f"{DATABASE}*"):  # with its write-ahead log, which fits no other database
                file.rename(kept / file.name)
        for original, name in _DESK_FILES.items():
            if (folder / name).exists():
                if (desk / original).exists():
                    shutil.copyfile(desk / original, kept / name)
                content = (folder / name).read_bytes()
                write_atomically(desk / original, _with_state_dir(content, state_dir) if "toml" in name else content)
        if (folder / EDITS).exists():
            _restore_edits(desk, folder / EDITS, kept)
        _recognise_outputs(paths, kept)
        for cache in (paths.vector_index, paths.tracking):
            cache.unlink(missing_ok=True)
    return {"desk": str(desk), "created_at": created_at, "replaced_files_in": str(kept)}


def _recognise_outputs(paths: DeskPaths, kept: Path) -> None:
    """What dropdesk has written since the backup must not pass for the user's edits, which are never replaced."""
    with contextlib.suppress(FileNotFoundError):  # even if the replaced database cannot vouch for it
        shutil.move(paths.outbox / "problems.md", kept)
    if not (kept / DATABASE).exists():
        return
    with contextlib.suppress(sqlite3.DatabaseError), tempfile.TemporaryDirectory(dir=kept) as scratch:
        for file in kept.glob(f"{DATABASE}*"):  # opening the original would fold its write-ahead log into it
            shutil.copyfile(file, Path(scratch, file.name))
        with contextlib.closing(Database(Path(scratch, DATABASE))) as replaced:
            rows = list(map(tuple, replaced.rows("SELECT path, product, sha256 FROM outputs")))
        with contextlib.closing(Database(paths.database)) as restored, restored.transaction():
            restored.write_many(
                "INSERT INTO outputs (path, product, sha256) VALUES (?, ?, ?) "
                "ON CONFLICT (path) DO UPDATE SET previous_sha256 = excluded.sha256",
                rows,
            )
            restored.write("UPDATE products SET fingerprint = '' WHERE key NOT GLOB 'runs/*'")


def _save_edits(stores: Stores, archive: Path) -> list[str]:
    """Templates and corrections. A letter that the user has edited or marked goes whole: it cannot be made again."""
    desk = stores.paths.root
    outputs = Outputs(stores.database, desk)
    edited = {desk / name for name in editable_files(desk) if not outputs.is_ours(name)}
    edited |= {other for path in edited if path.is_relative_to(stores.paths.outbox) for other in path.parent.iterdir()}
    if not (files := sorted(path for path in edited if path.is_file())):
        archive.unlink(missing_ok=True)
        return []
    with (
        replacing(archive) as draft,
        zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as target,
    ):
        for path in files:
            target.write(path, valid_name(path.relative_to(desk)))
    return [EDITS]


def _restore_edits(desk: Path, archive: Path, kept: Path) -> None:
    with zipfile.ZipFile(archive) as source:
        for name in source.namelist():
            if not _EDITED_NAME.fullmatch(name):
                continue
            content = source.read(name)
            if (desk / name).is_file() and (present := (desk / name).read_bytes()) != content:
                write_atomically(kept / name, present)
            write_atomically(desk / name, content)


def _verify(folder: Path) -> str | None:
    hint = "Name a folder that `dropdesk backup` wrote."
    try:
        contents = json.loads((folder / CONTENTS).read_bytes())
        digests = {name: contents["files"].get(name) for name in (DATABASE, EDITS, *_DESK_FILES.values())}
    except (OSError, ValueError, KeyError, TypeError, AttributeError):
        raise DropdeskError(f"{folder} is not a backup: it has no readable {CONTENTS}.", hint) from None
    for name, digest in digests.items():
        file = folder / name
        if (digest or name == DATABASE) and not (file.is_file() and digest in (None, _digest(file))):
            raise DropdeskError(f"{file} is missing or damaged. Nothing was restored.", "Use another backup.")
    with contextlib.closing(Database(folder / DATABASE, immutable=True)) as database:
        schema.is_current(database)  # refuses one from a newer version
        if problem := database.find_damage():
            raise DropdeskError(f"{database.path} is damaged ({problem}). Nothing was restored.", "Use another backup.")
    return contents.get("created_at")


def _with_state_dir(settings: bytes, state_dir: str) -> bytes:
    """The backup's own might be the state folder of a desk that is still in use."""
    without = re.sub(rb"(?m)^[ \t]*state_dir[ \t]*=.*\n?", b"", settings)
    if state_dir == Settings().state_dir:
        return without
    return f"state_dir = {json.dumps(state_dir, ensure_ascii=False)}\n".encode() + without.removeprefix(b"\xef\xbb\xbf")


def _digest(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
