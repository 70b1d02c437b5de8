"""Start a literature run, see how far it has come, resume it, and mark its papers."""

import time
from typing import Literal

from pydantic import Field, ValidationError

from ...config.errors import DropdeskError, ErrorType
from ...handlers.research.common.identifiers import bare_doi
from ...handlers.research.common.models import Download, RankedPaper, Search
from ...handlers.research.common.run_config import Intensity, RunConfig
from ...handlers.research.pdfs.to_fetch import links
from ...handlers.research.pipeline.building import phase_builds, resume, run_state
from ...handlers.research.pipeline.phases import PHASES
from ...handlers.research.ranking import marks
from ...handlers.research.ranking.selection import marked_ranking
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CANDIDATES, DOWNLOADS, IMPORTS, PDFS, RANKED
from ...handlers.research.runs.listing import run_names
from ...handlers.research.runs.validation import InvalidFile
from ...handlers.research.setup import form
from ...handlers.research.setup.configuration import config_warnings, form_problems
from ...handlers.research.setup.new_run import config_data, start_run
from ...state.outputs.builds import run_key
from .context import Context, Request, Result

_SEARCH_PHASES = (0, 2, 4)
_CONFIG_KEYS = {
    "question": form.QUESTION,
    "title": form.TITLE,
    "groups": form.GROUPS,
    "keywords": form.PRIMARY,
    "databases": form.DATABASES,
    "start_year": form.START,
    "end_year": form.END,
    "discipline": "databases.discipline",
    "intensity": "search_parameters.search_intensity",
    "papers": "search_parameters.target_citations",
    "peer_reviewed_only": "quality_criteria.peer_reviewed_only",
    "include_preprints": "quality_criteria.include_preprints",
    "min_citations": "quality_criteria.min_citation_count",
    "citation_style": "output_preferences.citation_style",
}


class NewRequest(Request):
    question: str = Field(pattern=r"\w", max_length=5000)
    title: str = ""
    groups: list[list[str]] = Field(default_factory=list)
    """Concept groups: a paper must hold one term of each."""
    keywords: list[str] = Field(default_factory=list)
    start_year: int | None = None
    end_year: int | None = None
    intensity: Intensity | None = None
    papers: int | None = None
    """How many are wanted."""
    databases: list[str] = Field(default_factory=list)
    discipline: str = ""
    peer_reviewed_only: bool | None = None
    include_preprints: bool | None = None
    min_citations: int | None = None
    citation_style: str | None = None


class RunRequest(Request):
    run: str | None = None
    """The name of its folder, or the start of it. By default the run that was set up last."""


class StatusRequest(Request):
    run: str | None = None
    """A run to show with its phases, searches and files. Without one, all are listed briefly."""


class ResumeRequest(RunRequest):
    search_again: bool = False
    """Ask the services afresh, for papers that have appeared since. The kept replies move to a dated folder."""


class PapersRequest(RunRequest):
    limit: int = Field(50, ge=1, le=100_000)
    offset: int = Field(0, ge=0)
    only: Literal["selected", "unmarked", "in", "out", "to_fetch"] | None = None


class MarkRequest(RunRequest):
    papers: list[str] = Field(min_length=1)
    """Source ids or DOIs."""
    decision: Literal["in", "out"] | None
    """Null takes a mark back."""


class PhaseItem(Result):
    number: int
    name: str
    status: str
    """waiting, running, done, supplied (its output is someone else's), skipped or failed."""
    output: str
    retry_in_seconds: int | None


class RunItem(Result):
    run_id: str
    path: str
    question: str | None
    status: Literal["new", "running", "completed", "failed"]
    current_phase: int = 0
    last_update: str | None = None
    errors: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
    phases: list[PhaseItem]
    counts: dict[str, int] = Field(default_factory=dict)
    searches: list[Search] = Field(default_factory=list)
    files: list[str] = Field(default_factory=list)
    """Within the run's folder."""


class Runs(Result):
    items: list[RunItem]
    daemon_running: bool


class Started(Result):
    run_id: str
    path: str
    warnings: list[str]
    daemon_running: bool


class Resumed(Result):
    run_id: str
    phases: list[int]
    """Those that are tried again. -1 is the set-up."""
    daemon_running: bool


class PaperItem(RankedPaper):
    download: Download | None
    links: dict[str, str]


class Papers(Result):
    run_id: str
    total: int
    items: list[PaperItem]


class Marked(Result):
    run_id: str
    source_ids: list[str]
    decision: Literal["in", "out"] | None


def research_new(context: Context, request: NewRequest) -> Started:
    """Start a literature run on a question."""
    values = {_CONFIG_KEYS[name]: value for name, value in request.model_dump(exclude_defaults=True).items()}
    try:
        config = config_data(values)
    except ValidationError as error:
        raise DropdeskError(
            f"{form_problems(error)}.", "Change that and try again.", error_type=ErrorType.REQUEST
        ) from None
    run = start_run(context.stores, config)
    context.wake()
    warnings = config_warnings(RunConfig.model_validate(config))
    if context.stores.settings.research.offline:
        warnings.append("`research.offline` is set, so no service will be asked. Turn that off to search.")
    return Started(run_id=run.name, path=str(run.path), warnings=warnings, daemon_running=context.stores.owner)


