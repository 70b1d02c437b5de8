"""The page and the HTTP API. Only the port is opened at the start; the server is loaded when someone first connects."""

import contextlib
import select
import socket
import threading

from ...config.logs import log
from ..operations.context import Context
from .credentials import Credentials

HOST = "127.0.0.1"
STOP_SECONDS = 1.5


class Web:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._wanted_port: int | None = None
        self._server: _ServerThread | None = None

    def sign_in_url(self) -> str | None:
        return f"{server.address}?code={server.credentials.new_code()}" if (server := self._server) else None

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
            self._server = server = _ServerThread(self._context, wanted)
        except OSError as error:
            log.warning("page_not_served", message=f"The page cannot be served: {error.strerror}.")
            return
        moved = f"Port {wanted} is taken, so the page is at " if wanted and server.port != wanted else ""
        log.info("page_served", message=f"{moved}{server.address} (`dropdesk page` opens it)", port=server.port)

    def close(self) -> None:
        server, self._server = self._server, None
        if server:
            server.close()


class _ServerThread:
    def __init__(self, context: Context, port: int) -> None:
        self._context, self._listener = context, _listen(port)
        self.port = self._listener.getsockname()[1]
        self.credentials = Credentials(context.stores.paths.state)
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

                serve(self._context, self.credentials, self._listener, self._closing)
            except Exception:
                log.error("page_failed", exc_info=True)


def _listen(port: int) -> socket.socket:
    with contextlib.suppress(OSError):
        return socket.create_server((HOST, port), backlog=256)
    return socket.create_server((HOST, 0), backlog=256)
