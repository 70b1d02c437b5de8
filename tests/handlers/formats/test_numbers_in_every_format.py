"""Generated documents, written to each format by other programs, are read with all their numbers and no others."""

import re
import shutil
from functools import partial

import generated_documents as generated
import pytest
from document_maker import read
from dropdesk.handlers.text.tables import cells_of
from generated_documents import COLUMNS, Sample

pytestmark = pytest.mark.integration

SAMPLES = [Sample(seed) for seed in range(4)]
# A name's last ending is the format. What comes before it is the file that it is converted from.
WRITTEN = ["docx", "odt", "typed.rtf", "pptx", "xlsx", "html", "epub", "md", "html.eml", "pdf"]
BY_LIBREOFFICE = ["odt.docx", "docx.odt", "docx.rtf", "typed.pptx.odp", "xlsx.ods", "xlsx.xls", "docx.pdf"]
PROGRAMS = dict.fromkeys(BY_LIBREOFFICE, "soffice") | {"html.pdf": "chromium"}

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
        source, _, ending = name.rpartition(".")
        paths = [folder / name / f"{seed}.{ending}" for seed in range(len(SAMPLES))]
        if paths[-1].exists():
            return paths
        (folder / name).mkdir(exist_ok=True)
        if name in BY_LIBREOFFICE:
            generated.convert_with_libreoffice(of(source), ending, folder / name, folder / "profile")
        elif name == "html.pdf":
            generated.print_with_chromium(of(source), paths)
        elif name == "html.eml":
            for page, path in zip(of(source), paths, strict=True):
                generated.write_mail(page, path)
        else:
            by_pandoc = partial(generated.write_with_pandoc, has_equations=source != "typed")
            write = {"xlsx": generated.write_workbook, "pdf": generated.write_with_reportlab}.get(name, by_pandoc)
            for sample, path in zip(SAMPLES, paths, strict=True):
                write(sample, path)
        return paths

    return of


@pytest.fixture(scope="module", params=[*WRITTEN, *PROGRAMS])
def documents(files, request):
    if (program := PROGRAMS.get(request.param)) and not shutil.which(program):
        pytest.skip(f"{program} is not installed")
    return list(zip(SAMPLES, map(read, files(request.param)), strict=True))


def test_every_number_is_read_unchanged_and_no_other(documents):
    for sample, document in documents:
        text = "\n".join(document.of(block) for block in document.blocks if block.kind != "running_head")
        text = re.sub(r"(?m)^A\d+: ", "", text)  # the cell that a comment is on
        # A format may show a footnote's number: raised after its amount, and before the note.
        marks = [str(mark) for mark in range(1, len(sample.noted) + 1)]
        amounts = {f"{amount}^{mark}": amount for amount, mark in zip(sample.noted, marks, strict=True)}
        assert [amounts.get(one, one) for one in numbers_in(text) if one not in marks] == sample.numbers()


def test_every_amount_is_under_its_heading(documents):
    for sample, document in documents:
        rows = [cells_of(document, block) for block in document.blocks if block.kind == "table_row"]
        found = {row[0].text: [(heading, numbers_in(text)) for heading, text in row[1:]] for row in rows}
        for item, cells in sample.rows.items():
            assert found.get(item) == list(zip(COLUMNS[1:], (cell.numbers for cell in cells), strict=True))
