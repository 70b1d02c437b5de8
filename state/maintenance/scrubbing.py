"""Let what was deleted really leave the state folder: the database, its write-ahead log, and its earlier copies."""

import shutil
import sqlite3
from contextlib import closing
from datetime import datetime
from pathlib import Path

from ...config.escaping import without_words
from ...config.logs import log
from ..db.atomic_files import is_write_refusal, remove_file
from ..db.database import Database, now
from ..stores import Stores

REBUILD_ROOM = 2.5
"""Free space, as a multiple of the database's size: it is written to a temporary file, and then to the log."""
# What a copy holds of files, besides the rows that go with `files`. An older format lacks some of these tables.
_DERIVED_TABLES = (
    *("files", "vectors", "postings", "segments", "removed_ranges", "packed_postings"),
    *("search_history", "ingestion_errors", "products", "run_states", "run_phases"),
)
_FTS_TABLES = ("record_terms", "chunk_terms", "chunk_compounds")


def is_due(stores: Stores) -> bool:
    return bool(stores.database.meta("scrub_due") or stores.database.meta("rebuild_due"))


def scrub(stores: Stores, may_rebuild: bool = True) -> None:
    """Deleted words linger in the keyword index until it is merged. The caller then empties the write-ahead log."""
    from ..index.segments import drop_removed  # not at the top, since most commands have no use for numpy

    database = stores.database
    if database.meta("scrub_due"):
        _clear_copies(stores)
        drop_removed(database)
        with database.transaction():
            drop_removed(database)  # what has gone meanwhile
            database.write("INSERT INTO record_terms (record_terms) VALUES ('optimize')")
            _forget_mentions(stores)
            database.set_meta("scrub_due", None)
            database.set_meta("scrubbed_since_rebuild", "1")
    with database.exclusively():
        # A file that went since then is still in the index, and is left to the next round.
        if may_rebuild and database.meta("rebuild_due") and not database.meta("scrub_due") and _rebuild(database):
            database.write("DELETE FROM meta WHERE key IN ('rebuild_due', 'scrubbed_since_rebuild')")
        database.rows("PRAGMA incremental_vacuum")


def rebuild_after_edits(stores: Stores) -> None:
    """Daily. A rebuild writes the whole database, which is too much for each saving of a note."""
    if stores.database.meta("scrubbed_since_rebuild"):
        stores.database.set_meta("rebuild_due", "1")


def _rebuild(database: Database) -> bool:
    """It waits for room, since a full disk would stop all other work."""
    if shutil.disk_usage(database.path).free < REBUILD_ROOM * database.path.stat().st_size:
        return False
    try:
        database.rebuild()
    except sqlite3.OperationalError as error:
        if not is_write_refusal(error):
            raise
        return False
    return True


def _forget_mentions(stores: Stores) -> None:
    """A fault may quote its file, and a letter's folder is named after its posting."""
    database = stores.database
    departed = "SELECT id, error_message FROM ingestion_errors WHERE resolved_at NOTNULL AND error_message GLOB '*\"*'"
    shortened = [(without_words(message), row_id) for row_id, message in database.rows(departed)]
    database.write_many("UPDATE ingestion_errors SET error_message = ? WHERE id = ?", shortened)
    for key, folder in database.rows("SELECT key, value FROM meta WHERE key GLOB 'letter_folder.*'"):
        if not (stores.paths.outbox / "letters" / folder).exists():
            database.set_meta(key, None)


def _clear_copies(stores: Stores) -> None:
    """Those made before a migration or a restore. They are there for what the user said, and that stays."""
    state = stores.paths.state
    for unfinished in state.glob(".dropdesk.*.draft*"):
        remove_file(unfinished)
    for copy in (*state.glob("dropdesk.before-*.db"), *state.glob(f"before-restore-*/{stores.paths.database.name}")):
        if not _strip(copy) and _file_went_since(stores, copy):
            for file in copy.parent.glob(f"{copy.name}*"):
                remove_file(file)
            log.info(
                "copy_removed", path=str(copy), message="was damaged, so a deleted file's text could not leave it."
            )
    for folder in state.glob("before-restore-*"):  # of the outbox, a restore moves only what is made again
        shutil.rmtree(folder / "outbox", ignore_errors=True)
        remove_file(folder / "problems.md")


def _strip(copy: Path) -> bool:
    """As if all its files were away: put back in use, it reads them again under their ids. False if it is damaged."""
    try:
        with closing(Database(copy)) as database:
            # The mark alone would not do: a copy may have been put back in use, and copied again.
            if not database.meta("stripped") or database.value("SELECT 1 FROM files LIMIT 1"):
                _remove_files(database)
                database.rebuild()
                database.set_meta("stripped", "1")
    except sqlite3.DatabaseError as error:
        if is_write_refusal(error):
            raise
        return False
    return True


def _remove_files(database: Database) -> None:
    tables = database.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
    columns = "id, root_id, path, content_sha256"
    with database.transaction():
        departing = f"INSERT OR REPLACE INTO departed_files ({columns}, departed_at) SELECT {columns}, ? FROM files"
        database.write(departing, (now(),))
        database.set_meta("stripped", None)
        for table in (name for name in _DERIVED_TABLES if name in tables):
            database.write(f"DELETE FROM {table}")
        database.write("DELETE FROM outputs WHERE product GLOB 'letter:*' OR product GLOB 'print:*'")
        database.write("DELETE FROM meta WHERE key GLOB 'letter_folder.*'")
        for table in (name for name in _FTS_TABLES if name in tables):
            database.write(f"INSERT INTO {table} ({table}) VALUES ('rebuild')")


def _file_went_since(stores: Stores, copy: Path) -> bool:
    last = stores.database.value("SELECT max(departed_at) FROM departed_files")
    return bool(last) and datetime.fromisoformat(last).timestamp() >= int(copy.stat().st_ctime)
