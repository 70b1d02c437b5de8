"""`ask` against a running daemon with Python's tutorial and FAQ, beside reranking its 20 best hits with the bare model.

The sides take turns on each question, and all have every core. The bare model is our own int8 graph.
"""

import statistics
from functools import partial
from pathlib import Path

from common import DOCUMENTATION, timed, within
from desks import DeskDriver
from dropdesk.config.settings import Settings
from dropdesk.state.index.reranking import Reranker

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


def measure(scratch, options):
    from sentence_transformers import CrossEncoder

    desk, sources = DeskDriver(scratch / "desk"), Path(DOCUMENTATION["python3.11-doc"])
    files = [*sources.glob("tutorial/*.txt"), *sources.glob("faq/*.txt")]
    desk.fill({str(file.relative_to(sources)): file.read_bytes() for file in files})
    bare, usual = Reranker(Settings(), desk.root), CrossEncoder(Settings().model.reranker, device="cpu")
    times = []
    with desk.daemon():
        for question in map(str.strip, QUESTIONS):
            passages = [hit["content"] for hit in desk.hits(question, k=20)]
            steps = (
                partial(desk.call, "ask", query=question),
                partial(bare.logits, question, passages),
                partial(usual.predict, [(question, passage) for passage in passages]),
            )
            times.append(list(map(timed, steps)))
    ours, compiled, original = map(statistics.median, zip(*times[1:], strict=True))  # the first loads the models
    work = "A median answer, with a daemon"
    yield within(work, ours, "reranking 20 passages with the bare model in int8", compiled, 1)
    yield within(work, ours, "the same with sentence-transformers", original, 1)
