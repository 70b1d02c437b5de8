"""The control socket, on which a desk's owner answers requests: one JSON line in, one envelope out.

Every command imports this, so it uses the standard library alone.
"""

import contextlib
import json
import os
import socket
import stat
import threading
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType
from ...config.paths import socket_paths

Envelope = dict[str, Any]
MAX_REQUEST_BYTES = 64 * 2**20
RECHECK_SECONDS = 2
GREETING_SECONDS = 15
"""A reply may take any time, but the owner greets at once."""


def ask_owner(desk: Path, operation: str, request: dict[str, Any]) -> Envelope | None:
    """The owner's reply, or None if there is no owner or it ended before it replied."""
    line = json.dumps({"operation": operation, "request": request}, default=str).encode() + b"\n"
    for user, path in ((uid, place) for uid in _users(desk) for place in socket_paths(desk, uid)):
        if _is_private(path.parent, user):
            with contextlib.suppress(OSError, ValueError), socket.socket(socket.AF_UNIX) as channel:
                channel.connect(os.fspath(path))
                _await_greeting(channel, desk)
                channel.sendall(line)
                with channel.makefile("rb") as stream:
                    return json.loads(stream.readline())
    return None


def _await_greeting(channel: socket.socket, desk: Path) -> None:
    channel.settimeout(GREETING_SECONDS)
    try:
        channel.recv(1)
    except TimeoutError:
        raise DropdeskError(
            f"The daemon of {desk} does not answer.",
            "If Ctrl-Z suspended it, type `fg` in its terminal. Otherwise end it and start it again.",
            error_type=ErrorType.BUSY,
        ) from None
    channel.settimeout(None)


@contextlib.contextmanager
def serving(desk: Path, answer: Callable[[str, dict[str, Any]], Envelope]) -> Iterator[None]:
    """Answer requests, each on a thread of its own. The caller holds the desk's lock."""
    listener, path = _listen(desk)

    def converse(channel: socket.socket) -> None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError), channel, channel.makefile("rb") as stream:
            channel.sendall(b" ")
            message = json.loads(stream.readline(MAX_REQUEST_BYTES))
            channel.sendall(json.dumps(answer(message["operation"], message["request"])).encode() + b"\n")

    def accept() -> None:
        nonlocal listener, path
        while not closing.is_set():
            try:
                threading.Thread(target=converse, args=(listener.accept()[0],), name="request", daemon=True).start()
            except (OSError, RuntimeError):  # a time-out, or no descriptor or thread to be had for the moment
                # A logout removes the runtime folder, and cleaners sweep /tmp.
                if not closing.wait(0.01) and not os.path.exists(path):
                    with contextlib.suppress(DropdeskError):
                        former, (listener, path) = listener, _listen(desk)
                        former.close()

    closing = threading.Event()
    threading.Thread(target=accept, name="control", daemon=True).start()
    try:
        yield
    finally:
        closing.set()
        path.unlink(missing_ok=True)
        listener.close()


def _listen(desk: Path) -> tuple[socket.socket, Path]:
    for path in (paths := socket_paths(desk, os.getuid())):
        listener = socket.socket(socket.AF_UNIX)
        with contextlib.suppress(OSError):
            path.parent.mkdir(mode=0o700, exist_ok=True)
            if _is_private(path.parent, os.getuid()):
                path.unlink(missing_ok=True)  # left by an owner that was killed
                listener.bind(os.fspath(path))
                listener.listen(128)
                listener.settimeout(RECHECK_SECONDS)
                return listener, path
        listener.close()
    raise DropdeskError(
        f"The control socket cannot be made in {paths[-1].parent}.",
        "Set XDG_RUNTIME_DIR to a folder with a short path that only you can open.",
    )


def _is_private(folder: Path, user: int) -> bool:
    """Another user could have made the folder in /tmp, to listen in."""
    try:
        status = folder.lstat()
    except OSError:
        return False
    return stat.S_ISDIR(status.st_mode) and status.st_uid == user and not status.st_mode & 0o077


def _users(desk: Path) -> list[int]:
    """Whose daemon may be serving. Under sudo, it is that of the desk's owner."""
    with contextlib.suppress(OSError):
        if os.getuid() == 0 and (owner := desk.stat().st_uid):
            return [0, owner]
    return [os.getuid()]
