"""What a whole document strikes out, and the document as it reads without that."""

import re
from bisect import bisect_right
from collections.abc import Sequence
from operator import itemgetter

from .document import Block, Document, Kind
from .notation import Markup, in_force, struck_spans, without_struck
from .sentences import Span, trimmed

_MARKER = re.compile(r"[\W_]*(?:(?:\d{1,3}(?:\.\d+)*|[a-zA-Z]|[ivx]+)[.)] )?[\W_]*(?:\[[xX]\])?[\W_]*")
# In these, a listing's marks can only be the reader's.
_WORD_PROCESSED = ("word", "odt")


def markup_of(document: Document) -> Markup:
    if document.source_type in ("markdown", "notebook") or "reader.markdown" in document.depends_on:
        return "markdown"
    return "org" if document.source_type == "text" and "reader.org" in document.depends_on else ""


def struck_in(document: Document) -> list[Span]:
    """In order, with their marks. Tildes in code strike nothing."""
    text, markup = document.text, markup_of(document)
    spans = struck_spans(text, markup)
    if spans and document.source_type not in _WORD_PROCESSED:
        code = [(block.start, block.end) for block in document.blocks if block.kind is Kind.CODE]
        return struck_spans(without_struck(text, code), markup) if code else spans
    return spans


def within(spans: Sequence[Sequence[int]], start: int, end: int, origin: int = 0) -> list[Span]:
    """The parts of ordered spans that lie in a stretch, which is counted as starting at `origin`."""
    found = []
    for index in range(bisect_right(spans, start, key=itemgetter(1)), len(spans)):
        low, high = spans[index]
        if low >= end:
            break
        found.append((max(low, start) - start + origin, min(high, end) - start + origin))
    return found


def is_void(rest: str) -> bool:
    """Whether no more is left of a text than its punctuation, or the marker of a list's item."""
    return bool(_MARKER.fullmatch(rest[:200] + " "))


def document_in_force(document: Document, spans: Sequence[Span] | None = None) -> Document:
    """Each line is closed up where it stands and filled with spaces, so that it keeps its place and its locator."""
    spans = struck_in(document) if spans is None else spans
    if not spans:
        return document
    parts: list[str] = []
    blocks: list[Block] = []
    done = 0
    for block in document.blocks:
        if not within(spans, block.start, block.end):
            blocks.append(block)
            continue
        text, start = "", block.start
        for line in document.of(block).split("\n"):
            own = within(spans, start, start + len(line))
            rest = in_force(line, own)
            text += ("" if own and is_void(rest) else rest).ljust(len(line)) + "\n"
            start += len(line) + 1
        parts += [document.text[done : block.start], text[:-1]]
        done = block.end
        if kept := trimmed(text, 0, len(text)):
            blocks.append(_narrowed(block, text, kept))
    fields = {
        key: in_force(value, struck_spans(value, markup_of(document))) for key, value in document.front_matter.items()
    }
    text = "".join([*parts, document.text[done:]])
    return document.model_copy(update={"text": text, "blocks": blocks, "front_matter": fields})


def _narrowed(block: Block, text: str, kept: Span) -> Block:
    locator = block.locator
    if "start_line" in locator:
        locator = locator | {"start_line": locator["start_line"] + text.count("\n", 0, kept[0])}
    return block._replace(start=block.start + kept[0], end=block.start + kept[1], locator=locator)
