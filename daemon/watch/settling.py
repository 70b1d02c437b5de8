"""What events and earlier looks have said of files that are not yet tracked as they now are. All of it is a hint."""

import time

from ...state.files.file_table import Signature

Key = tuple[int, str]
"""A root's id and a path."""
MAX_SECONDS = 120


class Settling:
    def __init__(self) -> None:
        self.dropped_at: dict[Key, float] = {}
        self.renamed_from: dict[Key, str] = {}
        """Lets a file keep its identity even if it is edited before it is next looked at."""
        self._sighted: dict[Key, Signature] = {}
        self._early_reads: dict[Key, int] = {}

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

    def tracked(self, key: Key) -> None:
        self.dropped_at.pop(key, None)
        self.renamed_from.pop(key, None)

    def gone(self, key: Key) -> None:
        self.tracked(key)
        self.read_whole(key)
        self._sighted.pop(key, None)
