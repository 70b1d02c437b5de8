"""`bibliography.ris`: the review's papers for a reference manager, each with its PDF, and its quotes as notes."""

from collections.abc import Mapping

from ..common.models import Paper, RankedPaper
from ..references import ris
from .inputs import Inputs
from .models import Library, LibraryQuote, Source
from .quote_table import page_of

_KINDS = {"article": "preprint", "paper-conference": "conference"}
"""By CSL type, where the reference knows better than the record."""


def review_ris(inputs: Inputs, library: Library, papers: Mapping[str, Paper]) -> str:
    downloads = inputs.downloads.with_papers(inputs.ranked) if inputs.downloads else []
    pdfs = {paper.source_id: one.filename for one, paper in downloads if paper and one.status == "success"}
    records = []
    for source in library.sources:
        paper = papers[source.source_id]
        mark = paper.mark if isinstance(paper, RankedPaper) else None
        notes = [f"dropdesk: {source.source_id}", mark and mark.note]
        notes += [_note(quote) for quote in library.quotes if quote.source_id == source.source_id]
        pdf = pdfs.get(source.source_id)
        records.append(ris.record(source.bibtex_key, _as_cited(paper, source), pdf, notes))
    return "".join(records)


def _as_cited(paper: Paper, source: Source) -> Paper:
    item = source.csl
    cited = {"title": item["title"], "venue": item.get("container-title", paper.venue)}
    cited["publisher"] = item.get("publisher") if paper.kind in ("book", "chapter") else paper.publisher
    if "editor" in item and not paper.editors:
        cited |= {"authors": [], "editors": paper.authors}
    return paper.model_copy(update=cited | {"kind": _KINDS.get(item["type"], paper.kind)})


def _note(quote: LibraryQuote) -> str:
    return "; ".join([f"“{quote.quote_text}” {quote.quote_id}, p. {page_of(quote)}", *quote.notes]) + "."
