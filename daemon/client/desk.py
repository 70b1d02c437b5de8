"""The door for Python programs, which the command line uses too."""

import json
import os
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ...config.errors import DropdeskError, ErrorType
from ...config.paths import SETTINGS_FILE, DeskPaths, find_desk
from .local_stores import LocalStores
from .socket_client import ask_owner, envelope_of

if TYPE_CHECKING:
    from ...config.settings import Settings
    from ..operations.context import Context

Json = dict[str, Any]
PathName = str | os.PathLike[str]

# A session that began in this process stays here, even if a daemon starts meanwhile.
_own_sessions: set[tuple[Path, str | None]] = set()


class Desk:
    """A desk, whether or not its daemon runs. Each request goes to the daemon if there is one, else to the stores.

    Methods return what the command of the same name has as its `result`, and raise `DropdeskError`.
    """

    def __init__(self, path: PathName | None = None) -> None:
        self.path: Path = find_desk(path)
        self._local = LocalStores(self.path)

    def call(self, operation: str, /, **request: Any) -> Json:
        """Perform any operation by name."""
        return self._perform(operation, request)

    def init(self, language: str | None = None) -> Json:
        """Make the desk, or whatever it lacks."""
        from ...config.loading import load_settings
        from ...state.files.scaffold import make_folders, write_settings

        language = language and load_settings(self.path, {"language": language.lower()}).language
        created = write_settings(self.path, language)
        paths, settings = self._settings()
        if language and language != settings.language:
            raise DropdeskError(
                f"{self.path} is already a desk, with the language `{settings.language}`.",
                f'To change that, set language = "{language}" in {paths.settings}.',
            )
        self.status()  # which makes the database, or refuses one that is damaged or newer
        make_folders(paths)
        return {"desk": str(self.path), "created": created, "language": settings.language}

    def status(self) -> Json:
        return self.call("status")

    def search(self, query: str, **options: Any) -> Json:
        return self.call("search", query=query, **options)

    def ask(self, query: str, **options: Any) -> Json:
        return self.call("ask", query=query, **options)

    def db(self, request: Json) -> Json:
        """One request of the storage contract. The reply is its envelope, for a refusal too."""
        return envelope_of(self._perform, "db", request)

    def vectordb(self, query: str | Json | None = None, k: int | None = None, **fields: Any) -> Json:
        """The envelope for a query in words, or for a whole request as a dict or as keywords."""
        return envelope_of(self._perform, "vectordb", _request(query, k, fields))

    def memorydb(self, query: str | Json | None = None, k: int | None = None, **fields: Any) -> Json:
        """As `vectordb`, on the session `session_id`, by default "default"."""
        return envelope_of(self._perform, "memorydb", _request(query, k, fields))

    def dispatch_files(
        self,
        scan_dir: PathName,
        db_path: PathName | None = None,
        thread_id: str | None = None,
        dispatcher_message_id: str | None = None,
        recursive: bool = True,
        extensions: list | None = None,
        max_files: int | None = None,
        parser_agent_name: str = "_job_posting_parser",
        dry_run: bool = False,
        extract_content: bool = True,
    ) -> Json:
        """Scan a folder, forward its new and failed files to a parser, and return the report."""
        request = {name: value for name, value in locals().items() if name != "self"}
        return self._perform("dispatch_files", request | {"scan_dir": absolute(scan_dir), "db_path": absolute(db_path)})

    def load_dispatcher_db(self, db_path: PathName | None = None) -> Json:
        """`{"schema": …, "documents": {<sha256>: record}}`."""
        return self.call("load_dispatcher_db", db_path=absolute(db_path))

    def save_dispatcher_db(self, db: Any, db_path: Any = None) -> Json:
        """Take over what was changed in a loaded database. The contract gives the arguments no order: either works."""
        db, db_path = (db_path, db) if isinstance(db_path, dict) else (db, db_path)
        return self.call("save_dispatcher_db", db=db, db_path=absolute(db_path))

    def route_to_agent(self, target_agent: str | Json, message_text: Any = None, **link: Any) -> Json:
        """Run a parser or the letter's generator on a payload, or on one of a report's `handoff_messages`."""
        named = {"target_agent": target_agent, "message_text": message_text}
        return self._perform("route_to_agent", (target_agent if isinstance(target_agent, dict) else named) | link)

    def write_document(
        self, content: str, path: PathName | None = None, title: str | None = None, correlation_id: str | None = None
    ) -> Json:
        """Write a text file under `outbox/`."""
        return self.call("write_document", content=content, path=path, title=title, correlation_id=correlation_id)

    def close(self) -> None:
        """Close the stores and the model, if this process opened them."""
        self._local.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[type[Self], tuple[Path]]:
        """So that it can be passed to another process."""
        return type(self), (self.path,)

    def __repr__(self) -> str:
        return f"Desk({str(self.path)!r})"

    def _perform(self, operation: str, given: Any) -> Json:
        request = _as_json(given)
        session = (self.path, _session_id(operation, request))
        reply = None if session in _own_sessions else ask_owner(self.path, operation, request)
        if reply is None:
            from .. import operations

            result = operations.perform(self._local.context(self._open), operation, request)
            if session[1] and request.get("op") == "upsert":
                _own_sessions.add(session)
            return result
        if not reply["ok"]:
            raise DropdeskError(reply["error"], *reply["hints"], error_type=reply.get("error_type"))
        return reply["result"]

    def _settings(self) -> tuple[DeskPaths, "Settings"]:
        from ...config.loading import load_settings

        settings = load_settings(self.path)
        paths = DeskPaths.of(self.path, settings.state_dir)
        if not (self.path / SETTINGS_FILE).is_file() and not paths.database.exists():
            raise DropdeskError(
                f"There is no desk in {self.path}.", "Make one with `dropdesk init`, or name yours with --desk."
            )
        return paths, settings

    def _open(self) -> "Context":
        from ...state.db.atomic_files import explaining_refusals
        from ...state.stores import Stores
        from ..operations.context import Context

        with explaining_refusals():
            return Context(Stores(*self._settings()))


def absolute(path: Any) -> Any:
    """The daemon has another working directory. What is no path is left for the operation to refuse."""
    return os.path.abspath(os.path.expanduser(path)) if path and isinstance(path, str | os.PathLike) else path


def _session_id(operation: str, request: Json) -> str | None:
    store = request.get("store") or ("session" if request.get("session_id") else "persistent")
    in_session = operation == "memorydb" or store == "session"
    return str(request.get("session_id") or "default") if in_session else None


def _request(query: Any, k: int | None, fields: Json) -> Json:
    return (query if isinstance(query, dict) else {"query": query}) | ({} if k is None else {"k": k}) | fields


def _as_json(request: Any) -> Json:
    """A request as the socket would carry it, so that it means the same with a daemon and without."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike):
            return os.fspath(value)
        if isinstance(value, date):
            return value.isoformat()
        if isinstance(value, set | frozenset):
            return sorted(value)
        if hasattr(value, "model_dump"):
            return value.model_dump(mode="json")
        raise TypeError(f"it holds a {type(value).__name__}")

    hint = 'Give an object of JSON values, such as {"op": "list"}.'
    try:
        fields = json.loads(json.dumps(request, default=plain))
    except (TypeError, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise DropdeskError(f"The request is not JSON: {cause}.", hint, error_type=ErrorType.REQUEST) from None
    if not isinstance(fields, dict):
        raise DropdeskError("A request is a JSON object.", hint, error_type=ErrorType.REQUEST)
    return fields
