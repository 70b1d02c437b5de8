"""Describe the settings for a form, and change them in dropdesk.toml."""

import contextlib
import os
import re
import tomllib
from functools import reduce
from typing import Any, Literal

from pydantic import Field, SecretStr, ValidationError

from ...config.errors import DropdeskError, ErrorType, SettingsError
from ...config.loading import all_keys, load_settings, variable_of
from ...config.settings import Settings
from ...config.validation import rule_of
from ...state.files.roots import without_credentials
from ...state.files.toml_forms import edit_file, edited, rewrite_file, without_faults
from ...state.index.model_choice import library_model
from ...state.models import cache
from .context import Context, Request, Result

_PASSWORDS = "reading.passwords"


class Setting(Result):
    key: str
    meaning: str
    type: Literal["string", "integer", "number", "boolean"]
    """Of a list, that of its entries."""
    is_list: bool
    choices: list[str] | None
    secret: bool
    value: Any
    """Of a secret, only how many are set."""
    default: Any
    fixed: str | None
    """Why it cannot be changed from here."""


class SettingList(Result):
    items: list[Setting]
    problem: str | None
    """What is wrong with the file. The values are then those in force."""


class SettingsChange(Request):
    values: dict[str, Any] = Field(default_factory=dict)
    """By dotted key. Null brings back the default."""
    seen: dict[str, Any] = Field(default_factory=dict)
    """Values as `settings` gave them. If one has changed since, nothing is written."""
    add_passwords: list[str] = Field(default_factory=list)
    """For locked PDFs, besides those that are set."""


def settings(context: Context, request: Request) -> SettingList:
    """Every setting with its meaning and its value. Passwords and keys are only counted."""
    current, problem = _written(context)
    schema = Settings.model_json_schema()
    items = []
    for key, (default, meaning) in all_keys().items():
        field = reduce(lambda part, name: _resolved(schema, part["properties"][name]), key.split("."), schema)
        entry = field.get("items", field)
        items.append(
            Setting(
                key=key,
                meaning=meaning,
                type=entry["type"],
                is_list="items" in field,
                choices=entry.get("enum"),
                secret=entry.get("format") == "password",
                value=_shown(current, key),
                default=default,
                fixed=_why_fixed(key),
            )
        )
    return SettingList(items=items, problem=problem)


def settings_set(context: Context, request: SettingsChange) -> SettingList:
    """Change settings in dropdesk.toml, which keeps its comments. A model that is named is fetched first."""
    values, known = dict(request.values), all_keys()
    for key in (*values, *request.seen):
        if key not in known:
            raise DropdeskError(f"There is no setting `{key[:80]}`.", error_type=ErrorType.REQUEST)
    current, problem = _written(context)
    if request.add_passwords:
        if problem:  # the file may hold passwords that are not in force
            raise DropdeskError(problem, "Nothing was saved.", error_type=ErrorType.FORM)
        kept = [] if _PASSWORDS in values else [each.get_secret_value() for each in current.reading.passwords]
        values[_PASSWORDS] = list(dict.fromkeys([*kept, *request.add_passwords]))
    for key in values:
        if reason := _why_fixed(key):
            raise DropdeskError(f"`{key}` cannot be changed here.", reason, error_type=ErrorType.REQUEST)
    wanted = _with(current, {key: known[key][0] if value is None else value for key, value in values.items()})
    _try_models(context, current, wanted)

    def check_unchanged(_text: str) -> None:
        now = _written(context)[0]
        if stale := [key for key, value in request.seen.items() if _shown(now, key) != value]:
            message = f"`{stale[0]}` was changed elsewhere meanwhile, so nothing was saved."
            raise DropdeskError(message, "Look at its new value, and try again.", error_type=ErrorType.BUSY)

    file = context.stores.paths.settings
    if any(_is_secret(wanted, key) and value for key, value in values.items()):
        with contextlib.suppress(PermissionError):  # some file systems have no modes
            file.touch()
            file.chmod(file.stat().st_mode & 0o700)
    edit_file(file, values, check_unchanged)
    if context.engine:
        context.engine.reload_soon()
    return settings(context, Request())


