"""`doctor`, `backup` and `restore`."""

import os
from pathlib import Path

import click

from ...config.errors import DropdeskError
from .common import Reply, open_desk, report, say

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
    """Copy what cannot be rebuilt from your files to FOLDER."""
    result = open_desk().call("backup", path=os.path.abspath(folder))
    report(result, lambda result: say(f"Backed up {result['bytes'] / 2**20:,.1f} MB to {result['path']}."))


@click.command()
@click.argument("folder")
def restore(folder: str) -> None:
    """Bring back a backup. Stop the daemon first."""
    from ...state.maintenance import backup

    def show(result: Reply) -> None:
        say(f"Restored {result['desk']}. What was there before is in {result['replaced_files_in']}.")
        say("The next `dropdesk run` catches up with your files.")

    report(backup.restore(open_desk().path, Path(folder).resolve()), show)
