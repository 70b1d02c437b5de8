"""Phase 3: score every candidate, rank them, and say which are wanted."""

from collections.abc import Mapping, Sequence
from datetime import date

from pydantic import BaseModel

from ..common.models import Decision, Paper, RankedPaper, Ranking
from ..common.run_config import RunConfig
from ..runs.layout import CANDIDATES, RANKED
from ..runs.run import Run
from .export import ranking_csv, ranking_ris
from .marks import LAST_READ, decisions, marks_stamp, read_sheets, screening_sheet
from .relevance import score_relevance
from .scores import all_scores
from .selection import wanted

VERSION = 1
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
    ids, sheet = run.source_ids(), read_sheets(run)
    run.warn_of_some(sheet.problems)
    run.remember(LAST_READ, sheet.marks)
    marks = decisions(run, sheet)
    ranked = _rank(run, papers, ids.find(papers), marks)
    for paper, source_id in zip(ranked, ids.assign(ranked, [paper.source_id for paper in ranked]), strict=True):
        paper.source_id = source_id
    run.remember("source_ids", ids.known)
    selected = {paper.source_id for paper in wanted(ranked, run.config)}
    for paper in ranked:
        paper.selected = paper.source_id in selected
    _summarise(run, ranked, marks)
    return {
        RANKED.path: Ranking(ranked=ranked, total_scored=len(ranked)),
        "outputs/ranking.ris": ranking_ris(ranked),
        "outputs/ranking.csv": ranking_csv(ranked),
        **screening_sheet(ranked, sheet),
    }


def _rank(run: Run, papers: list[Paper], ids: list[str], decided: Mapping[str, Decision]) -> list[RankedPaper]:
    marks: list[Decision | None] = [decided.get(source_id) for source_id in ids]
    relevances, on_subject = score_relevance(run, papers, marks)
    scored = []
    for number, scores in enumerate(all_scores(papers, relevances, date.today().year)):
        paper, decision = papers[number], marks[number]
        is_kept = decision == "in" and not paper.retracted
        excluded = None if is_kept else _exclusion(paper, run.config, on_subject[number])
        total = round(sum(dict(scores).values()), 3)
        added = {"source_id": ids[number], "decision": decision, "excluded": excluded}
        ranked = RankedPaper(**dict(paper), **added, scores=scores, total_score=total, rank=1)
        scored.append((_tier(ranked), -relevances[number] - OTHER_SCORES * (total - scores.relevance), ranked))
    scored.sort(key=lambda entry: (*entry[:2], entry[2].title))
    return [entry[2].model_copy(update={"rank": place}) for place, entry in enumerate(scored, 1)]


def _tier(paper: RankedPaper) -> int:
    if paper.decision:
        return 0 if paper.decision == "in" else 5
    return {None: 1, OFF_THE_SUBJECT: 3, "retracted": 4}.get(paper.excluded, 2)


def _exclusion(paper: Paper, config: RunConfig, on_subject: bool) -> str | None:
    """A paper is never left out for what is not known of it."""
    criteria = config.quality_criteria
    reasons = {
        "retracted": paper.retracted,
        OFF_THE_SUBJECT: not on_subject,
        "outside the years": not config.search_parameters.time_period.holds(paper.year),
        "a preprint": paper.kind == "preprint" and not criteria.takes_preprints,
        "not peer-reviewed": criteria.peer_reviewed_only and paper.kind in ("thesis", "report", "other"),
        "too few citations": paper.citations is not None and paper.citations < criteria.min_citation_count,
    }
    return next((reason for reason, holds in reasons.items() if holds), None)


def _summarise(run: Run, ranked: Sequence[RankedPaper], marks: Mapping[str, Decision]) -> None:
    selected, target = sum(paper.selected for paper in ranked), run.config.search_parameters.target_citations
    left_out = sum(bool(paper.excluded) for paper in ranked)
    run.note(f"{len(ranked):,} ranked, {left_out:,} left out by rule, {len(marks):,} marked, {selected:,} selected")
    if selected < target and left_out:
        run.warn(f"{target} papers are wanted, and only {selected} of {len(ranked):,} meet the criteria.")
    if retracted := [paper.source_id for paper in ranked if paper.retracted]:
        run.warn(f"Retracted, and so never quoted: {', '.join(retracted[:20])}{' and more' * (len(retracted) > 20)}.")
