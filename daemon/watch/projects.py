"""Projects' names. Those that a filter cannot tell apart, such as Home and home, are one, and have one spelling."""

import os
import re
from collections.abc import Iterable
from pathlib import Path

from ...config.escaping import valid_name
from ...config.paths import INBOX_FOLDERS
from ...handlers.library.feedback.marks import feedback_of
from ...handlers.registry.routes import DEFAULT_PROJECT
from ...state.history.coach import CoachStore
from ...state.history.feedback import FeedbackStore
from ...state.index.analyser import flatten
from ...state.stores import Stores

_AT_OR_ABOVE_A_PROJECT = re.compile(r"|(inbox(/library)?|runs)(/[^/]+)?")


def may_name_project(folder: str) -> bool:
    return bool(_AT_OR_ABOVE_A_PROJECT.fullmatch(folder))


def folders_in(folder: Path) -> list[str]:
    try:
        with os.scandir(folder) as entries:
            return [each.name for each in entries if each.name[0] not in ".@" and each.is_dir(follow_symlinks=False)]
    except OSError:
        return []


def spellings_of(names: Iterable[str]) -> dict[str, list[str]]:
    """By what they have in common."""
    found: dict[str, list[str]] = {}
    for name in sorted(set(names)):
        found.setdefault(flatten(name), []).append(name)
    return found


def project_folders(stores: Stores) -> list[str]:
    """The desk's folders that give their name to a project."""
    desk = stores.paths.root
    found = (f"{top}/{name}" for top in ("inbox/library", "inbox", "runs") for name in sorted(folders_in(desk / top)))
    return [folder for folder in found if folder.removeprefix("inbox/") not in INBOX_FOLDERS]


def respellings(stores: Stores) -> dict[str, str]:
    """The spelling in use, by each other one. It is that of the most documents, so a newcomer does not change it."""

    def standing(name: str) -> tuple[bool, int]:
        documents = stores.database.value("SELECT count(*) FROM documents WHERE project = ?", (name,))
        return name == DEFAULT_PROJECT, documents

    rivals = [(names, max(names, key=standing)) for names in spellings_of(_names(stores)).values() if len(names) > 1]
    return {name: chosen for names, chosen in rivals for name in names if name != chosen}


def follow_rename(stores: Stores, former: str, name: str) -> None:
    """Before a file changes its project. A new one gets what was said of the former, if that has gone."""
    database, gone = stores.database, flatten(former)
    if name == DEFAULT_PROJECT or database.value("SELECT 1 FROM documents WHERE project = ? LIMIT 1", (name,)):
        return
    if gone in map(flatten, _names(stores)):
        return
    CoachStore(database).rename_project(former, name)
    for mark in feedback_of(stores):
        if mark.quote and gone in map(flatten, mark.project):
            projects = [name if flatten(each) == gone else each for each in mark.project]
            FeedbackStore(database).set_projects(mark.mark, mark.question, projects, mark.quote)


def _names(stores: Stores) -> list[str]:
    named = [valid_name(os.path.basename(folder)) for folder in project_folders(stores)]
    return [*named, DEFAULT_PROJECT, *filter(None, (root.project for root in stores.roots.all().values()))]
