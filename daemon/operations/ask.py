"""Answer a question from the library, or decline."""

from typing import Any, Literal

from ...handlers.library.ask.answering import answer_question
from ...handlers.library.ask.completeness import freshness, is_outdated, worst_freshness
from ...handlers.library.ask.composing import block_locator, block_text
from ...handlers.library.ask.statements import Statement
from ...handlers.library.health.coach import Suggestion, suggest
from ...handlers.llm.endpoint import completer
from ...handlers.text.document import Kind
from ...state.decisions.lookup import Lineage
from ...state.files.roots import Root
from ...state.index.query import parse_question
from .context import Context, Result
from .decisions import PassageDecision, describe_lineage
from .search import FilteredRequest, Incomplete, SearchHit, describe_hits, remember, source_of, title_of
from .untracked_files import with_unread

MAX_NEAREST = 3


class AskRequest(FilteredRequest):
    coach: bool | None = None
    """Whether to add Coach Mode's suggestions. By default as set for the project, or globally."""
    coach_show_anyway: bool = False
    """Add them even where their type is resting."""


class Citation(Result):
    id: int
    """The passage's, as in a search's hits."""
    source: str
    title: str
    project: str
    quote: str
    locator_type: str
    locator: dict[str, Any]
    source_date: str | None
    date_is_guess: bool
    freshness: str
    outdated: bool
    decision: PassageDecision | None
    """The one that the quote belongs to."""


class AnswerBlock(Result):
    kind: Literal["list", "code", "text"]
    text: str
    source: str
    locator_type: str
    locator: dict[str, Any]


class AskResult(Result):
    found: bool
    answer: str
    """Each sentence is followed by the number of its citation, from 1."""
    block: AnswerBlock | None
    """The list or code that the answer leads into."""
    citations: list[Citation]
    freshness: str | None
    """The worst band among the citations."""
    worded_by: str | None
    """The endpoint's model, if the answer is not in the sources' own words."""
    nearest: list[SearchHit]
    """When nothing was found."""
    warnings: list[str]
    incomplete: Incomplete
    suggestions: list[Suggestion]
    """Coach Mode's. A question that is not remembered gets none, since showing one starts its cooldown."""


def ask(context: Context, request: AskRequest) -> AskResult:
    """Answer a question with cited sentences of the library, or say that it does not know."""
    stores = context.stores
    question, filters = request.parsed(parse_question)
    roots = stores.roots.all()  # before and after, since a folder may be added or removed meanwhile
    answer = answer_question(stores, question, filters, complete=completer(stores.settings.endpoint))
    roots |= stores.roots.all()
    if not (cited := answer.cited):
        gaps, warnings = with_unread(context, filters.projects, answer.gaps, answer.warnings)
        answer = answer._replace(text=gaps.not_found(), gaps=gaps, warnings=warnings)
    citations = [_citation(*pair, roots) for pair in zip(cited, answer.decisions, strict=True)]
    suggestions = []
    if request.remember:
        remember(stores, request.query, filters, len(cited))
        suggestions = suggest(stores, citations, filters.projects, request.coach, request.coach_show_anyway)
    return AskResult(
        found=bool(cited),
        answer=answer.text,
        block=_block(answer.block, roots) if answer.block else None,
        citations=citations,
        freshness=worst_freshness(statement.passage.source_date for statement in cited) if cited else None,
        worded_by=answer.worded_by,
        nearest=[] if cited else describe_hits(stores, answer.ranking, roots, MAX_NEAREST, excerpts=True),
        warnings=answer.warnings,
        incomplete=Incomplete(**answer.gaps._asdict()),
        suggestions=suggestions,
    )


def _citation(statement: Statement, lineage: Lineage | None, roots: dict[int, Root]) -> Citation:
    passage = statement.passage
    return Citation(
        id=passage.id,
        source=source_of(passage, roots),
        title=title_of(passage),
        project=passage.project,
        quote=statement.quote,
        locator_type=passage.locator_type,
        locator=statement.locator,
        source_date=passage.source_date,
        date_is_guess=passage.date_origin == "modified",
        freshness=freshness(passage.source_date),
        outdated=is_outdated(passage.source_date),
        decision=describe_lineage(lineage) if lineage else None,
    )


def _block(block: list[Statement], roots: dict[int, Root]) -> AnswerBlock:
    first = block[0]
    return AnswerBlock(
        kind="code" if first.kind == Kind.CODE else "list" if first.kind == Kind.LIST_ITEM else "text",
        text=block_text(block),
        source=source_of(first.passage, roots),
        locator_type=first.passage.locator_type,
        locator=block_locator(block),
    )
