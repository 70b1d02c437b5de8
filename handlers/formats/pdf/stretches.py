"""Parts a line wherever its baseline jumps. Few lines have a jump, so the cheap tests come first."""

import re
from bisect import bisect_left
from collections.abc import Iterator
from itertools import accumulate, groupby, islice, pairwise
from operator import sub

from ..layout.model import Frame
from .spelling import BLANK, SHIFTED, Stretch
from .textpage import TextPage

ROOT_SIGNS = "√∛∜"
_UNPLACED = BLANK + SHIFTED
# Whatever is raised or lowered has the end of one of these: a figure, a sign, or a word.
_PROBES = re.compile(rf"[{_UNPLACED},.]*+(?:[0-9]|.[a-zß-ÿ]*+)")
_ROOT_SIGN = re.compile(f"[{ROOT_SIGNS}]")
# A font may have raised and lowered figures of its own, which PDFium reports in full size on the baseline.
_EDGE_FIGURE = re.compile(r"[0-9](?:(?<=[^\s.].)(?![0-9])|(?<=\D\..)|(?<![^\n].))")
_SIDES = (("left", "right"), ("bottom", "top"), ("right", "left"), ("top", "bottom"))
_JUMP = 0.3  # points


class Gauge:
    """Measures the characters that run in one direction, as one sees them who has turned the page to read them."""

    def __init__(self, page: TextPage, frame: Frame, turns: int) -> None:
        self.page, self.frame, self.turns = page, frame, turns

    def origin(self, index: int) -> tuple[float, float]:
        return self.frame.upright(*self.page.origin(index), self.turns)

    def level(self, base: float) -> float:
        """A baseline's height as `TextPage.heights` gives it."""
        frame = self.frame
        return (frame.top - base, frame.left + base, frame.bottom + base, frame.right - base)[self.turns]

    def base(self, level: float) -> float:
        """The reverse of `level`."""
        return self.frame.upright(level, level, self.turns)[1]

    def extent(self, index: int) -> tuple[float, float]:
        """Where a character begins and ends along the line."""
        box, frame, turns = self.page.loose_box(index), self.frame, self.turns
        if turns == 0:
            return box.left - frame.left, box.right - frame.left
        if turns == 1:
            return box.bottom - frame.bottom, box.top - frame.bottom
        if turns == 2:
            return frame.right - box.right, frame.right - box.left
        return frame.top - box.top, frame.top - box.bottom

    def gaps(self, spaces: list[tuple[int, int]]) -> list[float]:
        """The width of each, from the end of the character before it to the beginning of the one after it."""
        widths = self.page.distances(spaces, *_SIDES[self.turns])
        return widths if self.turns < 2 else [-width for width in widths]

    def ink(self, index: int) -> tuple[float, float]:
        """The top and bottom of what is drawn."""
        left, right, bottom, top = self.page.ink_box(index)
        one, other = self.frame.upright(left, top, self.turns)[1], self.frame.upright(right, bottom, self.turns)[1]
        return (one, other) if one < other else (other, one)

    def size(self, index: int) -> float:
        size = self.page.direction_and_size(index)[2]
        if size < 2:  # Type 3 fonts keep their scale to themselves
            box = self.page.loose_box(index)
            return max(size, box.top - box.bottom, 0.1)
        return size


def edge_figures(text: str) -> list[int]:
    """The figures that may be raised or lowered by their font alone."""
    return list(map(re.Match.start, _EDGE_FIGURE.finditer(text)))


def stretches_of(line: Stretch, is_drawn_at_once: bool, text: str, gauge: Gauge, figures: list[int]) -> list[Stretch]:
    """`figures` are the page's `edge_figures`."""
    if not is_drawn_at_once:
        start, end = line.start, line.end
        ends = accumulate(map(len, _PROBES.findall(text, start, end)), initial=start - 1)
        heights = set(gauge.page.heights({start, *islice(ends, 1, None), end - 1}, gauge.turns))
        if max(heights) - min(heights) > _JUMP or _ROOT_SIGN.search(text, start, end):
            return [part for one in _by_baseline(line, text, gauge) for part in _by_ink(one, text, gauge, figures)]
    return _by_ink(line, text, gauge, figures)


def _by_baseline(line: Stretch, text: str, gauge: Gauge) -> Iterator[Stretch]:
    indices = [index for index in range(line.start, line.end) if text[index] not in _UNPLACED]
    heights = gauge.page.heights(indices, gauge.turns)
    cuts = {at for at, step in enumerate(map(sub, heights, heights[1:]), 1) if step and not -_JUMP <= step <= _JUMP}
    for sign in _ROOT_SIGN.finditer(text, line.start, line.end):
        at = indices.index(sign.start())
        cuts |= {at, at + 1}
    for first, end in pairwise(sorted({0, *cuts, len(indices)})):
        start, last = indices[first], indices[end - 1]
        base = gauge.base(heights[end - 1])
        if abs(base - line.base) <= _JUMP and last - start > 12:
            size = line.size
        else:  # small capitals may end a stretch, and a bullet begin it
            size = max(gauge.size(start), gauge.size(last)) if last > start else gauge.size(start)
        yield Stretch(start, last + 1, gauge.extent(start)[0], gauge.extent(last)[1], base, size)


def _by_ink(stretch: Stretch, text: str, gauge: Gauge, all_figures: list[int]) -> list[Stretch]:
    last = stretch.end - 1
    figures = all_figures[bisect_left(all_figures, stretch.start) : bisect_left(all_figures, stretch.end)]
    if text[last].isdecimal() and last not in figures and _EDGE_FIGURE.match(text, last, last + 1):
        figures.append(last)  # another figure follows it, on another baseline
    if not figures:
        return [stretch]
    feet, level = gauge.page.feet(figures, gauge.turns), gauge.level(stretch.base)
    least = 0.05 * stretch.size  # round figures reach a little below the line
    shifted = [figures[at] for at, foot in enumerate(feet) if not -least < foot - level < least]
    return _by_shift(stretch, text, gauge, shifted) if shifted else [stretch]


def _by_shift(stretch: Stretch, text: str, gauge: Gauge, figures: list[int]) -> list[Stretch]:
    size, start, end = stretch.size, stretch.start, stretch.end

    def shift(index: int) -> float:
        top, bottom = gauge.ink(index)
        own = gauge.size(index)
        foot, height = (stretch.base - bottom) / own, (bottom - top) / own
        if text[index].isdecimal() and 0.25 < height < 0.53:
            return 0.35 if 0.22 < foot < 0.6 else -0.15 if -0.3 < foot < -0.07 else 0
        return 0.35 if (text[index] in ",." and foot > 0.15) or (text[index] in "-–−" and foot > 0.42) else 0

    shifts: dict[int, float] = {}
    for index in figures:
        if index not in shifts and (rise := shift(index)):
            for places in (range(index, start - 1, -1), range(index + 1, end)):
                for place in places:
                    if shift(place) != rise:
                        break
                    shifts[place] = rise
    if not shifts:
        return [stretch]
    parts = []
    for rise, same in groupby(range(start, end), lambda index: shifts.get(index, 0)):
        if own := [index for index in same if text[index] not in _UNPLACED]:
            left, right = gauge.extent(own[0])[0], gauge.extent(own[-1])[1]
            parts.append(
                Stretch(own[0], own[-1] + 1, left, right, stretch.base - rise * size, size * (0.6 if rise else 1))
            )
    return parts
