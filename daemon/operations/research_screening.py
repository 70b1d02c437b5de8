"""Screen a literature run's papers: the next to read, the marks, and how far screeners agree."""

from collections import Counter
from typing import Annotated, get_args

from pydantic import Field, StringConstraints

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line
from ...handlers.research.common.models import Decision, Mark, RankedPaper
from ...handlers.research.ranking.next_papers import ScreeningOrder
from ...handlers.research.ranking.selection import with_present_marks
from ...handlers.research.runs.folder import find_run
from ...handlers.research.runs.run import Run
from ...handlers.research.screening import marks
from ...handlers.research.screening.agreement import Agreement, Conflict, agreements, conflicts
from ...handlers.research.screening.highlights import concept_spans
from ...handlers.research.screening.marks import Stage
from ...handlers.research.screening.progress import Progress, note_turn, progress_of
from ...handlers.research.screening.sheets import blank_sheet
from .context import Context, Result
from .research import RunRequest
from .research_papers import PaperItem, find_papers, paper_items

MAX_AHEAD = 3
MAX_REASONS = 30
_FIELDS = {
    "abstract": ("decision", "agreed", "reason"),
    "full_text": ("full_text", "full_text_agreed", "full_text_reason"),
}


class MarkRequest(RunRequest):
    papers: list[str] = Field(min_length=1)
    """Source ids or DOIs."""
    decision: Decision | None
    """Null takes a mark back. A paper marked `maybe` goes on to the full text."""
    stage: Stage = "abstract"
    reason: Annotated[str, StringConstraints(max_length=200)] | None = None
    """Why it is out. Null keeps the reason that it has."""
    note: Annotated[str, StringConstraints(max_length=5000)] | None = None
    """Null keeps the note that it has."""
    agreed: bool = False
    """Resolve a conflict: this is what the screeners settled on. Each one's own mark stays, for Cohen's kappa."""
    in_turn: bool = False
    """The paper is the one that `research_screening` offered. Only such marks count for the stopping rule."""


class ScreeningRequest(RunRequest):
    paper: str | None = None
    """The paper to show. By default the best that is not screened."""


class Marked(Result):
    run_id: str
    source_ids: list[str]
    decision: Decision | None


class Offered(PaperItem):
    title_spans: list[tuple[int, int, int]]
    """The start, end and number of each concept that stands in it."""
    abstract_spans: list[tuple[int, int, int]]


class Screening(Result):
    run_id: str
    paper: Offered | None
    """Null once all are screened."""
    after: dict[str, list[Offered]]
    """The best papers to come, for each mark that `paper` may get."""
    concepts: list[list[str]]
    reasons: list[str]
    """Those given so far, the commonest first."""
    progress: Progress


class ConflictItem(Conflict):
    paper: PaperItem


class Agreements(Result):
    run_id: str
    items: list[Agreement]
    conflicts: list[ConflictItem]
    """The unresolved ones first."""
    problems: list[str]
    """With the other screeners' sheets."""


class BlankSheet(Result):
    run_id: str
    content: str
    """CSV, with the byte order mark that Excel needs."""


def research_mark(context: Context, request: MarkRequest) -> Marked:
    """Mark papers in, out or maybe, on their abstracts or full texts. The others are then ranked by these marks."""
    run = find_run(context.stores, request.run)
    ranked = run.ranked()
    papers = find_papers(run, ranked, request.papers)
    with context.stores.database.transaction():  # two marks at once must not lose each other
        former = marks.marks_of(run, {paper.source_id: paper for paper in ranked})
        before = {paper.source_id: former.get(paper.source_id) or Mark() for paper in papers}
        marks.mark(run, {source_id: _changes(source_id, mark, request) for source_id, mark in before.items()})
        if request.stage == "abstract":
            unread = [key for key, mark in before.items() if not mark.on_abstract]
            note_turn(run, unread, request.in_turn and len(papers) == 1)
    context.wake()
    return Marked(run_id=run.name, source_ids=[paper.source_id for paper in papers], decision=request.decision)


def research_screening(context: Context, request: ScreeningRequest) -> Screening:
    """The best paper of a run that is not yet screened, with the progress and whether screening may stop."""
    folder = find_run(context.stores, request.run)
    run, papers = Run(context.stores, folder.name), with_present_marks(folder)
    groups = run.config.search_parameters.concept_groups
    marked = _marks(papers)
    decided: dict[str, Decision | None] = {source_id: mark.on_abstract for source_id, mark in marked.items()}
    order, as_item = ScreeningOrder(run, papers), paper_items(run, papers)

    def offered(paper: RankedPaper) -> Offered:
        in_title, in_abstract = (concept_spans(text or "", groups) for text in (paper.title, paper.abstract))
        return Offered(**dict(as_item(paper)), title_spans=in_title, abstract_spans=in_abstract)

    shown = find_papers(run, papers, [request.paper]) if request.paper else order.best(decided, 1)
    after = {
        decision: list(map(offered, order.best({**decided, paper.source_id: decision}, MAX_AHEAD)))
        for paper in shown
        for decision in get_args(Decision)
    }
    reasons = Counter(reason for mark in marked.values() for reason in (mark.reason, mark.full_text_reason) if reason)
    return Screening(
        run_id=run.name,
        paper=offered(shown[0]) if shown else None,
        after=after,
        concepts=groups,
        reasons=[reason for reason, _ in reasons.most_common(MAX_REASONS)],
        progress=progress_of(run, papers, marked, run.config),
    )


def research_agreement(context: Context, request: RunRequest) -> Agreements:
    """How far a run's screeners agree, by Cohen's kappa, and the papers on which they differ."""
    run = find_run(context.stores, request.run)
    papers = with_present_marks(run)
    marked, by_id = _marks(papers), {paper.source_id: paper for paper in papers}
    votes, as_item = marks.votes_of(run, marked), paper_items(run, papers)
    items = [
        ConflictItem(**dict(conflict), paper=as_item(by_id[conflict.source_id]))
        for conflict in sorted(conflicts(votes, marked), key=lambda conflict: bool(conflict.agreed))
        if conflict.source_id in by_id
    ]
    return Agreements(run_id=run.name, items=list(agreements(votes)), conflicts=items, problems=votes.problems)


def research_sheet(context: Context, request: RunRequest) -> BlankSheet:
    """A sheet of a run's papers for a second screener, without your marks or the order that came of them."""
    run = find_run(context.stores, request.run)
    return BlankSheet(run_id=run.name, content=blank_sheet(run.ranked()).decode())


def _marks(papers: list[RankedPaper]) -> dict[str, Mark]:
    return {paper.source_id: paper.mark for paper in papers if paper.mark}


def _changes(source_id: str, mark: Mark, request: MarkRequest) -> dict[str, str | None]:
    own, agreed, reason = _FIELDS[request.stage]
    if request.stage == "full_text" and request.decision and mark.on_abstract == "out":
        message = f"{source_id} is marked out on its abstract, so its full text is not assessed."
        raise DropdeskError(message, "Mark it in first.", error_type=ErrorType.REQUEST)
    # Once a conflict is resolved it is the agreed mark that counts, and so the one that a new mark replaces.
    changes: dict[str, str | None] = {agreed if request.agreed or getattr(mark, agreed) else own: request.decision}
    texts = {reason: request.reason if request.decision == "out" or agreed in changes else "", "note": request.note}
    for field, text in texts.items():
        if text is not None and one_line(text) != (getattr(mark, field) or ""):
            changes[field] = one_line(text) or None
    return changes
