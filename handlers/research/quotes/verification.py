"""The last check on a quote: that its PDF, as it is now, has these words in this place."""

from collections.abc import Sequence

from ...core.errors import FileFault
from ...core.products import fingerprint_of
from ...formats.readers import read_file
from ...text.document import Document, verify_span
from ..runs.layout import PDFS
from ..runs.run import Run
from .sentences import Sentence

_MEMORY = "quotes_verified"


class Verifier:
    """Reads the PDF afresh, and trusts no cached text. What passed in one version of a file is not checked again."""

    def __init__(self, run: Run) -> None:
        self._run, self._passed = run, run.recall(_MEMORY, {})

    def failures(self, filename: str, sentences: Sequence[Sentence]) -> list[Sentence]:
        path = f"{PDFS}/{filename}"
        digest = self._run.digest(path)
        keys = [fingerprint_of([digest, one.page, one.start, one.end, one.text])[:16] for one in sentences]
        if set(keys) <= set(self._passed.get(filename, ())):
            return []
        self._run.check()
        try:
            document = self._run.read(read_file, self._run.path / path)
        except (FileFault, OSError):
            return list(sentences)
        if not (failed := [one for one in sentences if not _stands_in(document, one)]):
            self._passed[filename] = sorted({*self._passed.get(filename, ()), *keys})
            self._run.remember(_MEMORY, self._passed)
        return failed


def _stands_in(document: Document, sentence: Sentence) -> bool:
    if not sentence.end:  # it was given by other rules, and only its page is known
        page = (document.of(block) for block in document.blocks if block.locator.get("page") == sentence.page)
        return any(sentence.text in " ".join(text.split()) for text in page)
    return (
        verify_span(document.text, sentence.start, sentence.end, sentence.text)
        and document.block_at(sentence.start).locator.get("page") == sentence.page
    )
