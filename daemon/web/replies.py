"""The envelope as an HTTP response."""

import json
from collections.abc import Mapping
from typing import Any

from starlette.responses import Response

from ...config.errors import DropdeskError

STATUSES = {
    "unauthorized": 401,
    "forbidden": 403,
    "not_found": 404,
    "missing": 404,
    "method": 405,
    "busy": 409,
    "oversize": 413,
    "fault": 500,
    "damaged": 500,
}
"""By `error_type`. Any other error is a 400."""


def as_json(value: Any, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    # In ASCII, since a file's name need not be valid Unicode.
    return Response(json.dumps(value, separators=(",", ":"), default=str), status, headers, "application/json")


def success(result: Any) -> Response:
    return as_json({"ok": True, "result": result})


def failure(error: DropdeskError, headers: Mapping[str, str] | None = None) -> Response:
    return as_json(error.envelope(), STATUSES.get(error.error_type or "", 400), headers)
