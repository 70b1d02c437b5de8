"""A child process that runs functions for its parent and never outlives it.

Parsers run in one so that a hang or a crash costs one file, and PyTorch so that the daemon never imports it.
`multiprocessing` would not do: it imports the main module of the calling program again, and its children
survive a parent that was killed.
"""

import contextlib
import fcntl
import os
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from multiprocessing.connection import Connection, Pipe
from pathlib import Path
from typing import Any, TypeVar

T = TypeVar("T")
POLL_SECONDS = 0.1


class ChildDied(Exception):
    pass


def scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """A private temporary folder. If a child is ended while it has one, its parent removes it."""
    return tempfile.TemporaryDirectory(prefix=f"dropdesk-scratch-{os.getpid()}-")


class Child:
    def __init__(self, *, show_stderr: bool = False) -> None:
        self._connection, theirs = Pipe()
        lifeline, self._lifeline = os.pipe()
        self._process = subprocess.Popen(
            # -P keeps the working directory, which may hold users' files, off the import path.
            [sys.executable, "-P", "-m", __name__, str(theirs.fileno()), str(lifeline)],
            pass_fds=(theirs.fileno(), lifeline),
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=None if show_stderr else subprocess.DEVNULL,
            # A group of its own: Ctrl-C is for the parent to handle, and one signal ends Tesseract too.
            start_new_session=True,
        )
        theirs.close()
        os.close(lifeline)
        self.pid = self._process.pid

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def call(self, function: Callable[..., T], *arguments: Any, heartbeat: Callable[[], None] = lambda: None) -> T:
        """The result of `function(*arguments)`, or its exception. `heartbeat` may raise to end the child."""
        try:
            self._connection.send((function, arguments))
            while not self._connection.poll(POLL_SECONDS):
                heartbeat()
            succeeded, value = self._connection.recv()
        except (EOFError, OSError):
            self.close()
            status = self._process.returncode
            raise ChildDied(signal.strsignal(-status) if status < 0 else f"exit status {status}") from None
        except BaseException:
            self.close()
            raise
        if succeeded:
            return value
        raise value

    def close(self) -> None:
        if self._connection.closed:
            return
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(self.pid, signal.SIGKILL)
        self._connection.close()
        os.close(self._lifeline)
        # A process that waits for a dead network share does not even answer SIGKILL.
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(1)
        for folder in Path(tempfile.gettempdir()).glob(f"dropdesk-scratch-{self.pid}-*"):
            shutil.rmtree(folder, ignore_errors=True)


def _die_with_parent(lifeline: int) -> None:
    """End this process group when the pipe closes, which it does however the parent ends."""
    # Linux then sends SIGIO, which is fatal, and reaches a parser that never releases the interpreter lock.
    fcntl.fcntl(lifeline, fcntl.F_SETOWN, -os.getpgrp())
    fcntl.fcntl(lifeline, fcntl.F_SETFL, fcntl.fcntl(lifeline, fcntl.F_GETFL) | os.O_ASYNC)

    def wait() -> None:  # macOS ignores SIGIO
        os.read(lifeline, 1)
        os.killpg(0, signal.SIGKILL)

    threading.Thread(target=wait, daemon=True).start()


def _serve(connection: Connection) -> None:
    while True:
        try:
            function, arguments = connection.recv()
        except EOFError:
            return
        try:
            connection.send((True, function(*arguments)))
        except Exception as error:
            connection.send((False, error))


if __name__ == "__main__":
    _die_with_parent(int(sys.argv[2]))
    _serve(Connection(int(sys.argv[1])))
