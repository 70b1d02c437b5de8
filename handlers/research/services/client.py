"""Ask one service, within its rate limit, and keep its replies with the run so that nothing is asked twice."""

import hashlib
import json
import re
from collections.abc import Callable, Mapping
from contextlib import suppress
from itertools import count
from typing import Any, NamedTuple, TypeVar

import httpx
from lxml import etree

from ....state.db.atomic_files import sync
from ....state.db.database import now
from ...core.http import HttpError, status_error
from ..common.models import Paper
from ..runs.layout import REPLIES
from ..runs.run import Run
from .limits import MAX_ATTEMPTS, MAX_PASSING_SECONDS, MAX_WAIT_SECONDS, RateLimiter, demanded_wait, http_client

T = TypeVar("T")
MAX_REPLY_MB = 64
_limiters: dict[tuple[str, str], RateLimiter] = {}
"""By service and endpoint, for all runs of this process."""


class NotAsked(HttpError):
    """The run is offline, or the service is switched off, and no reply is kept."""


class TryAgain(HttpError):
    """The reply is not kept, and the request is repeated as soon as the rate limit allows."""


class Query(NamedTuple):
    text: str
    start_year: int | None
    end_year: int | None
    limit: int

    def year_filter(self, since: str, until: str) -> str:
        """These patterns, for the years that are given, with a comma between."""
        ends = ((since, self.start_year), (until, self.end_year))
        return ",".join(pattern.format(year) for pattern, year in ends if year)


class Page(NamedTuple):
    papers: list[Paper | None]
    """None for a record without a title."""
    hits: int | None


