"""`outbox/answers/`: the answer to each standing question, asked again whenever the library has changed."""

import os
import posixpath
import time
from collections.abc import Iterator
from datetime import date
from functools import partial

from ....config.escaping import valid_name
from ....state.index.query import Filters, parse_question
from ....state.stores import Stores
from ...core.products import Product, fingerprint_of
from ...llm import endpoint as llm
from ..ask.completeness import CHANGED_DOCUMENTS, Incomplete, library_version

VERSION = 4
MAX_WAIT_SECONDS = 20
"""How long a new question waits for a backlog to end, before it is answered from what is there so far."""


def plan_answers(stores: Stores) -> Iterator[Product]:
    database, settings = stores.database, stores.settings
    with database.snapshot():
        rows = database.rows(
            "SELECT file_id, path, question, asked_at, answered FROM questions CROSS JOIN files ON id = file_id "
            "ORDER BY file_id"
        )
        if not rows:
            return
        busy = stores.files.any_in_progress()
        counts = None if busy else Incomplete.of(stores)
        # A changed file that cannot be read for now keeps its passages, which must no longer be cited.
        changed = database.column(f"{CHANGED_DOCUMENTS} AND state = 'failed'")
        library = [library_version(database), counts and dict(counts), changed]
    # The day is an input because sources age. An answer that comes out the same is not written again.
    wording = [llm.VERSION, settings.endpoint.model_dump(mode="json")]
    options = [VERSION, str(date.today()), settings.model.model_dump(), wording]
    taken: set[str] = set()
    for file_id, path, question, asked_at, answered in rows:
        name = answer_name(os.fsdecode(path), taken)
        parse_question(question, filters := Filters())
        expected = (
            Incomplete.of(stores, filters.projects) if counts and counts.notices() and filters.projects else counts
        )
        yield Product(
            key=valid_name(name),
            inputs=[question, asked_at, library, options],
            build=partial(_build, stores, file_id, question, name, expected),
            pending=busy and bool(answered or time.time() < asked_at + MAX_WAIT_SECONDS),
        )


def answer_name(question_path: str, taken: set[str]) -> str:
    """Of rent.txt and rent.md, the later one is answered in rent.md.md."""
    relative = question_path.removeprefix("inbox/questions/")
    stem = posixpath.splitext(relative)[0]
    stem = relative if stem.casefold() in taken else stem
    while stem.casefold() in taken:
        stem += "_"
    taken.add(stem.casefold())
    return f"outbox/answers/{stem}.md"


def _build(stores: Stores, file_id: int, question: str, name: str, expected: Incomplete | None) -> dict[str, bytes]:
    from ..ask.answering import answer_question
    from .answer_page import answer_page  # these load numpy and the models' libraries, which planning can do without

    filters = Filters()
    used: list[str] = []
    complete = partial(_complete_once, stores, file_id, used) if stores.settings.endpoint.url else None
    answer = answer_question(stores, parse_question(question, filters), filters, complete=complete)
    if not used:  # the last wording may be of a file that has gone
        stores.database.write("UPDATE questions SET wording_key = NULL, wording = NULL WHERE file_id = ?", (file_id,))
    # If files arrived since the plan, the page says so, and must be made again even if they then change nothing.
    again = time.time() if expected is not None and answer.incomplete != expected else None
    stores.database.write(
        "UPDATE questions SET answered = 1, asked_at = coalesce(?, asked_at) WHERE file_id = ? AND question = ?",
        (again, file_id, question),
    )
    return {name: answer_page(stores, question, answer, name).encode()}


def _complete_once(stores: Stores, file_id: int, used: list[str], instructions: str, material: str) -> str:
    """A language model words the same quotes differently each time, which would look like news."""
    endpoint, database = stores.settings.endpoint, stores.database
    key = fingerprint_of([llm.VERSION, endpoint.url, endpoint.model, instructions, material])
    reply = database.value("SELECT wording FROM questions WHERE file_id = ? AND wording_key = ?", (file_id, key))
    if reply is None:
        reply = llm.complete(endpoint, instructions, material)
        database.write("UPDATE questions SET wording_key = ?, wording = ? WHERE file_id = ?", (key, reply, file_id))
    used.append(key)
    return reply
