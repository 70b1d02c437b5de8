"""`Annotated_Bibliography.md`: each source with its abstract, its standing and its quotes."""

from collections.abc import Iterator, Mapping

from ....config.escaping import message_for_markdown
from ..common.models import FROM_PDF, Paper, RankedPaper
from ..references.formatting import escaped
from .inputs import Inputs
from .models import Library, LibraryQuote, Source
from .quote_table import place_of

_HEADINGS = {"finding": "Findings", "method": "Method", "limitation": "Limitations", None: "Other statements"}
_STANDINGS = ("Included in the review", "Awaiting a verdict on the full text", "Not yet screened")
_KINDS = {"conference": "conference paper", "other": "", "unknown": ""}


def annotated_bibliography(inputs: Inputs, library: Library, papers: Mapping[str, Paper]) -> str:
    outcomes, project, date = inputs.quotes.papers, inputs.config.project_name, inputs.quotes.timestamp[:10]
    reasons = {outcome.source_id: outcome.reason for outcome in outcomes}
    lines = [
        f"# Annotated bibliography{f': {escaped(project)}' if project else ''}",
        f"**Question:** {escaped(library.research_question)}",
        f"{date}. Sources: {len(library.sources)}, best first. Quotes: {len(library.quotes)}."
        f" Style: {escaped(library.citation_style)}.",
    ]
    if not library.sources:
        lines.append("The search found no paper to list. search_report.md says what was searched.")
    standings = {source.source_id: _standing(papers[source.source_id]) for source in library.sources}
    sources = sorted(library.sources, key=lambda source: _STANDINGS.index(standings[source.source_id]))
    is_grouped, last = set(standings.values()) != {_STANDINGS[-1]}, None
    for number, source in enumerate(sources, 1):
        if is_grouped and standings[source.source_id] != last:
            lines.append(f"## {(last := standings[source.source_id])}")
        quotes = [quote for quote in library.quotes if quote.source_id == source.source_id]
        lines += _entry("#" * (2 + is_grouped) + f" {number}.", source, papers[source.source_id])
        lines += _quotes_by_kind(quotes)
        if not quotes:
            known = "None were given." if not outcomes and library.quotes else "Its PDF is not in downloads/."
            lines.append(f"**No quotes.** {message_for_markdown(reasons.get(source.source_id) or known)}")
    return "\n\n".join(lines) + "\n"


def _standing(paper: Paper) -> str:
    mark = paper.mark if isinstance(paper, RankedPaper) else None
    if mark and mark.on_full_text == "in":
        return _STANDINGS[0]
    return _STANDINGS[1] if mark and mark.on_abstract else _STANDINGS[2]


def _entry(start: str, source: Source, paper: Paper) -> Iterator[str]:
    yield f"{start} {escaped(source.csl['title'])}"
    yield source.citation_markdown
    facts = [source.source_id, f"`{source.bibtex_key}`", _KINDS.get(paper.kind, paper.kind)]
    if isinstance(paper, RankedPaper):
        facts.append(f"relevance {paper.scores.relevance:.2f}, score {paper.total_score:.2f} of 5")
        is_included = paper.mark and paper.mark.on_full_text == "in"
        facts.append("included by you" if is_included else f"marked {paper.decision} by you" if paper.decision else "")
    facts.append("" if paper.citations is None else f"citations: {paper.citations:,}")
    if found_in := [
        "your PDFs" if name == FROM_PDF else name for name in paper.sources or [paper.source_db] if name != "unknown"
    ]:
        facts.append(f"found in {escaped(', '.join(found_in))}")
    yield " · ".join(filter(None, facts))
    if paper.retracted:
        yield "**This paper is retracted.**"
    if source.missing:
        yield f"**The reference lacks:** {', '.join(source.missing)}."
    if paper.abstract:
        yield f"**Abstract.** {escaped(paper.abstract)}"  # whole, since its results come last


def _quotes_by_kind(quotes: list[LibraryQuote]) -> Iterator[str]:
    kinds = [quote.statement if quote.statement in _HEADINGS else None for quote in quotes]
    for kind, heading in _HEADINGS.items():
        if kind in kinds:
            yield f"**{heading if any(kinds) else 'Quotes'}**"
            yield from (_quoted(quote) for quote, own in zip(quotes, kinds, strict=True) if own == kind)


def _quoted(quote: LibraryQuote) -> str:
    page = f"{'PDF page' if quote.page_basis == 'pdf' else 'p.'} {quote.cited_page}" if quote.cited_page else "no page"
    remark = "; ".join([f"{quote.quote_id}, {page}, from {place_of(quote)}", *quote.notes])
    return f"> “{escaped(quote.quote_text)}”\n>\n> {escaped(remark)}."
