from base64 import b64decode

import document_maker
import pytest
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.rendering.pages import scan_page
from pdf_reading import needs_tesseract, picture, saved
from PIL import Image

# A white page of 64 × 128 pixels with a black top, stored on its side. The installed library only decodes.
HEIC = b64decode(
    "AAAAHGZ0eXBoZWl4AAAAAG1pZjFoZWl4bWlhZgAAAZptZXRhAAAAAAAAACFoZGxyAAAAAAAAAABwaWN0AAAAAAAAAAAAAAAAAAAAADRpbG9jAAAA"
    "AERAAAIAAQAAAAABvgABAAAAAAAAABgAAgAAAAAB1gABAAAAAAAAAEQAAAA4aWluZgAAAAAAAgAAABVpbmZlAgAAAAABAABodmMxAAAAABVpbmZl"
    "AgAAAQACAABFeGlmAAAAAA5waXRtAAAAAAABAAAA2WlwcnAAAAC5aXBjbwAAAHNodmNDAQQIAAAAn/gAAAAAHvAA/Pz4+AAADwNgAAEAF0ABDAH/"
    "/wQIAAADAJ/4AAADAAAeugJAYQABACdCAQEECAAAAwCf+AAAAwAAHsBAgQWW6kkprmwIAAADAMgAAAMACEBiAAEAB0QBwXKwIkAAAAATY29scm5j"
    "bHgAAQANAAaAAAAAFGlzcGUAAAAAAAAAgAAAAEAAAAAOcGl4aQAAAAABCAAAAAlpcm90AwAAABhpcG1hAAAAAAAAAAEAAQWBAgMEhQAAABppcmVm"
    "AAAAAAAAAA5jZHNjAAIAAQABAAAAZG1kYXQAAAAUKAGuFsDsURr//1rkh9+93vpZE6sAAAAGRXhpZgAATU0AKgAAAAgAAgESAAMAAAABAAYAAAEy"
    "AAIAAAAUAAAAJgAAAAAyMDIyOjA1OjA2IDEwOjAwOjAwAA=="
)


def on_its_side(upright, kind):
    exif = Image.Exif()
    exif[0x0112], exif[0x0132] = 6, "2022:05:06 10:00:00"
    return saved([upright.rotate(90, expand=True)], kind, exif=exif, quality=90)


@needs_tesseract
@pytest.mark.parametrize(("kind", "name"), [("WEBP", "a.webp"), ("AVIF", "a.avif"), ("WEBP", "download.jpg")])
def test_a_photograph_is_read_and_dated(tmp_path, kind, name):
    document = document_maker.read(tmp_path / name, on_its_side(picture("The rent is 950 EUR from March."), kind))
    assert (document.source_type, document.text) == ("image", "The rent is 950 EUR from March.")
    assert document.source_date == "2022-05-06"


@pytest.mark.parametrize("kind", ["WEBP", "AVIF", "HEIC"])
def test_the_viewer_shows_it_upright(tmp_path, kind):
    page = Image.new("L", (64, 128), 255)
    page.paste(0, (0, 0, 64, 32))
    (path := tmp_path / "photo").write_bytes(HEIC if kind == "HEIC" else on_its_side(page, kind))
    shown, pages, _ = scan_page(Source(path, document_maker.options()), 1, (500, 500))
    assert (shown.size, pages) == ((64, 128), 1)
    assert shown.convert("L").getpixel((32, 10)) < 50 < 200 < shown.convert("L").getpixel((32, 100))


def test_a_damaged_one(tmp_path):
    assert document_maker.fault(tmp_path / "a.heic", HEIC[:200]).error_type == "parse_error"
