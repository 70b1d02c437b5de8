"""Roots: the folders whose files are tracked. A file is a root and a relative path, so that a desk can move."""

import json
import os
import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from ...config.escaping import valid_name
from ...config.paths import DeskPaths
from ..db.database import Database
from .dispatched import Forwarded
from .links import target_of

RootKind = Literal["desk", "watched", "git", "dispatched"]
"""In a dispatched folder only the files that were forwarded are tracked."""


@dataclass(frozen=True)
class Root:
    id: int
    kind: RootKind
    path: Path
    project: str | None
    fingerprint: str | None
    offline: bool
    skipped: dict[str, int]
    skipped_endings: dict[str, int]
    mounts: dict[str, bool]
    """The folders within it at which a disk was seen mounted, each with whether it still is."""
    git_url: str | None
    git_branch: str | None
    git_error: str | None
    label: str
    """How the root stands in the database's text columns: never the desk's own absolute path."""
    forwarded: Forwarded = field(compare=False, repr=False)

    @property
    def unplugged(self) -> list[str]:
        return [folder for folder, is_mounted in self.mounts.items() if not is_mounted]

    def path_of(self, relative: str) -> str:
        """Absolute. For work on every file, where a `Path` takes longer to make than a `stat` does."""
        return os.path.join(self.path, relative)

    def target_of(self, relative: str) -> str | None:
        """Where a file really lies in this root. None if a link leads out."""
        return target_of(self.path, relative, self.kind == "desk")

    def source_path(self, relative: str) -> str:
        name = valid_name(relative)
        return f"{self.label}#{name}" if self.kind == "git" else os.path.join(self.label, name)


class Roots:
    def __init__(self, database: Database, paths: DeskPaths) -> None:
        self._database = database
        self._paths = paths
        self._cache: dict[int, tuple[sqlite3.Row, Root]] = {}  # a file's way asks for its root many times

    def all(self) -> dict[int, Root]:
        return {row["id"]: self._root(row) for row in self._database.rows("SELECT * FROM roots")}

    def get(self, root_id: int) -> Root:
        return self._root(self._database.rows("SELECT * FROM roots WHERE id = ?", (root_id,))[0])

    def add(self, kind: RootKind, path: Path, project: str, **columns: Any) -> Root:
        stored = self._stored(kind, path)
        with self._database.transaction():
            root = self.get(self._database.insert("roots", kind=kind, path=stored, project=project, **columns))
            if kind == "watched":
                self._take_over_forwarded(root)
            return root

    def update(self, root_id: int, **columns: Any) -> None:
        assignments = ", ".join(f"{name} = :{name}" for name in columns)
        self._database.write(f"UPDATE roots SET {assignments} WHERE id = :id", {**columns, "id": root_id})

    def respell(self, root: Root, path: Path, twins: Iterable[Root]) -> Root:
        """Give a root its folder's true name, in the place of others that were the same folder and have no files."""
        with self._database.transaction():
            for twin in twins:
                for name, handler in twin.forwarded.all().items():
                    root.forwarded.add(name, handler)
                self.update(root.id, project=twin.project)  # watching again is how a project is changed
                self.remove(twin.id)
            self.update(root.id, path=self._stored(root.kind, path))
            for other in sorted(self.all().values(), key=lambda other: len(other.path.parts)):
                if other.kind == "watched":
                    self._take_over_forwarded(other)
            return self.get(root.id)

    def remove(self, root_id: int) -> None:
        self._database.write("DELETE FROM roots WHERE id = ?", (root_id,))
        self._cache.pop(root_id, None)

    def _take_over_forwarded(self, root: Root) -> None:
        """Files that were forwarded from within a new root are now its own. The scan moves them, as after a rename."""
        for other in self.all().values():
            if other.kind == "dispatched" or (other.id != root.id and root.path.is_relative_to(other.path)):
                for name, handler in other.forwarded.all().items():
                    if (path := other.path / name).is_relative_to(root.path):
                        other.forwarded.remove(name)
                        root.forwarded.add(path.relative_to(root.path), handler)

    def _stored(self, kind: RootKind, path: Path) -> bytes:
        base = self._base(kind)
        return os.fsencode(path.relative_to(base) if path.is_relative_to(base) else path)

    def _base(self, kind: RootKind) -> Path:
        return self._paths.clones if kind == "git" else self._paths.root

    def _root(self, row: sqlite3.Row) -> Root:
        if (cached := self._cache.get(row["id"])) and cached[0] == row:
            return cached[1]
        stored = os.fsdecode(row["path"])
        fields: dict[str, Any] = dict(row) | {
            "path": self._base(row["kind"]) / stored,
            "offline": bool(row["offline"]),
            "skipped": json.loads(row["skipped"]),
            "skipped_endings": json.loads(row["skipped_endings"]),
            "mounts": json.loads(row["mounts"]),
            "label": without_credentials(row["git_url"]) if row["git_url"] else valid_name(stored),
            "forwarded": Forwarded(self._database, row["id"]),
        }
        self._cache[row["id"]] = row, (root := Root(**fields))
        return root


def without_credentials(url: str) -> str:
    scheme, found, rest = url.partition("://")
    host, slash, path = rest.partition("/")
    return f"{scheme}://{host.rpartition('@')[2]}{slash}{path}" if found and scheme.startswith("http") else url
