"""Events that must reach the desk's log even from a Python program, whose logging is its own affair."""

import contextlib
import json
from datetime import UTC, datetime
from typing import Any

from ....config.logs import is_logging_to, log
from ....state.stores import Stores


def journal(stores: Stores, name: str, events: list[dict[str, Any]], logged: bool = False) -> None:
    """Log events of one name. `logged` says that they went through `log` already."""
    if not logged:
        for fields in events:
            log.info(name, **fields)
    file = stores.paths.log
    if not events or is_logging_to(file):
        return
    stamps = {"event": name, "level": "info", "timestamp": f"{datetime.now(UTC):%Y-%m-%dT%H:%M:%S.%fZ}"}
    with contextlib.suppress(OSError):  # as the daemon's own log, on a full disk
        file.parent.mkdir(exist_ok=True)
        with file.open("ab", buffering=0) as stream:  # one write, so that other processes' lines stay whole
            stream.write("".join(json.dumps(fields | stamps) + "\n" for fields in events).encode())
