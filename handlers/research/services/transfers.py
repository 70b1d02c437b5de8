"""What asking a service and fetching a PDF share: the HTTP client, and the limits on a reply."""

import re
import ssl
import threading
import time
import urllib.request
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib.metadata import version

import httpx

WHOLE_REPLY = 4
"""A whole reply may take this many times as long as a silence."""
NETWORK_ERRORS = (httpx.HTTPError, httpx.InvalidURL, UnicodeError)


class TransferError(Exception):
    """The message follows the name of the service or host. A `passing` one is worth trying again soon."""

    def __init__(self, message: str, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing


def proxy_for(url: httpx.URL) -> str | None:
    """The one that the environment or the system names. This machine itself is never reached through one."""
    if url.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.host):
        return None
    proxy = urllib.request.getproxies().get(url.scheme)
    if proxy and "://" in proxy and not proxy.startswith(("http://", "https://")):
        raise TransferError("was not asked: the system's proxy is no HTTP proxy")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


def open_client(url: httpx.URL, seconds: float) -> httpx.Client:
    headers = {"User-Agent": _user_agent(), "Accept-Encoding": "gzip"}
    return httpx.Client(timeout=seconds, verify=_certificates(), proxy=proxy_for(url), headers=headers, trust_env=False)


@contextmanager
def cut_off(client: httpx.Client, seconds: float) -> Iterator[None]:
    """Close the client if an exchange outlasts every limit, as when a server drips its headers for ever."""
    timer = threading.Timer(2 * WHOLE_REPLY * seconds, client.close)
    timer.daemon = True
    timer.start()
    try:
        yield
    finally:
        timer.cancel()


def limited(response: httpx.Response, max_mb: float, seconds: float, check: Callable[[], None]) -> Iterator[bytes]:
    too_large = TransferError(f"sent more than {max_mb:g} MB")
    stated, size = response.headers.get("content-length", ""), 0
    if stated.isdecimal() and int(stated[:20]) > max_mb * 2**20:
        raise too_large
    # A piece is unpacked before it is counted, and a few bytes that were packed twice can fill the memory.
    if re.search(r"(?i)br|zstd|(?:gzip|deflate).*(?:gzip|deflate)", response.headers.get("content-encoding", "")):
        raise TransferError("packed its reply in a way that was not asked for")
    deadline = time.monotonic() + WHOLE_REPLY * seconds
    for piece in response.iter_bytes():
        check()
        if (size := size + len(piece)) > max_mb * 2**20:
            raise too_large
        if time.monotonic() > deadline:
            raise TransferError(f"took more than {WHOLE_REPLY * seconds:g} s to send its reply", passing=True)
        yield piece


def refusal(status: int) -> TransferError:
    phrase = httpx.codes.get_reason_phrase(status)
    return TransferError(f"answered {status} {phrase}".rstrip(), passing=status in (408, 429) or status >= 500)


def explained(error: Exception, seconds: float) -> TransferError:
    """Without the library's own message, which may hold the address and so a key."""
    if isinstance(error, httpx.TimeoutException):
        return TransferError(f"did not answer within {seconds:g} s", passing=True)
    if isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError | httpx.ProxyError):
        return TransferError(f"could not be reached ({type(error).__name__})", passing=True)
    return TransferError(f"could not be asked ({type(error).__name__})")


@cache
def _certificates() -> ssl.SSLContext:
    return httpx.create_ssl_context()


@cache
def _user_agent() -> str:
    return f"dropdesk/{version('dropdesk')} (literature search)"
