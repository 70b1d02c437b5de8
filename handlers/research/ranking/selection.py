"""The ranking as the later phases take it, whoever wrote it."""

from collections.abc import Sequence

from ..common.models import Mark, RankedPaper
from ..common.run_config import RunConfig
from ..runs.folder import RunFolder
from ..runs.layout import RANKED
from ..screening.marks import marks_of, marks_stamp


def marked_ranking(run: RunFolder) -> list[RankedPaper]:
    """Best first. Phase 3 puts the user's marks in our own ranking, and never runs on another program's."""
    return with_present_marks(run) if run.is_theirs(RANKED.path) else run.ranked()


def with_present_marks(run: RunFolder) -> list[RankedPaper]:
    """The ranking with the marks of this moment, which phase 3 may not have taken up yet."""
    papers, is_theirs = run.ranked(), run.is_theirs(RANKED.path)
    marks = marks_of(run, {paper.source_id: paper for paper in papers})

    def marked(paper: RankedPaper) -> RankedPaper:
        mark = marks.get(paper.source_id)
        if not mark and is_theirs and paper.decision:  # as the other program has it
            mark = paper.mark or Mark(decision=paper.decision)
        decision = mark and mark.standing
        is_current = (mark, decision) == (paper.mark, paper.decision)
        return paper if is_current else paper.model_copy(update={"decision": decision, "mark": mark})

    return list(map(marked, papers))


def marked_ranking_inputs(run: RunFolder) -> object:
    """What `marked_ranking` depends on, beside the ranking's file."""
    return run.is_theirs(RANKED.path) and marks_stamp(run)


def wanted(ranked: list[RankedPaper], config: RunConfig) -> list[RankedPaper]:
    """The papers that the run is about: those marked in or maybe, and the selected or, if none says so, the best."""
    if all("selected" in paper.model_fields_set for paper in ranked):
        best = [paper for paper in ranked if paper.selected]
    else:
        best = [paper for paper in ranked if not paper.set_aside][: config.search_parameters.target_citations]
    unmarked = {paper.source_id for paper in best if not (paper.decision or paper.set_aside)}
    return [paper for paper in ranked if paper.decision in ("in", "maybe") or paper.source_id in unmarked]


def select(papers: Sequence[RankedPaper], relevant: Sequence[RankedPaper], target: int) -> None:
    """Those marked in or maybe, and the first `target` of the `relevant` ones, which may be fewer.

    A paper that is marked out keeps its place and leaves it empty, so that no worse one moves up.
    """
    for paper in papers:
        paper.selected = paper.decision in ("in", "maybe")
    for paper in [paper for paper in relevant if not paper.excluded][:target]:
        paper.selected = paper.decision != "out"
