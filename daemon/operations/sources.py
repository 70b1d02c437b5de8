"""Show the source of a citation: the text around it, or its page as a picture."""

import base64
import os
from collections.abc import Callable
from typing import Annotated, Any, Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...handlers.answering.quote_spans import CellName, quote_span, span_in
from ...handlers.formats.readers import named_type
from ...handlers.formats.rendering.request import PageRequest
from ...handlers.library.ask.freshness import current_passages
from ...handlers.library.ask.relocating import Cited, Found, elsewhere, holds, in_file
from ...state.files.file_table import File
from ...state.index.keywords import KeywordIndex
from ...state.index.matching import Matcher
from ...state.index.passages import Passage
from ...state.index.query import Filters, parse_query
from ...state.stores import Stores
from ..workers.page_renderer import PageRenderer
from .context import Context, Request, Result
from .decisions import Id
from .search import Located, SourceFacts, Text, facts_of

MAX_REACH = 50
MAX_QUOTE_CHARACTERS = 5000
_NOT_READ_AGAIN = "The file has changed, and has not been read again. This is its text as it was."
_RENDERER = PageRenderer()

Quote = Annotated[Text, Field(max_length=MAX_QUOTE_CHARACTERS)]
Page = Annotated[int, Field(ge=1, le=10**6)]


class PassageRequest(Request):
    id: Id | None = None
    """The `id` of a hit or a citation, or a decision's `chunk_id`."""
    source: str | None = None
    """A document's path, for when there is no `id` or the document has been read again since."""
    quote: Quote = ""
    """Words to find in it."""
    cell: CellName | None = None
    """A citation's `cell`, which tells its quote from the same words elsewhere in the table."""
    page: Page | None = None
    """With `source`, the page on which to look."""
    locator: dict[str, Any] | None = None
    """A citation's `locator`. In a file that has been edited since, it tells equal sentences apart."""
    before: int = Field(2, ge=0, le=MAX_REACH)
    """How many passages to give before it."""
    after: int = Field(2, ge=0, le=MAX_REACH)
    """How many to give after it."""
    query: Quote = ""
    """Words to mark, in any of their forms."""
    layout: bool = False
    """Give each passage its `blocks`."""


class NearPassage(Located):
    id: int
    headings: str
    content: str
    marks: list[list[int]]
    """Start and end, in characters of `content`, of each word of `query`."""
    struck: list[tuple[int, int]]
    """Likewise of what is struck out."""
    blocks: list[tuple[int, int, str]] | None
    """Start, end and kind of each paragraph, list item, table row or piece of code."""


class Surroundings(SourceFacts):
    id: int
    """The passage that was asked for."""
    title: str
    source_type: str
    has_pictures: bool
    """Whether `page_picture` can draw its pages."""
    quote_span: list[int] | None
    """Where `quote` stands in that passage's `content`."""
    similar_span: list[int] | None
    """Where the file has been edited and has lost `quote`, what is most like it."""
    notice: str | None
    """What has become of the source, if it is not as it was cited."""
    passages: list[NearPassage]
    more_before: bool
    more_after: bool


class PictureRequest(Request):
    source: str
    """The path of a tracked PDF or scan."""
    page: Page = 1
    """The physical page, from 1."""
    passage: Quote = ""
    """A text to find on the page."""
    quote: Quote = ""
    """Another, such as one sentence of the first."""
    width: int = Field(1400, ge=100, le=2400)
    """In pixels."""
    ocr: bool = False
    """Find the texts by OCR, which takes some seconds."""


class Picture(Result):
    media_type: Literal["image/jpeg"] = "image/jpeg"
    base64: str
    width: int
    height: int
    page: int
    pages: int
    passage: list[list[float]]
    """Left, top, right and bottom of each of its lines, in shares of the picture."""
    quote: list[list[float]]
    ocr_may_help: bool
    """Neither text is in the page's text layer, and OCR is to be had."""


def passage(context: Context, request: PassageRequest) -> Surroundings:
    """The text around a hit or a citation."""
    stores = context.stores
    with stores.database.snapshot():
        place, notice = _find(stores, request)
        found, span = place.passage, list(place.span) if place.span else None
        reach = max(request.before, request.after) + 1
        near = stores.passages.around(found, reach)
        first, last = found.chunk_index - request.before, found.chunk_index + request.after
        words = parse_query(request.query, Filters())
        matcher = Matcher(KeywordIndex(stores.database), words, stores.passages.languages()) if words else None
        facts = facts_of(found, stores.roots.all())
    return Surroundings(
        **facts,
        has_pictures=found.locator_type == "page" and _picture_kind(found.source_type, found.path) is not None,
        quote_span=span if holds(place, request.quote) else None,
        similar_span=None if holds(place, request.quote) else span,
        notice=notice,
        passages=[_near(each, matcher, request.layout) for each in near if first <= each.chunk_index <= last],
        more_before=near[0].chunk_index < first,
        more_after=near[-1].chunk_index > last,
    )


