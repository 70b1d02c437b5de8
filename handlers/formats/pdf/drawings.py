"""What a page draws, as far as it bears on the text: straight lines, and which fonts are used."""

import ctypes
import math
from collections.abc import Iterator, Sequence
from ctypes import byref, c_void_p
from functools import cached_property
from itertools import compress, pairwise, repeat
from operator import not_
from typing import Any, NamedTuple

import pypdfium2.raw as pdfium

from ..layout.model import Frame
from .textpage import get_font, unchecked

MAX_OBJECTS = 50_000  # a page with more is a map or a plot
MAX_THICKNESS = 4.5  # points; PDFium counts a pen's width twice
MAX_RULE_THICKNESS = 3.2
MAX_SEGMENTS = 12_000
MAX_DEPTH = 6


class _Handle(c_void_p):
    """As a result it stays a pointer, where ctypes would make a number of a plain `c_void_p`."""


_get_object = unchecked(pdfium.FPDFPage_GetObject, _Handle)
_get_inner_object = unchecked(pdfium.FPDFFormObj_GetObject, _Handle)
_get_font_name = unchecked(pdfium.FPDFFont_GetBaseFontName)
_get_draw_mode = unchecked(pdfium.FPDFPath_GetDrawMode)
_get_type = unchecked(pdfium.FPDFPageObj_GetType)
_get_bounds = unchecked(pdfium.FPDFPageObj_GetBounds)
_get_matrix = unchecked(pdfium.FPDFPageObj_GetMatrix)
_count_segments = unchecked(pdfium.FPDFPath_CountSegments)
_get_segment = unchecked(pdfium.FPDFPath_GetPathSegment, _Handle)
_get_segment_type = unchecked(pdfium.FPDFPathSegment_GetType)
_get_point = unchecked(pdfium.FPDFPathSegment_GetPoint, None)

_Point = tuple[float, float]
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
        return ((x0, x1) if x0 < x1 else (x1, x0)) + ((y0, y1) if y0 < y1 else (y1, y0))


class Bar(NamedTuple):
    """A line that runs along the text."""

    left: float
    right: float
    level: float
    thickness: float
    drawn: c_void_p

    def is_visible(self) -> bool:
        drawn, (fills, strokes) = ctypes.cast(self.drawn, pdfium.FPDF_PAGEOBJECT), _draw_mode(self.drawn)
        red, green, blue, opacity = channels = [ctypes.c_uint() for _ in range(4)]
        colour = pdfium.FPDFPageObj_GetStrokeColor if strokes else pdfium.FPDFPageObj_GetFillColor
        is_blank = colour(drawn, *channels) and (min(red.value, green.value, blue.value) > 245 or opacity.value < 10)
        return (fills or strokes) and not is_blank


class _Drawn(NamedTuple):
    area: Area
    handle: c_void_p
    matrix: _Matrix
    """Of the forms that hold it."""
    is_in_figure: bool


