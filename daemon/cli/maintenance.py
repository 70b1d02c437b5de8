"""`doctor`, `backup` and `restore`."""

import os

import click

from ...config.errors import DropdeskError
from ...config.real_paths import real_path
from .common import Reply, open_desk, report, say

MAX_LISTED = 20
_COLOURS = {"ok": "green", "repaired": "green", "warning": "yellow", "problem": "red"}


@click.command()
@click.option("--repair", is_flag=True, help="Mend what can be mended.")
def doctor(repair: bool) -> int:
    """Check the stores and the machine. It exits 1 if a problem remains."""
    result = open_desk().call("doctor", repair=repair)
    is_repairable = any(check["repairable"] for check in result["checks"])
    hints = ["`dropdesk doctor --repair` mends this."] if is_repairable else []

    def show(result: Reply) -> None:
        for check in result["checks"]:
            say(f"{check['level']:<9}", fg=_COLOURS[check["level"]], nl=False)
            say(f"{check['name']:<15}{check['message']}")
        for hint in hints:
            say(hint)

    problems = " ".join(check["message"] for check in result["checks"] if check["level"] == "problem")
    report(result, show, None if result["healthy"] else DropdeskError(problems, *hints))
    return 0 if result["healthy"] else 1


@click.command()
@click.argument("folder")
def backup(folder: str) -> None:
    """Copy the desk to a new backup in FOLDER, beside the earlier ones."""

    def show(result: Reply) -> None:
        say(f"Backed up {result['bytes'] / 2**20:,.1f} MB to {result['path']}.")
        _list("It lacks what could not be read:", result["unreadable"])

    report(open_desk().call("backup", path=os.path.abspath(folder)), show)


@click.command()
@click.argument("folder")
def restore(folder: str) -> None:
    """Bring back the newest backup in FOLDER. Stop the daemon first."""
    from ...state.maintenance import restore

    def show(result: Reply) -> None:
        say(f"Restored {result['desk']} from {result['backup']}.")
        if os.listdir(result["replaced_files_in"]):
            say(f"What it replaced is in {result['replaced_files_in']}.")
        _list("These could not be read when the backup was made:", result["not_in_backup"])
        _list(
            "These have changed since, and stay as they are. For the backup's versions, restore to an empty folder.",
            result["left_as_they_are"],
        )
        say("The next `dropdesk run` catches up with your files.")

    report(restore.restore(open_desk().path, real_path(folder)), show)


def _list(heading: str, names: list[str]) -> None:
    if names:
        say(heading, fg="yellow")
    for name in names[:MAX_LISTED]:
        say(f"  {name}")
    if len(names) > MAX_LISTED:
        say(f"  and {len(names) - MAX_LISTED:,} more")
