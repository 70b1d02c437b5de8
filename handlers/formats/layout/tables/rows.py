"""A table's rows: which of its lines are one wrapped cell, and which cells stand beside each other."""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import pairwise

from ....text.tables import is_figure
from ...common.grid import MAX_HEADING_ROWS
from ..model import Line
from .columns import Columns
from .regions import text_lines
from .ruling import Ruling, middle

_MAX_LEADING = 1.65  # ems


@dataclass(slots=True, eq=False)
class Cell:
    lines: list[Line]
    first: int
    last: int
    """Its columns."""

    @property
    def top(self) -> float:
        return self.lines[0].base

    @property
    def bottom(self) -> float:
        return self.lines[-1].base

    @property
    def text(self) -> str:
        return self.lines[0].text if len(self.lines) == 1 else " ".join([line.text for line in self.lines])

    @property
    def is_figure(self) -> bool:
        return is_figure(self.lines[-1].text)

    @property
    def is_bold(self) -> bool:
        return self.lines[0].font.bold and all(line.font.bold for line in self.lines)


CellRow = dict[int, Cell]
"""By their first column. A cell that is merged down stands in each of its rows."""


def find_rows(parts: list[Cell], columns: Columns, ruling: Ruling) -> tuple[list[CellRow], bool]:
    """From cells of one line each, in the order of drawing. Also says whether rules part all the rows."""
    bands = _Bands(parts, columns, ruling)
    rows = _as_drawn([Cell(list(part.lines), part.first, part.last) for part in parts], columns, bands)
    rows = _with_wrapped_lines(sorted(rows, key=_top), columns, bands)
    if bands.part(rows):
        return bands.rows(parts), True
    _merge_down(rows, bands)
    return rows, False


def subdivides(upper: CellRow, lower: CellRow) -> bool:
    """Whether several cells stand below one heading."""
    spans = (range(cell.first, cell.last + 1) for cell in upper.values())
    return any(sum(column in span for column in lower) > 1 for span in spans)


def _top(row: CellRow) -> float:
    return min([cell.lines[0].base for cell in row.values()])


class _Bands:
    """The spaces between a table's horizontal rules."""

    def __init__(self, parts: list[Cell], columns: Columns, ruling: Ruling) -> None:
        heights = [middle(part.lines[0]) for part in parts]
        self._columns, self._ruling = columns, ruling
        self._extent = columns.extents[0][0], columns.extents[-1][1]
        self._heights: list[float] = []
        for rule in ruling.borders(*self._extent, min(heights), max(heights)):
            if not self._heights or rule.at - self._heights[-1] > 4:
                self._heights.append(rule.at)

    def of(self, line: Line) -> int:
        return bisect_left(self._heights, middle(line))

    def parts(self, band: int, column: int) -> bool:
        """Whether the rule below a band runs through a column."""
        height, x = self._heights[band], self._columns.centre(column)
        rules = self._ruling.across(height - 1, height + 4)
        drawn = [rule for rule in rules if not rule.is_edge]
        return any(rule.start <= x <= rule.end for rule in drawn or rules)

    def lies_between(self, upper: Cell, lower: Cell) -> bool:
        return any(self.parts(band, lower.first) for band in range(self.of(upper.lines[-1]), self.of(lower.lines[0])))

    def part(self, rows: list[CellRow]) -> bool:
        """Whether each band is one row, as against a group of rows."""
        if not self._heights:
            return False
        inside: list[list[CellRow]] = [[] for _ in range(len(self._heights) + 1)]
        for row in rows:
            inside[self.of(min((cell.lines[0] for cell in row.values()), key=middle))].append(row)
        for upper, lower in pairwise(rows[:MAX_HEADING_ROWS]):
            if upper.keys() != {0} and subdivides(upper, lower) and [lower] not in inside:
                return False
        crowded = 0
        for band in inside:
            figures = [column for row in band for column, cell in row.items() if cell.is_figure and column]
            is_full = sum(0 in row and len(row) > 1 for row in band) > 1
            if len(figures) - len(set(figures)) > 0 and is_full:
                return False
            crowded += is_full or len(figures) > len(set(figures))
        left, right = self._extent
        is_grid = len(self._heights) > 2 and bool(
            self._ruling.down(left, right, self._heights[1], self._heights[2] - 2)
        )
        return is_grid or (len(inside) > 2 and 4 * crowded < len(inside)) or (len(rows) == 2 == len(inside))

    def rows(self, parts: list[Cell]) -> list[CellRow]:
        boxes: dict[tuple[int, int, int], list[Cell]] = {}  # by column, and by first and last band
        for part in sorted(parts, key=lambda part: part.top):
            top = bottom = band = self.of(part.lines[0])
            while top and not self.parts(top - 1, part.first):
                top -= 1
            while bottom < len(self._heights) and not self.parts(bottom, part.first):
                bottom += 1
            cells = boxes.setdefault((part.first, top, bottom), [])
            if cells and (self.of(cells[-1].lines[-1]) == band or _is_next_line(cells[-1], part, self)):
                cells[-1].lines += part.lines
                cells[-1].last = max(cells[-1].last, part.last)
            else:
                cells.append(part)
        rows: list[CellRow] = [{} for _ in range(len(self._heights) + 1)]
        for (column, top, bottom), cells in boxes.items():
            for cell in cells:
                # Where no rule parts several labels, nothing shows which rows each stands for.
                own = self.of(cell.lines[0]), self.of(cell.lines[-1])
                first, last = own if len(cells) > 1 else (top, bottom)
                for row in rows[first : last + 1]:
                    row[column] = cell
        return [row for row in rows if row]


