import random
from functools import partial

import document_maker
import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.formats.ocr import tesseract
from dropdesk.handlers.formats.ocr.recognise import recognise
from pdf_reading import needs_tesseract, picture, read_bytes, saved, texts
from PIL import Image, ImageOps

LINES = ("The tenant may end the lease by a written termi-", "nation, three months before the end of the year.")
SENTENCE = "The tenant may end the lease by a written termination, three months before the end of the year."


@pytest.fixture
def read(tmp_path):
    return partial(read_bytes, tmp_path, name="picture", ocr_languages=["eng"])


def transparent(grey):
    return Image.merge("LA", [Image.new("L", grey.size), ImageOps.invert(grey)])


def sixteen_bits(grey):
    return grey.convert("I").point(lambda value: value * 200 + 5000).convert("I;16")


@needs_tesseract
@pytest.mark.parametrize("change", [Image.Image.copy, transparent, sixteen_bits])
def test_a_png(read, change):
    document = read(saved([change(picture(*LINES))], "PNG"))
    assert (document.source_type, document.text, document.depends_on) == ("image", SENTENCE, {"ocr"})
    assert document.blocks[0].locator == {"page": 1, "total_pages": 1}


@needs_tesseract
def test_a_photograph_is_turned_and_dated_as_its_camera_says(tmp_path):
    exif = Image.Exif()
    exif[0x0112], exif[0x0132] = 6, "2022:05:06 10:00:00"
    photograph = saved([picture(*LINES).rotate(90, expand=True)], "JPEG", exif=exif, quality=90)
    document = document_maker.read(tmp_path / "a.jpg", photograph)
    assert (document.text, document.source_date, document.date_origin) == (SENTENCE, "2022-05-06", "metadata")


@needs_tesseract
@pytest.mark.parametrize("angle", [90, 180, 270])
def test_a_sheet_that_lay_the_wrong_way_round(read, angle):
    assert read(saved([picture(*LINES).rotate(angle, expand=True)], "PNG")).text == SENTENCE


@needs_tesseract
def test_a_full_sheet_that_lay_upside_down(read):
    sheet = picture(*LINES * 9, size=(1600, 1400))
    assert read(saved([sheet.rotate(180)], "PNG")).text.count(SENTENCE) == 9


@needs_tesseract
def test_what_holds_no_words_is_read_whole_only_once(monkeypatch):
    chance, sizes, run = random.Random(0), [], tesseract.run
    marks = picture(*("".join(chance.choices("kfgjrty&4G?   ", k=55)) for _ in range(18)), size=(1600, 1400))
    monkeypatch.setattr(tesseract, "run", lambda data, *rest: sizes.append(len(data)) or run(data, *rest))
    assert recognise(ImageOps.mirror(marks), 300, ["eng"], 600).doubtful
    assert sum(sizes) < 1.3 * sizes[0]


@needs_tesseract
def test_a_drawing_is_read_once_and_keeps_its_labels(monkeypatch):
    chance, runs, run = random.Random(0), [], tesseract.run
    marks = picture(*("".join(chance.choices("kfgjrty&4G?   ", k=55)) for _ in range(9)), size=(1600, 1700))
    drawing = ImageOps.mirror(marks)
    for top in (650, 1000, 1350):
        drawing.paste(
            picture("Battery charger input voltage", "Buzzer enable jumper", "Keyboard socket shield"), (0, top)
        )
    monkeypatch.setattr(tesseract, "run", lambda *given: runs.append(1) or run(*given))
    found = recognise(drawing, 300, ["eng"], 600)
    assert (found.doubtful, len(runs)) == (True, 1)
    assert "Buzzer enable jumper" in [line.text for line in found.layer.lines]


@needs_tesseract
def test_a_photograph_is_turned_only_if_a_sample_shows_words(monkeypatch):
    def photograph(sign):
        shades = Image.linear_gradient("L").resize((1600, 2400)).point(lambda shade: 90 + shade * 0.65)
        shades.paste(sign, (0, 1200))
        return shades

    sizes, run = [], tesseract.run
    monkeypatch.setattr(tesseract, "run", lambda data, *rest: sizes.append(len(data)) or run(data, *rest))
    recognise(photograph(ImageOps.mirror(picture("kfg jrty&4G? tyk", "G4& rjfk ?ygt"))), 300, ["eng"], 600)
    assert sizes[0] < sum(sizes) < 1.3 * sizes[0]
    upside_down = recognise(photograph(picture(*LINES)).rotate(180), 300, ["eng"], 600)
    assert LINES[1] in [line.text for line in upside_down.layer.lines]


@needs_tesseract
def test_each_page_of_a_tiff(read):
    document = read(saved([picture("The first page"), picture(), picture("The third page")], "TIFF", dpi=(300, 300)))
    assert [texts(document, page=page) for page in (1, 2, 3)] == [["The first page"], [], ["The third page"]]


@pytest.mark.parametrize(
    ("data", "reading", "error_type", "depends_on"),
    [
        (b"no picture", {}, "parse_error", set()),
        (saved([picture()], "PNG"), {"ocr": False}, "no_text", {"ocr"}),
        (
            saved([picture(size=(1100, 1000))], "PNG"),
            {"limits": {"page_megapixels": 1}},
            "oversize",
            {"limits.page_megapixels"},
        ),
        pytest.param(saved([picture()], "PNG"), {}, "no_text", {"ocr"}, marks=needs_tesseract),
        pytest.param(saved([picture(*LINES)], "PNG")[:900], {}, "parse_error", {"ocr"}, marks=needs_tesseract),
    ],
    ids=["not an image", "OCR off", "too large", "blank", "cut short"],
)
def test_faults(read, data, reading, error_type, depends_on):
    with pytest.raises(FileFault) as caught:
        read(data, **reading)
    assert (caught.value.error_type, caught.value.depends_on) == (error_type, depends_on)
