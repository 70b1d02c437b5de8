"""Documents and their chunks in SQLite: put in whole, taken out whole, and read back for a hit."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any, NamedTuple

import orjson

from ..db.database import Database, now
from ..files.scope import scope_condition

if TYPE_CHECKING:
    from .mentions import RangeTerms


class Chunk(NamedTuple):
    content: str
    context: str
    """The title and headings, cut to fit beside the content in the model's window."""
    headings: str
    """The same uncut, with any headings that have no text of their own. Keyword search sees these."""
    start: int
    end: int
    locator_type: str
    locator: dict[str, Any]
    blocks: list[tuple[int, int, str, dict[str, Any]]]
    """Start and end within the content, kind, and what differs from the chunk's locator, with a row's columns."""
    token_count: int
    struck: Sequence[tuple[int, int]] = ()
    """Start and end within the content of what is struck out."""


@dataclass(frozen=True)
class Passage:
    """A stored chunk, with what is known of its document."""

    id: int
    document_id: int
    chunk_index: int
    content: str
    context: str
    locator_type: str
    locator: dict[str, Any]
    blocks: list[tuple[int, int, str, dict[str, Any]]]
    root_id: int
    path: str
    title: str
    project: str
    source_type: str
    language: str
    source_date: str | None
    date_origin: str | None
    git_repo: str | None
    git_commit: str | None
    git_branch: str | None
    struck: Sequence[tuple[int, int]] = ()


def embedded_text(context: str, content: str) -> str:
    return f"{context}\n{content}" if context else content


def text_hash(text: str) -> bytes:
    """The key of a text's vector."""
    return hashlib.sha256(text.encode()).digest()[:16]


_ROW = "text_hash, token_count, span_start, span_end, struck, blocks, context, content, locator_type, locator_value"


class PreparedChunks:
    """Chunks as rows. Making them takes far longer than writing them, so it is done before the transaction.

    The rows are plain tuples, which pass from a worker to the daemon several times as fast as named ones.
    """

    def __init__(self, chunks: Sequence[Chunk], language: str) -> None:
        self.rows = [
            (
                text_hash(embedded_text(chunk.context, chunk.content)),
                chunk.token_count,
                chunk.start,
                chunk.end,
                _json(chunk.struck),
                _json(chunk.blocks),
                chunk.context,
                chunk.content,
                chunk.locator_type,
                _json(chunk.locator),
            )
            for chunk in chunks
        ]
        self.terms = _terms(chunks, language)

    def relocate(self, change: Callable[[str, dict[str, Any]], tuple[str, dict[str, Any]]]) -> None:
        """Change each chunk's type of locator, and its locator."""
        for position, row in enumerate(self.rows):
            locator_type, locator = change(row[-2], orjson.loads(row[-1]))
            self.rows[position] = (*row[:-2], locator_type, _json(locator))


def _terms(chunks: Sequence[Chunk], language: str) -> list["RangeTerms"]:
    from .mentions import MAX_RANGE, chunk_terms, range_terms  # `status` imports this module, and has no use for numpy

    parts = (chunks[at : at + MAX_RANGE] for at in range(0, len(chunks), MAX_RANGE))
    return [range_terms([chunk_terms(each.content, each.headings, language) for each in part]) for part in parts]


def _json(value: object) -> str:
    return orjson.dumps(value).decode()


def _passage(row: sqlite3.Row) -> Passage:
    """The row has the fields in their order."""
    fields: list[Any] = [*row[:6], orjson.loads(row[6]), orjson.loads(row[7]), row[8], os.fsdecode(row[9]), *row[10:]]
    passage = Passage(*fields[:-1], struck=orjson.loads(fields[-1]))
    if "date" in passage.locator:  # A mail in a mailbox and a member of an archive have their own.
        return replace(passage, source_date=passage.locator["date"], date_origin="stated")
    return passage


