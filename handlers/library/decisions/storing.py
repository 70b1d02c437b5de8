"""Store a file's decisions, and follow their links as files come, move and go."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from functools import partial

from ....state.db.database import Database, now
from ....state.decisions.copies import marked_and_gone, pass_on_marks
from ....state.decisions.identities import Former, identify
from ....state.decisions.keys import Keys, key, sketch
from ....state.decisions.links import Links
from ....state.files.file_table import File
from ....state.files.roots import Root
from ....state.stores import Stores
from ...core.products import Product
from ...text.document import Document
from ...text.name_dates import date_in_path
from .findings import Finding, Findings, Reference
from .link_names import link_from, names_of
from .outline import words_of
from .references import without_number
from .typos import is_minor_edit

MAX_SKETCHED_CHARACTERS = 50_000


def stored_decisions(database: Database, file: File) -> Former:
    """They go with the file's passages, so they are fetched before those are replaced."""
    rows = database.rows("SELECT id, decision_text FROM decisions WHERE file_id = ?", (file.id,))
    stored_hash = rows and database.value("SELECT content_hash FROM documents WHERE file_id = ?", (file.id,))
    return Former({row[0]: words_of(row[1]) for row in rows}, is_same_file=stored_hash == file.content_sha256)


def store_decisions(
    stores: Stores, root: Root, file: File, document_id: int, document: Document, findings: Findings, former: Former
) -> None:
    """Called in the transaction that has just stored the file's passages."""
    database = stores.database
    database.write_many("INSERT INTO document_gaps VALUES (?, ?)", ((document_id, gap) for gap in findings.gaps))
    query = "SELECT id, span_start, span_end FROM chunks WHERE document_id = ? ORDER BY chunk_index"
    chunks = database.rows(query, (document_id,)) if findings.decisions else []
    if chunks:
        decisions, ends = findings.decisions, [chunk["span_end"] for chunk in chunks]
        shared = Keys(
            date=key(_named_date(root, file)),
            project=key(file.project),
            document_title=key(words_of(document.title)),
            sketch=sketch(words_of(document.text[:MAX_SKETCHED_CHARACTERS])),
        )
        keys = [_keys(found, shared, is_alone=len(decisions) == 1) for found in decisions]
        texts = [words_of(found.statement) for found in decisions]
        ids = identify(database, file.id, keys, texts, former, partial(_is_minor_edit, stores))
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
        database.write(
            "UPDATE decisions SET decision_date = coalesce(stated_date, :named, (SELECT metadata_date FROM documents "
            "WHERE file_id = :file)) WHERE file_id = :file",
            {"named": (named := _named_date(root, file)), "file": file.id},
        )
        database.write_many(
            "UPDATE decision_identities SET keys = json_set(keys, '$.date', ?, '$.project', ?) WHERE id = ?",
            ((key(row["stated_date"] or named), key(file.project), row["id"]) for row in rows),
        )
    links.propagate()


def plan_links(stores: Stores) -> Iterator[Product]:
    """A deleted file's decisions go by their foreign key, which leaves those around them to be worked out anew."""
    database, links = stores.database, Links(stores.database)

    def build() -> dict[str, bytes]:
        if gone:
            pass_on_marks(database, words_of, partial(_is_minor_edit, stores))
        links.propagate()
        return {}

    change, gone = links.last_change(), marked_and_gone(database)
    if change or gone:
        yield Product("decision links", [change, gone, database.meta("library_version")], build)


def _keys(found: Finding, shared: Keys, is_alone: bool) -> Keys:
    """A record is the same decision while its number or title stays. In notes there is only the statement."""
    text, title = words_of(found.statement), words_of(without_number(found.title))
    return shared._replace(
        all=key((found.number, title, found.date, text)),
        text=key(text),
        number=key(found.number),
        title=key(found.is_record and title),
        file=key(found.is_record and is_alone),
        length=len(text),
        date=key(found.date) or shared.date,
    )


def _named_date(root: Root, file: File) -> str | None:
    named = date_in_path(root.path / file.path)
    return named.iso if named and named.has_day else None


def _is_minor_edit(stores: Stores, before: str, after: str) -> bool:
    """The model's vocabulary serves as a dictionary: it has the common words whole, and a typing error in pieces."""
    return is_minor_edit(before, after, lambda word: stores.vectors().embedder.count_tokens([word]) == [1])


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
