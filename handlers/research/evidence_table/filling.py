"""Find the cells that are not known yet, a paper at a time."""

from collections.abc import Callable, Sequence

import numpy as np

from ....config.errors import DropdeskError, ErrorType
from ....config.settings import PARAPHRASE_MODEL
from ....state.index.reranking import Reranker
from ....state.index.vector_cache import cached_vectors
from ....state.models.embedder import Embedder
from ....state.models.verifier import Verifier
from ...core.errors import FileFault
from ...core.products import BuildCancelled
from ...core.source import ReadOptions
from ...formats import readers
from ..quotes.kinds import likenesses
from ..quotes.sentence_cache import SentenceCache
from ..runs.layout import pdf_path
from ..runs.run import Run
from . import VERSION, cache, paper_text
from .cache import Entry
from .columns import Column, column_of
from .judging import Models, judge
from .models import PaperText
from .rows import RowSource


class Filler:
    def __init__(self, run: Run, after_cell: Callable[[], None]) -> None:
        self._run, self._after_cell, self._quoted = run, after_cell, SentenceCache(run)
        self._factors = readers.factors(ReadOptions.of(run.settings)) | {"table": VERSION}

    def fill(self, source: RowSource, heads: Sequence[str]) -> None:
        run, digest, entry = self._run, source.digest, None
        if source.filename and digest:
            entry = self._entry(digest, lambda: self._read_pdf(source))
        if not (entry and entry.paper) and (digest := source.abstract_digest):
            entry = self._entry(digest, lambda: self._read_abstract(source))
        if not (digest and entry and entry.paper) or entry.retracted:
            return
        for head in heads:
            if (key := cache.cell_key(head, run.settings)) not in entry.cells:
                run.check()
                column = column_of(head)
                entry.cells[key] = judge(column, entry.paper, self._models(column, entry.paper, digest))
                cache.keep(run, digest, entry)
                self._after_cell()

    def _entry(self, digest: str, read: Callable[[], Entry]) -> Entry:
        known = cache.load(self._run, digest)
        if known and known.stamp == self._stamp(*known.stamp):
            return known
        entry = read()
        if known and known.paper == entry.paper:  # a new reader, and the same text
            entry.cells = known.cells
        cache.keep(self._run, digest, entry)
        return entry

    def _stamp(self, *names: str) -> dict[str, str]:
        return {name: self._factors.get(name, "") for name in {"table", *names}}

    def _read_abstract(self, source: RowSource) -> Entry:
        paper = paper_text.from_abstract(source.record.abstract or "", self._run.settings.language)
        return Entry(stamp=self._stamp(), paper=paper)

    def _read_pdf(self, source: RowSource) -> Entry:
        run, path = self._run, pdf_path(name := source.filename or "")
        run.check()
        quoted = self._quoted.entry(name)  # phase 5 knows its page numbers, and which copy it is
        if not quoted.paper:
            # Phase 5 keeps no fault that may pass, and then this is not taken for current either.
            is_lasting = run.digest(self._quoted.path_of(name))
            return Entry(stamp=self._stamp(*quoted.stamp) if is_lasting else {}, fault=quoted.fault)
        try:
            paper = run.read(paper_text.from_pdf, run.path / path)
        except FileFault as fault:
            return Entry(stamp={}, fault=f"{fault.cause}. {fault.advice}")
        if run.digest(path) != source.digest:
            raise BuildCancelled(f"{path} has changed while it was read.")
        facts = {name: getattr(quoted.paper, name) for name in ("numbering", "version", "retracted")}
        return Entry(stamp=self._stamp("reader.pdf", *paper.depends_on), paper=paper, **facts)

    def _models(self, column: Column, paper: PaperText, digest: str) -> Models:
        """Asked for at each cell, or the daemon would take them for idle and unload them."""
        run = self._run

        def closeness(texts: Sequence[str], queries: Sequence[str]) -> np.ndarray:
            embedder, database = self._embedder(column, paper), run.stores.database
            # All of them, since a source keeps only the vectors that it was last asked for.
            every = [paper.of(one.start, one.end) for one in paper.sentences]
            vectors = cached_vectors(database, embedder, every, run.in_desk(cache.path_of(digest)), 1, run.check)
            places = {text: place for place, text in enumerate(every)}
            asked = cached_vectors(database, embedder, queries)
            own = vectors[[places[text] for text in texts]]
            alike = [one[column.kind] for one in likenesses(embedder, own)] if column.kind else 0
            return embedder.calibrate((own @ asked.T).max(axis=1)) + alike

        return Models(closeness, self._reranker, self._verifier)

    def _embedder(self, column: Column, paper: PaperText) -> Embedder:
        run = self._run
        if column.language == paper.language == "en" or run.settings.model.embedding:
            return run.embedder
        return run.stores.embedder(PARAPHRASE_MODEL, run.check)

    def _reranker(self) -> Reranker | None:
        settings = self._run.settings
        return self._run.stores.reranker.get(settings) if settings.model.reranker else None

    def _verifier(self) -> Verifier:
        if not self._run.settings.model.verifier:
            message = "The table's cells are chosen by the model in `model.verifier`, which is empty."
            raise DropdeskError(message, "Name a Flan-T5 model there.", error_type=ErrorType.INVALID)
        return self._run.stores.verifier.get(self._run.settings)
