"""Run the application under uvicorn, on this thread, until a socket is closed."""

import asyncio
import logging
import socket

import uvicorn
from uvicorn.protocols.http.h11_impl import H11Protocol

from ..operations.context import Context
from .app import application
from .credentials import Credentials
from .events import Events

MAX_CONNECTIONS = 128
MAX_HEADER_BYTES = 64 * 1024
SILENT_SECONDS = 30


class _Connection(H11Protocol):
    """Any user of the machine can connect, and must not be able to use up the daemon's file descriptors."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # pyright: ignore[reportIncompatibleMethodOverride]
        super().connection_made(transport)
        if len(self.connections) > MAX_CONNECTIONS:
            transport.close()
        else:
            self.loop.call_later(SILENT_SECONDS, lambda: self.cycle or transport.close())


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config, closing: socket.socket, events: Events) -> None:
        super().__init__(config)
        self._closing, self._events = closing, events

    async def main_loop(self) -> None:
        """The inherited one wakes ten times a second to see whether it should stop."""
        self._closing.setblocking(False)
        await asyncio.get_running_loop().sock_recv(self._closing, 1)
        self._events.end()


def serve(context: Context, credentials: Credentials, listener: socket.socket, closing: socket.socket) -> None:
    # Its warnings are about what clients sent, so anyone on the machine could fill the log with them.
    logging.getLogger("uvicorn").setLevel(logging.CRITICAL)
    events = Events()
    config = uvicorn.Config(
        application(context, credentials, events),
        loop="asyncio",
        http=_Connection,
        ws="none",
        lifespan="off",
        log_config=None,
        access_log=False,  # which would hold codes
        proxy_headers=False,
        server_header=False,
        date_header=False,
        h11_max_incomplete_event_size=MAX_HEADER_BYTES,
        timeout_keep_alive=SILENT_SECONDS,
        timeout_graceful_shutdown=1,
    )
    _Server(config, closing, events).run([listener])
