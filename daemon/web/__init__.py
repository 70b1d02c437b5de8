"""The page and the HTTP API. Only the port is opened at the start; the server is loaded when someone first connects."""

import contextlib
import select
import socket
import threading

from ...config.logs import log
from ..operations.context import Context
from .keys import Keys

HOST = "127.0.0.1"
STOP_SECONDS = 1.5


class Web:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._wanted_port: int | None = None
        self._door: _Door | None = None

    @property
    def url(self) -> str | None:
        return f"{door.address}?token={door.keys.token}" if (door := self._door) else None

    def ticket_url(self) -> str | None:
        return f"{door.address}?ticket={door.keys.new_ticket()}" if (door := self._door) else None

    def follow_settings(self) -> None:
        """Open, move or close the port. Nothing that goes wrong here stops the daemon."""
        settings = self._context.stores.settings.web
        if (wanted := settings.port if settings.enabled else None) == self._wanted_port:
            return
        self.close()
        self._wanted_port = wanted
        if wanted is None:
            return
        try:
            self._door = door = _Door(self._context, Keys(self._context.stores.paths.state), _listen(wanted))
        except OSError as error:
            log.warning("page_not_served", message=f"The page cannot be served: {error.strerror}.")
            return
        moved = f"Port {wanted} is taken, so the page is at " if wanted and door.port != wanted else ""
        log.info("page_served", message=f"{moved}{door.address} (`dropdesk page` opens it)", port=door.port)

    def close(self) -> None:
        door, self._door = self._door, None
        if door:
            door.close()


class _Door:
    def __init__(self, context: Context, keys: Keys, listener: socket.socket) -> None:
        self._context, self.keys, self._listener = context, keys, listener
        self.port = listener.getsockname()[1]
        self.address = f"http://{HOST}:{self.port}/"
        self._closing, self._signal = socket.socketpair()
        self._thread = threading.Thread(target=self._serve, name="web", daemon=True)
        self._thread.start()

    def close(self) -> None:
        self._signal.close()
        self._thread.join(STOP_SECONDS)

    def _serve(self) -> None:
        with self._listener, self._closing:
            waiting = select.poll()
            for each in (self._listener, self._closing):
                waiting.register(each, select.POLLIN)
            if self._closing.fileno() in dict(waiting.poll()):
                return
            try:
                from .server import serve

                serve(self._context, self.keys, self._listener, self._closing)
            except Exception:
                log.error("page_failed", exc_info=True)


def _listen(port: int) -> socket.socket:
    with contextlib.suppress(OSError):
        return socket.create_server((HOST, port), backlog=256)
    return socket.create_server((HOST, 0), backlog=256)
