"""Store a file's decisions, and follow their links as files come, move and go."""

import json
from bisect import bisect_right
from collections.abc import Iterator

from ....state.db.database import Database, now
from ....state.decisions.identities import Former, identify
from ....state.decisions.links import Links
from ....state.files.file_table import File
from ....state.files.roots import Root
from ....state.stores import Stores
from ...core.products import Product
from ...text.document import Document
from ...text.name_dates import date_in_path
from .findings import Finding, Findings, Reference
from .link_names import digest, link_from, names_of
from .outline import words_of
from .references import without_number


def stored_decisions(database: Database, file: File) -> Former:
    """They go with the file's passages, so they are fetched before those are replaced."""
    rows = database.rows("SELECT id, decision_text FROM decisions WHERE file_id = ?", (file.id,))
    stored_hash = rows and database.value("SELECT content_hash FROM documents WHERE file_id = ?", (file.id,))
    return Former(dict(map(tuple, rows)), is_same_file=stored_hash == file.content_sha256)


def store_decisions(
    database: Database, root: Root, file: File, document_id: int, document: Document, findings: Findings, former: Former
) -> None:
    """Called in the transaction that has just stored the file's passages."""
    database.write_many("INSERT INTO document_gaps VALUES (?, ?)", ((document_id, gap) for gap in findings.gaps))
    query = "SELECT id, span_start, span_end FROM chunks WHERE document_id = ? ORDER BY chunk_index"
    chunks = database.rows(query, (document_id,)) if findings.decisions else []
    if chunks:
        decisions, ends = findings.decisions, [chunk["span_end"] for chunk in chunks]
        keys = [_keys(found, is_alone=len(decisions) == 1) for found in decisions]
        ids = identify(database, file.id, keys, [found.statement for found in decisions], former)
        for position, (decision_id, found) in enumerate(zip(ids, decisions, strict=True)):
            own = chunks[min(bisect_right(ends, found.at), len(chunks) - 1)]["id"]
            _insert(database, document, found, id=decision_id, chunk_id=own, file_id=file.id, position=position)
            first, last = (bisect_right(ends, offset) for offset in found.extent)
            within = {chunk["id"] for chunk in chunks[first : last + 1] if chunk["span_start"] < found.extent[1]}
            database.write_many(
                "INSERT INTO decision_chunks VALUES (?, ?)", ((each, decision_id) for each in within | {own})
            )
    update_links(database, root, file)


def update_links(database: Database, root: Root, file: File) -> None:
    """Work out all that depends on where the file lies: its decisions' names and links, and a date from its name."""
    links = Links(database)
    rows = database.rows("SELECT * FROM decisions WHERE file_id = ?", (file.id,))
    for row in rows:
        names = names_of(file, row["stated_number"], row["title"], row["is_record"], is_alone=len(rows) == 1)
        references = json.loads(row["stated_references"])
        pointing = [link_from(file, row["is_record"], forward, Reference(*parts)) for forward, *parts in references]
        links.declare(row["id"], names, pointing)
    if rows:
        named = date_in_path(root.path / file.path)
        database.write(
            "UPDATE decisions SET decision_date = coalesce(stated_date, :named, (SELECT metadata_date FROM documents "
            "WHERE file_id = :file)) WHERE file_id = :file",
            {"named": named.iso if named and named.has_day else None, "file": file.id},
        )
    links.propagate()


def plan_links(stores: Stores) -> Iterator[Product]:
    """A deleted file's decisions go by their foreign key, which leaves those around them to be worked out anew."""
    links = Links(stores.database)

    def build() -> dict[str, bytes]:
        links.propagate()
        return {}

    if change := links.last_change():
        yield Product("decision links", change, build)


def _keys(found: Finding, is_alone: bool) -> dict[str, str]:
    """A record is the same decision while its number or title stays. In notes there is only the statement."""
    text, title = words_of(found.statement), words_of(without_number(found.title))
    parts = {
        "all": (found.number, title, found.date, text),
        "text": text,
        "number": found.number,
        "title": found.is_record and title,
        "file": found.is_record and is_alone,
    }
    return {kind: digest(value).hex() if value else "" for kind, value in parts.items()}


def _insert(database: Database, document: Document, found: Finding, **columns: int) -> None:
    stated = found.stated
    references = [(True, *each) for each in stated.successors] + [(False, *each) for each in stated.predecessors]
    database.insert(
        "decisions",
        decision_text=found.statement,
        context=found.context,
        decision_type=found.type,
        status=stated.status or "decided",
        confidence=found.confidence,
        extracted_at=now(),
        title=found.title,
        is_record=found.is_record,
        has_rationale=found.has_rationale,
        locator=json.dumps(document.locate(found.at, found.at + 1), ensure_ascii=False),
        stated_status=stated.status or "decided",
        stated_date=found.date,
        stated_superseded_at=stated.superseded_at,
        stated_number=found.number,
        stated_references=json.dumps(references),
        **columns,
    )
