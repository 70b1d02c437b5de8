"""The HTTP client for the language model's endpoint, the scholarly services and PDFs.

httpx takes a while to import, so modules on a light path import this one when they need it.
"""

import re
import socket
import ssl
import threading
import urllib.request
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from typing import Any

import httpx

_HEADERS = {"User-Agent": f"dropdesk/{version('dropdesk')}", "Accept-Encoding": "gzip"}


class HttpError(Exception):
    """The message follows the name of the service or host. A `passing` one is worth trying again soon."""

    def __init__(self, message: str, passing: bool = False) -> None:
        super().__init__(message)
        self.passing = passing


class HttpTimeout(HttpError):
    """A silence, or the whole exchange, lasted too long."""


@dataclass
class HttpClient:
    """For one host and one request at a time. It follows no redirect."""

    silence_seconds: float
    total_seconds: float
    max_mb: float
    check: Callable[[], None] = lambda: None
    """Called for each piece of a reply. It may raise to give up."""
    use_proxy: bool = True

    def __post_init__(self) -> None:
        self._client: httpx.Client | None = None
        self._socket: socket.socket | None = None
        self._late = False

    def close(self) -> None:
        if self._client:
            self._client.close()

    @contextmanager
    def stream(
        self, method: str, url: httpx.URL | str, addresses: Sequence[str] = (), **options: Any
    ) -> Iterator[httpx.Response]:
        """As httpx's own, but raises `HttpError`. Given `addresses`, it or its proxy connects to one of those."""
        # httpx's timeout starts afresh with each byte, so a trickle could go on for ever.
        timer = threading.Timer(self.total_seconds, self._cut_off)
        self._late, timer.daemon = False, True
        timer.start()
        try:
            with closing(self._send(method, httpx.URL(url), addresses, options)) as response:
                yield response
        except (HttpError, httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
            if not self._late:
                raise _explained(error, self.silence_seconds) from None
        finally:
            timer.cancel()
        if self._late:  # even without an error: a reply of no stated length seems whole when it is cut off
            raise HttpTimeout(f"took more than {self.total_seconds:g} s to send its reply", passing=True)

    def pieces(self, response: httpx.Response) -> Iterator[bytes]:
        """The body, up to the limit on its size."""
        too_large = HttpError(f"sent more than {self.max_mb:g} MB")
        stated, size = response.headers.get("content-length", ""), 0
        if stated.isdecimal() and int(stated[:20]) > self.max_mb * 2**20:
            raise too_large
        # A piece is unpacked before it is counted, and a few bytes that were packed twice can fill the memory.
        if re.search(r"(?i)br|zstd|(?:gzip|deflate).*(?:gzip|deflate)", response.headers.get("content-encoding", "")):
            raise HttpError("packed its reply in a way that was not asked for")
        for piece in response.iter_bytes():
            self.check()
            if (size := size + len(piece)) > self.max_mb * 2**20:
                raise too_large
            yield piece

    def _send(self, method: str, url: httpx.URL, addresses: Sequence[str], options: dict[str, Any]) -> httpx.Response:
        proxy = proxy_for(url) if self.use_proxy else None
        # Certificates take a while to load, and a model on this machine needs none.
        trusted = _certificates() if url.scheme == "https" else ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
        self._client = self._client or httpx.Client(
            timeout=self.silence_seconds, verify=trusted, proxy=proxy, headers=_HEADERS, trust_env=False
        )
        name = url.raw_host.decode("ascii")
        request = self._client.build_request(method, url, extensions={"trace": partial(self._trace, name)}, **options)
        if not addresses:
            return self._client.send(request, stream=True)
        # The Host header, the certificate's name and the reply's cookies stay the host's own.
        if proxy:  # httpcore would give it an IPv6 address without its brackets
            addresses = [address for address in addresses if ":" not in address]
        else:
            request.extensions["sni_hostname"] = name
        for address in addresses[:4]:
            with suppress(httpx.ConnectError, httpx.ConnectTimeout, httpx.ProxyError):
                request.url = url.copy_with(host=address)
                response = self._client.send(request, stream=True)
                request.url = url
                return response
        raise HttpError("could not be reached" + " through the proxy" * bool(proxy), passing=True)

    def _trace(self, name: str, event: str, info: dict[str, Any]) -> None:
        if event == "proxy.start_tls.started":  # in a tunnel, httpcore passes over `sni_hostname`
            info["server_hostname"] = name
        if event.endswith(("connect_tcp.complete", "start_tls.complete")):
            self._socket = info["return_value"].get_extra_info("socket")
            if self._late:
                self._cut_off()

    def _cut_off(self) -> None:
        """Closing the socket would not wake its reader, and a TLS socket's own `shutdown` first drops encryption."""
        self._late = True
        if self._socket:
            with suppress(OSError):
                socket.socket.shutdown(self._socket, socket.SHUT_RDWR)


def status_error(status: int) -> HttpError:
    phrase = httpx.codes.get_reason_phrase(status)
    return HttpError(f"answered {status} {phrase}".rstrip(), passing=status in (408, 429) or status >= 500)


def _explained(error: BaseException, seconds: float) -> HttpError:
    """Without the library's own message, which may hold the address or a header, and so a key."""
    if isinstance(error, HttpError):
        return error
    if isinstance(error, httpx.TimeoutException):
        return HttpTimeout(f"did not answer within {seconds:g} s", passing=True)
    if isinstance(error, httpx.NetworkError | httpx.RemoteProtocolError | httpx.ProxyError):
        return HttpError(f"could not be reached ({_system_message(error) or 'the connection broke'})", passing=True)
    return HttpError("could not be asked")


def _system_message(error: BaseException | None) -> str | None:
    return error and (getattr(error, "strerror", None) or _system_message(error.__context__))


def proxy_for(url: httpx.URL) -> str | None:
    """The one that the environment or the system names. This machine itself is never reached through one."""
    if url.host in ("localhost", "127.0.0.1", "::1") or urllib.request.proxy_bypass(url.host):
        return None
    proxy = urllib.request.getproxies().get(url.scheme)
    if proxy and "://" in proxy and not proxy.startswith(("http://", "https://")):
        raise HttpError("was not asked: the system's proxy is no HTTP proxy")
    return proxy if not proxy or "://" in proxy else f"http://{proxy}"


@cache
def _certificates() -> ssl.SSLContext:
    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()  # the system's, or those of SSL_CERT_FILE, where an organisation puts its own
    return context
