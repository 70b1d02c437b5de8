"""What events and earlier looks have said of files that are not yet tracked as they now are. All of it is a hint."""

import time
from typing import NamedTuple

from ...handlers.formats.code.languages import LOG_ENDINGS
from ...handlers.formats.readers import code_type
from ...state.files.file_table import Signature

Key = tuple[int, str]
"""A root's id and a path."""
MAX_SECONDS = 120
MAX_LOG_CHANGES, MAX_DATA_CHANGES = 3, 30
"""In one period. A person edits a data file more often than a log."""
PERIOD_SECONDS = 3600
MIN_RESTLESS_SECONDS, MAX_REST_SECONDS = 10, 600


class _Changes(NamedTuple):
    first_at: float
    last_at: float
    number: int
    signature: Signature


class Settling:
    def __init__(self) -> None:
        self.dropped_at: dict[Key, float] = {}
        self.renamed_from: dict[Key, str] = {}
        """Lets a file keep its identity even if it is edited before it is next looked at."""
        self._sighted: dict[Key, Signature] = {}
        self._early_reads: dict[Key, int] = {}
        self._changes: dict[Key, _Changes] = {}

    def files(self) -> list[Key]:
        """Those that were still being written when last seen."""
        return list(self._sighted)

    def renamed(self, root_id: int, former: str, path: str) -> None:
        self.renamed_from[root_id, path] = self.renamed_from.pop((root_id, former), former)

    def read_too_early(self, key: Key) -> None:
        """It changed while it was being read, so next time it must keep still for twice as long."""
        self._early_reads[key] = self._early_reads.get(key, 0) + 1

    def read_whole(self, key: Key) -> None:
        self._early_reads.pop(key, None)

    def seconds_to_wait(self, key: Key, signature: Signature, settle: float) -> float:
        if early_reads := self._early_reads.get(key):
            settle = max(settle, min(max(settle, 0.1) * 2 ** min(early_reads, 20), MAX_SECONDS))
        age = time.time() - signature.ctime_ns / 1e9
        # A share's clock may be ahead of ours, so seeing the same signature twice counts too.
        if self._sighted.pop(key, None) == signature or age >= settle or not settle:
            return 0
        self._sighted[key] = signature
        return min(settle - age, settle)

    def is_restless(self, key: Key, signature: Signature) -> bool:
        """Whether a program keeps writing this log or data file. It must then keep still for as long as it has not."""
        now, kind = time.time(), code_type(key[1])
        if kind not in ("data", "log") or now - signature.ctime_ns / 1e9 > MAX_REST_SECONDS:
            self._changes.pop(key, None)
            return False
        seen = self._changes.get(key)
        if not seen or now - seen.first_at > PERIOD_SECONDS:
            seen = _Changes(now, now, 1, signature)
        elif seen.signature != signature:
            seen = _Changes(seen.first_at, now, seen.number + 1, signature)
        self._changes[key] = seen
        grows = key[1].lower().endswith(LOG_ENDINGS)
        lasted = seen.last_at - seen.first_at
        is_frequent = seen.number > (MAX_LOG_CHANGES if grows else MAX_DATA_CHANGES)
        return is_frequent and lasted >= MIN_RESTLESS_SECONDS and now - seen.last_at < min(lasted, MAX_REST_SECONDS)

    def put_off(self, key: Key) -> None:
        self._sighted.pop(key, None)

    def tracked(self, key: Key) -> None:
        self.dropped_at.pop(key, None)
        self.renamed_from.pop(key, None)

    def gone(self, key: Key) -> None:
        self.tracked(key)
        self.read_whole(key)
        self._changes.pop(key, None)
        self._sighted.pop(key, None)
