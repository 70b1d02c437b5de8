"""What PDFium knows of each character of a page, asked for by the character's index."""

import ctypes
import math
import re
from array import array
from collections.abc import Callable, Iterable, Iterator
from ctypes import byref
from functools import cached_property
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfiumError

from ..layout.characters import NAMELESS, font_named
from ..layout.model import Font

_HYPHEN = re.compile("\ufffe")
_NAME_BYTES = ctypes.c_ulong(128)


def unchecked(function: Any, result: Any = ...) -> Callable[..., Any]:
    """The same function, six times as quick to call: it keeps the interpreter's lock and converts no argument.

    So a pointer must be passed `byref`, and a Python number only where the function takes an `int`.
    A `result` of None saves making a number of it.
    """
    return ctypes.cast(function, ctypes.PYFUNCTYPE(function.restype if result is ... else result))


_get_text = unchecked(pdfium.FPDFText_GetText)
_get_unicode = unchecked(pdfium.FPDFText_GetUnicode)
_is_hyphen = unchecked(pdfium.FPDFText_IsHyphen)
_get_matrix = unchecked(pdfium.FPDFText_GetMatrix, None)
_get_font_size = unchecked(pdfium.FPDFText_GetFontSize)
_get_font_info = unchecked(pdfium.FPDFText_GetFontInfo)
_get_origin = unchecked(pdfium.FPDFText_GetCharOrigin, None)
_get_ink_box = unchecked(pdfium.FPDFText_GetCharBox, None)
_get_object = unchecked(pdfium.FPDFText_GetTextObject, ctypes.c_void_p)
get_font = unchecked(pdfium.FPDFTextObj_GetFont, ctypes.c_void_p)
_get_render_mode = unchecked(pdfium.FPDFTextObj_GetTextRenderMode)
_get_loose_box = unchecked(pdfium.FPDFText_GetLooseCharBox, None)


