"""The executor in force: the cluster while it has workers, and this machine otherwise."""

import threading
from collections.abc import Callable
from typing import TYPE_CHECKING

from ....config.logs import log
from ....state.stores import Stores
from .local import LocalPool

if TYPE_CHECKING:
    from .cluster import Cluster


class Executors:
    def __init__(self, stores: Stores, heartbeat: Callable[[], None]) -> None:
        self._stores, self._heartbeat = stores, heartbeat
        self.local = LocalPool(stores, heartbeat)
        self._cluster: Cluster | None = None
        self._probing = threading.Lock()
        self.warning: str | None = None

    @property
    def current(self) -> "LocalPool | Cluster":
        cluster = self._cluster
        return cluster if cluster and cluster.slots else self.local

    def probe(self) -> None:
        """Follow the setting and the cluster's size. It may wait some seconds for a scheduler that does not answer."""
        with self._probing:
            address = self._stores.settings.workers.dask
            if self._cluster and self._cluster.address != address:
                self._cluster.close()
                self._cluster = None
            trouble = self._reach(address) if address else None
            warning = trouble and f"The Dask cluster at {address} {trouble}. This machine does the work meanwhile."
            if warning and warning != self.warning:
                log.warning("cluster_unavailable", message=warning)
            self.warning = warning

    def _reach(self, address: str) -> str | None:
        try:
            from .cluster import Cluster
        except ImportError:
            return "needs dropdesk's extra `cluster`, which is not installed"
        self._cluster = self._cluster or Cluster(address, self._stores, self._heartbeat)
        return self._cluster.probe()
