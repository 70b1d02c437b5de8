"""Errors that are meant for the user's eyes."""

from enum import StrEnum, auto
from typing import Any

NO_RESTART_STATUS = 78
"""The daemon's exit status, under a service manager, for a fault that starting again cannot mend."""


class ErrorType(StrEnum):
    """What programs see as `error_type`, or as a file's `error.type`: the name in lower case."""

    # Why a file failed
    PARSE_ERROR = auto()
    NO_TEXT = auto()
    OVERSIZE = auto()
    ENCRYPTED = auto()
    UNSUPPORTED = auto()
    TIMEOUT = auto()
    CRASHED = auto()
    UNREADABLE = auto()
    UNAVAILABLE = auto()
    MODEL = auto()
    INTERNAL = auto()
    NOT_A_CV = auto()
    NOT_A_POSTING = auto()
    MISPLACED = auto()
    LINK = auto()
    SCAN = auto()

    # Why a request was refused
    REQUEST = auto()
    INVALID = auto()
    FORM = auto()
    NOT_FOUND = auto()
    MISSING = auto()
    EXISTS = auto()
    UNAUTHORIZED = auto()
    FORBIDDEN = auto()
    METHOD = auto()
    IGNORED = auto()
    DERIVED = auto()
    FROZEN = auto()
    CHANGED = auto()
    CYCLE = auto()
    REGRESSION = auto()
    ENDPOINT = auto()
    BUSY = auto()

    # Why dropdesk cannot go on
    DAMAGED = auto()
    NEWER = auto()
    MOVED = auto()
    INTERRUPTED = auto()
    FAULT = auto()


class DropdeskError(Exception):
    """Something that the user can act on: what went wrong, and what to try."""

    def __init__(self, message: str, *hints: str, error_type: ErrorType | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hints = list(hints)
        self.error_type = error_type

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, *self.hints), {"error_type": self.error_type}

    def envelope(self) -> dict[str, Any]:
        reply: dict[str, Any] = {"ok": False, "error": self.message, "hints": self.hints}
        if self.error_type:
            reply["error_type"] = str(self.error_type)
        return reply


class SettingsError(DropdeskError):
    """A key or value that dropdesk cannot use. Starting again will not help until it is mended."""


class Stopping(Exception):
    """The daemon is shutting down, so the work in hand is dropped. The next start takes it up."""
