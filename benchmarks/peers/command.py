"""`dropdesk search` against a running daemon with 10,000 chunks (see large_desk.py), beside `python -c pass`.

Each query is new, and the hits are printed as for a person, with excerpts. The two commands take turns. Both have their
modules compiled, as after any installation, and the peer runs in an empty environment, where Python starts soonest.
"""

import os
import statistics
import subprocess
import sys
import venv
from functools import partial
from pathlib import Path

from common import timed, within
from large_desk import large_desk
from searching import queries

WARMING, REPEATS = 2, 30


def measure(scratch, options):
    desk, ours, theirs = large_desk(round(10_000 * options.scale), options.keep), [], []
    venv.create(scratch / "empty", symlinks=True)
    compiling = {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": str(scratch / "compiled")}
    run = partial(subprocess.run, check=True, stdout=subprocess.DEVNULL, env=os.environ | compiling, cwd=desk.root)
    with desk.daemon():
        for query in queries(WARMING + REPEATS):
            ours.append(timed(partial(run, [Path(sys.executable).with_name("dropdesk"), "search", query])))
            theirs.append(timed(partial(run, [scratch / "empty/bin/python", "-c", "pass"])))
    work = f"`dropdesk search` with a daemon, {round(desk.sql('SELECT count(*) FROM chunks')[0][0], -2):,} chunks"
    yield within(work, statistics.median(ours[WARMING:]), "`python -c pass`", statistics.median(theirs[WARMING:]), 10)
