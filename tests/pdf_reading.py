"""Calls the PDF and image readers as the daemon does, and draws the scans that their tests need."""

import io

import pytest
from dropdesk.config.settings import Limits, Reading
from dropdesk.handlers.core.errors import Unfinished
from dropdesk.handlers.core.source import ReadOptions, Source
from dropdesk.handlers.formats.ocr import image, tesseract
from dropdesk.handlers.formats.pdf import reader as pdf
from PIL import Image, ImageDraw, ImageFont

needs_tesseract = pytest.mark.skipif(
    not tesseract.available(), reason=f"Tesseract is missing: {tesseract.install_command()}"
)


def options(limits=None, language="en", **reading):
    return ReadOptions(language, Reading(**reading), Limits(**(limits or {})))


def read_bytes(folder, data, name="file.pdf", **settings):
    path = folder / name
    path.write_bytes(data)
    reader, carried = pdf if name.endswith(".pdf") else image, None
    while True:
        try:
            return reader.read(Source(path, options(**settings), carried))
        except Unfinished as step:
            carried = step.carried


def texts(document, kind=None, page=None):
    return [
        document.of(block)
        for block in document.blocks
        if kind in (None, block.kind) and page in (None, block.locator["page"])
    ]


def picture(*lines, size=(1600, 500)):
    """Print at about 12 points and 300 dpi."""
    canvas = Image.new("L", size, "white")
    for index, line in enumerate(lines):
        ImageDraw.Draw(canvas).text((100, 120 + 62 * index), line, "black", ImageFont.load_default(50))
    return canvas


def saved(pictures, kind, **parameters):
    file = io.BytesIO()
    more = {"save_all": True, "append_images": pictures[1:]} if len(pictures) > 1 else {}
    pictures[0].save(file, kind, **more, **parameters)
    return file.getvalue()
