"""`logs`: print the log, and follow it across rotation."""

import contextlib
import json
import os
import sys
import time
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

import click

from ...config.errors import SettingsError
from .common import Reply, open_desk, report

LEVELS = ["debug", "info", "warning", "error", "critical"]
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
    part = os.path.abspath(path) if path.startswith(".") and os.path.exists(path) else path

    def wanted(written: list[bytes]) -> list[Reply]:
        return [
            event
            for event in _events(written)
            if event.get("level") in LEVELS[LEVELS.index(level) :]
            and part in (event.get("path") or "")
            and (event.get("correlation_id") or "").startswith(correlation_id)
        ]

    def show(result: Reply) -> None:
        for event in result["items"]:
            print(readable(event, sys.stdout.isatty()), flush=True)

    tail = _Tail(file)
    past = deque(wanted(tail.read()), lines)
    for older in sorted(file.parent.glob(f"{file.name}.[0-9]")):
        if len(past) < lines:
            past = deque([*wanted(older.read_bytes().splitlines()), *past], lines)
    events = list(past)
    if not follow:
        report({"items": events}, show)
        return
    while True:
        for event in events:
            report(event, lambda event: show({"items": [event]}))
        time.sleep(FOLLOW_SECONDS)
        events = wanted(tail.read())


def _events(lines: list[bytes]) -> Iterator[Reply]:
    for line in lines:
        with contextlib.suppress(ValueError):  # a line cut short by a full disk
            if isinstance(event := json.loads(line), dict):
                yield event


def _log_file() -> Path:
    desk = open_desk()
    try:
        return desk.paths().log
    except SettingsError:  # which is just when one wants to see the log
        from ...state.db.state_folder import last_used

        return last_used(desk.path).log


class _Tail:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._stream: BinaryIO | None = None
        self._unfinished = b""

    def read(self) -> list[bytes]:
        """The whole lines that were added since the last call."""
        content, inode = b"", _inode(self._path)  # before reading, so that a rotated file is read to its end
        if self._stream:
            content = self._stream.read()
            if inode and inode != os.fstat(self._stream.fileno()).st_ino:
                self._stream.close()
                self._stream = None
        if inode and not self._stream:
            self._stream = self._path.open("rb")
            content += self._stream.read()
        *lines, self._unfinished = (self._unfinished + content).split(b"\n")
        return lines


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
