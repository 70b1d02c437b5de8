"""Where in a watched folder code, data and logs are passed over. Documents are read in those places all the same."""

import os
from itertools import islice
from pathlib import Path

from ...config.paths import SETTINGS_FILE
from ...handlers.formats.readers import code_type
from .ignoring import Rules

MAX_DATA_FILES = 1000
"""A folder with more of them holds a data set."""

# A virtual or conda environment, a build or a cache; and another desk, its state or a backup of it.
_MARKERS = ("pyvenv.cfg", "conda-meta", "CMakeCache.txt", "CACHEDIR.TAG", SETTINGS_FILE, "dropdesk.db")


class CodeFolders:
    """One root at one moment, like the `Tree` that has it."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._rules: dict[str, Rules | None] = {}
        self._data_sets: dict[str, bool] = {}

    def reason_to_pass_over(self, path: str) -> str | None:
        """Raises OSError."""
        if not (kind := code_type(path)):
            return None
        rules = self._rules_in(folder := os.path.dirname(path))
        if not rules or rules.ignores(path, False):
            return "code, data or a log that git ignores, or in a build, an environment or a desk"
        if kind != "code" and self._is_data_set(folder):
            return f"one of more than {MAX_DATA_FILES:,} data files or logs in one folder"
        return None

    def _rules_in(self, folder: str) -> Rules | None:
        """What a project keeps out of git is what it builds, downloads or keeps secret."""
        if folder not in self._rules:
            rules = self._rules_in(os.path.dirname(folder)) if folder else Rules([])
            if rules and folder and rules.ignores(folder, True):
                rules = None
            if rules and any(os.path.exists(os.path.join(self._root, folder, name)) for name in _MARKERS):
                rules = None
            self._rules[folder] = rules and rules.entering(self._root, folder, ".gitignore")
        return self._rules[folder]

    def _is_data_set(self, folder: str) -> bool:
        if folder not in self._data_sets:
            with os.scandir(self._root / folder) as entries:
                data = (entry for entry in entries if code_type(entry.name) in ("data", "log"))
                self._data_sets[folder] = any(islice(data, MAX_DATA_FILES, None))
        return self._data_sets[folder]
