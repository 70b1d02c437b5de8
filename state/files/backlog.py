"""How much work is waiting, and how much files of each kind have brought. Large backlogs are sampled."""

import os
from typing import NamedTuple

from ..db.database import Database
from .file_table import CLAIMABLE

MAX_SAMPLED = 200
MAX_RECENT = 5000
OVERHEAD_BYTES = 2000
"""What even an empty file costs."""
_KIND = "lower(hex(substr(path, -3)))"
_STORED = "state = 'processing' AND stored = 1"
_PASSAGES = "total(last_id - first_id + 1) FROM documents JOIN chunk_ranges ON document_id = documents.id"


class Amount(NamedTuple):
    files: int
    bytes: float
    """With the overhead."""
    passages: float = 0


def kind_of(path: str) -> str:
    """The last three bytes of its name, which SQLite can group by."""
    return os.fsencode(path)[-3:].hex()


def stored_files(database: Database) -> int:
    """Those that are read, and wait for their vectors."""
    return database.value(f"SELECT count(*) FROM files WHERE {_STORED}")


def waiting_passages(database: Database) -> int:
    """Those without a vector. Exact for up to `MAX_SAMPLED` files."""
    sampled, lacking = _sample(database)
    if stored_files(database) <= MAX_SAMPLED:
        return lacking
    stored = database.value(f"SELECT {_PASSAGES} WHERE file_id IN (SELECT id FROM files WHERE {_STORED})")
    return round(stored * lacking / max(sampled, 1))


def share_to_embed(database: Database) -> float:
    """Of the passages that are being read. It is small where files are only read again, or are copies."""
    sampled, lacking = _sample(database)
    return lacking / sampled if sampled and stored_files(database) > MAX_SAMPLED else 1


def unread(database: Database, max_bytes: float) -> dict[str, Amount]:
    """By kind. A file that is over the limit will fail at once."""
    query = f"SELECT {_KIND}, count(*), total(iif(size > ?, 0, size) + ?) FROM files WHERE {CLAIMABLE} GROUP BY 1"
    return {kind: Amount(*rest) for kind, *rest in database.rows(query, (max_bytes, OVERHEAD_BYTES))}


def recently_read(database: Database) -> dict[str, Amount]:
    """By kind."""
    rows = database.rows(
        f"SELECT {_KIND}, count(*), total(max(size, 0) + ?), total((SELECT {_PASSAGES} WHERE file_id = files.id)) "
        "FROM files WHERE id IN (SELECT file_id FROM documents ORDER BY id DESC LIMIT ?) GROUP BY 1",
        (OVERHEAD_BYTES, MAX_RECENT),
    )
    return {kind: Amount(*rest) for kind, *rest in rows}


def _sample(database: Database) -> tuple[int, int]:
    """How many passages the files have that are last in line, and how many of those lack a vector."""
    (row,) = database.rows(
        "SELECT count(*), total(NOT EXISTS (SELECT 1 FROM vectors WHERE vectors.text_hash = chunks.text_hash "
        "AND model = (SELECT value FROM meta WHERE key = 'model'))) "
        f"FROM (SELECT id FROM files WHERE {_STORED} ORDER BY urgency LIMIT ?) AS last "
        "CROSS JOIN documents ON file_id = last.id CROSS JOIN chunks ON document_id = documents.id",
        (MAX_SAMPLED,),
    )
    return row[0], int(row[1])
