"""The text of a page and where it stands, from PDFium.

A call into PDFium costs a microsecond, so a line is measured at its ends, and word by word only if it may hold a gap.
"""

import ctypes
import math
import re
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from .accents import place_accents
from .characters import CJK, NAMELESS, RIGHT_TO_LEFT, clean, font_named, is_garbled
from .model import GAP, Font, Frame, Line, Sheet, main_first, turns_of

# PDFium writes U+FFFE for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile("[^ \0\t\xa0\r\n\ufffe](?:[^\r\n\ufffe]*[^ \0\t\xa0\r\n\ufffe])?(?: *\ufffe)?|\ufffe")
_SPACES = re.compile("[ \t\xa0][ \0\t\xa0]*|(?<=-)(?=\\w)")  # it misses some line breaks after a hyphen

_LEADING_NUMBER = re.compile(r"\d+ ")
_LOWER_CASE = re.compile(" [a-zß-ÿа-я]{2}|[\u3040-\ud7af]{2}")

_DENSE = 0.3
_SPARSE = 0.56  # ems a character; running text takes 0.4 to 0.52
_SHORT = 25  # characters; so few words cost little to measure
_PROBE_EVERY = 5
_SLANTED = 4  # sheets 0 to 3 hold text along the page's edges, 4 to 7 what runs across it, such as a watermark


class PageText(NamedTuple):
    sheets: list[Sheet]
    garbled: bool = False
    vertical: bool = False


class _Span(NamedTuple):
    line: Line
    start: int
    end: int
    sheet: int
    uneven: bool
    """Whether it ends at another height than it begins, and so may be two lines."""


def read_page(textpage: Any, frame: Frame) -> PageText:
    text = drawn_text(textpage)
    ruler = _Ruler(textpage, frame, place_accents(textpage, text))
    spans = [span for found in _LINE.finditer(ruler.text) if (span := ruler.span(*found.span()))]
    split = _split_at_gaps(spans, ruler)
    lines: dict[int, list[Line]] = {}
    for index, span in enumerate(spans):
        lines.setdefault(span.sheet, []).extend(split.get(index) or (span.line,))
    sheets = [frame.sheet(found, key % _SLANTED, key < _SLANTED) for key, found in lines.items()]
    return PageText(main_first(sheets), is_garbled(text), ruler.vertical > 0.3 * len(text))


def drawn_text(textpage: Any) -> str:
    """A page's characters in the order of drawing, at PDFium's own indices."""
    return _characters(textpage, 0, max(pdfium.FPDFText_CountChars(textpage), 0))


def _characters(textpage: Any, start: int, count: int) -> str:
    """One character for each of PDFium's indices. Its bulk call skips control codes and all beyond U+FFFF."""
    if count <= 16:
        return "".join(_character(textpage, index) for index in range(start, start + count))
    buffer = (ctypes.c_ushort * (2 * count + 1))()
    if pdfium.FPDFText_GetText(textpage, start, count, buffer) == count + 1:
        text = ctypes.string_at(buffer, 2 * count).decode("utf-16-le", "surrogatepass")
        if len(text) == count:
            # It also writes U+FFFE for a glyph without a character.
            return re.sub("\ufffe", lambda found: _character(textpage, start + found.start()), text)
    half = count // 2
    return _characters(textpage, start, half) + _characters(textpage, start + half, count - half)


def _character(textpage: Any, index: int) -> str:
    code = pdfium.FPDFText_GetUnicode(textpage, index)
    if code == 2 and pdfium.FPDFText_IsHyphen(textpage, index):
        return "\ufffe"
    return chr(code) if 0 < code < 0x110000 and code != 0xFFFE else NAMELESS


def _split_at_gaps(spans: list[_Span], ruler: "_Ruler") -> dict[int, list[Line]]:
    """Looks into suspect lines, a sample of the wide ones, and the neighbours of each line that had a gap."""
    wide = 0.5 * min(ruler.frame.right - ruler.frame.left, ruler.frame.top - ruler.frame.bottom)
    waiting = [
        index
        for index, (line, start, end, _, uneven) in enumerate(spans)
        if not _DENSE < (width := line.right - line.left) / (line.size * (end - start)) < _SPARSE
        or uneven
        or end - start < _SHORT
        or _LEADING_NUMBER.match(line.text)
        or (index % _PROBE_EVERY == 0 and width > wide)
        or ruler.text.find("   ", start, end) >= 0
    ]
    split: dict[int, list[Line]] = {}
    while waiting:
        index = waiting.pop()
        if index not in split and 0 <= index < len(spans):
            split[index] = ruler.pieces(spans[index])
            if split[index]:
                waiting += (index - 2, index - 1, index + 1, index + 2)
    return split


