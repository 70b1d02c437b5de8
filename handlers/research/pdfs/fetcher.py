"""Fetch one PDF from a link, through redirects and a landing page, with every address checked."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from itertools import chain
from pathlib import Path

import httpx

from ....config.settings import Research
from ...core.errors import FileFault
from ...core.http import HttpError, status_error
from ...text.decoding import decode
from ..services.limits import (
    MAX_ATTEMPTS,
    MAX_PASSING_SECONDS,
    MAX_WAIT_SECONDS,
    RateLimiter,
    demanded_wait,
    http_client,
)
from .address_guard import AddressGuard

MAX_HOPS = 10
GAP_SECONDS = 0.3
ARXIV_GAP_SECONDS = 3
MAX_PAGE_BYTES = 500_000
_PDF_META = re.compile(rb"(?i)<meta\b[^<>]{0,2000}citation_pdf_url[^<>]{0,2000}>")


class _Later(HttpError):
    """The host has asked for a short wait."""


class Fetcher:
    def __init__(self, settings: Research, check: Callable[[], None], guard: AddressGuard | None = None) -> None:
        self._settings, self._check, self._guard = settings, check, guard or AddressGuard(settings)
        self._limiters: dict[str, RateLimiter] = {}

    def fetch(self, link: str, target: Path) -> None:
        """Raises `HttpError`, whose message begins with the host."""
        url, cookies, may_be_page = None, httpx.Cookies(), True
        try:
            url = httpx.URL(link)
            for _ in range(MAX_HOPS):
                if (reply := self._get_in_time(url.copy_with(userinfo=b""), cookies, target)) is None:
                    return
                if isinstance(reply, str):
                    url = url.join(reply)
                elif may_be_page and (named := _named_pdf(reply)):
                    url, may_be_page = url.join(named), False
                else:
                    raise HttpError("sent a web page instead of a PDF")
            raise HttpError("redirects too often")
        except HttpError as error:
            fault = error
        except (ValueError, httpx.InvalidURL, FileFault):
            fault = HttpError("could not be asked")
        host = url.raw_host.decode("ascii", "replace") if url else ""
        raise HttpError(f"{host or 'The link'} {fault}", fault.passing)

    def _get_in_time(self, url: httpx.URL, cookies: httpx.Cookies, target: Path) -> str | bytes | None:
        for _ in range(MAX_ATTEMPTS - 1):
            with suppress(_Later):
                return self._get(url, cookies, target)
        return self._get(url, cookies, target)

    def _get(self, url: httpx.URL, cookies: httpx.Cookies, target: Path) -> str | bytes | None:
        """The link that a redirect gives, the start of a web page, or None once the PDF is saved."""
        addresses = self._guard.addresses(url)
        endpoint, limiter = self._settings.endpoints.arxiv, self._limiters.setdefault(url.host, RateLimiter())
        is_arxiv = f".{url.host}".endswith(".arxiv.org") or bool(endpoint and str(url).startswith(endpoint))

        def check() -> None:
            self._check()
            if (left := limiter.seconds_left()) > MAX_WAIT_SECONDS:
                raise HttpError(f"asks to wait {left:.0f} s", passing=True)

        with limiter.turn(ARXIV_GAP_SECONDS if is_arxiv else GAP_SECONDS, check):
            pass  # only the starts are spaced, so that a large file holds up no other
        client = http_client(self._settings.timeout_seconds, self._settings.pdf_mb, self._check)
        headers = {"Accept": "application/pdf, */*;q=0.5"}
        with closing(client), client.stream("GET", url, addresses, headers=headers, cookies=cookies) as response:
            cookies.extract_cookies(response)
            if response.has_redirect_location:
                return response.headers["location"]
            if (wait := demanded_wait(response, is_arxiv)) is not None:
                limiter.hold(min(wait, MAX_PASSING_SECONDS))
                fault = _Later if wait <= MAX_WAIT_SECONDS else HttpError
                raise fault(f"answered {response.status_code}: it is busy, or asked too often", passing=True)
            if response.status_code != 200:
                raise status_error(response.status_code)
            return _save(client.pieces(response), target)


def _save(pieces: Iterator[bytes], target: Path) -> bytes | None:
    """None if it was a PDF, whatever its content type says. Otherwise the start of what came."""
    head = b""
    for piece in pieces:
        head += piece
        if b"%PDF-" in head[:1024]:
            with target.open("wb") as file:
                file.writelines(chain([head], pieces))
            return None
        if len(head) > MAX_PAGE_BYTES:
            break
    return head


def _named_pdf(page: bytes) -> str | None:
    """Publishers and repositories name a landing page's PDF for the sake of search engines."""
    tag = _PDF_META.search(page)
    content = tag and re.search(rb"""(?i)content\s*=\s*["']([^"']+)""", tag[0])
    return html.unescape(decode(content[1]).text).strip() if content else None
