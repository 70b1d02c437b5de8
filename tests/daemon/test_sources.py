"""The text around a citation, and its page as a picture."""

import base64
import io

import pytest
from dropdesk.config.errors import DropdeskError
from dropdesk.handlers.formats.ocr import tesseract
from dropdesk.handlers.formats.rendering.highlights import Box, Glyph, GlyphIndex
from pdf_maker import HEIGHT, WIDTH, build_pdf, lines_at, text_at
from PIL import Image

CLAUSE = "The termination period is three months."
PAGE = text_at(72, 100, "Rent is due monthly.") + lines_at(300, 600, ["The termi-", "nation period is three months."])


@pytest.fixture(scope="module")
def desk(shared_desk):
    entries = {2: "/Rotate 90", 3: "/CropBox [200 0 612 400]"}
    parts = (f"## Part {number}\n\nThe 🌳 ledger lists {number} pruned trees.\n" for number in range(10))
    return shared_desk.fill({"lease.pdf": build_pdf([PAGE] * 3, page_entries=entries), "ledger.md": "\n".join(parts)})


def picture(desk, **request):
    return desk.call("page_picture", **{"source": "inbox/library/lease.pdf", "quote": CLAUSE} | request)


def image_of(found):
    return Image.open(io.BytesIO(base64.b64decode(found["base64"]))).convert("L")


def test_a_passage_comes_with_its_neighbours_its_quote_and_its_marks(desk):
    request = {"source": "inbox/library/ledger.md", "quote": "lists  4\npruned", "query": "pruning", "before": 1}
    found = desk.call("passage", id=10**9, after=5, **request)  # an id from before the file was read again
    assert [each["headings"][-1] for each in found["passages"]] == list("3456789")
    assert (found["more_before"], found["more_after"], found["has_pictures"]) == (True, False, False)
    cited = found["passages"][1]
    assert cited["id"] == found["id"] and cited["content"][slice(*found["quote_span"])] == "lists 4 pruned"
    assert [cited["content"][start:end] for start, end in cited["marks"]] == ["pruned"]


def test_a_quote_is_found_on_the_page_that_is_named(desk):
    found = desk.call("passage", source="inbox/library/lease.pdf", quote="Rent is due", page=2, before=0, after=0)
    assert found["has_pictures"] and found["passages"][0]["locator"]["page"] == 2


def test_each_line_of_a_hyphenated_quote_is_boxed(desk):
    first, second = picture(desk)["quote"]
    assert first[0] == pytest.approx(300 / WIDTH, abs=0.005) and first[1] < 600 / HEIGHT < first[3] < second[3]


@pytest.mark.parametrize("page", [1, 2, 3], ids=["upright", "rotated", "cropped"])
def test_the_boxes_cover_the_ink(desk, page):
    found = picture(desk, page=page, passage="Rent is due monthly.")
    image = image_of(found)
    assert image.size == (found["width"], found["height"]) and image.getextrema()[0] < 100
    for box in found["quote"] + found["passage"]:
        corners = zip(box, image.size * 2, (-4, -4, 12, 12), strict=True)  # a hyphen and a full stop lie outside
        image.paste(255, [round(share * side) + margin for share, side, margin in corners])
    assert len(found["quote"]) == 2 and image.getextrema()[0] > 200


def test_of_two_equal_sentences_the_one_in_the_passage_is_marked():
    text = "It must be renewed yearly. Dogs need a licence. It must be renewed yearly."
    lettering = GlyphIndex([Glyph(letter, Box(at / 100, 0, at / 100 + 0.01, 0.02)) for at, letter in enumerate(text)])
    (passage,) = lettering.find(text[27:])
    assert lettering.boxes(lettering.find(text[:26], passage.start)) == [Box(0.48, 0, 0.73, 0.02)]
    assert lettering.find("Cats need no such thing at all.") == lettering.find("…") == []


def test_a_page_that_cannot_be_drawn_or_hangs_its_worker_costs_one_request(desk):
    for request, words in [({"page": 4}, "has no page 4"), ({"source": "inbox/library/ledger.md"}, "neither a PDF")]:
        with pytest.raises(DropdeskError, match=words):
            picture(desk, **request)
    original = (desk.root / "inbox/library/lease.pdf").read_bytes()
    desk.put("inbox/library/lease.pdf", build_pdf([b"0 0 m 612 792 l 0 792 l 612 0 l f\n" * 200_000]))
    desk.configure("[limits]\nseconds_per_file = 0.3\n")
    with pytest.raises(DropdeskError, match="takes too long to draw"):
        picture(desk)
    desk.put("inbox/library/lease.pdf", original)
    desk.configure("")
    assert picture(desk)["quote"]


@pytest.mark.skipif(not tesseract.available(), reason="Tesseract is not installed")
def test_a_scan_is_marked_by_ocr(desk):
    drawn = picture(desk, width=2000)
    scan = io.BytesIO()
    image_of(drawn).save(scan, "PNG")
    source = str(desk.put("inbox/library/scan.png", scan.getvalue()))
    desk.run_once()
    quick = picture(desk, source=source)
    assert quick["ocr_may_help"] and not quick["quote"]
    assert picture(desk, source=source, ocr=True)["quote"][-1] == pytest.approx(drawn["quote"][-1], abs=0.01)
