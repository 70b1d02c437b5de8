"""New notes on a desk that tracks many files, beside the same on one that tracks few."""

import os
import statistics
import time
from contextlib import closing

from common import Row, duration, track_notes, within
from desks import DeskDriver

PENDING = "SELECT count(*) FROM files WHERE state IN ('new', 'queued', 'processing')"


def drop_notes(desk, count, batch):
    """The seconds until all are processed, and the longest time for which the tracking file was behind."""
    tracking, behind = desk.root / "AppData/dispatcher_doc_db.json", 0
    [(last_id,)] = desk.sql("SELECT max(id) FROM files")
    start = time.time()
    for number in range(count):
        desk.put(f"inbox/library/new{batch}/{number}.md", f"Batch {batch}: the narwhal's diary has entry {number}.")
    while desk.sql("SELECT max(id) FROM files") < [(last_id + count,)] or desk.sql(PENDING) != [(0,)]:
        time.sleep(0.05)
        behind = max(behind, time.time() - max(os.stat(tracking).st_mtime, start))
    end = time.time()
    while (content := tracking.read_bytes()).count(b'"processed"') < content.count(b'"processing_state"'):
        time.sleep(0.2)
    return end - start, max(behind, os.stat(tracking).st_mtime - end)


def measure(scratch, options):
    notes, many = round(2000 * options.scale), round(100_000 * options.scale)
    results = {many: [], many // 100: []}
    with closing(DeskDriver(scratch / "many")) as large, closing(DeskDriver(scratch / "few")) as small:
        desks = dict(zip(results, (large, small), strict=True))
        for tracked, desk in desks.items():
            track_notes(desk, tracked)
        for batch in range(3):
            for tracked, desk in desks.items():
                with desk.daemon():
                    time.sleep(5)  # its first scan
                    results[tracked].append(drop_notes(desk, notes, batch))
    ours, beside = (statistics.median(seconds for seconds, _ in each) for each in results.values())
    yield within(f"{notes:,} new notes, with {many:,} files tracked", ours, f"with {many // 100:,}", beside, 1.25)
    behind = max(lag for _, lag in results[many])
    yield Row("The tracking file meanwhile", f"{duration(behind)} behind at most", "", "", "at most 5 s", behind <= 5)
