"""Say that an answer or a passage is the right one, or wrong."""

from typing import Any, Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...handlers.answering.quote_spans import CellName, quote_span
from ...handlers.library.feedback.golden_set import golden_entries
from ...handlers.library.feedback.marks import Feedback, feedback_of, sentence_at
from ...state.history.feedback import FeedbackStore, asking_key
from ...state.stores import Stores
from .context import Context, Request, Result
from .decisions import Id, Names
from .search import MAX_QUERY_CHARACTERS, Text, named_projects
from .sources import Quote, no_passage


class FeedbackListRequest(Request):
    query: Text = ""
    """The question, as it was asked."""
    project: Names = Field(default_factory=list)
    """Those that it was asked in."""


class FeedbackRequest(FeedbackListRequest):
    query: Text = Field(default="", max_length=MAX_QUERY_CHARACTERS)
    """The question, as it was asked."""
    verdict: Literal["right", "wrong", "none"]
    """`none` takes back what was said."""
    id: Id | None = None
    """The `id` of a citation or a hit."""
    quote: Quote = ""
    """The words in it that are meant, such as a citation's `quote`. By default its first sentence."""
    cell: CellName | None = None
    """A citation's `cell`."""
    start: int = Field(0, ge=0)
    """Instead of `quote`, where the words begin in the passage's `content`."""
    mark: Id | None = None
    """Instead of all these, a listed mark to take back."""


class FeedbackList(Result):
    items: list[Feedback]
    """The oldest first."""
    golden: list[dict[str, Any]]
    """The same as the lines of a golden set."""


def feedback(context: Context, request: FeedbackRequest) -> FeedbackList:
    """Say that a citation or a hit answers a question, or is wrong, or take that back. Returns all said of it."""
    stores, store = context.stores, FeedbackStore(context.stores.database)
    if request.mark is not None and request.verdict == "none":
        if not (asking := store.remove(request.mark)):
            hint = "`dropdesk feedback` lists the marks."
            raise DropdeskError(f"There is no mark {request.mark}.", hint, error_type=ErrorType.NOT_FOUND)
        return _listed(stores, asking)
    if request.id is None or not request.query.strip():
        hint = "Give the question, and the `id` of one of its citations or hits."
        raise DropdeskError("`query` and `id` are needed.", hint, error_type=ErrorType.REQUEST)
    with stores.database.transaction():
        if not (passage := stores.passages.get([request.id]).get(request.id)):
            raise no_passage(request.id)
        span = quote_span(passage, request.quote, request.cell)
        if request.quote.strip() and not span:
            hint = "Give a citation's `quote` as it is, or none."
            raise DropdeskError(f"Passage {request.id} does not hold that quote.", hint, error_type=ErrorType.REQUEST)
        sentence = sentence_at(passage, span[0] if span else request.start)
        verdict = None if request.verdict == "none" else request.verdict
        store.put(request.query.strip(), _projects(request), passage.id, sentence, verdict)
    return _listed(stores, asking_key(request.query, _projects(request)))


def feedback_list(context: Context, request: FeedbackListRequest) -> FeedbackList:
    """What has been said of the answers to one question or, without `query`, to all."""
    return _listed(context.stores, asking_key(request.query, _projects(request)) if request.query.strip() else None)


def _projects(request: FeedbackListRequest) -> list[str]:
    return named_projects(request.query, request.project)


def _listed(stores: Stores, asking: str | None) -> FeedbackList:
    with stores.database.snapshot():
        items = feedback_of(stores, asking)
    return FeedbackList(items=items, golden=golden_entries(items, stores.paths.root))
