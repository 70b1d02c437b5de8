"""The state of a desk at a glance."""

import os

from ...config.escaping import valid_name
from ...handlers.library.ask.completeness import library_version
from ...state.files.backlog import MAX_SAMPLED, stored_files, waiting_passages
from ...state.files.file_table import State
from ...state.files.roots import Root
from ...state.models import preparing
from ..runtime.supervisor import DISK_MESSAGE
from .context import Context, Request, Result
from .files import FileItem, describe
from .folders import shown_path
from .untracked_files import STARTING

MAX_LISTED = 5


class DaemonStatus(Result):
    running: bool
    pid: int | None
    url: str | None
    """Of the page. It signs a browser in once, within two minutes, and does not hold the token."""
    ready: bool
    """False while it loads its model."""


class Activity(Result):
    path: str
    doing: str


class Folder(Result):
    path: str
    kind: str
    project: str | None
    offline: bool
    skipped: dict[str, int]
    """What the last scan passed over, counted by reason."""
    skipped_endings: dict[str, int]
    """The same by ending, without hidden and ignored files: the commonest, and the rest as `other`."""


class Indexing(Result):
    """How far the desk's files have come, each counted at every stage that it has reached."""

    found: int
    by_keyword: int
    """Read, and so found by their words."""
    by_meaning: int
    """Embedded too."""
    share_done: float | None
    """Of the time that the present backlog takes. Null while `seconds_left` is."""


class Status(Result):
    desk: str
    daemon: DaemonStatus
    paused: bool
    counts: dict[str, int]
    unseen_files: int
    """Found by a scan or an event, and yet to be compared with what is tracked."""
    documents: int
    chunks: int
    unembedded_chunks: int
    """An estimate, if they are in more than 200 files."""
    indexing: Indexing
    library_version: str
    """It changes whenever a search could come out differently."""
    seconds_left: int | None
    """Null until the files are found and the speed is measured, and during a pause."""
    working_on: list[Activity]
    preparing_models: list[str]
    """Those that are being downloaded and compiled. Whatever needs one waits for it."""
    changing_model: bool
    """Whether the library is being embedded again, with the multilingual model."""
    outputs_due: bool
    """Whether a letter, an answer, a run or another output is being built, or may have to be."""
    building: list[str]
    """The keys of the outputs that are being built now."""
    folders: list[Folder]
    failures: list[FileItem]
    """The first few. `files` lists them all."""
    warnings: list[str]


class PreparingModels(Result):
    names: list[str]


def status(context: Context, request: Request) -> Status:
    """Whether the daemon runs, what it is doing, and what needs attention."""
    stores, engine = context.stores, context.engine
    with stores.database.snapshot():
        roots, counts = stores.roots.all(), stores.files.counts()
        documents, chunks = stores.passages.counts()
        stored, forecast = stored_files(stores.database), engine and engine.forecast
        remembered = forecast.waiting_passages if forecast and stored > MAX_SAMPLED else 0
        unseen = engine.stages.reconciler.unseen() if engine else 0
        outputs_due = bool(engine and engine.stages.products.any_due())
        pending = unseen + counts["new"] + counts["queued"] + counts["processing"]
        seconds_left, share_done = forecast.outlook if forecast and pending else (None, None)
        return Status(
            desk=str(stores.paths.root),
            daemon=DaemonStatus(
                running=stores.owner,
                pid=os.getpid() if stores.owner else None,
                url=context.web.sign_in_url() if context.web else None,
                ready=bool(engine),
            ),
            paused=bool(stores.database.meta("paused")),
            counts=counts,
            unseen_files=unseen,
            documents=documents,
            chunks=chunks,
            unembedded_chunks=remembered or waiting_passages(stores.database),
            indexing=Indexing(
                found=unseen + sum(counts.values()),
                by_keyword=counts["processed"] + stored,
                by_meaning=counts["processed"],
                share_done=share_done,
            ),
            library_version=library_version(stores.database),
            seconds_left=seconds_left,
            working_on=_activities(context, roots),
            preparing_models=list(dict.fromkeys(preparing)),
            changing_model=bool(engine and engine.stages.model_move.is_moving),
            outputs_due=outputs_due,
            building=stores.builds.running() if outputs_due else [],
            folders=[_folder(root) for root in roots.values()],
            failures=describe(stores, stores.files.where("state = ? LIMIT ?", (State.FAILED, MAX_LISTED))),
            warnings=warnings(context, roots),
        )


def preparing_models(context: Context, request: Request) -> PreparingModels:
    """The models that are being downloaded and compiled, for which a slow request may be waiting."""
    return PreparingModels(names=list(preparing))


def _folder(root: Root) -> Folder:
    return Folder(
        path=shown_path(root),
        kind=root.kind,
        project=root.project,
        offline=root.offline,
        skipped=root.skipped,
        skipped_endings=root.skipped_endings,
    )


def _activities(context: Context, roots: dict[int, Root]) -> list[Activity]:
    if not (engine := context.engine):
        return []
    found: list[tuple[int, str, str]] = []
    for claim in (*list(engine.stages.dispatcher.running.values()), *list(engine.stages.dispatcher.unfinished)):
        doing = "reading, {} of {} pages or files done".format(*claim.progress) if claim.progress else "reading"
        found.append((claim.file.root_id, claim.file.path, doing))
    embedding = context.stores.files.where("state = 'processing' AND stored = 1 ORDER BY urgency DESC LIMIT 1")
    found += [(file.root_id, file.path, "embedding") for file in embedding if not engine.supervisor.paused]
    found += [(*key, "waiting until it stops changing") for key in engine.stages.reconciler.hints.files()[:MAX_LISTED]]
    return [Activity(path=roots[root].path_of(path), doing=doing) for root, path, doing in found if root in roots]


def warnings(context: Context, roots: dict[int, Root]) -> list[str]:
    """What is wrong with the desk as a whole, each with what to do."""
    stores, engine = context.stores, context.engine
    found = [
        f"{valid_name(path)} is offline. Its documents are kept; if it is gone for good, run `dropdesk unwatch` on it."
        for root in roots.values()
        if root.kind != "git"
        for path in ([root.path] if root.offline else map(root.path_of, root.unplugged))
    ]
    found += [f"{root.git_error} Its documents are kept as they were." for root in roots.values() if root.git_error]
    found += [f"The output `{key}` could not be made: {error}" for key, error in stores.builds.failures().items()]
    if engine:
        unwatched = {root: reason for root, reason in dict(engine.stages.watcher.unwatched).items() if root in roots}
        found += [f"{roots[root].path} is scanned instead of watched: {why}." for root, why in unwatched.items()]
        found += filter(
            None,
            (engine.settings_error, engine.executors.warning, DISK_MESSAGE if engine.supervisor.disk_full else None),
        )
    elif stores.owner:
        found.append(STARTING)
    return found
