"""Metadata, forms, passwords and damage."""

import io
import os
import sys
from functools import partial

import document_maker
import pypdf
import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.core.source import Source
from dropdesk.handlers.formats.pdf import engine
from dropdesk.handlers.formats.pdf import reader as pdf
from hypothesis import given, settings
from hypothesis import strategies as st
from pdf_maker import build_pdf, make_pdf, text_at
from pdf_reading import options, read_bytes, texts


@pytest.fixture
def read(tmp_path):
    return partial(read_bytes, tmp_path)


def fault_of(read, data, **reading):
    with pytest.raises(FileFault) as caught:
        read(data, **reading)
    return caught.value


def locked(password, algorithm="AES-256"):
    writer = pypdf.PdfWriter(clone_from=io.BytesIO(make_pdf(["The code is 4711."], Title="Safe combination")))
    writer.encrypt(password, "owner", permissions_flag=pypdf.constants.UserAccessPermissions(0), algorithm=algorithm)
    writer.write(file := io.BytesIO())
    return file.getvalue()


@pytest.mark.parametrize("pdf_engine", ["pdfium", "pypdf"])
def test_pages_title_and_date(read, tmp_path, pdf_engine):
    data = make_pdf(["Grüße.", "", "Third."], Title="Annual report", CreationDate="D:20210304120000+01'00'")
    document = read(data, pdf_engine=pdf_engine)
    assert [(document.of(block), block.locator_type, block.locator) for block in document.blocks] == [
        ("Grüße.", "page", {"page": 1, "total_pages": 3}),
        ("Third.", "page", {"page": 3, "total_pages": 3}),
    ]
    assert (document.title, document.source_date) == ("Annual report", "2021-03-04")
    assert document_maker.read(tmp_path / "file.pdf").date_origin == "metadata"
    assert (document.source_type, document.warnings, document.depends_on) == ("pdf", [], {"pdf_engine"})


@pytest.mark.parametrize("junk", ["Microsoft Word - x.doc", "untitled", "scan_0042", "64891 1..10", "paper.dvi", ""])
def test_a_junk_title_gives_way_to_the_largest_text(read, junk):
    document = read(make_pdf(["# Tides of the North Sea\n\nThey come twice a day, and go as often."], Title=junk))
    assert document.title == "Tides of the North Sea"


@pytest.mark.parametrize("date", ["D:19700101000000", "D:20211341", "yesterday"])
def test_an_impossible_date_is_none(read, date):
    assert read(make_pdf(["Text."], CreationDate=date)).source_date is None


def test_page_labels_are_given_where_they_differ(read):
    labels = "/PageLabels << /Nums [0 << /S /r >> 1 << /S /D /St 2 >> 2 << /S /D /P (A-) >>] >>"
    document = read(build_pdf([text_at(72, 300, word) for word in ("One", "Two", "Three")], catalog=labels))
    assert [block.locator.get("page_label") for block in document.blocks] == ["i", None, "A-1"]


def test_bookmarks_give_headings_their_levels_even_if_they_loop(read):
    objects = [
        b"<< /First 5 0 R >>",
        b"<< /Title (Tides) /First 6 0 R /Next 7 0 R >>",
        b"<< /Title (Neap tides) >>",
        b"<< /Title (End) /Next 5 0 R >>",
    ]
    page = text_at(72, 200, "Neap tides", font="italic") + text_at(72, 230, "They are the weakest of the whole month.")
    block = read(build_pdf([page], catalog="/Outlines 4 0 R", objects=objects)).blocks[0]
    assert (block.kind, block.level) == ("heading", 2)


def test_form_values_stand_beside_their_labels(read):
    fields = [
        "/FT /Tx /T (name) /V (Alice) /Rect [150 588 300 602]",
        "/FT /Ch /T (land) /V (no) /Opt [[(no) (Norway)]] /Rect [150 558 300 572]",
        "/FT /Btn /T (ok) /V /Yes /AS /Yes /Rect [72 530 82 540]",
        "/FT /Btn /T (ads) /AS /Off /Rect [72 500 82 510]",
        "/FT /Tx /T (pin) /Ff 8192 /V (secret) /Rect [150 400 300 414]",
        "/FT /Tx /T (old) /F 2 /V (hidden) /Rect [150 380 300 394]",
    ]
    annotations = " ".join(f"<< /Subtype /Widget {field} >>" for field in fields)
    annotations += " << /Subtype /FreeText /Contents (Paid in cash) /Rect [72 300 200 314] >>"
    labels = [(72, 200, "Name:"), (72, 230, "Country:"), (88, 260, "I agree"), (88, 290, "Send me offers")]
    data = build_pdf([b"".join(text_at(*label) for label in labels)], page_entries={1: f"/Annots [{annotations}]"})
    assert texts(read(data)) == ["Name:\tAlice", "Country:\tNorway", "☒ I agree", "☐ Send me offers", "Paid in cash"]


@pytest.mark.parametrize("algorithm", ["RC4-128", "AES-256"])
def test_a_copy_protected_file_is_read(read, algorithm):
    document = read(locked("", algorithm))
    assert (document.text, document.title) == ("The code is 4711.", "Safe combination")
    assert document.depends_on == {"pdf_engine"}


@pytest.mark.parametrize("pdf_engine", ["pdfium", "pypdf"])
def test_a_locked_file_tries_each_password(read, pdf_engine):
    document = read(locked("sésame"), passwords=["wrong", "sésame"], pdf_engine=pdf_engine)
    assert (document.text, document.title) == ("The code is 4711.", "Safe combination")
    assert "passwords" in document.depends_on