def settings_mend(context: Context, request: Request) -> SettingList:
    """Make comments of the faulty lines in dropdesk.toml. A setting that they name keeps the value in force."""
    in_force = context.stores.settings

    def mended(text: str) -> str:
        text, faulty = without_faults(text, _is_valid)
        words, left = set(re.findall(r"\w+", " ".join(faulty))), Settings.model_validate(tomllib.loads(text))
        # Or a slip in `offline = true` would end in the default, which asks the services.
        named = [key for key in all_keys() if key.rpartition(".")[2] in words]
        named = [key for key in named if not _is_from_environment(key)]
        lost = [key for key in named if _value(left, key) == _value(Settings(), key) != _value(in_force, key)]
        return edited(text, {key: _plain(_value(in_force, key)) for key in lost})

    rewrite_file(context.stores.paths.settings, mended)
    if context.engine:
        context.engine.reload_soon()
    return settings(context, Request())


def _is_valid(written: dict[str, Any]) -> bool:
    with contextlib.suppress(ValidationError):
        return bool(Settings.model_validate(written))
    return False


def _plain(value: Any) -> Any:
    if isinstance(value, list | tuple):
        return [_plain(each) for each in value]
    return value.get_secret_value() if isinstance(value, SecretStr) else value


def _written(context: Context) -> tuple[Settings, str | None]:
    try:
        return load_settings(context.stores.paths.root), None
    except SettingsError as error:
        return context.stores.settings, error.message


def _resolved(schema: dict[str, Any], part: dict[str, Any]) -> dict[str, Any]:
    return schema["$defs"][part["$ref"].rpartition("/")[2]] if "$ref" in part else part


def _value(current: Settings, key: str) -> Any:
    return reduce(getattr, key.split("."), current)


def _is_secret(current: Settings, key: str) -> bool:
    return key == _PASSWORDS or isinstance(_value(current, key), SecretStr)


def _shown(current: Settings, key: str) -> Any:
    value = _value(current, key)
    if _is_secret(current, key):
        return len(value) if isinstance(value, list) else int(bool(value))
    return without_credentials(value) if isinstance(value, str) else value


def _is_from_environment(key: str) -> bool:
    return any(name.upper() == variable_of(key) and value for name, value in os.environ.items())


def _why_fixed(key: str) -> str | None:
    if key == "state_dir":
        return "It can change only while dropdesk is stopped."
    if _is_from_environment(key):
        return f"dropdesk was started with {variable_of(key)}, which counts instead."
    return None


def _with(current: Settings, values: dict[str, Any]) -> Settings:
    fields = current.model_dump(warnings=False)
    for key, value in values.items():
        *sections, name = key.split(".")
        reduce(dict.__getitem__, sections, fields)[name] = value
    try:
        return Settings.model_validate(fields)
    except ValidationError as error:
        names = (".".join(part for part in item["loc"] if isinstance(part, str)) for item in error.errors())
        problems = (f"`{name}` {rule_of(item)}." for name, item in zip(names, error.errors(), strict=True))
        raise DropdeskError(" ".join(dict.fromkeys(problems)), error_type=ErrorType.REQUEST) from None


def _try_models(context: Context, current: Settings, wanted: Settings) -> None:
    """With a model that cannot be had in its settings, dropdesk would not start again."""
    from ...state.models.embedder import Embedder

    stores = context.stores
    heartbeat = context.engine.supervisor.check if context.engine else lambda: None
    if (wanted.embedding_model, wanted.model) != (current.embedding_model, current.model):
        Embedder(wanted, stores.paths.root, heartbeat, library_model(stores.database, wanted)).close()
    for role in ("reranker", "verifier"):
        if (name := getattr(wanted.model, role)) and name != getattr(current.model, role):
            cache.prepare(cache.resolve(name, stores.paths.root), role, heartbeat)
