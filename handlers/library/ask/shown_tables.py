"""Rows of a table as cells under their headings, for showing to a person."""

from pydantic import BaseModel

from ....state.index.matching import Matcher
from ...answering.statements import Statement
from ...text.sentences import Span
from ...text.struck import within
from ...text.tables import cell_spans


class Marked(BaseModel, use_attribute_docstrings=True):
    text: str
    marks: list[tuple[int, int]]
    """Start and end, in characters of `text`, of each of the query's words."""
    struck: list[tuple[int, int]]
    """Likewise of what is struck out."""


class Table(BaseModel, use_attribute_docstrings=True):
    columns: list[str]
    """Their headings, which may be empty."""
    rows: list[list[Marked]]
    columns_left_out: int


def table_of(rows: list[Statement], matcher: Matcher, max_columns: int | None = None) -> Table:
    """Without its empty columns. Of too many, it keeps the first and those with the query's words."""
    passage = rows[0].passage

    def marked(text: str, span: Span | None) -> Marked:
        struck = within(passage.struck, *span) if span else []
        return Marked(text=text, marks=matcher.marks(text, passage.language), struck=struck)

    spans = [list(cell_spans(passage.content, row.start, row.end, row.cells)) for row in rows]
    headings = [cell.heading for cell, _ in max(spans, key=len)]
    grid = [
        [*(marked(cell.text, span) for cell, span in row), *[marked("", None)] * (len(headings) - len(row))]
        for row in spans
    ]
    filled = [column for column in range(len(headings)) if any(row[column].text for row in grid)]

    def is_wanted(column: int) -> bool:
        is_named = matcher.marks(headings[column], passage.language)
        return column == filled[0] or bool(is_named) or any(row[column].marks for row in grid)

    kept = sorted(sorted(filled, key=is_wanted, reverse=True)[:max_columns])
    return Table(
        columns=[headings[column] for column in kept],
        rows=[[row[column] for column in kept] for row in grid],
        columns_left_out=len(filled) - len(kept),
    )
