"""What a reader should know before trusting a result: how old its sources are, and what was left out of it."""

from collections.abc import Iterable, Sequence
from datetime import date
from typing import NamedTuple

from ....state.files.file_table import PENDING
from ....state.index.analyser import flatten
from ....state.index.filtering import idle_filters
from ....state.index.query import Filters
from ....state.stores import Stores

BANDS = ("HIGH", "MEDIUM", "LOW", "UNKNOWN")
OUTDATED_DAYS = 180
EMPTY_LIBRARY = "The library is empty. Drop files into inbox/library, or add a folder with `dropdesk watch DIR`."
IN_LIBRARY = "handler GLOB 'library*'"
"""A condition on `files`. One that was forwarded to a parser has a handler such as `library+jobs`."""


def age_days(source_date: str) -> int:
    return (date.today() - date.fromisoformat(source_date[:10])).days


def freshness(source_date: str | None) -> str:
    if not source_date:
        return "UNKNOWN"
    days = age_days(source_date)
    return "HIGH" if days <= 30 else "MEDIUM" if days <= 90 else "LOW"


def worst_freshness(source_dates: Iterable[str | None]) -> str:
    return max(map(freshness, source_dates), key=BANDS.index, default="UNKNOWN")


def is_outdated(source_date: str | None) -> bool:
    return age_days(source_date) > OUTDATED_DAYS if source_date else False


class Gaps(NamedTuple):
    """How many of the library's files are not, or not fully, in what was searched."""

    queued: int
    unembedded: int
    offline: int

    @classmethod
    def of(cls, stores: Stores, projects: Sequence[str] = ()) -> "Gaps":
        """In the whole library, or in these projects."""
        counted = f"{IN_LIBRARY} GROUP BY project" if projects else IN_LIBRARY

        def totals(condition: str) -> tuple[int, int]:
            query = f"SELECT project, total(NOT stored), total(stored) FROM files WHERE {condition} AND {counted}"
            rows = [row for row in stores.database.rows(query) if is_among(row[0], projects)]
            return int(sum(row[1] for row in rows)), int(sum(row[2] for row in rows))

        return cls(*totals(PENDING), sum(totals("root_id IN (SELECT id FROM roots WHERE offline)")))

    def not_found(self) -> str:
        return "Not found in sources so far." if any(self) else "Not found in sources."

    def notices(self) -> list[str]:
        states = (
            "still waiting to be read",
            "not embedded yet, so found by keyword only",
            "in a folder that is offline, so searched as last seen",
        )
        return [
            f"{count:,} {'file is' if count == 1 else 'files are'} {state}."
            for count, state in zip(self, states, strict=True)
            if count
        ]


def is_among(project: str, wanted: Sequence[str]) -> bool:
    """Whether it passes a filter on projects, which may be empty."""
    return not wanted or flatten(project) in map(flatten, wanted)


def why_nothing(stores: Stores, filters: Filters, within: str | None = None) -> list[str]:
    """Why a query had no hit at all, where its words are not the cause."""
    with stores.database.snapshot():
        if languages := stores.passages.languages():
            return idle_filters(stores.database, filters, languages, within)
    return [] if Gaps.of(stores, [within] if within else filters.projects).queued else [EMPTY_LIBRARY]
