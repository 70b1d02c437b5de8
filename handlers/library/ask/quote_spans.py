"""Where a quote stands in its passage."""

import re

from pydantic import BaseModel

from ....state.index.passages import Passage
from ...text.sentences import Span
from ...text.tables import stored_cells


class CellName(BaseModel):
    """What a cell's row is called, and its column's heading."""

    row: str
    column: str


def span_in(quote: str, content: str) -> Span | None:
    found = re.search(r"\s+".join(map(re.escape, words)), content) if (words := quote.split()) else None
    return found.span() if found else None


def quote_span(passage: Passage, quote: str, cell: CellName | None = None) -> Span | None:
    """Many cells of a table may read alike, so one is told by its row and column."""
    return (cell and _cell_span(passage, quote, cell)) or span_in(quote, passage.content)


def _cell_span(passage: Passage, quote: str, name: CellName) -> Span | None:
    found: list[tuple[tuple[int, bool], Span]] = []
    for number, (at, end, _, _) in enumerate(passage.blocks):
        cells = [(heading, text) for heading, text in stored_cells(passage.content, passage.blocks, number) if text]
        row_fit = sum(len(text) for _, text in cells if f", {text}, " in f", {name.row}, ")
        for heading, text in cells:
            if (start := passage.content.find(text, at, end)) >= 0:
                at = start + len(text)
                if text.split() == quote.split():
                    found.append(((row_fit, heading == name.column), (start, at)))
    return max(found, key=lambda each: each[0])[1] if found else None
