"""Change the disk and what is tracked together, and note the way back.

Each step holds the database's write lock, so that neither the scan nor another operation sees half of it. After a crash
between the two, the scan catches up as if a person had made the change.
"""

import filecmp
import os
from contextlib import AbstractContextManager, nullcontext
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from ....state.db import atomic_files
from ....state.files.file_table import File
from ....state.files.trash import Trash
from ...watch.projects import respellings
from ...watch.relocating import have_one_reader, relocate
from ...watch.tree import Tree
from ..context import Context, Result
from .names import Names, is_folder, is_run_level, taken

IfTaken = Literal["refuse", "keep_both", "replace"]
"""What to do when a name is in use: refuse, add a number to the name, or put what is there into the trash."""


class Step(Result):
    operation: str
    request: dict[str, Any]


class Changed(Result):
    paths: list[str] = Field(default_factory=list)
    """Where things now lie that were moved, restored or written."""
    trashed: list[str] = Field(default_factory=list)
    """The ids in the trash of what was removed or replaced."""
    undo: list[Step] = Field(default_factory=list)
    """The operations that take it back, in this order."""


def is_copy(one: Path, other: Path) -> bool:
    return all(path.is_file() and not path.is_symlink() for path in (one, other)) and filecmp.cmp(one, other, False)


class Changes:
    """Those of one operation. Its methods take names that `Names` has passed."""

    def __init__(self, context: Context) -> None:
        self._context, self._stores = context, context.stores
        self.desk, self.names, self.trash = self._stores.paths.root, Names(self._stores), Trash(self._stores.paths)
        self.result = Changed()
        self._spellings: dict[str, str] | None = None

    def move(self, name: str, target: str) -> None:
        stores, root = self._stores, self.names.root
        with self._at_rest(name), stores.database.transaction():
            self._move_on_disk(self.desk / name, target)
            # A folder brings its ignore files along, and may give a project another spelling.
            tree = Tree(root, stores.roots.all().values(), stores.paths, stores.settings, self._respellings(target))
            for file in self._tracked(name):
                path = target + file.path[len(name) :]
                self._untrack(path)  # one that has gone, unnoticed so far
                if not (place := tree.place(path)):
                    stores.tracker.remove(file)
                elif not have_one_reader(file, moved := relocate(stores, file, root, place, file.signature)):
                    stores.tracker.requeue(moved)
        self._note_undo("file_move", "moves", {"path": target, "to": name})
        self._arrived(target)
        self._context.changed_on_disk(name)

    def remove(self, name: str, replaced: bool = False) -> None:
        with self._at_rest(name), self._stores.database.transaction():
            entry = self.trash.put(name, replaced)
            self._untrack(name)
        self.result.trashed.append(entry.id)
        self._note_undo("trash_restore", "ids", entry.id)
        self._context.changed_on_disk(name)

    def add(self, source: Path, target: str) -> None:
        """Move in a draft, or something from the trash."""
        with self._stores.database.transaction():
            self._move_on_disk(source, target)
        self._note_undo("file_remove", "paths", target)
        self._arrived(target)

    def replace(self, name: str, source: Path, target: str) -> None:
        """Make `source` the next version of a file, which keeps its identity. `target` may have another ending."""
        stores = self._stores
        with stores.database.transaction():
            if target != name and os.path.lexists(self.desk / target):
                raise taken(target)
            entry = self.trash.put(name, replaced=True, stays=True)
            atomic_files.move(source, self.desk / target)
            if target != name:
                atomic_files.remove_file(self.desk / name)
                self._untrack(target)
            for file in self._tracked(name):
                if target != name and (place := self.names.tree.place(target)):
                    file = relocate(stores, file, self.names.root, place._replace(project=file.project), file.signature)
                stores.tracker.requeue(file)
        self.result.trashed.append(entry.id)
        self.result.undo.insert(0, Step(operation="trash_restore", request={"ids": [entry.id], "instead_of": target}))
        self._arrived(target)
        self._context.changed_on_disk(name)

    def put(self, source: Path, target: str, if_taken: IfTaken) -> None:
        """Add, or deal with what has that name. Only a file replaces a file."""
        there, source_is_folder = self.desk / target, is_folder(source)
        if not os.path.lexists(there):
            self.add(source, target)
        elif if_taken == "keep_both":
            self.add(source, self.names.free(target, for_folder=source_is_folder))
        elif if_taken == "refuse" or source_is_folder or is_folder(there):
            raise taken(target)
        else:
            self.replace(target, source, target)

    def _at_rest(self, name: str) -> AbstractContextManager[None]:
        engine = self._context.engine
        return (
            engine.stages.products.halting(os.path.basename(name)) if engine and is_run_level(name) else nullcontext()
        )

    def _respellings(self, arrival: str) -> dict[str, str]:
        if self._spellings is None or is_folder(self.desk / arrival):
            self._spellings = respellings(self._stores)
        return self._spellings

    def _move_on_disk(self, source: Path, target: str) -> None:
        if is_taken(self.desk / target, source):
            raise taken(target)
        atomic_files.move(source, self.desk / target)

    def _tracked(self, name: str) -> list[File]:
        files, root_id = self._stores.files, self.names.root.id
        return [file] if (file := files.at(root_id, name)) else files.under(root_id, name)

    def _untrack(self, name: str) -> None:
        for file in self._tracked(name):
            self._stores.tracker.remove(file)

    def _arrived(self, name: str) -> None:
        self.result.paths.append(str(self.desk / name))
        self._context.changed_on_disk(name)

    def _note_undo(self, operation: str, field: str, item: object) -> None:
        undo = self.result.undo
        if not (undo and undo[0].operation == operation and undo[0].request.keys() == {field}):
            undo.insert(0, Step(operation=operation, request={field: []}))
        undo[0].request[field].insert(0, item)


def is_taken(target: Path, source: Path) -> bool:
    """Where letter case does not count, a file's new spelling seems to be there already."""
    if not os.path.lexists(target):
        return False
    return str(target).casefold() != str(source).casefold() or target.name in os.listdir(target.parent)
