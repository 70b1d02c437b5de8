"""Running text as word processors and web pages have it, on its way to becoming blocks."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ...text.document import Kind, Locator, TextBuilder
from ...text.tables import CELL_SEPARATOR as CELL_SEPARATOR
from ...text.tables import row_text, unless_evident
from .grid import GridCell, arrange, place

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\xad\u200b\ufeff\x00-\x08\x0e-\x1b]")
_TYPED_BULLET = re.compile("[•◦▪‣●○■\uf0b7\uf0a7–-]\\s")
_MAX_HEADING_LENGTH = 300


class Piece(NamedTuple):
    text: str
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    bold: bool = False
    aside: bool = False
    """A footnote, comment or text box: it belongs to the piece before it, but is no part of its sentences."""
    columns: tuple[str, ...] = ()
    cells: tuple[str, ...] = ()
    """Both as in `Block`."""


Cell = list[Piece]


class TableCell(NamedTuple):
    """A cell with what the file says of it. Leave out the places that a span covers, as HTML does."""

    pieces: Cell
    column_span: int = 1
    row_span: int = 1
    is_header: bool = False
    """It is a `th`, or in a row that the file marks as a header."""
    continues: bool = False
    """It is the lower part of the cell above it, which is how Word and RTF store a row span."""


def piece(text: str, kind: Kind = Kind.PARAGRAPH, level: int = 0, bold: bool = False) -> list[Piece]:
    """A tidied piece, or none if it has no text."""
    text = _INVISIBLE.sub("", text)
    if kind is not Kind.CODE:
        text = "\n".join(filter(None, (" ".join(line.split()) for line in text.split("\n"))))
    if kind is Kind.HEADING and len(text) > _MAX_HEADING_LENGTH:
        kind = Kind.PARAGRAPH
    if kind is Kind.PARAGRAPH and _TYPED_BULLET.match(text):
        kind = Kind.LIST_ITEM
    return [Piece(text, kind, level if kind is Kind.HEADING else 0, bold)] if text.strip() else []


def pieces_from(texts: Iterable[str], kind: Kind = Kind.PARAGRAPH) -> list[Piece]:
    return [one for text in texts for one in piece(text, kind)]


def asides(pieces: Iterable[Piece]) -> list[Piece]:
    return [one._replace(aside=True) for one in pieces]


def running_heads(pieces: Iterable[Piece]) -> list[Piece]:
    """Each text once: first, even and odd pages and every section repeat them."""
    texts = dict.fromkeys(one.text for one in pieces if not one.text.isdigit())
    return [Piece(text, Kind.RUNNING_HEAD, aside=True) for text in texts]


def table(rows: Sequence[Sequence[TableCell | Cell]], has_header: bool = False) -> list[Piece]:
    """One piece a row. Rows that only lay out a page, as in many CVs and e-mails, give their cells' own pieces.

    `has_header` says that the table has a header, where the file does not mark its cells.
    """
    given = [[cell if isinstance(cell, TableCell) else TableCell(cell) for cell in row] for row in rows]
    if has_header and not any(cell.is_header for row in given for cell in row):
        for row in [row for row in given if sum(bool(cell.pieces) for cell in row) > 1][:1]:
            row[:] = [cell._replace(is_header=True) for cell in row]
    contents = [[one for cell in row for one in cell.pieces] for row in given]
    is_data = any(
        len(row) > 1 and all(cell.is_header or not cell.pieces for cell in row) and own
        for row, own in zip(given, contents, strict=True)
    )
    is_layout = [_is_layout(row, is_data) for row in given]
    grid = place([_grid_cell(cell, not skip) for cell in row] for row, skip in zip(given, is_layout, strict=True))
    arranged = {number: row for row in arrange(grid) for number in row.sources}
    is_one_column = all(len(row) < 2 for row in given)
    pieces: list[Piece] = []
    notes: list[Piece] = []
    for number, own in enumerate(contents):
        row = arranged.get(number)
        if row is None or row.kind is Kind.CAPTION or is_one_column:
            pieces += own
            continue
        notes += (one for one in own if one.aside)
        if number == row.sources.start:
            text = row_text(row.cells)
            pieces.append(Piece(text, row.kind, columns=row.columns, cells=unless_evident(text, row.cells)))
    return pieces + notes


def _grid_cell(cell: TableCell, with_text: bool) -> GridCell:
    own = [one for one in cell.pieces if not one.aside and with_text]
    text = " ".join(word for one in own for word in one.text.split())
    return GridCell(text, cell.column_span, cell.row_span, cell.is_header, all(one.bold for one in own), cell.continues)


def _is_layout(row: list[TableCell], is_data: bool) -> bool:
    """Under a marked header, a cell may also hold a short list."""
    if is_data and all(cell.is_header for cell in row):
        return False
    plain = (Kind.PARAGRAPH, Kind.LIST_ITEM) if is_data else (Kind.PARAGRAPH,)
    structured = any(one.kind not in plain and not one.aside for cell in row for one in cell.pieces)
    return structured or any(len(cell.pieces) > (8 if is_data else 4) for cell in row)


def with_bold_headings(pieces: list[Piece]) -> list[Piece]:
    """Many writers make a heading by making a line bold. That counts where the document has next to no real ones."""
    if sum(one.kind is Kind.HEADING for one in pieces) > 1:
        return pieces
    result = list(pieces)
    for index, (one, following) in enumerate(pairwise(pieces)):
        is_short = len(one.text) <= 80 and "\n" not in one.text and one.text[-1] not in ".,;!"
        if one.bold and one.kind is Kind.PARAGRAPH and not one.aside and is_short and not following.bold:
            result[index] = one._replace(kind=Kind.HEADING, level=2)
    return result


def with_code_joined(pieces: list[Piece]) -> list[Piece]:
    """A word processor has a paragraph for each line of a listing."""
    joined: list[Piece] = []
    for is_code, run in groupby(pieces, key=lambda one: one.kind is Kind.CODE):
        group = list(run)
        joined += [Piece("\n".join(one.text for one in group), Kind.CODE)] if is_code else group
    return joined


def by_paragraph(pieces: Iterable[Piece]) -> TextBuilder:
    """Blocks with `paragraph` locators. Paragraphs and table rows with text count, from 1."""
    builder = TextBuilder()
    index, heading = 0, ""
    for one in pieces:
        index += not one.aside
        if one.kind is Kind.HEADING:
            heading = " ".join(one.text.split())
        locator = {"paragraph_index": max(index, 1), "parent_heading": heading}
        builder.add(one.text, one.kind, "paragraph", locator, one.level, one.columns, one.cells)
    return builder


def add_by_section(builder: TextBuilder, pieces: Iterable[Piece], section: str = "") -> str:
    """Add blocks with `section` locators that name the last heading, and return the section that they end in."""
    locator: Locator = {"section": section}
    for one in pieces:
        if one.kind is Kind.HEADING:
            locator = {"section": " ".join(one.text.split())}
        builder.add(one.text, one.kind, "section", locator, one.level, one.columns, one.cells)
    return locator["section"]


def by_page(pages: list[list[Piece]]) -> TextBuilder:
    builder = TextBuilder()
    for number, pieces in enumerate(pages, 1):
        locator = {"page": number, "total_pages": len(pages)}
        for one in pieces:
            builder.add(one.text, one.kind, "page", locator, one.level, one.columns, one.cells)
    return builder
