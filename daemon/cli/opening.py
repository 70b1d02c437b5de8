"""`open N`: go to a place that `search` or `ask` has just listed."""

import os
import shlex
import shutil
import subprocess
import sys

import click

from ...config.errors import DropdeskError
from .common import report, say, short_path
from .listing import Spot, remembered

_PLUS_LINE = {"editor", "vi", "vim", "nvim", "gvim", "nano", "pico", "micro", "kak", "joe", "gedit"}
_PLUS_LINE |= {"emacs", "emacsclient"}
_COLON_LINE = {"subl", "hx", "zed"}
_GOTO_LINE = {"code", "codium", "cursor"}
_PDF_VIEWERS = {"evince": "--page-index", "okular": "--page", "zathura": "--page", "atril": "--page-index"}


@click.command()
@click.argument("number", type=click.IntRange(min=1), default=1, metavar="[N]")
@click.option("--print", "only_print", is_flag=True, help="Print the command instead of running it.")
def open(number: int, only_print: bool) -> None:
    """Open hit or citation N of the last search or answer.

    A text file opens at its line in $VISUAL or $EDITOR, a PDF at its page where the viewer allows, and anything
    else in its usual program.
    """
    spots = remembered()
    if number > len(spots):
        cause = f"The last listing ends at number {len(spots)}." if spots else "Nothing has been listed yet."
        raise DropdeskError(cause, "Run `dropdesk search` or `dropdesk ask`, and give a number that it shows.")
    spot = spots[number - 1]
    if not os.path.isfile(spot.path):
        raise DropdeskError(f"{short_path(spot.path)} is no longer there.", "Search again.")
    editor = _editor() if spot.line else []
    command = _editing(editor, spot) if editor else _viewing(spot)
    if not only_print:
        _launch(command, spot, wait=bool(editor))
    report({**spot._asdict(), "command": command}, lambda _: say(shlex.join(command)) if only_print else None)


def start_detached(command: list[str]) -> None:
    """For a program with a window of its own, which outlives this command and its terminal."""
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _editor() -> list[str]:
    try:
        return shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise DropdeskError(f"$VISUAL or $EDITOR is not a command: {error}.", "Correct or unset it.") from None


def _editing(editor: list[str], spot: Spot) -> list[str]:
    """The path is absolute, so no program takes it for an option."""
    name = os.path.basename(editor[0])
    if name in _PLUS_LINE:
        return [*editor, f"+{spot.line}", spot.path]
    if name in _COLON_LINE:
        return [*editor, f"{spot.path}:{spot.line}"]
    if name in _GOTO_LINE:
        return [*editor, "--goto", f"{spot.path}:{spot.line}"]
    return [*editor, spot.path]


def _viewing(spot: Spot) -> list[str]:
    if spot.page and spot.path.lower().endswith(".pdf"):
        for viewer, option in _PDF_VIEWERS.items():
            if shutil.which(viewer):
                return [viewer, option, str(spot.page), spot.path]
    return ["open" if sys.platform == "darwin" else "xdg-open", spot.path]


def _launch(command: list[str], spot: Spot, wait: bool) -> None:
    if not shutil.which(command[0]):
        where = short_path(spot.path) + (f":{spot.line}" if spot.line else f", page {spot.page}" if spot.page else "")
        advice = "Set $EDITOR to your editor" if spot.line else "Install a viewer"
        raise DropdeskError(f"There is no program `{command[0]}` to open it with.", f"{advice}, or open {where}.")
    if not wait:
        start_detached(command)
    elif status := subprocess.run(command).returncode:
        raise DropdeskError(f"`{command[0]}` ended with status {status}.", "Check $VISUAL and $EDITOR.")
