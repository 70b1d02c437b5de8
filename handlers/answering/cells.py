"""A table answers with a cell, which is known by its row's name and its column's heading."""

import re

import numpy as np

from ...state.index.matching import Matcher
from ..text.tables import cell_spans, is_figure
from .statements import Label, Statement

MAX_NAME_WORDS = 12

_HUMP = re.compile(r"(?<=[A-Za-z][a-z])(?=[A-Z])|_")


def answering_cells(row: Statement, matcher: Matcher) -> list[Statement]:
    """Each cell that others can name: the row's first words, and those that the question mentions.

    The row as a whole if its columns have no headings.
    """
    cells = _cells(row)
    if len(cells) < 2 or not any(heading for heading, _ in cells):
        return [row]
    language = row.passage.language
    short = [cell for _, cell in cells if len(cell.text.split()) <= MAX_NAME_WORDS]
    first = next((cell for cell in short if not is_figure(cell.text)), cells[0][1])
    asked = [cell for cell in short if np.any(matcher.shares(cell.text, language))]
    answers = []
    for heading, cell in cells:
        if names := [other.text for _, other in cells if other is not cell and (other is first or other in asked)]:
            answers.append(cell._replace(label=Label(", ".join(names), heading)))
    return answers or [row]


def in_words(heading: str) -> str:
    """`unitPrice` and `unit_price` as a question would have them."""
    return _HUMP.sub(" ", heading)


def _cells(row: Statement) -> list[tuple[str, Statement]]:
    """The filled ones, or none if one of them is not written in one stretch."""
    spans = list(cell_spans(row.passage.content, row.start, row.end, row.cells))
    if not all(span for _, span in spans):
        return []
    found = [(cell.heading, row._replace(start=span[0], end=span[1])) for cell, span in spans if span]
    return [(heading, cell) for heading, cell in found if cell.text]
