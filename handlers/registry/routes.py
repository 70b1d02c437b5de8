"""The one table that sends a file, by its root and its path, to a handler and a project."""

import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...config.escaping import valid_name
from ...state.files.file_table import Place
from ...state.files.roots import Root, RootKind
from ..contract.chats.detection import is_chat_history
from ..contract.chats.handler import Chats
from ..core.handler import Handler
from ..formats.code import screening
from ..formats.mail.stores import is_mail_folder
from ..formats.readers import code_type, is_supported
from ..jobs.application.handler import Postings, Profiles
from ..library.ingest.handler import Library
from ..library.standing.questions import Questions
from ..research.pipeline.handler import Exports, ResearchQuestions
from ..research.runs.dropped import DROPPED, is_export, is_pdf
from .combined import Both

DEFAULT_PROJECT = "default"
UNTRACKED = "a form or a file of a literature run, which is read where it lies"

HANDLERS: dict[str, Handler] = {
    "library": Library(),
    "questions": Questions(),
    "chats": Chats(),
    "jobs": Postings(),
    "profile": Profiles(),
    "research": ResearchQuestions(),
    "exports": Exports(),
}
# For a library document that `dispatch_files` forwards.
HANDLERS |= {f"library+{name}": Both(HANDLERS["library"], HANDLERS[name]) for name in ("jobs", "profile")}


class Route(NamedTuple):
    root: RootKind
    pattern: str
    """Matched at the start of the relative path. A group named `project` overrides the root's project."""
    handler: str | None
    """None for a form that the user fills in, or an output. Products read it where it lies."""
    only_documents: bool = False
    """Pass over other files. In the inbox they fail instead, since someone put them there on purpose."""
    only_if: Callable[[Path, str], bool] | None = None
    """For a kind of file that its name does not tell. Other files go on to the next route."""


ROUTES = [
    Route("desk", r"inbox/questions/", "questions"),
    Route("desk", r"inbox/jobs/", "jobs"),
    Route("desk", r"inbox/profile/applicant\.toml\Z", None),
    Route("desk", r"inbox/profile/", "profile"),
    Route("desk", r"inbox/(?:library/)?(?:(?P<project>[^/]+)/)?", "chats", only_if=is_chat_history),
    Route("desk", r"inbox/(?:library/)?(?:(?P<project>[^/]+)/)?", "library"),
    Route("desk", r"(?i)runs/(?!readme\.)[^/]+\.(?:md|markdown|txt)\Z", "research"),
    Route("desk", rf"runs/(?P<project>[^/]+)/{DROPPED}", "library", only_if=is_pdf),
    Route("desk", rf"runs/(?P<project>[^/]+)/(?=imports/|downloads/){DROPPED}", "exports", only_if=is_export),
    Route("desk", r"runs/", None),
    Route("watched", r"", "chats", only_if=is_chat_history),
    Route("watched", r"", "library", only_documents=True),
    Route("git", r"(?i)readme(\.[a-z]+)?\Z|docs/|documentation/", "library", only_documents=True),
]
SCANNED_FOLDERS = {"desk": ("inbox", "runs"), "watched": ("",), "git": ("",), "dispatched": ("",)}
"""The folders of a root in which the routes can match."""


def has_no_routes(root: Root, folder: str) -> bool:
    """Whether a scan can spare this folder: a run may keep thousands of replies."""
    return root.kind == "desk" and bool(re.match(r"runs/[^/]+/(?!(?:imports|downloads)(?:/|\Z))", folder))


@cache
def _routes_of(kind: RootKind) -> list[tuple[Callable[[str], re.Match[str] | None], Route]]:
    return [(re.compile(entry.pattern).match, entry) for entry in ROUTES if entry.root == kind]


def route(root: Root, path: str) -> Place | str:
    """Where a file goes, or why it is passed over."""
    for matches, entry in _routes_of(root.kind):
        if (match := matches(path)) and (not entry.only_if or entry.only_if(root.path, path)):
            if entry.handler is None:
                return UNTRACKED
            if entry.only_documents and (reason := _no_document(root, path)):
                return reason
            project = (match.lastgroup and match["project"]) or root.project or DEFAULT_PROJECT
            return Place(root.id, path, entry.handler, valid_name(project))
    return "outside the README and the documentation"


def _no_document(root: Root, path: str) -> str | None:
    """Why a file that nobody chose is passed over, if it is."""
    if not (kind := code_type(path)):
        is_read = is_supported(path) or is_mail_folder(root.path_of(path))
        return None if is_read else "not a kind of file that dropdesk reads"
    if root.kind == "git":
        return "code or data beside the documentation"
    return screening.by_name(path, kind == "data") or screening.on_disk(root.path_of(path))


def forwarded_place(root: Root, path: str, handler: str) -> Place:
    """Where a file goes that `dispatch_files` forwarded to a handler.

    That joins the one that the routes name, if any. Where the two cannot share a file, the routes win.
    """
    usual = route(root, path)
    if isinstance(usual, str):
        return Place(root.id, path, handler, root.project or DEFAULT_PROJECT)
    both = f"{usual.handler}+{handler.removeprefix('library+')}"
    return usual._replace(handler=both) if both in HANDLERS else usual
