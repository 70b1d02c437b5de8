"""Tell a chat history from any other JSON file. Routes ask this at every scan, so the verdicts are kept."""

import os
import re
import stat
from functools import lru_cache
from pathlib import Path

from ...core.errors import FileFault
from ...core.source import is_placeholder
from ...text.decoding import peek
from ...text.json_files import parse_json
from .parser import ROLES, find_entries

PARSED_BYTES = 2**20
"""A larger file is judged by its start, since this runs in the daemon and under no limit."""
_ROLE = re.compile(rf'"role"\s*:\s*"(?:{"|".join(ROLES)})"', re.IGNORECASE)
_CONTENT = re.compile(r'"content"\s*:', re.IGNORECASE)
_START = re.compile(r"\s*(?:[\[{]|```|//)")
"""With a code fence or a comment it is no JSON, but its owner should hear that, and not that its kind is unknown."""


def is_chat_history(folder: Path, name: str) -> bool:
    if not (lower := name.lower()).endswith((".json", ".jsonl")) or lower.endswith(".recipe.json"):
        return False
    path = folder / name
    try:
        status = os.stat(path)
        if is_placeholder(status) or not stat.S_ISREG(status.st_mode):  # opening it would download it, or wait for ever
            return False
        return _holds_messages(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)
    except (FileNotFoundError, NotADirectoryError, PermissionError):
        return False
    except OSError:  # a fault that may pass must not make a history seem gone
        return True


@lru_cache(maxsize=65536)
def _holds_messages(path: Path, size: int, *_times: int) -> bool:
    with path.open("rb") as stream:
        text = peek(stream.read(PARSED_BYTES))
    if not (_START.match(text) and _ROLE.search(text) and _CONTENT.search(text)):
        return False
    try:
        return size > PARSED_BYTES or any(find_entries(parse_json(text)))
    except FileFault:  # a history that is cut short or damaged, which its handler will say
        return True
