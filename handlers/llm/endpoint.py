"""A small client for an OpenAI-compatible chat endpoint, such as Ollama's or llama.cpp's. None is set by default."""

import json
import re
from collections.abc import Callable, Mapping
from contextlib import closing
from functools import partial
from urllib.parse import urlsplit

from ...config.errors import DropdeskError, ErrorType
from ...config.settings import Endpoint

VERSION = 2
"""Raise it when a reply that was kept must not be used any more."""
MAX_REPLY_MB = 1
MAX_TOKENS = 1000
MAX_TOKENS_WITH_THOUGHT = 8000
"""For a model that cannot be kept from thinking, which counts against the limit."""
_REFUSALS = (400, 422, 500)
"""How servers answer a parameter, or a value of it, that they do not know."""
_SUSPECTS = {400: "`endpoint.model`", 401: "`endpoint.api_key`", 403: "`endpoint.api_key`"}

Complete = Callable[[str, str], str]
"""From instructions and material to the model's reply. Any failure is a `DropdeskError` that quotes neither."""


def completer(endpoint: Endpoint) -> Complete | None:
    return partial(complete, endpoint) if endpoint.url else None


def complete(endpoint: Endpoint, instructions: str, material: str) -> str:
    """The reply is whole, and never empty."""
    messages = [{"role": "system", "content": instructions}, {"role": "user", "content": material}]
    request = {"model": endpoint.model, "messages": messages, "temperature": 0, "reasoning_effort": "none"}
    for max_tokens in (MAX_TOKENS, MAX_TOKENS_WITH_THOUGHT):
        status, body = _post(endpoint, request | {"max_tokens": max_tokens})
        if status in _REFUSALS and request.pop("reasoning_effort", None):
            status, body = _post(endpoint, request | {"max_tokens": max_tokens})
        if status != 200:
            suspects = _SUSPECTS.get(status, "`endpoint.url` and `endpoint.model`")
            raise _failure(f"answered with HTTP status {status}; check {suspects}")
        reply, finish_reason = _first_choice(body)
        if finish_reason != "length":
            if not reply or finish_reason in ("content_filter", "abort", "error"):
                raise _failure("sent an empty or unfinished reply; try another `endpoint.model`")
            return reply
    raise _failure(f"had not finished after {MAX_TOKENS_WITH_THOUGHT:,} tokens; try another `endpoint.model`")


def _first_choice(body: bytes) -> tuple[str, object]:
    """Its text, and why it ended."""
    try:
        choice = json.loads(body)["choices"][0]
        # Some servers leave a model's thoughts in the text, with or without the opening tag.
        text = re.sub(r"(?s)^.*?</think>|^\s*<think>.*", "", choice["message"].get("content") or "", count=1)
        # JSON can spell half a surrogate pair, which no file can hold.
        return re.sub(r"[\ud800-\udfff]", "", text).strip(), choice.get("finish_reason")
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError):
        raise _failure("sent something other than a chat completion; check `endpoint.url`") from None


def _post(endpoint: Endpoint, request: Mapping[str, object]) -> tuple[int, bytes]:
    """No proxy and no redirect: the user's text goes to the address that they set, and to no other."""
    from ..core.http import HttpClient, HttpError, HttpTimeout

    body, headers = json.dumps(request).encode(), {"Content-Type": "application/json"}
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
