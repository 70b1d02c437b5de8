"""Raised and lowered text: what stands close to a word, smaller or shorter than it, and off its baseline."""

import re
from dataclasses import replace
from functools import lru_cache
from itertools import groupby, pairwise
from operator import itemgetter
from typing import Literal

from ...text import notation
from ..layout.characters import ACCENTS
from .spelling import Spelling, Stretch
from .textpage import TextPage

SPACE = 0.14
"""A gap of more ems than this parts two words."""
MAX_SCRIPT_LENGTH = 40
MAX_NESTING = 4

_Side = Literal["", "raised", "lowered"]
_MARK = re.compile(r"[\[(]?[-+−–]?(?:\d+|[a-z]|[*∗†‡§¶#]+)(?:[.,–−-] ?(?:\d+|[a-z]|[*∗†‡§¶#]+))*[\]),]?")
_CARRIES = re.compile(r"[\w)\]}.,;:!?%'\"’”“»«€$£°|]")  # unlike a bullet or an icon, whose baseline may be anywhere
_SAYS_SOMETHING = re.compile(r"[^\W_]|^[-+−–]+$")
_LOOSE_SPACE = re.compile(r"(?<=[^\w\s]) | (?=[^\w\s])")
_AMONG_SIGNS = re.compile(r"([*∗†‡]*)(.+?)([*∗†‡,;]*)")  # these read the same on the line
_WORDS = re.compile(r"[^\W\d_]{4}|[^\W\d_]{2} [^\W\d_]{2}")
_ELEMENT = re.compile(
    r"(?!(?:A|I|An|As|At|By|Da|Er|Es|If|Im|In|It|No|Of|On|To|We|Zu)\b)[A-Z][a-z]?(?![a-zß-ÿ.]|[A-Za-z]{2})"
)