class Drawings:
    """Good only while the page is open."""

    def __init__(self, page: Any, frame: Frame) -> None:
        self.frame = frame
        self._lines: list[_Drawn] = []
        self._shapes: list[_Drawn] = []
        self._fonts: set[int] = set()
        self._objects_left, self._segments_left = MAX_OBJECTS, MAX_SEGMENTS
        handle = byref(page.contents)
        count = min(pdfium.FPDFPage_CountObjects(page), MAX_OBJECTS)
        self._visit(list(map(_get_object, repeat(handle), range(count))), _IDENTITY, 0, False)

    def font_names(self) -> Iterator[str]:
        name = ctypes.create_string_buffer(128)
        for font in self._fonts:
            if 0 < _get_font_name(c_void_p(font), name, ctypes.c_size_t(len(name))) <= len(name):
                yield name.value.decode("latin-1")

    @cached_property
    def borders(self) -> list[tuple[Area, bool]]:
        """The lines and the sides of shapes outside figures, each with whether it is only where a shaded area ends."""
        found = [(line.area, False) for line in self._lines if not line.is_in_figure]
        for shape in self._shapes:
            outlines = self._outlines(shape.handle, shape.matrix)
            is_shade = bool(outlines) and not _draw_mode(shape.handle)[1]
            for points in outlines:
                whole = _around(points)
                if min(whole.right - whole.left, whole.top - whole.bottom) <= MAX_RULE_THICKNESS:
                    found.append((whole, False))
                else:
                    found += [(_around(side), is_shade) for side in pairwise(points)]
        return found

    def bars(self, turns: int) -> list[Bar]:
        """From top to bottom. Those that touch end to end, as the borders of a table's cells do, are one."""
        found = []
        for area, drawn, _, _ in self._lines:
            left, right, top, bottom = area.upright(self.frame, turns)
            if right - left > 1.5 * (bottom - top):
                found.append(Bar(left, right, (top + bottom) / 2, bottom - top, drawn))
        bars: list[Bar] = []
        for bar in sorted(found, key=lambda bar: (round(bar.level, 1), bar.left)):
            if bars and abs(bar.level - bars[-1].level) < 0.1 and bars[-1].left <= bar.left < bars[-1].right + 0.8:
                bars[-1] = bars[-1]._replace(right=max(bar.right, bars[-1].right))
            else:
                bars.append(bar)
        return bars

    def _visit(self, objects: list[c_void_p], matrix: _Matrix, depth: int, is_in_figure: bool) -> None:
        self._objects_left -= len(objects)
        left, bottom, right, top = sides = [ctypes.c_float() for _ in range(4)]
        to_sides = [byref(side) for side in sides]
        fonts = list(map(get_font, objects))
        self._fonts.update(filter(None, fonts))
        for drawn in compress(objects, map(not_, fonts)):
            if not _get_bounds(drawn, *to_sides):
                continue
            x0, y0, x1, y1 = box = left.value, bottom.value, right.value, top.value
            if depth:
                x0, y0, x1, y1 = box = _placed(box, matrix)
            width, height, kind = x1 - x0, y1 - y0, _get_type(drawn)
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                self._enter(_Drawn(Area(*box), drawn, matrix, is_in_figure), depth)
            elif _is_thin(width, height):  # a path, or an image: dvips draws its lines as such
                is_several = 3 < _count_segments(drawn) != 5
                for part in map(_around, self._outlines(drawn, matrix)) if is_several else [Area(*box)]:
                    self._lines.append(_Drawn(part, drawn, matrix, is_in_figure))
            elif kind == pdfium.FPDF_PAGEOBJ_PATH and not is_in_figure and _may_be_cell(width, height):
                self._shapes.append(_Drawn(Area(*box), drawn, matrix, False))

    def _enter(self, form: _Drawn, depth: int) -> None:
        """Some programs wrap the whole page in a form. A smaller one is a figure."""
        area, page, handle = form.area, self.frame, ctypes.cast(form.handle, pdfium.FPDF_PAGEOBJECT)
        covered = (area.right - area.left) * (area.top - area.bottom)
        is_figure = covered <= 0.35 * (page.right - page.left) * (page.top - page.bottom)
        count = min(pdfium.FPDFFormObj_CountObjects(handle), self._objects_left) if depth < MAX_DEPTH else 0
        inner = list(map(_get_inner_object, repeat(form.handle), map(ctypes.c_ulong, range(count))))
        self._visit(inner, _within(form.matrix, form.handle), depth + 1, is_figure)

    def _outlines(self, drawn: c_void_p, outer: _Matrix) -> list[list[_Point]]:
        """The corners of each part of a path, unless it has a curve or a slant, as letters and charts do."""
        count = min(_count_segments(drawn), self._segments_left)
        self._segments_left -= max(count, 0)
        segments = list(map(_get_segment, repeat(drawn), range(count)))
        kinds = list(map(_get_segment_type, segments))
        if pdfium.FPDF_SEGMENT_BEZIERTO in kinds:
            return []
        outlines: list[list[_Point]] = []
        x, y = ctypes.c_float(), ctypes.c_float()
        to_x, to_y = byref(x), byref(y)
        a, b, c, d, e, f = _within(outer, drawn)
        for segment, kind in zip(segments, kinds, strict=True):
            _get_point(segment, to_x, to_y)
            point = a * x.value + c * y.value + e, b * x.value + d * y.value + f
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append([])
            elif min(abs(point[0] - outlines[-1][-1][0]), abs(point[1] - outlines[-1][-1][1])) > MAX_RULE_THICKNESS:
                return []
            outlines[-1].append(point)
        return outlines


def _is_thin(width: float, height: float) -> bool:
    thickness, length = (height, width) if height < width else (width, height)
    return thickness <= MAX_THICKNESS and min(2 * thickness, 4) < length < math.inf


def _may_be_cell(width: float, height: float) -> bool:
    return min(width, height) > 2 * MAX_RULE_THICKNESS or max(width, height) > 30


def _draw_mode(drawn: c_void_p) -> tuple[bool, bool]:
    """Whether it is filled, as an image is too, and whether it is stroked."""
    fills, strokes = ctypes.c_int(1), ctypes.c_int(0)
    _get_draw_mode(drawn, byref(fills), byref(strokes))
    return bool(fills.value), bool(strokes.value)


def _around(points: Sequence[_Point]) -> Area:
    xs, ys = zip(*points, strict=True)
    return Area(min(xs), min(ys), max(xs), max(ys))


def _within(outer: _Matrix, drawn: c_void_p) -> _Matrix:
    own = pdfium.FS_MATRIX()
    _get_matrix(drawn, byref(own))
    a, b, c, d, e, f = outer
    return (
        *(own.a * a + own.b * c, own.a * b + own.b * d),
        *(own.c * a + own.d * c, own.c * b + own.d * d),
        *(own.e * a + own.f * c + e, own.e * b + own.f * d + f),
    )


def _placed(box: tuple[float, ...], matrix: _Matrix) -> tuple[float, float, float, float]:
    """Left, bottom, right and top of what encloses it."""
    (left, bottom, right, top), (a, b, c, d, e, f) = box, matrix
    x0, x1 = (a * left, a * right) if a > 0 else (a * right, a * left)
    y0, y1 = (b * left, b * right) if b > 0 else (b * right, b * left)
    x2, x3 = (c * bottom, c * top) if c > 0 else (c * top, c * bottom)
    y2, y3 = (d * bottom, d * top) if d > 0 else (d * top, d * bottom)
    return x0 + x2 + e, y0 + y2 + f, x1 + x3 + e, y1 + y3 + f
