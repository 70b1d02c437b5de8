"""A page sign by sign, as the reader spells each, but with none of its guesses at lines, columns and hyphens."""

import re
import unicodedata
from collections.abc import Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from ..layout.characters import ACCENTS
from ..layout.model import Font
from .spelling import GONE, Spelling
from .textpage import TextPage

_PASSED_OVER = frozenset({GONE, *ACCENTS, *"-\xad\u2010\u2011\ufffe\u200b\u2060\ufeff"})
_LINE_NUMBER = re.compile(r"(?<![^\n\ufffe])\d{1,4}(?= )|(?<=[ \ufffe])\d{1,4}(?= ?(?:\r|$))")
_MIN_NUMBERED_LINES = 12
_STRUCK = "\uffff"  # no text has it, so no words are found that are struck out


class Glyph(NamedTuple):
    size: float
    font: Font


class PrintedPage:
    def __init__(self, page: TextPage, spelling: Spelling) -> None:
        self.drawn, self.text = page, spelling.text
        self._spelled = [_STRUCK if index in spelling.struck else sign for index, sign in enumerate(spelling.signs)]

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
        return Glyph(self.drawn.direction_and_size(place)[2], self.drawn.font(place))

    @cached_property
    def _readings(self) -> list[tuple[str, list[int]]]:
        """The page's signs, and for a manuscript that counts its lines, its signs without those numbers."""
        found = list(_LINE_NUMBER.finditer(self.text))
        numbers = {int(number[0]) for number in found}
        if sum(number + 1 in numbers for number in numbers) < _MIN_NUMBERED_LINES:
            return [_signs(self._spelled)]
        counting = {index for number in found for index in range(*number.span())}
        unnumbered = ["" if index in counting else sign for index, sign in enumerate(self._spelled)]
        return [_signs(self._spelled), _signs(unnumbered)]


def _signs(text: Sequence[str]) -> tuple[str, list[int]]:
    """The signs that count, and the index in the text of each."""
    parts = list(map(_plain, text))
    return "".join(parts), [index for index, part in enumerate(parts) for _ in part]


@lru_cache(maxsize=4096)
def _plain(sign: str) -> str:
    if len(sign) != 1:  # an exponent or a fraction stands in the place of its first character
        return "".join(map(_plain, sign))
    if sign in _PASSED_OVER or sign in " \t\r\n":
        return ""
    if unicodedata.decomposition(sign).startswith(("<super>", "<sub>")):
        return sign
    signs = unicodedata.normalize("NFKD", sign.replace("ı", "i"))
    return "".join(part for part in signs if part != " " and not unicodedata.combining(part))
