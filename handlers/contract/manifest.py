"""`manifest.json`: every indexed source, for programs that keep their own list. It is derived, and never read back."""

import json
import os
import secrets
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TypeGuard

import orjson

from ...config.errors import DropdeskError
from ...config.escaping import valid_name
from ...state.db.atomic_files import sync, write_atomically
from ...state.stores import Stores
from ..core.products import Product
from ..text.json_files import read_json

_OF_FILES = """
SELECT root_id, path, content_sha256, min(doc_id), count(doc_id), min(added_at) FROM (
    SELECT file_id, NULL AS doc_id, indexed_at AS added_at FROM documents
    UNION ALL
    SELECT file_id, id, created_at FROM record_versions JOIN records USING (position) WHERE file_id IS NOT NULL
) JOIN files ON files.id = file_id GROUP BY file_id"""
_UPSERTED = """
SELECT json_extract(source, '$.ref') AS ref, json_extract(source, '$.hash'), id, created_at
FROM record_versions JOIN records USING (position)
WHERE file_id IS NULL AND product IS NULL AND ref != '' ORDER BY position"""


def plan_manifest(stores: Stores) -> Iterator[Product]:
    database, pending = stores.database, stores.files.any_in_progress()
    path = stores.paths.vector_index.with_name("manifest.json")
    # It is no output, which would be left alone once changed: whatever happens to it, it is written again.
    if not pending and _signature(path) != database.meta("manifest_signature"):
        database.set_meta("manifest_lost", secrets.token_hex(8))
    versions = [database.meta(key) for key in ("library_version", "records_version", "manifest_lost")]

    def build() -> dict[str, bytes]:
        earlier = path.with_name("manifest.earlier.json")
        if not database.meta("manifest_signature"):
            if path.is_file() and not earlier.exists():
                path.rename(earlier)  # another program's, which its user may yet want to dispatch
                sync(path.parent)
            database.set_meta("manifest_signature", "unwritten")  # so that after a crash ours is not taken for theirs
        write_atomically(path, _render(stores))
        database.set_meta("manifest_signature", _signature(path))
        return {}

    yield Product("manifest", [versions, str(stores.paths.root), stores.settings.manifest_version], build, pending)


def _render(stores: Stores) -> bytes:
    """One item a source, sorted. A file that yields one record has that record's id."""
    items: dict[str, tuple[str | None, str, str]] = {}
    with stores.database.snapshot():
        roots = stores.roots.all()
        for root_id, path, digest, doc_id, records, added_at in stores.database.connection.execute(_OF_FILES):
            source, source_hash = valid_name(f"{roots[root_id].path}/{os.fsdecode(path)}"), f"sha256:{digest}"
            items[source] = (source_hash, doc_id if records == 1 else source_hash, added_at)
        for source, source_hash, doc_id, added_at in stores.database.rows(_UPSERTED):
            items.setdefault(source, (source_hash, doc_id, added_at))
    manifest: Any = sorted(items)
    if stores.settings.manifest_version == 2:
        keys = ("source", "source_hash", "doc_id", "added_at")
        listed = [dict(zip(keys, (source, *items.pop(source)), strict=True)) for source in manifest]
        manifest = {"schema_version": 2, "items": listed}
    return orjson.dumps(manifest, option=orjson.OPT_INDENT_2 | orjson.OPT_APPEND_NEWLINE)


def read_manifest(path: Path, base: Path) -> tuple[set[Path], int]:
    """The files that a manifest names, relative ones from `base`, and how many entries are hashes, JSON or URLs."""
    hint = 'A manifest is a JSON list of paths, or {"schema_version": 2, "items": [{"source": …}]}.'
    entries = read_json(path, hint)
    if isinstance(entries, dict):
        if isinstance(version := entries.get("schema_version"), int) and version > 2:
            raise DropdeskError(f"{path} has `schema_version` {version}, and dropdesk reads up to 2.", hint)
        entries = entries.get("items")
    if not isinstance(entries, list):
        raise DropdeskError(f"{path} is not a manifest: it has no list of sources.", hint)
    sources = [entry.get("source") if isinstance(entry, dict) else entry for entry in entries]
    names = [source for source in sources if _is_path(source)]
    return {_located(base, name) for name in names}, len(sources) - len(names)


def _located(base: Path, name: str) -> Path:
    """A manifest from macOS may spell accents otherwise than the file system that the files were copied to."""
    spellings = (name, unicodedata.normalize("NFC", name), unicodedata.normalize("NFD", name))
    paths = [base / os.path.expanduser(_on_disk(spelling)) for spelling in spellings]
    return next(filter(os.path.exists, paths), paths[0])


def _on_disk(name: str) -> str:
    """File names are UTF-8, even where a service runs without a locale."""
    return os.fsdecode(name.encode("utf-8", "surrogateescape"))


def _is_path(source: Any) -> TypeGuard[str]:
    if not isinstance(source, str) or not source.strip() or "\0" in source or "://" in source:
        return False
    try:
        _on_disk(source)
        json.loads(source.removeprefix("+"))  # a number, or a source that was dumped as JSON
    except (UnicodeError, RecursionError):
        return False
    except ValueError:
        return not source.strip().isdigit()
    return False


def _signature(path: Path) -> str:
    try:
        status = path.stat()
    except OSError:
        return "missing"
    return f"{status.st_size}:{status.st_mtime_ns}"
