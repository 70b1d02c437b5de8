"""Builds all the files of phase 6."""

from pydantic import BaseModel

from ..common.models import FROM_PDF, Paper, RankedPaper
from ..quotes.ids import QUOTE_IDS, QuoteIds
from ..quotes.models import QUOTES
from ..ranking.selection import marked_ranking, wanted
from ..references import bibtex
from ..runs.layout import CANDIDATES, DATABASES, DOWNLOADS, SEARCH_STRINGS
from ..runs.run import Run
from . import prisma
from .annotated import annotated_bibliography
from .key_papers import find_key_paper
from .library import StableIds, compile_library
from .models import ANNOTATED, BIBTEX, DIAGRAM, LIBRARY, REPORT, TABLE
from .prisma_diagram import draw
from .quote_table import quote_table
from .report import Facts, search_report

_KEYS = "bibtex_keys"


def write_up(run: Run) -> dict[str, bytes | BaseModel]:
    facts = _facts(run)
    config, ranked, outcomes = facts.config, facts.ranked, facts.quotes.papers
    ids = StableIds(run.source_ids(), QuoteIds(run.recall(QUOTE_IDS, {})), run.recall(_KEYS, {}))
    library, papers = compile_library(facts.quotes.quotes, ranked, config, run.path / "config", ids)
    run.remember("source_ids", ids.sources.known)
    run.remember(QUOTE_IDS, ids.quotes.known)
    run.remember(_KEYS, ids.keys)
    library.prisma = prisma.flow(facts.candidates, ranked, wanted(ranked, config), facts.downloads, outcomes, library)
    library.missed_key_papers = [name for name, paper in facts.key_papers.items() if paper is None]
    for notice in library.notices:
        run.warn(notice)
    texts = {
        BIBTEX: _bibliography(papers, ranked, ids),
        ANNOTATED: annotated_bibliography(library, papers, outcomes, config.project_name, facts.quotes.timestamp[:10]),
        REPORT: search_report(facts, library),
        DIAGRAM: draw(library.prisma),
    }
    return {LIBRARY.path: library, TABLE: quote_table(library)} | {path: text.encode() for path, text in texts.items()}


def _facts(run: Run) -> Facts:
    ranked, candidates, quotes = marked_ranking(run), run.load(CANDIDATES), run.load(QUOTES)
    assert quotes
    # A paper that is here only because the user dropped its PDF is one that the search missed.
    searched = [paper for paper in ranked if paper.source_db != FROM_PDF]
    return Facts(
        config=run.config,
        databases=run.load(DATABASES),
        strings=run.load(SEARCH_STRINGS),
        candidates=candidates,
        ranked=ranked,
        downloads=run.load(DOWNLOADS),
        quotes=quotes,
        key_papers={name: find_key_paper(name, searched) for name in run.config.metadata.seminal_papers},
    )


def _bibliography(papers: dict[str, Paper], ranked: list[RankedPaper], ids: StableIds) -> str:
    """An entry stays when better papers overtake it, since a draft may cite it. Only marking it out removes it."""
    former = {paper.source_id: paper for paper in ranked if paper.source_id in ids.keys and paper.decision != "out"}
    entries = sorted((ids.keys[source_id], paper) for source_id, paper in (former | papers).items())
    head = "% Written by dropdesk. The keys never change within a run.\n"
    return "\n".join([head, *(bibtex.entry(key, paper) for key, paper in entries)])
