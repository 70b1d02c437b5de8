"""A connection that sees one project of the library, and nothing of any other file."""

import os
from functools import cache
from itertools import takewhile
from typing import Any

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import valid_name
from ....handlers.library.ask.completeness import EMPTY_LIBRARY, Incomplete, why_nothing
from ....state.decisions.lookup import decisions_by_id
from ....state.index.analyser import flatten
from ....state.index.query import parse_query, parse_question
from ..context import Context
from ..registry import checked, perform
from ..search import FilteredRequest
from ..sources import no_passage, tracked_file
from ..untracked_files import NOT_RUNNING, STARTING
from .offers import Data, forbidden

OPERATIONS = ("search", "ask", "passage", "decisions", "decision_history")
_PARSERS = {"search": parse_query, "ask": parse_question}
_LISTING = "There are: "
"""How a warning names the desk's projects, types or tags."""


class Project:
    def __init__(self, context: Context, name: str) -> None:
        self._context, self._stores, self._name = context, context.stores, name
        self._holds = cache(self._holds_file)
        self._hidden: set[str] = set()
        """The names of the files that were left out of the result, cut as `_own_warnings` cuts a warning."""

    def perform(self, operation: str, fields: Data) -> Data:
        if operation not in OPERATIONS:
            raise forbidden(f"This connection sees only the documents of the project {self._name}.")
        request = checked(operation, fields)
        if isinstance(request, FilteredRequest):
            return self._query(operation, fields, request)
        narrow = {"passage": self._own_passage, "decision_history": self._own_decision}.get(operation, self._filtered)
        return self._result(operation, fields | narrow(request))

    def _query(self, operation: str, fields: Data, request: FilteredRequest) -> Data:
        no_coach = {"coach": False} if operation == "ask" else {}  # its advice is for the desk's owner
        result = self._result(operation, fields | self._filtered(request) | no_coach)
        general = [*Incomplete(**result["incomplete"]).notices(), STARTING, NOT_RUNNING, EMPTY_LIBRARY]
        if any(map(result.get, ("hits", "found", "nearest"))):
            remarks = result["warnings"]
        else:  # the usual reasons would tell whether a phrase, path or tag occurs in another project
            remarks = why_nothing(self._stores, request.parsed(_PARSERS[operation])[1], within=self._name)
        notices = [warning for warning in result["warnings"] if warning in general]
        return result | {"warnings": notices + self._own_warnings([each for each in remarks if each not in general])}

    def _result(self, operation: str, fields: Data) -> Data:
        result = self._pruned(perform(self._context, operation, fields))
        if result is None:  # it moved to another project meanwhile
            raise DropdeskError("That is not in this project.", "Search again.", error_type=ErrorType.NOT_FOUND)
        return result

    def _is_own(self, project: str) -> bool:
        return flatten(project) == flatten(self._name)

    def _holds_file(self, source: str) -> bool:
        file = tracked_file(self._stores, source)
        return file is not None and file.handler.startswith("library") and self._is_own(file.project)

    def _holds_decision(self, decision_id: int) -> bool:
        found = decisions_by_id(self._stores.database, self._stores.roots.all(), [decision_id]).get(decision_id)
        return found is not None and self._is_own(found.project)

    def _filtered(self, request: Any) -> Data:
        """Projects may be named in the query too, and any one of them would do for a hit."""
        named = list(request.project)
        if isinstance(request, FilteredRequest):
            named += [name for parse in _PARSERS.values() for name in request.parsed(parse)[1].projects]
        if not all(map(self._is_own, named)):
            raise forbidden(f"This connection sees only the project {self._name}.", "Name no other.")
        return {"project": [self._name]}

    def _own_passage(self, request: Any) -> Data:
        found = self._stores.passages.get([request.id]).get(request.id)
        if found and self._is_own(found.project):
            return {"source": None}
        if request.source and self._holds(request.source):
            return {"id": None}
        raise no_passage(request.id)

    def _own_decision(self, request: Any) -> Data:
        if not self._holds_decision(request.id):
            raise DropdeskError(
                f"There is no decision {request.id}.", "List them first.", error_type=ErrorType.NOT_FOUND
            )
        return {}

    def _pruned(self, value: Any) -> Any:
        """Without whatever has its source elsewhere, such as a decision's successor in another project."""
        if isinstance(value, list):
            return [kept for each in value if (kept := self._pruned(each)) is not None]
        if not isinstance(value, dict):
            return value
        if isinstance(source := value.get("metadata", value).get("source"), str) and not self._holds(source):
            self._hidden.update(valid_name(os.path.basename(source)).split(". "))
            return None
        if isinstance(successor := value.get("superseded_by"), int) and not self._holds_decision(successor):
            # The day on which a decision was superseded is usually its successor's date.
            value = value | dict.fromkeys(value.keys() & {"superseded_by", "superseded_at"})
        return {key: self._pruned(each) for key, each in value.items()}

    def _own_warnings(self, warnings: list[str]) -> list[str]:
        """Each up to the sentence that lists the desk's projects, or names a file that was left out."""

        def is_own(sentence: str) -> bool:
            return not any(words in sentence for words in (_LISTING, *self._hidden))

        kept = (". ".join(takewhile(is_own, text.removesuffix(".").split(". "))) for text in warnings)
        return [f"{text}." for text in kept if text]