class Scripts:
    def __init__(self, spelling: Spelling, page: TextPage) -> None:
        self._spelling, self._page = spelling, page

    def spell(self, stretches: list[Stretch], depth: int = 0) -> None:
        """`stretches` are in the order of drawing."""
        stretches, at, count = list(stretches), 0, len(stretches)
        while at + 1 < count:
            base, following = stretches[at], stretches[at + 1]
            at += 1
            # Most neighbours are a line and the line below it.
            if following.left < base.right - base.size or following.left > base.right + following.size + base.size:
                continue
            if following.left < base.right and self._text(following) in ACCENTS:  # a hat stays with its letter
                stretches[at] = replace(base, end=following.end)
                continue
            if self._leads(base, following):
                self._fold([base], "raised", following, False, depth)
                continue
            edge = base.right
            scripts: list[tuple[_Side, Stretch]] = []
            while at < count:
                one = stretches[at]
                is_nested = scripts and _is_nested(one, next(s for k, s in scripts if k == scripts[-1][0]), edge)
                if not (side := scripts[-1][0] if is_nested else self._side(one, base, edge, bool(scripts))):
                    break
                scripts.append((side, one))
                edge, at = max(edge, one.right), at + 1
            if scripts:
                after = stretches[at] if at < count else None
                goes_on = after and abs(after.base - base.base) < 0.15 * base.size and after.left > edge - base.size
                self._attach(base, scripts, after if goes_on else None, depth)

    def line_of(self, stretches: list[Stretch], depth: int = 0) -> str:
        """The text of a part of a formula."""
        if depth < MAX_NESTING:
            self.spell(stretches, depth + 1)
        parts = [self._spelling.inner(stretch.start, stretch.end) for stretch in stretches]
        gaps = [other.left - one.right > SPACE * max(one.size, other.size) for one, other in pairwise(stretches)]
        return " ".join("".join(part + " " * gap for part, gap in zip(parts, [*gaps, False], strict=True)).split())

    def _side(self, script: Stretch, base: Stretch, edge: float, follows_script: bool) -> _Side:
        size = base.size
        rise, gap, ratio = (base.base - script.base) / size, (script.left - edge) / size, script.size / size
        if not (0.15 < rise < 0.85 or -0.6 < rise < -0.05) or gap > 0.5 or script.left < base.right - 0.45 * size:
            return ""
        text, carrier = self._text(script), self._text(base)
        if not 0.3 < ratio < 1.1 or len(text) > MAX_SCRIPT_LENGTH or not _CARRIES.search(carrier):
            return ""
        if ratio > 0.9:  # a text rise alone
            is_script = gap < SPACE and 0.14 < abs(rise) < 0.6 and len(text) <= 8 and not _WORDS.search(text)
            is_script = is_script and bool(_MARK.fullmatch(text) or (text.islower() and text.isalpha()))
        elif gap > 0.2 and not follows_script:  # or else type of another size, centred beside it
            is_script = rise > 0.2 and bool(_MARK.fullmatch(text))
        else:
            is_initial = len(carrier) == 1 and ratio < 0.6 and text[:2].isalpha() and len(text) > 1
            is_logo = text == "A" and carrier.endswith("L") and gap < -0.2
            is_script = not (is_initial or is_logo or (ratio < 0.5 and _WORDS.search(text)))
        if not is_script or self._page.is_unpainted(script.start):
            return ""
        return "raised" if rise > 0 else "lowered"

    def _leads(self, mark: Stretch, base: Stretch) -> bool:
        """As the number of a note or of an isotope does."""
        if mark.end - mark.start >= 12 or not 0.15 < (base.base - mark.base) / base.size < 0.7:
            return False
        gap = (base.left - mark.right) / base.size
        if not (-0.3 < gap < 1 and 0.4 < mark.size / base.size < 1.1):
            return False
        text = self._text(mark)
        if mark.size > 0.9 * base.size and not (text.isdecimal() and gap < SPACE and base.end - base.start > 8):
            return False
        return bool(_MARK.fullmatch(text) and _CARRIES.search(self._text(base))) and not self._page.is_unpainted(
            mark.start
        )

    def _attach(self, base: Stretch, scripts: list[tuple[_Side, Stretch]], after: Stretch | None, depth: int) -> None:
        side, first = scripts[0]
        is_apart = first.left - base.right > 0.2 * base.size
        self._spelling.link(base, first, is_apart)
        if len(scripts) == 1:
            self._fold([first], side, after, not is_apart, depth, first.right)
            return
        groups = [(side, [one for _, one in same]) for side, same in groupby(scripts, itemgetter(0))]
        for (_, one), (_, other) in pairwise(groups):
            self._spelling.link(one[-1], other[0], False)
        edge = max(one.right for _, one in scripts)
        for side, group in groups:
            is_last = group is groups[-1][1]
            self._fold(group, side, after if is_last else None, not is_apart, depth, edge)

    def _fold(
        self, group: list[Stretch], side: _Side, after: Stretch | None, is_attached: bool, depth: int, edge: float = 0
    ) -> None:
        text = self.line_of(group, depth) if len(group) > 1 else self._spelling.inner(group[0].start, group[0].end)
        text = text.replace("◦", "°")  # TeX's degree
        following = self._text(after) if after else ""
        is_spaced = after is not None and after.left - max(edge, group[-1].right) > SPACE * after.size
        if not is_attached and following[:1].isalnum() and not _ELEMENT.match(following):
            is_spaced = True
        if _SAYS_SOMETHING.search(text):
            text = _spelled(text, side, " " if is_spaced else following[:2].replace("~", ""))
        self._spelling.fold(group[0].start, group[-1].end, text)
        if after:
            self._spelling.link(group[-1], after, is_spaced)

    def _text(self, stretch: Stretch) -> str:
        return self._spelling.plain(stretch.start, stretch.end).strip()


@lru_cache(maxsize=1024)
def _spelled(text: str, side: _Side, ahead: str) -> str:
    """What is `ahead` decides whether it needs brackets."""
    if text.isascii() and text.isdecimal():
        return notation.raised(text) if side == "raised" else notation.lowered(text)
    parts = _AMONG_SIGNS.fullmatch(_LOOSE_SPACE.sub("", text))
    before, script, after = parts.groups() if parts else ("", text, "")
    runs = [notation.Run(script, side), notation.Run(after + ahead)]
    return before + notation.spell(runs).removesuffix(ahead)


def _is_nested(one: Stretch, script: Stretch, edge: float) -> bool:
    """The index of an exponent may be back on the baseline."""
    is_near = abs(one.base - script.base) < 0.8 * script.size and script.left < one.left < edge + 0.3 * script.size
    return is_near and one.size < 0.9 * script.size
