"""List, hash and read the files that a dispatch is about."""

import os
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Any, NamedTuple

from ....config.errors import ErrorType
from ....config.escaping import valid_name
from ....config.real_paths import real_path
from ....handlers.core.errors import FileFault, Unfinished, check_size
from ....handlers.core.source import ReadOptions, Source
from ....handlers.formats.readers import read_file
from ....state.files.file_table import Signature, describe_fault
from ....state.files.links import target_of
from ....state.stores import Stores
from ...watch.ignoring import Rules
from ...workers.hashing import Hasher, system_fault
from ...workers.worker import Worker

Faults = list[dict[str, str]]
"""A report's `errors` or `warnings`."""
LEADS_OUT = FileFault(
    ErrorType.LINK, "is a link that leads out of its folder, or to a hidden file", "Dispatch the file where it lies."
)


class HashedFile(NamedTuple):
    path: Path
    digest: str
    signature: Signature

    def facts(self) -> dict[str, Any]:
        size, mtime_ns, _ = self.signature
        return {"content_sha256": self.digest, "file_size_bytes": size, "mtime_epoch": mtime_ns // 10**9}

    def tracking_record(self, state: str) -> dict[str, Any]:
        return {"source_path": valid_name(self.path), **self.facts(), "processing_state": state}


def fault_entry(path: Path, fault: FileFault) -> dict[str, str]:
    message = describe_fault(path, fault.cause, fault.advice)
    return {"path": valid_name(path), "type": fault.error_type, "error": message}


def is_written_by_dropdesk(stores: Stores, path: Path) -> bool:
    return any(path.is_relative_to(own) for own in (stores.paths.state, real_path(stores.paths.outbox)))


def list_folder(stores: Stores, top: Path, endings: tuple[str, ...], recursive: bool, errors: Faults) -> list[Path]:
    """In order of their names. What a scan ignores is left out, and so are links to folders or to elsewhere."""
    found, folders = [], [("", Rules.of(stores.settings.scan.ignore))]
    while folders:
        folder, rules = folders.pop()
        try:
            rules, entries = rules.entering(top, folder), list(os.scandir(top / folder))
        except OSError as error:
            if not folder:
                raise
            errors.append(fault_entry(top / folder, system_fault(error)))
            continue
        for entry in entries:
            name, is_folder = os.path.join(folder, entry.name), entry.is_dir(follow_symlinks=False)
            if rules.ignores(name, is_folder):
                continue
            if is_folder and recursive and not is_written_by_dropdesk(stores, top / name):
                folders.append((name, rules))
            elif entry.name.lower().endswith(endings) and os.path.isfile(entry):
                found.append(top / name)
    return without_links_out(stores, sorted(found), errors, top)


def without_links_out(stores: Stores, paths: list[Path], errors: Faults, top: Path | None = None) -> list[Path]:
    """Without `top`, each must stay in its own folder."""
    kept = []
    for path in paths:
        folder = top or path.parent
        target = target_of(folder, name := str(path.relative_to(folder)))
        if target == name or (target and not is_written_by_dropdesk(stores, folder / target)):
            kept.append(path)
        else:
            errors.append(fault_entry(path, LEADS_OUT))
    return kept


def hash_file(stores: Stores, path: Path) -> HashedFile:
    """Raises `FileFault`."""
    try:
        status = path.stat()
    except OSError as error:
        raise system_fault(error) from None
    check_size(status.st_size, stores.settings.limits.file_mb)
    digest = Hasher(lambda: None).digest(path, status, stores.settings)
    assert digest  # it is within the limit
    return HashedFile(path, digest, Signature.of(status))


def hash_files(stores: Stores, paths: Iterable[Path], errors: Faults) -> Iterator[HashedFile]:
    for path in paths:
        try:
            yield hash_file(stores, path)
        except FileFault as fault:
            errors.append(fault_entry(path, fault))


def read_texts(stores: Stores, top: Path, files: list[HashedFile], warnings: Faults) -> Iterator[tuple[Path, str]]:
    """In a worker, under the limits."""
    with closing(Worker()) as worker:
        for path, *_ in files:
            try:
                text = worker.run(read_file, Source(path, ReadOptions.of(stores.settings))).text
                if without_links_out(stores, [path], warnings, top):  # one may have taken its place since the listing
                    yield path, text
            except FileFault as fault:
                warnings.append(fault_entry(path, fault))
            except Unfinished:  # OCR can take minutes, so it is left to the parser
                fault = FileFault(ErrorType.SCAN, "is a scan, so its text is not included", "")
                warnings.append(fault_entry(path, fault))
