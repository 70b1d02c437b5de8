"""A model that few requests need, and that is therefore loaded on demand."""

import threading
import time
from collections.abc import Callable
from pathlib import Path
from typing import Generic, Protocol, TypeVar

from ...config.errors import DropdeskError, ErrorType
from ...config.logs import log
from ...config.settings import Model, Settings

RETRY_SECONDS = 600
"""After a failure to get the model. Without a network, each try would hold up a request for seconds."""


class _Closable(Protocol):
    def close(self) -> None: ...


M = TypeVar("M", bound=_Closable)


class LazyModel(Generic[M]):
    def __init__(self, load: Callable[[Settings, Path], M], desk: Path) -> None:
        self._load, self._desk = load, desk
        self._lock = threading.Lock()
        self._settings: Model | None = None
        self._model: M | None = None
        self._error: DropdeskError | None = None
        self._retry_at = self._used_at = 0.0

    def get(self, settings: Settings) -> M:
        """Raises a `DropdeskError` that says why, if the model is not to be had."""
        with self._lock:
            if settings.model != self._settings:
                self._unload()
                self._settings, self._error = settings.model, None
            if self._error and time.monotonic() < self._retry_at:
                raise self._error.with_traceback(None)
            try:
                self._model = self._model or self._load(settings, self._desk)
            except (DropdeskError, OSError) as error:
                log.warning("model_unavailable", message=str(error))
                self._error = (
                    error
                    if isinstance(error, DropdeskError)
                    else DropdeskError(f"{error}.", error_type=ErrorType.MODEL)
                )
                self._retry_at = time.monotonic() + RETRY_SECONDS
                raise self._error from None
            self._used_at = time.monotonic()
            return self._model

    def release_idle(self, idle_seconds: float) -> None:
        """Free the model if it has not been used for so long."""
        if self._lock.acquire(blocking=False):
            try:
                if time.monotonic() - self._used_at >= idle_seconds:
                    self._unload()
            finally:
                self._lock.release()

    def _unload(self) -> None:
        if self._model:
            self._model.close()
        self._model = None
