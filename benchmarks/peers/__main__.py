"""dropdesk beside its peers, in one run. `make bench` runs this, and it writes the table in docs/performance.md.

Usage: python benchmarks/peers [PART ...] [--papers FOLDER] [--scale 0.1] [--keep FOLDER]
Only a whole run at full scale writes the table. Keep the machine otherwise idle.
"""

import argparse
import os
import re
import sys
import tempfile
from importlib import import_module
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(PROJECT / "tests"))

# Each is a module beside this one, whose `measure(scratch, options)` yields `Row`s.
PARTS = (
    "papers",
    "embedding",
    "keywords",
    "searching",
    "asking",
    "backlog",
    "scanning",
    "tracking",
    "command",
    "memory",
)
MARKS = "<!-- `make bench` writes from here -->\n", "<!-- to here -->\n"


def processor():
    info = Path("/proc/cpuinfo").read_text()
    name = re.search(r"model name\s*: (.+)", info)
    return f"{len(os.sched_getaffinity(0))} cores of {name[1] if name else 'an unnamed processor'}, " + (
        "with VNNI" if "vnni" in info else "without VNNI"
    )


def write_table(lines):
    page = PROJECT / "docs/performance.md"
    before, rest = page.read_text("utf-8").split(MARKS[0])
    head = [f"On {processor()}.", "", "| Work | dropdesk | Beside | Result | Aim | Met |", "|---|---|---|---|---|---|"]
    page.write_text(before + MARKS[0] + "\n".join([*head, *lines, MARKS[1]]) + rest.split(MARKS[1])[1], "utf-8")


def verdict(row):
    return "" if row.aim == "none" else "yes" if row.met else "no"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="|".join(PARTS))
    parser.add_argument("--papers", type=Path, help="a folder of papers as PDFs")
    parser.add_argument("--scale", type=float, default=1, help="shrink every corpus to this share")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the large desks for the next run")
    options, lines = parser.parse_args(), []
    if not options.parts and not (options.papers and any(options.papers.glob("*.pdf"))):
        parser.error("name a folder of PDFs with --papers, or with `make bench PAPERS=FOLDER`")
    for name in options.parts or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            for row in import_module(name).measure(Path(scratch), options):
                lines.append(f"| {' | '.join(row[:-1])} | {verdict(row)} |")
                print(lines[-1], flush=True)
    if not options.parts and options.scale == 1:
        write_table(lines)


main()
