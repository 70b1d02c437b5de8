"""What crosses the pipe to the worker and back. The daemon imports this, and so neither PDFium nor Pillow."""

from typing import NamedTuple

from ...core.source import Source
from .highlights import Box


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
        from .pages import draw

        return draw(self, source)
