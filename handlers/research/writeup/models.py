"""`quote_library.json`: all that phase 6 knows, of which its other files are views."""

from typing import Any

from pydantic import Field

from ..common.models import Model, Output
from ..quotes.models import Quote
from ..runs.layout import JsonFile


class Source(Model):
    source_id: str
    rank: int | None
    """Null for a paper that is quoted, and is not in the ranking."""
    bibtex_key: str
    title: str
    authors: list[str]
    year: int | None
    doi: str | None
    citation: str
    citation_markdown: str
    missing: list[str]
    """The fields that its reference lacks."""
    quote_ids: list[str]
    csl: dict[str, Any]
    """As CSL-JSON, for Zotero, pandoc and any other style."""


class LibraryQuote(Quote):
    verified: bool
    """Whether dropdesk found these words on this page."""
    context_sentence: str
    relevance_sentence: str
    notes: list[str]
    """What to know before citing it."""
    full_citation: str


class Box(Model):
    label: str
    count: int
    details: dict[str, int] = Field(default_factory=dict)


class Step(Box):
    """A box in the PRISMA diagram's main column, with what leaves the flow there."""

    stage: str
    removed: list[Box] = Field(default_factory=list)


class Library(Output):
    research_question: str
    citation_style: str
    citation_processor: str = "pandoc"
    quotes: list[LibraryQuote]
    sources: list[Source]
    prisma: list[Step] = Field(default_factory=list)
    """The flow of the records from databases. Its last step also counts those of `prisma_other`."""
    prisma_other: list[Step] = Field(default_factory=list)
    """That of the records from citation searching and dropped PDFs, if there are any."""
    missed_key_papers: list[str] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)


LIBRARY = JsonFile("outputs/quote_library.json", Library, has_fixed_shape=False)
TABLE = "Quote_Library.csv"
BIBTEX = "outputs/bibliography.bib"
RIS = "outputs/bibliography.ris"
ANNOTATED = "outputs/Annotated_Bibliography.md"
REPORT = "outputs/search_report.md"
DIAGRAM = "outputs/prisma.svg"
