"""What was read from each PDF, kept with the run, so that a new PDF costs only its own reading."""

import contextlib

from pydantic import BaseModel, ValidationError

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import ReadOptions
from ...formats import readers
from ..runs.layout import MEMORY, PDFS
from ..runs.run import Run
from . import VERSION, sentences, verdicts
from .sentences import PaperSentences

_FOLDER = f"{MEMORY}/sentences"


class Entry(BaseModel):
    stamp: dict[str, str]
    paper: PaperSentences | None = None
    fault: str | None = None


class SentenceCache:
    def __init__(self, run: Run) -> None:
        self._run, self.digests = run, run.pdfs()
        self._factors = readers.factors(ReadOptions.of(run.settings)) | {"quotes": VERSION}

    def entry(self, filename: str) -> Entry:
        with contextlib.suppress(OSError, ValidationError):
            entry = Entry.model_validate_json(self._run.file(self.path_of(filename)).read_bytes())
            if entry.stamp == self._stamp(*entry.stamp):
                return entry
        try:
            paper = self._run.read(sentences.extract, self._run.path / PDFS / filename)
            entry = Entry(stamp=self._stamp(*paper.depends_on), paper=paper)
        except FileFault as fault:
            entry = Entry(stamp=self._stamp(*fault.depends_on), fault=f"{fault.cause}. {fault.advice}")
            if fault.passing or fault.error_type in (ErrorType.CRASHED, ErrorType.UNREADABLE):
                return entry
        self._keep(filename, entry)
        return entry

    def prune(self) -> None:
        """Forget the text of PDFs that are gone."""
        present = set(self.digests.values())
        for folder in (_FOLDER, f"{MEMORY}/{verdicts.FOLDER}"):
            for path in self._run.file(folder).glob("*.json"):
                if path.stem not in present:
                    path.unlink(missing_ok=True)

    def _stamp(self, *names: str) -> dict[str, str]:
        return {name: self._factors.get(name, "") for name in {"quotes", "reader.pdf", *names}}

    def path_of(self, filename: str) -> str:
        """Where in the run the entry of a PDF is kept."""
        return f"{_FOLDER}/{self.digests[filename]}.json"

    def _keep(self, filename: str, entry: Entry) -> None:
        # A file that changed while it was read must not leave its text under the former hash.
        if self._run.digest(f"{PDFS}/{filename}") == self.digests[filename]:
            self._run.write(self.path_of(filename), entry.model_dump_json().encode())
