"""Zipped formats as other tools and people pack them."""

import zipfile

import pytest
from document_maker import epub, read, texts

CHAPTERS = ["<h1>Ebb</h1><p>Out.</p>", "<p>In.</p>"]


class Unflagged(zipfile.ZipInfo):
    """A name in UTF-8 that does not say so."""

    def _encodeFilenameFlags(self):
        return self.filename.encode(), self.flag_bits


def repacked(path, change):
    with zipfile.ZipFile(path) as archive:
        members = [change(name, archive.read(name)) for name in archive.namelist()]
    with zipfile.ZipFile(path, "w") as archive:
        for member in members:
            archive.writestr(*member)
    return path


def accented(spelling, entry=str):
    return lambda name, data: (entry(name.replace("chapter", spelling)), data.replace(b"/chapter", b"/f%C3%BCr"))


def index(opening, title, encoding="utf-8"):
    def change(name, data):
        typed = (opening + data.decode().replace("Tides", title)).encode(encoding)
        return name, typed if name.endswith(".opf") else data

    return change


@pytest.mark.parametrize(
    ("change", "title"),
    [
        (lambda name, data: (f"My Book/{name}", data), "Tides"),
        (lambda name, data: (f"./{name}", data), "Tides"),
        (accented("für", Unflagged), "Tides"),
        (accented("fu\u0308r"), "Tides"),
        (index('\n<?xml version="1.0"?>', "Tides"), "Tides"),
        (index('<?xml version="1.0" encoding="UTF-16"?>', "Tides"), "Tides"),
        (index('<?xml version="1.0" encoding="UTF-8"?>', "Flüsse", "cp1252"), "Flüsse"),
        (index("", "Ebb & Fl&ouml;w &amp; &lt;more&gt;"), "Ebb & Flöw & <more>"),
    ],
)
def test_a_book_reads_the_same_however_it_was_packed(tmp_path, change, title):
    document = read(repacked(epub(tmp_path / "a.epub", CHAPTERS), change))
    assert (texts(document), document.title, document.warnings) == (["Ebb", "Out.", "In."], title, [])
