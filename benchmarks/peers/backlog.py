"""A note dropped during a long backlog, beside the same on an idle daemon."""

import statistics
import time
from contextlib import closing

from common import text_corpus, within
from desks import DeskDriver, until

STATE = "SELECT state FROM files WHERE root_id = 1 AND path = ?"


def seconds_to_process(desk, words, number):
    """A file is processed once its vectors are in the index."""
    time.sleep(1)
    name, start = f"inbox/note-{number}.md", time.monotonic()
    desk.put(name, " ".join(words[number * 450 : (number + 1) * 450]))
    until(lambda: desk.sql(STATE, (name.encode(),)) == [("processed",)])
    return time.monotonic() - start


def measure(scratch, options):
    corpus = text_corpus(options.scale)
    words = max(corpus.values(), key=len).decode().split()[::-1]  # backwards, so that no vector is known
    with closing(DeskDriver(scratch / "desk")) as desk, desk.daemon():
        idle = [seconds_to_process(desk, words, number) for number in range(9)]
        for name, content in corpus.items():
            desk.put(f"../backlog/{name}", content)
        desk.call("watch", path=str(scratch / "backlog"))
        busy = [seconds_to_process(desk, words, number) for number in range(9, 24)]
        assert desk.call("status")["unembedded_chunks"], "the backlog was too short"
    work = "A 450-word note dropped during a backlog, to searchable by meaning"
    yield within(work, statistics.median(busy), "on an idle daemon", statistics.median(idle), 3)
