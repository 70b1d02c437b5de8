"""Find passages."""

import contextlib
import os
import re
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...config.errors import DropdeskError
from ...config.printable import valid_name
from ...handlers.reading.decoding import storable
from ...state.database import now
from ...state.index.passages import Passage
from ...state.index.query import Filters, parse_query
from ...state.index.ranking import Mode, rank
from ...state.roots import Root
from ...state.stores import Stores
from .context import Context, Request, Result

MOST_HITS = 10_000
MOST_QUERY_CHARACTERS = 20_000


def _day(value: Any) -> str:
    """A whole ISO date, or a year or month, which stands for all its days."""
    text = str(value).strip()
    with contextlib.suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            date.fromisoformat((text + "-01-01")[:10])
            return text
    raise ValueError(f"{text[:40]!r} is not a date; write it as 2026-03-31, 2026-03 or 2026")


Day = Annotated[str, BeforeValidator(_day)]
Names = Annotated[list[str], BeforeValidator(lambda value: [value] if isinstance(value, str) else value or [])]
Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]


class FilteredRequest(Request):
    query: Text
    project: Names = Field(default_factory=list)
    type: Names = Field(default_factory=list)
    after: Day | None = None
    """Only documents dated then or later."""
    before: Day | None = None
    """Only documents dated then or earlier."""

    def parsed(self) -> tuple[str, Filters]:
        if not self.query.strip():
            raise DropdeskError("The query is empty.", "Give a few words or a question.", error_type="request")
        before = self.before and (self.before + "-12-31"[len(self.before) - 4 :])  # to the end of its year or month
        filters = Filters(list(self.project), list(self.type), after=self.after, before=before)
        return parse_query(self.query[:MOST_QUERY_CHARACTERS], filters), filters


class SearchRequest(FilteredRequest):
    k: int = Field(10, ge=1, le=MOST_HITS)
    mode: Mode = "hybrid"


class HitMetadata(Result):
    source: str
    project: str
    source_type: str
    language: str
    source_date: str | None
    date_is_guess: bool
    freshness: str
    locator_type: str
    locator: dict[str, Any]
    git_repo: str | None
    git_commit: str | None
    git_branch: str | None


class SearchHit(Result):
    rank: int
    score: float
    id: int
    title: str
    content: str
    metadata: HitMetadata
    copies: list[str]
    """Other files that hold the same passage."""


class SearchResult(Result):
    hits: list[SearchHit]


def search(context: Context, request: SearchRequest) -> SearchResult:
    """Rank the library's passages by keyword and by meaning."""
    stores = context.stores
    text, filters = request.parsed()
    meaning = stores.meaning() if request.mode != "keyword" and stores.passages.languages() else None
    with stores.database.snapshot():
        roots = stores.roots.all()
        ranked = rank(stores.database, meaning, text, filters, request.mode, request.k).hits
    hits = [
        SearchHit(
            rank=position,
            score=round(score, 6),
            id=passage.id,
            title=passage.title or valid_name(os.path.basename(passage.path)),
            content=passage.content,
            metadata=metadata(passage, roots),
            copies=list(dict.fromkeys(source_of(copy, roots) for copy in copies if copy.path != passage.path)),
        )
        for position, (passage, score, copies) in enumerate(ranked, 1)
    ]
    remember(stores, request.query, filters, len(hits))
    return SearchResult(hits=hits)


def source_of(passage: Passage, roots: dict[int, Root]) -> str:
    return f"{roots[passage.root_id].path}/{passage.path}"


def metadata(passage: Passage, roots: dict[int, Root]) -> HitMetadata:
    copied = {name: getattr(passage, name) for name in HitMetadata.model_fields if hasattr(passage, name)}
    return HitMetadata(
        source=source_of(passage, roots),
        date_is_guess=passage.date_origin == "modified",
        freshness=freshness(passage.source_date),
        **copied,
    )


def freshness(source_date: str | None) -> str:
    if not source_date:
        return "UNKNOWN"
    days = (date.today() - date.fromisoformat(source_date[:10])).days
    return "HIGH" if days <= 30 else "MEDIUM" if days <= 90 else "LOW"


def remember(stores: Stores, query: str, filters: Filters, results: int) -> None:
    if stores.settings.history.searches:
        row = (query[:1000], ", ".join(filters.projects) or None, results, not results, now())
        columns = "query, project, results_count, not_found, searched_at"
        stores.database.write_aside(f"INSERT INTO search_history ({columns}) VALUES (?, ?, ?, ?, ?)", row)
