"""Answer a question from the library, or decline."""

from typing import Literal

from pydantic import Field

from ...handlers.answering.quote_spans import CellName
from ...handlers.answering.statements import Statement, statements
from ...handlers.library.ask.answering import answer_question, retrieve
from ...handlers.library.ask.basis import basis_of
from ...handlers.library.ask.blocks import block_locator, block_text
from ...handlers.library.ask.citing import Sentence
from ...handlers.library.ask.completeness import Incomplete
from ...handlers.library.ask.freshness import BANDS, is_outdated
from ...handlers.library.ask.shown_tables import Table, table_of
from ...handlers.library.health.coach import Advice, Resting, Suggestion, suggest
from ...handlers.llm.endpoint import completer
from ...handlers.text.document import Kind
from ...state.decisions.lookup import Lineage
from ...state.files.roots import Root
from ...state.history.feedback import asking_key
from ...state.history.tasks import TaskStore
from ...state.index.matching import Matcher
from ...state.index.query import parse_question
from .context import Context, Result
from .decisions import Id, PassageDecision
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
    table: Table | None
    """The same in cells, if it is a table."""
    source: str


class AskResult(Searched):
    found: bool
    answer: str
    """Each sentence is followed by the number of its citation, from 1."""
    sentences: list[Sentence]
    """The same in parts, for a program: a source's sentence may hold a "[2]" of its own."""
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
    resting: list[Resting]
    """Those that Coach Mode holds back, since one of their type was shown or dismissed lately."""
    basis: str
    """While `answer_basis` gives the same, the library has nothing new for this question."""


class BasisRequest(FilteredRequest):
    cited: list[Id] = Field(default_factory=list, max_length=100)
    """The `id` of each of the answer's `citations` and `nearest`."""


class Basis(Result):
    basis: str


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
    citations = [_citation(*pair, roots) for pair in zip(cited, answer.decisions, strict=True)]
    nearest = [] if cited else describe_hits(stores, answer.ranking, roots, MAX_NEAREST, True, filters, answer.closest)
    advice = Advice([], [])
    if request.remember:
        first = (citations[0].id, citations[0].quote, citations[0].cell) if citations else (None, "", None)
        remember(stores, request.query, filters, len(cited), *first)
        if stores.settings.history.searches:
            TaskStore(stores.database).set_basis(
                asking_key(request.query, filters.projects), basis_of(stores, answer.ranking)
            )
        advice = suggest(stores, citations, filters.projects, request.coach, request.coach_show_anyway)
    return AskResult(
        found=bool(cited),
        answer=answer.text,
        sentences=answer.sentences,
        block=_block(answer.block, roots, answer.ranking.matcher) if answer.block else None,
        citations=citations,
        freshness=max((citation.freshness for citation in citations), key=BANDS.index, default=None),
        worded_by=answer.worded_by,
        nearest=nearest,
        closest=bool(answer.closest),
        warnings=answer.warnings,
        incomplete=answer.incomplete,
        suggestions=advice.suggestions,
        resting=advice.resting,
        basis=basis_of(stores, answer.ranking, (each.id for each in (*citations, *nearest))),
        **searched(answer.ranking),
    )


def answer_basis(context: Context, request: BasisRequest) -> Basis:
    """What `ask` would now give as its `basis`, at the cost of a search. It is never noted in the history."""
    ranking = retrieve(context.stores, *request.parsed(parse_question)).ranking
    return Basis(basis=basis_of(context.stores, ranking, request.cited))


def _citation(statement: Statement, lineage: Lineage | None, roots: dict[int, Root]) -> Citation:
    return Citation(
        **facts_of(statement.passage, roots, locator=statement.locator),
        quote=statement.quote,
        cell=CellName(**statement.label._asdict()) if statement.label else None,
        outdated=is_outdated(statement.passage.source_date),
        decision=PassageDecision.of(lineage) if lineage else None,
    )


def _block(block: list[Statement], roots: dict[int, Root], matcher: Matcher) -> AnswerBlock:
    kind = "code" if block[0].kind == Kind.CODE else "list" if block[0].kind == Kind.LIST_ITEM else "text"
    facts = facts_of(block[0].passage, roots, locator=block_locator(block))
    parts = [part for each in block for part in statements(each.passage) if each.start <= part.start < each.end]
    rows = [part for part in parts if part.kind == Kind.TABLE_ROW]
    is_table = rows and len(block) == 1 and all(part.kind in (Kind.TABLE_ROW, Kind.TABLE_HEADER) for part in parts)
    return AnswerBlock(**facts, kind=kind, text=block_text(block), table=table_of(rows, matcher) if is_table else None)
