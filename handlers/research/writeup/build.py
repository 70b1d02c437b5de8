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
from .models import ANNOTATED, BIBTEX, DIAGRAM, LIBRARY, REPORT, TABLE
from .prisma_diagram import draw
from .quote_table import quote_table
from .report import search_report

_KEYS = "bibtex_keys"


def write_up(run: Run) -> dict[str, bytes | BaseModel]:
    inputs = Inputs(run)
    config, ranked = inputs.config, inputs.ranked
    ids = StableIds(run.source_ids(), QuoteIds(run.recall(QUOTE_IDS, {})), run.recall(_KEYS, {}))
    library, papers = compile_library(inputs.quotes.quotes, ranked, config, run.path / "config", ids)
    run.remember("source_ids", ids.sources.known)
    run.remember(QUOTE_IDS, ids.quotes.known)
    run.remember(_KEYS, ids.keys)
    library.prisma = prisma.flow(inputs, library)
    library.missed_key_papers = [name for name, paper in inputs.key_papers.items() if paper is None]
    for notice in library.notices:
        run.warn(notice)
    texts = {
        BIBTEX: _bibliography(papers, ranked, ids),
        ANNOTATED: annotated_bibliography(inputs, library, papers),
        REPORT: search_report(inputs, library),
        DIAGRAM: draw(library.prisma),
    }
    return {LIBRARY.path: library, TABLE: quote_table(library)} | {path: text.encode() for path, text in texts.items()}


def _bibliography(papers: dict[str, Paper], ranked: list[RankedPaper], ids: StableIds) -> str:
    """An entry stays when better papers overtake it, since a draft may cite it. Only marking it out removes it."""
    former = {paper.source_id: paper for paper in ranked if paper.source_id in ids.keys and paper.decision != "out"}
    entries = sorted((ids.keys[source_id], paper) for source_id, paper in (former | papers).items())
    head = "% Written by dropdesk. The keys never change within a run.\n"
    return "\n".join([head, *(bibtex.entry(key, paper) for key, paper in entries)])
