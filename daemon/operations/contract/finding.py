"""Find the files that a dispatch is about, and hash them."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any, NamedTuple

from ....config.escaping import valid_name
from ....handlers.core.errors import FileFault, check_size
from ....state.files.file_table import Signature, describe_fault
from ....state.stores import Stores
from ...watch.ignoring import Rules
from ...workers.hashing import Hasher, system_fault


class Found(NamedTuple):
    path: Path
    digest: str
    signature: Signature

    def facts(self) -> dict[str, Any]:
        return {
            "content_sha256": self.digest,
            "file_size_bytes": self.signature.size,
            "mtime_epoch": self.signature.mtime_ns // 10**9,
        }

    def tracking_record(self, state: str) -> dict[str, Any]:
        return {"source_path": valid_name(self.path), **self.facts(), "processing_state": state}


def problem(path: Path, fault: FileFault) -> dict[str, str]:
    """An entry of a report's `errors`."""
    return {
        "path": valid_name(path),
        "type": fault.error_type,
        "error": describe_fault(path, fault.cause, fault.advice),
    }


def is_written_by_dropdesk(stores: Stores, path: Path) -> bool:
    return any(path.is_relative_to(own) for own in (stores.paths.state, stores.paths.outbox.resolve()))


def list_folder(
    stores: Stores, top: Path, endings: tuple[str, ...], recursive: bool, errors: list[dict[str, str]]
) -> list[Path]:
    """In order of their names. What a scan ignores is left out, and links to folders are not followed."""
    found: list[Path] = []
    folders = [("", Rules.of(stores.settings.scan.ignore))]
    while folders:
        folder, rules = folders.pop()
        try:
            rules = rules.entering(top, folder)
            with os.scandir(top / folder) as listing:
                entries = list(listing)
        except OSError as error:
            if not folder:
                raise
            errors.append(problem(top / folder, system_fault(error)))
            continue
        for entry in entries:
            name, is_folder = os.path.join(folder, entry.name), entry.is_dir(follow_symlinks=False)
            if rules.ignores(name, is_folder):
                continue
            if not is_folder:
                found += [top / name] if entry.name.lower().endswith(endings) and os.path.isfile(entry) else []
            elif recursive and not is_written_by_dropdesk(stores, top / name):
                folders.append((name, rules))
    return sorted(found)


def hash_file(stores: Stores, path: Path) -> Found:
    """Raises `FileFault`."""
    try:
        status = path.stat()
    except OSError as error:
        raise system_fault(error) from None
    check_size(status.st_size, stores.settings.limits.file_mb)
    digest = Hasher(lambda: None).digest(path, status, stores.settings)
    assert digest  # it is within the limit
    return Found(path, digest, Signature.of(status))


def hash_files(stores: Stores, paths: Iterable[Path], errors: list[dict[str, str]]) -> Iterator[Found]:
    for path in paths:
        try:
            yield hash_file(stores, path)
        except FileFault as fault:
            errors.append(problem(path, fault))
