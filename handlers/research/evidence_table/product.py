"""The table as a product of its run. It comes after the phases, and steps back whenever one of them may be due."""

import contextlib
import time
from collections.abc import Callable, Sequence

from ....config.paths import RUNS
from ....state.outputs.builds import run_key
from ...core import products
from ...core.errors import RetryPolicy
from ...core.source import ReadOptions
from ...formats.readers import factors
from ..quotes.models import QUOTES
from ..runs.folder import RunFolder
from ..runs.layout import DOWNLOADS, RANKED
from ..runs.listing import ATTACHED, MARKS, signatures
from ..runs.run import Run
from ..screening.marks import marks_stamp
from . import VERSION, cache
from .corrections import CORRECTIONS
from .rows import row_sources

CSV, WORD = "outputs/Evidence_Table.csv", "outputs/Evidence_Table.docx"
PRODUCT = "table"


def table_key(run: str) -> str:
    return f"{run_key(run)}/{PRODUCT}"


def table_inputs(run: RunFolder, heads: Sequence[str]) -> object:
    settings, config = run.stores.settings, run.effective_config()
    files = [run.digest(file.path) for file in (RANKED, DOWNLOADS, QUOTES, CORRECTIONS)]
    tools = [factors(ReadOptions.of(settings)), cache.models_of(settings)]
    asked = [heads, config.research_question, config.search_parameters.target_citations]
    return [VERSION, asked, files, run.pdfs(), marks_stamp(run), tools]


class TableBuilder:
    """To be made before the phases are built, so that it notices what changes during them too."""

    def __init__(self, run: Run, go_on: Callable[[], bool], phase_keys: Sequence[str]) -> None:
        self._run, self._go_on, self._phase_keys, self._key = run, go_on, phase_keys, table_key(run.name)
        self._first = self._files()

    def build_if_due(self) -> bool:
        """Returns whether its outputs may have changed."""
        run, builds = self._run, self._run.stores.builds
        last = builds.get(self._key)
        try:
            if not (heads := run.config.evidence_table.columns):
                return self._remove(was_built=last.status != "waiting")
            product = products.Product(self._key, table_inputs(run, heads), lambda: self._build(heads))
        except Exception as error:
            message = products.explain_failure(self._key, error)
            if last.status == "waiting":  # these inputs are the phases' too, and the run's errors name the file
                return False
            product = products.failing(self._key, message)._replace(retry=RetryPolicy())
        if not products.is_due(run.stores, product, last):
            return False
        try:
            products.build(run.stores, product, products.Diagnostics())
        except products.BuildCancelled:
            builds.retry_now(self._key)
            return False
        return True

    def _remove(self, was_built: bool) -> bool:
        cache.prune(self._run, [])
        if was_built:
            self._run.outputs.publish(self._key, {})
            self._run.stores.builds.remove(self._key)
        return was_built

    def _build(self, heads: list[str]) -> dict[str, bytes]:
        from .csv_file import csv_file
        from .filling import Filler
        from .table import table_rows
        from .word_file import word_file

        run = self._run
        sources, filler = row_sources(run), Filler(run, self._step_back_if_needed)
        cache.prune(run, sources)
        for source in sources:
            filler.fill(source, heads)
        rows = table_rows(run, heads)
        contents = {CSV: csv_file(heads, rows), WORD: word_file(run.config.research_question, heads, rows)}
        run.must_exist()
        return {run.in_desk(path): content for path, content in contents.items()}

    def _step_back_if_needed(self) -> None:
        """The cells are kept, so the next round goes on where this one stops."""
        run, files = self._run, self._files()
        changed = {name for name in {*files, *self._first} if files.get(name) != self._first.get(name)}
        retries = (run.stores.builds.get(key).retry_at for key in self._phase_keys)
        is_wanted_elsewhere = changed - run.outputs.under(run.in_desk("")).keys() or any(
            at is not None and at <= time.time() for at in retries
        )
        if is_wanted_elsewhere or not self._go_on() or run.settings != run.stores.settings:
            raise products.BuildCancelled("The run has changed.")

    def _files(self) -> dict[str, object]:
        run = self._run
        files: dict[str, object] = dict(signatures(run.stores.paths.root, f"{RUNS}/{run.name}"))
        with contextlib.suppress(OSError):
            files |= {name: run.digest(name) for name in (MARKS, ATTACHED)}
        return files
