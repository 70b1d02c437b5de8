"""Which runs there are, and whether their files have changed. Every daemon imports this, so it stays light."""

import contextlib
import os
from pathlib import Path

from pathspec import GitIgnoreSpec

from ....config.escaping import valid_name
from ....config.paths import IGNORED, RUNS, DeskPaths
from ....state.files.file_table import Signature
from ....state.files.links import leaves_desk

MARKS = ".dropdesk/marks.json"
ATTACHED = ".dropdesk/attached.json"
"""These two are the hidden inputs that a command writes."""
_IGNORED = GitIgnoreSpec.from_lines(IGNORED)
_NO_INPUTS = ("logs", "metadata/replies")


def run_names(paths: DeskPaths) -> list[str]:
    try:
        return sorted(name for name in os.listdir(paths.runs) if is_run(paths, name))
    except OSError:
        return []


def is_run(paths: DeskPaths, name: str) -> bool:
    # A name that is not valid Unicode could stand in no output.
    is_usable = not name.startswith(".") and valid_name(name) == name and not leaves_desk(paths.root, f"{RUNS}/{name}")
    return is_usable and os.path.isfile(f"{paths.runs}/{name}/config/run_config.json")


def signatures(desk: Path, folder: str) -> dict[str, Signature]:
    """Of the files at any depth, by their paths within the folder, without hidden and unfinished ones.

    A link that leads out is passed over. The scan counts it for `status`.
    """
    found, folders = {}, [] if leaves_desk(desk, folder) else [""]
    while folders:
        prefix = folders.pop()
        with contextlib.suppress(OSError), os.scandir(f"{desk}/{folder}/{prefix}") as entries:
            for entry in entries:
                path = prefix + entry.name
                if _IGNORED.match_file(entry.name.lower() + "/" * entry.is_dir()):
                    continue
                if entry.is_symlink() and leaves_desk(desk, f"{folder}/{path}"):
                    continue
                with contextlib.suppress(OSError):
                    if entry.is_file():
                        found[path] = Signature.of(entry.stat())
                    elif entry.is_dir(follow_symlinks=not prefix) and path not in _NO_INPUTS:
                        folders.append(f"{path}/")
    return found
