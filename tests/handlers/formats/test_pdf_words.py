"""Hyphens, ligatures, accents and scripts."""

import pytest
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.formats.layout.characters import clean
from dropdesk.handlers.formats.layout.hyphenation import Joiner
from dropdesk.handlers.formats.layout.model import Line
from pdf_maker import build_pdf, lines_at, stream, text_at
from pdf_reading import read_bytes, texts


@pytest.mark.parametrize("engine", ["pdfium", "pypdf"])
@pytest.mark.parametrize(
    ("end", "start", "elsewhere", "expected"),
    [
        ("termi-", "nation", "", "termination"),
        ("well-", "known", "", "well-known"),
        ("document-", "level", "", "document-level"),
        ("dual-", "encoder", "A dual-encoder is fast.", "dual-encoder"),
        ("open-", "ing", "", "opening"),
        ("with-", "out", "It goes with the way out.", "without"),
        ("state-of-the-", "art", "", "state-of-the-art"),
        ("COVID-", "19", "", "COVID-19"),
        ("IT-", "Beruf", "", "IT-Beruf"),
        ("pre-", "and post-war", "", "pre- and post-war"),
        ("Beweis-", "führung", "Der Beweis und die Führung, das ist nicht eine Sache.", "Beweisführung"),
    ],
)
def test_a_hyphen_at_the_end_of_a_line(tmp_path, engine, end, start, elsewhere, expected):
    page = lines_at(72, 200, [f"This line of text ends in {end}", f"{start} here.", "", elsewhere])
    document = read_bytes(tmp_path, build_pdf([page]), pdf_engine=engine)
    assert texts(document)[0] == f"This line of text ends in {expected} here."


@pytest.mark.parametrize(
    ("stored", "seen"),
    [
        ("ﬁnal oﬃce", "final office"),
        ("di\x1berent \x1cnal", "different final"),
        ("f¨ur", "für"),
        ("x² and ½ stay", "x² and ½ stay"),
        ("\uf0b7 item", "• item"),
        ("co-\xad\u2010op", "co-op"),
        ("\ud835\udc00 \ud835", "𝐀 \ufffd"),
    ],
)
def test_characters(stored, seen):
    assert clean(stored) == seen


@pytest.mark.parametrize(
    ("one", "other", "joined"),
    [
        ("日本語の", "文章", "日本語の文章"),
        ("pages 12–", "15", "pages 12–15"),
        ("at https://example.", "org/a", "at https://example.org/a"),
        ("at https://example.org.", "Then", "at https://example.org. Then"),
    ],
)
def test_lines_that_join_without_a_space(one, other, joined):
    assert Joiner([]).join([Line(one, 0, 0, 0, 10), Line(other, 0, 0, 0, 10)]) == joined


def test_korean_has_a_space_only_where_the_file_has_one():
    lines = [Line("보험", 0, 0, 0, 10), Line("약관", 0, 0, 0, 10, spaced=True), Line("해석", 0, 0, 0, 10)]
    assert Joiner([]).join(lines, keeps_spaces=True) == "보험약관 해석"


def test_an_accent_drawn_apart_returns_to_its_letter(tmp_path):
    page = text_at(72, 200, "Jorg wrote this") + text_at(78, 200, "¨")
    assert read_bytes(tmp_path, build_pdf([page])).text == "Jörg wrote this"


def mapped(content, characters):
    """A PDF whose font `/mapped` says that its codes stand for these characters."""
    pairs = " ".join(f"<{ord(code):02x}> <{to.encode('utf-16-be').hex()}>" for code, to in characters.items())
    cmap = f"1 begincodespacerange <00> <ff> endcodespacerange {len(characters)} beginbfchar {pairs} endbfchar"
    font = "/Font << /mapped << /Type /Font /Subtype /Type1 /BaseFont /Helvetica /ToUnicode 4 0 R >> >>"
    return build_pdf([content], objects=[stream(cmap.encode())], page_entries={1: f"/Resources << {font} >>"})


def test_characters_beyond_the_basic_plane_shift_nothing(tmp_path):
    page = lines_at(72, 200, ["Let X be the Ynal value.", "", "Next paragraph."], font="mapped")
    assert texts(read_bytes(tmp_path, mapped(page, {"X": "𝐀", "Y": "ﬁ"}))) == [
        "Let 𝐀 be the final value.",
        "Next paragraph.",
    ]


def test_vertical_text_is_read_with_a_warning(tmp_path):
    page = b"".join(text_at(300, 200 + 10 * i, code, font="mapped") for i, code in enumerate("ABCDEF"))
    document = read_bytes(tmp_path, mapped(page, dict(zip("ABCDEF", "春の海と山々", strict=True))))
    assert document.text == "春の海と山々"
    assert document.warnings == ["The vertical text on page 1 may be incomplete or out of order."]


def test_a_ligature_without_a_name_is_guessed_or_shown_as_a_hole(tmp_path):
    page = text_at(72, 200, "An eXcient way to deXne the quXzle", font="mapped")
    assert read_bytes(tmp_path, mapped(page, {"X": "\0"})).text == "An efficient way to define the qu\ufffdzle"


def test_a_page_in_a_font_without_names_is_left_to_ocr(tmp_path):
    data = mapped(text_at(72, 200, "ABAB BABA " * 6, font="mapped"), {"A": "\ue001", "B": "\ue002"})
    with pytest.raises(FileFault, match="has text that only OCR can read, and OCR is turned off"):
        read_bytes(tmp_path, data, ocr=False)
