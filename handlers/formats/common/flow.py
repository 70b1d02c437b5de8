"""Running text as word processors and web pages have it, on its way to becoming blocks."""

import re
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from ...text.document import Kind, Locator, TextBuilder

CELL_SEPARATOR = " | "
MAX_SPAN = 30

_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\xad\u200b\ufeff\x00-\x08\x0e-\x1b]")
_FIGURE = re.compile(r"[-+(]?[$€£]? ?\d[\d.,:/' -]*(?:[%€)]|[eE][-+]?\d+)?")
_YEAR = re.compile(r"(?:19|20)\d\d")
_TYPED_BULLET = re.compile("[•◦▪‣●○■\uf0b7\uf0a7–-]\\s")
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_MAX_HEADING_LENGTH = 300


class Piece(NamedTuple):
    text: str
    kind: Kind = Kind.PARAGRAPH
    level: int = 0
    bold: bool = False
    aside: bool = False
    """A footnote, comment or text box: it belongs to the piece before it, but is no part of its sentences."""


Cell = list[Piece]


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


def raised(text: str) -> str:
    """Superscript figures as such, so that 10³ does not read as 103."""
    return text.translate(_RAISED) if re.fullmatch(r"\s*[-+−]?[0-9]+\s*", text) else text


def is_figure(cell: str) -> bool:
    """A number, date or amount, but not a year: years head columns."""
    return bool(_FIGURE.fullmatch(cell)) and not _YEAR.fullmatch(cell)


def looks_like_header(cells: Sequence[str]) -> bool:
    filled = [cell for cell in cells if cell]
    figures = sum(map(is_figure, filled))
    return 4 * figures < len(filled) and sum(map(len, filled)) <= 80 * len(filled)


def table(rows: list[list[Cell]], has_header: bool = False) -> list[Piece]:
    """One piece a row. Rows that only lay out a page, as in many CVs and e-mails, give their cells' own pieces."""
    rows = [row for row in rows if any(row)]
    pieces: list[Piece] = []
    notes: list[Piece] = []
    is_first = True
    for number, row in enumerate(rows):
        if _is_layout(row):
            pieces += (one for cell in row for one in cell)
            continue
        texts = _cell_texts(row)
        is_header = is_first and number + 1 < len(rows) and (has_header or _heads(row, rows[number + 1]))
        is_first = False
        while texts and not texts[-1]:
            texts.pop()
        line = " ".join(CELL_SEPARATOR.join(texts).split())
        pieces.append(Piece(line, Kind.TABLE_HEADER if is_header else Kind.TABLE_ROW))
        notes += (one for cell in row for one in cell if one.aside)
    return [one for one in pieces if one.text] + notes


def spread(cells: list[tuple[Cell, int]]) -> list[Cell]:
    """A row from its cells and how many columns each spans, so that later cells stay under their headers."""
    if len(cells) == 1:
        return [cells[0][0]]
    return [one for cell, span in cells for one in (cell, *([] for _ in range(min(span, MAX_SPAN) - 1)))]


def _cell_texts(row: list[Cell]) -> list[str]:
    return [" ".join(word for one in cell if not one.aside for word in one.text.split()) for cell in row]


def _is_layout(row: list[Cell]) -> bool:
    structured = any(one.kind is not Kind.PARAGRAPH and not one.aside for cell in row for one in cell)
    return len(row) == 1 or structured or any(len(cell) > 4 for cell in row)


def _heads(row: list[Cell], below: list[Cell]) -> bool:
    def is_bold(cells: list[Cell]) -> bool:
        return all(one.bold for cell in cells for one in cell if not one.aside)

    # Two plain columns are more often labels and their values than a header and its rows.
    return (is_bold(row) and not is_bold(below)) or (len(row) > 2 and looks_like_header(_cell_texts(row)))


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
        builder.add(one.text, one.kind, "paragraph", locator, one.level)
    return builder


def add_by_section(builder: TextBuilder, pieces: Iterable[Piece], section: str = "") -> str:
    """Add blocks with `section` locators that name the last heading, and return the section that they end in."""
    locator: Locator = {"section": section}
    for one in pieces:
        if one.kind is Kind.HEADING:
            locator = {"section": " ".join(one.text.split())}
        builder.add(one.text, one.kind, "section", locator, one.level)
    return locator["section"]


def by_page(pages: list[list[Piece]]) -> TextBuilder:
    builder = TextBuilder()
    for number, pieces in enumerate(pages, 1):
        locator = {"page": number, "total_pages": len(pages)}
        for one in pieces:
            builder.add(one.text, one.kind, "page", locator, one.level)
    return builder
