"""`logs`: print the log, and follow it across rotation."""

import os
import sys
import time
from pathlib import Path

import click

from ...config.errors import SettingsError
from ...config.log_reading import LEVELS, LogReader
from ...config.real_paths import spelt_on_disk
from .common import Reply, open_desk, report

FOLLOW_SECONDS = 0.2


@click.command()
@click.option("-f", "--follow", is_flag=True, help="Go on printing. With --json, one envelope an event.")
@click.option("-n", "--lines", type=click.IntRange(0), default=50, show_default=True, help="How many past events.")
@click.option("--level", type=click.Choice(LEVELS[:4]), default="debug", help="Only events at least this important.")
@click.option("--path", metavar="TEXT", default="", help="Only events whose path holds this.")
@click.option("--correlation-id", "--id", metavar="ID", default="", help="Only events whose id starts with this.")
def logs(follow: bool, lines: int, level: str, path: str, correlation_id: str) -> None:
    """Show the log."""
    from ...config.log_format import readable

    file = _log_file()
    part = spelt_on_disk(os.path.abspath(path)) if path.startswith((".", "/")) and os.path.exists(path) else path

    def show(result: Reply) -> None:
        for event in result["items"]:
            print(readable(event, sys.stdout.isatty()), flush=True)

    reader = LogReader(file, level, part, correlation_id)
    events = reader.latest(lines)
    if not follow:
        report({"items": events}, show)
        return
    while True:
        for event in events:
            report(event, lambda event: show({"items": [event]}))
        time.sleep(FOLLOW_SECONDS)
        events = reader.added()


def _log_file() -> Path:
    desk = open_desk()
    try:
        return desk.paths().log
    except SettingsError:  # which is just when one wants to see the log
        from ...state.db.state_folder import last_used

        return last_used(desk.path).log
