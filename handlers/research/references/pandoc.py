"""Where pandoc is, if it is installed."""

import os
import shutil


def find_pandoc() -> str | None:
    # A service starts with a short PATH, which lacks Homebrew's folders.
    return shutil.which("pandoc") or shutil.which("pandoc", path="/opt/homebrew/bin:/usr/local/bin")


def pandoc_stamp() -> int | None:
    """Changes when it is installed, upgraded or removed."""
    return os.path.getsize(program) if (program := find_pandoc()) else None
