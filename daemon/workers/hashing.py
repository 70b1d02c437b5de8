"""Hash a user's file without downloading a cloud placeholder or waiting for ever on a dead share."""

import hashlib
import os
import stat
import threading
from collections.abc import Callable
from pathlib import Path

from ...config.errors import ErrorType
from ...config.settings import Settings
from ...handlers.core.errors import FileFault
from ...handlers.core.source import is_placeholder
from ..runtime.estimates import Stopwatch

STALL_SECONDS = 30
_BLOCK_BYTES = 2**16


def system_fault(error: OSError) -> FileFault:
    """A refusal lasts until the file's permissions change; any other error may well pass."""
    if isinstance(error, PermissionError):
        advice = "Give your user permission to read it; on macOS, also allow dropdesk access to its folder."
        return FileFault(ErrorType.UNREADABLE, "may not be read", advice)
    return unavailable(f"cannot be read at the moment ({error.strerror})", "Check its disk or share.")


def unavailable(cause: str, advice: str) -> FileFault:
    return FileFault(ErrorType.UNAVAILABLE, cause, f"{advice} dropdesk keeps trying.", passing=True)


class Hasher:
    """Hashes on a thread of its own, which is abandoned if it stalls: a blocked read cannot be interrupted."""

    def __init__(self, heartbeat: Callable[[], None]) -> None:
        self._heartbeat = heartbeat
        self._stalled: dict[Path, threading.Thread] = {}

    def digest(self, path: Path, status: os.stat_result, settings: Settings) -> str | None:
        """The SHA-256, or None for a file past the size limit, which its reader refuses. Raises `FileFault`."""
        if status.st_size > settings.limits.file_mb * 2**20:
            return None
        if is_placeholder(status) and not settings.scan.read_placeholders:
            advice = "Make it available offline, or turn on scan.read_placeholders."
            raise FileFault(
                ErrorType.UNAVAILABLE, "is online-only, and was not downloaded", advice, ["placeholders"], True
            )
        no_answer = unavailable("does not answer when it is read", "Check its disk, share or cloud drive.")
        if (earlier := self._stalled.get(path)) and earlier.is_alive():
            raise no_answer
        self._stalled.pop(path, None)
        reading = _Reading(path)
        reading.start()
        progress, quiet = 0, Stopwatch()
        while reading.join(0.2) or reading.is_alive():
            self._heartbeat()
            if reading.bytes_read != progress:
                progress, quiet = reading.bytes_read, Stopwatch()
            elif quiet.read() > min(STALL_SECONDS, settings.limits.seconds_per_file):
                self._stalled[path] = reading
                raise no_answer
        if reading.error:
            raise system_fault(reading.error)
        return reading.hash.hexdigest()


class _Reading(threading.Thread):
    def __init__(self, path: Path) -> None:
        super().__init__(name="hashing", daemon=True)
        self._path, self.hash, self.bytes_read = path, hashlib.sha256(), 0
        self.error: OSError | None = None

    def run(self) -> None:
        try:
            with open(self._path, "rb", buffering=0) as stream:
                # It may have been swapped for a device, which would never end.
                is_regular = stat.S_ISREG(os.fstat(stream.fileno()).st_mode)
                while is_regular and (block := stream.read(_BLOCK_BYTES)):
                    self.hash.update(block)
                    self.bytes_read += len(block)
        except OSError as error:
            self.error = error
