"""`open` and `page`: show a listed place in an editor or a viewer, or the page in a browser."""

import html
import os
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import click

from ...config.errors import DropdeskError
from .common import open_desk, report, say, short_path
from .listing import Location, listed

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
    _, place = listed(number)
    if not os.path.isfile(place.path):
        raise DropdeskError(f"{short_path(place.path)} is no longer there.", "Search again.")
    editor = _editor() if place.line else []
    command = _editing(editor, place) if editor else _viewing(place)
    if not only_print:
        _launch(command, place, wait=bool(editor))
    result = {"path": place.path, "line": place.line, "page": place.page, "command": command}
    report(result, lambda _: say(shlex.join(command)) if only_print else None)


def _start_detached(command: list[str]) -> None:
    """For a program with a window of its own, which outlives this command and its terminal."""
    quiet = subprocess.DEVNULL
    subprocess.Popen(command, stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True)


def _editor() -> list[str]:
    try:
        return shlex.split(os.environ.get("VISUAL") or os.environ.get("EDITOR") or "")
    except ValueError as error:
        raise DropdeskError(f"$VISUAL or $EDITOR is not a command: {error}.", "Correct or unset it.") from None


def _editing(editor: list[str], place: Location) -> list[str]:
    """The path is absolute, so no program takes it for an option."""
    name = os.path.basename(editor[0])
    if name in _PLUS_LINE:
        return [*editor, f"+{place.line}", place.path]
    if name in _COLON_LINE:
        return [*editor, f"{place.path}:{place.line}"]
    if name in _GOTO_LINE:
        return [*editor, "--goto", f"{place.path}:{place.line}"]
    return [*editor, place.path]


def _viewing(place: Location) -> list[str]:
    if place.page and place.path.lower().endswith(".pdf"):
        for viewer, option in _PDF_VIEWERS.items():
            if shutil.which(viewer):
                return [viewer, option, str(place.page), place.path]
    return ["open" if sys.platform == "darwin" else "xdg-open", place.path]


def _launch(command: list[str], place: Location, wait: bool) -> None:
    if not shutil.which(command[0]):
        within = f":{place.line}" if place.line else f", page {place.page}" if place.page else ""
        where = short_path(place.path) + within
        advice = "Set $EDITOR to your editor" if place.line else "Install a viewer"
        raise DropdeskError(f"There is no program `{command[0]}` to open it with.", f"{advice}, or open {where}.")
    if not wait:
        _start_detached(command)
    elif status := subprocess.run(command).returncode:
        raise DropdeskError(f"`{command[0]}` ended with status {status}.", "Check $VISUAL and $EDITOR.")


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print the address instead of opening it.")
def page(only_print: bool) -> None:
    """Open the page in your browser, signed in. The daemon must be running."""
    desk = open_desk()
    link = desk.call("page_link")
    if not only_print:
        opened = _open_in_browser(desk.path, link["url"])
        # A sandboxed browser may be unable to read the file that leads it there.
        lead = "Opened in your browser. If the page does not show," if opened else "No browser could be started, so"
        click.echo(f"{lead} open this address within two minutes.", err=True)
    report(link, lambda _: say(link["url"]))


def _open_in_browser(desk: Path, url: str) -> bool:
    """Not by `webbrowser`, which on a server would start a text browser that cannot show the page."""
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    usual = "open" if sys.platform == "darwin" else "xdg-open" if has_display else ""
    try:
        command = shlex.split(os.environ.get("BROWSER", "").partition(os.pathsep)[0] or usual)
    except ValueError:
        return False
    if not (command and shutil.which(command[0])):
        return False
    try:
        _start_detached([*(word for word in command if word != "%s"), _write_redirect(desk, url).as_uri()])
    except OSError:
        return False
    return True


def _write_redirect(desk: Path, url: str) -> Path:
    """Other users can read a browser's command line, so the code goes in a file.

    That is in the state folder, since a sandboxed browser sees neither /run, /tmp nor hidden folders.
    """
    from ...state.db.atomic_files import write_atomically
    from ...state.db.state_folder import last_used

    file, address = last_used(desk).state / "sign-in.html", html.escape(url)
    redirect = f'<meta http-equiv="refresh" content="0; url={address}"><a href="{address}">Open dropdesk</a>'
    write_atomically(file, f"<!doctype html><title>dropdesk</title>{redirect}\n".encode(), private=True)
    return file
