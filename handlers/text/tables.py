"""How a table's row is written as one line, and how its cells are read back with their headings."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest
from typing import Any, NamedTuple

from .document import Block, Document, Kind
from .sentences import Span

CELL_SEPARATOR = " | "

_BORDER = re.compile(r"\t|(?<!\S)\|(?!\S)")
_TYPED_BORDER = re.compile(r"(?<!\\)\|")
_FIGURE = re.compile(
    r"[-+−–(<>≤≥~]? ?(?:[$€£¥]|EUR|USD|GBP|CHF)? ?[-−]?\.?\d[\d.,:/'’ –-]*"
    r"(?:[%€$£)*]|EUR|USD|GBP|CHF|CR|DR|[eE][-+]?\d+|± ?[\d.,]+|\([\d.,% ]+\))?"
)
_YEAR = re.compile(r"(?:19|20)\d\d(?: ?[/–-] ?(?:19|20)?\d\d)?")


class Cell(NamedTuple):
    heading: str
    """Empty where the column has none."""
    text: str


def row_text(cells: Iterable[str]) -> str:
    """An empty cell keeps its place, unless only empty ones follow."""
    return " ".join(CELL_SEPARATOR.join(_without_empty_end(cells)).split())


def split_row(text: str) -> list[str]:
    return [cell.strip() for cell in _BORDER.split(text)]


def split_typed_row(text: str) -> list[str]:
    """A row of Markdown or Org, whose outer bars are optional."""
    cells = _TYPED_BORDER.split(text.strip().removeprefix("|"))
    return _without_empty_end(cell.strip().replace("\\|", "|") for cell in cells)


def unless_evident(text: str, cells: Iterable[str]) -> tuple[str, ...]:
    """For `Block.cells`: nothing if the row's text splits into these cells anyway."""
    cells = _without_empty_end(cells)
    return () if split_row(text) == cells else tuple(cells)


def cells_of(document: Document, row: Block) -> list[Cell]:
    """One for each column, the empty ones too."""
    return _with_headings(row.cells or split_row(document.of(row)), row.columns)


def stored_cells(content: str, blocks: Sequence[tuple[int, int, str, dict[str, Any]]], index: int) -> list[Cell]:
    """The same for the block at `index` of a stored passage, or nothing if that is no row."""
    start, end, kind, own = blocks[index]
    if kind != Kind.TABLE_ROW:
        return []
    columns = next((facts["columns"] for *_, facts in blocks[index::-1] if "columns" in facts), ())
    return _with_headings(own.get("cells") or split_row(content[start:end]), columns)


def cell_spans(text: str, start: int, end: int, cells: Iterable[Cell]) -> Iterator[tuple[Cell, Span | None]]:
    """Each cell of the row `text[start:end]` with its span, unless it is not written in one stretch."""
    for cell in cells:
        if (found := text.find(cell.text, start, end)) < 0:
            yield cell, None
        else:
            start = found + len(cell.text)
            yield cell, (found, start)


def cells_within(document: Document, row: Block, start: int, end: int) -> list[str]:
    """What a part of a row shows of each cell."""
    return [
        document.text[max(span[0], start) : min(span[1], end)].strip() if span else cell.text
        for cell, span in cell_spans(document.text, row.start, row.end, cells_of(document, row))
    ]


def is_figure(cell: str) -> bool:
    """A number, date or amount, but not a year: years head columns."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def looks_like_header(cells: Iterable[str]) -> bool:
    filled = [cell for cell in cells if cell]
    figures = sum(map(is_figure, filled))
    return 4 * figures < len(filled) and sum(map(len, filled)) <= 80 * len(filled)


def _with_headings(cells: Sequence[str], columns: Sequence[str]) -> list[Cell]:
    return [Cell(heading, text) for heading, text in zip_longest(columns, cells, fillvalue="")]


def _without_empty_end(cells: Iterable[str]) -> list[str]:
    kept = list(cells)
    while kept and not kept[-1]:
        kept.pop()
    return kept
