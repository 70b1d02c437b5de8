"""Which files and folders are passed over: the built-in patterns, then the settings, then `.dropdeskignore` files."""

import errno
import glob
import os
import re
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from ...config.paths import IGNORED
from ...handlers.core.errors import FileFault
from ...handlers.formats.mail.stores import maildir_folders
from ...handlers.text.decoding import decode

IGNORE_FILE = ".dropdeskignore"


class _Layer(NamedTuple):
    """The rules from one place. None can match a name that has neither one of these starts nor one of these ends."""

    spec: GitIgnoreSpec
    starts: list[str]
    ends: list[str]


class Rules:
    """The rules in force in one folder. As in git, the last one that matches decides; letter case does not count."""

    def __init__(self, layers: Sequence[tuple[str, _Layer]]) -> None:
        self._layers = layers
        self._starts = tuple(start for _, layer in layers for start in layer.starts)
        self._ends = tuple(end for _, layer in layers for end in layer.ends)

    @classmethod
    def of(cls, patterns: Sequence[str]) -> "Rules":
        return cls([("", _compile(IGNORED)), ("", _compile(tuple(patterns)))])

    def entering(self, root: Path, folder: str, name: str = IGNORE_FILE) -> "Rules":
        """These rules, and those of the folder's own ignore file."""
        layers, prefix = list(self._layers), folder and folder + "/"
        if name == IGNORE_FILE and (hidden := maildir_folders(os.path.join(root, folder))):
            # Above the built-in patterns, and below all of the user's.
            layers.insert(1, (prefix, _compile(tuple(f"!/{glob.escape(each)}/" for each in hidden))))
        file = os.path.join(root, folder, name)
        if not os.path.isfile(file):
            return self if len(layers) == len(self._layers) else Rules(layers)
        try:
            lines = decode(Path(file).read_bytes()).text.splitlines()
        except FileFault:  # going on without it would index what the user meant to keep out
            raise OSError(errno.EINVAL, f"its {name} is not plain text") from None
        return Rules([*layers, (prefix, _compile(tuple(lines)))])

    def ignores(self, path: str, is_folder: bool) -> bool:
        """For a path in this folder."""
        name = path.rpartition("/")[2].lower()
        if not (name.startswith(self._starts) or name.endswith(self._ends)):  # as with nearly every file
            return False
        for prefix, layer in reversed(self._layers):
            verdict = layer.spec.check_file(path[len(prefix) :].lower() + "/" * is_folder).include
            if verdict is not None:
                return verdict
        return False


@lru_cache(maxsize=256)
def _compile(lines: tuple[str, ...]) -> _Layer:
    patterns = [line for line in map(str.lower, lines) if _is_pattern(line)]
    layer = _Layer(GitIgnoreSpec.from_lines(patterns), [], [])
    for pattern in patterns:
        name = pattern.removeprefix("!").rstrip().rstrip("/").rpartition("/")[2]
        start, end = (literals := re.split(r"[*?\[\]\\\s]", name))[0], literals[-1]
        layer.ends.append(end) if len(end) > len(start) else layer.starts.append(start)
    return layer


def _is_pattern(line: str) -> bool:
    """Not a comment, nor malformed: git passes over such a line too."""
    try:
        return any(pattern.include is not None for pattern in GitIgnoreSpec.from_lines([line]).patterns)
    except (ValueError, re.error):
        return False
