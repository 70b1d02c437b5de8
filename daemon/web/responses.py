"""The envelope as an HTTP response."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from ...config.errors import DropdeskError, ErrorType
from ...config.logs import log

STATUSES: dict[ErrorType | None, int] = {
    ErrorType.UNAUTHORIZED: 401,
    ErrorType.FORBIDDEN: 403,
    ErrorType.NOT_FOUND: 404,
    ErrorType.MISSING: 404,
    ErrorType.METHOD: 405,
    ErrorType.CHANGED: 409,
    ErrorType.BUSY: 409,
    ErrorType.EXISTS: 409,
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


async def error_response(request: Request, error: Exception) -> Response:
    if isinstance(error, DropdeskError):
        return failure(error)
    if isinstance(error, ClientDisconnect):
        return failure(DropdeskError("The request was broken off.", error_type=ErrorType.REQUEST))
    if not isinstance(error, HTTPException):
        log.error("operation_failed", operation="http", exc_info=error)
        hint = "`dropdesk logs` has the details."
        return failure(DropdeskError("dropdesk met a fault.", hint, error_type=ErrorType.FAULT))
    hint = "/openapi.json lists the routes."
    if error.status_code == 405:
        message = f"This route does not take {request.method[:20]}."
        return failure(DropdeskError(message, hint, error_type=ErrorType.METHOD), error.headers)
    return failure(DropdeskError("There is no such route.", hint, error_type=ErrorType.NOT_FOUND))
