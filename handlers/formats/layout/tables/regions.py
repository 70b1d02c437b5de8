"""Where a page may have tables: stretches in which text stands side by side, again and again, around the same gutters.

Programs draw a table cell by cell, and columns of prose one after the other. That tells a table from text beside it.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from operator import attrgetter

from ....text.tables import is_figure
from ..marks import CAPTION, MARKER
from ..model import GAP, Line, similar
from .ruling import Ruling, middle

_BASE, _LEFT, _RIGHT, _BOTTOM = map(attrgetter, ("base", "left", "right", "bottom"))
_MAX_CELL_HEIGHT = 25  # ems
_MAX_ROW_GAP = 3.7  # ems from one baseline to the next, where no frame holds the rows together
_SHORT = 25  # characters
_MAX_OPEN = 6  # tables side by side

TextLine = list[Line]
"""The pieces on one baseline, from left to right."""
Extent = tuple[float, float]


@dataclass(slots=True)
class _Strip:
    """Pieces that stand beside each other: a row, or most of one."""

    pieces: list[Line]
    gutters: list[Extent]
    left: float
    right: float
    top: float
    bottom: float


def text_lines(pieces: Iterable[Line]) -> list[TextLine]:
    return list(_lines_downward(sorted(pieces, key=_BASE)))


def _lines_downward(by_height: list[Line]) -> Iterator[TextLine]:
    line: TextLine = []
    for piece in by_height:
        if line and piece.base - line[0].base > 0.35 * piece.size:
            yield sorted(line, key=_LEFT)
            line = []
        line.append(piece)
    if line:
        yield sorted(line, key=_LEFT)


def find_regions(pieces: list[Line], ruling: Ruling) -> Iterator[list[TextLine]]:
    """`pieces` come in the order of drawing."""
    strips = list(_drawn_strips(pieces, ruling))
    columns = list(_columns_of_figures(pieces))
    if not strips and not columns:
        return
    page = _Page(sorted(pieces, key=_BASE), ruling)
    for column in columns:
        strips += page.strips_through(column, pieces)
    regions: list[list[_Strip]] = []
    for strip in sorted(strips, key=attrgetter("top")):
        region = next((one for one in regions[: -_MAX_OPEN - 1 : -1] if page.goes_on(one, strip)), None)
        if region is None:
            regions.append(region := [])
        region.append(strip)
    for region in regions:
        yield page.lines_of(region)


def _strip(cells: list[list[Line]]) -> _Strip:
    extents = [(min(map(_LEFT, cell)), max(map(_RIGHT, cell))) for cell in cells]
    pieces = [piece for cell in cells for piece in cell]
    bases = [piece.base for piece in pieces]
    gutters = [(one[1], other[0]) for one, other in pairwise(extents)]
    return _Strip(pieces, gutters, extents[0][0], extents[-1][1], min(bases), max(bases))


def _drawn_strips(pieces: list[Line], ruling: Ruling) -> Iterator[_Strip]:
    cells: list[list[Line]] = []
    for last, piece in pairwise(pieces):
        if not cells and piece.left <= last.right:  # as in all running text
            continue
        size, drop = piece.size, piece.base - last.base
        if piece.left > last.right and -_MAX_CELL_HEIGHT * size < drop < 2.5 * size:
            cells = cells or [[last]]
            if (
                piece.left - last.right > GAP * size
                or drop < -0.5 * size
                or ruling.down(last.right, piece.left, middle(piece))
            ):
                cells.append([piece])
                continue
            if drop < 0.5 * size:
                cells[-1].append(piece)
                continue
        elif len(cells) > 1 and 0.5 * size < drop < 1.65 * size and piece.left > max(one.right for one in cells[-2]):
            cells[-1].append(piece)
            continue
        if len(cells) > 1 and not _is_column_break(cells):
            yield _strip(cells)
        cells = []
    if len(cells) > 1 and not _is_column_break(cells):
        yield _strip(cells)


def _is_column_break(cells: list[list[Line]]) -> bool:
    """Whether the step to the right only leads to the top of the next column of prose."""
    return len(cells) == 2 and cells[0][0].base - cells[1][0].base > 8 * cells[1][0].size


def _columns_of_figures(pieces: list[Line]) -> Iterator[list[Line]]:
    """Those that are drawn from top to bottom, apart from their rows, as OCR and forms have them."""
    runs: list[list[Line]] = []
    for piece in pieces:
        if len(piece.text) >= _SHORT:
            continue
        last = runs[-1][-1] if runs else piece
        is_below = piece.order == last.order + 1 and piece.base > last.base + 0.5 * last.size
        if not (is_below and piece.left < last.right + piece.size and piece.right > last.left - 3 * piece.size):
            runs.append([])
        runs[-1].append(piece)
    return (run for run in runs if len(run) > 2 and sum(is_figure(one.text) for one in run) > 0.6 * len(run))


class _Page:
    def __init__(self, by_height: list[Line], ruling: Ruling) -> None:
        self._pieces, self._bases, self._ruling = by_height, list(map(_BASE, by_height)), ruling

    def strips_through(self, column: list[Line], drawn: list[Line]) -> list[_Strip]:
        strips = []
        for figure in column:
            level = self._between(figure.base - 0.35 * figure.size, figure.base + 0.35 * figure.size)
            row = [piece for piece in level if similar(piece.size, figure.size) and not _is_in_prose(piece, drawn)]
            row.sort(key=_LEFT)
            if len(row) > 1 and all(other.left > one.right for one, other in pairwise(row)):
                strips.append(_strip([[piece] for piece in row]))
        return strips if len(strips) >= 0.75 * len(column) else []

    def goes_on(self, region: list[_Strip], strip: _Strip) -> bool:
        """Whether a strip belongs to the table above it."""
        recent, size = region[-4:], strip.pieces[0].size
        left, right, bottom = min(map(_LEFT, recent)), max(map(_RIGHT, recent)), max(map(_BOTTOM, recent))
        if strip.right < left or strip.left > right:
            return strip.top - bottom < 1.5 * size and len(region) < 3 and _have_neighbours(region[-1], strip)
        if strip.top <= bottom:
            return True
        left, right = min(left, strip.left), max(right, strip.right)
        between = self._between(bottom + 0.3 * size, strip.top - 0.3 * size, left, right)
        if any(CAPTION.match(piece.text) for piece in between):
            return False
        if self._ruling.down(left - 3 * size, right, bottom - 0.3 * size, strip.top - 0.3 * size) and len(between) < 40:
            return True
        heights = [bottom, *(piece.base for piece in between), strip.top]
        if any(other - one > _MAX_ROW_GAP * size for one, other in pairwise(heights)):
            return False
        gutters = ((a, b, c, d) for one in recent for a, b in one.gutters for c, d in strip.gutters)
        shared = ((max(a, c), min(b, d)) for a, b, c, d in gutters if a < d and c < b)
        if not between:
            return strip.top - bottom < 2.5 * size or any(shared)
        if not (shared := list(shared)):
            return False
        crossing = [piece for piece in between if any(piece.left < a and piece.right > b for a, b in shared)]
        is_prose = any(piece.right - piece.left > 0.7 * (right - left) or piece.size > 1.2 * size for piece in crossing)
        return len(crossing) < 2 and not is_prose

    def lines_of(self, region: list[_Strip]) -> list[TextLine]:
        """With what stands between its rows, and the lines of its first and last cells that stick out."""
        size = region[0].pieces[0].size
        left, right = min(map(_LEFT, region)), max(map(_RIGHT, region))
        top, bottom = region[0].top, max(map(_BOTTOM, region))
        lines = text_lines(self._between(top - 0.35 * size, bottom + 0.35 * size, left, right))
        for line in text_lines(self._between(top - 6 * size, top - 0.36 * size, left, right))[::-1]:
            if not lines or not self._is_top_of(line, lines, region[0], (left, right)):
                break
            lines.insert(0, line)
        gutters = max(region[-6:], key=lambda strip: len(strip.gutters)).gutters
        for line in _lines_downward(self._between(bottom + 0.36 * size, bottom + _MAX_CELL_HEIGHT * size, left, right)):
            if not lines or not self._is_foot_of(line, lines[-1], gutters, (left, right)):
                break
            lines.append(line)
        return lines

    def _is_top_of(self, line: TextLine, lines: list[TextLine], first: _Strip, extent: Extent) -> bool:
        piece, below, (left, right) = line[0], lines[0][0], extent
        rise = (below.base - piece.base) / below.size
        if (
            len(line) > 1
            or CAPTION.match(piece.text)
            or not similar(piece.size, below.size)
            or piece.left < left - 2 * piece.size
        ):
            return False
        if self._ruling.down(left, right, middle(piece), middle(below)):
            return True
        if any(rule.start < left + piece.size for rule in self._ruling.borders(left, right, piece.base, middle(below))):
            return False
        if piece.left < first.gutters[0][0] and first.left < left + 2 * piece.size:
            rest = first.pieces[0]  # of the first cell, if that wraps
            is_before = piece.order == rest.order - 1 and piece.font == rest.font and not piece.text.endswith(":")
            return is_before and rise < 1.3 and piece.right < first.gutters[0][1]
        is_centred = abs(piece.left + piece.right - left - right) < 2 * piece.size
        is_ruled = bool(self._ruling.borders(left, right, piece.base - 2 * piece.size, piece.base))
        return rise < 2.3 and (is_ruled or (not is_centred and piece.font == below.font))

    def _is_foot_of(self, line: TextLine, above: TextLine, gutters: list[Extent], extent: Extent) -> bool:
        piece, last, (left, right) = line[0], above[0], extent
        if self._ruling.down(left, right, middle(last), middle(piece)):
            return True
        if piece.base - last.base > 1.5 * last.size or piece.size > 1.06 * last.size or MARKER.fullmatch(piece.text):
            return False
        if piece.left < left - piece.size or any(one.left < a and one.right > b for one in line for a, b in gutters):
            return False
        if self._ruling.borders(left, right, last.base, middle(piece)):
            return False
        return piece.left > gutters[0][0] or piece.text[0].islower()

    def _between(self, top: float, bottom: float, left: float = -1e9, right: float = 1e9) -> list[Line]:
        level = self._pieces[bisect_left(self._bases, top) : bisect_right(self._bases, bottom)]
        return [piece for piece in level if piece.right > left and piece.left < right]


def _have_neighbours(one: _Strip, other: _Strip) -> bool:
    return one.pieces[-1].order + 1 == other.pieces[0].order and other.right < one.left


def _is_in_prose(piece: Line, drawn: list[Line]) -> bool:
    around = drawn[max(piece.order - 1, 0) : piece.order + 2]
    return any(
        len(one.text) > 35
        and other.text[0].islower()
        and 0 < other.base - one.base < 1.6 * one.size
        and abs(one.left - other.left) < 2 * one.size
        and len(one.text) + len(other.text) > 80
        for one, other in pairwise(around)
    )
