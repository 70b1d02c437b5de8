"""List tracked files, have them read again, and pause that work."""

from collections.abc import Iterable
from pathlib import Path

from pydantic import Field

from ...config.errors import DropdeskError
from ...config.real_paths import real_path, real_place
from ...state.files.file_table import File, State
from ...state.files.tracker import ENDS
from ...state.stores import Stores
from .context import Context, Request, Result


class FilesRequest(Request):
    state: State | None = None


class PathsRequest(Request):
    paths: list[str] = Field(default_factory=list)
    """Absolute paths of files or folders. With none, all files are meant."""


class FileError(Result):
    type: str
    message: str


class FileItem(Result):
    path: str
    state: str
    correlation_id: str
    attempts: int
    project: str
    error: FileError | None
    warnings: list[str]


class FileList(Result):
    items: list[FileItem]


class Queued(Result):
    queued: int


class Paused(Result):
    paused: bool


def describe(stores: Stores, listed: Iterable[File]) -> list[FileItem]:
    roots = stores.roots.all()
    return [
        FileItem(
            path=roots[file.root_id].path_of(file.path),
            state=file.state.value,
            correlation_id=file.correlation_id,
            attempts=file.attempts,
            project=file.project,
            error=FileError(type=file.error_type, message=file.error_message) if file.error_type else None,
            warnings=file.warning_list,
        )
        for file in listed
    ]


def files(context: Context, request: FilesRequest) -> FileList:
    """Every tracked file with its state."""
    stores = context.stores
    with stores.database.snapshot():
        listed = stores.files.in_state(request.state) if request.state else stores.files.all()
        return FileList(items=describe(stores, listed))


def retry(context: Context, request: PathsRequest) -> Queued:
    """Queue failed files again."""
    return _queue(context, request.paths, (State.FAILED,))


def reindex(context: Context, request: PathsRequest) -> Queued:
    """Read files again. Their passages stay searchable meanwhile, and unchanged text is not embedded again."""
    return _queue(context, request.paths, ENDS)


def pause(context: Context, request: Request) -> Paused:
    """Stop reading and embedding until `resume`, also across restarts. Searches are still answered."""
    return _set_paused(context, True)


def resume(context: Context, request: Request) -> Paused:
    """Go on after `pause`."""
    return _set_paused(context, False)


def _set_paused(context: Context, paused: bool) -> Paused:
    context.stores.database.set_meta("paused", "1" if paused else None)
    context.wake()
    return Paused(paused=paused)


def _queue(context: Context, paths: list[str], states: tuple[State, ...]) -> Queued:
    stores = context.stores
    with stores.database.transaction():
        named = {file.id: file for path in paths for file in _at_or_under(stores, path)}.values()
        listed = named if paths else [file for state in states for file in stores.files.in_state(state)]
        chosen = [file for file in listed if file.state in states]
        for file in chosen:
            stores.tracker.requeue(file)
    context.wake(rescan=True)
    return Queued(queued=len(chosen))


def _at_or_under(stores: Stores, name: str) -> list[File]:
    roots, path = stores.roots.all(), Path(name)
    # The name of a link to a file is what is tracked, not its target.
    forms = {str(path), str(real_place(path)), str(real_path(path))}
    prefixes = tuple(form.rstrip("/") + "/" for form in forms)
    found = [file for file in stores.files.all() if roots[file.root_id].path_of(f"{file.path}/").startswith(prefixes)]
    if not found:
        raise DropdeskError(f"{name} is not a file that this desk tracks.", "`dropdesk files` lists them.")
    return found
