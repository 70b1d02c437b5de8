"""A connection that sees one project of the library, and nothing of any other file."""

import hashlib
import json
import re
from functools import cache
from typing import Any

from ....config.errors import DropdeskError, ErrorType
from ....state.files.scope import confined_to, scope_condition
from ....state.index.analyser import flatten
from ....state.index.query import parse_query, parse_question
from ..context import Context
from ..registry import checked, perform
from ..search import FilteredRequest
from ..sources import no_passage, tracked_file
from .offers import Data, forbidden

OPERATIONS = ("search", "ask", "passage", "decisions", "decision_history")
# The desk numbers these in sequence, so the gaps would count what the other projects hold.
# Here, each is known by the hash of where it stands and what it says.
_IDENTITIES = {
    "chunks": "SELECT chunks.id, source_path, chunk_index, hex(text_hash) "
    "FROM chunks JOIN documents ON documents.id = document_id",
    "decisions": "SELECT decisions.id, source_path, position, decision_text "
    "FROM decisions JOIN documents USING (file_id)",
}
_NAMED_DECISION = re.compile(r"(?<=\bdecision )\d+(?= in )")


class Project:
    def __init__(self, context: Context, name: str) -> None:
        self._context, self._stores, self._name = context, context.stores, name
        self._holds, self._shown_id = cache(self._holds_file), cache(self._hashed_id)

    def perform(self, operation: str, fields: Data) -> Data:
        if operation not in OPERATIONS:
            raise forbidden(f"This connection sees only the documents of the project {self._name}.")
        narrow = {"passage": self._own_passage, "decision_history": self._own_decision}.get(operation, self._filtered)
        projects = self._stores.database.column("SELECT DISTINCT project FROM documents")
        with confined_to(list(filter(self._is_own, projects))):
            result = self._pruned(perform(self._context, operation, fields | narrow(checked(operation, fields))))
            if result is None:  # it moved to another project meanwhile
                raise DropdeskError("That is not in this project.", "Search again.", error_type=ErrorType.NOT_FOUND)
            if "basis" in result:  # it is made of the desk's ids
                result["basis"] = ""
            if "warnings" in result:
                result["warnings"] = [_NAMED_DECISION.sub(self._renumbered, each) for each in result["warnings"]]
        return result

    def _is_own(self, project: str) -> bool:
        return flatten(project) == flatten(self._name)

    def _holds_file(self, source: str) -> bool:
        file = tracked_file(self._stores, source)
        return file is not None and file.handler.startswith("library") and self._is_own(file.project)

    def _ids(self, table: str, condition: str = "1", *parameters: int) -> dict[int, int]:
        """The desk's ids, by those that this connection shows."""
        visible, names = scope_condition()
        query = f"{_IDENTITIES[table]} WHERE {visible} AND {condition}"
        rows = self._stores.database.connection.execute(query, (*names, *parameters))
        return {int.from_bytes(hashlib.sha256(json.dumps(row[1:]).encode()).digest()[:6]): row[0] for row in rows}

    def _hashed_id(self, table: str, desk_id: int) -> int | None:
        return next(iter(self._ids(table, f"{table}.id = ?", desk_id)), None)

    def _renumbered(self, number: re.Match[str]) -> str:
        return str(self._shown_id("decisions", int(number[0][:18])) or number[0])

    def _filtered(self, request: Any) -> Data:
        """Projects may be named in the query too."""
        named, unnoted = list(request.project), {}
        if isinstance(request, FilteredRequest):
            named += [name for parse in (parse_query, parse_question) for name in request.parsed(parse)[1].projects]
            unnoted = {"remember": False}  # and so no coach, whose advice is drawn from the whole desk
        if not all(map(self._is_own, named)):
            raise forbidden(f"This connection sees only the project {self._name}.", "Name no other.")
        return {"project": [self._name], **unnoted}

    def _own_passage(self, request: Any) -> Data:
        if request.id is not None and (chunk_id := self._ids("chunks").get(request.id)):
            return {"id": chunk_id, "source": None}
        if request.source and self._holds(request.source):
            return {"id": None}
        raise no_passage(request.id)

    def _own_decision(self, request: Any) -> Data:
        if not (decision_id := self._ids("decisions").get(request.id)):
            message = f"There is no decision {request.id}."
            raise DropdeskError(message, "List them first.", error_type=ErrorType.NOT_FOUND)
        return {"id": decision_id}

    def _pruned(self, value: Any) -> Any:
        """With this connection's ids, and without whatever has its source elsewhere, such as a predecessor."""
        if isinstance(value, list):
            return [kept for each in value if (kept := self._pruned(each)) is not None]
        if not isinstance(value, dict):
            return value
        if isinstance(source := value.get("metadata", value).get("source"), str) and not self._holds(source):
            return None
        own_table = "decisions" if "status" in value else "chunks"
        tables = {"id": own_table, "chunk_id": "chunks", "superseded_by": "decisions"}
        ids = {key: self._shown_id(table, value[key]) for key, table in tables.items() if type(value.get(key)) is int}
        if ids.get("superseded_by", 0) is None:  # the day is usually the successor's date, and the reason is about it
            ids |= dict.fromkeys(value.keys() & {"superseded_at", "reason"})
        return {key: self._pruned(each) for key, each in value.items()} | ids
