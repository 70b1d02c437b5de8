"""A desk's stores, opened together. Any process may open them; only the owner processes files."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ..config.errors import DropdeskError
from ..config.paths import DeskPaths
from ..config.settings import Settings
from .db import schema
from .db.database import Database, damaged
from .db.state_folder import owner_lock, relocate
from .files.file_table import Files
from .files.roots import Roots
from .files.tracker import Tracker
from .index.passages import Passages
from .index.shelves import RECORDS
from .records.store import Records

if TYPE_CHECKING:
    from .index.meaning import Meaning


class Stores:
    def __init__(self, paths: DeskPaths, settings: Settings, owner: bool = False) -> None:
        self.paths, self.settings, self.owner = paths, settings, owner
        self.database = Database(paths.database)
        if not schema.is_current(self.database) or owner:
            self._migrate()
        self.roots = Roots(self.database, paths)
        self.files = Files(self.database)
        self.tracker = Tracker(self.database, self.roots)
        self.passages = Passages(self.database)
        self.records = Records(self.database, self.roots)
        self._meaning: Meaning | None = None
        self._record_meaning: Meaning | None = None
        self._loading = threading.Lock()

    def meaning(self, meanwhile: Callable[[], None] = lambda: None) -> "Meaning":
        """The model and its vectors, loaded when first needed: most commands need neither."""
        if self._meaning is None:
            with self._loading:
                self._meaning = self._meaning or self._open_meaning(self.settings, meanwhile)
        return self._meaning

    def record_meaning(self) -> "Meaning":
        """The same model over the records' own index. After a change of model it starts afresh."""
        from .index.meaning import Meaning

        embedder = self.meaning().embedder
        with self._loading:
            if not (self._record_meaning and self._record_meaning.embedder is embedder):
                index_file = self.paths.state / "VSM_records_Data" / self.paths.vector_index.name
                self._record_meaning = Meaning(self.database, index_file, embedder, self.owner, RECORDS)
            return self._record_meaning

    def adopt(self, settings: Settings, meanwhile: Callable[[], None]) -> None:
        """Switch to new settings. If their model cannot be had, this raises and the old ones stay."""
        if (settings.embedding_model, settings.model) != (self.settings.embedding_model, self.settings.model):
            former, self._meaning = self._meaning, self._open_meaning(settings, meanwhile)
            if former:
                former.embedder.close()
        self.settings = settings

    def _open_meaning(self, settings: Settings, meanwhile: Callable[[], None]) -> "Meaning":
        from .index.meaning import Meaning
        from .models.embedder import Embedder

        embedder = Embedder(settings, self.paths.root, meanwhile)
        return Meaning(self.database, self.paths.vector_index, embedder, self.owner)

    def save_index(self) -> None:
        if self._meaning and self.owner:
            self._meaning.index.save()
            # A desk that never had a record gets no file for them.
            if self._record_meaning and self.database.value("SELECT 1 FROM sqlite_sequence WHERE name = 'records'"):
                self._record_meaning.index.save()

    def release_idle(self, idle_seconds: float) -> None:
        for meaning in filter(None, (self._meaning, self._record_meaning)):
            meaning.index.release_idle(idle_seconds)

    def close(self) -> None:
        if self._meaning:
            self._meaning.embedder.close()
        self.database.close()

    def _migrate(self) -> None:
        # SQLite takes an emptied file for a new one. The tracking file shows that there was more.
        if self.paths.database.exists() and not self.paths.database.stat().st_size and self.paths.tracking.exists():
            raise damaged(self.paths.database, "it is empty")
        if self.owner:
            relocate(self.paths)
            schema.migrate(self.database)
            return
        try:
            with owner_lock(self.paths):
                relocate(self.paths)
                schema.migrate(self.database)
        except DropdeskError:
            if not schema.is_current(self.database):  # else a daemon that was just starting has seen to it
                raise
