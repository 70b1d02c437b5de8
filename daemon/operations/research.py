"""See how far a literature run has come, and resume it."""

import time
from typing import Literal

from pydantic import Field

from ...handlers.research.common.models import Search
from ...handlers.research.pdfs.inventory import want_removed_again
from ...handlers.research.pipeline.building import phase_builds, resume, run_state
from ...handlers.research.pipeline.phases import PHASES
from ...handlers.research.pipeline.standing import State, standing_of
from ...handlers.research.ranking.selection import with_present_marks
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CANDIDATES, DOWNLOADS, IMPORTS, PDFS
from ...handlers.research.runs.listing import run_names
from ...handlers.research.runs.run import Run
from ...handlers.research.runs.validation import InvalidFile
from ...handlers.research.search.updates import begin_update
from ...state.outputs.builds import run_key
from .context import Context, Request, Result

_SEARCH_PHASES = (0, 2, 4)


class RunRequest(Request):
    run: str | None = None
    """The name of its folder, or the start of it. By default the run that was set up last."""


class StatusRequest(Request):
    run: str | None = None
    """A run to show with its phases, searches and files. Without one, all are listed briefly."""


class ResumeRequest(RunRequest):
    search_again: bool = False
    """Ask the services afresh, for papers that have appeared since. What was found before stays."""


class PhaseItem(Result):
    number: int
    name: str
    status: str
    """waiting, running, done, supplied (its output is someone else's), skipped or failed."""
    has_errors: bool
    """One that is done may have lost a part of its result, such as one service's hits."""
    output: str
    retry_in_seconds: int | None


class RunItem(Result):
    run_id: str
    path: str
    question: str | None
    status: Literal["new", "running", "completed", "failed"]
    """As in `research_state.json`. A run that can do nothing more by itself is `completed`."""
    state: State
    """What that comes to. An `empty` run has searched and found nothing, and in an `incomplete` one a part failed."""
    summary: str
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


class Resumed(Result):
    run_id: str
    phases: list[int]
    """Those that are tried again. -1 is the set-up."""
    daemon_running: bool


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
        begin_update(run)
        if not Run(context.stores, run.name).offline:  # nothing could take their place
            run.shelve_replies()
    wants_pdfs = not request.search_again and want_removed_again(run)
    if wants_pdfs or run.recall("dead_links", {}).get("links"):
        run.remember("dead_links", {})
        also.append(4)
    phases = resume(context.stores.builds, run.name, also)
    context.wake()
    return Resumed(run_id=run.name, phases=phases, daemon_running=context.stores.owner)


def _item(run: RunFolder) -> RunItem:
    with run.stores.database.snapshot():
        whole, builds = run.stores.builds.get(run_key(run.name)), phase_builds(run.stores.builds, run.name)
    phases, standing = [], standing_of(run, whole, builds)
    for phase in PHASES:
        build = builds[phase.number]
        wait = None if build.retry_at is None else max(round(build.retry_at - time.time()), 0)
        about = {"number": phase.number, "name": phase.name, "output": phase.output.path}
        status = "waiting" if build.status == "done" and phase.number >= standing.first_idle else build.status
        phases.append(PhaseItem(**about, status=status, has_errors=bool(build.errors), retry_in_seconds=wait))
    try:
        question = run.effective_config().research_question
    except InvalidFile:
        question = None
    state = run_state(run.name, whole, builds)
    state.update(state=standing.state, summary=standing.summary)
    return RunItem(**state, last_update=whole.updated_at, path=str(run.path), question=question, phases=phases)


def _with_details(run: RunFolder, item: RunItem) -> RunItem:
    item.files = [name for name in run.listing("") if not name.startswith(f"{IMPORTS}/") and not _is_paper(name)]
    try:
        if found := run.load(CANDIDATES):
            item.searches = found.searches
            item.counts |= {"candidates": len(found.candidates), "duplicates_removed": found.duplicates_removed}
        if papers := with_present_marks(run):
            item.counts["selected"] = sum(paper.selected for paper in papers)
            item.counts["marked"] = sum(bool(paper.decision) for paper in papers)
            item.counts["included"] = sum(bool(one.mark and one.mark.on_full_text == "in") for one in papers)
        if listing := run.load(DOWNLOADS):
            won = sum(each.status == "success" for each in listing.downloads)
            item.counts |= {"pdfs": won, "to_fetch": len(listing.downloads) - won}
    except InvalidFile:
        pass  # the run's errors name it
    return item


def _is_paper(name: str) -> bool:
    return name.startswith(f"{PDFS}/") and name != DOWNLOADS.path
