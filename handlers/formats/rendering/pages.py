"""Draw one page of a PDF or a scan. This runs in a worker, since PDFium may crash and must not share a process."""

import ctypes
from contextlib import closing
from typing import Any

import pypdfium2.raw as pdfium
from PIL import Image

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import ReadOptions, Source
from ..ocr import tesseract
from ..ocr.image import as_seen, check_size, count_pages, opened, turn_to
from ..ocr.recognise import words_of
from ..pdf.engine import OpenPdf
from .highlights import Box, Glyph

MAX_GLYPHS = 60_000
_GRID = 100_000  # PDFium converts to whole device pixels, so boxes are measured on a very fine device


def pdf_page(source: Source, number: int, box: tuple[int, int]) -> tuple[Image.Image, int, list[Glyph]]:
    """The page, fitted into a box of pixels; how many pages the file has; and the page's characters."""
    with closing(OpenPdf(source)) as file:
        if (pdf := file.document) is None:
            raise FileFault(ErrorType.PARSE_ERROR, "is damaged, so its pages cannot be drawn", "Read its text instead.")
        _check_page(number, len(pdf))
        pdf.init_forms()  # or the values of a filled form are not drawn
        with closing(pdf[number - 1]) as page:
            across, down = (max(side, 1) for side in page.get_size())
            scale = min(box[0] / across, box[1] / down)
            return page.render(scale=scale).to_pil().convert("RGB"), len(pdf), _glyphs(page)


def _glyphs(page: Any) -> list[Glyph]:
    rectangle, x, y = pdfium.FS_RECTF(), ctypes.c_int(), ctypes.c_int()

    def on_picture(across: float, up: float) -> tuple[float, float]:
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, across, up, x, y)
        return x.value / _GRID, y.value / _GRID

    found: list[Glyph] = []
    with closing(page.get_textpage()) as text:
        for index in range(min(text.count_chars(), MAX_GLYPHS)):
            code = pdfium.FPDFText_GetUnicode(text.raw, index)
            if 32 < code < 0x110000 and pdfium.FPDFText_GetLooseCharBox(text.raw, index, rectangle):
                one, other = on_picture(rectangle.left, rectangle.top), on_picture(rectangle.right, rectangle.bottom)
                found.append(Glyph(chr(code), Box(*map(min, one, other), *map(max, one, other))))
    return found


def scan_page(source: Source, number: int, box: tuple[int, int]) -> tuple[Image.Image, int, list[Glyph]]:
    with opened(source) as image:
        _check_page(number, pages := count_pages(image))
        turn_to(image, number - 1)
        check_size(image, source)
        picture = as_seen(image).convert("RGB")
    picture.thumbnail(box)
    return picture, pages, []


def recognised_words(image: Image.Image, options: ReadOptions) -> list[Glyph]:
    try:
        words = words_of(image.convert("L"), tesseract.languages(options), tesseract.seconds_a_page(options))
    except tesseract.Failed:
        return []
    return [
        Glyph(text, Box(left / image.width, top / image.height, right / image.width, bottom / image.height))
        for text, (left, top, right, bottom) in words
    ]


def _check_page(number: int, pages: int) -> None:
    if number > pages:
        raise FileFault(ErrorType.NOT_FOUND, f"has no page {number}", f"Its last is page {pages}.")
