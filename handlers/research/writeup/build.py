"""Builds all the files of phase 6."""

from pydantic import BaseModel

from ..common.models import Paper, RankedPaper
from ..quotes.ids import QUOTE_IDS, QuoteIds
from ..references import bibtex
from ..runs.run import Run
from . import prisma
from .annotated import annotated_bibliography
from .inputs import Inputs
from .library import StableIds, compile_library
from .models import ANNOTATED, BIBTEX, DIAGRAM, LIBRARY, REPORT, RIS, TABLE
from .prisma_diagram import draw
from .quote_table import quote_table
from .report import search_report
from .review_ris import review_ris

_KEYS = "bibtex_keys"


def write_up(run: Run) -> dict[str, bytes | BaseModel]:
    inputs = Inputs(run)
    config, ranked = inputs.config, inputs.ranked
    ids = StableIds(run.source_ids(), QuoteIds(run.recall(QUOTE_IDS, {})), run.recall(_KEYS, {}))
    library, papers = compile_library(inputs.quotes.quotes, ranked, config, run.path / "config", ids)
    run.remember("source_ids", ids.sources.known)
    run.remember(QUOTE_IDS, ids.quotes.known)
    run.remember(_KEYS, ids.keys)
    library.prisma, library.prisma_other = prisma.flow(inputs)
    library.missed_key_papers = [name for name, paper in inputs.key_papers.items() if paper is None]
    for notice in library.notices:
        run.warn(notice)
    texts = {
        BIBTEX: _bibliography(papers, ranked, ids),
        RIS: review_ris(inputs, library, papers),
        ANNOTATED: annotated_bibliography(inputs, library, papers),
        REPORT: search_report(inputs, library),
        DIAGRAM: draw(library.prisma, library.prisma_other),
    }
    return {LIBRARY.path: library, TABLE: quote_table(library)} | {path: text.encode() for path, text in texts.items()}


def _bibliography(papers: dict[str, Paper], ranked: list[RankedPaper], ids: StableIds) -> str:
    """The review's papers. One that was retracted after it got its key stays, so that a draft that cites it says so."""
    retracted = (paper for paper in ranked if paper.retracted and paper.decision != "out")
    papers = {paper.source_id: paper for paper in retracted if paper.source_id in ids.keys} | papers
    entries, taken = ["% Written by dropdesk. The keys never change within a run.\n"], set(ids.keys.values())
    for key, paper in sorted((ids.keys[source_id], paper) for source_id, paper in papers.items()):
        own = bibtex.own_key(paper) or ""  # it may have come after the paper had its key
        entries.append(bibtex.entry(key, paper, alias="" if own in taken else own))
        taken.add(own)
    return "\n".join(entries)
