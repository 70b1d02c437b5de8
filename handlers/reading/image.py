"""Scans and photographs of text: PNG, JPEG and TIFF, each page of a TIFF a step of its own."""

import datetime
from contextlib import closing

from PIL import Image, ImageOps

from ..faults import FileFault
from ..text import Document
from . import ocr
from .pdf import scans
from .pdf.assemble import assemble
from .pdf.catalog import forgiving
from .pdf.engine import Picture
from .pdf.model import Page
from .source import Source

_FORMATS = ["PNG", "JPEG", "TIFF"]  # no other decoder sees the file: some of Pillow's start programs
_LONGEST_SIDE = 30_000  # pixels; Tesseract takes no more than 32,767
_SMALL = 1500  # pixels; a screenshot's letters are too small for Tesseract until they are doubled
_EXIF, _TAKEN, _CHANGED = 0x8769, 0x9003, 0x0132

Image.MAX_IMAGE_PIXELS = None  # limits.page_megapixels takes its place


def read(source: Source) -> Document:
    options = source.options
    with source.path.open("rb") as file:
        image, count, date = None, 1, None
        with forgiving():
            image = Image.open(file, formats=_FORMATS)
        if image is None:
            cause = "is damaged, or not a PNG, JPEG or TIFF image"
            raise FileFault("parse_error", cause, "Scan or export it again.")
        with closing(image):
            _check_size(image, source)
            if obstacle := ocr.obstacle(options):
                raise FileFault("no_text", f"is an image, and {obstacle.cause}", obstacle.advice, ["ocr"])
            with forgiving():
                date = _date(image)
            if source.carried is None and image.format == "TIFF":  # other formats' frames are previews or a film
                count = _count_pages(image)
            progress = source.carried or scans.Progress(list(range(count)))
            progress = scans.step(progress, lambda index: _picture(image, index, source), options)

    pages = [Page() for _ in progress.wanted]
    for index, sheet in progress.sheets():
        pages[index].sheets.append(sheet)
    document = assemble(pages, "image")
    document.depends_on = {"ocr", *progress.depends_on()}
    if not document.blocks:
        raise scans.nothing_found(progress, document.depends_on)
    document.warnings = progress.warnings()
    if date:
        document.source_date, document.date_origin = date, "metadata"
    return document


def _count_pages(image: Image.Image) -> int:
    """Those that come before any damage."""
    count = 1
    with forgiving():
        while True:
            image.seek(count)
            count += 1
    return count


def _check_size(image: Image.Image, source: Source) -> None:
    limit = source.options.limits.page_megapixels
    if image.width * image.height > limit * 1e6:
        cause = f"has {image.width:,} × {image.height:,} pixels, more than the limit of {limit} megapixels"
        advice = "Scale it down, or raise limits.page_megapixels."
        raise FileFault("oversize", cause, advice, ["limits.page_megapixels"])


def _picture(image: Image.Image, index: int, source: Source) -> Picture | None:
    with forgiving():
        image.seek(index)
    if image.tell() != index:
        return None
    _check_size(image, source)
    with forgiving():
        across, down = (float(number) for number in image.info.get("dpi", (0, 0)))
        grey = _grey(ImageOps.exif_transpose(image))
        # A fax has half as many lines to the inch as dots.
        stretch = across / down if down > 0 and 1.5 < across / down < 2.5 else 1
        scale = 2 if max(grey.size) < _SMALL else min(1, _LONGEST_SIDE / max(grey.width, grey.height * stretch))
        if (scale, stretch) != (1, 1):
            size = max(round(grey.width * scale), 1), max(round(grey.height * scale * stretch), 1)
            grey = grey.resize(size, Image.Resampling.LANCZOS)
        # Cameras and screens state 72 or 96 whatever they show.
        return Picture(grey, across * scale if 150 <= across <= 1200 else 0)
    return None


def _grey(image: Image.Image) -> Image.Image:
    if image.mode.startswith(("I", "F")):  # converting would clip 16 bits to white
        wide = image.convert("F")
        factor = 255 / (wide.getextrema()[1] or 1)  # type: ignore[operator]
        return wide.point(lambda value: value * factor).convert("L")
    if image.has_transparency_data:
        image = Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image.convert("L")


def _date(image: Image.Image) -> str:
    exif = image.getexif()
    stated = exif.get_ifd(_EXIF).get(_TAKEN) or exif[_CHANGED]
    return datetime.date.fromisoformat(stated[:10].replace(":", "-")).isoformat()
