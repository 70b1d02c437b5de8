"""Which characters a line runs through, or an annotation marks."""

from bisect import bisect_left
from operator import attrgetter

from .drawings import Area, Bar
from .spelling import BLANK, Stretch
from .stretches import Gauge

_BASE = attrgetter("base")


class Coverage:
    def __init__(self, stretches: list[Stretch], text: str, gauge: Gauge) -> None:
        self._stretches, self._text, self._gauge = sorted(stretches, key=_BASE), text, gauge
        self._size = max((stretch.size for stretch in stretches), default=0)

    def struck_by(self, bar: Bar) -> list[int]:
        """A strike begins and ends with the words. A rule that happens to cross some goes on beyond them."""
        near = self._near(bar.left, bar.right, bar.level - 0.4 * self._size, bar.level + 0.6 * self._size)
        crossed = [one for one in near if 0.14 < (one.base - bar.level) / one.size < 0.52]
        if not crossed:
            return []
        size = max(one.size for one in crossed)
        # An underline may cross a lowered figure.
        is_underline = any(one.size > 1.1 * size and -0.3 < (one.base - bar.level) / one.size < 0.1 for one in near)
        if is_underline or bar.thickness > 0.3 * size or not (found := self._between(crossed, bar.left, bar.right)):
            return []
        inks = (self._gauge.ink(index) for index, _, _ in found if self._text[index].isalnum())
        if not any(top < bar.level < bottom - 0.1 * size for top, bottom in inks):
            return []
        left, right = min(left for _, left, _ in found), max(right for _, _, right in found)
        least, most = sorted(((left - bar.left) / size, (bar.right - right) / size))
        if most > 1.2 and not (least < 0.3 and 2 * (right - left) > bar.right - bar.left):
            return []
        if bar.right - bar.left < 0.6 * (right - left) or not bar.is_visible():
            return []
        scripts = [one for one in near if one.size < 0.9 * size and -0.4 < (one.base - bar.level) / size < 0.6]
        return [index for index, _, _ in found + self._between(scripts, bar.left, bar.right)]

    def within(self, area: Area) -> list[int]:
        left, right, top, bottom = area.upright(self._gauge.frame, self._gauge.turns)
        near = self._near(left, right, top, bottom + self._size)
        inside = [one for one in near if top - 0.15 * one.size < one.base - 0.3 * one.size < bottom + 0.15 * one.size]
        return sorted(index for index, _, _ in self._between(inside, left, right))

    def _near(self, left: float, right: float, top: float, bottom: float) -> list[Stretch]:
        first, end = (bisect_left(self._stretches, level, key=_BASE) for level in (top, bottom))
        return [one for one in self._stretches[first:end] if one.left < right and left < one.right]

    def _between(self, stretches: list[Stretch], left: float, right: float) -> list[tuple[int, float, float]]:
        """The characters whose middles lie there, each with where it begins and ends."""
        indices = (at for one in stretches for at in range(one.start, one.end) if self._text[at] not in BLANK)
        extents = ((index, *self._gauge.extent(index)) for index in indices)
        return [(index, start, end) for index, start, end in extents if left < (start + end) / 2 < right]
