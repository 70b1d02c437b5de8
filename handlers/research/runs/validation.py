"""The gate that every JSON file of a run passes, whoever wrote it."""

import hashlib
import json
from collections import deque
from pathlib import Path
from typing import Any, Generic, NamedTuple, TypeVar

from pydantic import BaseModel, ValidationError

from ....config.errors import DropdeskError, ErrorType
from ....config.validation import rule_of
from ...core.errors import FileFault
from ...text.decoding import decode, storable
from ...text.json_files import parse_json
from ..common.sanitising import has_injection, sanitise_all
from .layout import JsonFile

M = TypeVar("M", bound=BaseModel)
MAX_MB = 300
MAX_DEPTH = 50
_clean: deque[tuple[str, bytes]] = deque(maxlen=200)
"""The path and hash of contents that this process has seen pass the gate unchanged. Sanitising a large run is slow."""


class InvalidFile(DropdeskError):
    """Trying again will not help until the file is mended."""

    def __init__(self, name: str, problem: str) -> None:
        super().__init__(
            f"{name} {problem.rstrip('.')}.", "Mend it, and the run goes on.", error_type=ErrorType.INVALID
        )


class Checked(NamedTuple, Generic[M]):
    value: M
    set_aside: list[str]
    """The records that were left out, each with the reason."""
    originals: dict[str, str]
    """By their place, the texts that sanitising changed."""

    def altered_quotes(self, name: str) -> list[str]:
        """A quote must be verbatim, so no change to one goes unsaid. What looks like a tag may be its own word."""
        return [
            f"{name}: `{place}` has lost markup or hidden signs, so compare that quote with its page."
            for place, text in self.originals.items()
            if place.endswith(".quote_text") and not has_injection(text)  # phase 6 names those, and leaves them out
        ]


def read_value(path: Path, name: str) -> Any:
    if path.stat().st_size > MAX_MB * 2**20:
        raise InvalidFile(name, f"is larger than {MAX_MB} MB")
    try:
        return _storable(parse_json(decode(path.read_bytes()).text), MAX_DEPTH)
    except FileFault as fault:
        raise InvalidFile(name, fault.cause) from None
    except RecursionError:
        raise InvalidFile(name, "is nested too deeply") from None


def checked_file(file: JsonFile[M], path: Path) -> Checked[M] | None:
    """None if it has a shape of its own, and may have."""
    content = path.read_bytes() if path.stat().st_size <= MAX_MB * 2**20 else b""
    if (file.path, hashlib.sha256(content).digest()) in _clean:
        return Checked(file.model.model_validate_json(content), [], {})
    value = read_value(path, file.path)
    try:
        checked = check(file, value)
    except InvalidFile:
        if file.has_fixed_shape:
            raise
        return None
    if json_bytes(checked.value) == content:
        note_clean(file, content)
    return checked


def note_clean(file: JsonFile[Any], content: bytes) -> None:
    """For the `json_bytes` of what `check` has returned."""
    _clean.append((file.path, hashlib.sha256(content).digest()))


def check(file: JsonFile[M], value: Any, name: str | None = None) -> Checked[M]:
    """Sanitise and validate. Raises `InvalidFile`, which names the file and the field."""
    originals: dict[str, str] = {}
    value = sanitise_all(value, originals.__setitem__)
    try:
        return Checked(file.model.model_validate(value), [], originals)
    except ValidationError as error:
        problems = [(item["loc"], rule_of(item)) for item in error.errors()]
    bad = {place[1]: _described(place, rule) for place, rule in problems if len(place) > 1 and place[0] == file.items}
    others = [_described(place, rule) for place, rule in problems if len(place) < 2 or place[0] != file.items]
    if others or len(bad) == len(value[file.items]):  # where no record is right, the file has another shape
        raise InvalidFile(name or file.path, "is not valid: " + "; ".join((others or list(bad.values()))[:5]))
    good = [item for number, item in enumerate(value[file.items]) if number not in bad]
    set_aside = [f"{name or file.path}: a record is set aside: {problem}." for problem in bad.values()]
    return Checked(file.model.model_validate(value | {file.items: good}), set_aside, originals)


def json_bytes(value: BaseModel | Any) -> bytes:
    plain = value.model_dump(mode="json") if isinstance(value, BaseModel) else value
    return json.dumps(plain, indent=2, ensure_ascii=False).encode(errors="replace") + b"\n"


def field_name(place: tuple[int | str, ...]) -> str:
    return "".join(f"[{key}]" if isinstance(key, int) else f".{key}" for key in place).lstrip(".")


def _described(place: tuple[int | str, ...], rule: str) -> str:
    rule = rule.replace("an object", "a JSON object")
    return f"`{field_name(place)}`: {rule}" if place else f"it {rule}"


def _storable(value: Any, depth: int) -> Any:
    if isinstance(value, str):
        return storable(value)
    if not depth:
        raise RecursionError
    if isinstance(value, list):
        return [_storable(item, depth - 1) for item in value]
    return {key: _storable(item, depth - 1) for key, item in value.items()} if isinstance(value, dict) else value
