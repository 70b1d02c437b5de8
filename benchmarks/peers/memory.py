"""The memory of a daemon and its children, as their summed PSS, on a desk of 100,000 chunks (see large_desk.py).

A library's pages count in full, as they would if no other program shared them; this benchmark itself does.
The page is opened, so that its server is loaded. Files of the corpus's kind are then dropped and really embedded,
until the index has been saved, and the peak is taken from a dozen samples a second. Idle is over a minute after
searches and an `ask`. A further file's cost is the slope between two idle desks of one-line notes. 1 MB is 10^6 bytes.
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
from large_desk import large_desk, spliced
from searching import queries

IDLE_SECONDS = 70
DROPPED_FILES, PASSAGES = 30, 25


def megabytes(daemon):
    parent, own, libraries = psutil.Process(daemon.pid), 0, Counter()
    for process in (parent, *parent.children(recursive=True)):
        with suppress(psutil.NoSuchProcess):
            for part in process.memory_maps():
                own += part.anonymous
                libraries[part.path] = max(libraries[part.path], part.rss - part.anonymous)
    return (own + libraries.total()) / 1e6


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
    passages, chance = [row[0] for row in desk.sql("SELECT content FROM chunks WHERE id % 20 = 0")], random.Random()
    files = sum(desk.call("status")["counts"].values())
    for number in range(DROPPED_FILES):
        desk.put(f"inbox/library/dropped/{number}.txt", "\n\n".join(spliced(passages, PASSAGES, chance)))
    until(lambda: time.sleep(1) or desk.call("status")["counts"]["processed"] == files + DROPPED_FILES, 600)
    until(lambda: time.sleep(1) or not desk.sql("SELECT 1 FROM vector_changes LIMIT 1"))  # the index is saved


def idle_with_notes(folder, count):
    with closing(DeskDriver(folder)) as desk:
        track_notes(desk, count)
        with desk.daemon("--log-level", "debug") as daemon:
            until(lambda: time.sleep(1) or desk.events("scanned"))
            time.sleep(8)
            return megabytes(daemon)


def under(work, figure, most, unit="MB"):
    return Row(work, f"{figure:.3g} {unit}", "", "", f"under {most} {unit}", figure < most)


def measure(scratch, options):
    desk, few, many = large_desk(options.scale), round(4_000 * options.scale), round(34_000 * options.scale)
    desk.call("search", query="walrus", rerank=True)  # so that the cross-encoder is compiled too
    desk.api.close()
    with desk.daemon() as daemon:
        with sampling(daemon) as samples:
            build_opener(ProxyHandler({})).open(desk.call("page_link")["url"]).close()
            index_more(desk)
        yield under("Memory while indexing, 100,000 chunks", max(samples), 400)
        for query in queries(40, options.scale):
            desk.hits(query)
        desk.call("ask", query="How does the kernel decide which process to kill when memory runs out?")
        time.sleep(IDLE_SECONDS)
        yield under("The same, idle after searches and a question", megabytes(daemon), 250)
    shutil.rmtree(desk.root / "inbox/library/dropped")
    further = idle_with_notes(scratch / "many", many) - idle_with_notes(scratch / "few", few)
    yield under("The same, for each further file", max(further, 0) * 1000 / (many - few), 1.5, "KB")
