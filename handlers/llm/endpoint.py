"""A small client for an OpenAI-compatible chat endpoint, such as Ollama's or llama.cpp's. None is set by default."""

import contextlib
import http.client
import json
import re
import socket
import threading
from collections.abc import Callable
from functools import partial
from urllib.parse import urlsplit

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Endpoint

MAX_REPLY_BYTES = 2**20
_SUSPECTS = {400: "`endpoint.model`", 401: "`endpoint.api_key`", 403: "`endpoint.api_key`"}

Complete = Callable[[str, str], str]
"""From instructions and material to the model's reply. Any failure is a `DropdeskError` that quotes neither."""


def completer(endpoint: Endpoint) -> Complete | None:
    return partial(complete, endpoint) if endpoint.url else None


def complete(endpoint: Endpoint, instructions: str, material: str, max_tokens: int = 1000) -> str:
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    request = {"model": endpoint.model, "messages": messages, "temperature": 0, "max_tokens": max_tokens}
    status, body = _post(endpoint, json.dumps(request).encode())
    if status != 200:
        suspects = _SUSPECTS.get(status, "`endpoint.url` and `endpoint.model`")
        raise _failure(f"answered with HTTP status {status}; check {suspects}")
    try:
        reply = json.loads(body)["choices"][0]["message"]["content"]
        # Reasoning models put their notes first. JSON can spell half a surrogate pair, which no file can hold.
        return re.sub(r"(?s)^\s*<think>.*?(</think>|\Z)|[\ud800-\udfff]", "", reply).strip()
    except (ValueError, LookupError, TypeError, RecursionError):
        raise _failure("sent something other than a chat completion; check `endpoint.url`") from None


def _post(endpoint: Endpoint, body: bytes) -> tuple[int, bytes]:
    """No proxy and no redirect: the user's text goes to the address that they set, and to no other."""
    headers = {"Content-Type": "application/json"}
    if key := endpoint.api_key.get_secret_value():
        headers["Authorization"] = f"Bearer {key}"
    late = threading.Event()
    try:
        address = urlsplit(endpoint.url)
        kind = http.client.HTTPSConnection if address.scheme == "https" else http.client.HTTPConnection
        path = address.path.rstrip("/").removesuffix("/chat/completions") or "/v1"
        with contextlib.closing(kind(address.hostname or "", address.port, timeout=endpoint.timeout_seconds)) as link:
            link.connect()
            # The socket's own timeout starts afresh with each byte, so a trickle could go on for ever.
            timer = threading.Timer(endpoint.timeout_seconds, _cut_off, (link.sock, late))
            timer.daemon = True
            timer.start()
            try:
                link.request("POST", f"{path}/chat/completions?{address.query}".rstrip("?"), body, headers)
                response = link.getresponse()
                content = response.read(MAX_REPLY_BYTES)
            finally:
                timer.cancel()
        if not late.is_set():
            return response.status, content
    except (OSError, http.client.HTTPException, ValueError) as error:
        if not (late.is_set() or isinstance(error, TimeoutError)):
            cause = getattr(error, "strerror", None) or type(error).__name__
            raise _failure(f"could not be reached ({cause}); check `endpoint.url`") from None
    raise _failure(f"did not answer within {endpoint.timeout_seconds:g} s (`endpoint.timeout_seconds`)")


def _cut_off(channel: socket.socket, late: threading.Event) -> None:
    late.set()
    with contextlib.suppress(OSError):
        channel.shutdown(socket.SHUT_RDWR)


def _failure(what: str) -> DropdeskError:
    return DropdeskError(f"The language model's endpoint {what}.", error_type=ErrorType.ENDPOINT)
