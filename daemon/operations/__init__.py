"""Each operation is defined once, as a function from a request to a result. Every door goes through here."""

import inspect
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from typing import Any

from pydantic import BaseModel, ValidationError

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...config.logs import log
from ...state.db.atomic_files import disk_refusal, is_write_refusal
from ...state.db.database import damaged, is_damage
from .context import Context

# By name, the module beside this one that has a function of that name. It is imported when first needed.
OPERATIONS = {
    "status": "status",
    "preparing_models": "status",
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
    "db": "contract.db",
    "vectordb": "contract.db",
    "memorydb": "contract.db",
    "dispatch_files": "contract.dispatch",
    "dispatch_manifest": "contract.dispatch",
    "dispatch_forget": "contract.dispatch",
    "load_dispatcher_db": "contract.tracking",
    "save_dispatcher_db": "contract.tracking",
    "write_document": "contract.writing",
    "route_to_agent": "contract.agents",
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
    "passage": "sources",
    "page_picture": "sources",
    "catalog": "overview",
    "recent_files": "overview",
    "eval_history": "overview",
    "application": "application",
    "read_records": "access.clients",
    "page_link": "access.clients",
    "on_behalf": "access.clients",
}


def function_of(name: str) -> Callable[[Context, Any], BaseModel]:
    if name not in OPERATIONS:
        raise DropdeskError(f"There is no operation `{name}`.", f"There are: {', '.join(OPERATIONS)}.")
    return getattr(import_module(f".{OPERATIONS[name]}", __package__), name)


def models_of(name: str) -> tuple[type[BaseModel], type[BaseModel]]:
    """What an operation takes, and what it returns."""
    annotations = inspect.get_annotations(function_of(name))
    return annotations["request"], annotations["return"]


def checked(name: str, request: dict[str, Any]) -> BaseModel:
    try:
        return models_of(name)[0].model_validate(request)
    except ValidationError as error:
        raise _refusal(name, error) from None


def perform(context: Context, name: str, request: dict[str, Any]) -> dict[str, Any]:
    """The result as plain data. Whatever goes wrong is raised as a `DropdeskError`."""
    with explained(context, name):
        function, valid = function_of(name), checked(name, request)
        try:
            return function(context, valid).model_dump()
        except UnicodeEncodeError:
            if not re.search("[\ud800-\udfff]", json.dumps(request, ensure_ascii=False, default=str)):
                raise
            hint = "Send it in UTF-8, with no half of a surrogate pair."
            raise DropdeskError(
                "The request holds text that is not Unicode.", hint, error_type=ErrorType.REQUEST
            ) from None


@contextmanager
def explained(context: Context, name: str) -> Iterator[None]:
    """Turn whatever goes wrong into a `DropdeskError`."""
    try:
        yield
    except DropdeskError:
        raise
    except Stopping:
        raise DropdeskError("dropdesk is stopping.", "Try again in a moment.", error_type=ErrorType.BUSY) from None
    except Exception as error:
        if is_damage(error):
            raise damaged(context.stores.paths.database, error) from None
        if is_write_refusal(error):
            raise disk_refusal() from None
        if isinstance(error, OSError) and error.filename:
            raise DropdeskError(f"{error.filename}: {error.strerror}.", "Check the path and its permissions.") from None
        log.error("operation_failed", operation=name, exc_info=True)
        message = f"`{name}` met a fault in dropdesk ({type(error).__name__})."
        raise DropdeskError(
            message, f"The details are in {context.stores.paths.log}.", error_type=ErrorType.FAULT
        ) from error


def answer(context: Context, name: str, request: dict[str, Any]) -> dict[str, Any]:
    try:
        return {"ok": True, "result": perform(context, name, request)}
    except DropdeskError as error:
        return error.envelope()


def _refusal(name: str, error: ValidationError) -> DropdeskError:
    from ...handlers.contract.stored_documents import problems_of

    return DropdeskError(
        problems_of(error), f"docs/commands.md says what `{name}` takes.", error_type=ErrorType.REQUEST
    )