def test_a_locked_file_without_its_password(read):
    fault = fault_of(read, locked("sesame"), passwords=["guess"])
    assert (fault.error_type, fault.depends_on) == ("encrypted", {"pdf_engine", "passwords"})
    assert fault.cause == "is locked with a password, and none in the settings opens it"


@pytest.mark.parametrize(
    ("data", "error_type", "cause"),
    [
        (b"", "parse_error", "is empty"),
        (b"<html>Please sign in</html>", "parse_error", "is not a PDF, although it is named like one"),
        (make_pdf(["Text."])[:200], "parse_error", "is a PDF that was cut short"),
        (make_pdf(["", ""]), "no_text", "has no text on any page"),
    ],
    ids=["empty", "html", "cut", "blank"],
)
def test_files_without_text_say_why(read, data, error_type, cause):
    fault = fault_of(read, data)
    assert (fault.error_type, fault.cause) == (error_type, cause)


@pytest.mark.parametrize(
    ("good", "bad"),
    [
        (b"6 0 R 8 0 R]", b"0 0 R 8 0 R]"),
        (b"/Contents 7 0 R", b"/Contents 99 0 R"),
        (text_at(72, 90, "Second."), bytes(range(160, 160 + len(text_at(72, 90, "Second."))))),
    ],
    ids=["page", "contents", "stream"],
)
def test_one_bad_page_costs_only_itself(read, good, bad):
    data = make_pdf(["First.", "Second.", "Third."])
    assert good in data
    document = read(data.replace(good, bad))
    assert (texts(document, page=1), texts(document, page=3)) == (["First."], ["Third."])
    assert document.warnings == ["The file is damaged on page 2, which could not be read."]


def test_a_compressed_stream_that_is_broken_is_not_a_blank_page(read):
    data = build_pdf([text_at(72, 90, "First."), b"no deflated data" * 3])
    document = read(data.replace(b"/Length 48 ", b"/Length 48 /Filter /FlateDecode"))
    assert document.warnings == ["The file is damaged on page 2, which could not be read."]


def test_pypdf_steps_in_where_pdfium_fails(read, monkeypatch):
    monkeypatch.setattr(engine.pdfium, "FPDF_LoadDocument", lambda *_: None)
    monkeypatch.setattr(engine.pdfium, "FPDF_GetLastError", lambda: engine.pdfium.FPDF_ERR_FORMAT)
    assert texts(read(make_pdf(["First.", "Second."]))) == ["First.", "Second."]
    labelled = build_pdf([text_at(72, 300, "Preface")], catalog="/PageLabels << /Nums [0 << /S /r >>] >>")
    assert read(labelled).blocks[0].locator["page_label"] == "i"


def test_a_missing_file_is_an_os_error(tmp_path):
    with pytest.raises(FileNotFoundError):
        pdf.read(Source(tmp_path / "gone.pdf", options()))


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such a name")
def test_a_name_that_is_not_utf8(read):
    assert read(make_pdf(["Text."]), os.fsdecode(b"caf\xe9.pdf")).text == "Text."


PLACED = st.tuples(
    st.integers(0, 12), st.integers(0, 50), st.integers(1, 6), st.sampled_from([7, 10, 16]), st.booleans()
)


@settings(max_examples=120, derandomize=True, deadline=None, database=None)
@given(pages=st.lists(st.lists(PLACED, min_size=1, max_size=25, unique_by=lambda p: p[:2]), min_size=1, max_size=3))
def test_every_word_is_kept_once_and_located_on_its_page(tmp_path_factory, pages):
    streams, expected = [], []
    for page, pieces in enumerate(pages):
        words = [[f"w{page}x{piece}y{i}z" for i in range(placed[2])] for piece, placed in enumerate(pieces)]
        expected.append([word for line in words for word in line])
        streams.append(
            b"".join(
                text_at(20 + 20 * x, 30 + 14 * y, " ".join(line), size, "bold" if bold else "regular")
                for (x, y, _, size, bold), line in zip(pieces, words, strict=True)
            )
        )
    document = read_bytes(tmp_path_factory.getbasetemp(), build_pdf(streams))
    for number, words in enumerate(expected, 1):
        found = "".join("".join(texts(document, page=number)).split()).replace("|", "")  # some layouts are tables
        assert [found.count(word) for word in words] == [1] * len(words)
        assert len(found) == sum(map(len, words))
    ends = [0] + [block.end for block in document.blocks]
    assert all(end <= block.start < block.end for end, block in zip(ends, document.blocks, strict=False))


@settings(max_examples=150, derandomize=True, deadline=None, database=None)
@given(changes=st.lists(st.tuples(st.integers(0, 10**4), st.binary(max_size=4)), min_size=1, max_size=4))
def test_a_mangled_file_gives_a_document_or_a_fault(tmp_path_factory, changes):
    data = bytearray(make_pdf(["# Title\n\nSome words.", "More words."], Title="A title"))
    for place, replacement in changes:
        data[place % len(data) : place % len(data) + 2] = replacement
    try:
        document = read_bytes(tmp_path_factory.getbasetemp(), bytes(data), ocr=False)
    except FileFault as fault:
        assert fault.error_type in ("parse_error", "no_text")
    else:
        assert all(document.of(block).strip() for block in document.blocks)
