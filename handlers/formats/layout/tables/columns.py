"""A table's columns, from the white space that runs down through its lines and from its vertical rules."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from dataclasses import dataclass, field
from itertools import groupby, pairwise
from operator import itemgetter

from ....text.tables import is_figure
from ..marks import BULLET
from ..model import GAP, Line
from .regions import Extent, TextLine
from .ruling import Ruling, middle

_CURRENCY = re.compile(r"[$€£¥]|EUR|USD|GBP|CHF")


@dataclass(slots=True)
class _Column:
    pieces: list[Line] = field(default_factory=list)
    lines: set[int] = field(default_factory=set)
    is_ruled: bool = False
    """Whether a rule stands to its left."""


class Columns:
    def __init__(self, extents: list[Extent]) -> None:
        self.extents = extents
        self._edges = [(one[1] + other[0]) / 2 for one, other in pairwise(extents)]

    def __len__(self) -> int:
        return len(self.extents)

    def at(self, x: float) -> int:
        return bisect_left(self._edges, x)

    def centre(self, first: int, last: int | None = None) -> float:
        return (self.extents[first][0] + self.extents[first if last is None else last][1]) / 2

    def under(self, piece: Line) -> tuple[int, int]:
        """The first and last column whose text a piece overlaps, or else the nearest."""
        first, last = bisect_left(self._edges, piece.left), bisect_left(self._edges, piece.right)
        first += piece.left >= self.extents[first][1]
        last -= piece.right <= self.extents[last][0]
        if first > last:
            first = last = self.at((piece.left + piece.right) / 2)
        return first, last

    def continuing(self, earlier: list[Extent], lines: list[TextLine]) -> "Columns | None":
        """The columns of these lines, if they go on in those of the page before. Some may be empty on this page."""
        if 2 * max(map(len, lines)) <= len(earlier) and len(lines) < 3:  # a running head
            return None
        for shift in (0, self.extents[0][0] - earlier[0][0]):  # Facing pages have other margins.
            known = Columns([(left + shift, right + shift) for left, right in earlier])
            if known.fit(lines):
                return self if len(self) == len(known) else known
        return None

    def fit(self, lines: list[TextLine]) -> bool:
        pieces = misfits = 0
        for line in lines:
            places = [self.under(piece) for piece in line]
            misfits += sum(
                here == there and other.left - one.right > 2 * GAP * one.size and not _CURRENCY.fullmatch(one.text)
                for (one, here), (other, there) in pairwise(zip(line, places, strict=True))
            )
            for piece, (first, last) in zip(line, places, strict=True) if len(line) > 1 else ():
                left, right = self.extents[first]
                is_inside = piece.left < right and piece.right > left
                is_flush = min(abs(piece.left - left), abs(piece.right - right)) < 0.5 * piece.size
                is_within = piece.left > left - piece.size and piece.right < right + piece.size
                is_centred = abs(piece.left + piece.right - left - right) < piece.size
                pieces += 1
                misfits += first < last or not (is_inside and (is_flush or is_within or is_centred))
        return misfits < 0.15 * pieces


def find_columns(lines: list[TextLine], ruling: Ruling) -> Columns:
    """The first line is the lowest of the header, if there is one."""
    left, right = min(line[0].left for line in lines), max(line[-1].right for line in lines)
    rules = Counter(
        round(rule.at)
        for line in lines
        for rule in ruling.down(left, right, middle(line[0]))
        if not any(piece.left + 2 < rule.at < piece.right - 2 for piece in line)
    )
    ruled = [x for x, count in rules.items() if 3 * count >= len(lines)]
    edges = sorted(map(float, ruled))
    clear = None
    for _ in range(2):  # What spans one gutter may hide another.
        before, clear = clear, [_between_edges(line, edges) for line in lines]
        if clear != before:
            edges += (x for a, x, b in _gutters(clear) if not any(a - 1 <= edge <= b + 1 for edge in edges))
            edges.sort()
    columns = [_Column(is_ruled=bool(index) and edges[index - 1] in ruled) for index in range(len(edges) + 1)]
    for number, line in enumerate(lines):
        for piece in line:
            if (index := bisect_right(edges, piece.left + 1)) >= bisect_left(edges, piece.right - 1):
                columns[index].pieces.append(piece)
                columns[index].lines.add(number)
    merged = _without_false_gutters(columns)
    return Columns([(min([p.left for p in one.pieces]), max([p.right for p in one.pieces])) for one in merged])


def _between_edges(line: TextLine, edges: list[float]) -> TextLine:
    """The pieces that cross none of them."""
    return [piece for piece in line if bisect_right(edges, piece.left + 1) >= bisect_left(edges, piece.right - 1)]


def _gutters(lines: list[TextLine]) -> list[tuple[float, float, float]]:
    """Where many lines have a gap and few have text, each as its left end, its middle and its right end."""
    steps: list[tuple[float, int, int]] = []
    for line in lines:
        for piece in line:
            steps += (piece.left, 0, 1), (piece.right, 0, -1)
        for one, other in pairwise(line):
            if other.left > one.right:
                kind = 1 if other.left - one.right > GAP * other.size else 2
                steps += (one.right, kind, 1), (other.left, kind, -1)
    steps.sort(key=itemgetter(0))
    counts = [0, 0, 0]
    stretches: list[tuple[int, float, float]] = []  # how many lines have text there, or -1 if it is no gutter
    for (x, kind, change), (end, _, _) in pairwise(steps):
        counts[kind] += change
        if end - x > 0.05:
            text, wide, narrow = counts
            is_gap = wide > 0 or narrow >= max(3, 0.5 * len(lines))
            stretches.append(
                (text if is_gap and 2 * text < wide + narrow + (text > 0) - (wide < 2 and text > 0) else -1, x, end)
            )
    gutters = []
    for is_gutter, group in groupby(stretches, lambda stretch: stretch[0] >= 0):
        if not is_gutter:
            continue
        run = list(group)
        least = min(text for text, _, _ in run)
        lows = [list(low) for text, low in groupby(run, itemgetter(0)) if text == least]
        found = [(low[0][1], (low[0][1] + low[-1][2]) / 2, low[-1][2]) for low in lows if low[-1][2] - low[0][1] > 1.5]
        gutters += found if least == 0 else sorted(found, key=lambda one: one[0] - one[2])[:1]
    return gutters


def _without_false_gutters(found: list[_Column]) -> list[_Column]:
    """A heading may be set flush left and its amounts flush right, so that white space runs down between them."""
    columns: list[_Column] = []
    is_ruled = False
    for column in found:
        is_ruled = is_ruled or column.is_ruled
        if column.pieces:
            column.is_ruled, is_ruled = is_ruled, False
            columns.append(column)
    for belongs in (
        _is_sign_before,
        _is_one_phrase,
        _is_heading_of_figures,
        _is_heading_beside,
        _is_indented,
        _is_stray,
    ):
        index = 1
        while index < len(columns):
            one, other = columns[index - 1 : index + 1]
            if not other.is_ruled and belongs(one, other):
                one.pieces += other.pieces
                one.lines |= columns.pop(index).lines
            else:
                index += 1
    return columns


def _is_sign_before(one: _Column, other: _Column) -> bool:
    """Accountants set the currency at the left edge of a cell. A cell may also hold a list."""
    signs = sum(bool(_CURRENCY.fullmatch(p.text) or BULLET.fullmatch(p.text)) for p in one.pieces if len(p.text) < 4)
    return (
        signs > 0
        and signs >= len(one.pieces) - (0 in one.lines - other.lines)
        and not (0 in one.lines and 0 in other.lines and signs < len(one.pieces))
    )


def _is_one_phrase(one: _Column, other: _Column) -> bool:
    """A narrow gap parts columns only if other lines have text on both sides of it."""
    orders = [{piece.order for piece in column.pieces} for column in (one, other)]
    fewer, more = sorted(orders, key=len)
    return len(fewer) == 1 and fewer <= more


def _is_heading_of_figures(one: _Column, other: _Column) -> bool:
    return (
        one.lines == {0}
        and 0 not in other.lines
        and 2 * sum(is_figure(p.text) for p in other.pieces) > len(other.pieces)
    )


def _is_heading_beside(one: _Column, other: _Column) -> bool:
    return (one.lines == {0} and 0 not in other.lines) or (other.lines == {0} and 0 not in one.lines)


def _is_indented(one: _Column, other: _Column) -> bool:
    """Short entries that are centred or indented leave white space too."""
    return not one.lines & other.lines and 0 not in other.lines and min(len(one.lines), len(other.lines)) < 3


def _is_stray(one: _Column, other: _Column) -> bool:
    """A wide space in one cell of a long column makes no column."""
    return len(other.lines) == 1 and 0 not in other.lines and 0 in one.lines and len(one.lines) > 3
