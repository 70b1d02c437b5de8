"""Find passages."""

import contextlib
import os
import re
from collections.abc import Callable
from datetime import date
from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...handlers.answering.languages import ENGLISH_ONLY, can_judge
from ...handlers.answering.quote_spans import CellName
from ...handlers.answering.statements import Statement
from ...handlers.library.ask.completeness import Incomplete, why_nothing
from ...handlers.library.ask.decision_status import lineage_among
from ...handlers.library.ask.excerpts import Excerpt, Spot, excerpt, spot_in
from ...handlers.library.ask.freshness import date_of, freshness
from ...handlers.library.feedback.marks import note_answer
from ...handlers.text.decoding import storable
from ...state.db.database import now
from ...state.decisions.lookup import canonical_status, lineages
from ...state.files.roots import Root
from ...state.history.feedback import asking_key
from ...state.index.passages import Passage
from ...state.index.query import Filters, parse_query, parse_question
from ...state.index.ranking import Hit, Mode, Ranking, rank
from ...state.index.reranking import DEPTH, rerank
from ...state.index.spelling import has_real_word
from ...state.stores import Stores
from .context import Context, Request, Result
from .decisions import Names, PassageDecision
from .untracked_files import with_untracked

MAX_HITS = 10_000
MAX_QUERY_CHARACTERS = 20_000
MAX_READ_FOR_MEANING = 3
"""In so many hits that hold none of the words, each sentence is embedded to find the one to show."""


def _day(value: Any) -> str:
    """A whole ISO date, or a year or month, which stands for all its days."""
    text = str(value).strip()
    with contextlib.suppress(ValueError):
        if re.fullmatch(r"\d{4}(-\d\d){0,2}", text):
            date.fromisoformat((text + "-01-01")[:10])
            return text
    raise ValueError(f"{text[:40]!r} is not a date; write it as 2026-03-31, 2026-03 or 2026")


Day = Annotated[str, BeforeValidator(_day)]
Text = Annotated[str, BeforeValidator(lambda value: storable(value) if isinstance(value, str) else value)]


class FilteredRequest(Request):
    query: Text
    project: Names = Field(default_factory=list)
    type: Names = Field(default_factory=list)
    after: Day | None = None
    """Only documents dated then or later."""
    before: Day | None = None
    """Only documents dated then or earlier."""
    remember: bool = True
    """Whether to note the query in the search history, if the desk keeps one."""

    def parsed(self, parse: Callable[[str, Filters], str] = parse_query) -> tuple[str, Filters]:
        if not self.query.strip():
            raise DropdeskError("The query is empty.", "Give a few words or a question.", error_type=ErrorType.REQUEST)
        before = self.before and (self.before + "-12-31"[len(self.before) - 4 :])  # to the end of its year or month
        filters = Filters(list(self.project), list(self.type), after=self.after, before=before)
        return parse(self.query[:MAX_QUERY_CHARACTERS], filters), filters


class SearchRequest(FilteredRequest):
    k: int = Field(10, ge=1, le=MAX_HITS)
    mode: Mode = "hybrid"
    rerank: bool = False
    """Have the cross-encoder look over the best hits, which is slower."""
    excerpts: bool = False
    """Give each hit an `excerpt`, for showing to a person."""


class SourceFacts(Result):
    """What every result says of the document that a passage is from."""

    source: str
    project: str
    source_date: str | None
    date_is_guess: bool


class Located(Result):
    locator_type: str
    locator: dict[str, Any]


class HitMetadata(Located, SourceFacts):
    source_type: str
    language: str
    freshness: str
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
    decisions: list[PassageDecision]
    """Those that the passage states or, in a decision record, belongs to. `decision` comes first."""
    decision: PassageDecision | None
    """That of the sentence which matches the query best."""
    excerpt: Excerpt | None = None


class CorrectedWord(Result):
    typed: str
    corrected: str


class Searched(Result):
    """What became of a query's words."""

    corrections: list[CorrectedWord]
    """The typing errors that were corrected to words of the library."""
    any_word_matches: bool
    """Whether a passage that passes the filters holds any of the words."""


class SearchResult(Searched):
    hits: list[SearchHit]
    unknown_words: bool
    """Whether the words are in no passage and in no dictionary either, so that the hits are as good as random."""
    warnings: list[str]
    incomplete: Incomplete


