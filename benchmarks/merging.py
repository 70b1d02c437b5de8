"""Merging takes linear time: 10,000 candidates may take at most 12 times as long as 1,000.

Usage: python benchmarks/merging.py
"""

import random
import sys
import time
from statistics import median

from dropdesk.handlers.research.papers.merging import merge
from dropdesk.handlers.research.papers.normalising import make_paper

MAX_RATIO = 12
WORDS = [f"{start}{end}" for start in ("hedg", "farm", "bee", "soil", "crop", "moth") for end in range(80)]


def candidates(count, hostile):
    """Each paper is found twice, and a third of the records lack a DOI. Hostile ones share title and author."""
    dice, records = random.Random(1), []
    for number in range(count // 2):
        title = "Notes from the editor of this journal" if hostile else " ".join(dice.sample(WORDS, 9))
        author = "Quillon, A." if hostile else f"{dice.choice(WORDS).title()}, A."
        for source in ("OpenAlex", "import"):
            doi = f"10.5555/{number}" if dice.random() < 2 / 3 else None
            records.append((source, {"title": title, "authors": [author], "year": 1990 + number % 35, "doi": doi}))
    # Shuffled as they would be in an export, and then read in that order, as a run does.
    dice.shuffle(records)
    return [make_paper(source, **fields) for source, fields in records]


def seconds(papers, repeats):
    started = time.process_time()
    for _ in range(repeats):
        merge(papers)
    return (time.process_time() - started) / repeats


ratios = []
for hostile in (False, True):
    few, many = candidates(1_000, hostile), candidates(10_000, hostile)
    rounds = [(seconds(few, 10), seconds(many, 1)) for _ in range(15)]
    small, large = map(median, zip(*rounds, strict=True))
    ratios.append(median(slow / quick for quick, slow in rounds))  # within a round, since a machine's speed drifts
    label = "all with one title" if hostile else "ordinary"
    print(f"{label:20} 1,000: {small * 1000:.0f} ms, 10,000: {large * 1000:.0f} ms of CPU time, ratio {ratios[-1]:.1f}")
sys.exit(max(ratios) > MAX_RATIO)
