"""Read the settings: `dropdesk.toml`, overridden by the environment, overridden by flags."""

import difflib
import os
import re
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pydantic_settings
from pydantic import BaseModel, ValidationError
from pydantic_settings import BaseSettings, InitSettingsSource, SettingsConfigDict

from .decoding import decode_bytes
from .errors import SettingsError
from .paths import SETTINGS_FILE
from .settings import Settings
from .validation import rule_of


def load_settings(desk: Path, flags: Mapping[str, Any] | None = None) -> Settings:
    file = desk / SETTINGS_FILE
    written = _read_toml(file)

    class Layered(BaseSettings, Settings):  # pyright: ignore[reportIncompatibleVariableOverride]
        model_config = SettingsConfigDict(env_prefix="DROPDESK_", env_nested_delimiter="__", env_ignore_empty=True)
        model_config["use_attribute_docstrings"] = False  # it has no field of its own, and finding its source is slow

        @classmethod
        def settings_customise_sources(cls, *args: Any, **sources: Any) -> tuple[Any, ...]:
            return sources["init_settings"], sources["env_settings"], InitSettingsSource(cls, written)

    try:
        return Settings.model_construct(**dict(Layered(**(flags or {}))))
    except ValidationError as error:
        # Only the place and the rule are reported: the value may be a password under a misspelt key.
        problems = [_explain(file, flags or {}, item["loc"], item["type"], rule_of(item)) for item in error.errors()]
        raise SettingsError(" ".join(problems), "Mend that, or remove it to get the default.") from None
    except pydantic_settings.SettingsError as error:
        section = "".join(re.findall(r'field "(\w+)"', str(error)))
        names = [name for name in os.environ if name.upper().startswith(f"DROPDESK_{section.upper()}")]
        raise SettingsError(
            f"The environment ({', '.join(names)}) holds a value that cannot be read.",
            'Write a list as JSON, such as \'["one", "two"]\'.',
        ) from None


def _read_toml(file: Path) -> dict[str, Any]:
    try:
        raw = file.read_bytes()
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:
        raise SettingsError(f"{file} cannot be read: {error.strerror}.", "Check its permissions.") from None
    try:
        return tomllib.loads(decode_bytes(raw).text.replace("\r\n", "\n").replace("\r", "\n"))
    except tomllib.TOMLDecodeError as error:
        raise SettingsError(
            f"{file} is not valid TOML: {error}.", 'Write each setting as key = value, with text in "straight quotes".'
        ) from None


def _explain(file: Path, flags: Mapping[str, Any], place: tuple[int | str, ...], kind: str, rule: str) -> str:
    keys = [key for key in place if isinstance(key, str)]
    variable = variable_of(name := ".".join(keys))
    if keys[0] in flags:
        origin = "The command line"
    elif any(name.upper() == variable for name in os.environ):
        origin = f"The environment ({variable})"
    else:
        origin = str(file)
    if kind == "model_type":
        return f"{origin}: `{name}` is a section; write [{name}] on a line of its own, with its keys below."
    if kind != "extra_forbidden":
        return f"{origin}: `{name}` {rule}."
    section: Any = Settings
    for key in keys[:-1]:
        section = section.model_fields[key].annotation
    close = difflib.get_close_matches(name, known := list(all_keys()), 1, 0.75)
    close = close or [key for key in known if key.rpartition(".")[2] == keys[-1]]
    guess = f" Did you mean `{close[0]}`?" if close else ""
    return f"{origin}: there is no setting `{name}`.{guess} Allowed here: {', '.join(section.model_fields)}."


def variable_of(key: str) -> str:
    return "DROPDESK_" + key.replace(".", "__").upper()


def all_keys(section: type[BaseModel] = Settings, prefix: str = "") -> dict[str, tuple[Any, str]]:
    """Each setting's dotted name, with its default and its meaning."""
    keys: dict[str, tuple[Any, str]] = {}
    for name, field in section.model_fields.items():
        default = field.get_default(call_default_factory=True)
        if isinstance(default, BaseModel):
            keys |= all_keys(type(default), f"{prefix}{name}.")
        else:
            keys[prefix + name] = (default, " ".join((field.description or "").split()))
    return keys