def search(context: Context, request: SearchRequest) -> SearchResult:
    """Rank the library's passages by keyword and by meaning."""
    stores = context.stores
    text, filters = request.parsed()
    incomplete = Incomplete.of(stores, filters.projects)
    store = stores.vectors() if request.mode != "keyword" and stores.passages.languages() else None
    with stores.database.snapshot():
        roots = stores.roots.all()
        limit = max(request.k, DEPTH) if request.rerank else request.k
        ranking = rank(stores.database, store, text, filters, request.mode, limit)
    warnings = ranking.notices() + incomplete.notices()
    if not ranking.hits:
        incomplete, warnings = with_untracked(
            context, filters.projects, incomplete, warnings + why_nothing(stores, filters)
        )
    if request.rerank and text and ranking.hits:
        ranking = ranking._replace(hits=_reranked(stores, ranking.text, ranking.hits, warnings.append))
    hits = describe_hits(stores, ranking, roots, request.k, request.excerpts, filters)
    if request.remember:
        remember(stores, request.query, filters, len(hits), hits[0].id if hits else None, asked=False)
    unknown = bool(text and hits) and not (ranking.any_word_matches or has_real_word(text, stores.passages.languages()))
    return SearchResult(hits=hits, unknown_words=unknown, warnings=warnings, incomplete=incomplete, **searched(ranking))


def searched(ranking: Ranking) -> dict[str, Any]:
    """The fields of `Searched`."""
    corrections = [CorrectedWord(typed=typed, corrected=corrected) for typed, corrected in ranking.corrections]
    return {"corrections": corrections, "any_word_matches": ranking.any_word_matches}


def _reranked(stores: Stores, text: str, hits: list[Hit], warn: Callable[[str], None]) -> list[Hit]:
    try:
        reranker = stores.reranker.get(stores.settings)
    except DropdeskError as error:
        warn(f"{error.message} The hits were not reranked.")
        return hits
    if can_judge(reranker, text, [hit.passage for hit in hits[:DEPTH]]):
        return rerank(reranker, text, hits)
    warn(f"{ENGLISH_ONLY} The hits were not reranked.")
    return hits


def describe_hits(
    stores: Stores,
    ranking: Ranking,
    roots: dict[int, Root],
    limit: int,
    excerpts: bool,
    filters: Filters,
    closest: Statement | None = None,
) -> list[SearchHit]:
    """`closest` is the part of the first hit to show, if that is known."""
    hits = ranking.hits[:limit]
    decisions = lineages(stores.database, stores.roots, (hit.passage.id for hit in hits))
    statuses = list(map(canonical_status, filters.decisions))

    def nearest_in_meaning(parts: list[Statement]) -> Statement:
        vectors = stores.vectors().embedder.embed_passages([part.text for part in parts])
        return parts[int((vectors @ ranking.vector).argmax())]

    described: list[SearchHit] = []
    for position, (passage, score, copies) in enumerate(hits, 1):
        near, spot = decisions.get(passage.id, []), None
        if closest and position == 1:
            spot = Spot(closest)
        elif excerpts or near:
            is_read = excerpts and position <= MAX_READ_FOR_MEANING and ranking.vector is not None
            spot = spot_in(passage, ranking.matcher, near, statuses, nearest_in_meaning if is_read else None)
        own = lineage_among(spot.statement, near) if spot else None
        others = (source_of(each, roots) for each in copies if each.document_id != passage.document_id)
        described.append(
            SearchHit(
                **(facts := facts_of(passage, roots)),
                rank=position,
                score=round(score, 6),
                metadata=HitMetadata(**facts),
                copies=list(dict.fromkeys(others)),
                decisions=list(map(PassageDecision.of, sorted(near, key=lambda each: each is not own))),
                decision=PassageDecision.of(own) if own else None,
                excerpt=excerpt(spot, ranking.matcher, near) if spot and excerpts else None,
            )
        )
    return described


def source_of(passage: Passage, roots: dict[int, Root]) -> str:
    return roots[passage.root_id].path_of(passage.path)


def facts_of(passage: Passage, roots: dict[int, Root], **overrides: Any) -> dict[str, Any]:
    """All that a result may say of a passage. Each takes the fields that it has."""
    return vars(passage) | {
        "source": source_of(passage, roots),
        "title": passage.title or valid_name(os.path.basename(passage.path)),
        "source_date": (day := date_of(passage)),
        "date_is_guess": bool(day) and passage.date_origin == "modified",
        "freshness": freshness(passage),
        **overrides,
    }


def named_projects(query: str, given: list[str]) -> list[str]:
    filters = Filters(list(given))
    parse_question(query, filters)
    return filters.projects


def remember(
    stores: Stores,
    query: str,
    filters: Filters,
    results: int,
    best_chunk_id: int | None,
    quote: str = "",
    cell: CellName | None = None,
    asked: bool = True,
) -> None:
    """Note a question with its first citation, or a plain search with its best hit."""
    asking = asking_key(query, filters.projects)
    if asked and best_chunk_id:
        note_answer(stores, asking, best_chunk_id, quote, cell)
    if stores.settings.history.searches:
        project = ", ".join(filters.projects) or None
        file_id = "SELECT file_id FROM chunks JOIN documents ON documents.id = document_id WHERE chunks.id = ?"
        stores.database.write_best_effort(
            "INSERT INTO search_history (query, project, results_count, not_found, searched_at, asked, asking, "
            f"file_id) VALUES (?, ?, ?, ?, ?, ?, ?, ({file_id}))",
            (query[:1000], project, results, not results, now(), asked, asking, best_chunk_id),
        )
