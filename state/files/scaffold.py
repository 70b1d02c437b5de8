"""Make a desk: its folders and a settings file that explains itself."""

import contextlib
import json
import os
import re
import textwrap
from pathlib import Path

from ...config.errors import DropdeskError
from ...config.loading import all_keys
from ...config.paths import INBOX_FOLDERS, SETTINGS_FILE, DeskPaths
from ..db.atomic_files import explaining_refusals, make_folder, write_atomically


def locale_language() -> str:
    names = (os.environ.get(name, "") for name in ("LC_ALL", "LC_MESSAGES", "LANG"))
    match = re.match(r"([a-z]{2})(?:[_.@-]|$)", next(filter(None, names), ""))
    return match[1] if match else "en"


def settings_template(language: str) -> str:
    lines = ["# dropdesk's settings. Every key is optional, and the defaults are shown. Edits apply as you save."]
    current = ""
    for name, (default, meaning) in all_keys().items():
        section, _, key = name.rpartition(".")
        if section != current:
            lines += ["", f"[{section}]"]
            current = section
        lines += ["", *textwrap.wrap(meaning, 110, initial_indent="# ", subsequent_indent="# ")]
        lines.append(f'language = "{language}"' if name == "language" else f"# {key} = {json.dumps(default)}")
    return "\n".join(lines) + "\n"


def write_settings(desk: Path, language: str | None) -> bool:
    """Write the settings file unless there is one. Returns whether it was written."""
    file = desk / SETTINGS_FILE
    if os.path.lexists(file):
        return False
    try:
        with explaining_refusals():
            write_atomically(file, settings_template(language or locale_language()).encode())
    except OSError as error:
        if os.path.lexists(file):  # another command was quicker
            return False
        raise DropdeskError(
            f"A desk cannot be made in {desk}: {error.strerror}.", "Name a folder that you may write to."
        ) from None
    return True


@explaining_refusals()
def make_folders(paths: DeskPaths) -> None:
    for folder in (*(paths.inbox / name for name in INBOX_FOLDERS), paths.outbox, paths.runs):
        with contextlib.suppress(FileExistsError):  # it may be a link to a disk that is unplugged
            make_folder(folder)
    make_folder(paths.state, 0o700)
