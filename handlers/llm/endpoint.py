"""A small client for an OpenAI-compatible chat endpoint, such as Ollama's or llama.cpp's. None is set by default."""

import json
import re
from collections.abc import Callable
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Endpoint

MAX_REPLY_MB = 1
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
    from ..core.http import HttpClient, HttpError, HttpTimeout

    headers = {"Content-Type": "application/json"}
    if key := endpoint.api_key.get_secret_value():
        headers["Authorization"] = f"Bearer {key}"
    seconds = endpoint.timeout_seconds
    try:
        address = urlsplit(endpoint.url)
        host, path = address.netloc.rpartition("@")[2], address.path.rstrip("/").removesuffix("/chat/completions")
        url = f"{address.scheme}://{host}{path or '/v1'}/chat/completions?{address.query}".rstrip("?")
        client = HttpClient(seconds, seconds, MAX_REPLY_MB, use_proxy=False)
        with closing(client), client.stream("POST", url, content=body, headers=headers) as response:
            return response.status_code, b"".join(client.pieces(response))
    except HttpTimeout:
        raise _failure(f"did not answer within {seconds:g} s (`endpoint.timeout_seconds`)") from None
    except (HttpError, ValueError) as error:
        cause = error if isinstance(error, HttpError) else "has no valid address"
        raise _failure(f"{cause}; check `endpoint.url`") from None


def _failure(what: str) -> DropdeskError:
    return DropdeskError(f"The language model's endpoint {what}.", error_type=ErrorType.ENDPOINT)
