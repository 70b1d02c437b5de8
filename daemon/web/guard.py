"""What every request passes before any route sees it, and the headers that every response gets."""

import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...config.errors import DropdeskError, ErrorType
from .credentials import Credentials
from .responses import failure

_OPEN = re.compile(r"/|/page/.*|/api/sign_in")
"""The page's own files, which hold nothing of the desk, and the route that takes a code."""
# Any port, since a tunnel may bring the page to another. It is the name that a rebinding attack cannot have.
_HOST = re.compile(r"(?:127\.0\.0\.1|localhost)(?P<port>:\d{1,5})?", re.I)
_HEADERS = {
    "Content-Security-Policy": "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "font-src 'self'; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'; trusted-types 'none'",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    def __init__(self, app: ASGIApp, credentials: Credentials) -> None:
        self._app, self._credentials = app, credentials

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = _refuse_foreign(request) or self._refuse_stranger(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_headers)

    def _refuse_stranger(self, request: Request) -> Response | None:
        scheme, _, bearer = request.headers.get("authorization", "").partition(" ")
        is_admitted = scheme.lower() == "bearer" and self._credentials.admits(bearer.strip())
        request.state.from_page = is_admitted and self._credentials.is_key(bearer.strip())
        if is_admitted or _OPEN.fullmatch(request.scope["path"]):
            return None
        hint = "Send `Authorization: Bearer <token>`, with the text of the desk's AppData/token."
        hints = (hint, "For a browser, run `dropdesk page`.")
        error = DropdeskError("The token is missing or wrong.", *hints, error_type=ErrorType.UNAUTHORIZED)
        return failure(error, {"WWW-Authenticate": "Bearer"})


def _refuse_foreign(request: Request) -> Response | None:
    if not (host := _HOST.fullmatch(request.headers.get("host", ""))):
        message = "The Host header must be 127.0.0.1 or localhost."
        return failure(DropdeskError(message, "Use http://127.0.0.1 and the port.", error_type=ErrorType.FORBIDDEN))
    own = {f"http://{name}{host['port'] or ''}" for name in ("127.0.0.1", "localhost")}
    if not own.issuperset(request.headers.getlist("origin")):
        message = "Requests from other web pages are refused."
        return failure(DropdeskError(message, "Send no Origin header from a script.", error_type=ErrorType.FORBIDDEN))
    return None
