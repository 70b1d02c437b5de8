"""How the knowledge base is doing, and what to do about it."""

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...handlers.library.health.fix_queue import Task, fix_queue, task
from ...handlers.library.health.metrics import Coverage, Failure, FileWarnings, IndexRun, Metrics, Question, Staleness
from ...state.decisions.links import Links
from .context import Context, Request, Result
from .decisions import Names
from .folders import shown_path
from .status import warnings


class HealthRequest(Request):
    project: Names = Field(default_factory=list)


class Skipped(Result):
    folder: str
    reason: str
    count: int


class Health(Result):
    fix_queue: list[Task]
    index_runs: list[IndexRun]
    """The newest first."""
    failures: list[Failure]
    skipped: list[Skipped]
    """What the last scan passed over."""
    file_warnings: list[FileWarnings]
    stale: Staleness
    not_found: list[Question]
    repeated: list[Question]
    projects: list[Coverage]
    decisions: dict[str, int]
    warnings: list[str]
    """What is wrong with the desk as a whole."""


def health(context: Context, request: HealthRequest) -> Health:
    """Index runs, failures, stale sources, unanswered questions, and a queue of fixes by priority."""
    stores = context.stores
    Links(stores.database).propagate()
    with stores.database.snapshot():
        metrics, roots = Metrics(stores, request.project), stores.roots.all()
        if request.project and not metrics.projects:
            message = f"There is no project {', '.join(request.project)}."
            raise DropdeskError(message, "`dropdesk health` lists the projects.", error_type=ErrorType.NOT_FOUND)
        troubles = warnings(context, roots)
        desk = str(stores.paths.root)
        action = "Mend the cause, then check with `dropdesk status` and `dropdesk doctor`."
        return Health(
            fix_queue=[task(1, "desk", desk, None, each, action, key=each) for each in troubles] + fix_queue(metrics),
            index_runs=metrics.index_runs(),
            failures=metrics.failures,
            skipped=[
                Skipped(folder=shown_path(root), reason=reason, count=count)
                for root in roots.values()
                if not (request.project and root.project) or root.project in metrics.projects
                for reason, count in root.skipped.items()
            ],
            file_warnings=metrics.file_warnings(),
            stale=metrics.staleness(),
            not_found=metrics.not_found(),
            repeated=metrics.repeated(),
            projects=metrics.coverage(),
            decisions=metrics.decision_counts(),
            warnings=troubles,
        )
