"""The routes: operations, the event stream, files in and out, and the page."""

import json
import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar
from urllib.parse import parse_qsl

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line, valid_name
from ...config.logs import log
from .. import operations
from ..operations.access.offers import is_path
from ..operations.context import Context
from .assets import asset
from .events import Events
from .guard import Guard
from .keys import Keys
from .replies import as_json, failure, success
from .threads import Threads

T = TypeVar("T")
MAX_REQUEST_BYTES = 16 * 2**20
# Whatever a document holds, the browser is to save it and not to run it. Only <img> may show a drawing.
_DOWNLOAD_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def application(context: Context, keys: Keys, events: Events) -> ASGIApp:
    api = _Api(context)
    routes = [
        Route("/api/events", partial(_events, events), methods=["GET"]),
        Route("/api/download", api.download, methods=["GET"]),
        Route("/api/upload", api.upload, methods=["POST"]),
        Route("/api/{operation}", api.perform, methods=["POST"]),
        Route("/openapi.json", api.describe, methods=["GET"]),
        Route("/", asset, methods=["GET"]),
        Route("/page/{name:path}", asset, methods=["GET"]),
    ]
    errors = (DropdeskError, HTTPException, ClientDisconnect, Exception)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, _explain))
    app.router.redirect_slashes = False
    return Guard(app, keys)


class _Api:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._threads = Threads()

    async def perform(self, request: Request) -> Response:
        name, body = request.path_params["operation"], await _body(request)
        if name not in operations.OPERATIONS:
            message = f"There is no operation `{one_line(name[:80])}`."
            raise DropdeskError(message, "/openapi.json lists them.", error_type=ErrorType.NOT_FOUND)

        def reply() -> Response:
            on_behalf = {"operation": name, "request": _parsed(body)}
            return success(operations.perform(self._context, "on_behalf", on_behalf))

        return await self._aside(name, reply)

    async def describe(self, request: Request) -> Response:
        from .openapi import document

        return as_json(await self._aside("openapi", document))

    async def download(self, request: Request) -> Response:
        from ..operations.access.downloads import is_downloadable

        stores = self._context.stores
        path = stores.paths.root / _path_in(request)
        if not await self._aside("download", is_downloadable, stores, path):
            message = f"{valid_name(path)[:500]} is not a file that this desk tracks or has written."
            raise DropdeskError(message, "It may have been moved or removed.", error_type=ErrorType.NOT_FOUND)
        await self._aside("download", lambda: path.open("rb").close())  # while an error can still be sent
        media_type = "image/svg+xml" if path.suffix == ".svg" else "application/octet-stream"
        return FileResponse(path, headers=_DOWNLOAD_HEADERS, media_type=media_type, filename=valid_name(path.name))

    async def upload(self, request: Request) -> Response:
        from ..operations.access.uploads import Upload

        modified = _time_in(request)
        upload = await self._aside("upload", Upload, self._context.stores, _path_in(request))
        try:
            upload.check_size(int(request.headers.get("content-length", 0)))
            async for part in request.stream():
                await self._aside("upload", upload.write, part)
            return success(await self._aside("upload", upload.finish, modified))
        finally:
            upload.close()

    async def _aside(self, name: str, work: Callable[..., T], *arguments: Any) -> T:
        """On a thread, since it may wait for the disk, the database or the model."""

        def explained() -> T:
            with operations.explained(self._context, name):
                return work(*arguments)

        return await self._threads.run(explained)


async def _events(events: Events, request: Request) -> Response:
    if request.method == "HEAD":
        return Response(media_type="text/event-stream")
    return StreamingResponse(events.stream(), media_type="text/event-stream")


async def _body(request: Request) -> bytes:
    def check(size: int) -> None:
        if size > MAX_REQUEST_BYTES:
            message = f"The request is over the limit of {MAX_REQUEST_BYTES >> 20} MB."
            raise DropdeskError(message, "Send less at a time. Files go to /api/upload.", error_type=ErrorType.OVERSIZE)

    check(int(request.headers.get("content-length", 0)))
    body = bytearray()
    async for part in request.stream():
        check(len(body) + len(part))
        body += part
    return bytes(body)


def _parsed(body: bytes) -> dict[str, Any]:
    """Whatever its Content-Type, so that a bare `curl -d` works. The guard has dealt with forms on other sites."""

    def refuse(cause: object) -> NoReturn:
        hint = 'Send an object in UTF-8, such as {"query": "rent"}.'
        raise DropdeskError(f"The request is not a JSON object: {cause}.", hint, error_type=ErrorType.REQUEST) from None

    try:
        fields = json.loads(body, parse_constant=lambda word: refuse(f"it holds {word}")) if body.strip() else {}
    except UnicodeError:
        refuse("it is not in UTF-8")
    except RecursionError:
        refuse("it is nested too deeply")
    except ValueError as error:
        refuse(error)
    return fields if isinstance(fields, dict) else refuse("it does not begin with {")


def _path_in(request: Request) -> str:
    """Starlette's own reading would replace the bytes of a name that is not UTF-8."""
    query = dict(parse_qsl(os.fsdecode(request.scope["query_string"]), errors="surrogateescape"))
    if not (name := query.get("path")) or not is_path(name) or len(name) > 4096 or not Path(name).name:
        raise DropdeskError("`path` must name a file.", "Add ?path=… to the address.", error_type=ErrorType.REQUEST)
    return name


def _time_in(request: Request) -> float | None:
    try:
        if 0 <= (seconds := float(request.query_params.get("modified", 0))) < math.inf:
            return seconds
    except ValueError:
        pass
    raise DropdeskError("`modified` must be a time in epoch seconds.", "Or leave it out.", error_type=ErrorType.REQUEST)


async def _explain(request: Request, error: Exception) -> Response:
    if isinstance(error, DropdeskError):
        return failure(error)
    if isinstance(error, ClientDisconnect):
        return failure(DropdeskError("The request was broken off.", error_type=ErrorType.REQUEST))
    if not isinstance(error, HTTPException):
        log.error("operation_failed", operation="http", exc_info=error)
        return failure(
            DropdeskError("dropdesk met a fault.", "`dropdesk logs` has the details.", error_type=ErrorType.FAULT)
        )
    hint = "/openapi.json lists the routes."
    if error.status_code == 405:
        message = f"This route does not take {request.method[:20]}."
        return failure(DropdeskError(message, hint, error_type=ErrorType.METHOD), error.headers)
    return failure(DropdeskError("There is no such route.", hint, error_type=ErrorType.NOT_FOUND))