def _as_drawn(parts: list[Cell], columns: Columns, bands: _Bands) -> list[CellRow]:
    """Most programs finish one cell before they begin the next, and one row before the next."""
    stacked = sum(one.is_figure and other.is_figure for one, other in pairwise(parts) if one.first == other.first)
    if stacked and 2 * stacked > sum(other.top < one.top + 0.5 * one.lines[0].size for one, other in pairwise(parts)):
        by_line = {id(part.lines[0]): part for part in parts}
        lines = text_lines(part.lines[0] for part in parts)
        parts = [by_line[id(piece)] for line in lines for piece in line]
    rows: list[CellRow] = []
    cell: Cell | None = None
    for index, part in enumerate(parts):
        if cell and part.first > cell.last and _is_beside(part, rows[-1]):
            rows[-1][part.first] = cell = part
        elif (
            cell
            and _is_next_line(cell, part, bands)
            and (len(rows[-1]) > 1 or _is_tall(parts, index) or _wraps(cell, part, columns))
        ):
            cell.lines += part.lines
        else:
            rows.append({part.first: (cell := part)})
    return rows


def _is_beside(part: Cell, row: CellRow) -> bool:
    line = part.lines[0]
    return any(line.base < cell.lines[-1].base + 0.8 * line.size for cell in row.values())


def _is_next_line(cell: Cell, part: Cell, bands: _Bands) -> bool:
    above, line = cell.lines[-1], part.lines[0]
    return (
        (cell.first, cell.last) == (part.first, part.last)
        and 0.5 < (line.base - above.base) / line.size < _MAX_LEADING
        and not (cell.is_figure and part.is_figure)
        and not bands.lies_between(cell, part)
    )


def _is_tall(parts: list[Cell], index: int) -> bool:
    """Whether the next cell begins higher up than this line, which so cannot begin a row."""
    part = parts[index]
    following = next((other for other in parts[index + 1 : index + 30] if other.first != part.first), None)
    return bool(following and following.first > part.first and following.top < part.top - 0.3 * part.lines[0].size)


def _wraps(cell: Cell, part: Cell, columns: Columns) -> bool:
    """Whether a line reads as the rest of the cell above it, which had no room for its first word."""
    above, line = cell.lines[-1], part.lines[0]
    if above.font.bold != line.font.bold or cell.is_figure:
        return False
    left, right = columns.extents[cell.first][0], columns.extents[cell.last][1]
    word = (len(line.text.partition(" ")[0]) + 1) * (line.right - line.left) / len(line.text)
    is_full = above.right - above.left + word > right - left
    if line.text[0].islower() and not above.text[0].islower():
        return True
    return is_full and (
        above.text[-1] in ",-&/"
        or line.text[0] in "(&"
        or (above.text.count(" ") > 1 and abs(line.left - above.left) < 0.3 * line.size)
    )


