"""Numbered SQL migrations. The highest number applied is the desk's format version."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType
from .atomic_files import replacing
from .database import Database, damaged, is_damage, now

MIGRATIONS = Path(__file__).with_name("migrations")


def migrations() -> dict[int, Path]:
    return {int(file.name[:3]): file for file in sorted(MIGRATIONS.glob("[0-9][0-9][0-9]_*.sql"))}


def is_current(database: Database) -> bool:
    """Whether no migration is due. A damaged database, or one from a newer dropdesk, is refused."""
    return _version(database) == max(migrations())


def migrate(database: Database) -> None:
    """Bring the database up to date, after copying it. The caller holds the owner's lock."""
    version = _version(database)
    due = {number: file for number, file in migrations().items() if number > version}
    if not due:
        return
    if version:
        copy_database(database, database.path.with_name(f"dropdesk.before-{min(due):03}.db"))
    else:
        database.rows("PRAGMA auto_vacuum = INCREMENTAL")
        database.rows("PRAGMA journal_mode = WAL")
    # One transaction of single statements: executescript would commit, and leave a failed migration half applied.
    with database.transaction():
        database.write(
            "CREATE TABLE IF NOT EXISTS schema_migrations (version INTEGER PRIMARY KEY, name TEXT, applied_at TEXT)"
        )
        for number, file in due.items():
            for statement in _statements(file.read_text("utf-8")):
                database.write(statement)
            database.insert("schema_migrations", version=number, name=file.stem[4:], applied_at=now())


def copy_database(database: Database, target: Path) -> None:
    """A consistent copy in one file, even while others write."""
    with replacing(target) as draft:
        draft.unlink(missing_ok=True)
        with closing(sqlite3.connect(draft)) as copy:
            database.connection.backup(copy)


def _version(database: Database) -> int:
    if not database.path.exists():
        return 0
    try:
        tables = database.column("SELECT name FROM sqlite_schema WHERE type = 'table'")
        version = database.value("SELECT max(version) FROM schema_migrations") if "schema_migrations" in tables else 0
    except sqlite3.DatabaseError as error:
        if is_damage(error):
            raise damaged(database.path, error) from None
        raise
    if tables and not version:
        raise damaged(database.path, "it is not one of dropdesk's")
    if version > max(migrations()):
        raise DropdeskError(
            f"{database.path} was written by a newer dropdesk (format {version}; this one reads up to "
            f"{max(migrations())}). It was left as it is.",
            "Upgrade dropdesk.",
            error_type=ErrorType.NEWER,
        )
    return version


def _statements(script: str) -> Iterator[str]:
    statement = ""
    for line in script.splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
