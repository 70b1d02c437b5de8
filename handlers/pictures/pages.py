"""Draw one page of a PDF or a scan. This runs in a worker, since PDFium may crash and must not share a process."""

import ctypes
import io
import os
import re
from contextlib import closing
from typing import Any
from xml.etree import ElementTree

import pypdfium2
import pypdfium2.raw as pdfium
from PIL import Image, ImageOps

from ..faults import FileFault
from ..reading import ocr
from ..reading.source import Source
from .highlights import Box, Glyph, Lettering
from .wishes import Drawn, Wish

MOST_GLYPHS = 60_000
MOST_ASPECT = 3
OCR_PIXELS = 2400
_GRID = 100_000  # PDFium converts to whole device pixels, so boxes are measured on a very fine device
_SCAN_FORMATS = ["PNG", "JPEG", "TIFF"]

Image.MAX_IMAGE_PIXELS = None  # limits.page_megapixels takes its place


def draw(wish: Wish, source: Source) -> Drawn:
    width = OCR_PIXELS if wish.ocr else wish.width
    image, pages, glyphs = (_pdf_page if wish.is_pdf else _scan_page)(source, wish.page, width)
    if wish.ocr:
        glyphs = _recognised(image, source)
        image.thumbnail((wish.width, wish.width * MOST_ASPECT))
    lettering = Lettering(glyphs)
    passage = lettering.find(wish.passage)
    quote = lettering.find(wish.quote, passage[0].start if passage else 0)
    picture = io.BytesIO()
    image.save(picture, "JPEG", quality=88, subsampling=0)
    unplaced = bool(wish.passage or wish.quote) and not (passage or quote)
    ocr_may_help = unplaced and not wish.ocr and not ocr.obstacle(source.options)
    return Drawn(picture.getvalue(), *image.size, pages, lettering.boxes(passage), lettering.boxes(quote), ocr_may_help)


def _pdf_page(source: Source, number: int, width: int) -> tuple[Image.Image, int, list[Glyph]]:
    with closing(_open_pdf(source)) as pdf:
        _check_page(number, len(pdf))
        pdf.init_forms()  # or the values of a filled form are not drawn
        with closing(pdf[number - 1]) as page:
            across, down = (max(side, 1) for side in page.get_size())
            scale = min(width / across, width * MOST_ASPECT / down)
            return page.render(scale=scale).to_pil().convert("RGB"), len(pdf), _glyphs(page)


def _open_pdf(source: Source) -> Any:
    source.path.open("rb").close()  # which raises the error that says why, if the file is missing or forbidden
    for password in ("", *(secret.get_secret_value() for secret in source.options.reading.passwords)):
        if raw := pdfium.FPDF_LoadDocument(os.fsencode(source.path), password.encode(errors="replace")):
            return pypdfium2.PdfDocument(raw)
    raise FileFault("parse_error", "is locked or damaged, so its pages cannot be drawn", "Read its text instead.")


def _glyphs(page: Any) -> list[Glyph]:
    rectangle, x, y = pdfium.FS_RECTF(), ctypes.c_int(), ctypes.c_int()

    def on_picture(across: float, up: float) -> tuple[float, float]:
        pdfium.FPDF_PageToDevice(page.raw, 0, 0, _GRID, _GRID, 0, across, up, x, y)
        return x.value / _GRID, y.value / _GRID

    found: list[Glyph] = []
    with closing(page.get_textpage()) as text:
        for index in range(min(text.count_chars(), MOST_GLYPHS)):
            code = pdfium.FPDFText_GetUnicode(text.raw, index)
            if 32 < code < 0x110000 and pdfium.FPDFText_GetLooseCharBox(text.raw, index, rectangle):
                one, other = on_picture(rectangle.left, rectangle.top), on_picture(rectangle.right, rectangle.bottom)
                found.append(Glyph(chr(code), Box(*map(min, one, other), *map(max, one, other))))
    return found


def _scan_page(source: Source, number: int, width: int) -> tuple[Image.Image, int, list[Glyph]]:
    with source.path.open("rb") as file:
        try:
            image = Image.open(file, formats=_SCAN_FORMATS)
        except Image.UnidentifiedImageError:
            raise FileFault("parse_error", "is no longer a picture", "Search again.") from None
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        _check_page(number, pages)
        image.seek(number - 1)
        if image.width * image.height > source.options.limits.page_megapixels * 1e6:
            raise FileFault("oversize", "has too many pixels to be drawn", "Raise limits.page_megapixels.")
        upright = ImageOps.exif_transpose(image)
        if upright.mode.startswith("I;16"):  # converting would clip 16 bits to white
            upright = upright.convert("I").point(lambda value: value / 256)
        upright = upright.convert("RGBA")
    upright.thumbnail((width, width * MOST_ASPECT))
    return Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright).convert("RGB"), pages, []


def _recognised(image: Image.Image, source: Source) -> list[Glyph]:
    grey, options = io.BytesIO(), source.options
    image.convert("L").save(grey, "PPM")
    try:
        page = ElementTree.fromstring(
            ocr.run(grey.getvalue(), 0, ocr.languages(options), 0.8 * options.limits.seconds_per_file)
        )
    except (ocr.Failed, ElementTree.ParseError):
        return []
    found: list[Glyph] = []
    for word in (element for element in page.iter() if element.get("class") == "ocrx_word"):
        if corners := re.search(r"bbox (\d+) (\d+) (\d+) (\d+)", word.get("title", "")):
            shares = (int(pixels) / side for pixels, side in zip(corners.groups(), image.size * 2, strict=True))
            found.append(Glyph("".join(word.itertext()), Box(*shares)))
    return found


def _check_page(number: int, pages: int) -> None:
    if number > pages:
        raise FileFault("not_found", f"has no page {number}", f"Its last is page {pages}.")
