"""The keyword index: which chunks hold a term, and how strongly. It is FTS5, with its long lists also packed."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

from ..db.database import Database
from .analyser import compounds, text_terms

if TYPE_CHECKING:  # every command opens the stores, and most have no use for numpy
    import numpy as np

    from .packing import PackedLists
    from .recent import RecentChunks

MAX_WORDS = 200
K1, B = 1.2, 0.75
"""The constants of FTS5's BM25."""


Entry = tuple[str, str, str]
"""The terms of a chunk's content, those of its headings, and the compounds among both."""


class Postings(NamedTuple):
    chunk_ids: "np.ndarray"
    """In rising order."""
    strengths: "np.ndarray"
    """BM25 without its IDF: 1 for a single mention in a chunk of average length, and never above 2.2."""


def index_entry(content: str, headings: str, language: str) -> Entry:
    inner, outer = text_terms(content, language), text_terms(headings, language)
    return " ".join(inner), " ".join(outer), " ".join(compounds([*inner, *outer], language))


class KeywordIndex:
    """An instance that reads must stay within one snapshot of the database."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._known: dict[str, Postings] = {}

    def add(self, entries: Mapping[int, Entry]) -> None:
        """Index chunks by their ids. Triggers remove the entries with the chunk."""
        self._database.write_many(
            "INSERT INTO chunk_terms (rowid, content, context) VALUES (?, ?, ?)",
            ((chunk_id, content, context) for chunk_id, (content, context, _) in entries.items()),
        )
        if compounded := [(chunk_id, words) for chunk_id, (*_, words) in entries.items() if words]:
            self._database.write_many("INSERT INTO chunk_compounds (rowid, words) VALUES (?, ?)", compounded)

    def size(self) -> int:
        return self._totals[0]

    def holding(self, term: str) -> Postings:
        if term not in self._known:
            self._known[term] = self._holding(term)
        return self._known[term]

    def holding_within_compounds(self, stem: str) -> Postings:
        from .packing import totals

        return self._matches("chunk_compounds", stem, "1", totals(self._database, "chunk_compounds")[0])

    def holding_all(self, words: Sequence[Sequence[str]]) -> list[int]:
        """The chunks that hold each word, as any one of its terms."""
        match = " AND ".join(f"({_any_of(word)})" for word in words[:MAX_WORDS] if word)
        return self._database.column("SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?", (match or '""',))

    def compact(self) -> None:
        """Merge the index, which is when deleted chunks' terms really leave it."""
        for table in ("chunk_terms", "chunk_compounds"):
            self._database.write(f"INSERT INTO {table} ({table}) VALUES ('optimize')")
        self._packed.drop_removed()

    def _holding(self, term: str) -> Postings:
        import numpy as np

        from .packing import HEADING_WEIGHT

        mentions, last_chunk_id = self._packed.get(term)
        if len(mentions) and last_chunk_id >= self._packed_up_to and self._recent:
            chunk_ids, counts, lengths = self._recent.holding(term, last_chunk_id)
            later = Postings(chunk_ids, self._strengths(counts, lengths))
        else:
            later = self._matches(
                "chunk_terms", term, f"1, {HEADING_WEIGHT}", self.size(), last_chunk_id, len(mentions)
            )
        if not len(mentions):
            return later
        return Postings(
            np.concatenate([mentions["chunk_id"], later.chunk_ids]),
            np.concatenate([self._strengths(mentions["count"], mentions["length"]), later.strengths]),
        )

    def _strengths(self, counts: "np.ndarray", lengths: "np.ndarray") -> "np.ndarray":
        size, terms = self._totals
        counts, lengths = counts.astype("float32"), lengths.astype("float32")
        return (K1 + 1) * counts / (counts + K1 * (1 - B) + K1 * B * size / max(terms, 1) * lengths)

    def _matches(self, table: str, term: str, weights: str, size: int, after: int = 0, earlier: int = 0) -> Postings:
        """From FTS5, among the chunks `after` an id. `earlier` is how many others hold the term."""
        import numpy as np

        cursor = self._database.connection.cursor()
        cursor.row_factory = None
        query = f"SELECT rowid, bm25({table}, {weights}) FROM {table} WHERE {table} MATCH ? AND rowid > ? ORDER BY 1"
        rows = np.fromiter(cursor.execute(query, (_any_of([term]), after)), [("id", np.int64), ("score", np.float64)])
        # FTS5's own IDF is next to nothing for a word in half the chunks, which on a small desk is any word.
        # So it is divided out here, by the formula in SQLite's manual.
        holders = earlier + len(rows)
        idf = math.log((max(size - holders, 0) + 0.5) / (holders + 0.5))
        return Postings(rows["id"].copy(), (rows["score"] / -(idf if idf > 0 else 1e-6)).astype(np.float32))

    @cached_property
    def _packed(self) -> "PackedLists":
        from .packing import PackedLists

        return PackedLists(self._database)

    @cached_property
    def _packed_up_to(self) -> int:
        return int(self._database.meta("packed_up_to") or 0)

    @cached_property
    def _recent(self) -> "RecentChunks | None":
        from .recent import recent_chunks

        return recent_chunks(self._database, self._packed_up_to)

    @cached_property
    def _totals(self) -> tuple[int, int]:
        from .packing import totals

        return totals(self._database, "chunk_terms")


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)  # the analyser lets no quotation mark into a term
