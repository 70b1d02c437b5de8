"""Which chunks pass a query's filters. This is settled before any ranking, so that a cut loses none of them."""

import json
import re
from typing import Any

from ...config.errors import DropdeskError
from ..db.database import Database
from ..decisions.lookup import chunks_with_status, status_named
from ..files.scope import is_confined, scope_condition
from .analyser import flatten, fold, query_terms
from .chunk_set import ChunkSet
from .keywords import KeywordIndex
from .library_cache import cached
from .query import Filters
from .scripts import NOTE_MARK

MAX_NAMED = 12
# As a `Passage` has it.
_WITH_OWN_DATES = "('email', 'archive')"
_OWN_DATE = "coalesce(json_extract(locator_value, '$.date'), source_date)"


def passing_chunks(database: Database, filters: Filters, languages: list[str]) -> ChunkSet | None:
    """None where nothing is filtered. It must be called within a snapshot."""
    passing = _of_documents(database, filters) if _document_conditions(filters)[0] or _dated(filters)[0] else None
    if filters.decisions:
        with_status = ChunkSet.of(chunks_with_status(database, filters.decisions))
        passing = with_status if passing is None else passing & with_status
    for phrase in filters.phrases:
        passing = _with_phrase(database, phrase, languages, passing)
    for unwanted in filters.without:
        passing = _of_documents(database, Filters()) if passing is None else passing
        passing -= _with_phrase(database, unwanted, languages, passing, any_form=unwanted.isalpha())
    return passing


def idle_filters(database: Database, filters: Filters, languages: list[str]) -> list[str]:
    """Why nothing passes the filters, if that is so: each that fails by itself, or else all of them together."""
    visible, spellings = scope_condition()

    def fails(part: Filters) -> bool:
        return (passing := passing_chunks(database, part, languages)) is not None and not passing

    def known(query: str) -> str:
        names = database.column(f"{query} WHERE {visible} ORDER BY 1 LIMIT {MAX_NAMED + 1}", spellings)
        return ", ".join([*names[:MAX_NAMED], *["…"][: len(names) > MAX_NAMED]]) or "none"

    if not fails(filters):
        return []
    projects, types = (known(f"SELECT DISTINCT {column} FROM documents") for column in ("project", "source_type"))
    tags = known("SELECT DISTINCT value FROM documents, json_each(tags)") if filters.tags else ""
    dates = " and ".join(
        f"{day} or {way}" for day, way in ((filters.after, "later"), (filters.before, "earlier")) if day
    )
    reasons = [
        *((Filters(projects=[p]), f"There is no project `{p}`. There are: {projects}.") for p in filters.projects),
        *((Filters(types=[t]), f"No document has the type `{t}`. There are: {types}.") for t in filters.types),
        *((Filters(tags=[tag]), f"No document has the tag `{tag}`. There are: {tags}.") for tag in filters.tags),
        *((Filters(paths=[path]), f"No document has `{path}` in its path.") for path in filters.paths),
        *((Filters(phrases=[phrase]), f'No passage holds the phrase "{phrase}".') for phrase in filters.phrases),
        *((Filters(decisions=[status]), _no_decision(status)) for status in filters.decisions),
        (Filters(after=filters.after, before=filters.before), f"No document is dated {dates}."),
    ]
    return [reason for part, reason in reasons if fails(part)] or ["No passage passes all the filters together."]


def _no_decision(name: str) -> str:
    try:
        return f"No decision is {status_named(name)}."
    except DropdeskError as error:
        return " ".join([error.message, *error.hints])


def _document_conditions(filters: Filters) -> tuple[list[str], list[Any]]:
    terms: list[tuple[str, Any]] = []
    for column, values in (("project", filters.projects), ("source_type", filters.types)):
        if values:
            wanted = json.dumps([flatten(value) for value in values])
            distinct = f"SELECT DISTINCT {column} AS name FROM documents"
            names = f"SELECT name FROM ({distinct}) WHERE flatten(name) IN (SELECT value FROM json_each(?))"
            terms.append((f"{column} IN ({names})", wanted))
    if filters.paths:
        patterns = json.dumps(["*" + flatten(path).replace("[", "[[]") + "*" for path in filters.paths])
        terms.append(("EXISTS (SELECT 1 FROM json_each(?) WHERE flatten(source_path) GLOB value)", patterns))
    for tag in filters.tags:
        terms.append(("EXISTS (SELECT 1 FROM json_each(tags) WHERE flatten(value) = ?)", flatten(tag.lstrip("#"))))
    conditions, parameters = [condition for condition, _ in terms], [value for _, value in terms]
    if is_confined():
        visible, spellings = scope_condition()
        return [*conditions, visible], parameters + spellings
    return conditions, parameters


def _dated(filters: Filters, day: str = "source_date") -> tuple[list[str], list[str]]:
    terms = []
    if filters.after:
        # A file's time shows that its content is no younger than that, but never that it is as young.
        terms.append((f"date_origin IS NOT 'modified' AND substr({day}, 1, 10) >= ?", filters.after))
    if filters.before:
        terms.append((f"substr({day}, 1, 10) <= ?", filters.before))
    return [condition for condition, _ in terms], [value for _, value in terms]


def _of_documents(database: Database, filters: Filters) -> ChunkSet:
    """The chunks that pass the filters on documents. People ask again with the same ones, so the set is kept."""
    (conditions, values), (dates, days) = _document_conditions(filters), _dated(filters)
    joined = "FROM documents CROSS JOIN {} ON document_id = documents.id WHERE ".format
    query = f"SELECT first_id, last_id {joined('chunk_ranges')}" + " AND ".join(["TRUE", *conditions, *dates])
    parameters = values + days
    if dates:
        own = " AND ".join([f"source_type IN {_WITH_OWN_DATES}", *conditions, *_dated(filters, _OWN_DATE)[0]])
        query += f" AND source_type NOT IN {_WITH_OWN_DATES} "
        query += f"UNION ALL SELECT chunks.id, chunks.id {joined('chunks')}{own}"
        parameters *= 2

    def read() -> ChunkSet:
        database.connection.create_function("flatten", 1, flatten, deterministic=True)
        return ChunkSet.of_ranges(database, query, parameters)

    return cached(database, (query, *parameters), read)


def _with_phrase(
    database: Database, phrase: str, languages: list[str], among: ChunkSet | None, any_form: bool = False
) -> ChunkSet:
    """The chunks that hold a phrase as it is written or, with `any_form`, a word in any inflection."""
    # Identifiers are looked up by their parts, since a/b.md may stand within docs/a/b.md.
    words = query_terms(re.sub(r"[-_./@:+#]", " ", fold(phrase)), languages, keep_stop_words=True)
    candidates = KeywordIndex(database).with_all(words) if words else _of_documents(database, Filters())
    candidates = candidates if among is None else candidates & among
    if any_form:
        return candidates
    wanted = flatten(phrase)
    rows = database.connection.execute(
        "SELECT chunks.id, context, content FROM json_each(?) CROSS JOIN chunks ON chunks.id = value",
        (json.dumps(list(candidates)),),
    )
    return ChunkSet.of(chunk_id for chunk_id, context, content in rows if _holds(f"{context}\n{content}", wanted))


def _holds(text: str, phrase: str) -> bool:
    """The mark of a note does not interrupt a phrase."""
    folded = fold(text)
    return phrase in flatten(folded) or ("^" in folded and phrase in flatten(NOTE_MARK.sub("", folded)))
