"""The one way in which dropdesk writes a file for the user. It never overwrites or removes what the user changed."""

import contextlib
import hashlib
import os
import threading
from collections.abc import Mapping
from pathlib import Path

from ..db.atomic_files import remove_file, sync, write_atomically
from ..db.database import Database
from ..files.links import leaves_desk, within_desk


class Form(bytes):
    """An output that is there to be filled in. Once the user has, no newer version is put beside it."""


class Outputs:
    def __init__(self, database: Database, desk: Path) -> None:
        self._database, self._desk = database, desk
        self.lock = threading.RLock()
        """Held while a file is compared and written. Hold it to write to an output on the user's behalf."""

    def publish(self, product: str, contents: Mapping[str, bytes]) -> None:
        """Make these the outputs of a product, by their paths in the desk, and remove its others."""
        with self.lock:
            written = {self._write(product, name, content) for name, content in contents.items()}
            self._remove(set(self._names(product)) - written)

    def withdraw(self, newer: str, name: str, product: str, content: bytes) -> None:
        """Remove the `content` that lies beside the user's file as `newer`. It still counts as ours under `name`."""
        self._record(name, product, hashlib.sha256(content).hexdigest())
        self._remove({newer})

    def _remove(self, names: set[str]) -> None:
        for name in names:
            if self.is_ours(name) or not os.path.lexists(self._desk / name):
                remove_file(self._desk / name)  # for good, or it could come back unknown and pass for the user's
                if name.startswith("outbox/") and name.count("/") > 1:
                    with contextlib.suppress(OSError):  # it goes only if it is empty
                        (self._desk / name).parent.rmdir()
            self._database.write("DELETE FROM outputs WHERE path = ?", (os.fsencode(name),))

    def any_missing(self, product: str) -> bool:
        return not all(os.path.lexists(self._desk / name) for name in self._names(product))

    def is_ours(self, name: str) -> bool:
        return (digest := self._digest(name)) is not None and self.wrote(name, digest)

    def wrote(self, name: str, digest: str) -> bool:
        row = self._database.row("SELECT sha256, previous_sha256 FROM outputs WHERE path = ?", (os.fsencode(name),))
        return digest in tuple(row or ())

    def under(self, folder: str) -> dict[str, tuple[str, str]]:
        """The product and hash of each output whose product's key starts with `folder`, without that start."""
        query = "SELECT path, product, sha256 FROM outputs WHERE substr(product, 1, length(?1)) = ?1"
        rows = self._database.rows(query, (folder,))
        return {os.fsdecode(path)[len(folder) :]: (key[len(folder) :], digest) for path, key, digest in rows}

    def adopt(self, name: str, product: str, digest: str) -> None:
        """Know a file as ours that we wrote in another place or on another desk."""
        if not self.wrote(name, digest):
            self._record(name, product, digest)

    def _record(self, name: str, product: str, digest: str, previous: str | None = None) -> None:
        row = (os.fsencode(name), product, digest, previous)
        self._database.write("INSERT OR REPLACE INTO outputs VALUES (?, ?, ?, ?)", row)

    def _names(self, product: str) -> list[str]:
        return list(map(os.fsdecode, self._database.column("SELECT path FROM outputs WHERE product = ?", (product,))))

    def _write(self, product: str, name: str, content: bytes) -> str:
        digest = hashlib.sha256(content).hexdigest()
        if isinstance(content, Form) and os.path.lexists(self._desk / name) and not self.is_ours(name):
            self._record(name, product, digest)
            return name
        while os.path.lexists(self._desk / name) and not self.is_ours(name) and self._digest(name) != digest:
            stem, ending = os.path.splitext(name)
            name = f"{stem}.new{ending}"
        present, path = self._digest(name), within_desk(self._desk, name)
        if present == digest:
            sync(path.parent)  # a kill may have come just after the rename
        # Both hashes are on disk before the rename, so the file is known as ours on either side of a crash.
        self._record(name, product, digest, present)
        if present != digest:
            write_atomically(path, content)
        return name

    def _digest(self, name: str) -> str | None:
        path = self._desk / name
        is_there = path.is_file() and not leaves_desk(self._desk, name)
        return hashlib.sha256(path.read_bytes()).hexdigest() if is_there else None
