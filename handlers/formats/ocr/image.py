"""Scans and photographs of text: PNG, JPEG, TIFF, WebP, HEIF and AVIF. Each page of a TIFF is a step of its own."""

import datetime
from collections.abc import Iterator
from contextlib import closing, contextmanager

import pi_heif
from PIL import Image, ImageOps

from ....config.errors import ErrorType
from ...core.errors import FileFault
from ...core.source import Source
from ...text.document import Document
from ..common.faults import over_limit, suppress_damage
from ..layout.assemble import assemble
from ..layout.model import Page, Picture
from . import tesseract
from .progress import Progress

# No other decoder sees the file: some of Pillow's start programs.
_FORMATS = ["PNG", "JPEG", "TIFF", "WEBP", "AVIF", "HEIF"]
_SMALL = 1500  # pixels; a screenshot's letters are too small for Tesseract until they are doubled
_EXIF, _TAKEN, _CHANGED = 0x8769, 0x9003, 0x0132

Image.MAX_IMAGE_PIXELS = None  # limits.page_megapixels takes its place
pi_heif.register_heif_opener(thumbnails=False, depth_images=False, aux_images=False, decode_threads=1)


def read(source: Source) -> Document:
    options = source.options
    with opened(source) as image:
        check_size(image, source)
        if obstacle := tesseract.obstacle(options):
            raise FileFault(ErrorType.NO_TEXT, f"is an image, and {obstacle.cause}", obstacle.advice, ["ocr"])
        date = _date(image)
        progress = source.carried or Progress(list(range(count_pages(image))), {})
        progress = progress.step(lambda index: _picture(image, index, source), options)

    layers = progress.layers()
    document = assemble([Page([layers[index]] if index in layers else []) for index in progress.wanted], "image")
    document.depends_on = {"ocr", *progress.depends_on()}
    if not document.blocks:
        raise progress.nothing_found(document.depends_on)
    document.warnings, document.source_date = progress.warnings(), date
    return document


@contextmanager
def opened(source: Source) -> Iterator[Image.Image]:
    with source.path.open("rb") as file:
        image = None
        with suppress_damage():
            image = Image.open(file, formats=_FORMATS)
        if image is None:
            cause = "is damaged, or not a PNG, JPEG, TIFF, WebP, HEIF or AVIF image"
            raise FileFault(ErrorType.PARSE_ERROR, cause, "Scan or export it again.")
        with closing(image):
            yield image


def count_pages(image: Image.Image) -> int:
    """Those that come before any damage."""
    count = 1
    with suppress_damage():
        while image.format == "TIFF":  # other formats' frames are previews or a film
            image.seek(count)
            count += 1
    return count


def turn_to(image: Image.Image, index: int) -> None:
    if image.format == "TIFF":  # a HEIF file opens at its main picture, which need not be its first
        image.seek(index)


def check_size(image: Image.Image, source: Source) -> None:
    limit = source.options.limits.page_megapixels
    if image.width * image.height > limit * 1e6:
        cause = f"has {image.width:,} × {image.height:,} pixels, more than the limit of {limit} megapixels"
        raise over_limit("page_megapixels", cause, "Scale it down")


def as_seen(image: Image.Image) -> Image.Image:
    """Turned as its camera says, on white, and with at most 8 bits a channel."""
    image = ImageOps.exif_transpose(image)
    if image.mode.startswith(("I", "F")):  # converting would clip 16 bits to white
        wide = image.convert("F")
        factor = 255 / (wide.getextrema()[1] or 1)  # type: ignore[operator]
        return wide.point(lambda value: value * factor).convert("L")
    if image.has_transparency_data:
        return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
    return image


def _picture(image: Image.Image, index: int, source: Source) -> Picture | None:
    with suppress_damage():
        turn_to(image, index)
    if image.format == "TIFF" and image.tell() != index:
        return None
    check_size(image, source)
    with suppress_damage():
        across, down = (float(number) for number in image.info.get("dpi", (0, 0)))
        grey = as_seen(image).convert("L")
        # A fax has half as many lines to the inch as dots.
        stretch = across / down if down > 0 and 1.5 < across / down < 2.5 else 1
        scale = 2 if max(grey.size) < _SMALL else min(1, tesseract.MAX_SIDE / max(grey.width, grey.height * stretch))
        if (scale, stretch) != (1, 1):
            size = max(round(grey.width * scale), 1), max(round(grey.height * scale * stretch), 1)
            grey = grey.resize(size, Image.Resampling.LANCZOS)
        # Cameras and screens state 72 or 96 whatever they show.
        return Picture(grey, across * scale if 150 <= across <= 1200 else 0)
    return None


def _date(image: Image.Image) -> str | None:
    with suppress_damage():
        exif = image.getexif()
        stated = exif.get_ifd(_EXIF).get(_TAKEN) or exif[_CHANGED]
        return datetime.date.fromisoformat(stated[:10].replace(":", "-")).isoformat()
    return None
