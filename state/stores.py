"""A desk's stores, opened together. Any process may open them; only the owner processes files."""

import threading
from collections.abc import Callable
from functools import cached_property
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
from .models.lazy_model import LazyModel
from .outputs.builds import Builds
from .outputs.publishing import Outputs
from .records.store import Records

if TYPE_CHECKING:
    from .index.reranking import Reranker
    from .index.vector_store import VectorStore
    from .models.embedder import Embedder


class Stores:
    def __init__(self, paths: DeskPaths, settings: Settings, owner: bool = False) -> None:
        self.paths, self.settings, self.owner = paths, settings, owner
        self.database = Database(paths.database)
        if not schema.is_current(self.database) or owner:
            self._migrate()
        self.roots = Roots(self.database, paths)
        self.files = Files(self.database)
        self.tracker = Tracker(self.database, self.roots)
        self.builds = Builds(self.database)
        self.outputs = Outputs(self.database, paths.root)
        self.passages = Passages(self.database)
        self.records = Records(self.database, self.roots)
        self._vectors: VectorStore | None = None
        self._record_vectors: VectorStore | None = None
        self._loading = threading.Lock()

    def vectors(self, meanwhile: Callable[[], None] = lambda: None) -> "VectorStore":
        """The model and its vectors, loaded when first needed: most commands need neither."""
        if self._vectors is None:
            with self._loading:
                self._vectors = self._vectors or self._open_vectors(self.settings, meanwhile)
        return self._vectors

    def record_vectors(self) -> "VectorStore":
        """The same model over the records' own index. After a change of model it starts afresh."""
        from .index.collection import RECORDS
        from .index.vector_store import VectorStore

        embedder = self.vectors().embedder
        with self._loading:
            if not (self._record_vectors and self._record_vectors.embedder is embedder):
                index_file = self.paths.state / "VSM_records_Data" / self.paths.vector_index.name
                self._record_vectors = VectorStore(self.database, index_file, embedder, self.owner, RECORDS)
            return self._record_vectors

    @cached_property
    def reranker(self) -> "LazyModel[Reranker]":
        """It takes as much memory as the embedder, loads in a fraction of a second, and plain searches do without."""
        from .index.reranking import Reranker

        return LazyModel(Reranker, self.paths.root)

    @cached_property
    def second_embedder(self) -> "LazyModel[Embedder]":
        """For texts that need another model than the desk's."""
        from .models.embedder import Embedder

        return LazyModel(Embedder, self.paths.root)

    def adopt(self, settings: Settings, meanwhile: Callable[[], None]) -> None:
        """Switch to new settings. If their model cannot be had, this raises and the old ones stay."""
        if (settings.embedding_model, settings.model) != (self.settings.embedding_model, self.settings.model):
            former, self._vectors = self._vectors, self._open_vectors(settings, meanwhile)
            if former:
                former.embedder.close()
        self.settings = settings

    def _open_vectors(self, settings: Settings, meanwhile: Callable[[], None]) -> "VectorStore":
        from .index.vector_store import VectorStore
        from .models.embedder import Embedder

        embedder = Embedder(settings, self.paths.root, meanwhile)
        return VectorStore(self.database, self.paths.vector_index, embedder, self.owner)

    def save_index(self) -> None:
        if self._vectors and self.owner:
            self._vectors.index.save()
            # A desk that never had a record gets no file for them.
            if self._record_vectors and self.database.value("SELECT 1 FROM sqlite_sequence WHERE name = 'records'"):
                self._record_vectors.index.save()

    def release_idle(self, idle_seconds: float) -> None:
        for store in filter(None, (self._vectors, self._record_vectors)):
            store.index.release_idle(idle_seconds)

    def close(self) -> None:
        if self._vectors:
            self._vectors.embedder.close()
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
