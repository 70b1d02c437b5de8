"""The routes: operations, the event stream, files in and out, and the page."""

import contextlib
import json
import math
import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn, TypeVar, get_args
from urllib.parse import parse_qsl

from anyio import CapacityLimiter
from anyio.to_thread import run_sync
from starlette.applications import Starlette
from starlette.background import BackgroundTask
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Scope

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line, valid_name
from .. import operations
from ..operations.access.downloads import open_download
from ..operations.access.offers import is_path
from ..operations.context import Context
from ..operations.filing.changes import IfTaken
from ..operations.filing.uploads import Upload
from .credentials import Credentials
from .events import Events
from .guard import Guard
from .openapi import document
from .responses import as_json, error_response, success

T = TypeVar("T")
MAX_REQUEST_BYTES = 16 * 2**20
MAX_THREADS = 16
"""Each holds a database connection."""
# Whatever a document holds, the browser is to save it and not to run it. Only <img> may show a drawing.
_DOWNLOAD_HEADERS = {"Content-Security-Policy": "default-src 'none'; style-src 'unsafe-inline'; sandbox"}


def application(context: Context, credentials: Credentials, events: Events) -> ASGIApp:
    api = _Api(context)
    # Some installers link a package's files into place.
    page = StaticFiles(directory=Path(__file__).with_name("page"), html=True, follow_symlink=True)
    fonts = _Fonts(packages=[("font_source_sans_pro", "files")], follow_symlink=True)  # the letters' typeface
    routes = [
        Route("/api/events", partial(_events, events), methods=["GET"]),
        Route("/api/sign_in", partial(_sign_in, credentials), methods=["POST"]),
        Route("/api/download", api.download, methods=["GET"]),
        Route("/api/upload", api.upload, methods=["POST"]),
        Route("/api/{operation}", api.perform, methods=["POST"]),
        Route("/openapi.json", api.describe, methods=["GET"]),
        Route("/", page, methods=["GET"]),
        Mount("/page/fonts", fonts),
        Mount("/page", page),
    ]
    errors = (DropdeskError, HTTPException, ClientDisconnect, Exception)
    app = Starlette(routes=routes, exception_handlers=dict.fromkeys(errors, error_response))
    app.router.redirect_slashes = False
    return Guard(app, credentials)


class _Fonts(StaticFiles):
    async def get_response(self, path: str, scope: Scope) -> Response:
        response = await super().get_response(path, scope)
        response.headers["Cache-Control"] = "private, max-age=604800"
        return response


class _Api:
    def __init__(self, context: Context) -> None:
        self._context = context
        self._threads = CapacityLimiter(MAX_THREADS)

    async def perform(self, request: Request) -> Response:
        name, body = request.path_params["operation"], await _body(request)
        if name not in operations.OPERATIONS:
            message = f"There is no operation `{one_line(name[:80])}`."
            raise DropdeskError(message, "/openapi.json lists them.", error_type=ErrorType.NOT_FOUND)

        def reply() -> Response:
            on_behalf = {"operation": name, "request": _parsed(body), "from_page": request.state.from_page}
            return success(operations.perform(self._context, "on_behalf", on_behalf))

        return await self._in_thread(name, reply)

    async def describe(self, request: Request) -> Response:
        return as_json(await self._in_thread("openapi", document))

    async def download(self, request: Request) -> Response:
        stores = self._context.stores
        path = stores.paths.root / _path_in(request)
        if not (stream := await self._in_thread("download", open_download, stores, path)):
            message = f"{valid_name(path)[:500]} is not a file that this desk tracks or has written."
            raise DropdeskError(message, "It may have been moved or removed.", error_type=ErrorType.NOT_FOUND)
        media_type = "image/svg+xml" if path.suffix == ".svg" else "application/octet-stream"
        opened, closing = f"/dev/fd/{stream.fileno()}", BackgroundTask(stream.close)
        return FileResponse(opened, 200, _DOWNLOAD_HEADERS, media_type, closing, valid_name(path.name))

    async def upload(self, request: Request) -> Response:
        modified, if_taken = _time_in(request), request.query_params.get("if_taken", "keep_both")
        if if_taken not in get_args(IfTaken):
            hint = f"It is one of {', '.join(get_args(IfTaken))}."
            raise DropdeskError("`if_taken` is not understood.", hint, error_type=ErrorType.REQUEST)
        instead_of = _path_in(request, "instead_of") if "instead_of" in request.query_params else ""
        upload = await self._in_thread("upload", Upload, self._context, _path_in(request), if_taken, instead_of)
        try:
            upload.check_size(int(request.headers.get("content-length", 0)))
            async for part in request.stream():
                await self._in_thread("upload", upload.write, part)
            return success((await self._in_thread("upload", upload.finish, modified)).model_dump())
        finally:
            upload.close()

    async def _in_thread(self, name: str, work: Callable[..., T], *arguments: Any) -> T:
        """For work that may wait for the disk, the database or the model. A stop does not wait for it."""
        explained = operations.explained(self._context, name)(work)
        return await run_sync(explained, *arguments, abandon_on_cancel=True, limiter=self._threads)


async def _sign_in(credentials: Credentials, request: Request) -> Response:
    """For the page alone. The code is in the query, so that no stranger's body is read."""
    if not (key := credentials.redeem(request.query_params.get("code", ""))):
        message = "This address has been used, or is more than two minutes old."
        raise DropdeskError(message, "Run `dropdesk page` for a new one.", error_type=ErrorType.UNAUTHORIZED)
    return success({"key": key})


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


def _path_in(request: Request, key: str = "path") -> str:
    """Starlette's own reading would replace the bytes of a name that is not UTF-8."""
    query = dict(parse_qsl(os.fsdecode(request.scope["query_string"]), errors="surrogateescape"))
    if not (name := query.get(key)) or not is_path(name) or len(name) > 4096 or not Path(name).name:
        raise DropdeskError(f"`{key}` must name a file.", f"Add ?{key}=… to the address.", error_type=ErrorType.REQUEST)
    return name


def _time_in(request: Request) -> float:
    with contextlib.suppress(ValueError):
        if 0 <= (seconds := float(request.query_params.get("modified", 0))) < math.inf:
            return seconds
    raise DropdeskError("`modified` must be a time in epoch seconds.", "Or leave it out.", error_type=ErrorType.REQUEST)
