import re

import pytest
from document_maker import read, texts
from dropdesk.handlers.text.decoding import decode

NOTE = "Grüße aus Köln\n\nDas „Café“ kostet 15 €.\nZweite Zeile\n"


@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252"])
def test_a_twin_reads_like_the_clean_file(tmp_path, encoding, line_end):
    document = read(tmp_path / "a.txt", NOTE.replace("\n", line_end).encode(encoding))
    assert (document.text, document.warnings) == (NOTE, [])
    assert document.blocks[1].locator == {"start_line": 3, "end_line": 4}


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Grüße aus München, schöne Größe", "mac_roman"),
        ("Grüße aus München, schöne Größe", "cp850"),
        ("Müller zahlt 15 €", "iso8859_15"),
        ("Żółta łódź płynie wzdłuż brzegu", "cp1250"),
        ("Встреча в понедельник, это важная заметка", "cp1251"),
        ("会議は月曜日に東京で開かれます。", "cp932"),
        ("会議は月曜日に東京で開かれます。", "euc_jp"),
        ("我们星期一在北京开会。", "gb18030"),
        ("我們星期一在台北開會。", "big5"),
        ("월요일에 회의가 있습니다", "cp949"),
    ],
)
def test_other_encodings_are_found_and_named_as_a_guess(text, encoding):
    decoded = decode(text.encode(encoding))
    assert decoded.text == text
    assert text.encode(encoding).decode(re.findall(r"guessed to be (\S+)\.", decoded.warnings[0])[0]) == text


@pytest.mark.parametrize("text", ["Café", "Jürgen", "José, Søren and François", "it’s £5…"])
def test_short_western_texts_are_windows_1252(text):
    assert decode(text.encode("cp1252")) == (text, [])


@pytest.mark.parametrize("sign", ["½", "¾", "m³", "µg", "°C", "€", "™"])
def test_a_table_from_excel_keeps_its_one_sign(sign):
    table = f"item;amount;price\nsugar;2 {sign};1.50\n" + "butter;250;2.10\nflour;500;0.95\n" * 5
    assert decode(table.encode("cp1252")) == (table, [])


@pytest.mark.parametrize("data", ["äöüß".encode("cp1252"), "20°C ± 2, ½ cup".encode("cp1252"), b"Gr\xc3\xb6\xdfe"])
def test_too_little_to_go_by_is_never_misread_silently(data):
    text, warnings = decode(data)
    assert text == data.decode("cp1252") or "guessed" in warnings[0]


def test_padding_and_terminal_colours_are_not_binary_data():
    assert decode(NOTE.encode("cp1252") + b"\x1a") == decode(NOTE.encode() + b"\x00" * 500) == (NOTE, [])
    assert decode(b"\x1b[31mred\x1b[0m").text == "\x1b[31mred\x1b[0m"


def test_a_declaration_counts_unless_the_bytes_are_utf8():
    assert decode("ąę".encode("iso8859_2"), "ISO-8859-2").text == "ąę"
    assert decode("ąę".encode(), "ISO-8859-2").text == "ąę"
    assert decode("é".encode("cp1252"), "zlib").text == "é"


def test_no_nul_or_lone_surrogate_is_left(tmp_path):
    assert texts(read(tmp_path / "a.txt", b"one\x00two" + b"\x00" * 500)) == ["one two"]
    assert read(tmp_path / "a.recipe.json", r'{"name": "a\ud800\u0000b"}').text == "a\ufffd b"