def research_status(context: Context, request: StatusRequest) -> Runs:
    """The literature runs and how far each has come, the newest name first."""
    stores = context.stores
    if request.run:
        run = find_run(stores, request.run)
        items = [_with_details(run, _item(run))]
    else:
        items = [_item(RunFolder(stores, name)) for name in reversed(run_names(stores.paths))]
    return Runs(items=items, daemon_running=stores.owner)


def research_resume(context: Context, request: ResumeRequest) -> Resumed:
    """Try again whatever failed in a run: a phase, a service or a download."""
    run = find_run(context.stores, request.run)
    also = list(_SEARCH_PHASES) if request.search_again else []
    if request.search_again:
        run.shelve_replies()
    if run.recall("dead_links", {}).get("links"):
        run.remember("dead_links", {})
        also.append(4)
    phases = resume(context.stores.builds, run.name, also)
    context.wake()
    return Resumed(run_id=run.name, phases=phases, daemon_running=context.stores.owner)


def research_papers(context: Context, request: PapersRequest) -> Papers:
    """A run's papers, best first, with their scores, marks and PDFs."""
    run = find_run(context.stores, request.run)
    papers, listing = marked_ranking(run), run.load(DOWNLOADS)
    downloads = {paper.source_id: each for each, paper in (listing.with_papers(papers) if listing else ()) if paper}
    if not run.is_theirs(RANKED.path):  # a new mark shows at once, before the ranking has followed
        decisions = marks.decisions(run, marks.read_sheets(run))
        for paper in papers:
            paper.decision = decisions.get(paper.source_id)
    papers = [paper for paper in papers if _is_among(request.only, paper, downloads.get(paper.source_id))]
    settings = context.stores.settings.research
    items = [
        PaperItem(**dict(paper), download=downloads.get(paper.source_id), links=links(paper, settings))
        for paper in papers[request.offset : request.offset + request.limit]
    ]
    return Papers(run_id=run.name, total=len(papers), items=items)


def research_mark(context: Context, request: MarkRequest) -> Marked:
    """Mark papers in or out. The others are then ranked by what these have in common."""
    run = find_run(context.stores, request.run)
    known = {key: paper.source_id for paper in run.ranked() for key in (paper.source_id, paper.doi)}
    source_ids = [known.get(bare_doi(name) or name.strip().upper(), "") for name in request.papers]
    if not all(source_ids):
        problem = f"The run {run.name} has no paper `{request.papers[source_ids.index('')]}`."
        raise DropdeskError(problem, "`dropdesk research papers` lists them.", error_type=ErrorType.NOT_FOUND)
    with context.stores.database.transaction():  # two marks at once must not lose each other
        marks.mark(run, dict.fromkeys(source_ids, request.decision))
    context.wake()
    return Marked(run_id=run.name, source_ids=source_ids, decision=request.decision)


def _is_among(only: str | None, paper: RankedPaper, download: Download | None) -> bool:
    if only == "to_fetch":
        return bool(download and download.status == "failed")
    return paper.selected if only == "selected" else only in (None, paper.decision or "unmarked")


def _item(run: RunFolder) -> RunItem:
    with run.stores.database.snapshot():
        whole, builds = run.stores.builds.get(run_key(run.name)), phase_builds(run.stores.builds, run.name)
    phases = []
    for phase in PHASES:
        build = builds[phase.number]
        wait = None if build.retry_at is None else max(round(build.retry_at - time.time()), 0)
        about = {"number": phase.number, "name": phase.name, "output": phase.output.path}
        phases.append(PhaseItem(**about, status=build.status, retry_in_seconds=wait))
    try:
        question = run.effective_config().research_question
    except InvalidFile:
        question = None
    state = run_state(run.name, whole, builds)
    return RunItem(**state, last_update=whole.updated_at, path=str(run.path), question=question, phases=phases)


def _with_details(run: RunFolder, item: RunItem) -> RunItem:
    item.files = [name for name in run.listing("") if not name.startswith(f"{IMPORTS}/") and not _is_paper(name)]
    try:
        if found := run.load(CANDIDATES):
            item.searches = found.searches
            item.counts |= {"candidates": len(found.candidates), "duplicates_removed": found.duplicates_removed}
        if papers := marked_ranking(run):
            item.counts["selected"] = sum(paper.selected for paper in papers)
            item.counts["marked"] = sum(bool(paper.decision) for paper in papers)
        if listing := run.load(DOWNLOADS):
            won = sum(each.status == "success" for each in listing.downloads)
            item.counts |= {"pdfs": won, "to_fetch": len(listing.downloads) - won}
    except InvalidFile:
        pass  # the run's errors name it
    return item


def _is_paper(name: str) -> bool:
    return name.startswith(f"{PDFS}/") and name != DOWNLOADS.path
