"""Phase 3: score every candidate, rank them, and say which are wanted."""

from collections.abc import Mapping, Sequence
from datetime import date

from pydantic import BaseModel

from ..common.models import Decision, Mark, Paper, RankedPaper, Ranking
from ..common.run_config import RunConfig
from ..runs.layout import CANDIDATES, RANKED
from ..runs.run import Run
from ..screening.marks import keep_sheet, marks_of, marks_stamp, own_sheet, votes_of
from ..screening.sheets import new_sheet
from .export import ranking_csv, ranking_ris
from .relevance import Relevance
from .scores import all_scores
from .selection import select

VERSION = 4
OTHER_SCORES = 0.02
"""What each of the four other scores can add to relevance in the order: enough to part near equals, and no more."""
OFF_THE_SUBJECT = "off the subject"


def inputs(run: Run) -> object:
    config = run.config.model_dump(include={"research_question", "search_parameters", "quality_criteria"})
    model = run.embedder.identity if run.settings.model.embedding else run.settings.research_model
    return [VERSION, config, marks_stamp(run), model, run.is_theirs(CANDIDATES.path)]


def build(run: Run) -> dict[str, bytes | BaseModel]:
    papers = found.candidates if (found := run.load(CANDIDATES)) else []
    if not run.source_ids().known:  # if they were lost, the former ranking has them
        run.ranked()
    ids, sheet = run.source_ids(), own_sheet(run)
    keep_sheet(run, sheet)
    # A new paper gets its id by its rank, and may have a label before that.
    found = ids.find(papers)
    keys = [source_id or f"new {number}" for number, source_id in enumerate(found)]
    by_key = marks_of(run, dict(zip(keys, papers, strict=True)), sheet)
    ranked = _rank(run, papers, found, list(map(by_key.get, keys)))
    for paper, source_id in zip(ranked, ids.assign(ranked, [paper.source_id for paper in ranked]), strict=True):
        paper.source_id = source_id
    run.remember("source_ids", ids.known)
    marks = {paper.source_id: paper.mark for paper in ranked if paper.mark}
    run.warn_of_some([*sheet.problems, *votes_of(run, marks).problems])
    _summarise(run, ranked, marks)
    return {
        RANKED.path: Ranking(ranked=ranked, total_scored=len(ranked)),
        "outputs/ranking.ris": ranking_ris(ranked),
        "outputs/ranking.csv": ranking_csv(ranked),
        **new_sheet(ranked, marks, sheet),
    }


def _rank(run: Run, papers: list[Paper], ids: list[str], marks: list[Mark | None]) -> list[RankedPaper]:
    # What only the full text shows cannot be learnt from abstracts.
    decisions: list[Decision | None] = [mark and mark.on_abstract for mark in marks]
    relevance = Relevance(run, papers)
    relevances, on_subject = relevance.given(decisions)
    scored = []
    for number, scores in enumerate(all_scores(papers, relevances, date.today().year)):
        paper, mark = papers[number], marks[number]
        decision = mark and mark.standing
        is_kept = decision in ("in", "maybe") and not paper.retracted
        excluded = None if is_kept else _exclusion(paper, run.config, on_subject[number])
        total = round(sum(dict(scores).values()), 3)
        added = {"source_id": ids[number], "decision": decision, "mark": mark, "excluded": excluded}
        ranked = RankedPaper(**dict(paper), **added, scores=scores, total_score=total, rank=1)
        scored.append((_tier(ranked), -relevances[number] - OTHER_SCORES * (total - scores.relevance), ranked))
    _select(run, [entry[2] for entry in scored], relevance, decisions)
    scored.sort(key=lambda entry: (*entry[:2], entry[2].title))
    return [entry[2].model_copy(update={"rank": place}) for place, entry in enumerate(scored, 1)]


def _select(run: Run, papers: list[RankedPaper], relevance: Relevance, decisions: list[Decision | None]) -> None:
    """By the order that they would have if none were marked out."""
    relevances, _ = relevance.given([None if decision == "out" else decision for decision in decisions])
    has_passed = [decision in ("in", "maybe") for decision in decisions]

    def place(number: int) -> tuple[bool, float, str]:
        paper = papers[number]
        others = OTHER_SCORES * (paper.total_score - paper.scores.relevance)
        return not has_passed[number], -relevances[number] - others, paper.title

    near = relevance.near(decisions)
    order = sorted((number for number in range(len(papers)) if near[number] or has_passed[number]), key=place)
    select(papers, [papers[number] for number in order], run.config.search_parameters.target_citations)


def _tier(paper: RankedPaper) -> int:
    if paper.decision:
        return {"in": 0, "maybe": 1, "out": 6}[paper.decision]
    return {None: 2, OFF_THE_SUBJECT: 4, "retracted": 5}.get(paper.excluded, 3)


def _exclusion(paper: Paper, config: RunConfig, on_subject: bool) -> str | None:
    return "retracted" if paper.retracted else config.unmet_criterion(paper) if on_subject else OFF_THE_SUBJECT


def _summarise(run: Run, ranked: Sequence[RankedPaper], marks: Mapping[str, Mark]) -> None:
    selected, target = sum(paper.selected for paper in ranked), run.config.search_parameters.target_citations
    left_out = sum(bool(paper.excluded) for paper in ranked)
    run.note(f"{len(ranked):,} ranked, {left_out:,} left out by rule, {len(marks):,} marked, {selected:,} selected")
    if selected + sum(paper.decision == "out" for paper in ranked) < min(target, len(ranked)):
        fit = "are near the question and meet the criteria"
        run.warn(f"{target} papers are wanted, and only {selected} of {len(ranked):,} {fit}. Mark any other in.")
    if retracted := [paper.source_id for paper in ranked if paper.retracted]:
        run.warn(f"Retracted, and so never quoted: {', '.join(retracted[:20])}{' and more' * (len(retracted) > 20)}.")
