"""Fetch one PDF from a link, through redirects and a landing page, with every address checked."""

import html
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from itertools import chain
from pathlib import Path
from time import monotonic

import httpx

from ....config.settings import Research
from ..common.thread_pool import sleep_until
from ..services.transfers import (
    NETWORK_ERRORS,
    TransferError,
    cut_off,
    explained,
    limited,
    open_client,
    proxy_for,
    refusal,
)
from .address_guard import Guard

MAX_HOPS = 10
GAP_SECONDS = 0.3
ARXIV_GAP_SECONDS = 3
_PAGE_BYTES = 500_000
_PDF_META = re.compile(r"(?i)<meta\b[^<>]{0,2000}citation_pdf_url[^<>]{0,2000}>")


class Fetcher:
    def __init__(self, settings: Research, check: Callable[[], None], guard: Guard | None = None) -> None:
        self._settings, self._check, self._guard = settings, check, guard or Guard(settings)
        self._free_at: dict[str, float] = {}
        self._lock = threading.Lock()

    def fetch(self, link: str, target: Path) -> None:
        """Raises `TransferError`, whose message begins with the host."""
        url, cookies, may_be_page = None, httpx.Cookies(), True
        try:
            url = httpx.URL(link)
            for _ in range(MAX_HOPS):
                with self._open(url, cookies) as response:
                    if response.has_redirect_location:
                        url = url.join(response.headers["location"])
                    elif response.status_code != 200:
                        raise refusal(response.status_code)
                    elif (page := self._save(response, target)) is None:
                        return
                    elif may_be_page and (named := _named_pdf(page)):
                        url, may_be_page = url.join(named), False
                    else:
                        raise TransferError("sent a web page instead of a PDF")
            raise TransferError("redirects too often")
        except (TransferError, ValueError, *NETWORK_ERRORS) as error:
            fault = error if isinstance(error, TransferError) else explained(error, self._settings.timeout_seconds)
            host = url.raw_host.decode("ascii", "replace") if url else ""
            raise TransferError(f"{host or 'The link'} {fault}", fault.passing) from None

    @contextmanager
    def _open(self, url: httpx.URL, cookies: httpx.Cookies) -> Iterator[httpx.Response]:
        addresses = self._guard.addresses(url)
        self._await_turn(url.host)
        with ExitStack() as stack:
            client = stack.enter_context(open_client(url, self._settings.timeout_seconds))
            stack.enter_context(cut_off(client, self._settings.timeout_seconds))
            request = client.build_request("GET", url.copy_with(userinfo=b""), cookies=cookies)
            request.headers["Accept"] = "application/pdf, */*;q=0.5"
            response = client.send(request, stream=True) if proxy_for(url) else _send_to(addresses, client, request)
            stack.callback(response.close)
            response.request = request
            cookies.extract_cookies(response)
            yield response

    def _await_turn(self, host: str) -> None:
        with self._lock:
            turn = max(self._free_at.get(host, 0), monotonic())
            self._free_at[host] = turn + (ARXIV_GAP_SECONDS if host.endswith("arxiv.org") else GAP_SECONDS)
        sleep_until(turn, self._check)

    def _save(self, response: httpx.Response, target: Path) -> bytes | None:
        """None if it was a PDF, whatever its content type says. Otherwise the start of what came."""
        pieces, head = limited(response, self._settings.pdf_mb, self._settings.timeout_seconds, self._check), b""
        for piece in pieces:
            head += piece
            if b"%PDF-" in head[:1024]:
                with target.open("wb") as file:
                    file.writelines(chain([head], pieces))
                return None
            if len(head) > _PAGE_BYTES:
                break
        return head


def _send_to(addresses: list[str], client: httpx.Client, request: httpx.Request) -> httpx.Response:
    """To the very addresses that were checked, under the host's own name for HTTP and for its certificate."""
    extensions = {**request.extensions, "sni_hostname": request.url.raw_host.decode("ascii")}
    for address in addresses[:4]:
        pinned = httpx.Request(
            "GET", request.url.copy_with(host=address), headers=request.headers, extensions=extensions
        )
        try:
            return client.send(pinned, stream=True)
        except (httpx.ConnectError, httpx.ConnectTimeout):
            continue
    raise TransferError("could not be reached", passing=True)


def _named_pdf(page: bytes) -> str | None:
    """Publishers and repositories name a landing page's PDF for the sake of search engines."""
    tag = _PDF_META.search(page.decode("utf-8", "replace"))
    content = tag and re.search(r"""(?i)content\s*=\s*["']([^"']+)""", tag[0])
    return html.unescape(content[1]).strip() if content else None
