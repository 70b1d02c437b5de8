"""List the trash, bring things back from it, and empty it."""

import os
from collections.abc import Iterator
from pathlib import Path

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....config.paths import RUNS
from ....state.files.trash import Entry, Trash
from ..context import Context, Request, Result
from .changes import Changed, Changes, IfTaken, is_copy
from .moving import MAX_PATHS
from .names import is_folder, is_run_level, shown, taken


class TrashRequest(Request):
    offset: int = Field(0, ge=0)
    limit: int = Field(100, ge=1, le=MAX_PATHS)


class Trashed(Result):
    id: str
    path: str
    """Where it lay."""
    removed_at: str
    replaced: bool
    """Whether it is an earlier version of a file."""
    is_folder: bool
    files: int
    bytes: int


class TrashList(Result):
    items: list[Trashed]
    total: int
    bytes: int


class RestoreRequest(Request):
    ids: list[str] = Field(min_length=1, max_length=MAX_PATHS)
    if_taken: IfTaken = "refuse"
    """Where another file has taken a name: `refuse`, `keep_both` by adding a number, or `replace` it."""
    instead_of: str | None = None
    """The file that replaced this one. It goes to the trash in turn."""


class EmptyRequest(Request):
    ids: list[str] | None = Field(None, max_length=MAX_PATHS)
    """Only these. By default, everything."""


class Emptied(Result):
    deleted: int


def trash(context: Context, request: TrashRequest) -> TrashList:
    """What was removed or replaced, the newest first."""
    paths, bin_ = context.stores.paths, Trash(context.stores.paths)
    entries = bin_.entries()
    items = [
        Trashed(**entry._asdict(), path=str(paths.root / entry.name), is_folder=is_folder(bin_.path_of(entry)))
        for entry in entries[request.offset :][: request.limit]
    ]
    return TrashList(items=items, total=len(entries), bytes=sum(entry.bytes for entry in entries))


def trash_restore(context: Context, request: RestoreRequest) -> Changed:
    """Put things back where they lay, with all that was said of them."""
    changes = Changes(context)
    entries = [changes.trash.get(each) for each in dict.fromkeys(request.ids)]
    if request.instead_of:
        _swap(changes, entries, request.instead_of)
        return changes.result
    # A run or a folder first, since the others may belong in it.
    entries.sort(key=lambda entry: entry.name.count("/"))
    coming: set[str] = set()
    for entry in entries:
        name = changes.names.allowed(entry.name)
        run = "/".join(name.split("/")[:2])
        if name.startswith(f"{RUNS}/") and run not in (name, *coming) and not (changes.desk / run).is_dir():
            message = f'"{shown(name)}" belongs to the run "{shown(run)}", which is not there.'
            raise DropdeskError(message, "Restore the run first.", error_type=ErrorType.NOT_FOUND)
        for _, target in _pairs(changes, changes.trash.path_of(entry), name):
            if request.if_taken == "refuse" and (target in coming or os.path.lexists(changes.desk / target)):
                raise taken(target)
            coming.add(target)
    for entry in entries:
        for source, target in list(_pairs(changes, changes.trash.path_of(entry), entry.name)):
            replaces = request.if_taken == "replace" and not is_folder(source) and not is_folder(changes.desk / target)
            changes.put(source, target, "replace" if replaces else "keep_both")
        changes.trash.delete(entry.id)
    return changes.result


def trash_empty(context: Context, request: EmptyRequest) -> Emptied:
    """Delete what is in the trash for good."""
    bin_ = Trash(context.stores.paths)
    with context.stores.database.transaction():  # so that nothing is on its way in
        whole = [entry.id for entry in bin_.entries()] if request.ids is None else request.ids
        ids = bin_.ids() if request.ids is None else [bin_.get(each).id for each in request.ids]
    for entry_id in ids:
        bin_.delete(entry_id)
    return Emptied(deleted=len(set(whole)))


def _pairs(changes: Changes, source: Path, name: str) -> Iterator[tuple[Path, str]]:
    """What has to move. A folder joins one of its name that was made since, and a file's exact copy stays."""
    there = changes.desk / name
    if is_folder(source) and is_folder(there) and not is_run_level(name):
        for child in sorted(os.listdir(source)):
            yield from _pairs(changes, source / child, f"{name}/{child}")
    elif not is_copy(source, there):
        yield source, name


def _swap(changes: Changes, entries: list[Entry], instead_of: str) -> None:
    name, source = changes.names.existing(instead_of), changes.trash.path_of(entries[0])
    if len(entries) > 1 or is_folder(source) or is_folder(changes.desk / name):
        raise DropdeskError("Only one file can take the place of another.", error_type=ErrorType.REQUEST)
    changes.replace(name, source, changes.names.allowed(entries[0].name))
    changes.trash.delete(entries[0].id)
