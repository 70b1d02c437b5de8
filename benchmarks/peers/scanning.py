"""A desk of unchanged files, beside `find` printing their sizes and times. They take turns, and medians count."""

import statistics
import time
from contextlib import closing
from datetime import datetime
from functools import partial

from common import median_time, run, track_notes, within
from desks import DeskDriver, until


def seconds_to_next_scan(desk, start):
    seen, began = len(desk.events("scanned")), time.time()
    start()
    time.sleep(1)  # reading the log would take a core from the daemon
    return datetime.fromisoformat(until(lambda: desk.events("scanned")[seen:])[0]["timestamp"]).timestamp() - began


def measure(scratch, options):
    count, launches, rescans, finds = round(50_000 * options.scale), [], [], []
    with closing(DeskDriver(scratch / "desk")) as desk:
        track_notes(desk, count)
        transitions = len(desk.events("transition"))
        listing = partial(run, "find", desk.root / "inbox", "-type", "f", "-printf", "%s %T@ %p\n")
        for _ in range(5):
            daemons = []
            launches.append(seconds_to_next_scan(desk, lambda d=daemons: d.append(desk.start("--log-level", "debug"))))
            time.sleep(3)
            rescans.append(seconds_to_next_scan(desk, lambda: desk.call("retry")))  # which scans every folder
            daemons[0].terminate()
            daemons[0].wait()
            finds.append(median_time(listing, 5))
        assert len(desk.events("transition")) == transitions
    find = statistics.median(finds)
    yield within(
        f"{count:,} unchanged files, launch to the end of the scan", statistics.median(launches), "`find`", find, 20
    )
    yield within("The same, scanned again", statistics.median(rescans), "`find`", find, 5)
