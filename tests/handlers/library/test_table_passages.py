"""In every format, a row far down a long table still knows its headings and its own place."""

import pptx
import pytest
from document_maker import docx, open_document, paragraph, read, xlsx
from dropdesk.handlers.answering.statements import statements
from dropdesk.handlers.library.ingest.chunking import chunk_document
from dropdesk.handlers.text.document import Kind
from dropdesk.state.index.passages import Passage
from reportlab.platypus import SimpleDocTemplate, Table

HEADINGS = ["Details", "Paid in", "Paid out", "Balance"]
ROWS = [[f"Order {n}", *(["", f"{n}.5"] if n % 3 else [f"{n}.5", ""]), f"{900 - n}.25"] for n in range(1, 61)]
ALL = [HEADINGS, *ROWS]


def written(row, cell, rows=ALL):
    return "".join(row % "".join(cell % text for text in cells) for cells in rows)


def typed(text):
    return lambda path: path.write_text(text)


def powerpoint(path):
    deck = pptx.Presentation()
    table = deck.slides.add_slide(deck.slide_layouts[6]).shapes.add_table(len(ALL), 4, 0, 0, 100, 100).table
    for row, texts in zip(table.rows, ALL, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    deck.save(path)


OPEN_ROWS = written("<table:table-row>%s</table:table-row>", "<table:table-cell><text:p>%s</text:p></table:table-cell>")
OPEN_TABLE = f"<table:table>{OPEN_ROWS}</table:table>"
WORD_ROWS = written("<w:tr>%s</w:tr>", f"<w:tc>{paragraph('%s')}</w:tc>")
RTF_ROW = r"\trowd\cellx2000\cellx4000\cellx6000\cellx8000 %s\row "
MAKERS = {
    "csv": typed("\n".join(map(",".join, ALL))),
    "xlsx": lambda path: xlsx(path, written("<row>%s</row>", '<c t="inlineStr"><is><t>%s</t></is></c>')),
    "ods": lambda path: open_document(path, "spreadsheet", OPEN_TABLE),
    "docx": lambda path: docx(path, f"<w:tbl>{WORD_ROWS}</w:tbl>"),
    "odt": lambda path: open_document(path, "text", OPEN_TABLE),
    "rtf": typed(r"{\rtf1 " + written(RTF_ROW, r"\intbl %s\cell ") + "}"),
    "pptx": powerpoint,
    "odp": lambda path: open_document(
        path, "presentation", f"<draw:page><draw:frame>{OPEN_TABLE}</draw:frame></draw:page>"
    ),
    "html": typed(f"<table>{written('<tr>%s</tr>', '<td>%s</td>')}</table>"),
    "md": typed(written("|%s\n", " %s |", [HEADINGS, ["---"] * 4, *ROWS])),
    "pdf": lambda path: SimpleDocTemplate(str(path)).build([Table(ALL, 100)]),
}
PLACES = {
    **dict.fromkeys(["csv", "xlsx", "ods"], lambda n: {"start_row": n + 1, "end_row": n + 1}),
    **dict.fromkeys(["docx", "odt", "rtf"], lambda n: {"paragraph_index": n + 1}),
    **dict.fromkeys(["pptx", "odp"], lambda n: {"page": 1}),
    "html": lambda n: {"section": ""},
    "md": lambda n: {"start_line": n + 2, "end_line": n + 2},
    "pdf": lambda n: {"page": 1 if n < 38 else 2},
}


@pytest.mark.parametrize("ending", MAKERS)
def test_each_stored_row_has_its_headings_and_its_place(tmp_path, embedder, ending):
    MAKERS[ending](path := tmp_path / f"a.{ending}")
    chunks = chunk_document(read(path), embedder.count_tokens, 126)
    rows = []
    for chunk in chunks:
        own = {name: getattr(chunk, name) for name in ("content", "context", "locator_type", "locator", "blocks")}
        passage = Passage(**dict.fromkeys(Passage.__dataclass_fields__) | own)
        rows += (statement for statement in statements(passage) if statement.kind == Kind.TABLE_ROW)
    assert len(chunks) > 3 and all("Paid out" in chunk.content for chunk in chunks)
    assert [row.cells for row in rows] == [list(zip(HEADINGS, row, strict=True)) for row in ROWS]
    for number, row in enumerate(rows, 1):
        assert row.locator.items() >= PLACES[ending](number).items()
