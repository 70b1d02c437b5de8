"""The door for Python programs, which the command line uses too."""

import json
import os
import threading
from datetime import date
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

from ..config.errors import DropdeskError
from ..config.paths import SETTINGS_FILE, DeskPaths, find_desk
from .control import ask_owner

if TYPE_CHECKING:
    from ..config.settings import Settings
    from .operations.context import Context


class Desk:
    """A desk, whether or not its daemon runs. Each request goes to the daemon if there is one, else to the stores.

    Methods return what the command of the same name has as its `result`, and raise `DropdeskError`.
    """

    def __init__(self, path: str | os.PathLike[str] | None = None) -> None:
        self.path: Path = find_desk(path)
        self._context: Context | None = None
        self._opening = threading.Lock()

    def call(self, operation: str, /, **request: Any) -> dict[str, Any]:
        """Perform any operation by name."""
        reply = ask_owner(self.path, operation, request)
        if reply is None:
            from . import operations

            return operations.perform(self._local(), operation, request)
        if not reply["ok"]:
            raise DropdeskError(reply["error"], *reply["hints"], error_type=reply.get("error_type"))
        return reply["result"]

    def init(self, language: str | None = None) -> dict[str, Any]:
        """Make the desk, or whatever it lacks."""
        from ..config.loading import load_settings
        from ..config.scaffold import make_folders, write_settings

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

    def status(self) -> dict[str, Any]:
        return self.call("status")

    def search(self, query: str, **options: Any) -> dict[str, Any]:
        return self.call("search", query=query, **options)

    def db(self, request: dict[str, Any]) -> dict[str, Any]:
        """One request of the storage contract. The reply is its envelope, for a refusal too."""
        return self._envelope("db", request)

    def close(self) -> None:
        """Let go of the stores and the model, if this process opened them."""
        if self._context:
            self._context.stores.close()
            self._context = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def _envelope(self, operation: str, request: Any) -> dict[str, Any]:
        try:
            return {"ok": True, "result": self.call(operation, **_as_json(request))}
        except DropdeskError as error:
            return error.envelope()

    def _settings(self) -> tuple[DeskPaths, "Settings"]:
        from ..config.loading import load_settings

        settings = load_settings(self.path)
        paths = DeskPaths.of(self.path, settings.state_dir)
        if not (self.path / SETTINGS_FILE).is_file() and not paths.database.exists():
            raise DropdeskError(
                f"There is no desk in {self.path}.", "Make one with `dropdesk init`, or name yours with --desk."
            )
        return paths, settings

    def _local(self) -> "Context":
        with self._opening:
            self._context = self._context or self._open()
            return self._context

    def _open(self) -> "Context":
        from ..state.stores import Stores
        from .operations.context import Context

        return Context(Stores(*self._settings()))


def _as_json(request: Any) -> dict[str, Any]:
    """A request as the socket would carry it, so that it means the same with a daemon and without."""

    def plain(value: Any) -> Any:
        if isinstance(value, os.PathLike | date):
            return value.isoformat() if isinstance(value, date) else os.fspath(value)
        if hasattr(value, "model_dump"):
            return value.model_dump(mode="json")
        raise TypeError(f"it holds a {type(value).__name__}")

    hint = 'Give an object of JSON values, such as {"op": "list"}.'
    try:
        fields = json.loads(json.dumps(request, default=plain))
    except (TypeError, ValueError, RecursionError) as error:
        cause = "it is nested too deeply" if isinstance(error, RecursionError) else error
        raise DropdeskError(f"The request is not JSON: {cause}.", hint, error_type="request") from None
    if not isinstance(fields, dict):
        raise DropdeskError("A request is a JSON object.", hint, error_type="request")
    return fields
