"""List the standing questions with their answers, and add one."""

import contextlib
import os
import re
from typing import Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...handlers.library.standing.answer_page import QuotedSource, answer_in
from ...handlers.library.standing.answers import answer_name
from ...handlers.library.standing.questions import MAX_CHARACTERS
from ...state.files.links import leaves_desk
from ...state.index.query import Filters, parse_question
from ...state.stores import Stores
from .context import Context, Request, Result
from .decisions import Names
from .filing.uploads import Upload
from .search import Text

MAX_NAME_CHARACTERS = 50


class KeepRequest(Request):
    query: Text
    project: Names = Field(default_factory=list)
    type: Names = Field(default_factory=list)


class KeptQuestion(Result):
    path: str
    already_there: bool


class StandingQuestion(Result):
    path: str
    question: str
    """With its filters."""
    state: Literal["waiting", "answered", "not_found"]
    answer: str | None
    sources: list[QuotedSource]
    answer_path: str | None
    edited_path: str | None
    """The user's own version of the answer, beside which the newest lies."""


class StandingQuestions(Result):
    items: list[StandingQuestion]
    """The newest first."""


def standing_questions(context: Context, request: Request) -> StandingQuestions:
    """The questions in inbox/questions, each with its present answer."""
    stores, taken = context.stores, set[str]()
    query = "SELECT path, question, answered FROM questions CROSS JOIN files ON id = file_id ORDER BY file_id"
    rows = [(os.fsdecode(path), question, answered) for path, question, answered in stores.database.rows(query)]
    return StandingQuestions(items=[_described(stores, *row, answer_name(row[0], taken)) for row in rows][::-1])


def question_keep(context: Context, request: KeepRequest) -> KeptQuestion:
    """Write a question into inbox/questions, so that it is answered again whenever the library changes."""
    if not parse_question(request.query, Filters()):
        raise DropdeskError("The question is empty.", "Give a question.", error_type=ErrorType.REQUEST)
    filters = [_filter(key, value) for key in ("project", "type") for value in getattr(request, key)]
    if len(text := " ".join([*request.query.split(), *filters])) > MAX_CHARACTERS:
        message = f"The question has more than {MAX_CHARACTERS:,} characters."
        raise DropdeskError(message, "Shorten it.", error_type=ErrorType.OVERSIZE)
    for each in standing_questions(context, Request()).items:
        if each.question == text and os.path.isfile(each.path):
            return KeptQuestion(path=each.path, already_there=True)
    words = re.findall(r"[^\W_]+", parse_question(request.query, Filters()).lower())
    stem = "-".join(words)[:MAX_NAME_CHARACTERS].rstrip("-") or "question"
    with contextlib.closing(Upload(context, f"inbox/questions/{stem}.txt")) as upload:
        upload.write(f"{text}\n".encode())
        return KeptQuestion(**dict(upload.finish()))


def _filter(key: str, value: str) -> str:
    written = f'{key}:"{value}"' if re.search(r"\s|[,;?!]\Z", value) else f"{key}:{value}"
    if parse_question(written, parsed := Filters()) or getattr(parsed, f"{key}s") != [value]:
        message = f"A standing question cannot name the {key} “{value[:80]}”."
        raise DropdeskError(message, "Keep it without that filter.", error_type=ErrorType.REQUEST)
    return written


def _described(stores: Stores, path: str, question: str, answered: bool, name: str) -> StandingQuestion:
    desk = stores.paths.root
    names = map(os.fsdecode, stores.database.column("SELECT path FROM outputs WHERE product = ?", (valid_name(name),)))
    ours = next(filter(stores.outputs.is_ours, names), None) if answered else None
    answer, sources = answer_in((desk / ours).read_text("utf-8"), (desk / ours).parent) if ours else (None, [])
    is_edited = (desk / name).is_file() and not leaves_desk(desk, name) and not stores.outputs.is_ours(name)
    # An answer that was edited has no newer version until the library changes.
    state = "waiting" if not (ours or (answered and is_edited)) else "answered" if sources or not ours else "not_found"
    return StandingQuestion(
        path=str(desk / path),
        question=question,
        state=state,
        answer=answer,
        sources=sources,
        answer_path=ours and str(desk / ours),
        edited_path=str(desk / name) if is_edited else None,
    )
