"""Searching again later. What the earlier searches found stays, and what they lacked is new."""

from collections.abc import Sequence

from pydantic import Field

from ....state.db.database import now
from ..common.models import FROM_CITATIONS, Model, Paper, RankedPaper, Search
from ..runs.folder import RunFolder
from ..runs.layout import CANDIDATES, MEMORY, JsonFile


class Earlier(Model):
    dates: list[str] = Field(default_factory=list)
    """The day of the first search, and of each later one."""
    known: list[str] = Field(default_factory=list)
    """The source ids from before the last."""
    searches: list[Search] = Field(default_factory=list)
    papers: list[Paper] = Field(default_factory=list)
    """A service ranks afresh each time, so one that was screened might not come again."""


EARLIER = JsonFile(f"{MEMORY}/earlier.json", Earlier)


def earlier(run: RunFolder) -> Earlier:
    return run.load(EARLIER) or Earlier()


def begin_update(run: RunFolder) -> None:
    """Before the services are asked afresh. Doing so twice on a day is one update."""
    if not (found := run.load(CANDIDATES)) or run.is_theirs(CANDIDATES.path):
        return
    former, today = earlier(run), now()[:10]
    searches = [one for one in found.searches if one.origin in ("service", "citations") and one.searched_at]
    asked = {FROM_CITATIONS, *(one.database for one in searches)}
    dates = former.dates or [max((one.searched_at or "" for one in searches), default=found.timestamp)[:10]]
    is_repeat = bool(former.dates) and dates[-1] == today
    papers = [
        paper.model_copy(update={"source_db": sources[0], "sources": sources, "filename": None, "labels": []})
        for paper in found.candidates
        if (sources := sorted(asked.intersection(paper.sources), key=lambda name: (name == FROM_CITATIONS, name)))
    ]
    kept = Earlier(
        dates=dates if is_repeat else [*dates, today],
        known=former.known if is_repeat else [paper.source_id for paper in run.ranked()],
        searches=[one for one in searches if one.status != "failed" or one.records],
        papers=papers,
    )
    run.write(EARLIER.path, kept.model_dump_json().encode())


def new_papers(run: RunFolder, ranked: Sequence[RankedPaper]) -> list[RankedPaper]:
    """Those that the last update brought, also by an export that was added for it. None before the first."""
    former = earlier(run)
    known = set(former.known)
    return [paper for paper in ranked if paper.source_id not in known] if former.dates else []
