"""Whatever a file holds, every locator points at its text."""

import csv
import io
import re

import pytest
from document_maker import docx, options, paragraph, read, texts, xlsx
from dropdesk.handlers.core.errors import FileFault
from dropdesk.handlers.formats.readers import read_whole
from dropdesk.handlers.text.document import Kind
from hypothesis import given, settings
from hypothesis import strategies as st

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=100)
MARKS = ["", "", "", "# ", "- ", "1. ", "> ", "    ", "```", "===", "***", "| ", "|-|-|", "* ", "\t", "\x0c", "\xa0"]
words = st.text("abcäß語", min_size=1, max_size=6)
grids = st.lists(st.lists(st.just("") | words, min_size=3, max_size=3), min_size=1, max_size=8)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("properties")


@pytest.mark.parametrize("ending", ["md", "txt", "rst", "org"])
@seeded
@given(
    lines=st.lists(st.tuples(st.sampled_from(MARKS), st.sampled_from(MARKS), st.booleans()), max_size=15),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
)
def test_lines(folder, ending, lines, line_end):
    lines = ["w0"] + [f"{one}{two}{f'w{n}' * has_word}" for n, (one, two, has_word) in enumerate(lines, 1)]
    document = read(folder / f"a.{ending}", line_end.join(lines))
    found, end = [], 0
    for block in document.blocks:
        assert end <= block.start < block.end
        end = block.end
        typed = re.sub(r"\b\d+\. ", "1. ", document.of(block) + " ")[:-1]  # Markdown counts a list's items itself
        assert typed in "\n".join(lines[block.locator["start_line"] - 1 : block.locator["end_line"]])
        for word in re.finditer(r"w(\d+)", document.of(block)):
            _, locator = document.locate(block.start + word.start(), block.start + word.end())
            assert locator["start_line"] == locator["end_line"] == int(word[1]) + 1
            found.append(word[0])
    assert found == re.findall(r"w\d+", " ".join(lines))


def rows_of(document):
    return {block.locator["start_row"]: re.findall(r"\w+", document.of(block)) for block in document.blocks}


@seeded
@given(grid=grids.filter(lambda rows: any(map(any, rows))), separator=st.sampled_from(",;\t"))
def test_rows(folder, grid, separator):
    expected = {number: list(filter(None, row)) for number, row in enumerate(grid, 1) if any(row)}
    saved = io.StringIO()
    csv.writer(saved, delimiter=separator).writerows(grid)
    assert rows_of(read(folder / "a.csv", saved.getvalue())) == expected
    cells = ("".join(f'<c t="inlineStr"><is><t>{cell}</t></is></c>' for cell in row) for row in grid)
    assert rows_of(read(xlsx(folder / "a.xlsx", "".join(f"<row>{row}</row>" for row in cells)))) == expected


@seeded
@given(st.lists(st.tuples(st.booleans(), words), min_size=1, max_size=10))
def test_paragraphs_and_sections(folder, parts):
    body = "".join(paragraph(text, '<w:pStyle w:val="Heading1"/>' * is_heading) for is_heading, text in parts)
    word = read(docx(folder / "a.docx", body))
    page = read(folder / "a.html", "".join(f"<h1>{text}</h1>" if one else f"<p>{text}</p>" for one, text in parts))
    assert texts(word) == texts(page) == [text for _, text in parts]
    heading = ""
    for index, (is_heading, text) in enumerate(parts):
        heading = text if is_heading else heading
        assert word.blocks[index].locator == {"paragraph_index": index + 1, "parent_heading": heading}
        assert page.blocks[index].locator == {"section": heading}
        assert (word.blocks[index].kind is Kind.HEADING) == is_heading


@seeded
@given(st.binary(max_size=200), st.sampled_from(["txt", "md", "csv", "html", "eml", "recipe.yaml", "docx"]))
def test_any_bytes_give_storable_text_or_a_fault(folder, data, ending):
    path = folder / f"any.{ending}"
    path.write_bytes(data)
    try:
        document = read_whole(path, options())
    except FileFault as fault:
        assert fault.error_type in ("parse_error", "no_text", "unsupported")
    else:
        assert b"\0" not in document.text.encode()
