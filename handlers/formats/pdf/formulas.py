"""Fractions and roots, which a page shows by where their parts stand."""

import re
from bisect import bisect_left, bisect_right
from dataclasses import replace
from operator import attrgetter

from ...text import notation
from ..layout.model import Frame, turns_of
from .drawings import Bar
from .scripts import SPACE, Scripts
from .spelling import BLANK, Spelling, Stretch
from .stretches import ROOT_SIGNS, Gauge
from .textpage import TextPage

MAX_PARTS = 60
_SLASHED = re.compile(r"[/⁄∕](?<=[\d\s].)\s{0,3}(\d{1,4})")
_NUMERATOR = re.compile(r"(\d{1,8})\s{0,3}$")
_TEX_ROOT_FONT = re.compile("CMEX|MathExtension|txex|pxex")
_OPENING, _CLOSING = frozenset("([{"), frozenset(".,;:)]}")
_START, _LEFT, _BASE, _SIZE = map(attrgetter, ("start", "left", "base", "size"))


def spell_diagonal_fractions(spelling: Spelling, page: TextPage, frame: Frame) -> None:
    """Small figures on both sides of a slash, the first higher than the second. Their ink shows it, in any font."""
    text = spelling.text
    for slash in _SLASHED.finditer(text):
        if not (before := _NUMERATOR.search(text, max(slash.start() - 11, 0), slash.start())):
            continue
        last, first = before.end(1) - 1, slash.start(1)
        gauge = Gauge(page, frame, turns_of(*page.direction_and_size(first)[:2]))
        (top, foot), (lower_top, lower_foot) = gauge.ink(last), gauge.ink(first)
        height, drop = foot - top, lower_foot - foot
        # On one baseline, old-style figures also differ a little in height.
        least = 0.25 if gauge.origin(first)[1] - gauge.origin(last)[1] > 0.2 * height else 0.5
        if not (least * height < drop < 2 * height and 0.8 * height < lower_foot - lower_top < 1.25 * height):
            continue
        if not -height < gauge.extent(first)[0] - gauge.extent(last)[1] < 2 * height or page.is_unpainted(first):
            continue
        start, end = last, first + 1
        while start > before.start() and abs(gauge.ink(start - 1)[1] - foot) < 0.6 * least * height:
            start -= 1
        while end < slash.end() and abs(gauge.ink(end)[1] - lower_foot) < 0.6 * least * height:
            end += 1
        whole = " " * text[start - 1 : start].isalnum()
        spelling.fold(start, end, whole + notation.fraction(text[start : last + 1], text[first:end]))
        _keep_on_line(spelling, text, gauge, start, end, height)


def _keep_on_line(spelling: Spelling, text: str, gauge: Gauge, start: int, end: int, height: float) -> None:
    def single(index: int) -> Stretch:
        return Stretch(index, index + 1, *gauge.extent(index), gauge.origin(index)[1], height)

    before, after = len(text[:start].rstrip()) - 1, len(text) - len(text[end:].lstrip())
    for one, other in ((before, start), (end - 1, after)):
        if one >= 0 and other < len(text):
            left, right = single(one), single(other)
            if abs(left.base - right.base) < 2 * height and -height < right.left - left.right < 2 * height:
                spelling.link(left, right, text[one] not in _OPENING and text[other] not in _CLOSING)


