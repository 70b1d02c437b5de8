"""A run as its phases see it, and what a phase declares."""

import json
import threading
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, TypeVar

from pydantic import BaseModel

from ....config.escaping import one_line
from ....config.logs import log_line
from ....state.stores import Stores
from ...core.products import Diagnostics
from ...core.source import ReadOptions, Source, read_to_end
from ..common.run_config import RunConfig
from ..papers.source_ids import SourceIds
from .folder import RunFolder
from .layout import JsonFile

if TYPE_CHECKING:
    from ....state.models.embedder import Embedder

T = TypeVar("T")
SET_UP = -1
MAX_NAMED = 10
LOG_BYTES = 20_000_000


class Reader(Protocol):
    def __call__(self, extract: Callable[[Source], T], source: Source, /) -> T: ...


class Run(RunFolder):
    def __init__(
        self,
        stores: Stores,
        name: str,
        check: Callable[[], None] = lambda: None,
        reader: Reader = lambda extract, source: extract(source),
        cores: int = 1,
    ) -> None:
        super().__init__(stores, name)
        self.settings, self.cores = stores.settings, cores
        self.check = check
        """To be called at least every second of long work. It raises when the daemon stops."""
        self.phase = SET_UP
        self.diagnostics = Diagnostics()
        self._reader, self._reading, self._logging = reader, threading.Lock(), threading.Lock()

    @cached_property
    def config(self) -> RunConfig:
        return self.effective_config()

    @property
    def embedder(self) -> "Embedder":
        return self.stores.embedder(self.settings.research_model, self.check)

    @property
    def offline(self) -> str | None:
        """Why no service may be asked and no PDF fetched, if that is so."""
        if self.settings.research.offline:
            return "`research.offline` is set"
        return "`dropdesk.offline` is set in run_config.json" if self.config.dropdesk.offline else None

    def _keep_ids(self, ids: SourceIds) -> None:
        self.remember("source_ids", ids.known)

    def read(self, extract: Callable[[Source], T], path: Path) -> T:
        """Run a module's function on a file in a worker, under the limits on time and memory. Raises `FileFault`."""
        name = str(path.relative_to(self.path))
        with self._reading:
            value = read_to_end(partial(self._reader, extract), Source(self.file(name), ReadOptions.of(self.settings)))
        self.file(name)  # a link may have taken its place meanwhile
        return value

    def note(self, line: str) -> None:
        """Add a line to the log of the present phase."""
        self.must_exist()
        path = self.file("logs/setup.log" if self.phase == SET_UP else f"logs/phase_{self.phase}.log")
        with self._logging:
            log_line(path, line, LOG_BYTES)

    def note_original(self, place: str, text: str) -> None:
        self.note(f"sanitised {place}; the original was {json.dumps(text, ensure_ascii=False)}")

    def warn(self, message: str) -> None:
        """Something that the user should know. It stands in the run's state until the phase is built again."""
        self.diagnostics.warnings.append(one_line(message))
        self.note(f"warning: {message}")

    def warn_of_some(self, messages: Sequence[str]) -> None:
        """Where there may be thousands. All stand in the log."""
        for number, message in enumerate(messages):
            (self.warn if number < MAX_NAMED else self.note)(message)
        if len(messages) > MAX_NAMED:
            self.warn(f"{len(messages) - MAX_NAMED:,} more like these are in logs/phase_{self.phase}.log.")

    def report(self, error: str, passing: bool = False) -> None:
        """A failure that costs only a part of the phase's result. After a passing one, the phase is retried."""
        self.diagnostics.errors.append(one_line(error))
        self.diagnostics.transient |= passing
        self.note(f"error: {error}")


class Phase(NamedTuple):
    number: int
    name: str
    output: JsonFile[Any]
    """If a person or another program wrote this file, it is validated and used, and the phase is not built."""
    needs: tuple[JsonFile[Any], ...]
    """The outputs of earlier phases that it waits for. They count as inputs without being named."""
    inputs: Callable[[Run], Any]
    """The JSON values that decide its result: hashes, options and a version, but no timestamps. It must be quick."""
    build: Callable[[Run], Mapping[str, bytes | BaseModel]]
    """Each output by its path in the run: a model for `output`, bytes for the rest. A `DropdeskError` fails the run."""
    retried: bool
    """Whether a failure is tried again by itself. If not, it stands until an input changes or the run is resumed."""
