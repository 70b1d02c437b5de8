"""How fast work is going, for an estimate of the time left."""

import time
from collections import deque


class Throughput:
    def __init__(self) -> None:
        self.files = self.chunks = 0
        self._samples = deque([(time.monotonic(), 0, 0)], maxlen=60)

    def sample(self) -> None:
        latest = time.monotonic(), self.files, self.chunks
        if self._samples[-1][1:] == latest[1:]:  # idle time says nothing of the throughput
            self._samples = deque([latest], self._samples.maxlen)  # never empty, since other threads read it
        else:
            self._samples.append(latest)

    def seconds_for(self, files: int, chunks: float) -> int | None:
        """None until there is something to go by."""
        then, files_then, chunks_then = self._samples[0]
        elapsed = time.monotonic() - then
        if chunks and self.chunks > chunks_then:
            return round(chunks * elapsed / (self.chunks - chunks_then))
        return round(files * elapsed / (self.files - files_then)) if self.files > files_then else None
