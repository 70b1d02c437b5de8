"""Browse the library's files by project, folder, type and date. Only one page of them ever leaves the database."""

import json
import os
from collections import Counter
from typing import Any, Literal, NamedTuple

from pydantic import Field

from ...config.escaping import valid_name
from ...handlers.library.ask.completeness import IN_LIBRARY
from ...handlers.research.runs.folder import run_titles
from ...state.files.file_table import UNDER, bounds_of
from ...state.files.roots import Root
from ...state.index.analyser import flatten
from ...state.stores import Stores
from ..watch.projects import project_folders
from .context import Context, Request, Result
from .files import FileItem, describe
from .overview import MAX_FOLDERS, in_any_case
from .search import Day, Text

MAX_WORDS = 12
_DAY = "substr(coalesce(source_date, date(mtime_ns / 1000000000, 'unixepoch')), 1, 10)"
_FILE_NAME = "substr(CAST(path AS TEXT), length(rtrim(path, replace(path, '/', ''))) + 1)"
_ORDERS = {
    "added": "files.id DESC",
    "newest": f"{_DAY} DESC, files.id DESC",
    "oldest": f"{_DAY}, files.id",
    "title": f"coalesce(nullif(title, ''), {_FILE_NAME}) COLLATE NOCASE, files.id",
}
_WITH_DOCUMENTS = "files LEFT JOIN documents ON file_id = files.id"


class LibraryRequest(Request):
    project: Text = Field("", max_length=500)
    folder: str = Field("", max_length=4096)
    """Within the project, with all that lies below it."""
    type: Text = Field("", max_length=100)
    after: Day | None = None
    """Only files dated then or later. One that states no date counts by when it was last changed."""
    before: Day | None = None
    name: Text = Field("", max_length=500)
    """Words of the title or the path, in any letter case."""
    order: Literal["added", "newest", "oldest", "title"] = "added"
    offset: int = Field(0, ge=0, le=10**9)
    limit: int = Field(50, ge=1, le=1000)


class LibraryFile(FileItem):
    title: str | None
    """None, like the type, until it has been read. Empty if it has none."""
    source_type: str | None
    date: str
    date_is_guess: bool
    size: int | None


class Shelf(Result):
    name: str
    files: int
    folders: list[str]
    """Where it lies on disk."""


class LibraryPage(Result):
    items: list[LibraryFile]
    total: int
    projects: list[Shelf]
    """All of them, whatever the filters."""
    titles: dict[str, str]
    """As in `catalog`."""
    project: Shelf | None
    """The one that was asked for."""
    folders: list[Shelf]
    """Those directly within the project and folder that were asked for."""


class _Home(NamedTuple):
    """A folder that gives a project its name."""

    root: Root
    folder: str


def library(context: Context, request: LibraryRequest) -> LibraryPage:
    """A page of the library's files, with those that failed or are still being read."""
    stores, database = context.stores, context.stores.database
    with database.snapshot():
        counts = dict(map(tuple, database.rows(f"SELECT project, count(*) FROM files WHERE {IN_LIBRARY} GROUP BY 1")))
        homes, key = _homes(stores), flatten(request.project)
        terms: list[tuple[str, list[Any]]] = [(IN_LIBRARY, [])]
        if key:
            spellings = json.dumps([name for name in counts if flatten(name) == key])
            terms.append(("files.project IN (SELECT value FROM json_each(?))", [spellings]))
        inner = [home._replace(folder=_joined(home.folder, request.folder)) for home in homes.get(key, [])]
        folders = _subfolders(stores, inner)
        if request.folder:
            bounds = [value for home in inner for value in (home.root.id, *bounds_of(home.folder))]
            terms.append((" OR ".join([f"({UNDER})"] * len(inner)) or "0", bounds))
        terms += (of_documents := _document_terms(request))
        condition, values = " AND ".join(f"({term})" for term, _ in terms), [v for _, some in terms for v in some]
        # The join is most of the cost, so it is made only for those rows and columns that need it.
        source = _WITH_DOCUMENTS if of_documents else "files"
        total = database.value(f"SELECT count(*) FROM {source} WHERE {condition}", values)
        source = source if request.order == "added" else _WITH_DOCUMENTS
        page = f"SELECT files.id FROM {source} WHERE {condition} ORDER BY {_ORDERS[request.order]} LIMIT ? OFFSET ?"
        items = [_described(stores, each) for each in database.column(page, [*values, request.limit, request.offset])]
    projects = _projects(counts, homes)
    listed = sorted(projects.values(), key=lambda each: each.name.casefold())
    titles = run_titles(stores, [each.name for each in listed])
    return LibraryPage(
        items=items, total=total, projects=listed, titles=titles, project=projects.get(key), folders=folders
    )


