"""Keyword search over chunks, with BM25. Nothing outside this module knows that it is FTS5."""

import json
from collections.abc import Collection, Iterable, Sequence

from ..database import Database

Word = Sequence[str]
"""The terms that one word of a query may have."""

MOST_WORDS = 200


class Keywords:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, rows: Iterable[tuple[int, str, str]]) -> None:
        """Index (chunk id, terms of its content, terms of its context). A trigger removes them with the chunk."""
        self._database.write_many("INSERT INTO chunk_terms (rowid, content, context) VALUES (?, ?, ?)", rows)

    def search(self, words: Sequence[Word], limit: int, among: Collection[int] | None) -> dict[int, float]:
        """The best chunks that hold any of the words, with scores that are higher for better ones."""
        terms = list(dict.fromkeys(term for word in words[:MOST_WORDS] for term in word))
        if not terms:
            return {}
        # The plus keeps SQLite from running the match once for each id.
        within = "" if among is None else "AND +rowid IN (SELECT value FROM json_each(:among))"
        rows = self._database.rows(
            f"SELECT rowid, -bm25(chunk_terms) AS score FROM chunk_terms WHERE chunk_terms MATCH :terms {within} "
            "ORDER BY score DESC, rowid LIMIT :limit",
            {"terms": _any_of(terms), "limit": limit, "among": json.dumps(list(among or ()))},
        )
        return {row[0]: row[1] for row in rows}

    def holding_all(self, words: Sequence[Word]) -> list[int]:
        match = " AND ".join(f"({_any_of(word)})" for word in words[:MOST_WORDS] if word)
        return self._database.column("SELECT rowid FROM chunk_terms WHERE chunk_terms MATCH ?", (match or '""',))

    def compact(self) -> None:
        """Merge the index, which is when deleted chunks' terms really leave it."""
        self._database.write("INSERT INTO chunk_terms (chunk_terms) VALUES ('optimize')")


def _any_of(terms: Iterable[str]) -> str:
    return " OR ".join(f'"{term}"' for term in terms)  # the analyser lets no quotation mark into a term
