"""Whether a literature run's search finds what it should, and the ways to widen it: terms, and snowballing."""

from typing import Annotated, Literal, get_args

from pydantic import Field, StringConstraints

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line
from ...handlers.research.common.models import FROM_CITATIONS, KeyPaper, Search
from ...handlers.research.pipeline.building import resume
from ...handlers.research.ranking.selection import with_present_marks
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CANDIDATES, RANKED, SEARCH_STRINGS
from ...handlers.research.runs.run import Run
from ...handlers.research.search.boolean import boolean_string
from ...handlers.research.search.evaluation import concepts_of
from ...handlers.research.search.snowballing.seeds import Direction, Seeds, add_seeds, keep_seeds, seeds_of, unfollowed
from ...handlers.research.search.updates import earlier, new_papers
from ...handlers.research.setup.draft import DraftCheck, draft_check
from ...handlers.research.setup.editing import change_config, stated_config
from ...handlers.research.setup.form import FURTHER, GROUPS
from .context import Context, Result
from .research import RunRequest
from .research_papers import find_papers

_SEARCH = 2
Term = Annotated[str, StringConstraints(pattern=r"\w", max_length=200, strip_whitespace=True)]


class SnowballRequest(RunRequest):
    papers: list[str] = Field(default_factory=list)
    """Source ids or DOIs. By default, those marked in that have not been followed."""
    direction: Literal["backward", "forward", "both"] = "both"
    """Backward to what they cite, or forward to what cites them."""
    undo: bool = False
    """Take all snowballing back. The marks of its papers are kept, should they come again."""


class WidenRequest(RunRequest):
    concept: Term
    """Any term that the concept has."""
    term: Term


class Snowballing(Result):
    followed: list[str]
    waiting: list[str]
    """Marked in, and yet to be followed in a direction that is open to the run."""
    found: int
    """The papers that nothing else had found."""
    unscreened: int
    searches: list[Search]


class Update(Result):
    dates: list[str]
    """The day of the first search, and of each later one."""
    new: int
    unscreened: int


class SearchCoverage(Result):
    run_id: str
    concepts: list[list[str]]
    draft: DraftCheck | None
    """Null unless dropdesk drafted the concepts from the question, and had papers of yours to try them on."""
    key_papers: list[KeyPaper]
    pending_key_papers: list[str]
    """Named, and not tried yet."""
    snowballing: Snowballing
    update: Update | None
    offline: bool


class Followed(Result):
    run_id: str
    source_ids: list[str]
    daemon_running: bool


class Widened(Result):
    run_id: str
    concept: list[str]


def research_coverage(context: Context, request: RunRequest) -> SearchCoverage:
    """Which key papers a run's search misses and why, and what snowballing and searching again have added."""
    run = Run(context.stores, (folder := find_run(context.stores, request.run)).name)
    found, papers, dates = folder.load(CANDIDATES), with_present_marks(folder), earlier(folder).dates
    cited, new = [paper for paper in papers if paper.source_db == FROM_CITATIONS], new_papers(folder, papers)
    named = (stated_config(folder) or run.config).metadata.seminal_papers
    checks = {check.named: check for check in found.key_papers} if found else {}
    possible = get_args(Direction)[: 1 if run.offline else 2]
    return SearchCoverage(
        run_id=run.name,
        concepts=run.config.search_parameters.concept_groups,
        draft=draft_check(folder),
        key_papers=[check for name, check in checks.items() if name in named],
        pending_key_papers=[name for name in dict.fromkeys(named) if name not in checks],
        snowballing=Snowballing(
            followed=sorted(seeds_of(folder).by_id),
            waiting=[paper.source_id for paper in unfollowed(folder, papers, possible)],
            found=len(cited),
            unscreened=sum(not paper.decision for paper in cited),
            searches=[search for search in (found.searches if found else ()) if search.origin == "citations"],
        ),
        update=Update(dates=dates, new=len(new), unscreened=sum(not one.decision for one in new)) if dates else None,
        offline=bool(run.offline),
    )


def research_snowball(context: Context, request: SnowballRequest) -> Followed:
    """Add the papers that those marked in cite, and those that cite them. They are then ranked and screened."""
    run = find_run(context.stores, request.run)
    directions = get_args(Direction) if request.direction == "both" else (request.direction,)
    with context.stores.database.transaction():  # two requests at once must not lose each other
        if request.undo:
            source_ids = sorted(seeds_of(run).by_id)
            keep_seeds(run, Seeds())
        else:
            _check_own_search(run)
            ranked = with_present_marks(run)
            if not request.papers and not any(paper.decision == "in" for paper in ranked):
                message = "No paper is marked in, so there are no citations to follow."
                raise DropdeskError(message, "Screen some papers first.", error_type=ErrorType.REQUEST)
            papers = find_papers(run, ranked, request.papers) or unfollowed(run, ranked, directions)
            source_ids = [paper.source_id for paper in papers]
            add_seeds(run, ranked, papers, directions)
    if source_ids:
        resume(context.stores.builds, run.name, [_SEARCH])
        context.wake()
    return Followed(run_id=run.name, source_ids=source_ids, daemon_running=context.stores.owner)


def research_widen(context: Context, request: WidenRequest) -> Widened:
    """Add a term to one of a run's concepts. The search then runs again."""
    run = find_run(context.stores, request.run)
    if run.is_theirs(SEARCH_STRINGS.path):
        message = "This run's search strings were edited or supplied, so its concepts do not decide the search."
        raise DropdeskError(message, "Add the term to those strings.", error_type=ErrorType.REQUEST)
    with context.stores.database.transaction():
        stated, drafted = stated_config(run), run.effective_config().search_parameters
        search = stated.search_parameters if stated and stated.search_parameters.concept_groups else drafted
        groups, wanted = [list(group) for group in search.concept_groups], _as_searched([request.concept])
        if not (group := next((group for group in groups if wanted & _as_searched(group)), None)):
            message = f"No concept of this run has the term `{one_line(request.concept)}`."
            hint = f"Its concepts begin with: {', '.join(group[0] for group in groups) or 'none yet'}."
            raise DropdeskError(message, hint, error_type=ErrorType.NOT_FOUND)
        if not _as_searched([request.term]) <= _as_searched(group):
            group.append(one_line(request.term))
            change_config(run, {GROUPS: groups, FURTHER: search.keywords.secondary})
    context.wake()
    return Widened(run_id=run.name, concept=group)


def _as_searched(terms: list[str]) -> set[str]:
    return {term.casefold() for concept in concepts_of(boolean_string([terms])) for term in concept.terms}


def _check_own_search(run: RunFolder) -> None:
    is_supplied = run.is_theirs(CANDIDATES.path) or run.is_theirs(RANKED.path)
    if is_supplied or _SEARCH not in run.effective_config().dropdesk.phases:
        message = "This run's papers come from another program, so dropdesk cannot add to them."
        raise DropdeskError(message, "Snowball in a run that searches by itself.", error_type=ErrorType.REQUEST)
