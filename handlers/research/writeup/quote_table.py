"""`Quote_Library.csv`, and the words in which it describes a quote."""

from ..common.tables import table_bytes
from ..quotes.models import ABSTRACT, MAIN_TEXT, Mark, Quote
from .models import Library

COLUMNS = "Quote_ID Source_ID Authors Year Title Page Quote Context Relevance Keywords_Matched Full_Citation".split()  # noqa: SIM905
_STATEMENTS = {
    "finding": "A finding",
    "method": "The paper's method",
    "limitation": "A limitation",
    "definition": "A definition",
    "claim": "A claim",
    "contribution": "The paper's contribution",
}
_ABOUT_THE_STUDY = {
    "method": "Tells how the paper came by its findings on the question.",
    "limitation": "Tells how far the paper's findings on the question hold.",
}
_PARTS = {"intro": "introduction"}
_MARKS: dict[Mark, str] = {
    "other_work": "it reports or cites other work, so credit the original",
    "excerpt": "it is part of a longer sentence",
    "preprint": "it is from a preprint, whose words and pages may differ from a published version's",
    "manuscript": "it is from an author's manuscript, whose words and pages may differ from the published version's",
    "other_pagination": "the published version numbers its pages otherwise",
    "ocr": "it was read by OCR, so compare it with the page",
}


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


def page_of(quote: Quote) -> str:
    return f"{quote.cited_page} (PDF page)" if quote.page_basis == "pdf" else quote.cited_page


def notes_on(quote: Quote) -> list[str]:
    notes = [_MARKS[mark] for mark in quote.marks]
    if quote.page_basis == "pdf":
        notes.append("the page is the PDF's, since no printed one is known")
    return notes if quote.is_verified else [*notes, "dropdesk has not verified it against its page"]


def place_of(quote: Quote) -> str:
    part = _PARTS.get(quote.context, quote.context)
    if quote.section in (ABSTRACT, MAIN_TEXT):
        return f"the {quote.section.lower()}"
    # The heading is a fact. The part, where a heading does not name it, is a guess.
    return f"the section “{quote.section}”" if quote.section else f"the {part}"


def context_of(quote: Quote, notes: list[str]) -> str:
    kind = _STATEMENTS.get(quote.statement or "", "A statement")
    return "; ".join([f"{kind}, from {place_of(quote)}", *notes]) + "."


def relevance_of(quote: Quote) -> str:
    if reason := _ABOUT_THE_STUDY.get(quote.statement or ""):
        return reason
    score = quote.relevance_score
    degree = "directly" if score >= 0.6 else "closely" if score >= 0.45 else "in part"
    words = [f"“{word}”" for word in quote.keywords_matched[:4]]
    listed = " and ".join(filter(None, (", ".join(words[:-1]), *words[-1:])))
    return f"Bears on the question {degree} ({score:.2f} of 1){f', and speaks of {listed}' if words else ''}."
