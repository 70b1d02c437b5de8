"""`quotes.json`: the contract's fields, which any program may write, and those that dropdesk adds."""

import hashlib
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field

from ..common.models import Authors, Doi, Model, Output, Share, Text, Texts, Year
from ..runs.layout import JsonFile

Part = Literal["intro", "methods", "results", "discussion", "conclusion"]
Statement = Literal["finding", "method", "limitation", "claim", "definition", "contribution", "other"]
"""The last three are only those of quotes that earlier versions gave."""
Basis = Literal["printed", "label", "record", "pdf"]
Mark = Literal["other_work", "excerpt", "preprint", "manuscript", "other_pagination", "ocr"]

ABSTRACT = "Abstract"
MAIN_TEXT = "Main text"
"""The section of what has no heading."""


def _part(value: Any) -> Any:
    """As people and models also write it: "Introduction", "Conclusions"."""
    name = value.strip().lower() if isinstance(value, str) else ""
    return next((part for part in Part.__args__ if name.startswith(part.rstrip("s"))), value)


class Quote(Model):
    quote_id: Annotated[str, Field(pattern=r"^(Q\d{1,9})?$")] = ""
    """Q001 and so on. Within a run it never changes, and is never used again."""
    source_id: str = ""
    doi: Doi = None
    paper_title: Annotated[str, Field(pattern=r"\S")]
    authors: Authors = Field(default_factory=list)
    year: Year = None
    page: Annotated[int, Field(ge=0)]
    """The page to cite. Where that is no number, such as S12, or is not known, it is the PDF's page."""
    page_label: Text = None
    """The page to cite, if it is no number."""
    page_basis: Basis | None = None
    """Its origin: the page itself, the PDF's labels or the record's range. `pdf` means that it is not known."""
    pdf_page: Annotated[int, Field(ge=1)] | None = None
    """The physical page, from 1."""
    filename: Text = None
    """The PDF in downloads/."""
    quote_text: Annotated[str, Field(pattern=r"\S")]
    context: Annotated[Part, BeforeValidator(_part)]
    section: Text = None
    """The heading that it stands under."""
    statement: Statement | None = None
    relevance_score: Share
    keywords_matched: Texts = Field(default_factory=list)
    marks: list[Mark] = Field(default_factory=list)
    seal: Text = None
    """A checksum of the words and the page, as dropdesk verified them. After an edit it no longer fits."""

    @property
    def cited_page(self) -> str:
        return self.page_label or str(self.page)

    @property
    def is_verified(self) -> bool:
        return self.seal == self.checksum()

    def checksum(self) -> str:
        return hashlib.sha256(f"{self.quote_text}|{self.cited_page}|{self.pdf_page}".encode()).hexdigest()[:12]


class PaperOutcome(Model):
    """What came of one PDF."""

    source_id: str | None
    filename: str
    status: Literal["read", "unreadable", "left_out"]
    quotes: int = 0
    reason: str | None = None
    """Why it gave no quotes."""


class Quotes(Output):
    quotes: list[Quote]
    total_papers_processed: int = 0
    total_quotes_extracted: int = 0
    papers: list[PaperOutcome] = Field(default_factory=list)


QUOTES = JsonFile("outputs/quotes.json", Quotes, "quotes")
