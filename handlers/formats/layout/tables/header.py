"""Which of a table's first rows head its columns."""

import re
from collections.abc import Iterable
from itertools import takewhile

from ....text.tables import looks_like_header
from ...common.grid import MAX_HEADING_ROWS
from ..marks import WORD
from .columns import Columns
from .rows import Cell, CellRow, subdivides
from .ruling import Ruling, middle

_NAME = re.compile(r"[^\W\d_]\D{0,28}(?<![:.,])")


def texts_of(row: CellRow) -> list[str]:
    return [row[column].text for column in sorted(row)]


def set_off_rows(rows: list[CellRow]) -> int:
    """How many rows stand out as a header: by bold type, or as words above figures."""
    wordy = _leading(looks_like_header(texts_of(row)) and not _is_section(row) for row in rows)
    bold = _leading(all(cell.is_bold for cell in row.values()) and not _is_section(row) for row in rows)
    if 0 < bold < len(rows) and bold <= MAX_HEADING_ROWS:
        return _with_parts(rows, min(bold, max(wordy, 1)), wordy)
    if not wordy or any(text.endswith(":") for text in texts_of(rows[0])):
        return 0
    depth = _with_parts(rows, 1, wordy)
    while depth < min(wordy, len(rows) - 1) == wordy <= 3 and (0 not in rows[depth] or 0 not in rows[0]):
        depth += 1
    for column in rows[depth - 1].keys() | rows[0].keys():
        below = [row[column].is_figure for row in rows[depth:] if column in row]
        if sum(below) > 0.6 * len(below):
            return depth
    return 0


def ruled_off_rows(rows: list[CellRow], columns: Columns, ruling: Ruling, is_grid: bool) -> int:
    """How many rows stand above the first rule across the table, if they read as a header."""
    left, right = columns.extents[0][0], columns.extents[-1][1]
    wordy = _leading(looks_like_header(texts_of(row)) for row in rows)
    for depth in range(1, min(len(rows), MAX_HEADING_ROWS + 1)):
        upper, lower = set(rows[depth - 1].values()), set(rows[depth].values())
        top = max((cell.top for cell in upper - lower), default=0)
        bottom = min((middle(cell.lines[-1]) for cell in lower - upper), default=0)
        if any(rule.start < columns.centre(0) for rule in ruling.borders(left, right, top, bottom)):
            if is_grid:
                return _with_parts(rows, depth, wordy) if depth <= wordy and len(columns) > 2 else 0
            return depth if depth <= max(wordy, 1) and any(map(WORD.search, texts_of(rows[0]))) else 0
    return 0


def plain_rows(rows: list[CellRow], columns: Columns) -> int:
    """One, if a short name stands over each of three or more columns of words."""
    texts = texts_of(rows[0])
    full_rows = sum(2 * len(row) >= len(columns) and len(row) > 1 for row in rows)
    is_full = len(texts) == len(columns) > 2 and full_rows > max(2, 0.7 * len(rows))
    return int(is_full and all(map(_NAME.fullmatch, texts)))


def with_joined_lines(header: list[CellRow]) -> list[CellRow]:
    """As one row, if its rows are only the lines of wrapped headings."""
    if len(header) < 2 or any(cell.first < cell.last for row in header for cell in row.values()):
        return header
    if len(set(names := texts_of(header[-1]))) < len(names):
        return header
    joined: CellRow = {}
    for cell in dict.fromkeys(cell for row in header for cell in row.values()):
        joined.setdefault(cell.first, Cell([], cell.first, cell.last)).lines += cell.lines
    return [joined]


def _leading(flags: Iterable[bool]) -> int:
    return sum(takewhile(bool, flags))


def _is_section(row: CellRow) -> bool:
    return row.keys() == {0}


def _with_parts(rows: list[CellRow], depth: int, wordy: int) -> int:
    """Below a heading that spans columns come the names of these."""
    while depth < min(len(rows) - 1, MAX_HEADING_ROWS) and subdivides(rows[depth - 1], rows[depth]):
        if depth >= wordy and rows[depth].get(0) not in (None, rows[0].get(0)):
            break
        depth += 1
    return depth
