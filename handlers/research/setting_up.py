"""The set-up of a run."""

from .folder import RunFolder
from .layout import CONFIG
from .run import Run
from .run_config import RunConfig
from .validation import InvalidFile


def effective_config(run: RunFolder) -> RunConfig:
    if not (config := run.load(CONFIG)):
        raise InvalidFile(CONFIG.path, "is missing")
    return config


def set_up_inputs(run: Run) -> object:
    return run.digest(CONFIG.path)


def set_up(run: Run) -> dict[str, bytes]:
    effective_config(run)
    return {}
