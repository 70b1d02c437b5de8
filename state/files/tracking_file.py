"""The tracking file: a TinyDB table of each file's live state, for other programs to read.

SQLite is the truth, and wins at start. Stock TinyDB would rewrite this file in place at every change, which is slow
when it is large and fatal in a crash; here changes are gathered and the file is replaced whole.
"""

import json
import os
import sys
import threading
import time
from pathlib import Path
from typing import Any

import orjson
from tinydb.storages import MemoryStorage
from tinydb.table import Document, Table

from ...config.escaping import valid_name
from ...config.logs import log
from ..db.atomic_files import set_aside, write_atomically
from .file_table import File, Files
from .roots import Root, Roots

_COLUMNS = "CAST(id AS TEXT), root_id, path, content_sha256, size, mtime_ns, state, error_type"
MIN_PAUSE_SECONDS = 0.1
MAX_PAUSE_SECONDS = 3
BUSY_SHARE = 0.03
"""The share of the time that writing may take, which makes writes rarer as the file grows."""


class _AtomicStorage(MemoryStorage):
    """Keeps the tables in memory, and puts them on disk, all or nothing, when saved."""

    def save(self, path: Path) -> None:
        write_atomically(path, orjson.dumps(self.read()))


class _Table(Table):
    document_id_class = str  # pyright: ignore[reportAssignmentType]  (as stored, which spares converting every id)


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
    path = root.path_of(file.path)
    return _record(path, file.content_sha256, file.size, file.mtime_ns, file.state.value, file.error_type)


def _record(path: str, digest: str | None, size: int, mtime_ns: int, state: str, error: str | None) -> dict[str, Any]:
    record = {
        "source_path": valid_name(path),
        "content_sha256": digest,
        "file_size_bytes": size,
        "mtime_epoch": mtime_ns // 10**9,
        "processing_state": sys.intern(state),
    }
    return record | {"error_type": error} if error else record


def _in_ascii(record: dict[str, Any]) -> dict[str, Any]:
    """Stock TinyDB opens the file in the locale's encoding, so only ASCII is safe."""
    path = record["source_path"]
    return record if path.isascii() else record | {"source_path": orjson.Fragment(json.dumps(path))}


class TrackingFile:
    def __init__(self, path: Path, files: Files, roots: Roots) -> None:
        self._path, self._files, self._roots = path, files, roots
        self._storage = _AtomicStorage()
        self._table = _Table(self._storage, "documents", cache_size=0)
        self._changed: set[int] = set()
        self._is_written = self._is_in_memory = False
        self._used_at = 0.0
        self._changes_lock, self._flush_lock = threading.Lock(), threading.Lock()
        self.pause_seconds = MIN_PAUSE_SECONDS

    def note(self, file_id: int) -> None:
        with self._changes_lock:
            self._changed.add(file_id)

    def flush(self, rebuild: bool = False) -> None:
        """Write all that was noted, as one group. The first flush builds the table from SQLite."""
        with self._flush_lock:
            started = time.thread_time()
            with self._changes_lock:
                changed, self._changed = self._changed, set()
            is_first = rebuild or not self._is_written
            if not (is_first or changed):
                return
            self._is_written = False  # a write that fails leaves it to be built again
            if is_first:
                self._set_aside_if_damaged()
            if is_first or not self._is_in_memory:
                self._table.truncate()
                self._insert("1")
            else:
                keys: Any = map(str, changed)
                self._table.remove(doc_ids=[key for key in keys if self._table.contains(doc_id=key)])
                self._insert("id IN (SELECT value FROM json_each(?))", json.dumps([*changed]))
            self._storage.save(self._path)
            self._is_written = self._is_in_memory = True
            self._used_at = time.monotonic()
            pause = (time.thread_time() - started) / BUSY_SHARE
            self.pause_seconds = min(max(pause, MIN_PAUSE_SECONDS), MAX_PAUSE_SECONDS)

    def release_idle(self, idle_seconds: float) -> None:
        """Forget the table if nothing has changed for so long. The next change builds it again."""
        with self._flush_lock:
            if self._is_in_memory and time.monotonic() - self._used_at >= idle_seconds:
                self._table.truncate()
                self._is_in_memory, self.pause_seconds = False, MIN_PAUSE_SECONDS

    def _insert(self, condition: str, *parameters: str) -> None:
        folders = {root.id: str(root.path) for root in self._roots.all().values()}
        self._table.insert_multiple(
            Document(_in_ascii(_record(f"{folders[root_id]}/{os.fsdecode(path)}", *rest)), key)
            for key, root_id, path, *rest in self._files.columns(_COLUMNS, condition, parameters)
            if root_id in folders
        )

    def _set_aside_if_damaged(self) -> None:
        if (records := read_tracking_file(self._path)) is None:
            log.warning("store_rebuilt", path=str(self._path), kept_as=str(set_aside(self._path)))
        elif not all(map(str.isdecimal, records)):  # the earlier system's, which is keyed by content hash
            kept = self._path.replace(self._path.with_suffix(".earlier.json"))
            log.info("store_rebuilt", path=str(self._path), kept_as=str(kept))
