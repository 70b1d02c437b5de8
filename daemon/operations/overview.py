"""Short lists for a screen: what the library holds, and which files moved last."""

import os

from pydantic import Field

from ...config.paths import INBOX_FOLDERS
from ...handlers.research.runs.folder import run_titles
from ...state.files.file_table import File
from .context import Context, Request, Result
from .files import FileItem, FilesRequest, describe
from .search import Text

MAX_FOLDERS = 500
# During a backlog the page asks often, and these orders need no sorting.
_GROUPS = (
    "state = 'processing' AND stored = 0 ORDER BY urgency DESC",
    "state = 'processing' AND stored = 1 ORDER BY urgency DESC",
    "state = 'queued' AND stored = 0 ORDER BY urgency DESC",
    "state = 'new'",
    "state IN ('processed', 'failed') ORDER BY claimed_at DESC",
)


class Count(Result):
    name: str
    documents: int


class Catalog(Result):
    projects: list[Count]
    titles: dict[str, str]
    """By its name as a project, the question of each literature run that is named after its time."""
    types: list[Count]
    folders: list[str]
    """The inbox's folders, from the desk."""
    file_mb: float
    """The largest file that is read."""


class RecentRequest(FilesRequest):
    name: Text = Field("", max_length=500)
    """A part of the path, in any letter case."""
    limit: int = Field(50, ge=1, le=1000)


class RecentFile(FileItem):
    handler: str
    size: int | None
    """None while it is still changing."""
    started_at: float | None
    """When it was last taken up, in epoch seconds."""


class RecentFiles(Result):
    items: list[RecentFile]
    total: int


def catalog(context: Context, request: Request) -> Catalog:
    """The library's projects and types of document, and the folders into which files can be dropped."""
    stores = context.stores

    def counts(column: str) -> list[Count]:
        query = f"SELECT {column} AS name, count(*) AS documents FROM documents GROUP BY 1 ORDER BY 1 COLLATE NOCASE"
        return [Count(**row) for row in stores.database.rows(query)]

    library = stores.paths.inbox / "library"
    names = sorted(os.listdir(library), key=str.casefold) if library.is_dir() else []
    folders = [name for name in names if name[0] not in ".@" and (library / name).is_dir()][:MAX_FOLDERS]
    return Catalog(
        projects=(projects := counts("project")),
        titles=run_titles(stores, [project.name for project in projects]),
        types=counts("source_type"),
        folders=[*(f"inbox/{name}" for name in INBOX_FOLDERS), *(f"inbox/library/{name}" for name in folders)],
        file_mb=stores.settings.limits.file_mb,
    )


def recent_files(context: Context, request: RecentRequest) -> RecentFiles:
    """The files in hand, then those that are next, then those handled last."""
    stores = context.stores
    wanted = ["state = :state"] * bool(request.state) + ["CAST(path AS TEXT) GLOB :pattern"] * bool(request.name)
    condition = " AND ".join(wanted) or "1"
    parameters = {"state": request.state, "pattern": in_any_case(request.name)}
    with stores.database.snapshot():
        listed: list[File] = []
        for group in _GROUPS:
            if room := request.limit - len(listed):
                chosen = f"SELECT id FROM files WHERE {condition} AND {group} LIMIT {room}"
                listed += filter(None, map(stores.files.get, stores.database.column(chosen, parameters)))
        items = [
            RecentFile(
                **dict(item),
                handler=file.handler,
                size=file.size if file.size >= 0 else None,
                started_at=file.claimed_at,
            )
            for file, item in zip(listed, describe(stores, listed), strict=True)
        ]
        total = stores.database.value(f"SELECT count(*) FROM files WHERE {condition}", parameters)
    return RecentFiles(items=items, total=total)


def in_any_case(part: str) -> str:
    """A GLOB pattern for any text that holds `part`. LIKE and lower() know the cases of ASCII letters only."""

    def matching(character: str) -> str:
        forms = {form for form in (character, character.lower(), character.upper()) if len(form) == 1}
        return f"[{''.join(forms)}]" if len(forms) > 1 or character in "*?[" else character

    return f"*{''.join(map(matching, part))}*"
