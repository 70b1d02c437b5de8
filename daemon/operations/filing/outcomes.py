"""What has become of files that were just added."""

import os

from pydantic import Field

from ..context import Context, Request, Result
from ..files import FileError, describe
from ..sources import tracked_file
from .names import Names


class OutcomesRequest(Request):
    paths: list[str] = Field(max_length=1000)
    """As an upload gave them."""


class Outcome(Result):
    path: str
    state: str
    """A file's state, or `untracked` for one that is only read where it lies, or `gone`."""
    error: FileError | None = None
    warnings: list[str] = Field(default_factory=list)


class Outcomes(Result):
    items: list[Outcome]


def file_outcomes(context: Context, request: OutcomesRequest) -> Outcomes:
    """The state of each of these files of the desk. One that has not been noticed yet is `new`."""
    stores, names = context.stores, Names(context.stores)

    def outcome(path: str) -> Outcome:
        if file := tracked_file(stores, path):
            [item] = describe(stores, [file])
            return Outcome(path=path, state=item.state, error=item.error, warnings=item.warnings)
        name = names.allowed(path)
        is_there = os.path.isfile(stores.paths.root / name)
        return Outcome(path=path, state="gone" if not is_there else "new" if names.tree.place(name) else "untracked")

    return Outcomes(items=list(map(outcome, request.paths)))
