"""Ask one service, within its rate limit, and keep its replies with the run so that nothing is asked twice."""

import hashlib
import json
import re
import threading
import time
from collections.abc import Callable, Mapping
from email.utils import parsedate_to_datetime
from typing import Any, NamedTuple, TypeVar

import httpx
from lxml import etree

from ....state.db.database import now
from ..common.models import Paper
from ..common.run_config import TimePeriod
from ..common.thread_pool import sleep_until
from ..runs.layout import REPLIES
from ..runs.run import Run
from .transfers import NETWORK_ERRORS, TransferError, cut_off, explained, limited, open_client, refusal

T = TypeVar("T")
TRIES = 3
MAX_WAIT_SECONDS = 10
"""For a service that says "later". After a longer one the phase is retried, or the service is given up."""
HOPELESS_SECONDS = 120
MAX_REPLY_MB = 64
_INDEX = "requests.jsonl"


class NotAsked(TransferError):
    """The run is offline, or the service is switched off, and no reply is kept."""


class WronglyEmpty(Exception):
    """A page without records before the end of the hits. It is not kept, and the request is repeated."""


class Query(NamedTuple):
    text: str
    period: TimePeriod
    limit: int


class Page(NamedTuple):
    papers: list[Paper | None]
    """None for a record without a title."""
    hits: int | None


class _Pace:
    """One service's turn-taking, for all runs of this process: one request at a time, with a gap between."""

    def __init__(self) -> None:
        self.turn = threading.Lock()
        self.free_at = 0.0


_paces: dict[tuple[str, str], _Pace] = {}


class Client:
    def __init__(self, run: Run, service: str) -> None:
        self.run, self.settings = run, run.settings.research
        self.asked_at: str | None = None
        """When the service gave the last reply that `get` returned."""
        self._base = getattr(self.settings.endpoints, service).rstrip("/")
        self._folder = f"{REPLIES}/{service}"
        self._pace = _paces.setdefault((service, self._base), _Pace())
        self._http: httpx.Client | None = None
        self._times, self._last = self._read_index(), ""

    def close(self) -> None:
        if self._http:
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
        public = {key: value for key, value in parameters.items() if value not in (None, "")}
        request = f"{path}?{httpx.QueryParams(public)}".rstrip("?")
        name = self._last = hashlib.sha256(request.encode()).hexdigest()[:16]
        if kept := self._times.get(name):
            try:
                body = (self.run.path / self._folder / kept["file"]).read_bytes()
                self.asked_at = kept["at"]
                return _parsed(parse, body) if body or not if_unknown else if_unknown()
            except (FileNotFoundError, TransferError, WronglyEmpty):
                pass
        if reason := self.run.offline if self._base else "its endpoint is empty":
            raise NotAsked(f"was not asked: {reason}")
        sent = public | {key: value for key, value in (private or {}).items() if value}
        for left in reversed(range(TRIES)):
            status, body = self._ask(path, sent, headers or {}, gap_seconds)
            try:
                if status == 404 and if_unknown:
                    body, value = b"", if_unknown()
                elif status == 200:
                    value = _parsed(parse, body)
                elif status == 429 and left:
                    continue
                else:
                    raise refusal(status)
            except WronglyEmpty:
                continue
            self._keep(name, request, body)
            return value
        raise TransferError("kept sending an empty page before the end of its hits", passing=True)

    def forget_last(self) -> None:
        """The last reply turned out to be of no use, so it is asked for again next time."""
        if kept := self._times.pop(self._last, None):
            (self.run.path / self._folder / kept["file"]).unlink(missing_ok=True)

    def _ask(self, path: str, parameters: dict[str, Any], headers: Mapping[str, str], gap: float) -> tuple[int, bytes]:
        pace, seconds = self._pace, self.settings.timeout_seconds
        while not pace.turn.acquire(timeout=0.1):
            self.run.check()
        try:
            if (wait := pace.free_at - time.monotonic()) > MAX_WAIT_SECONDS:
                raise _told_to_wait(wait)
            sleep_until(pace.free_at, self.run.check)
            url = httpx.URL(self._base + path, params=parameters)
            if not self._http or self._http.is_closed:
                self._http = open_client(url, seconds)
            try:
                with cut_off(self._http, seconds):
                    status, said, body = self._exchange(self._http, url, {k: v for k, v in headers.items() if v})
            finally:
                pace.free_at = time.monotonic() + gap
            pace.free_at = time.monotonic() + (wait := max(gap, _demanded_wait(status, said)))
            if status == 429 and wait > MAX_WAIT_SECONDS:
                # Not for hours, or a key that the user then adds would not be tried.
                pace.free_at = time.monotonic() + (wait if wait <= HOPELESS_SECONDS else gap)
                raise _told_to_wait(wait)
            return status, body
        except NETWORK_ERRORS as error:
            raise explained(error, seconds) from None
        finally:
            pace.turn.release()

    def _exchange(
        self, http: httpx.Client, url: httpx.URL, headers: dict[str, str]
    ) -> tuple[int, httpx.Headers, bytes]:
        for _ in range(4):  # OpenAlex and Crossref redirect from a record that was merged
            with http.stream("GET", url, headers=headers) as response:
                target = response.next_request
                if not target or (target.url.scheme, target.url.netloc) != (url.scheme, url.netloc):
                    pieces = limited(response, MAX_REPLY_MB, self.settings.timeout_seconds, self.run.check)
                    return response.status_code, response.headers, b"".join(pieces)
                url = target.url
        raise TransferError("redirects in a circle")

    def _read_index(self) -> dict[str, dict[str, str]]:
        index = self.run.path / self._folder / _INDEX
        lines = index.read_text("utf-8", "replace").split("\n") if index.is_file() else []
        entries = (re.match(r'{"file": "((\w+)\.\w+)", "at": "([^"]+)"', line) for line in lines)
        return {found[2]: {"file": found[1], "at": found[3]} for found in entries if found}

    def _keep(self, name: str, request: str, body: bytes) -> None:
        self.asked_at = now()
        self._times[name] = {"file": f"{name}.{'xml' if body.lstrip()[:1] == b'<' else 'json'}", "at": self.asked_at}
        self.run.write(f"{self._folder}/{self._times[name]['file']}", body)
        with (self.run.path / self._folder / _INDEX).open("a", encoding="utf-8") as index:
            index.write(json.dumps(self._times[name] | {"request": request}) + "\n")


