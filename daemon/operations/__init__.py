"""Each operation is defined once, as a function from a request to a result. Every door goes through here."""

import inspect
from importlib import import_module
from typing import Any

from pydantic import ValidationError

from ...config.errors import DropdeskError
from ...config.logs import log
from ...state.database import damaged, is_damage
from ...state.durable import disk_refusal, is_write_refusal
from .context import Context

# By name, the module beside this one that has a function of that name. It is imported when first needed.
OPERATIONS = {
    "status": "status",
    "files": "files",
    "retry": "files",
    "reindex": "files",
    "pause": "files",
    "resume": "files",
    "watch": "folders",
    "unwatch": "folders",
    "git_add": "folders",
    "doctor": "care",
    "backup": "care",
    "search": "search",
    "jobs": "jobs",
    "job": "jobs",
    "letter": "jobs",
    "profile": "jobs",
    "ask": "ask",
    "db": "records",
    "vectordb": "records",
    "memorydb": "records",
    "dispatch_files": "dispatch",
    "dispatch_manifest": "dispatch",
    "dispatch_forget": "dispatch",
    "load_dispatcher_db": "tracking",
    "save_dispatcher_db": "tracking",
    "write_document": "writing",
    "route_to_agent": "agents",
    "decisions": "decisions",
    "decision_set": "decisions",
    "decision_supersede": "decisions",
    "decision_reject": "decisions",
    "decision_history": "decisions",
    "health": "health",
    "coach": "coach",
    "coach_dismiss": "coach",
    "eval": "evals",
    "research_new": "research",
    "research_status": "research",
    "research_resume": "research",
    "research_papers": "research",
    "research_mark": "research",
    "research_quotes": "research_results",
    "research_report": "research_results",
}


def perform(context: Context, name: str, request: dict[str, Any]) -> dict[str, Any]:
    """The result as plain data. Whatever goes wrong is raised as a `DropdeskError`."""
    if name not in OPERATIONS:
        raise DropdeskError(f"There is no operation `{name}`.", f"There are: {', '.join(OPERATIONS)}.")
    function = getattr(import_module(f".{OPERATIONS[name]}", __package__), name)
    try:
        checked = inspect.get_annotations(function)["request"].model_validate(request)
    except ValidationError as error:
        raise refusal(name, error) from None
    try:
        return function(context, checked).model_dump()
    except DropdeskError:
        raise
    except Exception as error:
        if is_damage(error):
            raise damaged(context.stores.paths.database, error) from None
        if is_write_refusal(error):
            raise disk_refusal() from None
        if isinstance(error, OSError) and error.filename:
            raise DropdeskError(f"{error.filename}: {error.strerror}.", "Check the path and its permissions.") from None
        log.error("operation_failed", operation=name, exc_info=True)
        message = f"`{name}` met a fault in dropdesk ({type(error).__name__})."
        raise DropdeskError(message, f"The details are in {context.stores.paths.log}.") from error


def answer(context: Context, name: str, request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"ok": True, "result": perform(context, name, request)}
    except DropdeskError as error:
        return error.envelope()


def refusal(name: str, error: ValidationError) -> DropdeskError:
    problems = (
        f"`{'.'.join(map(str, item['loc'])) or 'request'}`: {item['msg'].removeprefix('Value error, ')}"
        for item in error.errors()[:5]
    )
    return DropdeskError("; ".join(problems) + ".", f"docs/commands.md says what `{name}` takes.", error_type="request")
