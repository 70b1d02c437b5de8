"""The tracking file: a TinyDB table of each file's live state, for other programs to read.

SQLite is the truth, and wins at start. Stock TinyDB would rewrite this file in place at every change, which is slow
when it is large and fatal in a crash; here changes are gathered and the file is replaced whole.
"""

import json
import threading
import time
from pathlib import Path
from typing import Any

import orjson
from tinydb import Storage, TinyDB
from tinydb.table import Document

from ..config.logs import log
from ..config.printable import valid_name
from .durable import set_aside, write_atomically
from .files import File, Files
from .roots import Root, Roots

Tables = dict[str, dict[str, Any]]
LEAST_PAUSE_SECONDS = 0.1
BUSY_SHARE = 0.1
"""The share of the time that writing may take, which makes writes rarer as the file grows."""


class AtomicStorage(Storage):
    """Keeps the tables in memory, and puts them on disk, all or nothing, when flushed."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._tables: Tables = {}

    def read(self) -> Tables:
        return self._tables

    def write(self, data: Tables) -> None:
        self._tables = data

    def flush(self) -> None:
        content = orjson.dumps(self._tables)
        # Stock TinyDB opens the file in the locale's encoding, so only ASCII is safe.
        write_atomically(self._path, content if content.isascii() else json.dumps(self._tables).encode())


def read_tracking_file(path: Path) -> dict[str, Any] | None:
    """The records by id, or None if the file is damaged."""
    try:
        records = orjson.loads(path.read_bytes())["documents"]
    except FileNotFoundError:
        return {}
    except (ValueError, KeyError, TypeError):
        return None
    return records if isinstance(records, dict) else None


def tracking_record(file: File, root: Root) -> dict[str, Any]:
    record = {
        "source_path": valid_name(f"{root.path}/{file.path}"),
        "content_sha256": file.content_sha256,
        "file_size_bytes": file.size,
        "mtime_epoch": file.mtime_ns // 10**9,
        "processing_state": file.state.value,
    }
    return record | {"error_type": file.error_type} if file.error_type else record


class TrackingFile:
    def __init__(self, path: Path, files: Files, roots: Roots) -> None:
        self._path, self._files, self._roots = path, files, roots
        self._store = TinyDB(path, storage=AtomicStorage)
        self._table = self._store.table("documents", cache_size=0)
        self._changed: set[int] = set()
        self._loaded = False
        self._changes_lock, self._flush_lock = threading.Lock(), threading.Lock()
        self.pause_seconds = LEAST_PAUSE_SECONDS

    def note(self, file_id: int) -> None:
        with self._changes_lock:
            self._changed.add(file_id)

    def flush(self, rebuild: bool = False) -> None:
        """Write all that was noted, as one group. The first flush builds the table from SQLite."""
        with self._flush_lock:
            started = time.thread_time()
            with self._changes_lock:
                changed, self._changed = self._changed, set()
            whole, self._loaded = rebuild or not self._loaded, False  # a write that fails leaves it to be built again
            if whole:
                self._set_aside_if_damaged()
                self._table.truncate()
                self._insert(self._files.all())
            elif changed:
                self._table.remove(doc_ids=[key for key in changed if self._table.contains(doc_id=key)])
                self._insert(self._files.where("id IN (SELECT value FROM json_each(?))", (json.dumps([*changed]),)))
            if whole or changed:
                storage = self._store.storage
                assert isinstance(storage, AtomicStorage)
                storage.flush()
            self._loaded = True
            self.pause_seconds = max(LEAST_PAUSE_SECONDS, (time.thread_time() - started) / BUSY_SHARE)

    def _insert(self, files: list[File]) -> None:
        roots = self._roots.all()
        self._table.insert_multiple(
            Document(tracking_record(file, roots[file.root_id]), file.id) for file in files if file.root_id in roots
        )

    def _set_aside_if_damaged(self) -> None:
        if (records := read_tracking_file(self._path)) is None:
            log.warning("store_rebuilt", path=str(self._path), kept_as=str(set_aside(self._path)))
        elif not all(map(str.isdecimal, records)):  # the earlier system's, which is keyed by content hash
            kept = self._path.replace(self._path.with_suffix(".earlier.json"))
            log.info("store_rebuilt", path=str(self._path), kept_as=str(kept))