class TextPage:
    """A page takes a thousand calls, so the buffers for their answers are made once."""

    def __init__(self, page: Any) -> None:
        """Close it before the page."""
        self._raw = pdfium.FPDFText_LoadPage(page)
        if not self._raw:
            raise PdfiumError("the page's text could not be loaded")
        self._page = byref(self._raw.contents)
        self._box = pdfium.FS_RECTF()
        self._matrix = array("f", [0] * 6)  # unlike a structure, it is unpacked in one step
        self._x, self._y = ctypes.c_double(), ctypes.c_double()
        self._name = ctypes.create_string_buffer(_NAME_BYTES.value)
        self._to_box, self._to_name = byref(self._box), byref(self._name)
        self._to_matrix = byref(pdfium.FS_MATRIX.from_buffer(self._matrix))
        self._to_x, self._to_y = byref(self._x), byref(self._y)
        self._fonts: dict[int, Font] = {}
        self._sides = [ctypes.c_double() for _ in range(4)]
        self._to_sides = [byref(side) for side in self._sides]

    def close(self) -> None:
        pdfium.FPDFText_ClosePage(self._raw)

    @cached_property
    def text(self) -> str:
        """The characters in the order of drawing, one for each index."""
        count = max(pdfium.FPDFText_CountChars(self._raw), 0)
        return self._characters(0, count, bytearray(4 * count + 2))

    def origin(self, index: int) -> tuple[float, float]:
        """Where a character begins on its baseline."""
        _get_origin(self._page, index, self._to_x, self._to_y)
        return self._x.value, self._y.value

    def heights(self, indices: Iterable[int], turns: int) -> list[float]:
        """Of the baselines of characters that run in that direction."""
        page, to_x, to_y, across = self._page, self._to_x, self._to_y, self._x if turns % 2 else self._y
        return [_get_origin(page, index, to_x, to_y) or across.value for index in indices]

    def feet(self, indices: list[int], turns: int) -> list[float]:
        """Where their ink ends below, measured as `heights` are."""
        page, (left, right, bottom, top), foot = self._page, self._to_sides, self._sides[(2, 1, 3, 0)[turns]]
        return [_get_ink_box(page, index, left, right, bottom, top) or foot.value for index in indices]

    def place(self, first: int, middle: int, last: int) -> tuple[float, float, float, float, float]:
        """Of upright text: the middle's `origin`, the left and right of the ends, and how much higher the last is."""
        page, box, to_box = self._page, self._box, self._to_box
        _get_origin(page, middle, self._to_x, self._to_y)
        _get_loose_box(page, first, to_box)
        left, right, foot = box.left, box.right, box.bottom
        _get_loose_box(page, last, to_box)
        last_left, last_right = box.left, box.right
        left, right = last_left if last_left < left else left, last_right if last_right > right else right
        return self._x.value, self._y.value, left, right, box.bottom - foot

    def distances(self, spaces: list[tuple[int, int]], begin: str, end: str) -> list[float]:
        """For each, one side of the `loose_box` after it less one side of that before it."""
        page, box, to_box, found = self._page, self._box, self._to_box, []
        for before, after in spaces:
            _get_loose_box(page, before - 1, to_box)
            edge = getattr(box, end)
            _get_loose_box(page, after, to_box)
            found.append(getattr(box, begin) - edge)
        return found

    def sole_font(self, first: int, last: int) -> Font | None:
        """Their font, if one command draws both characters. All between them then have one font, size and baseline."""
        drawn = _get_object(self._page, first)
        if not drawn or drawn != _get_object(self._page, last):
            return None
        handle = get_font(ctypes.c_void_p(drawn))
        return self._fonts.get(handle) or self._fonts.setdefault(handle, self.font(first))

    def objects(self) -> Iterator[tuple[int, int]]:
        """The start and end of what each command draws."""
        page = self._page
        for line in re.finditer("[^ \r\n](?:[^\r\n]*[^ \r\n])?", self.text):
            start, end = line.span()
            if not self.sole_font(start, end - 1):
                current = _get_object(page, start)
                for index in range(start + 1, end):
                    if self.text[index] != " " and (drawn := _get_object(page, index)) != current:
                        yield start, index
                        start, current = index, drawn
            yield start, end

    def direction_and_size(self, index: int) -> tuple[float, float, float]:
        """A vector along the baseline, and the size of the type as it is printed."""
        _get_matrix(self._page, index, self._to_matrix)
        scale = _get_font_size(self._page, index)
        a, b, c, d, _, _ = self._matrix
        size = abs(scale * (a * d - b * c)) / (math.hypot(a, b) or 1)
        return (-a, -b, size) if scale < 0 else (a, b, size)

    def loose_box(self, index: int) -> Any:
        """The room that a character takes, as high as its font. The next call overwrites it."""
        _get_loose_box(self._page, index, self._to_box)
        return self._box

    def ink_box(self, index: int) -> tuple[float, float, float, float]:
        """Left, right, bottom and top of what is drawn."""
        _get_ink_box(self._page, index, *self._to_sides)
        left, right, bottom, top = self._sides
        return left.value, right.value, bottom.value, top.value

    def font(self, index: int) -> Font:
        length = _get_font_info(self._page, index, self._to_name, _NAME_BYTES, None)
        return font_named(self._name.value if 0 < length <= _NAME_BYTES.value else b"")

    def is_unmapped(self, index: int) -> bool:
        """Whether the font names no character for a glyph, so that `text` has its code."""
        return pdfium.FPDFText_HasUnicodeMapError(self._raw, index) == 1

    def is_unpainted(self, index: int) -> bool:
        """As is the text that an OCR program lays over a scan."""
        return _get_render_mode(ctypes.c_void_p(_get_object(self._page, index))) == pdfium.FPDF_TEXTRENDERMODE_INVISIBLE

    def is_white(self, index: int) -> bool:
        red, green, blue, opacity = channels = [ctypes.c_uint() for _ in range(4)]
        known = pdfium.FPDFText_GetFillColor(self._raw, index, *channels)
        return bool(known) and (min(red.value, green.value, blue.value) > 245 or opacity.value < 10)

    def _characters(self, start: int, count: int, buffer: bytearray) -> str:
        """PDFium's bulk call skips control codes and all beyond U+FFFF, so a stretch with any of them is halved."""
        if count <= 16:
            return "".join(map(self._character, range(start, start + count)))
        if _get_text(self._page, start, count, byref(ctypes.c_ushort.from_buffer(buffer))) == count + 1:
            text = buffer[: 2 * count].decode("utf-16-le", "surrogatepass")
            if len(text) == count:
                # It also writes U+FFFE for a glyph without a character.
                return _HYPHEN.sub(lambda found: self._character(start + found.start()), text)
        half = count // 2
        return self._characters(start, half, buffer) + self._characters(start + half, count - half, buffer)

    def _character(self, index: int) -> str:
        code = _get_unicode(self._page, index)
        if code == 2 and _is_hyphen(self._page, index):
            return "\ufffe"
        return chr(code) if 0 < code < 0x110000 and code != 0xFFFE else NAMELESS