class _Ruler:
    """Measures stretches of a page's text, with buffers that are made once."""

    def __init__(self, textpage: Any, frame: Frame, text: str) -> None:
        self.frame = frame
        self.text = text
        self.vertical = 0
        """How many characters were written from top to bottom."""
        self._page = textpage
        self._box = pdfium.FS_RECTF()
        self._matrix = pdfium.FS_MATRIX()
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(128)

    def span(self, start: int, end: int) -> _Span | None:
        """None for what is blank or lies off the page."""
        page, text, matrix, frame = self._page, self.text, self._matrix, self.frame
        words = clean(text[start:end])
        if not words:
            return None
        middle, last = (start + end) // 2, end - 1
        # A lower-case word is in the line's own type, unlike small capitals, formulas and footnote marks.
        if word := _LOWER_CASE.search(text, middle, end) or _LOWER_CASE.search(text, start, end):
            middle = word.start() + 1
        while middle > start and text[middle] in " \0":  # PDFium makes most spaces up, and they have no font
            middle -= 1
        pdfium.FPDFText_GetMatrix(page, middle, matrix)
        a, b = matrix.a, matrix.b
        scale = pdfium.FPDFText_GetFontSize(page, middle)
        if scale < 0:
            a, b = -a, -b
        size = abs(scale * (a * matrix.d - b * matrix.c)) / (math.hypot(a, b) or 1)
        turns = sheet = turns_of(a, b)
        if b and min(abs(a), abs(b)) > 0.25 * max(abs(a), abs(b)):
            sheet += _SLANTED
        pdfium.FPDFText_GetCharOrigin(page, middle, self._x, self._y)
        x, y = self._x.value, self._y.value
        if turns == 0 and not words.isascii() and end - start > 2 and self._runs_down(start, last):
            turns = sheet = 3
            self.vertical += end - start
        if size < 2:  # Type 3 fonts keep their scale to themselves
            pdfium.FPDFText_GetLooseCharBox(page, middle, self._box)
            size = max(size, self._box.top - self._box.bottom, 0.1)
        left, right = self._extent(start, turns)
        height = self._box.bottom
        last_left, last_right = self._extent(last, turns)
        uneven = turns == 0 and abs(self._box.bottom - height) > 0.7 * size
        left, right = min(left, last_left), max(right, last_right)
        if not math.isfinite(x + y + size + left + right):
            return None
        if not (frame.left <= x <= frame.right and frame.bottom <= y <= frame.top):
            across = frame.sheet([], turns)
            if right < 0 or left > across.width or not -size < frame.upright(x, y, turns)[1] < across.height + size:
                return None
        font, uniform = self._font(middle), True
        if font.bold or not words[0].islower():  # only a heading needs a closer look
            first = self._font(start)
            uniform = font is first
            if (font.bold or not uniform or end - start < 60) and (final := self._font(last)) is not font:
                uniform = False
                font = first if final is first else font
        line = Line(words, left, right, frame.upright(x, y, turns)[1], size, font, uniform, text[end : end + 1] == " ")
        return _Span(line, start, end, sheet, uneven)

    def pieces(self, span: _Span) -> list[Line]:
        """The parts of a line between its wide gaps, or nothing if it has none."""
        if span.sheet >= _SLANTED:
            return []
        extent, turns, least = self._extent, span.sheet, GAP * span.line.size
        bounds = [span.start]
        for found in _SPACES.finditer(self.text, span.start, span.end):
            before, after = found.span()
            if before == span.start:
                continue
            gap = extent(after, turns)[0] - extent(before - 1, turns)[1] if self.text[before - 1] != "\0" else 0
            # PDFium also runs on into the column to the left, if the next text drawn is level with this.
            if gap > least or (gap < -4 * least and not RIGHT_TO_LEFT.search(span.line.text)):
                bounds += (before, after)
        if len(bounds) == 1:
            return []
        bounds.append(span.end)
        return [piece.line for pair in zip(bounds[::2], bounds[1::2], strict=True) if (piece := self.span(*pair))]

    def _extent(self, index: int, turns: int) -> tuple[float, float]:
        """Where a character begins and ends, along the line."""
        box, frame = self._box, self.frame
        pdfium.FPDFText_GetLooseCharBox(self._page, index, box)
        if turns == 0:
            return box.left - frame.left, box.right - frame.left
        if turns == 1:
            return box.bottom - frame.bottom, box.top - frame.bottom
        if turns == 2:
            return frame.right - box.right, frame.right - box.left
        return frame.top - box.top, frame.top - box.bottom

    def _font(self, index: int) -> Font:
        length = pdfium.FPDFText_GetFontInfo(self._page, index, self._name, 128, None)
        return font_named(self._name.value if 0 < length <= 128 else b"")

    def _runs_down(self, first: int, last: int) -> bool:
        if not CJK.search(self.text, first, last):
            return False
        pdfium.FPDFText_GetCharOrigin(self._page, first, self._x, self._y)
        x, y = self._x.value, self._y.value
        pdfium.FPDFText_GetCharOrigin(self._page, last, self._x, self._y)
        return y - self._y.value > 2 * abs(x - self._x.value) + 1
