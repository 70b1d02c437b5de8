"""The envelope as an HTTP response."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from ...config.errors import DropdeskError, ErrorType

STATUSES: dict[ErrorType | None, int] = {
    ErrorType.UNAUTHORIZED: 401,
    ErrorType.FORBIDDEN: 403,
    ErrorType.NOT_FOUND: 404,
    ErrorType.MISSING: 404,
    ErrorType.METHOD: 405,
    ErrorType.BUSY: 409,
    ErrorType.OVERSIZE: 413,
    ErrorType.FAULT: 500,
    ErrorType.DAMAGED: 500,
}
"""By `error_type`. Any other error is a 400."""


def as_json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # In ASCII, since a file's name need not be valid Unicode.
    return Response(json.dumps(value, separators=(",", ":"), default=str), status, headers, "application/json")


def success(result: Any) -> Response:
    return as_json({"ok": True, "result": result})


def failure(error: DropdeskError, headers: Mapping[str, str] | None = None) -> Response:
    return as_json(error.envelope(), STATUSES.get(error.error_type, 400), headers)
