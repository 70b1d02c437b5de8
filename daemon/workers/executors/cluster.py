"""A Dask cluster in place of `LocalPool`. Files and the model travel with the tasks, so no disk need be shared."""

import contextlib
import logging
import os
import threading
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from typing import Any

import numpy as np
from distributed import Client, KilledWorker

from ....config.logs import log
from ....handlers.core.source import Source
from ....state.models.embedder import Embedder
from ....state.stores import Stores
from ..hashing import system_fault, unavailable
from ..worker import Worker
from . import remote
from .local import T, Unreachable

CONNECT_SECONDS = 5
MAX_SLOTS = 128
MAX_SENT_BYTES = 64 * 2**20
"""A larger file is read here, one at a time: each slot holds its file in memory, and so does the scheduler."""

# What goes wrong is reported by us, once. The large "graphs" that Dask warns of are the documents.
logging.getLogger("distributed").setLevel(logging.CRITICAL)
warnings.filterwarnings("ignore", module="distributed")


class Cluster:
    batch = 32

    def __init__(self, address: str, stores: Stores, heartbeat: Callable[[], None]) -> None:
        self.address, self._stores, self._heartbeat = address, stores, heartbeat
        self.slots = 0
        self._client: Any = None
        self._workers: set[str] = set()
        self._large_files, self._shipping = threading.Lock(), threading.Lock()

    def probe(self) -> str | None:
        """Connect if need be and count the workers' threads. Returns why there is no use for it, if so."""
        try:
            if not self._client or self._client.status != "running":
                self.close()
                self._client = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)  # pyright: ignore
            threads = self._client.sync(self._client.scheduler.ncores, callback_timeout=CONNECT_SECONDS)
        except Exception:  # a wrong address, a refused certificate, a time-out: Dask has no common type
            self.close()
            return "cannot be reached"
        if set(threads) != self._workers:
            if trouble := self._check(set(threads) - self._workers):
                self.slots = 0
                return trouble
            self._workers = set(threads)
            log.info("cluster_changed", workers=len(threads), threads=sum(threads.values()))
        # Two a thread, so that one task travels while the other runs.
        self.slots = min(2 * sum(threads.values()), MAX_SLOTS)
        return None if self.slots else "has no workers"

    def close(self) -> None:
        client, self._client, self.slots, self._workers = self._client, None, 0, set()
        if client:
            with contextlib.suppress(Exception):
                client.close(timeout=1)

    def extract(self, slot: int, extract: Callable[[Source], T], source: Source) -> T:
        try:
            with source.path.open("rb") as stream:
                status = os.fstat(stream.fileno())
                content = stream.read(MAX_SENT_BYTES) if status.st_size <= MAX_SENT_BYTES else None
        except OSError as error:
            raise system_fault(error) from None
        if content is None:
            with self._large_files, contextlib.closing(Worker(self._heartbeat)) as worker:
                return worker.run(extract, source)
        try:
            outcome = self._run(remote.extract, remote.ReadTask(extract, source, content, status.st_mtime_ns))
        except KilledWorker:
            raise unavailable("was being read when several cluster workers died", "See the cluster's logs.") from None
        if isinstance(outcome, Exception):
            raise outcome
        return outcome

    def embed(self, embedder: Embedder, texts: Sequence[str]) -> np.ndarray:
        try:
            return embedder.embed_passages(texts, lambda inputs, prefix: self._embed(embedder, inputs, prefix))
        except (Unreachable, KilledWorker):
            return embedder.embed_passages(texts)

    def _embed(self, embedder: Embedder, texts: list[str], prefix: str) -> np.ndarray:
        batch = remote.Batch(embedder.info, self._stores.settings.model, texts, prefix)
        if (vectors := self._run(remote.embed, batch)) is None:
            with self._shipping:  # one copy of the model in memory, however many slots find a worker without it
                if (vectors := self._run(remote.embed, batch)) is None:
                    vectors = self._run(remote.embed, batch.with_model())
        return vectors

    def _check(self, workers: set[str]) -> str | None:
        """Another version would read files in another way than their stamps say."""
        try:
            versions = self._client.run(remote.version, workers=list(workers)) if workers else {}
        except Exception:
            return "has a worker that cannot run dropdesk; install it there"
        same = set(versions.values()) <= {remote.version()}
        return None if same else "has a worker with another version of dropdesk"

    def _run(self, function: Callable[[Any], Any], argument: object) -> Any:
        """Dask repeats a task whose worker dies."""
        if not (client := self._client):
            raise Unreachable
        try:
            future = client.submit(function, remote.Opaque(argument), pure=False)
        except Exception as error:
            raise self._lost() from error
        try:
            while self.slots and self._client is client:
                self._heartbeat()
                if self._has_ended(future):
                    return future.result()
        # The last two come from a worker with another version, which joined since the last probe.
        except (CancelledError, OSError, ImportError, AttributeError) as error:
            raise self._lost() from error
        finally:
            future.release()
        raise Unreachable

    @staticmethod
    def _has_ended(future: Any) -> bool:
        with contextlib.suppress(TimeoutError):
            future.exception(timeout=0.25)
        return future.done()

    def _lost(self) -> Unreachable:
        self.slots = 0  # until the next probe
        return Unreachable()
