"""The client of the control socket, on which a desk's owner answers requests: one JSON line in, one envelope out.

Every command imports this, so it uses the standard library alone.
"""

import contextlib
import json
import os
import socket
import stat
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ...config.errors import DropdeskError, ErrorType
from ...config.paths import socket_paths

Envelope = dict[str, Any]
GREETING_SECONDS = 15
"""A reply may take any time, but the owner greets at once."""


def envelope_of(work: Callable[..., Any], /, *arguments: Any, **options: Any) -> Envelope:
    """Its result or its refusal."""
    try:
        return {"ok": True, "result": work(*arguments, **options)}
    except DropdeskError as error:
        return error.envelope()


def ask_owner(desk: Path, operation: str, request: dict[str, Any]) -> Envelope | None:
    """The owner's reply, or None if there is no owner or it ended before it replied."""
    line = json.dumps({"operation": operation, "request": request}, default=str).encode() + b"\n"
    for user, path in ((uid, place) for uid in _users(desk) for place in socket_paths(desk, uid)):
        if is_private(path.parent, user):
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


def is_private(folder: Path, user: int) -> bool:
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
