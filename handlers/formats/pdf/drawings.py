"""What a page draws, as far as it bears on the text: thin straight lines, and which fonts are used."""

import ctypes
import math
from collections.abc import Iterator
from ctypes import byref, c_void_p
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ..layout.model import Frame
from .textpage import unchecked

MAX_OBJECTS = 50_000  # a page with more is a map or a plot
MAX_THICKNESS = 4.5  # points; PDFium counts a pen's width twice
MAX_SEGMENTS = 400
MAX_DEPTH = 6

_get_object = unchecked(pdfium.FPDFPage_GetObject, c_void_p)
_get_inner_object = unchecked(pdfium.FPDFFormObj_GetObject, c_void_p)
_get_font = unchecked(pdfium.FPDFTextObj_GetFont, c_void_p)
_get_type = unchecked(pdfium.FPDFPageObj_GetType)
_get_bounds = unchecked(pdfium.FPDFPageObj_GetBounds)
_count_segments = unchecked(pdfium.FPDFPath_CountSegments)

_Matrix = tuple[float, ...]
_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)


class Area(NamedTuple):
    """In the PDF's coordinates."""

    left: float
    bottom: float
    right: float
    top: float

    def upright(self, frame: Frame, turns: int) -> tuple[float, float, float, float]:
        """Left, right, top and bottom, as for text that runs in that direction."""
        (x0, y0), (x1, y1) = frame.upright(self.left, self.top, turns), frame.upright(self.right, self.bottom, turns)
        return min(x0, x1), max(x0, x1), min(y0, y1), max(y0, y1)


class Bar(NamedTuple):
    """A line that runs along the text."""

    left: float
    right: float
    level: float
    thickness: float
    drawn: c_void_p

    def is_visible(self) -> bool:
        drawn = ctypes.cast(self.drawn, pdfium.FPDF_PAGEOBJECT)
        fills, strokes = ctypes.c_int(1), ctypes.c_int(0)
        pdfium.FPDFPath_GetDrawMode(drawn, fills, strokes)
        red, green, blue, opacity = channels = [ctypes.c_uint() for _ in range(4)]
        colour = pdfium.FPDFPageObj_GetStrokeColor if strokes.value else pdfium.FPDFPageObj_GetFillColor
        is_blank = colour(drawn, *channels) and (min(red.value, green.value, blue.value) > 245 or opacity.value < 10)
        return bool(fills.value or strokes.value) and not is_blank


class Drawings:
    """Good only while the page is open."""

    def __init__(self, page: Any) -> None:
        self.lines: list[tuple[Area, c_void_p]] = []
        """Each with the object that draws it."""
        self._fonts: set[int] = set()
        self._budget = MAX_OBJECTS
        handle = byref(page.contents)
        count = min(pdfium.FPDFPage_CountObjects(page), MAX_OBJECTS)
        self._visit([_get_object(handle, index) for index in range(count)], _IDENTITY, 0)

    def font_names(self) -> Iterator[str]:
        name = ctypes.create_string_buffer(128)
        for font in self._fonts:
            if 0 < pdfium.FPDFFont_GetBaseFontName(ctypes.cast(font, pdfium.FPDF_FONT), name, len(name)) <= len(name):
                yield name.value.decode("latin-1")

    def bars(self, frame: Frame, turns: int) -> list[Bar]:
        """From top to bottom. Those that touch end to end, as the borders of a table's cells do, are one."""
        found = []
        for area, drawn in self.lines:
            left, right, top, bottom = area.upright(frame, turns)
            if right - left > 1.5 * (bottom - top):
                found.append(Bar(left, right, (top + bottom) / 2, bottom - top, drawn))
        bars: list[Bar] = []
        for bar in sorted(found, key=lambda bar: (round(bar.level, 1), bar.left)):
            if bars and abs(bar.level - bars[-1].level) < 0.1 and bars[-1].left <= bar.left < bars[-1].right + 0.8:
                bars[-1] = bars[-1]._replace(right=max(bar.right, bars[-1].right))
            else:
                bars.append(bar)
        return bars

    def _visit(self, addresses: list[int], matrix: _Matrix, depth: int) -> None:
        self._budget -= len(addresses)
        left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
        to_sides = [byref(side) for side in sides]
        for drawn in map(c_void_p, addresses):
            if font := _get_font(drawn):
                self._fonts.add(font)
            elif _get_type(drawn) == pdfium.FPDF_PAGEOBJ_FORM:
                form = ctypes.cast(drawn, pdfium.FPDF_PAGEOBJECT)
                count = min(pdfium.FPDFFormObj_CountObjects(form), self._budget) if depth < MAX_DEPTH else 0
                inner = [_get_inner_object(drawn, ctypes.c_ulong(index)) for index in range(count)]
                self._visit(inner, _within(matrix, form), depth + 1)
            elif _get_bounds(drawn, *to_sides):  # of a path, or of an image: dvips draws its lines as such
                sides_now = left.value, bottom.value, right.value, top.value
                area = Area(*sides_now) if matrix is _IDENTITY else _placed(sides_now, matrix)
                width, height = area.right - area.left, area.top - area.bottom
                if _is_thin(width, height):
                    parts = _parts(drawn, matrix) if 3 < _count_segments(drawn) != 5 else [area]
                    self.lines += [(part, drawn) for part in parts]


def _is_thin(width: float, height: float) -> bool:
    return (height <= MAX_THICKNESS and 2 * height < width < math.inf) or (
        width <= MAX_THICKNESS and 2 * width < height < math.inf
    )


def _parts(drawn: c_void_p, matrix: _Matrix) -> list[Area]:
    """One path may hold several lines. A curve, such as a flat letter or a wave, gives none."""
    path, x, y = ctypes.cast(drawn, pdfium.FPDF_PAGEOBJECT), ctypes.c_float(), ctypes.c_float()
    parts: list[list[tuple[float, float]]] = []
    for index in range(min(_count_segments(drawn), MAX_SEGMENTS)):
        segment = pdfium.FPDFPath_GetPathSegment(path, index)
        kind = pdfium.FPDFPathSegment_GetType(segment)
        if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
            return []
        if kind == pdfium.FPDF_SEGMENT_MOVETO or not parts:
            parts.append([])
        pdfium.FPDFPathSegment_GetPoint(segment, x, y)
        parts[-1].append((x.value, y.value))
    matrix = _within(matrix, path)
    corners = (zip(*points, strict=True) for points in parts)
    return [_placed((min(xs), min(ys), max(xs), max(ys)), matrix) for xs, ys in corners]


def _within(outer: _Matrix, drawn: Any) -> _Matrix:
    own = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawn, own)
    a, b, c, d, e, f = outer
    return (
        *(own.a * a + own.b * c, own.a * b + own.b * d),
        *(own.c * a + own.d * c, own.c * b + own.d * d),
        *(own.e * a + own.f * c + e, own.e * b + own.f * d + f),
    )


def _placed(sides: tuple[float, float, float, float], matrix: _Matrix) -> Area:
    left, bottom, right, top = sides
    a, b, c, d, e, f = matrix
    x0, x1, x2, x3 = a * left, a * right, c * bottom, c * top
    y0, y1, y2, y3 = b * left, b * right, d * bottom, d * top
    if x0 > x1:
        x0, x1 = x1, x0
    if x2 > x3:
        x2, x3 = x3, x2
    if y0 > y1:
        y0, y1 = y1, y0
    if y2 > y3:
        y2, y3 = y3, y2
    return Area(x0 + x2 + e, y0 + y2 + f, x1 + x3 + e, y1 + y3 + f)