class Client:
    def __init__(self, run: Run, service: str) -> None:
        self.run, self.settings = run, run.settings.research
        self.asked_at: str | None = None
        """When the service gave the last reply that `get` returned."""
        self._base = getattr(self.settings.endpoints, service).rstrip("/")
        self._limiter = _limiters.setdefault((service, self._base), RateLimiter())
        self._http = http_client(self.settings.timeout_seconds, MAX_REPLY_MB, run.check)
        self._folder = f"{REPLIES}/{service}"
        self._index = run.file(f"{self._folder}/requests.jsonl")
        lines = self._index.read_text("utf-8", "replace") if self._index.is_file() else ""
        entries = re.findall(r'(?m)^{"file": "((\w+)\.\w+)", "at": "([^"\n]+)"', lines)
        self._cached: dict[str, tuple[str, str]] = {key: (file, at) for file, key, at in entries}
        self._service, self._last_key = service, ""

    def close(self) -> None:
        self._http.close()

    def get(
        self,
        path: str,
        parameters: Mapping[str, Any],
        parse: Callable[[bytes], T],
        gap_seconds: float,
        private: Mapping[str, str] | None = None,
        headers: Mapping[str, str] | None = None,
        if_unknown: Callable[[], T] | None = None,
    ) -> T:
        """`private` parameters and `headers` are sent where they are not empty, and never written down."""
        request = _with_query(path, parameters)
        key = self._last_key = hashlib.sha256(request.encode()).hexdigest()[:16]
        if key in self._cached:
            with suppress(FileNotFoundError, HttpError):
                body = self.run.file(f"{self._folder}/{self._cached[key][0]}").read_bytes()
                self.asked_at = self._cached[key][1]
                return _parsed(parse, body) if body or not if_unknown else if_unknown()
        if reason := self.run.offline if self._base else "its endpoint is empty":
            raise NotAsked(f"was not asked: {reason}")
        url = self._base + _with_query(path, {**parameters, **(private or {})})
        attempts = count(1)
        while True:
            try:
                status, body = self._request(url, _filled(headers or {}), gap_seconds)
                if status == 404 and if_unknown:
                    body, value = b"", if_unknown()
                elif status == 200:
                    value = _parsed(parse, body)
                else:
                    raise status_error(status)
                self._keep(key, request, body)
                return value
            except TryAgain:
                if next(attempts) == MAX_ATTEMPTS:
                    raise

    def forget_last(self) -> None:
        """The last reply turned out to be of no use, so it is asked for again next time."""
        if kept := self._cached.pop(self._last_key, None):
            self._index.with_name(kept[0]).unlink(missing_ok=True)

    def _request(self, url: str, headers: dict[str, str], gap_seconds: float) -> tuple[int, bytes]:
        def check() -> None:
            self.run.check()
            if (left := self._limiter.seconds_left()) > MAX_WAIT_SECONDS:
                raise self._throttled("asked for a pause", left)

        with self._limiter.turn(gap_seconds, check):
            response, body = self._follow(url, headers)
            wait = demanded_wait(response, is_arxiv=self._service == "arxiv")
            # Not for hours, or a key that the user then adds would not be tried.
            if (wait or 0) <= MAX_PASSING_SECONDS:
                self._limiter.hold(wait or _stated_gap(response.headers))
        if wait is not None:
            raise self._throttled(f"answered {response.status_code}", wait, is_pause=response.status_code == 503)
        return response.status_code, body

    def _throttled(self, answer: str, seconds: float, is_pause: bool = False) -> HttpError:
        """A pause is the service's own, and no key shortens it."""
        key = getattr(self.settings.keys, self._service, None)
        helps = key is not None and not key.get_secret_value() and not is_pause
        advice = f". A free key helps: add it as `research.keys.{self._service}`" * helps
        if seconds <= MAX_WAIT_SECONDS:
            return TryAgain(f"{answer} each time: it is asked too often at present{advice}", passing=True)
        if seconds <= MAX_PASSING_SECONDS:
            return HttpError(f"{answer} and asks to wait {seconds:.0f} s{advice}", passing=True)
        spent = ". Its allowance is spent" * (not is_pause)
        return HttpError(f"{answer} and asks to wait {seconds / 60:,.0f} minutes{spent}{advice}")

    def _follow(self, url: httpx.URL | str, headers: dict[str, str]) -> tuple[httpx.Response, bytes]:
        for _ in range(4):  # OpenAlex and Crossref redirect from a record that was merged
            with self._http.stream("GET", url, headers=headers) as response:
                url, target = response.url, response.next_request
                if not target or (target.url.scheme, target.url.netloc) != (url.scheme, url.netloc):
                    return response, b"".join(self._http.pieces(response))
                url = target.url
        raise HttpError("redirects in a circle")

    def _keep(self, key: str, request: str, body: bytes) -> None:
        file, self.asked_at = f"{key}.{'xml' if body.lstrip()[:1] == b'<' else 'json'}", now()
        self._cached[key] = file, self.asked_at
        self.run.write(f"{self._folder}/{file}", body)
        with self._index.open("a", encoding="utf-8") as index:
            index.write(json.dumps({"file": file, "at": self.asked_at, "request": request}) + "\n")
        sync(self._index)


def json_with(body: bytes, *keys: str) -> dict[str, Any]:
    """An object that has one of these keys, so that an error in JSON does not pass for an empty result."""
    value = json.loads(body)
    if not isinstance(value, dict) or not value.keys() & keys:
        raise ValueError
    return value


def number(value: Any) -> int | None:
    return int(value) if isinstance(value, int | str) and re.fullmatch(r"[0-9]{1,15}", str(value)) else None


def _filled(values: Mapping[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value not in (None, "")}


def _with_query(path: str, parameters: Mapping[str, Any]) -> str:
    return f"{path}?{httpx.QueryParams(_filled(parameters))}".rstrip("?")


def _parsed(parse: Callable[[bytes], T], body: bytes) -> T:
    try:
        return parse(body)
    except (ValueError, RecursionError, etree.XMLSyntaxError):
        raise HttpError("sent a reply that is not its usual kind (perhaps an error page)", passing=True) from None


def _stated_gap(headers: httpx.Headers) -> float:
    limit, interval = (number(headers.get(f"x-rate-limit-{name}", "").rstrip("s")) for name in ("limit", "interval"))
    return min(interval / limit, MAX_WAIT_SECONDS) if limit and interval else 0
