"""The tracked files of runs/ that are no documents: a dropped question, and the exports in a run's imports/.

The modules that do the work are imported when such a file arrives, since most desks have none.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from ....state.stores import Stores
from ...core.handler import Handler, Job
from ...core.source import Source
from ..exports import VERSION as EXPORTS_VERSION

if TYPE_CHECKING:
    from ..exports.reader import Export
    from ..setup.new_run import Question


class ResearchQuestions(Handler):
    @property
    def extract(self) -> Callable[[Source], Any]:
        from ..setup.new_run import read_question

        return read_question

    def store(self, value: "Question", job: Job) -> None:
        from ..setup.new_run import take_question

        with job.commit((), value.warnings) as file:
            take_question(job.stores, file.path, value.config)


class Exports(Handler):
    """Reads an export on arrival, so that a bad one fails like any other file. Phase 2 makes the candidates."""

    @property
    def extract(self) -> Callable[[Source], Any]:
        from ..exports.reader import read_export

        return read_export

    def store(self, value: "Export", job: Job) -> None:
        with job.commit(["exports"], [*value.warnings, *(f"Its {each}." for each in value.set_aside[:20])]):
            pass

    def factors(self, stores: Stores) -> dict[str, str]:
        return {"exports": EXPORTS_VERSION}
