"""A page as it is drawn, sign by sign, with none of the reader's guesses at lines, columns and hyphens."""

import ctypes
import math
import re
import unicodedata
from functools import cached_property, lru_cache
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from .characters import ACCENTS, font_named
from .model import Font
from .pdfium_text import drawn_text

_PASSED_OVER = frozenset({*ACCENTS, *"-\xad\u2010\u2011\ufffe\u200b\u2060\ufeff"})
_LINE_NUMBER = re.compile(r"(?<![^\n\ufffe])\d{1,4}(?= )|(?<=[ \ufffe])\d{1,4}(?= ?(?:\r|$))")
_LEAST_NUMBERED_LINES = 12


class Glyph(NamedTuple):
    size: float
    height: float
    """Of its baseline, above the foot of the page."""
    font: Font


class PrintedPage:
    def __init__(self, textpage: Any) -> None:
        self._page = textpage
        self.text = drawn_text(textpage)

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
        matrix, x, y = pdfium.FS_MATRIX(), ctypes.c_double(), ctypes.c_double()
        name = ctypes.create_string_buffer(128)
        pdfium.FPDFText_GetMatrix(self._page, place, matrix)
        pdfium.FPDFText_GetCharOrigin(self._page, place, x, y)
        length = pdfium.FPDFText_GetFontInfo(self._page, place, name, 128, None)
        along = math.hypot(matrix.a, matrix.b) or 1
        size = abs(pdfium.FPDFText_GetFontSize(self._page, place) * (matrix.a * matrix.d - matrix.b * matrix.c)) / along
        height = (y.value * matrix.a - x.value * matrix.b) / along
        return Glyph(size, height, font_named(name.value if 0 < length <= 128 else b""))

    def is_unpainted(self, place: int) -> bool:
        """As is the text that an OCR program lays over a scan."""
        drawing = pdfium.FPDFText_GetTextObject(self._page, place)
        return bool(drawing) and pdfium.FPDFTextObj_GetTextRenderMode(drawing) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE

    def is_white(self, place: int) -> bool:
        red, green, blue, opacity = channels = [ctypes.c_uint() for _ in range(4)]
        known = pdfium.FPDFText_GetFillColor(self._page, place, *channels)
        return bool(known) and (min(red.value, green.value, blue.value) > 245 or opacity.value < 10)

    @cached_property
    def _readings(self) -> list[tuple[str, list[int]]]:
        """The page's signs, and for a manuscript that counts its lines, its signs without those numbers."""
        numbers = {int(number) for number in _LINE_NUMBER.findall(self.text)}
        if sum(number + 1 in numbers for number in numbers) < _LEAST_NUMBERED_LINES:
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
