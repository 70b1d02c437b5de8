"""A folder of documents until all are searchable by keyword, beside Recoll.

dropdesk's daemon is running and idle, and the clock runs from `watch` until the last file's passages are committed.
Recoll is a whole `recollindex` on a new index, without its spelling dictionary, and the better of its runs with and
without threads counts. Each side is the median of its runs, on files that are in the page cache.
Processor time, of all processes, tells more work from worse use of the cores.
"""

import os
import shutil
import statistics
import subprocess
import sys
import time
from contextlib import closing
from typing import NamedTuple

import psutil
from common import Row, duration, run, text_corpus, timed, within
from desks import DeskDriver

WAITING = "SELECT EXISTS (SELECT 1 FROM files WHERE state IN ('new', 'queued', 'processing') AND stored = 0)"
CORES = len(os.sched_getaffinity(0))
THREADS = ("thrQSizes = -1 -1 -1", f"thrQSizes = 2 2 2\nthrTCounts = {CORES} {CORES} 1")


class Times(NamedTuple):
    seconds: float
    processor: float


def spent(process):
    """With its children, whether they have ended or not."""
    return sum(sum(member.cpu_times()[:4]) for member in (process, *process.children(recursive=True)))


def recoll_times(folder, configuration, threads):
    shutil.rmtree(configuration, ignore_errors=True)
    configuration.mkdir()
    (configuration / "recoll.conf").write_text(f'topdirs = "{folder}"\nnoaspell = 1\nloglevel = 0\n{threads}\n')
    before = spent(psutil.Process())
    seconds = timed(lambda: run("recollindex", "-c", configuration))
    times = Times(seconds, spent(psutil.Process()) - before)
    assert subprocess.check_output(["recollq", "-b", "-c", configuration, "the"], stderr=subprocess.DEVNULL).strip()
    return times


def our_times(folder, root, count):
    with closing(DeskDriver(root)) as desk, desk.daemon() as daemon:
        desk.call("status")  # so that this process has its own imports behind it
        time.sleep(2)
        before, start = spent(psutil.Process(daemon.pid)), time.perf_counter()
        desk.call("watch", path=str(folder))
        while desk.sql(WAITING) != [(0,)] or desk.sql("SELECT count(*) FROM files") != [(count,)]:
            time.sleep(0.02 + (time.perf_counter() - start) / 200)  # looking takes a core from the daemon
        times = Times(time.perf_counter() - start, spent(psutil.Process(daemon.pid)) - before)
        assert desk.sql("SELECT count(*) FROM documents")[0][0] >= 0.99 * count
    shutil.rmtree(root)
    return times


def compare(scratch, kind, files, repeats, most):
    for name, content in files.items():
        (path := scratch / kind / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content)
    folder, ours, theirs = scratch / kind, [], {threads: [] for threads in THREADS}
    for _ in range(repeats):
        for threads, times in theirs.items():
            times.append(recoll_times(folder, scratch / "recoll", threads))
        ours.append(our_times(folder, scratch / "desk", len(files)))
    work = f"{len(files):,} {kind} ({sum(map(len, files.values())) / 1e6:.0f} MB) to searchable by keyword"
    own, peer = statistics.median_low(ours), min(map(statistics.median_low, theirs.values()))
    yield within(work, own.seconds, "Recoll", peer.seconds, most)
    ratio = f"{own.processor / peer.processor:.2f} times as much"
    yield Row(
        "The same, processor time", duration(own.processor), f"Recoll: {duration(peer.processor)}", ratio, "none", True
    )


def measure(scratch, options):
    if not (shutil.which("recollindex") and shutil.which("pdftotext")):
        sys.exit("This part needs Debian's recollcmd and poppler-utils.")
    if options.papers:
        papers = sorted(options.papers.glob("*.pdf"))[:: round(1 / options.scale)]
        yield from compare(scratch, "PDFs", {paper.name: paper.read_bytes() for paper in papers}, 3, 1.25)
    yield from compare(scratch, "text files", text_corpus(options.scale), 1, 1)