def _joined(folder: str, inner: str) -> str:
    return "/".join(filter(None, (folder, inner.strip("/"))))


def _homes(stores: Stores) -> dict[str, list[_Home]]:
    roots = stores.roots.all().values()
    desk = next(root for root in roots if root.kind == "desk")
    named = [(valid_name(os.path.basename(folder)), _Home(desk, folder)) for folder in project_folders(stores)]
    named += [(root.project, _Home(root, "")) for root in roots if root.project and root.kind in ("watched", "git")]
    found: dict[str, list[_Home]] = {}
    for name, home in named:
        found.setdefault(flatten(name), []).append(home)
    return found


def _projects(counts: dict[str, int], homes: dict[str, list[_Home]]) -> dict[str, Shelf]:
    """An empty folder of the inbox is one too, so that it can be filled or removed."""
    folders = (home.folder for some in homes.values() for home in some if home.folder.startswith("inbox/"))
    found: dict[str, Shelf] = {}
    for name in (*counts, *(valid_name(os.path.basename(folder)) for folder in folders)):
        if (key := flatten(name)) not in found:
            paths = [home.root.path_of(home.folder).rstrip("/") for home in homes.get(key, [])]
            found[key] = Shelf(name=name, files=0, folders=paths)
    for name, count in counts.items():
        found[flatten(name)].files += count
    return found


def _subfolders(stores: Stores, parents: list[_Home]) -> list[Shelf]:
    counts, paths = Counter[str](), dict[str, list[str]]()
    for root, folder in parents:
        low, high = bounds_of(folder)
        rest = f"SELECT substr(path, {len(low) + 1}) AS rest FROM files WHERE {UNDER}"
        slash = "instr(rest, X'2F')"
        query = f"SELECT substr(rest, 1, {slash} - 1), count(*) FROM ({rest}) WHERE {slash} GROUP BY 1"
        for name, count in stores.database.rows(query, (root.id, low, high)):
            counts[name := os.fsdecode(name)] += count
            paths.setdefault(name, []).append(root.path_of(_joined(folder, name)))
    names = sorted(counts, key=str.casefold)[:MAX_FOLDERS]
    return [Shelf(name=name, files=counts[name], folders=paths[name]) for name in names]


def _document_terms(request: LibraryRequest) -> list[tuple[str, list[Any]]]:
    named = "title GLOB ? OR replace(CAST(path AS TEXT), 'inbox/library/', '') GLOB ?"
    terms: list[tuple[str, list[Any]]] = [(named, [in_any_case(word)] * 2) for word in request.name.split()[:MAX_WORDS]]
    if request.type:
        terms.append(("source_type = ?", [request.type.lower()]))
    if request.after:
        terms.append((f"{_DAY} >= ?", [request.after]))
    if request.before:
        terms.append((f"substr({_DAY}, 1, {len(request.before)}) <= ?", [request.before]))
    return terms


def _described(stores: Stores, file_id: int) -> LibraryFile:
    guess = "coalesce(date_origin, 'modified') = 'modified' AS date_is_guess"
    query = f"SELECT title, source_type, {_DAY} AS date, {guess} FROM {_WITH_DOCUMENTS} WHERE files.id = ?"
    [file], [row] = stores.files.where("id = ?", (file_id,)), stores.database.rows(query, (file_id,))
    return LibraryFile(**dict(describe(stores, [file])[0]), **row, size=file.size if file.size >= 0 else None)
