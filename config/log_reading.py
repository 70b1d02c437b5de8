"""Read events back from the log, across its rotation."""

import contextlib
import json
import os
from collections import deque
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

Event = dict[str, Any]
LEVELS = ["debug", "info", "warning", "error", "critical"]


class LogReader:
    """It gives the events of at least that level, whose path holds `path` and whose id starts with `correlation_id`."""

    def __init__(self, file: Path, level: str = "debug", path: str = "", correlation_id: str = "") -> None:
        self._file, self._levels = file, LEVELS[LEVELS.index(level) :]
        self._path, self._correlation_id = path, correlation_id
        self._stream: BinaryIO | None = None
        self._unfinished = b""

    def latest(self, count: int) -> list[Event]:
        """The oldest first. Call it before `added`."""
        past = deque(self.added(), count)
        for older in sorted(self._file.parent.glob(f"{self._file.name}.[0-9]")):
            if len(past) < count:
                past = deque([*self._wanted(older.read_bytes().splitlines()), *past], count)
        return list(past)

    def added(self) -> list[Event]:
        """Those that were written since the last call."""
        content, inode = b"", _inode(self._file)  # before reading, so that a rotated file is read to its end
        if self._stream:
            content = self._stream.read()
            if inode and inode != os.fstat(self._stream.fileno()).st_ino:
                self.close()
        if inode and not self._stream:
            self._stream = self._file.open("rb")
            content += self._stream.read()
        *lines, self._unfinished = (self._unfinished + content).split(b"\n")
        return self._wanted(lines)

    def close(self) -> None:
        if self._stream:
            self._stream.close()
            self._stream = None

    def _wanted(self, lines: list[bytes]) -> list[Event]:
        return [
            event
            for event in _events(lines)
            if event.get("level") in self._levels
            and self._path in (event.get("path") or "")
            and (event.get("correlation_id") or "").startswith(self._correlation_id)
        ]


def _events(lines: list[bytes]) -> Iterator[Event]:
    for line in lines:
        with contextlib.suppress(ValueError):  # a line cut short by a full disk
            if isinstance(event := json.loads(line), dict):
                yield event


def _inode(path: Path) -> int | None:
    try:
        return path.stat().st_ino
    except FileNotFoundError:
        return None
