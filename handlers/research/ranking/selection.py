"""The ranking as the later phases take it, whoever wrote it."""

from ..common.models import RankedPaper
from ..common.run_config import RunConfig
from ..runs.folder import RunFolder
from ..runs.layout import RANKED
from .marks import decisions, marks_stamp, read_sheets


def marked_ranking(run: RunFolder) -> list[RankedPaper]:
    """Best first. Phase 3 puts the user's marks in our own ranking, and never runs on another program's."""
    papers = run.ranked()
    if not run.is_theirs(RANKED.path):
        return papers
    marks = decisions(run, read_sheets(run))
    return [
        paper.model_copy(update={"decision": marks[paper.source_id]}) if paper.source_id in marks else paper
        for paper in papers
    ]


def marked_ranking_inputs(run: RunFolder) -> object:
    """What `marked_ranking` depends on, beside the ranking's file."""
    return run.is_theirs(RANKED.path) and marks_stamp(run)


def wanted(ranked: list[RankedPaper], config: RunConfig) -> list[RankedPaper]:
    """The papers that the run is about: those marked in, and the selected ones or, where none says so, the best."""
    kept = [paper for paper in ranked if paper.decision == "in" or not (paper.decision or paper.set_aside)]
    if all("selected" in paper.model_fields_set for paper in ranked):
        return [paper for paper in kept if paper.selected or paper.decision]
    target = config.search_parameters.target_citations
    return [paper for place, paper in enumerate(kept) if place < target or paper.decision]
