"""`ask` against a running daemon with 10,000 and a million passages (see large_desk.py), beside its bare model calls.

Each question is first answered in this process, which notes what the embedder, the cross-encoder and the verifier were
given. The bare side makes just those calls again. The sides take turns, and all have every core. The two desks find
other passages, and so give the models other work. What is compared between them is the ratio to their own calls.
"""

import statistics
from contextlib import closing
from functools import partial
from unittest.mock import patch

from common import Row, timed, within
from dropdesk.config.paths import DeskPaths
from dropdesk.config.settings import Settings
from dropdesk.handlers.library.ask.answering import answer_question
from dropdesk.state.index.query import Filters
from dropdesk.state.models.runtimes import OnnxRuntime
from dropdesk.state.stores import Stores
from large_desk import large_desk

MAX_RATIO, MAX_GROWTH = 1.2, 1.1
QUESTIONS = """why is it called python
    who invented python
    how do i stop the interpreter
    can i use it in a commercial product
    make a copy of a list
    read a file line by line how
    what does the underscore hold in interactive mode
    why is 0.1 + 0.2 not 0.3
    is there a switch statement
    how many spaces for indenting
    turn a string into a number
    how do i make a virtual environment
    can a tuple be changed
    when was the first release
    how do i catch several errors at once
    send an email from a script
    what does a licence cost
    how much memory does a dictionary take on a phone
    who maintains the debugger
    default source encoding
    how long is a version supported""".splitlines()


def model_calls(stores, question):
    with patch.object(OnnxRuntime, "run", autospec=True, side_effect=OnnxRuntime.run) as run:
        answer_question(stores, question, Filters())
    return lambda: [OnnxRuntime.run(*call.args, **call.kwargs) for call in run.call_args_list]


def mean_times(desk):
    settings, times = Settings(), []
    with desk.daemon(), closing(Stores(DeskPaths.of(desk.root, settings.state_dir), settings)) as stores:
        for question in map(str.strip, QUESTIONS):
            steps = model_calls(stores, question), partial(desk.call, "ask", query=question)
            times.append(list(map(timed, steps)))
    return list(map(statistics.mean, zip(*times[1:], strict=True)))  # the first loads the models


def measure(scratch, options):
    ratios = []
    for size in (round(size * options.scale) for size in (10_000, 1_000_000)):
        bare, ours = mean_times(large_desk(size, options.keep))
        ratios.append(ours / bare)
        yield within(f"`ask` with a daemon, {size:,} passages, mean", ours, "its bare model calls", bare, MAX_RATIO)
    growth = ratios[1] / ratios[0]
    result, aim = f"{growth:.2f} times as much", f"at most {MAX_GROWTH}"
    yield Row("The second of those ratios", "", "the first", result, aim, growth <= MAX_GROWTH)
