"""`Quote_Library.csv`."""

from ..common.tables import table_bytes
from .models import Library
from .quote_notes import page_of

COLUMNS = "Quote_ID Source_ID Authors Year Title Page Quote Context Relevance Keywords_Matched Full_Citation".split()  # noqa: SIM905


def quote_table(library: Library) -> bytes:
    sources = {source.source_id: source for source in library.sources}
    rows = (
        (
            *(quote.quote_id, quote.source_id, "; ".join(source.authors), source.year, source.title),
            *(page_of(quote), quote.quote_text, quote.context_sentence, quote.relevance_sentence),
            *("; ".join(quote.keywords_matched), quote.full_citation),
        )
        for quote in library.quotes
        for source in [sources[quote.source_id]]
    )
    return table_bytes(COLUMNS, rows)
