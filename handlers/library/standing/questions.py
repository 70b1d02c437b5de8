"""A file in `inbox/questions/` is a standing question. This keeps its words; `answers.py` answers it."""

import time

from pydantic import BaseModel

from ....config.errors import ErrorType
from ....state.files.file_table import File
from ....state.files.roots import Root
from ....state.stores import Stores
from ...core.errors import FileFault
from ...core.handler import Job
from ...core.source import Source
from ...formats.readers import read_file
from ...text.document import Kind

MAX_CHARACTERS = 2000


class Question(BaseModel):
    text: str
    warnings: list[str]
    depends_on: set[str]


def read_question(source: Source) -> Question:
    document = read_file(source)
    blocks = [block for block in document.body().blocks if block.kind is not Kind.RUNNING_HEAD]
    # A heading is a label, unless it is the question itself.
    has_body = any(block.kind is not Kind.HEADING for block in blocks)
    parts = [document.of(b) for b in blocks if b.kind is not Kind.HEADING or not has_body or "?" in document.of(b)]
    text = " ".join(" ".join(parts).split())
    if len(text) > MAX_CHARACTERS:
        cause = f"has {len(text):,} characters, which is too long for a question"
        raise FileFault(ErrorType.OVERSIZE, cause, "Shorten it. If it is a document, move it to inbox/library.")
    if not text:
        raise FileFault(ErrorType.NO_TEXT, "holds no question", "Write one in it.", document.depends_on)
    return Question(text=text, warnings=document.warnings, depends_on=document.depends_on)


class Questions:
    extract = staticmethod(read_question)

    def store(self, value: Question, job: Job) -> None:
        with job.commit(value.depends_on, value.warnings) as file:
            job.stores.database.write(
                "INSERT INTO questions (file_id, question, asked_at) VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
                "SET question = excluded.question, asked_at = excluded.asked_at, answered = 0 "
                "WHERE question != excluded.question",
                (file.id, value.text, time.time()),
            )

    def move(self, stores: Stores, root: Root, file: File) -> None:
        stores.database.write("UPDATE questions SET answered = 0 WHERE file_id = ?", (file.id,))

    def forget(self, stores: Stores, file: File) -> None:
        stores.database.write("DELETE FROM questions WHERE file_id = ?", (file.id,))

    def factors(self, stores: Stores) -> dict[str, str]:
        return {}
