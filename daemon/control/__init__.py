"""The server of the control socket, through which commands and Python programs reach a desk's owner."""

import contextlib
import json
import os
import socket
import threading
from pathlib import Path
from typing import Self

from ...config.errors import DropdeskError
from ...config.paths import socket_paths
from .. import operations
from ..client.socket_client import envelope_of, is_private
from ..operations.context import Context

MAX_REQUEST_BYTES = 64 * 2**20
RETRY_SECONDS = 0.01


class ControlServer:
    """Answers each request on a thread of its own. The caller holds the desk's lock."""

    def __init__(self, desk: Path, context: Context) -> None:
        self._desk, self._context = desk, context
        self._closed = threading.Event()
        self._listener, self._path = self._listen()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._closed.set()
        self._path.unlink(missing_ok=True)
        _close(self._listener)

    def restore(self) -> None:
        """Listen anew if the socket is gone: a logout removes the runtime folder, and cleaners sweep /tmp.

        Call it every few seconds.
        """
        if not (self._closed.is_set() or os.path.exists(self._path)):
            with contextlib.suppress(DropdeskError):
                former, (self._listener, self._path) = self._listener, self._listen()
                _close(former)

    def _listen(self) -> tuple[socket.socket, Path]:
        for path in (paths := socket_paths(self._desk, os.getuid())):
            with contextlib.suppress(OSError):
                path.parent.mkdir(mode=0o700, exist_ok=True)
                if is_private(path.parent, os.getuid()):
                    path.unlink(missing_ok=True)  # left by an owner that was killed
                    listener = socket.create_server(os.fspath(path), family=socket.AF_UNIX, backlog=128)
                    threading.Thread(target=self._accept, args=(listener,), name="control", daemon=True).start()
                    return listener, path
        raise DropdeskError(
            f"The control socket cannot be made in {paths[-1].parent}.",
            "Set XDG_RUNTIME_DIR to a folder with a short path that only you can open.",
        )

    def _accept(self, listener: socket.socket) -> None:
        while listener.fileno() != -1:
            try:
                threading.Thread(target=self._answer, args=(listener.accept()[0],), name="request", daemon=True).start()
            except (OSError, RuntimeError):  # closed, or no descriptor or thread to be had for the moment
                self._closed.wait(RETRY_SECONDS)

    def _answer(self, channel: socket.socket) -> None:
        with contextlib.suppress(OSError, ValueError, KeyError, TypeError), channel, channel.makefile("rb") as stream:
            channel.sendall(b" ")  # the greeting
            message = json.loads(stream.readline(MAX_REQUEST_BYTES))
            envelope = envelope_of(operations.perform, self._context, message["operation"], message["request"])
            channel.sendall(json.dumps(envelope).encode() + b"\n")


def _close(listener: socket.socket) -> None:
    with contextlib.suppress(OSError):  # on Linux, closing alone does not wake a thread that waits in `accept`
        listener.shutdown(socket.SHUT_RDWR)
    listener.close()
