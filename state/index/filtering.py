"""Which chunks pass a query's filters. This is settled before any ranking, so that a cut loses none of them."""

import json
import re
from typing import Any

from ...config.errors import DropdeskError
from ..db.database import Database
from ..decisions.lookup import chunks_with_status, status_named
from ..files.scope import is_confined, scope_condition
from .analyser import flatten, fold, query_terms
from .query import Filters
from .scripts import NOTE_MARK

MAX_NAMED = 12
# As a `Passage` has it.
_OWN_DATE = "CASE WHEN source_type IN ('email', 'archive') THEN json_extract(locator_value, '$.date') END"
_DAY = f"substr(coalesce({_OWN_DATE}, source_date), 1, 10)"


def passing_chunks(database: Database, filters: Filters, languages: list[str]) -> set[int] | None:
    """None where nothing is filtered."""
    conditions, parameters = _document_conditions(filters)
    passing: set[int] | None = None
    if conditions:
        database.connection.create_function("flatten", 1, flatten, deterministic=True)
        joined = "SELECT chunks.id FROM documents CROSS JOIN chunks ON document_id = documents.id WHERE "
        passing = set(database.column(joined + " AND ".join(conditions), parameters))
    if filters.decisions:
        with_status = chunks_with_status(database, filters.decisions)
        passing = with_status if passing is None else passing & with_status
    for phrase in filters.phrases:
        passing = _with_phrase(database, phrase, languages, passing)
    for unwanted in filters.without:
        passing = set(database.column("SELECT id FROM chunks")) if passing is None else passing
        passing -= _with_phrase(database, unwanted, languages, passing, any_form=unwanted.isalpha())
    return passing


def idle_filters(database: Database, filters: Filters, languages: list[str]) -> list[str]:
    """Why nothing passes the filters, if that is so: each that fails by itself, or else all of them together."""
    visible, spellings = scope_condition()

    def fails(part: Filters) -> bool:
        return passing_chunks(database, part, languages) == set()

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
    if filters.after:
        # A file's time shows that its content is no younger than that, but never that it is as young.
        terms.append((f"date_origin IS NOT 'modified' AND {_DAY} >= ?", filters.after))
    if filters.before:
        terms.append((f"{_DAY} <= ?", filters.before))
    conditions, parameters = [condition for condition, _ in terms], [value for _, value in terms]
    if is_confined():
        visible, spellings = scope_condition()
        return [*conditions, visible], parameters + spellings
    return conditions, parameters


def _with_phrase(
    database: Database, phrase: str, languages: list[str], among: set[int] | None, any_form: bool = False
) -> set[int]:
    """The chunks that hold a phrase as it is written or, with `any_form`, a word in any inflection."""
    from .keywords import chunks_with_all  # `status` imports this module, and has no use for numpy

    # Identifiers are looked up by their parts, since a/b.md may stand within docs/a/b.md.
    words = query_terms(re.sub(r"[-_./@:+#]", " ", fold(phrase)), languages, keep_stop_words=True)
    candidates = set(chunks_with_all(database, words) if words else database.column("SELECT id FROM chunks"))
    candidates = candidates if among is None else candidates & among
    if any_form:
        return candidates
    wanted = flatten(phrase)
    rows = database.connection.execute(
        "SELECT id, context, content FROM chunks WHERE id IN (SELECT value FROM json_each(?))",
        (json.dumps(list(candidates)),),
    )
    return {chunk_id for chunk_id, context, content in rows if _holds(f"{context}\n{content}", wanted)}


def _holds(text: str, phrase: str) -> bool:
    """The mark of a note does not interrupt a phrase."""
    folded = fold(text)
    return phrase in flatten(folded) or ("^" in folded and phrase in flatten(NOTE_MARK.sub("", folded)))
