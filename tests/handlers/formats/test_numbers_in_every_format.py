"""Generated documents, written to each format by other programs, are read with all their numbers and no others."""

import re
import shutil

import pytest
from document_maker import read
from generated_documents import COLUMNS, Sample, convert_with_libreoffice, write_mail, write_with_pandoc, write_workbook

pytestmark = pytest.mark.integration

SAMPLES = [Sample(seed) for seed in range(4)]
# A file's name is that of its source, and then the ending that LibreOffice converted it to, if it did.
WRITTEN = ["docx", "odt", "typed.rtf", "pptx", "xlsx", "html", "epub", "typed.md", "eml"]
CONVERTED = ["odt.docx", "docx.odt", "docx.rtf", "typed.pptx.odp", "xlsx.ods", "xlsx.xls"]
FORMATS = WRITTEN + CONVERTED

FIGURE = r"\d+(?:[.,]\d+)*"
NUMBER = re.compile(rf"~~|(?:< ?|√)?{FIGURE}(?:/\d+|[\^_]-?{FIGURE})?")
ON_THE_LINE = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻₀₁₂₃₄₅₆₇₈₉−–", "0123456789-0123456789--")
SCRIPTS = {"^": r"([⁰¹²³⁴-⁹⁻]+)|<sup>(.*?)</sup>", "_": r"([₀-₉]+)|<sub>(.*?)</sub>"}


def numbers_in(text):
    """In the spelling of `Phrase.numbers`. It shares no code with the readers."""
    for sign, script in SCRIPTS.items():
        text = re.sub(script, rf"{sign}\1\2", text)
    numbers, is_struck = [], False
    for found in NUMBER.findall(text.translate(ON_THE_LINE)):
        if found == "~~":
            is_struck = not is_struck
        else:
            numbers.append("~" * is_struck + found.replace(" ", ""))
    return numbers


@pytest.fixture(scope="module")
def files(tmp_path_factory):
    """Gives a format's file for each sample, and writes only what is asked for."""
    folder = tmp_path_factory.mktemp("formats")

    def of(name):
        paths = [folder / name / f"{seed}.{name.rpartition('.')[2]}" for seed in range(len(SAMPLES))]
        if paths[-1].exists():
            return paths
        (folder / name).mkdir(exist_ok=True)
        if name in CONVERTED:
            source, _, ending = name.rpartition(".")
            convert_with_libreoffice(of(source), ending, folder / name, folder / "profile")
            return paths
        for seed, (sample, path) in enumerate(zip(SAMPLES, paths, strict=True)):
            if name == "xlsx":
                write_workbook(sample, path)
            elif name == "eml":
                write_mail(of("html")[seed], path)
            else:
                write_with_pandoc(sample, path, has_equations=not name.startswith("typed"))
        return paths

    return of


@pytest.mark.parametrize("name", FORMATS)
def test_every_number_is_read_unchanged_and_in_its_column(files, name):
    if name in CONVERTED and not shutil.which("soffice"):
        pytest.skip("LibreOffice is not installed")
    documents = list(map(read, files(name)))
    for sample, document in zip(SAMPLES, documents, strict=True):
        # A format may show a footnote's number: raised after its amount, and before the note.
        marks = [str(mark) for mark in range(1, len(sample.noted) + 1)]
        amounts = {f"{amount}^{mark}": amount for amount, mark in zip(sample.noted, marks, strict=True)}
        text = re.sub(r"(?m)^A\d+: ", "", document.text)  # the cell that a comment is on
        assert [amounts.get(one, one) for one in numbers_in(text) if one not in marks] == sample.numbers()

    from dropdesk.handlers.text.tables import cells_of

    for sample, document in zip(SAMPLES, documents, strict=True):
        rows = [cells_of(document, block) for block in document.blocks if block.kind == "table_row"]
        found = {row[0].text: [(heading, numbers_in(text)) for heading, text in row[1:]] for row in rows}
        for item, cells in sample.rows.items():
            assert found.get(item) == list(zip(COLUMNS[1:], (cell.numbers for cell in cells), strict=True))
