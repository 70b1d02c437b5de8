"""`research validate`: the validation gate for one file, against its model or against any JSON Schema."""

import json
from pathlib import Path
from typing import Any, NamedTuple

import jsonschema.validators
import referencing
from referencing.exceptions import Unresolvable

from ....config.errors import DropdeskError, ErrorType
from ....state.db.atomic_files import write_atomically
from ...text.json_files import read_json
from ..common.sanitising import sanitise_all
from ..runs.layout import CONFIG, STATE, JsonFile
from ..runs.validation import InvalidFile, check, field_name, json_bytes, read_value
from .phases import PHASES

FILES: dict[str, JsonFile[Any]] = {Path(file.path).stem: file for file in (CONFIG, STATE, *(p.output for p in PHASES))}


class Passed(NamedTuple):
    data: Any
    text: str
    sanitised: list[str]
    """The places of the texts that were changed."""
    remarks: list[str]


def pass_gate(path: Path, schema: Path | None, phase: int | None, write_sanitized: bool) -> Passed:
    """Stricter than a run, which sets a bad record aside: whoever asks here can still mend it."""
    if not path.is_file():
        raise DropdeskError(f"{path} does not exist.", "Name a JSON file with --output-file.")
    changed: list[str] = []
    remarks: list[str] = []
    try:
        data = sanitise_all(read_value(path, str(path)), lambda place, _: changed.append(place))
        if schema:
            _check_schema(path, data, schema)
        else:
            remarks = _check_kind(path, data, _kind(path, phase))
    except InvalidFile as error:
        raise DropdeskError(error.message, "Mend it, and check it again.", error_type=ErrorType.INVALID) from None
    if write_sanitized and changed:
        write_atomically(path.resolve(), json_bytes(data))
    # Escaped, so that a pipe gets the same in any locale and a terminal no control character.
    return Passed(data, json.dumps(data, indent=2) + "\n", changed, remarks)


def _kind(path: Path, number: int | None) -> JsonFile[Any]:
    if file := FILES.get(path.stem) or next((phase.output for phase in PHASES if phase.number == number), None):
        return file
    raise DropdeskError(f"The name of {path} does not tell its kind.", "Give --phase (0 to 6) or --schema.")


def _check_kind(path: Path, data: Any, kind: JsonFile[Any]) -> list[str]:
    try:
        check(JsonFile(str(path), kind.model), data)
    except InvalidFile:
        if kind.has_fixed_shape:
            raise
        return ["It may be any JSON. It is not in dropdesk's shape, so a run keeps it and does not read it."]
    return []


def _check_schema(path: Path, data: Any, schema_path: Path) -> None:
    hint = "dropdesk's own are in docs/schemas, and need no --schema."
    schema = read_json(schema_path, hint)
    try:
        kind = jsonschema.validators.validator_for(schema if isinstance(schema, dict) else {})
        kind.check_schema(schema)
        # With an empty registry, a reference to another file is an error and is never fetched.
        errors = list(kind(schema, registry=referencing.Registry()).iter_errors(data))
    except (jsonschema.SchemaError, Unresolvable, RecursionError):
        raise DropdeskError(f"{schema_path} is no JSON Schema that stands alone.", hint) from None
    if errors:
        problems = (f"`{field_name(tuple(each.absolute_path)) or '$'}`: {each.message[-200:]}" for each in errors[:10])
        raise InvalidFile(str(path), f"is not valid: {'; '.join(problems)}")
