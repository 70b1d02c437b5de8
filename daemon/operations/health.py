"""How the knowledge base is doing, and what to do about it."""

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...handlers.library.ask.completeness import is_among
from ...handlers.library.health.fix_queue import Task, fix_queue
from ...handlers.library.health.metrics import Coverage, Failure, FileWarnings, IndexRun, Metrics, Question, Staleness
from ...state.decisions.links import Links
from ...state.history.tasks import TaskStore
from .context import Context, Request, Result
from .decisions import Names
from .folders import shown_path
from .status import warnings


class HealthRequest(Request):
    project: Names = Field(default_factory=list)


class TaskRequest(Request):
    task: str = Field(max_length=64)
    """Its id."""
    undo: bool = False
    """Put a dismissed task back."""


class Skipped(Result):
    folder: str
    reason: str
    count: int


class Health(Result):
    fix_queue: list[Task]
    dismissed: list[Task]
    """Those that were dismissed, and whose cause is still there."""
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
        queue = fix_queue(metrics, troubles)
        return Health(
            fix_queue=queue.open,
            dismissed=queue.dismissed,
            index_runs=metrics.index_runs(),
            failures=metrics.failures,
            skipped=[
                Skipped(folder=shown_path(root), reason=reason, count=count)
                for root in roots.values()
                if not (request.project and root.project) or is_among(root.project, request.project)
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


def health_dismiss(context: Context, request: TaskRequest) -> Task:
    """Take a task off the fix queue. It comes back for any file or decision that it was not about."""
    stores, store = context.stores, TaskStore(context.stores.database)
    with stores.database.snapshot():
        queue = fix_queue(Metrics(stores), warnings(context, stores.roots.all()))
    if not (task := next((each for each in (*queue.open, *queue.dismissed) if each.id == request.task.strip()), None)):
        raise DropdeskError("There is no such task.", "Its cause may have gone.", error_type=ErrorType.NOT_FOUND)
    if request.undo:
        store.restore(task.id)
    else:
        store.dismiss(task.id, task.subjects)
    return task