def page_picture(context: Context, request: PictureRequest) -> Picture:
    """A page of a PDF or a scan as a picture, with the places where a passage and a quote stand on it."""
    stores = context.stores
    file = _tracked(stores, request.source, readable_file)
    read_as = stores.database.value("SELECT source_type FROM documents WHERE file_id = ?", (file.id,))
    if not (kind := _picture_kind(read_as, file.path)):
        message = f"{valid_name(request.source)} is neither a PDF nor a scan."
        raise DropdeskError(message, "`passage` gives its text.", error_type=ErrorType.UNSUPPORTED)
    wanted = PageRequest(kind == "pdf", request.page, request.width, request.passage, request.quote, request.ocr)
    drawn = _RENDERER.draw(stores.roots.get(file.root_id).path / file.path, wanted, stores.settings)
    _tracked(stores, request.source, readable_file)  # the drawing may have waited long for its turn
    return Picture(**drawn._asdict(), base64=base64.b64encode(drawn.jpeg).decode(), page=request.page)


def tracked_file(stores: Stores, name: str) -> File | None:
    """By its path as results give it, or from the desk. The disk is not asked, so no link or `..` leads elsewhere."""
    path = stores.paths.root / name
    for root in stores.roots.all().values():
        if path.is_relative_to(root.path) and (file := stores.files.at(root.id, str(path.relative_to(root.path)))):
            return file
    return None


def readable_file(stores: Stores, name: str) -> File | None:
    """A tracked file that is about to be opened. A link may have taken its place since the last scan."""
    from ..watch.tree import Tree  # which loads every handler

    roots = stores.roots.all()
    if not (file := tracked_file(stores, name)) or file.root_id not in roots:
        return None
    return file if Tree(roots[file.root_id], roots.values(), stores.paths, stores.settings).place(file.path) else None


def _tracked(stores: Stores, name: str, find: Callable[[Stores, str], File | None] = tracked_file) -> File:
    if not (file := find(stores, name)):
        message = f"{valid_name(name[:500])} is not a file that this desk tracks."
        raise DropdeskError(message, "It may have been moved or removed. Search again.", error_type=ErrorType.NOT_FOUND)
    return file


def _picture_kind(source_type: str | None, path: str) -> str | None:
    """By what it was read as. A repository's files, postings and CVs have no such type, so they go by their names."""
    if source_type not in (None, "git"):
        return source_type if source_type in ("pdf", "image") else None
    return named if (named := named_type(path)) in ("pdf", "image") else None


def _find(stores: Stores, request: PassageRequest) -> tuple[Found, str | None]:
    """With a notice, if it is no longer as it was cited."""
    if request.id is None and not request.source:
        hint = "Give the `id` of a hit or citation."
        raise DropdeskError("`id` or `source` is needed.", hint, error_type=ErrorType.REQUEST)
    if request.id is not None and (same := stores.passages.get([request.id]).get(request.id)):
        notice = None if current_passages(stores, [same.id]) else _NOT_READ_AGAIN
        return Found(same, quote_span(same, request.quote, request.cell)), notice
    if not request.source:
        raise no_passage(request.id)
    if request.id is not None and request.quote.strip():
        return _find_again(stores, request, request.source)
    if not (chunk_id := _search_file(stores, _tracked(stores, request.source), request.quote, request.page)):
        raise _no_text(request.source)
    first = stores.passages.get([chunk_id])[chunk_id]
    return Found(first, quote_span(first, request.quote, request.cell)), None


def _find_again(stores: Stores, request: PassageRequest, source: str) -> tuple[Found, str | None]:
    cited = Cited(request.quote, request.cell, request.locator or {"page": request.page})
    name = valid_name(os.path.basename(source)[:255])
    if not (file := tracked_file(stores, source)):
        if (found := elsewhere(stores, source, cited)) and holds(found, request.quote):
            return found, f"{name} is no longer where it was. The cited words are in this file."
        message = f"{name} has been removed or moved away, and no other document has the cited words."
        raise DropdeskError(message, "Search again.", error_type=ErrorType.NOT_FOUND)
    if not (found := in_file(stores, file.id, cited)):
        raise _no_text(source)
    if holds(found, request.quote):
        return found, None
    instead = "What is most like them is marked." if found.span else "This is where they stood."
    return found, f"The file has been edited, and no longer has the cited words. {instead}"


def _no_text(source: str) -> DropdeskError:
    message = f"{valid_name(source)} has no text in the library."
    return DropdeskError(
        message, "It may have failed, or be a posting, CV or question.", error_type=ErrorType.NOT_FOUND
    )


def no_passage(passage_id: int | None) -> DropdeskError:
    hint = "Its document may have been changed or removed. Search again."
    return DropdeskError(f"There is no passage {passage_id}.", hint, error_type=ErrorType.NOT_FOUND)


def _search_file(stores: Stores, file: File, quote: str, page: int | None) -> int | None:
    """The first chunk that holds the quote, or else the first of the page, or of the file."""
    rows = stores.database.connection.execute(
        "SELECT chunks.id, content FROM documents CROSS JOIN chunks ON document_id = documents.id WHERE file_id = ? "
        "ORDER BY coalesce(json_extract(locator_value, '$.page') >= ?, 0) DESC, chunk_index",
        (file.id, page),
    )
    first = None
    for chunk_id, content in rows:
        first = first or chunk_id
        if not quote.strip() or span_in(quote, content):
            return chunk_id
    return first


def _near(each: Passage, matcher: Matcher | None, layout: bool) -> NearPassage:
    blocks = [block[:3] for block in each.blocks] if layout else None
    marks = matcher.marks(each.content, each.language) if matcher else []
    return NearPassage.model_validate(vars(each) | {"headings": each.context, "blocks": blocks, "marks": marks})
