"""Text files to a finished index on a running daemon, beside the fastest bare embedder; and the same without a model.

The files are drawn evenly from the text corpus. Our time runs from `watch` until the last file is processed, so it
includes scanning, reading, cutting, both indexes and every commit. The bare embedders (see bare.py) get the very
passages that the desk embedded: each tries a small sample, and the fastest is timed on an even eighth of them all.
The two take turns, since a machine's speed drifts, and the medians of three rounds count.

The second row is what bounds a cluster: the same work with random vectors that cost nothing. The files are still read
on the desk's own cores, and a graph index takes in random vectors more slowly than real ones, so it errs low.
"""

import statistics
import sys
import time
from contextlib import closing
from pathlib import Path

import bare
from common import Row, text_corpus, timed
from desks import DeskDriver
from dropdesk.state.index.passages import embedded_text

BYTES_A_PASSAGE = 470
MIN_SHARE = 0.9
MIN_STORING_RATIO = 21


def put_files(desk, passages):
    """About so many passages' worth. Returns the number of files."""
    corpus = text_corpus()
    names = list(corpus)
    for step in range(round(sum(map(len, corpus.values())) / BYTES_A_PASSAGE / passages) + 2, 0, -1):
        if sum(len(corpus[name]) for name in names[::step]) >= passages * BYTES_A_PASSAGE:
            break
    for name in names[::step]:
        desk.put(f"../files/{name}", corpus[name])
    return len(names[::step])


def index(folder, passages, prefix=()):
    """The passages that were embedded, and how many a second."""
    with closing(DeskDriver(folder / "desk")) as desk:
        files = put_files(desk, passages)
        desk.prefix = list(prefix)
        with desk.daemon():
            time.sleep(2)  # or the files would count as still being written
            start = time.perf_counter()
            desk.call("watch", path=str(folder / "files"))
            while desk.sql("SELECT count(*) FROM files WHERE state IN ('processed', 'failed')") != [(files,)]:
                time.sleep(0.1)
            seconds = time.perf_counter() - start
        texts = [embedded_text(*row) for row in desk.sql("SELECT context, content FROM chunks GROUP BY text_hash")]
        assert desk.sql("SELECT count(*) FROM vectors") == [(len(texts),)]
    return texts, len(texts) / seconds


def fastest_bare(scratch, texts):
    """The names of those tried, fastest first, and a measure of the fastest's rate. The texts must be in no order."""
    embedders = bare.embedders(scratch, texts[:16])
    trial, sample = texts[: len(texts) // 100 + 1], texts[::8]
    names = sorted(embedders, key=lambda name: min(timed(lambda: embedders[name](trial)) for _ in range(2)))
    # By characters, since the sample's passages may be longer or shorter than the rest.
    share = sum(map(len, sample)) / sum(map(len, texts))
    return names, lambda: len(texts) * share / timed(lambda: embedders[names[0]](sample))


def measure(scratch, options):
    texts, first = index(scratch / "real", 5000 * options.scale)
    (name, *slower), bare_rate = fastest_bare(scratch, texts)
    rounds = [(first, bare_rate())]
    rounds += [(index(scratch / f"real-{number}", 5000 * options.scale)[1], bare_rate()) for number in range(2)]
    ours, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield Row(
        f"{len(texts):,} passages to a finished index, start-up apart",
        f"{ours:.0f} a second",
        f"bare {name} (ahead of {' and '.join(slower) or 'no other'}): {theirs:.0f} a second",
        f"{ours / theirs:.0%} of its rate",
        f"at least {MIN_SHARE:.0%}",
        ours / theirs >= MIN_SHARE,
    )
    prefix = sys.executable, "-P", str(Path(__file__).with_name("free_vectors.py"))
    texts, rate = index(scratch / "free", 15_000 * options.scale, prefix)
    work = f"{len(texts):,} passages stored with random vectors, which bounds a cluster"
    beside, ratio = f"the bare embedder: {theirs:.0f} a second", rate / theirs
    aim = f"at least {MIN_STORING_RATIO}", ratio >= MIN_STORING_RATIO
    yield Row(work, f"{rate:,.0f} a second", beside, f"{ratio:.1f} times its rate", *aim)
