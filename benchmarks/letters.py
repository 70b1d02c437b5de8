"""Do 100 postings, letters included, take at most twice as long as indexing them, plus a second each?

Usage: python benchmarks/letters.py [--count 100]

The same files go into inbox/library of one desk and inbox/jobs of another, which also has a German and an English CV.
Each desk is timed over one `dropdesk run --once`. It exits 1 if the limit is passed or a letter is missing.
"""

import argparse
import resource
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent.parent / "tests"))
from desks import DeskDriver
from job_samples import CV, EXPECTED, FILES, NURSE_CV


def postings(count):
    """The samples in turn. Each entry gets a number of its own, so that no cache of vectors spares any work."""
    samples = list(EXPECTED["postings"].items())
    for number in range(count):
        name, expected = samples[number % len(samples)]
        text = (FILES / "postings" / name).read_text("utf-8")
        for start in (*expected["required"], *expected["tasks"]):
            text = text.replace(start, f"{start} no{number}")
        yield f"{number}-{name}", text


def timed(root, folder, count):
    desk = DeskDriver(root)
    for name, text in postings(count):
        desk.put(f"inbox/{folder}/{name}", text)
    if folder == "jobs":
        desk.put("inbox/profile/cv.md", CV)
        desk.put("inbox/profile/lebenslauf.txt", NURSE_CV)
    before, start = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.monotonic()
    desk.run_once()
    return time.monotonic() - start, sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before


def main(count):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        timed(folder / "warm", "jobs", min(count, 3))  # so that compiling a model is not timed
        indexing, applying = (timed(folder / kind, kind, count) for kind in ("library", "jobs"))
        written = min(len(list(folder.glob(f"jobs/outbox/letters/*/letter.{kind}"))) for kind in ("md", "docx", "pdf"))
    limit = 2 * indexing[0] + count
    print(f"indexing {count} postings: {indexing[0]:.1f} s ({indexing[1]:.1f} s of processor time)")
    print(f"{written} letters: {applying[0]:.1f} s ({applying[1]:.1f} s), {applying[0] / limit:.2f} of the limit")
    return written < count or applying[0] > limit


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    sys.exit(main(parser.parse_args().count))
