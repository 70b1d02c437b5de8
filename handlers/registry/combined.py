"""One file for two handlers: a library document that `dispatch_files` forwarded stays in the library too."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel

from ..core.errors import FileFault, Unfinished
from ..core.handler import Handler, Job
from ..core.source import Source

if TYPE_CHECKING:
    from ...state.files.file_table import File
    from ...state.files.roots import Root
    from ...state.stores import Stores

Extract = Callable[[Source], BaseModel]


class Values(BaseModel):
    first: Any
    second: Any
    """A `FileFault` if the second handler has no use for the file."""


def _extract(first: Extract, second: Extract, source: Source) -> Values:
    value, carried = source.carried or (None, None)
    try:
        if value is None:
            value, carried = first(replace(source, carried=carried)), None
        try:
            return Values(first=value, second=second(replace(source, carried=carried)))
        except FileFault as fault:
            if fault.passing:
                raise
            return Values(first=value, second=fault)
    except Unfinished as step:
        raise Unfinished((value, step.carried), step.done, step.total) from None


class Both:
    """The outcome is the first handler's. If only the second refuses the file, that is a warning."""

    def __init__(self, first: Handler, second: Handler) -> None:
        self._first, self._second = first, second

    @property
    def extract(self) -> Extract:
        return partial(_extract, self._first.extract, self._second.extract)

    def store(self, value: Values, job: Job) -> None:
        factors: set[str] = set()
        remarks: list[str] = []

        @contextmanager
        def interim(depends_on: Iterable[str], warnings: list[str]) -> Iterator["File"]:
            factors.update(depends_on)
            remarks.extend(warnings)
            with job.stores.tracker.holding(job.file) as file:
                yield file

        try:
            if isinstance(value.second, FileFault):
                raise value.second
            self._second.store(value.second, replace(job, commit=interim))
        except FileFault as fault:
            if fault.passing:
                raise
            # In a dispatched folder it came from a manifest, and no one said that it was for the second handler.
            remark = [f"It {fault.cause.rstrip('.')}. It stays in the library."] * (job.root.kind != "dispatched")
            with interim(fault.depends_on, remark) as file:
                self._second.forget(job.stores, file)

        def commit(depends_on: Iterable[str], warnings: list[str]) -> Any:
            return job.commit({*depends_on, *factors}, list(dict.fromkeys([*warnings, *remarks])))

        self._first.store(value.first, replace(job, commit=commit))

    def move(self, stores: "Stores", root: "Root", file: "File") -> None:
        self._first.move(stores, root, file)
        self._second.move(stores, root, file)

    def forget(self, stores: "Stores", file: "File") -> None:
        self._first.forget(stores, file)
        self._second.forget(stores, file)

    def factors(self, stores: "Stores") -> dict[str, str]:
        return self._first.factors(stores) | self._second.factors(stores)
