"""The file that `db_path` names: read, and written back in the format that it has. It is never a live store."""

import hashlib
import json
import os
import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import filelock

from ....config.errors import DropdeskError
from ....config.escaping import valid_name
from ....config.real_paths import real_path
from ....handlers.text.json_files import read_json
from ....state.db.atomic_files import write_atomically
from ....state.stores import Stores

EARLIER_SCHEMA = "dispatcher_doc_db_v1"
_HINT = (
    f'`db_path` names a TinyDB file with a table `documents`, a file of the schema "{EARLIER_SCHEMA}", '
    "or a new .json file."
)
Record = dict[str, Any]


class ExternalFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        blank = not path.exists() or (path.is_file() and not path.stat().st_size)
        self._tables = {} if blank else read_json(path, _HINT)
        documents = self._tables.get("documents", None if self._tables else {}) if type(self._tables) is dict else None
        if not isinstance(documents, dict) or self._tables.get("schema", EARLIER_SCHEMA) != EARLIER_SCHEMA:
            raise DropdeskError(f"`db_path`: {path} is not a tracking file. It was left as it is.", _HINT)
        self._documents: dict[str, Any] = self._tables.setdefault("documents", documents)
        self._by_content = "schema" in self._tables or not all(map(str.isdecimal, documents))

    def records(self) -> dict[str, Record]:
        """By content hash."""
        records = {}
        for key, record in self._documents.items():
            if not isinstance(record, dict):
                continue
            if isinstance(digest := record.get("content_sha256") or (self._by_content and key), str):
                records[digest] = record | {"content_sha256": digest}
                if isinstance(state := record.get("processing_state"), str):  # it may have been typed
                    records[digest]["processing_state"] = unicodedata.normalize("NFKC", state).strip(" .").lower()
        return records

    def write_back(self, records: Iterable[Record]) -> None:
        """Other records, and fields that dropdesk does not know, are kept."""
        documents = self._documents
        keys = {_identity(record): key for key, record in documents.items() if isinstance(record, dict)}
        last = 0 if self._by_content else max(map(int, documents), default=0)
        for record in records:
            if self._by_content:
                key = record["content_sha256"]
            elif not (key := keys.get(_identity(record))):
                key = str(last := last + 1)
            former = documents.get(key)
            kept = former if isinstance(former, dict) else {}
            documents[key] = {name: value for name, value in kept.items() if name != "error_type"} | record
        mode = self.path.stat().st_mode if self.path.exists() else None
        write_atomically(self.path, json.dumps(self._tables, indent=2 if self._by_content else None).encode())
        if mode:
            self.path.chmod(mode)


def _identity(record: Record) -> str:
    return str(record.get("source_path") or record.get("content_sha256"))


def external_path(stores: Stores, db_path: str | None) -> Path | None:
    """None where the desk's own tracking file is meant."""
    path = real_path(db_path) if db_path else stores.paths.tracking
    if path == stores.paths.tracking:
        return None
    if not os.path.exists(path) and (
        path.suffix.lower() != ".json" or path.is_relative_to(real_path(stores.paths.inbox))
    ):
        raise DropdeskError(
            f"`db_path`: {valid_name(path)} does not exist, and cannot be made there or so named.", _HINT
        )
    return path


@contextmanager
def open_external(stores: Stores, path: Path | None) -> Iterator[ExternalFile | None]:
    """For this process alone, so that no other's changes are lost between reading and writing back."""
    if not path:
        yield None
        return
    with filelock.FileLock(stores.paths.state / f"copy-{hashlib.sha256(os.fsencode(path)).hexdigest()[:16]}.lock"):
        yield ExternalFile(path)
