"""The end of the log."""

from contextlib import closing
from typing import Any, Literal

from pydantic import Field

from ...config.log_reading import LogReader
from .context import Context, Request, Result


class LogsRequest(Request):
    lines: int = Field(50, ge=1, le=5000)
    level: Literal["debug", "info", "warning", "error"] = "debug"
    """Only events at least this important."""
    path: str = ""
    """Only events whose path holds this."""


class Logs(Result):
    items: list[dict[str, Any]]
    """The oldest first."""


def logs(context: Context, request: LogsRequest) -> Logs:
    """The latest events in the log."""
    with closing(LogReader(context.stores.paths.log, request.level, request.path)) as reader:
        return Logs(items=reader.latest(request.lines))
