"""Where a run stands, as a person would say it. `research_state.json` has only three words for that."""

from collections.abc import Mapping
from typing import Literal, NamedTuple

from ....state.outputs.builds import Build
from ..common.models import Candidates, Search
from ..runs.folder import RunFolder
from ..runs.layout import CANDIDATES, DOWNLOADS
from ..runs.run import SET_UP
from ..runs.validation import InvalidFile
from .phases import PHASES

State = Literal[
    "new",
    "running",
    "failed",
    "waiting_for_papers",
    "empty",
    "waiting_for_pdfs",
    "waiting_for_files",
    "incomplete",
    "completed",
]
_SEARCH, _QUOTES = 2, 5
_MAX_EMPTY_BYTES = 200_000


class Standing(NamedTuple):
    state: State
    summary: str
    first_idle: int = len(PHASES)
    """The phases from this one on have had nothing to work on."""


def standing_of(run: RunFolder, whole: Build, builds: Mapping[int, Build]) -> Standing:
    names = {SET_UP: "set-up"} | {phase.number: phase.name for phase in PHASES}

    def first(status: str) -> int | None:
        return next((number for number, build in builds.items() if build.status == status), None)

    if whole.status == "waiting":
        return Standing("new", "It has not started yet.")
    if (number := first("running")) is not None:
        return Standing("running", f"It is at its {names[number]}.")
    if (number := first("failed")) is not None or whole.status == "failed":
        again = ", and will be tried again" * (whole.status == "running")
        number = SET_UP if number is None else number
        return Standing("failed", f"It failed at its {names[number]}{again}.", number + 1)
    try:
        own = run.effective_config().dropdesk.phases
        if (number := first("waiting")) is not None and number not in own:
            return Standing("waiting_for_files", f"It waits for another program's {PHASES[number].output.path}.")
        if whole.status == "running":
            return Standing("running", "It is being brought up to date.")
        return _finished(run, whole)
    except InvalidFile:  # it has just changed, and the run has yet to follow
        return Standing("running", "It is being brought up to date.")


def _finished(run: RunFolder, whole: Build) -> Standing:
    if (found := _without_papers(run)) is not None:
        if any(map(_was_asked, found.searches)):
            return Standing("empty", "The search found no paper. Broaden its concepts, or add exports.", _SEARCH + 1)
        summary = "No service was asked. Add exports from your databases, or PDFs."
        return Standing("waiting_for_papers", summary, _SEARCH)
    if whole.errors:
        return Standing("incomplete", "It has ended, but a part of it failed.")
    downloads = run.load(DOWNLOADS)
    if downloads and not any(one.status == "success" for one in downloads.downloads) and _has_no_quotes(run):
        return Standing("waiting_for_pdfs", "Its papers are ranked. Quotes need their PDFs.", _QUOTES - 1)
    return Standing("completed", "All its phases are done.")


def _without_papers(run: RunFolder) -> Candidates | None:
    """A list of runs must not cost the reading of each one's candidates."""
    path = run.file(CANDIDATES.path)
    found = run.load(CANDIDATES) if path.is_file() and path.stat().st_size < _MAX_EMPTY_BYTES else None
    is_supplied = any(run.is_theirs(phase.output.path) for phase in PHASES[_SEARCH + 1 :]) if found else False
    return found if found and not found.candidates and not is_supplied else None


def _has_no_quotes(run: RunFolder) -> bool:
    return not run.is_theirs(PHASES[_QUOTES].output.path)


def _was_asked(search: Search) -> bool:
    return search.origin == "service" and search.status != "skipped"
