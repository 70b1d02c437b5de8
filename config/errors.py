"""Errors that are meant for the user's eyes."""

from typing import Any

NO_RESTART_STATUS = 78
"""The daemon's exit status, under a service manager, for a fault that starting again cannot mend."""


class DropdeskError(Exception):
    """Something that the user can act on: what went wrong, and what to try."""

    def __init__(self, message: str, *hints: str, error_type: str | None = None) -> None:
        super().__init__(message)
        self.message = message
        self.hints = list(hints)
        self.error_type = error_type

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.message, *self.hints), {"error_type": self.error_type}

    def envelope(self) -> dict[str, Any]:
        reply: dict[str, Any] = {"ok": False, "error": self.message, "hints": self.hints}
        if self.error_type:
            reply["error_type"] = self.error_type
        return reply


class SettingsError(DropdeskError):
    """A key or value that dropdesk cannot use. Starting again will not help until it is mended."""


class Stopping(Exception):
    """The daemon is shutting down, so the work in hand is dropped. The next start takes it up."""
