"""What a search could not see, and why it may have found nothing."""

from collections.abc import Sequence

from pydantic import BaseModel

from ....state.db.database import Database
from ....state.decisions.keys import digest
from ....state.files.file_table import PENDING, UNDER, bounds_of
from ....state.index.analyser import flatten
from ....state.index.query import Filters
from ....state.stores import Stores

EMPTY_LIBRARY = "The library is empty. Drop files into inbox/library, or add a folder with `dropdesk watch DIR`."
IN_LIBRARY = "handler GLOB 'library*'"
"""A condition on `files`. One that was forwarded to a parser has a handler such as `library+jobs`."""
CHANGED_DOCUMENTS = (
    "SELECT documents.id FROM documents JOIN files ON files.id = file_id WHERE content_sha256 != content_hash"
)
"""Those whose file is known to hold other bytes than were read. Search finds them until it is read again."""


class Incomplete(BaseModel):
    """How many of the library's files are waiting to be read, waiting for their vectors, or in an offline folder."""

    queued: int
    unembedded: int
    offline: int

    @classmethod
    def of(cls, stores: Stores, projects: Sequence[str] = ()) -> "Incomplete":
        """In the whole library, or in these projects."""
        counted = f"{IN_LIBRARY} GROUP BY project" if projects else IN_LIBRARY

        def totals(condition: str, *parameters: object) -> tuple[int, int]:
            query = f"SELECT project, total(NOT stored), total(stored) FROM files WHERE {condition} AND {counted}"
            rows = [row for row in stores.database.rows(query, parameters) if is_among(row[0], projects)]
            return int(sum(row[1] for row in rows)), int(sum(row[2] for row in rows))

        queued, unembedded = totals(PENDING)
        offline = sum(totals("root_id IN (SELECT id FROM roots WHERE offline)"))
        for root in stores.roots.all().values():
            offline += sum(sum(totals(UNDER, root.id, *bounds_of(name))) for name in root.unplugged if not root.offline)
        return cls(queued=queued, unembedded=unembedded, offline=offline)

    def not_found(self) -> str:
        return "Not found in sources so far." if self.notices() else "Not found in sources."

    def notices(self) -> list[str]:
        states = (
            (self.queued, "still waiting to be read"),
            (self.unembedded, "not embedded yet, so found by keyword only"),
            (self.offline, "in a folder that is offline, so searched as last seen"),
        )
        return [f"{count:,} {'file is' if count == 1 else 'files are'} {state}." for count, state in states if count]


def library_version(database: Database) -> str:
    """It changes with the documents, their model, and the decisions' statuses, which leave an event."""
    decided = database.value("SELECT max(id) FROM decision_events")
    return digest(database.meta("library_version"), database.meta("model"), decided).hex()


def is_among(project: str, wanted: Sequence[str]) -> bool:
    """Whether it passes a filter on projects, which may be empty."""
    return not wanted or flatten(project) in map(flatten, wanted)


def why_nothing(stores: Stores, filters: Filters) -> list[str]:
    """Why a query had no hit at all, where its words are not the cause."""
    from ....state.index.filtering import idle_filters  # `status` imports this module, and has no use for numpy

    with stores.database.snapshot():
        if languages := stores.passages.languages():
            return idle_filters(stores.database, filters, languages)
    return [] if Incomplete.of(stores, filters.projects).queued else [EMPTY_LIBRARY]
