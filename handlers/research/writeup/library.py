"""Joins quotes to their records, and gives both their ids, keys and citations."""

from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from ..common.identifiers import folded
from ..common.models import Paper, RankedPaper
from ..common.run_config import RunConfig
from ..common.sanitising import REMOVED
from ..papers.source_ids import SourceIds
from ..quotes.ids import QuoteIds
from ..quotes.models import Quote
from ..ranking.selection import wanted
from ..references.bibtex import new_key, own_key
from ..references.csl_items import csl_item, missing_fields
from ..references.formatting import Citation, format_references
from ..references.styles import load_style
from . import quote_table
from .models import Library, LibraryQuote, Source


class StableIds(NamedTuple):
    """All that drafts may cite. A run keeps it, and each build only adds to it."""

    sources: SourceIds
    quotes: QuoteIds
    keys: dict[str, str]

    def give_keys(self, papers: Mapping[str, Paper], records: Iterable[Paper]) -> None:
        """The user's own key, where it is free. A new one is none that any of `records` may yet bring."""
        taken = {key.lower() for key in self.keys.values()}
        for source_id, paper in papers.items():
            if source_id not in self.keys and (key := own_key(paper)) and key.lower() not in taken:
                self.keys[source_id] = key
                taken.add(key.lower())
        taken |= {paper.citation_key.lower() for paper in records if paper.citation_key}
        for source_id, paper in papers.items():
            if source_id not in self.keys:
                self.keys[source_id] = new_key(paper, taken)
                taken.add(self.keys[source_id])


def compile_library(
    quotes: list[Quote], ranked: list[RankedPaper], config: RunConfig, config_folder: Path, ids: StableIds
) -> tuple[Library, dict[str, Paper]]:
    """The library, and the record of each of its sources."""
    notices: list[str] = []
    records: dict[str, Paper] = {paper.source_id: paper for paper in ranked}
    quotes = [quote.model_copy() for quote in quotes]
    _link_to_papers(quotes, records, ids.sources, notices)
    quotes = [quote for quote in quotes if _is_usable(quote, records[quote.source_id], notices)]
    if changed := ids.quotes.assign(quotes):
        listed = ", ".join(f"{former} is {now}" for former, now in changed[:10]) + " and so on" * (len(changed) > 10)
        notices.append(f"An id stays with the quote that first had it, so in the library {listed}.")
    quotes = list({quote.quote_id: quote for quote in quotes}.values())
    cited = {paper.source_id for paper in wanted(ranked, config)} | {quote.source_id for quote in quotes}
    papers = {source_id: paper for source_id, paper in records.items() if source_id in cited}
    ids.give_keys(papers, records.values())
    style = config.output_preferences.citation_style
    formatted = format_references(list(map(csl_item, papers.values())), load_style(style, config_folder))
    citations = dict(zip(papers, formatted, strict=True))
    library = Library(
        research_question=config.research_question,
        citation_style=style,
        quotes=[_entry(quote, citations[quote.source_id], config) for quote in quotes],
        sources=[_source(key, paper, citations[key], quotes, ids) for key, paper in papers.items()],
        notices=notices,
    )
    return library, papers


def _link_to_papers(quotes: list[Quote], records: dict[str, Paper], ids: SourceIds, notices: list[str]) -> None:
    """Give each quote its paper's id. A paper that the ranking lacks is added from what the quote says of it."""
    titles = {key: folded(paper.title) for key, paper in records.items()}
    for quote in quotes:
        title = folded(quote.paper_title)
        same = [key for key, paper in records.items() if quote.doi and paper.doi == quote.doi] or [
            key for key, paper in records.items() if titles[key] == title and not (quote.doi and paper.doi)
        ]
        if not same:
            paper = Paper(doi=quote.doi, title=quote.paper_title, authors=quote.authors, year=quote.year)
            same = ids.assign([paper])
            if same[0] not in records:
                records[same[0]], titles[same[0]] = paper, title
                notices.append(f"“{paper.title}” is quoted but not ranked, so little is known for its reference.")
        if quote.source_id not in same:
            quote.source_id = next((key for key in same if records[key].year == quote.year), same[0])


def _is_usable(quote: Quote, paper: Paper, notices: list[str]) -> bool:
    """For the quotes of other programs. Those of phase 5 always are."""
    if paper.retracted:
        reason = "the paper is retracted"
    elif isinstance(paper, RankedPaper) and paper.decision == "out":
        reason = "you marked the paper out"
    elif REMOVED in quote.quote_text and not quote.is_verified:
        reason = "it gives orders to a model"
    else:
        return True
    notices.append(f"A quote from {quote.source_id} is left out: {reason}.")
    return False


def _entry(quote: Quote, citation: Citation, config: RunConfig) -> LibraryQuote:
    notes, words, most = quote_table.notes_on(quote), quote.quote_text.split(), config.max_quote_words
    if len(words) > most:
        words = [*words[: most - 1], "[…]"]
        notes.append(f"it is cut to {most} words, and quotes.json has the rest")
    if "keywords_matched" not in quote.model_fields_set:
        quote.keywords_matched = [term for term in config.terms if term.casefold() in quote.quote_text.casefold()]
    return LibraryQuote(
        **quote.model_dump(exclude={"quote_text"}),
        quote_text=" ".join(words),
        verified=quote.is_verified,
        context_sentence=quote_table.context_of(quote, notes),
        relevance_sentence=quote_table.relevance_of(quote),
        notes=notes,
        full_citation=citation.text,
    )


def _source(source_id: str, paper: Paper, citation: Citation, quotes: list[Quote], ids: StableIds) -> Source:
    key = ids.keys[source_id]
    return Source(
        source_id=source_id,
        rank=paper.rank if isinstance(paper, RankedPaper) else None,
        bibtex_key=key,
        **paper.model_dump(include={"title", "authors", "year", "doi"}),
        citation=citation.text,
        citation_markdown=citation.markdown,
        missing=missing_fields(paper),
        quote_ids=[quote.quote_id for quote in quotes if quote.source_id == source_id],
        csl={"id": key} | csl_item(paper),
    )