class Passages:
    def __init__(self, database: Database) -> None:
        self._database = database

    def replace(self, file_id: int, chunks: PreparedChunks, **columns: Any) -> int:
        """Make this the file's one document. `columns` are those of `documents`. Returns the document's id."""
        from . import segments

        database, time = self._database, now()
        with database.transaction():
            if former := database.row("SELECT id, indexed_at FROM documents WHERE file_id = ?", (file_id,)):
                if self._loses_text(former["id"], chunks):
                    database.set_meta("scrub_due", "1")
                database.write("DELETE FROM documents WHERE file_id = ?", (file_id,))
            kept = dict(former) if former else {"indexed_at": time}
            document_id = database.insert("documents", file_id=file_id, updated_at=time, **kept, **columns)
            database.write_many(
                f"INSERT INTO chunks (document_id, created_at, chunk_index, {_ROW}) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?)",
                ((document_id, time, position, *row) for position, row in enumerate(chunks.rows)),
            )
            first_id = database.value("SELECT id FROM chunks WHERE document_id = ? AND chunk_index = 0", (document_id,))
            for terms in chunks.terms:
                segments.add(database, document_id, first_id, terms)
                first_id += terms.chunks
            return document_id

    def _loses_text(self, document_id: int, chunks: PreparedChunks) -> bool:
        """Scrubbing is costly, so it is spared where a file is only read again or added to at its end."""
        stored = self._database.rows(
            "SELECT context, content FROM chunks WHERE document_id = ? ORDER BY chunk_index", (document_id,)
        )
        texts = (embedded_text(context, content) for *_, context, content, _, _ in chunks.rows)
        return len(stored) > len(chunks.rows) or not all(
            new.startswith(embedded_text(*old)) for old, new in zip(stored, texts, strict=False)
        )

    def move(self, file_id: int, source_path: str, project: str) -> None:
        self._database.write(
            "UPDATE documents SET source_path = ?, project = ? WHERE file_id = ?", (source_path, project, file_id)
        )

    def remove(self, file_id: int) -> None:
        with self._database.transaction():
            if self._database.write("DELETE FROM documents WHERE file_id = ? RETURNING 1", (file_id,)):
                self._database.set_meta("scrub_due", "1")

    def get(self, chunk_ids: Iterable[int]) -> dict[int, Passage]:
        rows = self._database.rows(
            "SELECT chunks.id, document_id, chunk_index, content, context, locator_type, locator_value, "
            "blocks, root_id, path, title, documents.project, source_type, language, source_date, date_origin, "
            "git_repo, git_commit, git_branch, struck "
            "FROM chunks JOIN documents ON documents.id = document_id JOIN files ON files.id = file_id "
            "WHERE chunks.id IN (SELECT value FROM json_each(?))",
            (json.dumps(list(chunk_ids)),),
        )
        return {row["id"]: _passage(row) for row in rows}

    def neighbours(self, chunk_ids: Iterable[int]) -> list[tuple[int, int]]:
        """Pairs of one of these chunks and the chunk before or after it under the same heading."""
        rows = self._database.rows(
            "SELECT own.id, other.id FROM json_each(?) CROSS JOIN chunks AS own ON own.id = value "
            "CROSS JOIN chunks AS other ON other.document_id = own.document_id "
            "AND other.chunk_index IN (own.chunk_index - 1, own.chunk_index + 1) AND other.context = own.context",
            (json.dumps(list(chunk_ids)),),
        )
        return [(row[0], row[1]) for row in rows]

    def around(self, passage: Passage, reach: int) -> list[Passage]:
        """The passage with up to `reach` others on either side, in the order of their document."""
        chunk_ids = self._database.column(
            "SELECT id FROM chunks WHERE document_id = ? AND chunk_index BETWEEN ? AND ? ORDER BY chunk_index",
            (passage.document_id, passage.chunk_index - reach, passage.chunk_index + reach),
        )
        found = self.get(chunk_ids)
        # Its document may have been replaced since the passage was read.
        return [found[chunk_id] for chunk_id in chunk_ids if chunk_id in found] if passage.id in found else [passage]

    def beside(self, passages: Iterable[Passage]) -> list[tuple[int, int]]:
        """The first and last ids of the ranges of chunks that these passages' documents have."""
        query = "SELECT first_id, last_id FROM chunk_ranges WHERE document_id IN (SELECT value FROM json_each(?))"
        rows = self._database.rows(query, (json.dumps([passage.document_id for passage in passages]),))
        return [(row[0], row[1]) for row in rows]

    def languages(self) -> list[str]:
        """The documents' languages, found by hopping along their index instead of reading every row."""
        found: list[str] = []
        visible, names = scope_condition()
        following = f"SELECT min(language) FROM documents WHERE language > ? AND {visible}"
        while language := self._database.value(following, (found[-1] if found else "", *names)):
            found.append(language)
        return found

    def counts(self) -> tuple[int, int]:
        return tuple(self._database.rows("SELECT (SELECT count(*) FROM documents), chunks FROM keyword_totals")[0])
