"""The memory of a daemon and its children, on desks of 100,000 and a million passages (see large_desk.py).

It is their summed PSS, with a library's pages counted in full, as they would be if no other program shared them; this
benchmark itself does. The pages of the vector index's mapped files are given apart: like SQLite's, they are the
system's file cache, which it takes back at need. The page is opened, so that its server is loaded. Files are then
dropped and really embedded, until the index has been saved, and searches follow. The peak is taken from a dozen samples
a second. Idle is over a minute after those and an `ask`. A further file's cost is the slope between two idle desks of
one-line notes. 1 MB is 10^6 bytes.
"""

import random
import shutil
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager, suppress
from urllib.request import ProxyHandler, build_opener

import psutil
from common import Row, track_notes
from desks import DeskDriver, until
from large_desk import large_desk, varied
from searching import queries

IDLE_SECONDS = 75
DROPPED_FILES, PASSAGES = 30, 25


def megabytes(daemon):
    """Without the mapped index, and with it."""
    parent, own, libraries = psutil.Process(daemon.pid), 0, Counter()
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            for part in process.memory_maps():
                own += part.anonymous
                libraries[part.path] = max(libraries[part.path], part.rss - part.anonymous)
    mapped = sum(size for path, size in libraries.items() if ".usearch" in path)
    return (own + libraries.total() - mapped) / 1e6, (own + libraries.total()) / 1e6


@contextmanager
def sampling(daemon):
    samples, done = [], threading.Event()

    def sample():
        while not done.wait(0.05):
            samples.append(megabytes(daemon))

    with ThreadPoolExecutor() as pool:
        sampler = pool.submit(sample)
        try:
            yield samples
        finally:
            done.set()
        sampler.result()


def index_more(desk):
    chance, folder = random.Random(), f"inbox/library/dropped/{time.time_ns()}"  # a kept desk remembers the last
    for number in range(DROPPED_FILES):
        desk.put(f"{folder}/{number}.txt", "\n\n".join(varied(PASSAGES, chance)[0]))
    query = "SELECT count(*) FROM files WHERE state = 'processed' AND CAST(path AS TEXT) GLOB ?"
    until(lambda: time.sleep(1) or desk.sql(query, (f"{folder}/*",)) == [(DROPPED_FILES,)], 600)
    until(lambda: time.sleep(1) or not desk.sql("SELECT 1 FROM vector_changes LIMIT 1"))  # the index is saved


def idle_with_notes(folder, count):
    with closing(DeskDriver(folder)) as desk:
        track_notes(desk, count)
        with desk.daemon("--log-level", "debug") as daemon:
            until(lambda: time.sleep(1) or desk.events("scanned"))
            time.sleep(8)
            return megabytes(daemon)[0]


def under(work, figure, most, unit="MB"):
    return Row(work, f"{figure:,.{2 if figure < 10 else 0}f} {unit}", "", "", f"under {most} {unit}", figure < most)


def of_desk(desk, size, most_busy, most_idle):
    with desk.daemon() as daemon:
        with sampling(daemon) as samples:
            build_opener(ProxyHandler({})).open(desk.call("page_link")["url"]).close()
            index_more(desk)
            for query in queries(40):
                desk.hits(query)
        own, with_index = map(max, zip(*samples, strict=True))
        row = under(f"Memory while indexing and searching, {size:,} passages", own, most_busy)
        yield row._replace(beside=f"with the index's mapped pages: {with_index:.0f} MB")
        question = "How does the kernel decide which process to kill when memory runs out?"
        desk.call("ask", query=question, remember=False)  # or a kept desk would ask it again as it next starts
        time.sleep(IDLE_SECONDS)
        yield under("The same, idle after a question, all counted", megabytes(daemon)[1], most_idle)
    shutil.rmtree(desk.root / "inbox/library/dropped")


def measure(scratch, options):
    few, many = round(4_000 * options.scale), round(34_000 * options.scale)
    for size, most_busy, most_idle in ((100_000, 400, 170), (1_000_000, 600, 600)):
        size = round(size * options.scale)
        yield from of_desk(large_desk(size, options.keep), size, most_busy, most_idle)
    further = idle_with_notes(scratch / "many", many) - idle_with_notes(scratch / "few", few)
    yield under("Idle memory for each further file", max(further, 0) * 1000 / (many - few), 1.5, "KB")
