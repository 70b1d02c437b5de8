"""Answer a question from the library, or decline."""

from typing import Literal

from ...handlers.library.ask.answering import answer_question
from ...handlers.library.ask.blocks import block_locator, block_text
from ...handlers.library.ask.completeness import Incomplete
from ...handlers.library.ask.excerpts import excerpt
from ...handlers.library.ask.freshness import BANDS, is_outdated
from ...handlers.library.ask.quote_spans import CellName
from ...handlers.library.ask.statements import Statement
from ...handlers.library.health.coach import Suggestion, suggest
from ...handlers.llm.endpoint import completer
from ...handlers.text.document import Kind
from ...state.decisions.lookup import Lineage
from ...state.files.roots import Root
from ...state.index.query import parse_question
from .context import Context
from .decisions import PassageDecision
from .search import (
    FilteredRequest,
    Located,
    Searched,
    SearchHit,
    SourceFacts,
    describe_hits,
    facts_of,
    remember,
    searched,
)
from .untracked_files import with_untracked

MAX_NEAREST = 3


class AskRequest(FilteredRequest):
    coach: bool | None = None
    """Whether to add Coach Mode's suggestions. By default as set for the project, or globally."""
    coach_show_anyway: bool = False
    """Add them even where their type is in its cooldown."""


class Citation(Located, SourceFacts):
    id: int
    """The passage's, as in a search's hits."""
    title: str
    quote: str
    cell: CellName | None
    """Where the quote is one cell of a table."""
    freshness: str
    outdated: bool
    decision: PassageDecision | None
    """The one that the quote belongs to."""


class AnswerBlock(Located):
    kind: Literal["list", "code", "text"]
    text: str
    source: str


class AskResult(Searched):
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
    closest: bool
    """Whether the first of `nearest` may well answer, though no sentence of it is sure to."""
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
        answer.incomplete, answer.warnings = with_untracked(
            context, filters.projects, answer.incomplete, answer.warnings
        )
        answer.text = answer.incomplete.not_found()
    citations = [_citation(*pair, roots) for pair in zip(cited, answer.decisions, strict=True)]
    nearest = [] if cited else describe_hits(stores, answer.ranking, roots, MAX_NEAREST, excerpts=True)
    if answer.closest:
        nearest[0].excerpt = excerpt(answer.closest.passage, answer.ranking.matcher, answer.closest)
    suggestions = []
    if request.remember:
        first = (citations[0].id, citations[0].quote, citations[0].cell) if citations else (None, "", None)
        remember(stores, request.query, filters, len(cited), *first)
        suggestions = suggest(stores, citations, filters.projects, request.coach, request.coach_show_anyway)
    return AskResult(
        found=bool(cited),
        answer=answer.text,
        block=_block(answer.block, roots) if answer.block else None,
        citations=citations,
        freshness=max((citation.freshness for citation in citations), key=BANDS.index, default=None),
        worded_by=answer.worded_by,
        nearest=nearest,
        closest=bool(answer.closest),
        warnings=answer.warnings,
        incomplete=answer.incomplete,
        suggestions=suggestions,
        **searched(answer.ranking),
    )


def _citation(statement: Statement, lineage: Lineage | None, roots: dict[int, Root]) -> Citation:
    return Citation(
        **facts_of(statement.passage, roots, locator=statement.locator),
        quote=statement.quote,
        cell=CellName(**statement.label._asdict()) if statement.label else None,
        outdated=is_outdated(statement.passage.source_date),
        decision=PassageDecision.of(lineage) if lineage else None,
    )


def _block(block: list[Statement], roots: dict[int, Root]) -> AnswerBlock:
    kind = "code" if block[0].kind == Kind.CODE else "list" if block[0].kind == Kind.LIST_ITEM else "text"
    facts = facts_of(block[0].passage, roots, locator=block_locator(block))
    return AnswerBlock(**facts, kind=kind, text=block_text(block))
