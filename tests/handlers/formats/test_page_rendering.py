"""Whatever page of a scan can be read can also be drawn."""

import io

import pytest
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.rendering.request import PageRequest
from pdf_reading import options, picture, saved
from PIL import Image


def drawn(folder, data):
    (path := folder / "scan.tif").write_bytes(data)
    return PageRequest(is_pdf=False, page=1, width=800, passage="", quote="", ocr=False).draw_from(
        Source(path, options())
    )


@pytest.mark.parametrize("mode", ["I;16", "I", "F"])
def test_a_scan_with_more_than_eight_bits_keeps_its_ink(tmp_path, mode):
    deep = picture("Rent is due").convert("I").point(lambda value: value * 200 + 5000).convert(mode)
    darkest, lightest = Image.open(io.BytesIO(drawn(tmp_path, saved([deep], "TIFF")).jpeg)).convert("L").getextrema()
    assert darkest < 100 and lightest > 190


def test_a_tiff_that_is_cut_short_shows_the_pages_before_the_cut(tmp_path):
    data = saved([picture("One"), picture("Two")], "TIFF")
    assert drawn(tmp_path, data[: len(data) // 2 + 5]).pages == 1
