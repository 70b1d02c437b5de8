"""What a backup consists of, and the backups that a folder holds."""

import contextlib
import hashlib
import os
from pathlib import Path

from pydantic import BaseModel, ValidationError

from ...config.paths import SETTINGS_FILE
from ..db import schema
from ..db.database import Database

CONTENTS = "dropdesk-backup.json"
DATABASE = "dropdesk.db"
ARCHIVE = "dropdesk.edits.zip"
# The settings get another name, or the backup's folder would be taken for a desk.
DESK_FILES = {SETTINGS_FILE: "dropdesk.settings.toml", ".dropdeskignore": "dropdesk.ignore"}


class Contents(BaseModel):
    files: dict[str, str]
    """The backup's own, with their hashes."""
    created_at: str | None = None
    number: int = 0
    """It orders a folder's backups, whatever the clock said."""
    desk: str = ""
    desk_files: int = 0
    unreadable: list[str] = []


def backups_in(folder: Path) -> dict[Path, Contents]:
    """The folder itself, if it is one, and those within it. The newest is first."""
    found: dict[Path, Contents] = {}
    for each in (folder, *folder.glob("backup-*")):
        with contextlib.suppress(OSError, ValidationError):
            found[each] = Contents.model_validate_json((each / CONTENTS).read_bytes())
    return dict(sorted(found.items(), key=lambda pair: -pair[1].number))


def find_fault(folder: Path, contents: Contents) -> str | None:
    """Raises if the backup is from a newer version."""
    for name in (DATABASE, ARCHIVE, *DESK_FILES.values()):
        file, digest = folder / name, contents.files.get(name)
        if (digest or name == DATABASE) and not (os.path.isfile(file) and digest in (None, digest_of(file))):
            return f"{file} is missing or damaged."
    with contextlib.closing(Database(folder / DATABASE, immutable=True)) as database:
        schema.is_current(database)
        problem = database.find_damage()
    return problem and f"{database.path} is damaged ({problem})."


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()
