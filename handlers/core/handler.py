"""What the daemon asks of a handler. A handler knows nothing of watchers, threads or doors."""

from collections.abc import Callable, Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Protocol

from pydantic import BaseModel

if TYPE_CHECKING:  # workers import this module, and have no use for the stores
    from ...state.files.file_table import File
    from ...state.files.roots import Root
    from ...state.stores import Stores
    from .source import Source


@dataclass(frozen=True)
class Job:
    """One claimed file, as `store` sees it."""

    stores: "Stores"
    root: "Root"
    file: "File"
    commit: Callable[[Iterable[str], list[str]], AbstractContextManager["File"]]
    """`with job.commit(depends_on, warnings) as file:` is the one transaction in which results are written.

    It raises if the file is no longer the one that was read, and yields it with its present name and project.
    """
    heartbeat: Callable[[], None]
    """To be called now and then in long work. It shows the daemon that work goes on, and raises when it stops."""

    @property
    def path(self) -> Path:
        return self.root.path / self.file.path


class Handler(Protocol):
    @property
    def extract(self) -> Callable[["Source"], BaseModel]:
        """A module's function from a file to a value, run in a worker. It uses no store, model or network."""
        ...

    def store(self, value: Any, job: Job) -> None:
        """Keep what this one file says, in place of what it said before. It must be safe to repeat.

        If `extract` gives an `Unfinished.interim`, that is stored too, and the file's reading goes on.
        """
        ...

    def move(self, stores: "Stores", root: "Root", file: "File") -> None:
        """The file has a new name or project, and the same content."""
        return

    def forget(self, stores: "Stores", file: "File") -> None:
        """The file can no longer be read, so drop what it said. (Rows of a deleted file go by their foreign key.)"""
        return

    def factors(self, stores: "Stores") -> dict[str, str]:
        """The current values of this handler's own stamp factors."""
        return {}
