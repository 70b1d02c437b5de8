"""Rename, move and remove files, folders and runs."""

import contextlib
import os
from collections.abc import Iterator

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....config.paths import RUNS
from ..context import Context, Request
from .changes import Changed, Changes, IfTaken, is_taken
from .names import is_folder, is_run_level, shown, taken

MAX_PATHS = 100_000


class Move(Request):
    path: str
    """A file or folder in the inbox, a run, or a file in a run's imports/ or downloads/. Absolute, or from the desk."""
    to: str
    """Its whole new path. A project that is there in another spelling keeps its folder."""


class MoveRequest(Request):
    moves: list[Move] = Field(min_length=1, max_length=MAX_PATHS)
    if_taken: IfTaken = "refuse"
    """Where a new name is in use: `refuse`, `keep_both` by adding a number, or `replace` what is there."""


class DiscardRequest(Request):
    paths: list[str] = Field(min_length=1, max_length=MAX_PATHS)
    """Files or folders in the inbox, runs, or files in a run's imports/ or downloads/. Absolute, or from the desk."""


def file_move(context: Context, request: MoveRequest) -> Changed:
    """Rename or move files, folders or runs. They keep all that was said of them. Folders of one name are merged."""
    changes = Changes(context)
    wanted = {changes.names.existing(each.path): each.to for each in request.moves}
    plan: dict[str, str] = {}  # the whole of it first, so that a refusal changes nothing
    merged: list[str] = []
    for source in _outermost(list(wanted)):
        for name, target in _pairs(changes, source, _target(changes, source, wanted[source]), merged):
            if target in plan or is_taken(changes.desk / target, changes.desk / name):
                target = _settle(changes, name, target, request.if_taken, plan, wanted)
            plan[target] = name
    for target, name in plan.items():
        if request.if_taken == "replace" and is_taken(changes.desk / target, changes.desk / name):
            changes.remove(target, replaced=True)
        changes.move(name, target)
    for folder in merged:
        with contextlib.suppress(OSError):  # it stays if it holds hidden or ignored files
            (changes.desk / folder).rmdir()
    return changes.result


def file_remove(context: Context, request: DiscardRequest) -> Changed:
    """Put files, folders or runs into the trash."""
    changes = Changes(context)
    for name in _outermost([changes.names.existing(path) for path in request.paths]):
        changes.remove(name)
    return changes.result


def _outermost(names: list[str]) -> list[str]:
    """What lies in a folder that is named too goes with that."""
    named = dict.fromkeys(names)
    return [name for name in named if not any(name[:at] in named for at, sign in enumerate(name) if sign == "/")]


def _target(changes: Changes, name: str, to: str) -> str:
    moves_folder = is_folder(changes.desk / name)
    target = changes.names.new(to, moves_folder, former=name)
    if is_run_level(name) != is_run_level(target):
        problem = "A run can be renamed, but not moved." if is_run_level(name) else "Choose a folder within the run."
    elif moves_folder and target.startswith(f"{name}/"):
        problem = "A folder cannot lie within itself."
    elif moves_folder and target.startswith(f"{RUNS}/") and not name.startswith(f"{RUNS}/"):
        problem = "A run takes files, not folders."
    else:
        return target
    raise DropdeskError(f'"{shown(name)}" cannot go there.', problem, error_type=ErrorType.REQUEST)


def _pairs(changes: Changes, name: str, target: str, merged: list[str]) -> Iterator[tuple[str, str]]:
    source, there = changes.desk / name, changes.desk / target
    if name == target:
        return
    if is_run_level(name) or not (is_folder(source) and is_folder(there) and is_taken(there, source)):
        yield name, target
        return
    if any(each.startswith(".") and each.endswith("ignore") for each in os.listdir(source)):
        hint = "It has its own rules for what to ignore. Choose another name."
        raise DropdeskError(
            f'"{shown(name)}" cannot be merged with another folder.', hint, error_type=ErrorType.REQUEST
        )
    for child in sorted(os.listdir(source)):
        if changes.names.is_offered(inner := f"{name}/{child}"):
            yield from _pairs(changes, inner, _target(changes, inner, f"{target}/{child}"), merged)
    merged.append(name)


def _settle(
    changes: Changes, name: str, target: str, if_taken: IfTaken, plan: dict[str, str], wanted: dict[str, str]
) -> str:
    """The name to use in place of one that is taken."""
    moves_folder = is_folder(changes.desk / name)
    if if_taken == "refuse":
        raise taken(target)
    # Only a file replaces a file, and never one that is itself being moved.
    if (
        if_taken == "keep_both"
        or target in plan
        or target in wanted
        or moves_folder
        or is_folder(changes.desk / target)
    ):
        return changes.names.free(target, plan, moves_folder)
    return target
