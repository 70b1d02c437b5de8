"""Which files and folders an operation may change, and what they may be called."""

import itertools
import os
import re
from collections.abc import Container, Iterator
from functools import cached_property
from pathlib import Path, PurePosixPath

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import for_terminal, one_line, valid_name
from ....config.paths import INBOX_FOLDERS, RUNS
from ....config.real_paths import real_place, spelt_on_disk
from ....handlers.jobs.application.forms import APPLICANT_FILE
from ....state.index.analyser import flatten
from ....state.stores import Stores
from ...watch.projects import folders_in, spellings_of
from ...watch.tree import Tree

MAX_NAME_BYTES = 240
MAX_DEPTH = 16
LIBRARY = "inbox/library"
OWN_FOLDERS = ("inbox", *(f"inbox/{name}" for name in INBOX_FOLDERS))
_ENDING = re.compile(r"(\.recipe)?\.[^.]+\Z", re.I)
_OF_A_RUN = r"(imports|downloads)/.+|[^/]+\.[^/]+|(metadata|outputs)/\w+\.json|config/[^/]+\.csl"
_USERS = re.compile(rf"inbox/.+|runs/[^/]+|runs/[^/]+/({_OF_A_RUN})", re.S)


def shown(name: str) -> str:
    return one_line(valid_name(os.path.basename(name))[:200])


def is_run_level(name: str) -> bool:
    return os.path.dirname(name) == RUNS


def is_folder(path: Path) -> bool:
    """A link is moved or removed as it is, and never what it leads to."""
    return path.is_dir() and not path.is_symlink()


def taken(name: str) -> DropdeskError:
    message = f'There is already a "{shown(name)}" in {one_line(valid_name(os.path.dirname(name)))}.'
    return DropdeskError(message, "Choose another name, or replace it.", error_type=ErrorType.EXISTS)


