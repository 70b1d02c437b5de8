"""Find what was cited again, once its file has been read anew and the passage's id is gone."""

import os
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.utils import default_process

from ....state.index.filtering import passing_chunks
from ....state.index.passages import Passage
from ....state.index.query import Filters
from ....state.stores import Stores
from ...answering.quote_spans import CellName, cell_fits, span_in
from ...answering.statements import written_statements
from ...text.document import RANGES, Locator
from ...text.sentences import Span

MIN_LIKENESS = 60
"""Of 100. A sentence that is less like the quote is not what became of it."""
MAX_COMPARED = 20
MIN_TELLING_WORDS = 4
"""Fewer may stand in any file by chance."""


class Cited(NamedTuple):
    quote: str
    cell: CellName | None
    locator: Locator
    """Where it stood. Of equal places, the nearest is taken."""


class Found(NamedTuple):
    passage: Passage
    span: Span | None = None
    """Of the quote, or of what it has become."""


def in_file(stores: Stores, file_id: int, cited: Cited) -> Found | None:
    """The quote, else its likeness, else only its place. None if the file has no text."""
    query = "SELECT chunks.id, content FROM documents CROSS JOIN chunks ON document_id = documents.id WHERE file_id = ?"
    contents: dict[int, str] = dict(map(tuple, stores.database.rows(query, (file_id,))))
    if found := _verbatim(stores, contents, cited) or _reworded(stores, contents, cited):
        return found
    passages = stores.passages.get(contents).values()
    return Found(min(passages, key=lambda each: _distance(each, cited.locator))) if passages else None


def elsewhere(stores: Stores, source: str, cited: Cited) -> Found | None:
    """The quote in another file, as after a move that could not be followed. One of the same name comes first."""
    holding = passing_chunks(stores.database, Filters(phrases=[cited.quote]), stores.passages.languages())
    passages = stores.passages.get(holding or ()).values()
    alike = [each for each in passages if os.path.basename(each.path) == os.path.basename(source)]
    if not alike and len(cited.quote.split()) < MIN_TELLING_WORDS:
        return None
    return _verbatim(stores, {each.id: each.content for each in alike or passages}, cited)


def _verbatim(stores: Stores, contents: dict[int, str], cited: Cited) -> Found | None:
    """A cell is known by its row and column, whatever it holds by now."""
    if cell := cited.cell:
        names = cell.row.split(", ")
        passages = stores.passages.get(key for key, text in contents.items() if all(name in text for name in names))
        fits = ((each, fit) for each in passages.values() for fit in cell_fits(each, cell))
        found = [Found(each, fit.span) for each, fit in fits if fit.column and fit.row >= sum(map(len, names))]
        found = [each for each in found if holds(each, cited.quote)] or found
    else:
        spans = {key: span for key, text in contents.items() if (span := span_in(cited.quote, text))}
        found = [Found(each, spans[each.id]) for each in stores.passages.get(spans).values()]
    return min(found, key=lambda each: _distance(each.passage, cited.locator), default=None)


def holds(found: Found, quote: str) -> bool:
    return found.span is not None and found.passage.content[slice(*found.span)].split() == quote.split()


def _reworded(stores: Stores, contents: dict[int, str], cited: Cited) -> Found | None:
    if cited.cell:
        return None
    likely = process.extract(
        cited.quote, contents, scorer=fuzz.token_set_ratio, processor=default_process, limit=MAX_COMPARED
    )
    passages = sorted(
        stores.passages.get(key for *_, key in likely).values(), key=lambda each: _distance(each, cited.locator)
    )
    parts = [part for each in passages for part in written_statements(each)]
    texts = [part.quote for part in parts]
    best = process.extractOne(
        cited.quote, texts, scorer=fuzz.ratio, processor=default_process, score_cutoff=MIN_LIKENESS
    )
    return Found(parts[best[2]].passage, parts[best[2]][1:3]) if best else None


def _distance(passage: Passage, locator: Locator) -> tuple[int, int, int]:
    """A heading or a sheet's name outlasts an edit better than a line's number does."""
    own = passage.locator
    renamed = sum(own.get(key) != value for key, value in locator.items() if isinstance(value, str))
    steps = 0
    for opening, closing in {**RANGES, "page": "page"}.items():
        if isinstance(wanted := locator.get(opening), int) and opening in own:
            steps += max(own[opening] - wanted, wanted - own.get(closing, own[opening]), 0)
    return renamed, steps, passage.chunk_index
