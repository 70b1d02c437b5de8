"""`Evidence_Table.csv`. Each question has three columns: the quote, the page to cite and the PDF's page."""

from collections.abc import Sequence

from ..common.tables import table_bytes
from .table import TableCell, TableRow

_READ_FROM = {"pdf": "full text", "abstract": "abstract", None: ""}


def csv_file(heads: Sequence[str], rows: Sequence[TableRow]) -> bytes:
    asked = [name for head in heads for name in (head, f"{head} (page)", f"{head} (PDF page)")]
    lines = (
        [row.source_id, row.study, row.title, row.doi, _READ_FROM[row.read_from]]
        + [value for cell in row.cells for value in _values(cell)]
        + [_notes(heads, row)]
        for row in rows
    )
    return table_bytes(["Source_ID", "Study", "Title", "DOI", "Read_From", *asked, "Notes"], lines)


def _values(cell: TableCell) -> tuple[str | int | None, ...]:
    if not (quote := cell.quote):
        return None, None, None
    return quote.text, None if quote.page_basis == "pdf" else quote.page, quote.pdf_page


def _notes(heads: Sequence[str], row: TableRow) -> str:
    cells = list(zip(heads, row.cells, strict=True))
    named = {
        "Set by hand": [head for head, cell in cells if cell.state in ("chosen", "cleared")],
        "The passage that was chosen is no longer in the paper": [head for head, cell in cells if cell.state == "lost"],
        "Read by OCR": [head for head, cell in cells if cell.quote and cell.quote.scanned],
    }
    return " ".join(filter(None, [row.note, *(f"{what}: {', '.join(some)}." for what, some in named.items() if some)]))
