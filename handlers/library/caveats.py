"""What a reader should know before trusting a result: how old its sources are, and what was left out of it."""

from collections.abc import Iterable
from datetime import date
from typing import NamedTuple

from ...state.files import PENDING
from ...state.index.filtering import idle_filters
from ...state.index.query import Filters
from ...state.stores import Stores

BANDS = ("HIGH", "MEDIUM", "LOW", "UNKNOWN")
OUTDATED_DAYS = 180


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
    return bool(source_date) and age_days(source_date or "") > OUTDATED_DAYS


class Gaps(NamedTuple):
    """How many of the library's files are not, or not fully, in what was searched."""

    queued: int
    unembedded: int
    offline: int

    @classmethod
    def of(cls, stores: Stores) -> "Gaps":
        queued, unembedded = stores.database.rows(
            f"SELECT total(NOT stored), total(stored) FROM files WHERE {PENDING} AND handler = 'library'"
        )[0]
        offline = "SELECT count(*) FROM files WHERE root_id IN (SELECT id FROM roots WHERE offline)"
        return cls(int(queued), int(unembedded), stores.database.value(offline))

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


def why_nothing(stores: Stores, filters: Filters, within: str | None = None) -> list[str]:
    """Why a query had no hit at all, where its words are not the cause."""
    with stores.database.snapshot():
        if languages := stores.passages.languages():
            return idle_filters(stores.database, filters, languages, within)
    return ["The library is empty. Drop files into inbox/library, or add a folder with `dropdesk watch DIR`."]