def json_with(body: bytes, *keys: str) -> dict[str, Any]:
    """An object that has one of these keys, so that an error in JSON does not pass for an empty result."""
    value = json.loads(body)
    if not isinstance(value, dict) or not value.keys() & keys:
        raise ValueError
    return value


def number(value: Any) -> int | None:
    return int(value) if isinstance(value, int | str) and re.fullmatch(r"[0-9]{1,15}", str(value)) else None


def _parsed(parse: Callable[[bytes], T], body: bytes) -> T:
    try:
        return parse(body)
    except (ValueError, RecursionError, etree.XMLSyntaxError):
        raise TransferError("sent a reply that is not its usual kind (perhaps an error page)", passing=True) from None


def _told_to_wait(seconds: float) -> TransferError:
    if seconds <= HOPELESS_SECONDS:
        return TransferError(f"answered 429 and asks to wait {seconds:.0f} s", passing=True)
    advice = "Its allowance is spent; a key in `research.keys` may raise it"
    return TransferError(f"answered 429 and asks to wait {seconds / 60:,.0f} minutes. {advice}")


def _demanded_wait(status: int, headers: httpx.Headers) -> float:
    if status == 429:
        stated = headers.get("retry-after", "2")
        try:
            return float(stated) if stated[:1].isdigit() else parsedate_to_datetime(stated).timestamp() - time.time()
        except ValueError:
            return 2
    limit, interval = (number(headers.get(f"x-rate-limit-{name}", "").rstrip("s")) for name in ("limit", "interval"))
    return min(interval / limit, MAX_WAIT_SECONDS) if limit and interval else 0
