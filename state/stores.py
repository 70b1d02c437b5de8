"""A desk's stores, opened together. Any process may open them; only the owner processes files."""

import threading
from collections.abc import Callable
from contextlib import nullcontext
from functools import cached_property
from typing import TYPE_CHECKING

from ..config.errors import DropdeskError
from ..config.paths import DeskPaths
from ..config.settings import MULTILINGUAL_MODEL, Model, Settings
from .db import schema
from .db.database import Database, damaged
from .db.state_folder import owner_lock, relocate
from .files.file_table import Files
from .files.roots import Roots
from .files.tracker import Tracker
from .index import library_cache, upgrading
from .index.model_choice import library_model
from .index.passages import Passages
from .models.lazy_model import LazyModel
from .outputs.builds import Builds
from .outputs.publishing import Outputs
from .records.store import Records

if TYPE_CHECKING:
    from .index.reranking import Reranker
    from .index.vector_store import VectorStore
    from .models.embedder import Embedder
    from .models.verifier import Verifier


class Stores:
    def __init__(self, paths: DeskPaths, settings: Settings, owner: bool = False) -> None:
        self.paths, self.settings, self.owner = paths, settings, owner
        self.database = Database(paths.database)
        if not self._is_current() or owner:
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

    @property
    def library_model(self) -> str:
        return library_model(self.database, self.settings)

    def vectors(self, heartbeat: Callable[[], None] = lambda: None) -> "VectorStore":
        """The model and its vectors, loaded when first needed: most commands need neither."""
        seen = self._vectors
        # Another process may own the desk, and have moved it to another model.
        if seen and (self.owner or seen.embedder.name == self.library_model):
            return seen
        with self._loading:
            if self._vectors is None or self._vectors is seen:
                self._vectors = self._open_vectors(self.settings, heartbeat)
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
        """It takes more memory than all the rest, and plain searches do without it. So does the verifier."""
        from .index.reranking import Reranker

        return LazyModel(Reranker, self.paths.root)

    @cached_property
    def verifier(self) -> "LazyModel[Verifier]":
        from .models.verifier import Verifier

        return LazyModel(Verifier, self.paths.root)

    @cached_property
    def second_embedder(self) -> "LazyModel[Embedder]":
        """For texts that need another model than the desk's."""
        from .models.embedder import Embedder

        return LazyModel(Embedder, self.paths.root)

    def embedder(self, name: str, heartbeat: Callable[[], None] = lambda: None) -> "Embedder":
        """The library's if it is this one, so that no model is loaded twice."""
        if name == self.library_model:
            return self.vectors(heartbeat).embedder
        model = Model(embedding=name, runtime=self.settings.model.runtime)
        return self.second_embedder.get(self.settings.model_copy(update={"model": model}))

    def multilingual_vectors(self, heartbeat: Callable[[], None]) -> "VectorStore":
        """A store to fill beside the one in use, which goes on answering until `move_to`."""
        from .index.vector_store import VectorStore
        from .models.embedder import Embedder

        embedder = Embedder(self.settings, self.paths.root, heartbeat, MULTILINGUAL_MODEL)
        return VectorStore(self.database, self.paths.vector_index, embedder, owner=False)

    def move_to(self, store: "VectorStore") -> None:
        former = self.vectors()
        store.make_current()
        self._vectors = store
        former.embedder.close()

    def adopt(self, settings: Settings, heartbeat: Callable[[], None]) -> None:
        """Switch to new settings. If their model cannot be had, this raises and the old ones stay."""
        if (settings.embedding_model, settings.model) != (self.settings.embedding_model, self.settings.model):
            former, self._vectors = self._vectors, self._open_vectors(settings, heartbeat)
            if former:
                former.embedder.close()
        self.settings = settings

    def _open_vectors(self, settings: Settings, heartbeat: Callable[[], None]) -> "VectorStore":
        from .index.vector_store import VectorStore
        from .models.embedder import Embedder

        embedder = Embedder(settings, self.paths.root, heartbeat, library_model(self.database, settings))
        return VectorStore(self.database, self.paths.vector_index, embedder, self.owner)

    def save_index(self) -> None:
        if self._vectors and self.owner:
            self._vectors.index.save()
            # A desk that never had a record gets no file for them.
            if self._record_vectors and self.database.value("SELECT 1 FROM sqlite_sequence WHERE name = 'records'"):
                self._record_vectors.index.save()

    def release_idle(self, idle_seconds: float) -> None:
        library_cache.release_idle(self.database, idle_seconds)
        for store in filter(None, (self._vectors, self._record_vectors)):
            store.index.release_idle(idle_seconds)
            store.embedder.release_idle(idle_seconds)
        if self.settings.model.runtime == "onnx":  # a run that still uses a model in a child would lose it
            self.second_embedder.release_idle(idle_seconds)

    def close(self) -> None:
        if self._vectors:
            self._vectors.embedder.close()
        self.database.close()

    def _migrate(self) -> None:
        # SQLite takes an emptied file for a new one. The tracking file shows that there was more.
        if self.paths.database.exists() and not self.paths.database.stat().st_size and self.paths.tracking.exists():
            raise damaged(self.paths.database, "it is empty")
        try:
            with nullcontext() if self.owner else owner_lock(self.paths):
                relocate(self.paths)
                schema.migrate(self.database)
                if upgrading.is_due(self.database):
                    upgrading.upgrade(self.database)
        except DropdeskError:
            if self.owner or not self._is_current():  # else a daemon that was just starting has seen to it
                raise

    def _is_current(self) -> bool:
        return schema.is_current(self.database) and not upgrading.is_due(self.database)
