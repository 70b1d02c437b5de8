"""The straight lines that a page draws, which show a table's cells."""

import ctypes
from collections.abc import Iterator
from ctypes import byref
from itertools import islice, pairwise
from typing import Any

import pypdfium2.raw as pdfium
from pypdfium2 import PdfMatrix

from ..layout.model import Frame, Layer, Rule

MAX_OBJECTS = 12_000
"""A page with more is a map or a plot."""
MAX_SEGMENTS = 12_000
_THIN = 3.2  # points
_SHORT = 4.0

_Box = tuple[float, float, float, float]


def add_rules(page: Any, frame: Frame, layer: Layer) -> None:
    """`page` is PDFium's. Asking for each object takes time, so a page with no text side by side is left alone."""
    beside = (other.left > one.right and other.base > one.base - 60 for one, other in pairwise(layer.lines))
    if len(list(islice(filter(None, beside), 2))) < 2:
        return
    count = pdfium.FPDFPage_CountObjects(page)
    drawings = (pdfium.FPDFPage_GetObject(page, index) for index in range(count if count <= MAX_OBJECTS else 0))
    for (x0, y0, x1, y1), is_edge in _Tracer(frame).lines(drawings, PdfMatrix(), 0):
        (x0, y0), (x1, y1) = frame.upright(x0, y0, layer.turns), frame.upright(x1, y1, layer.turns)
        width, height = abs(x1 - x0), abs(y1 - y0)
        if height <= _THIN and width > _SHORT:
            layer.rules.append(Rule(True, (y0 + y1) / 2, min(x0, x1), max(x0, x1), is_edge))
        elif width <= _THIN and height > _SHORT and not is_edge:
            layer.rules.append(Rule(False, (x0 + x1) / 2, min(y0, y1), max(y0, y1)))


class _Tracer:
    def __init__(self, frame: Frame) -> None:
        self._area = (frame.right - frame.left) * (frame.top - frame.bottom)
        self._budget = MAX_SEGMENTS
        self._numbers = [ctypes.c_float() for _ in range(4)]
        self._to_numbers = [byref(number) for number in self._numbers]

    def lines(self, drawings: Iterator[Any], outer: PdfMatrix, depth: int) -> Iterator[tuple[_Box, bool]]:
        """Each with whether it is only the edge of a shaded area."""
        for drawing in drawings:
            kind = pdfium.FPDFPageObj_GetType(drawing)
            if kind not in (pdfium.FPDF_PAGEOBJ_PATH, pdfium.FPDF_PAGEOBJ_FORM):
                continue
            if self._budget < 0:
                return
            self._budget -= 1
            pdfium.FPDFPageObj_GetBounds(drawing, *self._to_numbers)
            left, bottom, right, top = (number.value for number in self._numbers)
            box = outer.on_rect(left, bottom, right, top) if depth else (left, bottom, right, top)
            width, height = box[2] - box[0], box[3] - box[1]
            if kind == pdfium.FPDF_PAGEOBJ_FORM:
                # Some programs wrap the whole page in a form. A smaller one is a figure.
                count = pdfium.FPDFFormObj_CountObjects(drawing)
                if depth < 3 and count <= MAX_OBJECTS and width * height > 0.35 * self._area:
                    inner = (pdfium.FPDFFormObj_GetObject(drawing, index) for index in range(count))
                    yield from self.lines(inner, _matrix(drawing).multiply(outer), depth + 1)
            elif min(width, height) <= _THIN:
                yield box, False
            elif min(width, height) > 2 * _THIN or max(width, height) > 30:
                yield from self._sides(drawing, _matrix(drawing).multiply(outer))

    def _sides(self, path: Any, matrix: PdfMatrix) -> Iterator[tuple[_Box, bool]]:
        fill, stroke = ctypes.c_int(), ctypes.c_int()
        pdfium.FPDFPath_GetDrawMode(path, fill, stroke)
        for points in self._outlines(path, matrix):
            xs, ys = zip(*points, strict=True)
            if min(max(xs) - min(xs), max(ys) - min(ys)) <= _THIN:
                yield (min(xs), min(ys), max(xs), max(ys)), False
            else:
                yield from (((*one, *other), not stroke.value) for one, other in pairwise(points))

    def _outlines(self, path: Any, matrix: PdfMatrix) -> list[list[tuple[float, float]]]:
        """The corners of each part of a path, unless it has curves."""
        outlines: list[list[tuple[float, float]]] = []
        x, y = self._numbers[:2]
        for index in range(min(pdfium.FPDFPath_CountSegments(path), self._budget)):
            self._budget -= 1
            segment = pdfium.FPDFPath_GetPathSegment(path, index)
            kind = pdfium.FPDFPathSegment_GetType(segment)
            if kind == pdfium.FPDF_SEGMENT_BEZIERTO:
                return []
            if kind == pdfium.FPDF_SEGMENT_MOVETO or not outlines:
                outlines.append([])
            pdfium.FPDFPathSegment_GetPoint(segment, x, y)
            points = outlines[-1]
            points.append(matrix.on_point(x.value, y.value))
            if len(points) > 1 and min(abs(a - b) for a, b in zip(*points[-2:], strict=True)) > _THIN:
                return []  # slanted, as in a chart
        return outlines


def _matrix(drawing: Any) -> PdfMatrix:
    matrix = pdfium.FS_MATRIX()
    pdfium.FPDFPageObj_GetMatrix(drawing, matrix)
    return PdfMatrix.from_raw(matrix)
