"""A page with its highlights, as asked of a worker. The daemon imports this, and so neither PDFium nor Pillow."""

import io
from typing import NamedTuple

from ...core.source import Source
from ..ocr import tesseract
from .highlights import Box, GlyphIndex

MAX_ASPECT = 3
OCR_PIXELS = 2400


class Drawn(NamedTuple):
    jpeg: bytes
    width: int
    height: int
    pages: int
    passage: list[Box]
    quote: list[Box]
    ocr_may_help: bool


class PageRequest(NamedTuple):
    is_pdf: bool
    page: int
    width: int
    passage: str
    quote: str
    ocr: bool

    def draw_from(self, source: Source) -> Drawn:
        from .pages import pdf_page, recognised_words, scan_page

        width = OCR_PIXELS if self.ocr else self.width
        image, pages, glyphs = (pdf_page if self.is_pdf else scan_page)(source, self.page, (width, width * MAX_ASPECT))
        if self.ocr:
            glyphs = recognised_words(image, source.options)
            image.thumbnail((self.width, self.width * MAX_ASPECT))
        index = GlyphIndex(glyphs)
        passage = index.find(self.passage)
        quote = index.find(self.quote, passage[0].start if passage else 0)
        picture = io.BytesIO()
        image.save(picture, "JPEG", quality=88, subsampling=0)
        unplaced = bool(self.passage or self.quote) and not (passage or quote)
        ocr_may_help = unplaced and not self.ocr and not tesseract.obstacle(source.options)
        return Drawn(picture.getvalue(), *image.size, pages, index.boxes(passage), index.boxes(quote), ocr_may_help)
