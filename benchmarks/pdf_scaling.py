"""Reads a PDF of 300 pages and one of 3,000, each in a fresh process, and prints how time and memory grow.

Usage: python benchmarks/pdf_scaling.py [PAGES]
"""

import multiprocessing
import random
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1] / "tests"))

from pdf_maker import build_pdf, lines_at, make_pdf, text_at

WORDS = ["the", "of", "and", "harbour", "tide", "wall", "river", "timber", "council", "northern", "built", "ships"]


def write(path, pages):
    """Two columns of 50 lines, with a running head, a page number and some hyphens."""
    chance = random.Random(0)

    def column(x):
        lines = [
            " ".join(chance.choices(WORDS, k=7)) + chance.choice(["", "", "", "", " har-", "."]) for _ in range(50)
        ]
        return lines_at(x, 100, lines, 9)

    head = text_at(60, 40, "Annals of the Harbour", 8)
    path.write_bytes(build_pdf([head + column(60) + column(330) + text_at(300, 760, str(n + 1)) for n in range(pages)]))


def measure(path):
    """Seconds of processor time, and megabytes beyond what reading one line takes."""
    from dropdesk.config.settings import Settings
    from dropdesk.handlers.core.source import ReadOptions, Source
    from dropdesk.handlers.formats.pdf import reader as pdf

    def peak():
        return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)

    options = ReadOptions.of(Settings())
    pdf.read(Source(path.with_name("line.pdf"), options))
    memory, start = peak(), time.process_time()
    pdf.read(Source(path, options))
    return time.process_time() - start, peak() - memory


def in_child(function, *arguments):
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def main():
    largest = int(sys.argv[1]) if len(sys.argv) > 1 else 3000
    results = []
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "line.pdf").write_bytes(make_pdf(["One line."]))
        for pages in (largest // 10, largest):
            in_child(write, path := Path(folder, f"{pages}.pdf"), pages)  # a child inherits its parent's peak memory
            results.append(in_child(measure, path))
            seconds, megabytes = results[-1]
            print(f"{pages:>6} pages  {seconds:6.2f} s  {pages / seconds:5.0f} pages/s  {megabytes:5.0f} MB")
    (short_time, short_memory), (long_time, long_memory) = results
    print(f"10 times the pages: {long_time / short_time:.1f} times the time, ", end="")
    print(f"{long_memory / max(short_memory, 1):.1f} times the memory")


if __name__ == "__main__":
    main()
