"""`page`: open the daemon's page in a browser."""

import os
import shlex
import shutil
import sys

import click

from .common import open_desk, report, say
from .opening import start_detached


@click.command()
@click.option("--print", "only_print", is_flag=True, help="Print the address instead of opening it.")
def page(only_print: bool) -> None:
    """Open the page in your browser, signed in. The daemon must be running."""
    link = open_desk().call("page_link")
    opened = not only_print and _open(link["url"])
    report(link, lambda _: say("Opened in your browser." if opened else link["url"]))
    if not (opened or only_print):
        click.echo("No browser was found. Open this address within two minutes.", err=True)


def _open(url: str) -> bool:
    """Not by `webbrowser`, which on a server would start a text browser that cannot show the page."""
    has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    usual = "open" if sys.platform == "darwin" else "xdg-open" if has_display else ""
    try:
        command = shlex.split(os.environ.get("BROWSER", "").partition(os.pathsep)[0] or usual)
    except ValueError:
        return False
    if not (command and shutil.which(command[0])):
        return False
    start_detached([*(word for word in command if word != "%s"), url])
    return True