def _with_wrapped_lines(rows: list[CellRow], columns: Columns, bands: _Bands) -> list[CellRow]:
    """Joins rows that were drawn line by line."""
    pitches = [
        (_top(other) - max(cell.bottom for cell in one.values())) / next(iter(other.values())).lines[0].size
        for one, other in pairwise(rows)
    ]
    ordinary = sorted(pitch for pitch in pitches[1:] if pitch > 0.8) or [0.0]
    tight = 1.13 * ordinary[0] + 0.05
    is_spaced = tight < _MAX_LEADING + 0.2 and sum(pitch > tight for pitch in ordinary) >= max(
        0.2 * len(ordinary), 1 + (len(ordinary) > 3)
    )
    is_cellwise = any(
        len(row) > 1
        and any(
            len(cell.lines) > 1 and cell.bottom > row[max(row)].top for column, cell in row.items() if column < max(row)
        )
        for row in rows[1:]
    )
    joined = rows[:1]
    for row, pitch in zip(rows[1:], pitches, strict=True):
        above = joined[-1]
        pairs = [(above[column], cell) for column, cell in row.items() if column in above]
        is_ruled_off = bands.of(next(iter(row.values())).lines[0]) != bands.of(above[max(above)].lines[-1])
        if pitch < 0.8 and not pairs and not is_cellwise:
            goes_on = True
        elif is_ruled_off or pitch > _MAX_LEADING or not all(_is_next_line(*pair, bands) for pair in pairs):
            goes_on = False
        elif is_cellwise:
            is_lone = len(row) == len(pairs) == 1 and 0 not in row
            goes_on = is_lone and not pairs[0][1].is_figure and 0.8 < pitch < tight
        else:
            goes_on = _continues(above, row, pairs, columns, is_spaced and pitch < tight, is_spaced)
        if not goes_on:
            joined.append(row)
            continue
        for column, cell in row.items():
            if above.setdefault(column, cell) is not cell:
                above[column].lines += cell.lines
    return joined


def _continues(
    above: CellRow, row: CellRow, pairs: list[tuple[Cell, Cell]], columns: Columns, is_close: bool, is_spaced: bool
) -> bool:
    """`is_spaced` says that the table's rows stand further apart than its lines, and `is_close` that these do not."""
    if not pairs or any(one.is_bold != other.is_bold for one, other in pairs):
        return False
    has_figures = any(cell.is_figure for cell in row.values())
    all_wrap = all(_wraps(one, other, columns) for one, other in pairs)
    if is_close:
        return all_wrap or 0 not in row or 0 not in above or (len(row) < len(above) and not has_figures)
    if is_spaced:
        return False
    if has_figures:  # An amount stands on the last line of its entry.
        return 0 not in row and not any(cell.is_figure for column, cell in above.items() if column) and len(pairs) == 1
    if 0 in row:
        return len(row) < len(above) and all_wrap and any(other.lines[0].text[0].islower() for _, other in pairs)
    return len(pairs) == len(row) and (len(row) == 1 or all_wrap)


def _stands_lower(cell: Cell, row: CellRow) -> bool:
    """Than all that follows it in its row, or, as the last cell, than all others."""
    others = [other for other in row.values() if other.first > cell.first] or [c for c in row.values() if c is not cell]
    return cell.top > max(other.bottom for other in others) + 0.3 * cell.lines[0].size


def _merge_down(rows: list[CellRow], bands: _Bands) -> None:
    """A label stands for the rows around it if it is centred on them, or is the only one between two rules."""
    reaching: dict[int, tuple[Cell, float]] = {}
    for row in rows:
        own, top = dict(row), _top(row)
        size = next(iter(own.values())).lines[0].size
        for column, (cell, reach) in list(reaching.items()):
            if column in own or top > reach + 0.4 * size:
                del reaching[column]
            else:
                row[column] = cell
        bottom = min([cell.bottom for cell in own.values()])
        for column, cell in own.items() if len(own) > 1 else ():
            rise = cell.top - top if cell.top > bottom + 0.3 * size and _stands_lower(cell, own) else 0
            reaching[column] = cell, cell.bottom + rise
    groups: dict[int, list[CellRow]] = {}
    for row in rows:
        groups.setdefault(bands.of(row[max(row)].lines[0]), []).append(row)
    labels = [{row[0] for row in group if 0 in row} for group in groups.values()]
    if len(groups) > 2 and all(len(found) == 1 for found in labels[1:]):
        for group, found in list(zip(groups.values(), labels, strict=True))[1:]:
            for row in group:
                row[0] = next(iter(found))
