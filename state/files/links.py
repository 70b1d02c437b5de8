"""How far a symbolic link may lead. One can arrive in an archive or a repository, and point at any file."""

import os
from itertools import accumulate
from pathlib import Path

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...config.paths import INBOX_FOLDERS, RUNS
from ...config.real_paths import real_path

_DESK_FOLDERS = (*(f"inbox/{name}" for name in INBOX_FOLDERS), "inbox", RUNS, "outbox", "templates")
"""Each is a root of its own to a link, and may itself be one, say to a scanner's share. The deeper come first."""
_OF_THE_LIBRARY = ("inbox/library", "inbox", RUNS)
"""A link may lead into these from the desk's other folders too."""


def target_of(root: Path, name: str, is_desk: bool = False) -> str | None:
    """The path from the root at which `name` really lies. None if a link leads out, or to what is hidden."""
    folders = (*_DESK_FOLDERS, "") if is_desk else ("",)
    own = next(folder for folder in folders if not folder or name.startswith(f"{folder}/"))
    steps = accumulate(name[len(own) :].lstrip("/").split("/"), "{}/{}".format)
    if not any(os.path.islink(f"{root}/{own}/{step}") for step in steps):
        return name
    real = real_path(root / name)
    for folder in folders:
        if real.is_relative_to(top := real_path(root / folder)):
            parts = real.relative_to(top).parts
            is_open = folder in (own, *_OF_THE_LIBRARY) and not any(part.startswith(".") for part in parts)
            return os.path.join(folder, *parts) if is_open else None
    return None


def leaves_desk(desk: Path, name: str) -> bool:
    return target_of(desk, name, is_desk=True) is None


def within_desk(desk: Path, name: str) -> Path:
    """The path of a file that is about to be read or written."""
    if leaves_desk(desk, name):
        message = f"{valid_name(name)} is reached through a link that leads out of its folder, so it is not used."
        raise DropdeskError(message, "Put a copy in the link's place.", error_type=ErrorType.INVALID)
    return desk / name
