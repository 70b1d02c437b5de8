"""Find an operation by its name, check its request, and perform it."""

import inspect
import json
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from typing import Any

from pydantic import BaseModel, ValidationError

from ...config.errors import DropdeskError, ErrorType, Stopping
from ...config.logs import log, logging_to
from ...state.db.atomic_files import disk_refusal, is_write_refusal
from ...state.db.database import damaged, is_damage
from .context import Context

# The functions that are operations, by the module that has them. It is imported when first needed.
_MODULES = {
    ".status": ("status", "preparing_models"),
    ".files": ("files", "retry", "reindex", "pause", "resume"),
    ".filing.moving": ("file_move", "file_remove"),
    ".filing.uploads": ("file_replace",),
    ".filing.notes": ("note", "note_write"),
    ".filing.outcomes": ("file_outcomes",),
    ".library": ("library",),
    ".filing.trash": ("trash", "trash_restore", "trash_empty"),
    ".folders": ("watch", "unwatch", "git_add"),
    ".doctor.diagnosis": ("doctor",),
    ".backup": ("backup", "backups", "restore_copy"),
    ".settings": ("settings", "settings_set", "settings_mend"),
    ".logs": ("logs",),
    ".machine": ("subfolders", "autostart", "program"),
    ".search": ("search",),
    ".jobs.postings": ("jobs", "job", "job_set", "job_reset", "follow_up"),
    ".jobs.application": ("application",),
    ".jobs.letters": ("letter", "letter_save", "letter_choose"),
    ".jobs.applicant": ("profile", "applicant", "applicant_set", "applicant_reset", "gap_answer"),
    ".jobs.pasting": ("paste",),
    ".jobs.templates": ("letter_templates", "letter_template_save"),
    ".ask": ("ask", "answer_basis"),
    ".standing": ("standing_questions", "question_keep"),
    ".contract.db": ("db", "vectordb", "memorydb"),
    ".contract.dispatch": ("dispatch_files", "dispatch_manifest", "dispatch_forget"),
    ".contract.tracking": ("load_dispatcher_db", "save_dispatcher_db"),
    ".contract.write_document": ("write_document",),
    ".contract.agents": ("route_to_agent",),
    ".decisions": (
        "decisions",
        "decision_set",
        "decision_supersede",
        "decision_reject",
        "decision_confirm",
        "decision_history",
    ),
    ".feedback": ("feedback", "feedback_list"),
    ".health": ("health", "health_dismiss"),
    ".coach": ("coach", "coach_dismiss"),
    ".evals": ("eval", "eval_history", "eval_baseline", "eval_add"),
    ".research": ("research_status", "research_resume"),
    ".research_setup": ("research_new", "research_config", "research_configure", "research_choices", "research_supply"),
    ".research_papers": ("research_papers", "research_attach", "research_files"),
    ".research_screening": ("research_mark", "research_screening", "research_agreement", "research_sheet"),
    ".research_coverage": ("research_coverage", "research_snowball", "research_widen"),
    ".research_results": ("research_quotes", "research_report"),
    ".research_table": ("research_table", "research_table_columns", "research_table_cell", "research_table_correct"),
    ".sources": ("passage", "page_picture"),
    ".overview": ("catalog", "recent_files"),
    ".access.clients": ("read_records", "page_link"),
}
OPERATIONS = {name: module for module, names in _MODULES.items() for name in names}


def register(function: Callable[[Context, Any], BaseModel]) -> None:
    """Add an operation that performs others, and so lies above this module."""
    OPERATIONS[function.__name__] = function.__module__


def function_of(name: str) -> Callable[[Context, Any], BaseModel]:
    if name not in OPERATIONS:
        raise DropdeskError(f"There is no operation `{name}`.", f"There are: {', '.join(OPERATIONS)}.")
    return getattr(import_module(OPERATIONS[name], __package__), name)


def models_of(name: str) -> tuple[type[BaseModel], type[BaseModel]]:
    """What an operation takes, and what it returns."""
    annotations = inspect.get_annotations(function_of(name))
    return annotations["request"], annotations["return"]


def checked(name: str, request: dict[str, Any]) -> BaseModel:
    try:
        return models_of(name)[0].model_validate(request)
    except ValidationError as error:
        from ...handlers.contract.stored_documents import problems_of

        hint = f"docs/reference/operations.md says what `{name}` takes."
        raise DropdeskError(problems_of(error), hint, error_type=ErrorType.REQUEST) from None


def perform(context: Context, name: str, request: dict[str, Any]) -> dict[str, Any]:
    """The result as plain data. Whatever goes wrong is raised as a `DropdeskError`."""
    with logging_to(context.stores.paths.log), explained(context, name):
        function, valid = function_of(name), checked(name, request)
        admission = context.engine and context.engine.queries.get(name)
        try:
            with admission.turn() if admission else nullcontext():
                return function(context, valid).model_dump()
        except UnicodeEncodeError:
            if not re.search("[\ud800-\udfff]", json.dumps(request, ensure_ascii=False, default=str)):
                raise
            message = "The request holds text that is not Unicode."
            hint = "Send it in UTF-8, with no half of a surrogate pair."
            raise DropdeskError(message, hint, error_type=ErrorType.REQUEST) from None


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
        message, hint = "dropdesk met a fault of its own.", "`dropdesk logs` has the details."
        raise DropdeskError(message, hint, error_type=ErrorType.FAULT) from error
