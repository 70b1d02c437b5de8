"""Which files and folders are passed over: built-in litter, then the settings, then `.dropdeskignore` files."""

import errno
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path

from pathspec import GitIgnoreSpec

from ..handlers.faults import FileFault
from ..handlers.reading.decoding import decode

IGNORE_FILE = ".dropdeskignore"
DEFAULTS = (
    ".*",  # hidden files, and with them .git, .stversions, .Trash-1000, ._a.pdf and editors' swap files
    *("~$*", "*~", "~*.tmp", "\\#*#", "*.swp", "*.lock", "*.lck"),
    *("*.part", "*.partial", "*.crdownload", "*.download", "*.opdownload", "*.filepart", "*.tmp", "*.!sync", "*.!qb"),
    *("thumbs.db", "ehthumbs.db", "desktop.ini", "@eadir", "__macosx/", "lost+found/"),
    *("$recycle.bin/", "\\#recycle/", "\\#snapshot/", "@recycle/", "system volume information/"),
    *("node_modules/", "__pycache__/", "site-packages/"),
)


class Rules:
    """The rules in force in one folder. As in git, the last one that matches decides; letter case does not count."""

    def __init__(self, layers: Sequence[tuple[str, GitIgnoreSpec]]) -> None:
        self._layers = layers

    @classmethod
    def of(cls, patterns: Sequence[str]) -> "Rules":
        return cls([("", _compile((*DEFAULTS, *patterns)))])

    def entering(self, root: Path, folder: str) -> "Rules":
        """These rules, and those of the folder's own ignore file."""
        file = os.path.join(root, folder, IGNORE_FILE)
        if not os.path.isfile(file):
            return self
        try:
            lines = decode(Path(file).read_bytes()).text.splitlines()
        except FileFault:  # going on without it would index what the user meant to keep out
            raise OSError(errno.EINVAL, f"its {IGNORE_FILE} is not plain text") from None
        return Rules([*self._layers, (folder and folder + "/", _compile(tuple(lines)))])

    def ignores(self, path: str, is_folder: bool) -> bool:
        for prefix, spec in reversed(self._layers):
            verdict = spec.check_file(path[len(prefix) :].lower() + "/" * is_folder).include
            if verdict is not None:
                return verdict
        return False


@lru_cache(maxsize=256)
def _compile(lines: tuple[str, ...]) -> GitIgnoreSpec:
    return GitIgnoreSpec.from_lines(filter(_is_pattern, map(str.lower, lines)))


def _is_pattern(line: str) -> bool:
    """git passes over a malformed line too."""
    try:
        GitIgnoreSpec.from_lines([line])
    except (ValueError, re.error):
        return False
    return True
