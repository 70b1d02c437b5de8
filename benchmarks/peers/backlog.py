"""A note dropped during a long backlog, on an idle daemon, and after its workers and model have gone."""

import statistics
import time
from contextlib import closing

from common import Row, duration, text_corpus, within
from desks import DeskDriver, until

STATE = "SELECT state FROM files WHERE root_id = 1 AND path = ?"


def seconds_to_process(desk, words, number, pause=1):
    """A file is processed once its vectors are in the index."""
    time.sleep(pause)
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
    with closing(DeskDriver(scratch / "resting")) as desk:
        desk.sabotage("idle")  # which spares waiting a minute for each
        with desk.daemon():
            cold = statistics.median(seconds_to_process(desk, words, number, pause=7) for number in range(7))
    yield Row("The same, as the first drop after a minute's rest", duration(cold), "", "", "under 1 s", cold < 1)
