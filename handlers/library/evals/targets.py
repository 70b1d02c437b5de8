"""Which of today's passages a golden question means."""

import posixpath
import unicodedata
from pathlib import Path

from ....state.index.analyser import flatten
from ....state.stores import Stores
from .golden import Expected, Question


class Targets:
    """A passage is known by its text, since search folds identical ones and ids change with every reading."""

    def __init__(self, stores: Stores, folder: Path) -> None:
        self._database, self._folder = stores.database, folder
        self._by_name: dict[str, list[tuple[str, int]]] = {}
        roots = stores.roots.all()
        query = "SELECT documents.id, root_id, path FROM documents CROSS JOIN files ON files.id = file_id"
        for document_id, root_id, relative in self._database.rows(query):
            path = _folded(roots[root_id].path_of(relative.decode(errors="replace")))
            self._by_name.setdefault(posixpath.basename(path), []).append((path, document_id))

    def of(self, question: Question) -> tuple[list[set[str]], list[str]]:
        """For each thing expected, the passages that would count for it; and why any has none."""
        found: list[set[str]] = []
        problems: list[str] = []
        for chunk_id in dict.fromkeys(question.expected_chunks):
            found.append(set(self._database.column("SELECT content FROM chunks WHERE id = ?", (chunk_id,))))
            if not found[-1]:
                advice = "ids change when a file is read, so name a file and a quote"
                problems.append(f"there is no chunk {chunk_id}; {advice}")
        for expected in question.expected:
            documents = self._documents(expected)
            found.append({content for document in documents for content in self._passages(document, expected.quote)})
            if not documents and expected.file:
                problems.append(f"no indexed file is called {expected.file}")
            elif not found[-1]:
                problems.append(f"the quote is not in {expected.file or 'any document'}")
        return found, problems

    def is_wrong(self, question: Question, chunk_id: int, sentence: str) -> bool:
        """Whether a cited sentence or row is one that the question rules out."""
        document_id, cited = (
            self._database.value("SELECT document_id FROM chunks WHERE id = ?", (chunk_id,)),
            flatten(sentence),
        )
        quotes = (flatten(wrong.quote or "") for wrong in question.wrong if document_id in self._documents(wrong))
        return any(quote in cited or cited in quote for quote in quotes)

    def _documents(self, expected: Expected) -> list[int]:
        """A file is named by any end of its path, or from the golden set's folder."""
        if not expected.file:
            return [document for named in self._by_name.values() for _, document in named]
        name = posixpath.normpath(_folded(expected.file).replace("\\", "/"))
        beside = posixpath.normpath(posixpath.join(_folded(str(self._folder)), name))
        named = self._by_name.get(posixpath.basename(name), [])
        return [document for path, document in named if path == beside or path.endswith(f"/{name}")]

    def _passages(self, document_id: int, quote: str | None) -> list[str]:
        contents = self._database.column(
            "SELECT content FROM chunks WHERE document_id = ? ORDER BY chunk_index", (document_id,)
        )
        if not quote:
            return contents
        wanted, flat = flatten(quote), [flatten(content) for content in contents]
        if whole := [content for content, text in zip(contents, flat, strict=True) if wanted in text]:
            return whole
        # The quote may run over a cut between passages. Then each side counts.
        start, offset, touched = " ".join(flat).find(wanted), 0, []
        for content, text in zip(contents, flat, strict=True):
            if start >= 0 and offset < start + len(wanted) and start < offset + len(text):
                touched.append(content)
            offset += len(text) + 1
        return touched


def _folded(path: str) -> str:
    return unicodedata.normalize("NFC", path).casefold()
