"""Where a quote stands in its passage."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pydantic import BaseModel

from ...state.index.passages import Passage
from ..text.sentences import Span
from ..text.tables import cell_spans, stored_cells


class CellName(BaseModel):
    """What a cell's row is called, and its column's heading."""

    row: str
    column: str


class CellFit(NamedTuple):
    row: int
    """How many characters of the row's name its row has."""
    column: bool
    span: Span


def span_in(quote: str, content: str) -> Span | None:
    found = re.search(r"\s+".join(map(re.escape, words)), content) if (words := quote.split()) else None
    return found.span() if found else None


def quote_span(passage: Passage, quote: str, cell: CellName | None = None) -> Span | None:
    """Many cells of a table may read alike, so one is told by its row and column."""
    return (cell and _cell_span(passage, quote, cell)) or span_in(quote, passage.content)


def _cell_span(passage: Passage, quote: str, name: CellName) -> Span | None:
    alike = [each for each in cell_fits(passage, name) if passage.content[slice(*each.span)].split() == quote.split()]
    return max(alike, key=lambda each: each[:2]).span if alike else None


def cell_fits(passage: Passage, name: CellName) -> Iterator[CellFit]:
    """How well each filled cell of the passage bears this name."""
    for number, (start, end, _, _) in enumerate(passage.blocks):
        cells = [cell for cell in stored_cells(passage.content, passage.blocks, number) if cell.text]
        row = sum(len(cell.text) for cell in cells if f", {cell.text}, " in f", {name.row}, ")
        spans = cell_spans(passage.content, start, end, cells)
        yield from (CellFit(row, cell.heading == name.column, span) for cell, span in spans if span)
