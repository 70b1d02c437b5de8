"""A page as it is drawn, sign by sign, with none of the reader's guesses at lines, columns and hyphens."""

import math
import re
import unicodedata
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..layout.characters import ACCENTS
from ..layout.model import Font
from .textpage import TextPage

_PASSED_OVER = frozenset({*ACCENTS, *"-\xad\u2010\u2011\ufffe\u200b\u2060\ufeff"})
_LINE_NUMBER = re.compile(r"(?<![^\n\ufffe])\d{1,4}(?= )|(?<=[ \ufffe])\d{1,4}(?= ?(?:\r|$))")
_MIN_NUMBERED_LINES = 12


class Glyph(NamedTuple):
    size: float
    height: float
    """Of its baseline, above the foot of the page."""
    font: Font


class PrintedPage(TextPage):
    def find(self, words: str) -> list[int | None] | None:
        """If the words stand here in one stretch: for each of their characters, its place in `text`.

        Spaces, hyphens and accents are passed over and have no place. Every other sign must be there, and no other.
        """
        wanted, origins = _signs(words)
        for signs, places in self._readings:
            if wanted and (at := signs.find(wanted)) >= 0:
                found = dict(zip(origins, places[at:], strict=False))
                return [found.get(index) for index in range(len(words))]
        return None

    def glyph(self, place: int) -> Glyph:
        (x, y), (a, b, size) = self.origin(place), self.direction_and_size(place)
        return Glyph(size, (y * a - x * b) / (math.hypot(a, b) or 1), self.font(place))

    @cached_property
    def _readings(self) -> list[tuple[str, list[int]]]:
        """The page's signs, and for a manuscript that counts its lines, its signs without those numbers."""
        numbers = {int(number) for number in _LINE_NUMBER.findall(self.text)}
        if sum(number + 1 in numbers for number in numbers) < _MIN_NUMBERED_LINES:
            return [_signs(self.text)]
        return [_signs(self.text), _signs(_LINE_NUMBER.sub(lambda number: " " * len(number[0]), self.text))]


def _signs(text: str) -> tuple[str, list[int]]:
    """The signs that count, and the index in the text of each."""
    parts = list(map(_plain, text))
    return "".join(parts), [index for index, part in enumerate(parts) for _ in part]


@lru_cache(maxsize=4096)
def _plain(sign: str) -> str:
    if sign in _PASSED_OVER or sign in " \t\r\n":
        return ""
    signs = unicodedata.normalize("NFKD", sign.replace("ı", "i"))
    return "".join(part for part in signs if part != " " and not unicodedata.combining(part))
