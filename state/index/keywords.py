"""The keyword index: which chunks hold a term, and how strongly. Nothing outside this module knows that it is FTS5."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple
from weakref import WeakKeyDictionary

from ..database import Database
from .analyser import compounds, text_terms

if TYPE_CHECKING:  # every command opens the stores, and most have no use for numpy
    import numpy as np

MOST_WORDS = 200
HEADING_WEIGHT = 2.0
MOST_REMEMBERED = 2_000_000
"""Postings kept in memory, at 12 bytes each."""


class Entry(NamedTuple):
    content: str
    context: str
    compounds: str


class Postings(NamedTuple):
    chunk_ids: "np.ndarray"
    """In rising order."""
    strengths: "np.ndarray"
    """BM25 without its IDF: 1 for a single mention in a chunk of average length, and never above 2.2."""


@dataclass
class _Memory:
    """What has been read from one version of a library."""

    version: str | None
    sizes: dict[str, int] = field(default_factory=dict)
    postings: dict[tuple[str, str], Postings] = field(default_factory=dict)
    held: int = 0


_memories: WeakKeyDictionary[Database, _Memory] = WeakKeyDictionary()


def index_entry(content: str, headings: str, language: str) -> Entry:
    inner, outer = text_terms(content, language), text_terms(headings, language)
    return Entry(" ".join(inner), " ".join(outer), " ".join(compounds([*inner, *outer], language)))


class Keywords:
    """An instance that reads must stay within one snapshot of the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._memory: _Memory | None = None

    def add(self, entries: Mapping[int, Entry]) -> None:
        """Index chunks by their ids. Triggers remove the entries with the chunk."""
        self._database.write_many(
            "INSERT INTO chunk_terms (rowid, content, context) VALUES (?, ?, ?)",
            ((chunk_id, entry.content, entry.context) for chunk_id, entry in entries.items()),
        )
        self._database.write_many(
            "INSERT INTO chunk_compounds (rowid, words) VALUES (?, ?)",
            ((chunk_id, entry.compounds) for chunk_id, entry in entries.items() if entry.compounds),
        )

    def size(self) -> int:
        return self._size("chunk_terms")

    def holding(self, term: str) -> Postings:
        return self._postings("chunk_terms", term, f"1, {HEADING_WEIGHT}")

    def holding_within_compounds(self, stem: str) -> Postings:
        return self._postings("chunk_compounds", stem, "1")

    def holding_all(self, words: Sequence[Sequence[str]]) -> list[int]:
        """The chunks that hold each word, as any one of its terms."""
        match = " AND ".join(f"({_any_of(word)})" for word in words[:MOST_WORDS] if word)
        return self._database.column("SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?", (match or '""',))

    def compact(self) -> None:
        """Merge the index, which is when deleted chunks' terms really leave it."""
        for table in ("chunk_terms", "chunk_compounds"):
            self._database.write(f"INSERT INTO {table} ({table}) VALUES ('optimize')")

    def _postings(self, table: str, term: str, weights: str) -> Postings:
        import numpy as np

        memory = self._remembered()
        if (known := memory.postings.get((table, term))) is not None:
            return known
        cursor = self._database.connection.cursor()
        cursor.row_factory = None
        query = f"SELECT rowid, bm25({table}, {weights}) FROM {table} WHERE {table} MATCH ? ORDER BY rowid"
        rows = np.fromiter(cursor.execute(query, (_any_of([term]),)), [("id", np.int64), ("score", np.float64)])
        # FTS5's own IDF is next to nothing for a word in half the chunks, which on a small desk is any word.
        # So it is divided out here, by the formula in SQLite's manual.
        idf = math.log((self._size(table) - len(rows) + 0.5) / (len(rows) + 0.5))
        found = Postings(rows["id"].copy(), (rows["score"] / -(idf if idf > 0 else 1e-6)).astype(np.float32))
        if memory.held > MOST_REMEMBERED:
            memory.postings, memory.held = {}, 0
        memory.postings[table, term] = found
        memory.held += len(rows) + 50  # an empty list takes room too
        return found

    def _size(self, table: str) -> int:
        sizes = self._remembered().sizes
        if table not in sizes:
            sizes[table] = self._database.value(f"SELECT count(*) FROM {table}_docsize")
        return sizes[table]

    def _remembered(self) -> _Memory:
        if self._memory is None:
            version, memory = self._database.meta("library_version"), _memories.get(self._database)
            if memory is None or memory.version != version:
                memory = _memories[self._database] = _Memory(version)
            self._memory = memory
        return self._memory


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)  # the analyser lets no quotation mark into a term