class Formulas:
    """Reads what stands above and below a bar. Each formula becomes one of the stretches, in place of its parts."""

    def __init__(self, stretches: list[Stretch], spelling: Spelling, scripts: Scripts, gauge: Gauge) -> None:
        self._stretches, self._spelling, self._scripts, self._gauge = stretches, spelling, scripts, gauge

    def spell(self, bars: list[Bar]) -> list[Bar]:
        """Returns the bars that are something else."""
        by_base = sorted(self._stretches, key=_BASE)
        signs = [one for one in by_base if one.end - one.start == 1 and self._is_root_sign(one)]
        reach, others = 1.7 * max(map(_SIZE, by_base)), []
        for bar in sorted(bars, key=lambda bar: bar.right - bar.left):  # inner ones first
            sign = next((one for one in signs if self._leads_into(one, bar)), None)
            if sign and self._root(sign, bar):
                continue
            first, end = (bisect_left(by_base, level, key=_BASE) for level in (bar.level, bar.level + reach))
            below = (one for one in by_base[first:end] if _is_within(one, bar))
            seed = next((one for one in below if one.base - bar.level < 1.7 * one.size), None)
            if not (seed and self._fraction(bar, seed, bars)):
                others.append(bar)
        return others

    def _place(self, stretch: Stretch) -> int:
        """Of a stretch, or of the formula that it has become part of."""
        return bisect_right(self._stretches, stretch.start, key=_START) - 1

    def _is_root_sign(self, stretch: Stretch) -> bool:
        sign = self._text(stretch)
        # TeX's larger signs come from a font that calls them letters.
        is_tex = sign in ("p", "q", "r", "s") and _TEX_ROOT_FONT.search(self._gauge.page.font(stretch.start).name)
        return sign in tuple(ROOT_SIGNS) or bool(is_tex)

    def _leads_into(self, sign: Stretch, bar: Bar) -> bool:
        near = 0.4 * sign.size
        return abs(sign.right - bar.left) < near and abs(self._gauge.ink(sign.start)[0] - bar.level) < near

    def _root(self, sign: Stretch, bar: Bar) -> bool:
        stretches, at = self._stretches, self._place(sign)
        foot = self._gauge.ink(sign.start)[1] + 0.3 * sign.size
        under = []
        for place in range(max(at - MAX_PARTS, 0), min(at + MAX_PARTS, len(stretches))):
            one = stretches[place]
            if (
                one is not sign
                and bar.level < one.base < foot
                and bar.left - 0.25 * one.size < one.left < bar.right - 1
            ):
                self._cut(place, bar.right)
                under.append(one)
        if not under or stretches[self._place(sign)] is not sign:
            return False
        main = max(under, key=_SIZE)
        degree = [
            one
            for one in stretches[max(at - 2, 0) : at + 3]
            if one.size < 0.8 * main.size
            and one is not sign
            and sign.left < one.right < bar.left + 0.1 * main.size
            and bar.level - 0.2 * main.size < one.base < main.base - 0.2 * main.size
        ]
        index = self._scripts.line_of(degree) if degree else {"∛": "3", "∜": "4"}.get(self._text(sign), "")
        parts = [sign, *degree, *under]
        text = " " * bool(index) + notation.root(self._scripts.line_of(sorted(under, key=_LEFT)), index)
        whole = Stretch(0, 0, min(map(_LEFT, parts)), bar.right - bar.thickness / 2, main.base, main.size)
        self._fold(parts, text, whole)
        return True

    def _cut(self, place: int, edge: float) -> None:
        """The line goes on after a root, on the same baseline."""
        one = self._stretches[place]
        if one.right < edge + 0.05 * one.size:
            return
        signs = self._spelling.signs
        extents = {at: self._gauge.extent(at) for at in range(one.start, one.end) if signs[at].strip(BLANK)}
        inside = [at for at, (left, right) in extents.items() if left + right < 2 * edge]
        if inside and (rest := [at for at in extents if at > inside[-1]]):
            self._stretches.insert(place + 1, replace(one, start=rest[0], left=extents[rest[0]][0]))
            one.end, one.right = inside[-1] + 1, extents[inside[-1]][1]

    def _fraction(self, bar: Bar, seed: Stretch, bars: list[Bar]) -> bool:
        def belongs(at: int) -> bool:
            if not 0 <= at < len(self._stretches) or end - start > MAX_PARTS:
                return False
            one = self._stretches[at]
            return _is_within(one, bar) and abs(one.base - bar.level) < 2 * max(one.size, seed.size)

        start = end = self._place(seed)
        while belongs(end):
            end += 1
        while end > start and belongs(start - 1):
            start -= 1
        parts = self._stretches[start:end]
        over = sorted((one for one in parts if one.base < bar.level), key=_LEFT)
        under = sorted((one for one in parts if one.base > bar.level), key=_LEFT)
        if not over or not under or not _is_stacked(over, under, bar):
            return False
        top = max(over, key=_SIZE)
        whole = Stretch(0, 0, bar.left + bar.thickness / 2, bar.right - bar.thickness / 2, 0, top.size)
        # The bar of a fraction in a line is level with a minus sign. Without such a line, it may be a table's rule.
        for other in self._stretches[max(start - 1, 0) : start] + self._stretches[end : end + 1]:
            gap = max(bar.left - other.right, other.left - bar.right) / other.size
            if -0.3 < gap < 1.2 and 0.12 < (other.base - bar.level) / other.size < 0.45:
                whole.base, whole.size = other.base, other.size
                break
        else:
            is_ruled = any(
                other is not bar and abs(other.left - bar.left) < 1 and 0 < abs(other.level - bar.level) < 2 * top.size
                for other in bars
            )
            is_long = bar.right - bar.left > 5 * top.size
            if is_ruled or is_long or bar.level - top.base < 0.18 * top.size:
                return False
            whole.base = bar.level + 0.27 * top.size
        if not bar.is_visible():
            return False
        self._fold(parts, notation.fraction(self._scripts.line_of(over), self._scripts.line_of(under)), whole, True)
        return True

    def _fold(self, parts: list[Stretch], text: str, whole: Stretch, is_fraction: bool = False) -> None:
        stretches, spelling = self._stretches, self._spelling
        whole.start, whole.end = min(one.start for one in parts), max(one.end for one in parts)
        first, end = (bisect_left(stretches, index, key=_START) for index in (whole.start, whole.end))
        # PDFium sorts by position, so it may have put a numerator between a root sign and what is under it.
        if others := [one for one in stretches[first:end] if not any(one is part for part in parts)]:
            for part in parts[:-1]:
                spelling.erase(part.start, part.end)
            whole.start, whole.end = parts[-1].start, parts[-1].end
            stretches[first:end] = sorted([*others, whole], key=_START)
            spelling.fold(whole.start, whole.end, text)
            return
        stretches[first:end] = [whole]
        spelling.fold(whole.start, whole.end, text)
        for at in (first - 1, first):
            if at < 0 or at + 1 >= len(stretches):
                continue
            one, other = stretches[at], stretches[at + 1]
            gap = (other.left - one.right) / whole.size
            if abs(one.base - other.base) < 0.2 * whole.size and -0.5 < gap < 1.2:
                last, following = self._text(one)[-1:], self._text(other)[:1]
                would_join = following.isalnum() if one is whole else is_fraction and last.isalnum()
                is_apart = gap > SPACE and last not in _OPENING and following not in _CLOSING
                spelling.link(one, other, would_join or is_apart)

    def _text(self, stretch: Stretch) -> str:
        return self._spelling.plain(stretch.start, stretch.end).strip()


def _is_within(stretch: Stretch, bar: Bar) -> bool:
    return bar.left - 0.25 * stretch.size < stretch.left and stretch.right < bar.right + 0.25 * stretch.size


def _is_stacked(over: list[Stretch], under: list[Stretch], bar: Bar) -> bool:
    """Whether each is one line, centred on a bar that is just as long as the longer."""
    size, width, slack = max(one.size for one in over + under), bar.right - bar.left, []
    for side in (over, under):
        left, right = side[0].left, max(one.right for one in side)
        bases = [one.base for one in side if one.size > 0.9 * size]
        if abs(left + right - bar.left - bar.right) > 0.5 * size or (bases and max(bases) - min(bases) > 0.8 * size):
            return False
        slack.append(width - (right - left))
    return min(slack) < 0.7 * size
