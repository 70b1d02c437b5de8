"""Golden sets: one question a line, with the passages that should be found for it."""

import json
import re
from collections.abc import Iterator
from difflib import get_close_matches
from pathlib import Path
from typing import Annotated, Any, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ....config.errors import DropdeskError, ErrorType
from ....config.validation import rule_of
from ...core.errors import FileFault
from ...text.decoding import decode, storable

EXAMPLE = '{"id": "rent", "question": "When is the rent due?", "file": "lease.pdf", "quote": "on the third day"}'
MAX_MB = 50


def _text(value: Any) -> Any:
    return storable(str(value)).strip() if isinstance(value, str | int) and not isinstance(value, bool) else value


Text = Annotated[str, BeforeValidator(_text), Field(min_length=1)]
_as_list = BeforeValidator(lambda value: value if isinstance(value, list) else [value])


class Expected(BaseModel):
    """With no quote, any passage of the file will do."""

    model_config = ConfigDict(extra="forbid")

    file: Text | None = None
    quote: Text | None = None

    @model_validator(mode="after")
    def _names_something(self) -> Self:
        if not (self.file or self.quote):
            raise ValueError("it needs a `file`, a `quote` or both")
        return self


class Question(BaseModel):
    id: Text | None = None
    question: Text
    file: Text | None = None
    quote: Text | None = None
    expected: Annotated[list[Expected], _as_list] = Field(default_factory=list)
    expected_chunks: Annotated[list[Annotated[int, Field(ge=0, lt=2**63)]], _as_list] = Field(default_factory=list)
    wrong: Annotated[list[Expected], _as_list] = Field(default_factory=list)
    """What the answer must not cite."""
    decline: bool = False
    project: Text | list[Text] | None = None
    expected_answer: Text | None = None
    difficulty: Text | None = None
    category: Text | None = None

    @model_validator(mode="after")
    def _expects_one_thing(self) -> Self:
        if self.file or self.quote:
            self.expected.append(Expected(file=self.file, quote=self.quote))
        expects_passage = bool(self.expected or self.expected_chunks)
        if expects_passage and self.decline:
            raise ValueError("it expects a passage, and also to be declined")
        if not expects_passage and self.model_fields_set & {"expected", "expected_chunks"}:
            self.decline = True  # an empty list says so too
        if not (expects_passage or self.decline or self.wrong):
            raise ValueError('it needs a `file` and a `quote`, `expected_chunks`, or `"decline": true`')
        return self

    @property
    def name(self) -> str:
        return self.id or self.question


class BadLine(BaseModel):
    line: int
    problem: str


def read_golden(path: Path) -> tuple[list[Question], list[BadLine]]:
    if path.exists() and not path.is_file():
        raise DropdeskError(f"{path} is not a file.", "Name the golden set itself.", error_type=ErrorType.REQUEST)
    if path.stat().st_size > MAX_MB * 2**20:
        raise DropdeskError(f"{path} is over {MAX_MB} MB.", "Split the golden set.", error_type=ErrorType.OVERSIZE)
    return parse_golden(path.read_bytes(), str(path))


def parse_golden(content: bytes, name: str) -> tuple[list[Question], list[BadLine]]:
    questions: dict[str, Question] = {}
    bad: list[BadLine] = []
    for number, entry in _entries(_text_of(content, name)):
        try:
            question = _question(entry)
            if question.name in questions:
                raise ValueError(f"the id {question.name[:60]!r} was used before")
            questions[question.name] = question
        except ValueError as error:
            bad.append(BadLine(line=number, problem=str(error)))
    if not questions:
        problems = "".join(f" Line {each.line}: {each.problem}." for each in bad[:3])
        hint = f"Write one JSON object a line, such as {EXAMPLE}"
        raise DropdeskError(f"{name} holds no usable question.{problems}", hint, error_type=ErrorType.REQUEST)
    return list(questions.values()), bad


def _text_of(content: bytes, name: str) -> str:
    try:
        return decode(content).text
    except FileFault as fault:
        raise DropdeskError(f"{name} {fault.cause}.", fault.advice, error_type=fault.error_type) from None


def _entries(text: str) -> Iterator[tuple[int, Any]]:
    """Each value with its first line, or what is wrong there. An array of them and indented ones are read too."""
    decoder, between = json.JSONDecoder(), re.compile(r"(?:[\s,\[\]\ufeff]|(?:#|//|```)[^\n]*)*+")
    position, number = 0, 1
    while (start := between.match(text, position).end()) < len(text):  # pyright: ignore[reportOptionalMemberAccess]
        number += text.count("\n", position, start)
        line_end = end if (end := text.find("\n", start)) >= 0 else len(text)
        # Only an object that is set out over several lines may go past its own.
        piece = text[start : start + 100_000] if text[start:line_end].strip() == "{" else text[start:line_end]
        try:
            value, length = decoder.raw_decode(piece)
            length = length if isinstance(value, dict) else line_end - start
        except (ValueError, RecursionError) as error:
            value, length = _not_json(error), line_end - start
        yield number, value
        position = start + length
        number += text.count("\n", start, position)


def _not_json(error: Exception) -> ValueError:
    if not isinstance(error, json.JSONDecodeError):
        return ValueError("it is not valid JSON (too large)")
    return ValueError(f"it is not valid JSON ({error.msg.removesuffix(' at')} at column {error.colno})")


def _question(entry: Any) -> Question:
    if isinstance(entry, ValueError):
        raise entry
    if not isinstance(entry, dict):
        raise ValueError("it is not a JSON object")
    fields = {key.strip().lower(): value for key, value in entry.items() if value not in (None, "")}
    if "query" in fields:  # as `search --batch` calls it
        fields.setdefault("question", fields.pop("query"))
    # Other keys are the user's own, but a misspelt `quote` would silently weaken the question.
    for key in fields.keys() - Question.model_fields.keys() - {"notes", "note"}:
        if meant := get_close_matches(key, list(Question.model_fields.keys() - fields.keys()), 1, 0.8):
            raise ValueError(f"`{key}` is no key; did you mean `{meant[0]}`")
    try:
        return Question.model_validate(fields)
    except ValidationError as error:
        first = error.errors()[0]
        where = f"`{'.'.join(map(str, first['loc']))}`: " if first["loc"] else ""
        raise ValueError(where + rule_of(first)) from None
