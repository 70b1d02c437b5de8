"""Make a run's folder and its `run_config.json`, for `research new` and for a question dropped in runs/."""

import re
from datetime import datetime, timedelta
from typing import Any

from pydantic import BaseModel, ValidationError

from ....config.errors import ErrorType
from ....config.escaping import one_line
from ....state.db.atomic_files import make_folder, sync
from ....state.stores import Stores
from ...core.errors import FileFault
from ...core.source import Source
from ...text.decoding import decode
from ..common.run_config import RunConfig
from ..runs.folder import RunFolder
from ..runs.layout import CONFIG, IMPORTS, PDFS
from ..runs.listing import run_names
from ..runs.validation import json_bytes
from .concepts import phrases
from .configuration import MAX_FORM_BYTES, form_problems
from .form import QUESTION, TITLE, parse_form, with_values


class Question(BaseModel):
    config: dict[str, Any]
    warnings: list[str]


def config_data(values: dict[str, Any]) -> dict[str, Any]:
    """From values by dotted key, with no more than was said. Raises `ValidationError`."""
    config = RunConfig.model_validate(with_values({}, values))
    return config.model_dump(mode="json", exclude_defaults=True)


def start_run(stores: Stores, config: dict[str, Any], origin: dict[str, Any] | None = None) -> RunFolder:
    moment = datetime.now()
    make_folder(stores.paths.runs)
    while True:
        run = RunFolder(stores, f"{moment:%Y-%m-%d_%H-%M-%S}")
        try:
            run.path.mkdir()
            break
        except FileExistsError:
            moment += timedelta(seconds=1)
    sync(stores.paths.runs)
    for folder in (IMPORTS, PDFS):
        make_folder(run.path / folder)
    if origin:
        run.remember("origin", origin)
    run.write(CONFIG.path, json_bytes(config))  # last, since it starts the run
    return run


def read_question(source: Source) -> Question:
    if source.path.stat().st_size > MAX_FORM_BYTES:
        advice = "If it is a document, move it to inbox/."
        raise FileFault(ErrorType.OVERSIZE, "is too long for a research question", advice)
    text, warnings = decode(source.path.read_bytes())
    values, unknown, prose = parse_form(text)
    if not values.get(QUESTION) and prose:
        asked = [paragraph for paragraph in prose if "?" in paragraph] or [max(prose[:2], key=len)]
        values[QUESTION] = one_line(re.sub(r"\*\*|__|`", "", asked[0]))
        if prose[0] != asked[0] and text.lstrip().startswith("#"):
            values.setdefault(TITLE, prose[0])
    if not re.search(r"\w", values.get(QUESTION, "")):
        raise FileFault(ErrorType.NO_TEXT, "holds no research question", "Write one in it.")
    try:
        config = config_data(values)
    except ValidationError as error:
        cause = f"is not valid: {form_problems(error)}"
        raise FileFault(ErrorType.PARSE_ERROR, cause, "Mend it, and the run starts.") from None
    # Unknown keys of the configuration are reported with the run.
    return Question(config=config | dict.fromkeys(unknown, "not understood"), warnings=warnings)


def take_question(stores: Stores, name: str, config: dict[str, Any]) -> RunFolder:
    """Start the run of a dropped file, or pass an edit on to it. Another question in the same file is another run."""
    origin = {"file": name, "config": config}
    for run in (RunFolder(stores, each) for each in reversed(run_names(stores.paths))):
        former = run.recall("origin", {})
        if former.get("config") == config:
            run.remember("origin", origin)
            return run
        is_edit = former.get("file") == name and _is_reworded(former["config"][QUESTION], config[QUESTION])
        if is_edit and run.file(CONFIG.path).read_bytes() == json_bytes(former["config"]):  # not the user's by now
            run.write(CONFIG.path, json_bytes(config))
            run.remember("origin", origin)
            return run
    return start_run(stores, config, origin)


def _is_reworded(before: str, after: str) -> bool:
    one, other = ({word for group in phrases(text) for word in " ".join(group).split()} for text in (before, after))
    return 2 * len(one & other) >= max(len(one), len(other))
