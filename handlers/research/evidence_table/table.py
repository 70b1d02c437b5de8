"""The table as it stands: what has been found so far, with the user's corrections. It needs no model."""

from typing import Literal

from pydantic import Field

from ...text.document import verify_span
from ...text.sentences import Span
from ..common.models import Decision, Model
from ..quotes.models import Basis
from ..quotes.pages import cited_page
from ..runs.folder import RunFolder
from . import cache
from .columns import column_of
from .corrections import Correction, corrections_of, find_passage
from .models import PaperText
from .rows import RowSource, row_sources

_VERSIONS = {"preprint": "From a preprint.", "manuscript": "From an author's manuscript."}


class CellQuote(Model):
    text: str
    """Verbatim."""
    value: tuple[int, int] | None = None
    """Where in it the number or the country stands."""
    page: str | None = None
    """The page to cite. Null in an abstract that came without a PDF."""
    page_basis: Basis | None = None
    """`pdf` means that no printed number is known."""
    pdf_page: int | None = None
    section: str | None = None
    scanned: bool = False
    """It was read by OCR."""

    place: str = "abstract"
    """Its pages in words, such as "p. 2271, PDF p. 2"."""


class TableCell(Model):
    state: Literal["found", "empty", "pending", "chosen", "cleared", "lost"]
    """`chosen` and `cleared` are the user's. `lost`: the passage that they chose is not in the paper as it is now."""
    quote: CellQuote | None = None


class TableRow(Model):
    source_id: str
    study: str
    title: str
    doi: str | None
    decision: Decision | None
    read_from: Literal["pdf", "abstract"] | None
    filename: str | None
    """Its PDF, by its path from downloads/."""
    note: str | None
    cells: list[TableCell] = Field(default_factory=list)


class RowText:
    """What one row is filled from: its PDF or, where there is none that can be read, its record's abstract."""

    def __init__(self, run: RunFolder, source: RowSource) -> None:
        self.source, self._settings = source, run.stores.settings
        self._pdf = pdf = cache.load(run, source.digest)
        self.is_pdf = bool(source.digest) and not (pdf and pdf.fault)
        self._entry = pdf if self.is_pdf else cache.load(run, source.abstract_digest)
        self.has_text = self.is_pdf or bool(source.abstract_digest)
        self.is_retracted = bool(pdf and pdf.retracted)

    @property
    def paper(self) -> PaperText | None:
        """None until it has been read."""
        return self._entry and self._entry.paper

    @property
    def note(self) -> str | None:
        if self.is_pdf:
            return _VERSIONS.get(self._version)
        lacking = f"Its PDF {self._pdf.fault}" if self._pdf else "It has no PDF."
        return f"{lacking} {'Only its abstract was read.' if self.has_text else 'No abstract is known.'}"

    @property
    def _version(self) -> str:
        stamped = self._pdf.version if self._pdf else "published"
        return "preprint" if self.source.is_preprint and stamped == "published" else stamped

    def candidates(self, head: str) -> list[CellQuote]:
        judged = self._entry and self._entry.cells.get(cache.cell_key(head, self._settings))
        return [
            quote for one in (judged.candidates if judged else ()) if (quote := self.quote(head, one[:2], one.text))
        ]

    def cell(self, head: str, correction: Correction | None) -> TableCell:
        if correction and not correction.quote:
            return TableCell(state="cleared")
        judged = self._entry and self._entry.cells.get(cache.cell_key(head, self._settings))
        if self.has_text and not (self.paper and (judged or correction)):
            return TableCell(state="pending")
        if correction:
            quote = self.own_quote(head, correction)
            return TableCell(state="chosen" if quote else "lost", quote=quote)
        best = judged.candidates[0] if judged and judged.is_answered else None
        quote = best and self.quote(head, best[:2], best.text)
        return TableCell(state="found" if quote else "empty", quote=quote)

    def own_quote(self, head: str, correction: Correction) -> CellQuote | None:
        span = self.paper and find_passage(self.paper, correction.quote, correction.pdf_page)
        return self.quote(head, span, self.paper.of(*span)) if self.paper and span else None

    def quote(self, head: str, span: Span, text: str) -> CellQuote | None:
        """None unless the paper has just these words there."""
        if not (self._entry and (paper := self.paper) and verify_span(paper.text, *span, text)):
            return None
        section = next((one.heading for one in paper.sentences if one.start < span[1] and span[0] < one.end), None)
        quote = CellQuote(text=text, value=column_of(head).value_in(text), section=section)
        if (numbering := self._entry.numbering) and (page := paper.page_at(span[0])):
            cited = cited_page(page, numbering, self.source.record.pages, self._version == "published")
            quote.page, quote.page_basis, quote.pdf_page = cited.label, cited.basis, page
            quote.scanned = page in paper.scanned
            printed = [] if cited.basis == "pdf" else [f"p. {cited.label}"]
            physical = [] if printed and cited.label == str(page) else [f"PDF p. {page}"]
            quote.place = ", ".join([*printed, *physical, *["read by OCR"] * quote.scanned])
        return quote


def table_rows(run: RunFolder, heads: list[str]) -> list[TableRow]:
    corrections, texts = corrections_of(run), (RowText(run, source) for source in row_sources(run))
    return [
        TableRow(
            **record.model_dump(include={"source_id", "title", "doi", "decision"}),
            study=text.source.study,
            read_from="pdf" if text.is_pdf else "abstract" if text.has_text else None,
            filename=text.source.filename,
            note=text.note,
            cells=[text.cell(head, corrections.of(record.source_id, head)) for head in heads],
        )
        for text in texts
        if not text.is_retracted
        for record in [text.source.record]
    ]
