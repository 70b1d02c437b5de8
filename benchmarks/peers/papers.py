"""A folder of papers to a finished index, as whole processes, beside the script that one would usually write.

That script reads with pypdf, cuts pages into 100 words, embeds with sentence-transformers as it comes, and fills a
usearch index in memory. Each side first handles one paper, so that it has its model and the system has its files.
Both have their bytecode, as after `pip install`. They take turns, since a machine's speed drifts, and medians count.
"""

import statistics
import sys
from contextlib import closing
from pathlib import Path

from common import faster, run, timed
from desks import DeskDriver
from dropdesk.config.settings import ENGLISH_MODEL

USUAL = """
import sys

import numpy as np
from pypdf import PdfReader
from sentence_transformers import SentenceTransformer
from usearch.index import Index

model, *papers = sys.argv[1:]
passages = []
for paper in papers:
    for page in PdfReader(paper).pages:
        words = page.extract_text().split()
        passages += (" ".join(words[at : at + 100]) for at in range(0, len(words), 100))
vectors = SentenceTransformer(model).encode(passages)
Index(ndim=vectors.shape[1]).add(np.arange(len(vectors)), vectors)
"""


def ours(folder, papers):
    with closing(DeskDriver(folder)) as desk:
        for paper in papers:
            desk.put(f"inbox/library/{paper.name}", paper.read_bytes())
        seconds = timed(desk.run_once)
        assert set(desk.states().values()) == {"processed"}, "some of the papers could not be read"
        return seconds


def usual(papers):
    return timed(lambda: run(sys.executable, "-c", USUAL, ENGLISH_MODEL, *papers))


def measure(scratch, options):
    if not options.papers:
        sys.exit("This part needs --papers.")
    papers = sorted(options.papers.glob("*.pdf"))[:: round(1 / options.scale)]
    smallest = [min(papers, key=lambda paper: paper.stat().st_size)]
    ours(scratch / "first", smallest), usual(smallest)
    rounds = [(ours(scratch / f"desk-{number}", papers), usual(papers)) for number in range(3)]
    own, theirs = map(statistics.median, zip(*rounds, strict=True))
    yield faster(
        f"{len(papers)} papers to a finished index, whole process",
        own,
        "pypdf, sentence-transformers and usearch",
        theirs,
        8 if "vnni" in Path("/proc/cpuinfo").read_text() else 3.5,
    )
