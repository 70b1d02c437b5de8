"""What every request passes before any route sees it, and the headers that every response gets."""

import base64
import hashlib
import re

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...config.errors import DropdeskError, ErrorType
from .credentials import Credentials
from .responses import failure

COOKIE_SECONDS = 90 * 24 * 3600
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
# It carries its own style, since whoever sees it may fetch nothing.
_STYLE = "body{max-width:32em;margin:20vh auto;padding:0 1em;font:1.1rem/1.5 system-ui,sans-serif}h1{font-size:1.5rem}"
_SIGN_IN = f"""<!doctype html><html lang="en"><meta charset="utf-8"><title>Sign in to dropdesk</title>
<meta name="viewport" content="width=device-width, initial-scale=1"><meta name="color-scheme" content="light dark">
<style>{_STYLE}</style><h1>This browser is not signed in</h1>
<p>Run <kbd>dropdesk page</kbd> in a terminal, or open the address that <kbd>dropdesk page --print</kbd> gives.</p>"""


class Guard:
    def __init__(self, app: ASGIApp, credentials: Credentials) -> None:
        self._app, self._credentials = app, credentials
        attributes = f"Path=/; Max-Age={COOKIE_SECONDS}; HttpOnly; SameSite=Strict"
        self._set_cookie = f"{credentials.cookie_name}={credentials.cookie}; {attributes}"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = Request(scope)
        refusal = _refuse_foreign(request)
        signs_in = not refusal and self._signs_in(request)
        if not (refusal or signs_in or self._is_signed_in(request)):
            refusal = _unauthorized(request)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                if signs_in:
                    headers.append("Set-Cookie", self._set_cookie)
            await send(message)

        await (refusal or self._app)(scope, receive, send_with_headers)

    def _signs_in(self, request: Request) -> bool:
        """The page is served at once and takes the secret out of its address. A redirect would lose a strict cookie."""
        token, ticket = (request.query_params.get(name, "") for name in ("token", "ticket"))
        is_page = (request.method, request.scope["path"]) == ("GET", "/")
        return is_page and (self._credentials.is_token(token) or self._credentials.redeem(ticket))

    def _is_signed_in(self, request: Request) -> bool:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme:
            return scheme.lower() == "bearer" and self._credentials.is_token(token.strip())
        # A page on another port of this machine is the same site, so SameSite alone would let it use the cookie.
        is_own = request.headers.get("sec-fetch-site", "none") in ("same-origin", "none")
        return is_own and self._credentials.is_cookie(request.cookies.get(self._credentials.cookie_name, ""))


def _refuse_foreign(request: Request) -> Response | None:
    if not (host := _HOST.fullmatch(request.headers.get("host", ""))):
        message = "The Host header must be 127.0.0.1 or localhost."
        return failure(DropdeskError(message, "Use http://127.0.0.1 and the port.", error_type=ErrorType.FORBIDDEN))
    own = {f"http://{name}{host['port'] or ''}" for name in ("127.0.0.1", "localhost")}
    if not own.issuperset(request.headers.getlist("origin")):
        message = "Requests from other web pages are refused."
        return failure(DropdeskError(message, "Send no Origin header from a script.", error_type=ErrorType.FORBIDDEN))
    return None


def _unauthorized(request: Request) -> Response:
    challenge = {"WWW-Authenticate": "Bearer"}
    if request.scope["path"] == "/" and "text/html" in request.headers.get("accept", ""):
        digest = base64.b64encode(hashlib.sha256(_STYLE.encode()).digest()).decode()
        policy = f"default-src 'none'; style-src 'sha256-{digest}'; frame-ancestors 'none'"
        return HTMLResponse(_SIGN_IN, 401, challenge | {"Content-Security-Policy": policy})
    hint = "Send `Authorization: Bearer <token>`, with the text of the desk's AppData/token."
    hints = (hint, "For a browser, run `dropdesk page`.")
    error = DropdeskError("The token is missing or wrong.", *hints, error_type=ErrorType.UNAUTHORIZED)
    return failure(error, challenge)
