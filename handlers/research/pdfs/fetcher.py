"""Fetch one PDF from a link, through redirects and a landing page, with every address checked."""

import html
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from itertools import chain
from pathlib import Path

import httpx

from ....config.settings import Research
from ...core.errors import FileFault
from ...core.http import HttpError, status_error
from ...text.decoding import decode
from ..services.limits import RateLimiter, http_client
from .address_guard import AddressGuard

MAX_HOPS = 10
GAP_SECONDS = 0.3
ARXIV_GAP_SECONDS = 3
MAX_PAGE_BYTES = 500_000
_PDF_META = re.compile(rb"(?i)<meta\b[^<>]{0,2000}citation_pdf_url[^<>]{0,2000}>")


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
                if (reply := self._get(url.copy_with(userinfo=b""), cookies, target)) is None:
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
        except (ValueError, httpx.InvalidURL, FileFault) as error:
            fault = HttpError(f"could not be asked ({type(error).__name__})")
        host = url.raw_host.decode("ascii", "replace") if url else ""
        raise HttpError(f"{host or 'The link'} {fault}", fault.passing)

    def _get(self, url: httpx.URL, cookies: httpx.Cookies, target: Path) -> str | bytes | None:
        """The link that a redirect gives, the start of a web page, or None once the PDF is saved."""
        addresses = self._guard.addresses(url)
        gap = ARXIV_GAP_SECONDS if url.host.endswith("arxiv.org") else GAP_SECONDS
        with self._limiters.setdefault(url.host, RateLimiter()).turn(gap, self._check):
            pass  # only the starts are spaced, so that a large file holds up no other
        client = http_client(self._settings.timeout_seconds, self._settings.pdf_mb, self._check)
        headers = {"Accept": "application/pdf, */*;q=0.5"}
        with closing(client), client.stream("GET", url, addresses, headers=headers, cookies=cookies) as response:
            cookies.extract_cookies(response)
            if response.has_redirect_location:
                return response.headers["location"]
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
