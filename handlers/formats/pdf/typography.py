"""Respells a page's lines to say what their typography says: strikes, fractions, roots, raised and lowered text."""

from collections import defaultdict
from functools import cached_property

from ..layout.characters import RIGHT_TO_LEFT, clean
from ..layout.hyphenation import Joiner
from ..layout.model import Frame, Line
from .drawings import Area, Drawings
from .formulas import Formulas
from .right_to_left import in_logical_order
from .scripts import Scripts
from .spelling import Spelling, Stretch
from .stretches import Gauge, edge_figures, stretches_of
from .strikes import Coverage
from .textpage import TextPage


class Typography:
    """Works on each direction of text by itself, by its quarter turns."""

    def __init__(self, spelling: Spelling, page: TextPage, frame: Frame) -> None:
        self._spelling, self._page, self._text = spelling, page, spelling.text
        self._figures = edge_figures(self._text)
        self._gauges = [Gauge(page, frame, turns) for turns in range(4)]
        self._stretches: dict[int, list[Stretch]] = defaultdict(list)
        self._unordered: dict[int, list[Stretch]] = defaultdict(list)

    @cached_property
    def is_right_to_left(self) -> bool:
        return 2 * len(RIGHT_TO_LEFT.findall(self._text)) > sum(map(str.isalpha, self._text))

    def gauge(self, turns: int) -> Gauge:
        return self._gauges[turns]

    def add(self, line: Stretch, turns: int, is_drawn_at_once: bool, has_right_to_left: bool) -> None:
        """Lines come in the order of drawing."""
        if has_right_to_left:  # its first and last characters may stand anywhere in it
            line.left, line.right = float("-inf"), float("inf")
            self._unordered[turns].append(line)
        else:
            self._stretches[turns] += stretches_of(
                line, is_drawn_at_once, self._text, self._gauges[turns], self._figures
            )

    def spell(self, drawings: Drawings, struck: list[Area]) -> None:
        """`struck` is what annotations strike out."""
        scripts = Scripts(self._spelling, self._page)
        for turns in self._stretches.keys() | self._unordered.keys():
            stretches, bars = self._stretches[turns], drawings.bars(turns)
            if bars or struck:
                coverage = self._coverage(turns)
                for area in struck:
                    self._spelling.strike(coverage.within(area))
                others = (
                    Formulas(stretches, self._spelling, scripts, self._gauges[turns]).spell(bars) if stretches else bars
                )
                for bar in others:
                    self._spelling.strike(coverage.struck_by(bar))
            scripts.spell(stretches)

    def text_within(self, areas: list[Area]) -> str:
        """Once the page is spelled."""
        lines = []
        for area in areas:
            for turns, coverage in self._coverages.items():
                if indices := coverage.within(area):
                    lines += [Line(text, 0, 0, 0, 0) for text in self._texts(indices, turns) if text]
        return Joiner([self._text]).join(lines) if lines else ""

    def _texts(self, indices: list[int], turns: int) -> list[str]:
        if any(RIGHT_TO_LEFT.match(self._text, index) for index in indices):
            return [in_logical_order(indices, self._spelling, self._gauges[turns], self.is_right_to_left)]
        # An area may take in two cells or columns, and not what was drawn between them.
        bounds = [[indices[0], indices[0]]]
        for index in indices:
            if self._spelling.plain(bounds[-1][1], index).strip():
                bounds.append([index, index])
            bounds[-1][1] = index + 1
        texts = (self._spelling.spelled(start, end) for start, end in bounds)
        return [clean(part) for text in texts for part in text.replace("\ufffe", "-\n").split("\n")]

    @cached_property
    def _coverages(self) -> dict[int, Coverage]:
        return {turns: self._coverage(turns) for turns in self._stretches.keys() | self._unordered.keys()}

    def _coverage(self, turns: int) -> Coverage:
        return Coverage(self._stretches[turns] + self._unordered[turns], self._text, self._gauges[turns])
