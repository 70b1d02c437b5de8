"""The event stream. It is fed from the log, so that both say the same, in the order of the commits."""

import asyncio
import contextlib
import json
from collections import deque
from collections.abc import AsyncIterator
from typing import Any

from ...config import logs

STREAMED = (
    *("transition", "moved", "removed", "product_built", "product_failed"),
    *("phase_ended", "run_completed", "run_failed", "ready", "settings_reloaded", "preparing_model"),
)
_FIELDS = (
    *("event", "timestamp", "path", "was", "correlation_id", "from", "to"),
    *("handler", "duration_ms", "error_type", "error", "product", "run", "phase", "status"),
)
MAX_WAITING = 5000
"""A client that falls further behind is told that it has missed some."""
GATHER_SECONDS = 0.05
PING_SECONDS = 25


class _Listener:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()
        self.waiting: deque[dict[str, Any]] = deque()
        self.woken = asyncio.Event()
        self.missed = False
        self.asleep = True

    def __call__(self, event: dict[str, Any]) -> None:
        """On whichever thread logs, perhaps within the database's lock, so it does next to nothing."""
        if event["event"] not in STREAMED:
            return
        if len(self.waiting) >= MAX_WAITING:
            self.missed = True
            return
        self.waiting.append({key: event[key] for key in _FIELDS if key in event})
        if self.asleep and not self._loop.is_closed():
            self.asleep = False
            self._loop.call_soon_threadsafe(self.woken.set)

    def take(self) -> str:
        self.woken.clear()
        self.asleep = True
        events = [self.waiting.popleft() for _ in range(len(self.waiting))]
        if self.missed:
            self.missed = False
            events.append({"event": "missed"})
        return "".join(f"event: {event['event']}\ndata: {json.dumps(event, default=str)}\n\n" for event in events)


class Events:
    def __init__(self) -> None:
        self._listeners: set[_Listener] = set()
        self._ended = False

    async def stream(self) -> AsyncIterator[str]:
        listener = _Listener()
        self._listeners.add(listener)
        logs.listeners.append(listener)
        try:
            yield "retry: 1000\n\n"
            while not self._ended:
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(listener.woken.wait(), PING_SECONDS)
                    await asyncio.sleep(GATHER_SECONDS)
                yield listener.take() or ": still here\n\n"
        finally:
            logs.listeners.remove(listener)
            self._listeners.discard(listener)

    def end(self) -> None:
        self._ended = True
        for listener in self._listeners:
            listener.woken.set()
