"""Find a cited text among the glyphs of a page.

The reader has put lines in order, joined hyphenated words and spelt out ligatures, so a citation seldom equals any
stretch of the raw page. Only letters and digits are compared, and a text may be found in several pieces.
"""

import unicodedata
from collections.abc import Iterable, Iterator
from typing import NamedTuple

MIN_PIECE_LENGTH = 14
"""Letters. A shorter match could be anywhere."""
MIN_REST_LENGTH = 4
MAX_CANDIDATES = 50


class Box(NamedTuple):
    """In shares of the picture's width and height, from its top left."""

    left: float
    top: float
    right: float
    bottom: float

    def joined(self, other: "Box") -> "Box":
        return Box(*map(min, self[:2], other[:2]), *map(max, self[2:], other[2:]))


class Glyph(NamedTuple):
    """A character or, from OCR, a word."""

    text: str
    box: Box


class GlyphIndex:
    def __init__(self, glyphs: list[Glyph]) -> None:
        self._glyphs = glyphs
        spelt = [_letters(glyph.text) for glyph in glyphs]
        self._text = "".join(spelt)
        self._owners = [index for index, letters in enumerate(spelt) for _ in letters]

    def find(self, text: str, near: int = 0) -> list[range]:
        """The stretches of the page's letters that make up `text`. Of equal ones, the first from `near` on wins."""
        wanted, position, covered, found = _letters(text), 0, 0, list[range]()
        least = min(MIN_PIECE_LENGTH, len(wanted))
        while least and position + least <= len(wanted):
            starts = self._occurrences(wanted[position : position + least], near)
            piece = max((self._extended(start, wanted, position) for start in starts), key=len, default=None)
            if piece:
                found += [*self._unique(wanted[covered:position]), piece]
                near, covered = piece.stop, position + len(piece)
            position += len(piece) if piece else 1
        return found + self._unique(wanted[covered:]) if found else []

    def boxes(self, stretches: Iterable[range]) -> list[Box]:
        """One for each line of each stretch."""
        lines: list[Box] = []
        for stretch in stretches:
            for glyph in self._glyphs[self._owners[stretch[0]] : self._owners[stretch[-1]] + 1]:
                if lines and _is_beside(lines[-1], glyph.box):
                    lines[-1] = lines[-1].joined(glyph.box)
                else:
                    lines.append(glyph.box)
        return [Box(*(round(min(max(side, 0), 1), 4) for side in line)) for line in lines]

    def _unique(self, rest: str) -> list[range]:
        """What is left between two pieces may be short, such as the end of a line, if it can be nothing else."""
        is_sure = len(rest) >= MIN_REST_LENGTH and self._text.count(rest) == 1
        return [range(start := self._text.find(rest), start + len(rest))] if is_sure else []

    def _occurrences(self, piece: str, near: int) -> Iterator[int]:
        for start, end in ((near, len(self._text)), (0, near + len(piece) - 1)):
            for _ in range(MAX_CANDIDATES):
                if (start := self._text.find(piece, start, end)) < 0:
                    break
                yield start
                start += 1

    def _extended(self, start: int, wanted: str, position: int) -> range:
        end = start
        while end < len(self._text) and position < len(wanted) and self._text[end] == wanted[position]:
            end, position = end + 1, position + 1
        return range(start, end)


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _is_beside(line: Box, glyph: Box) -> bool:
    """Whether a glyph goes on from a line, across the page or, where the text is turned, down it."""
    across = min(line.right, glyph.right) - max(line.left, glyph.left)
    down = min(line.bottom, glyph.bottom) - max(line.top, glyph.top)
    width, height = glyph.right - glyph.left, glyph.bottom - glyph.top
    if down > 0.5 * min(height, line.bottom - line.top):
        return across > -3 * height
    is_upright_line = line.right - line.left > 1.5 * width
    return not is_upright_line and across > 0.5 * width and down > -2 * width
