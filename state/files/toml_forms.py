"""Change keys of a TOML file that belongs to the user, and leave all else in it as it is."""

import os
import re
import shutil
import threading
import tomllib
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ...config.decoding import decode_bytes
from ...config.errors import DropdeskError, ErrorType
from ..db.atomic_files import replacing

Changes = Mapping[str, Any]
"""Values by dotted key, such as `jobs.tone`. None removes a key."""
MAX_STATEMENT_LINES = 200
_editing = threading.Lock()


def edit_file(path: Path, changes: Changes, check: Callable[[str], object] = lambda text: None) -> None:
    """`check` is given the new text, and raises to keep it from being written. A missing file counts as empty."""
    rewrite_file(path, lambda text: edited(text, changes), check)


def rewrite_file(path: Path, rewrite: Callable[[str], str], check: Callable[[str], object] = lambda text: None) -> None:
    with _editing:
        real = Path(os.path.realpath(path))  # so that a link stays one
        before = _content(real)
        try:
            text = rewrite(decode_bytes(before).text)
        except ValueError as error:
            message = f"{path.name} cannot be changed: {error}."
            raise DropdeskError(message, error_type=ErrorType.FORM) from None
        check(text)
        if text.encode() == before:
            return
        with replacing(real, private=real.exists()) as draft:
            draft.write_bytes(text.encode())
            if real.exists():
                shutil.copymode(real, draft)
            if _content(real) != before:
                raise DropdeskError(f"{path.name} was changed meanwhile.", "Try again.", error_type=ErrorType.BUSY)


def edited(text: str, changes: Changes) -> str:
    """A new key goes below the comment that shows it, such as `# tone = "modern"`, or else at its table's end."""
    newline = "\r\n" if "\r\n" in text else "\n"
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    try:
        for key, value in changes.items():
            *tables, name = key.split(".")
            document = tomlkit.parse(text if value is None else _with_place_for(text, tables, name))
            if value is None:
                _table(document, tables).pop(name, None)
            else:
                _table(document, tables, create=True)[name] = value
            text = document.as_string()
    except (TOMLKitError, RecursionError) as error:
        raise ValueError(f"line {getattr(error, 'line', 1)} is not valid TOML") from None
    return text.replace("\n", newline)


def without_faults(text: str, is_valid: Callable[[dict[str, Any]], bool]) -> tuple[str, list[str]]:
    """The text with each faulty statement made a comment, and those lines. A faulty heading takes its keys along."""
    lines, at = re.split(r"\r\n|\r|\n", text), 0
    kept: list[str] = []
    faulty: list[str] = []
    is_in_faulty_table = False
    while at < len(lines):
        statement, document = _next_statement(kept, lines[at : at + MAX_STATEMENT_LINES])
        is_sound = document is not None and is_valid(document)
        if statement[0].lstrip().startswith("["):
            is_in_faulty_table = not is_sound
        if is_sound and not is_in_faulty_table:
            kept += statement
        elif statement[0].strip()[:1] not in ("", "#"):
            lines[at : at + len(statement)] = [f"# faulty: {line}" for line in statement]
            faulty += statement
        at += len(statement)
    return ("\r\n" if "\r\n" in text else "\n").join(lines), faulty


def _next_statement(before: list[str], lines: list[str]) -> tuple[list[str], dict[str, Any] | None]:
    """The fewest of these lines that are TOML, and the document with them. Else the first line alone."""
    for count in range(1, len(lines) + 1):
        with suppress(tomllib.TOMLDecodeError, RecursionError):
            return lines[:count], tomllib.loads("\n".join([*before, *lines[:count]]))
    return lines[:1], None


def _content(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        return b""


def _with_place_for(text: str, tables: list[str], name: str) -> str:
    def has_key(text: str) -> bool:
        return name in _table(tomlkit.parse(text), tables)

    if has_key(text):
        return text
    for comment in re.finditer(rf"(?m)^# ?{re.escape(name)} = .*(?<![\[,])$", text):
        trial = f"{text[: comment.end()]}\n{name} = 0{text[comment.end() :]}"
        try:
            if has_key(trial):
                return trial
        except TOMLKitError:  # the comment is in another table, which has that key already
            continue
    return text


def _table(document: Any, names: list[str], create: bool = False) -> Any:
    for name in names:
        document = document.setdefault(name, tomlkit.table()) if create else document.get(name, {})
        if not isinstance(document, dict):
            raise ValueError(f"`{name}` holds a value where a section should be")
    return document
