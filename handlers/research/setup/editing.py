"""Change a run's `run_config.json` for the user. What else it holds is kept, in the shape in which it stands."""

import contextlib
from typing import Any

from pydantic import ValidationError

from ....config.errors import DropdeskError, ErrorType
from ....state.db.atomic_files import write_atomically
from ...core.products import fingerprint_of
from ..common.citation_styles import is_own_file
from ..common.run_config import RunConfig
from ..common.typed_terms import typed_groups
from ..references.styles import load_style
from ..runs.folder import RunFolder
from ..runs.layout import CONFIG, CONFIG_IN_FORCE
from ..runs.validation import InvalidFile, field_name, json_bytes, read_value
from .configuration import MAX_TERMS, edited_form, form_edits, form_problems, read_form
from .form import GROUPS, PRIMARY, Values

_OTHER_NAMES = {"target_citations": "target_total", "secondary": "additional"}
_LIST_FORMS = {"databases": "initial_ranking", "keywords": "primary", "evidence_table": "columns"}


def config_version(run: RunFolder) -> str:
    form = edited_form(run)
    return fingerprint_of([run.digest(CONFIG.path), form and run.digest(form)])[:16]


def stated_config(run: RunFolder) -> RunConfig | None:
    """What the user's files say now, less any value that is not valid. None if not even the question is."""
    data, _ = _stated(run)
    try:
        return RunConfig.model_validate(data)
    except ValidationError:
        return None


def change_config(run: RunFolder, values: Values) -> RunConfig:
    """The edits of the Markdown form are taken over, or they would go on winning over these. Its text stays."""
    data, form = _stated(run)
    if GROUPS in values:  # they take the place of the flat lists
        values = {PRIMARY: ""} | values
        with contextlib.suppress(ValueError):  # which is reported below
            values[GROUPS] = typed_groups(values[GROUPS])
    data = _with_values(data, values)
    config = checked_config(data)
    if is_own_file(style := config.output_preferences.citation_style):
        load_style(style, run.path / "config")
    if _given(run) is None:
        write_atomically(run.file(f"{CONFIG.path}.damaged"), run.file(CONFIG.path).read_bytes())
    run.write(CONFIG.path, json_bytes(data))
    if form is not None:
        run.remember("form", form)
    return config


def checked_config(data: dict[str, Any]) -> RunConfig:
    """For what a person has just typed."""
    try:
        config = RunConfig.model_validate(data)
    except ValidationError as error:
        problem = form_problems(error)
    else:
        if len(config.terms) <= MAX_TERMS:
            return config
        problem = f"There are {len(config.terms):,} search terms, and the most is {MAX_TERMS}"
    raise DropdeskError(f"{problem}.", "Change that and try again.", error_type=ErrorType.REQUEST)


def _given(run: RunFolder) -> dict[str, Any] | None:
    try:
        return data if isinstance(data := read_value(run.file(CONFIG.path), CONFIG.path), dict) else None
    except InvalidFile:
        return None


def _stated(run: RunFolder) -> tuple[dict[str, Any], Values | None]:
    """The configuration as plain data, and the values of the form if the user has edited it."""
    if (data := _given(run)) is None:
        last = run.load(CONFIG_IN_FORCE)
        data = last.model_dump(mode="json", exclude_defaults=True) if last else {}
    data, form = _without_faults(data), None
    if name := edited_form(run):
        form = read_form(run, name).values
        edits = form_edits(run, form)
        faults = _faults(_with_values(data, edits))
        data = _with_values(data, {key: value for key, value in edits.items() if not key.startswith(faults)})
    return data, form


def _faults(data: dict[str, Any]) -> tuple[str, ...]:
    """The keys of the values that are not valid."""
    try:
        RunConfig.model_validate(data)
    except ValidationError as error:
        return tuple(field_name(item["loc"]).partition("[")[0] for item in error.errors())
    return ()


def _without_faults(data: dict[str, Any]) -> dict[str, Any]:
    return _with_values(data, dict.fromkeys(_faults(data), ""))


def _with_values(data: Any, values: Values) -> dict[str, Any]:
    changed = dict(data) if isinstance(data, dict) else {}
    for key, value in values.items():
        name, _, rest = key.partition(".")
        name = _OTHER_NAMES[name] if name not in changed and _OTHER_NAMES.get(name) in changed else name
        if rest:
            part = changed.get(name)
            part = {_LIST_FORMS[name]: part} if isinstance(part, list) and name in _LIST_FORMS else part
            value = _with_values(part, {rest: value})
        if value in ("", None, {}) or (value == [] and name != "phases"):
            changed.pop(name, None)
        else:
            changed[name] = value
    return changed