class Names:
    """A path may be absolute or from the desk. A name is always from the desk."""

    def __init__(self, stores: Stores) -> None:
        self._paths, self._roots = stores.paths, list(stores.roots.all().values())
        self.root = next(root for root in self._roots if root.kind == "desk")
        self.tree = Tree(self.root, self._roots, stores.paths, stores.settings)

    def existing(self, path: str) -> str:
        """Of something that is to be changed."""
        name = self._spelt_on_disk(self.allowed(path))
        if not os.path.lexists(self._paths.root / name):
            hint = "It may have been moved or removed."
            raise DropdeskError(f'"{shown(name)}" is not there.', hint, error_type=ErrorType.NOT_FOUND)
        if not self.is_offered(name):
            raise _forbidden(f'"{shown(name)}" is hidden or ignored, so dropdesk leaves it alone.')
        return name

    def is_offered(self, name: str) -> bool:
        return not self._is_ignored(name, is_folder(self._paths.root / name))

    def new(self, path: str, for_folder: bool = False, former: str = "") -> str:
        """Of something that is to be made. What was part of its `former` name passes, however odd."""
        folder, last = os.path.split(self.allowed(path))
        name = f"{self._spelt_on_disk(folder)}/{last}"
        parts = name.split("/")
        chosen = "/".join(part for part in parts if part not in former.split("/"))
        if for_terminal(chosen) != chosen or re.search(r"[\t\n]", chosen):
            raise _not_a_name(name)
        if len(parts) > MAX_DEPTH or any(len(part.encode()) > MAX_NAME_BYTES for part in chosen.split("/")):
            raise DropdeskError(f'"{shown(name)}" is too long.', "Shorten the name.", error_type=ErrorType.REQUEST)
        if parts[0] == RUNS and len(parts) > 2 and not (self._paths.runs / parts[1]).is_dir():
            raise DropdeskError(f'There is no run "{parts[1]}".', "Start it first.", error_type=ErrorType.NOT_FOUND)
        name = self._in_known_project(name, for_folder, former)
        if self._is_ignored(name, for_folder):
            message = f'"{shown(name)}" would be passed over as hidden, temporary or ignored.'
            raise DropdeskError(message, "Choose another name.", error_type=ErrorType.IGNORED)
        for parent in PurePosixPath(name).parents:
            if (self._paths.root / parent).is_file():
                message = f'"{shown(parent.name)}" is a file, not a folder.'
                raise DropdeskError(message, "Choose another folder.", error_type=ErrorType.REQUEST)
        return name

    def allowed(self, path: str) -> str:
        desk = self._paths.root
        name = path.removeprefix(os.path.join(desk, ""))
        parts = name.split("/")
        if "\0" in name or str(PurePosixPath(name)) != name:
            raise _not_a_name(name)
        if ".." not in parts:
            self._refuse_watched(name)
        if ".." in parts or not _USERS.fullmatch(name):
            message = f'"{one_line(valid_name(name)[:200])}" does not lie in the inbox, or among the files of a run.'
            raise _forbidden(message, "Give a path such as inbox/library/notes.md.")
        # The applicant's form names files to put into letters.
        if name.casefold() in (*OWN_FOLDERS, APPLICANT_FILE):
            raise _forbidden(f'"{shown(name)}" is a fixed part of the desk, and cannot be replaced, moved or removed.')
        # The inbox's own folders may be links, as for the scan. Any other link could lead anywhere.
        folders = ("/".join(parts[:depth]) for depth in range(2, len(parts)))
        if any(folder not in OWN_FOLDERS and (desk / folder).is_symlink() for folder in folders):
            raise _forbidden(f'"{shown(name)}" is reached through a link.', "Name another folder.")
        return name

    def free(self, name: str, claimed: Container[str] = (), for_folder: bool = False) -> str:
        return next(
            each
            for each in numbered(name, for_folder)
            if each not in claimed and not os.path.lexists(self._paths.root / each)
        )

    def _spelt_on_disk(self, name: str) -> str:
        """As the scan finds it, which knows the inbox and the runs by their fixed names."""
        top, _, rest = name.partition("/")
        return f"{top}/{spelt_on_disk(rest, self._paths.root / top)}".rstrip("/")

    def _refuse_watched(self, name: str) -> None:
        real = real_place(self._paths.root / name)
        roots = [root for root in self._roots if root.kind != "dispatched"]
        around = (root for root in roots if real.is_relative_to(root.path))
        owner = max(around, key=lambda root: len(root.path.parts), default=self.root)
        if owner.kind != "desk":
            kind = "repository" if owner.kind == "git" else "watched folder"
            raise _forbidden(f'"{shown(name)}" belongs to a {kind}, whose files dropdesk never changes.')
        if any(root.path.is_relative_to(real) for root in roots if root.kind == "watched"):
            raise _forbidden(f'"{shown(name)}" holds a watched folder, whose files dropdesk never changes.')
        if self._paths.state.is_relative_to(real) or real.is_relative_to(self._paths.state):
            raise _forbidden(f'"{shown(name)}" holds the state of this desk.')

    def _is_ignored(self, name: str, for_folder: bool) -> bool:
        if any(part.startswith(".") for part in name.split("/")):
            return True
        if not name.startswith("inbox/"):
            return False
        return not (self.tree.enters(name) if for_folder else self.tree.place(name))

    @cached_property
    def _projects(self) -> dict[str, list[str]]:
        return spellings_of(folders_in(self._paths.root / LIBRARY))

    def _in_known_project(self, name: str, for_folder: bool, former: str) -> str:
        """A project keeps its one folder, however its name is spelt."""
        project, slash, rest = name.removeprefix(f"{LIBRARY}/").partition("/")
        if not name.startswith(f"{LIBRARY}/") or not (slash or for_folder):
            return name
        alike = [each for each in self._projects.get(flatten(project), []) if f"{LIBRARY}/{each}" != former]
        return name if project in alike or not alike else f"{LIBRARY}/{alike[0]}{slash}{rest}"


def ending_of(name: str) -> str:
    """It says how a file is read, and a recipe's has two parts."""
    return found[0] if (found := _ENDING.search(os.path.basename(name))) else ""


def numbered(name: str, for_folder: bool = False) -> Iterator[str]:
    """The name, then with (2), (3) and so on."""
    ending = "" if for_folder else ending_of(name)
    return itertools.chain([name], (f"{name.removesuffix(ending)} ({n}){ending}" for n in itertools.count(2)))


def _forbidden(message: str, *hints: str) -> DropdeskError:
    return DropdeskError(message, *hints, error_type=ErrorType.FORBIDDEN)


def _not_a_name(name: str) -> DropdeskError:
    message = f'"{one_line(valid_name(name)[:200])}" is not a file name.'
    return DropdeskError(message, "Choose another name.", error_type=ErrorType.REQUEST)
