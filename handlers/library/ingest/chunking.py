"""Cut a document into passages that fit the model's window, at the boundaries that a reader would choose.

A stretch that is too long is cut at its strongest boundary, and among equals at the one whose text has the highest
hash. Filling chunks from the top would move every later cut when one word is added; this way an edit moves only the
cuts near it, so the other chunks keep their vectors.
"""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, pairwise
from typing import Any, NamedTuple

from ....state.index.passages import Chunk, embedded_text
from ...text.document import RANGE_KEYS, Block, Document, Kind, Locator, same_place
from ...text.sentences import Span, sentence_spans, trimmed
from ...text.tables import cells_within, row_text

VERSION = "2"
"""Part of each document's stamp: raise it with any change that alters a document's chunks."""

MAX_TOKENS = 256
"""Even where a model takes more, a longer passage makes a vaguer vector and a vaguer citation."""
MIN_SHARE = 0.35
CHARACTERS_PER_TOKEN = 12
"""A tokenizer may count a very long word as one unknown token, so length is bounded in characters too."""

CountTokens = Callable[[Sequence[str]], list[int]]
_BETWEEN_BLOCKS, _BETWEEN_SENTENCES, _WITHIN_SENTENCE = 2, 1, 0
_UNLIKE_PROSE = (Kind.CODE, Kind.TABLE_ROW, Kind.TABLE_HEADER)


class _Header(NamedTuple):
    """What stands before rows that are cut off from their table's header."""

    text: str
    tokens: int
    place: Locator


@dataclass(slots=True)
class _Piece:
    start: int
    end: int
    tokens: int
    """As counted, but at least one for every `CHARACTERS_PER_TOKEN`."""
    boundary: int
    """How good a place for a cut its start is."""
    block: int
    header: _Header | None


@dataclass
class _Section:
    """Blocks that follow each other in one place under one heading."""

    headings: list[str]
    blocks: list[Block] = field(default_factory=list)
    strays: list[str] = field(default_factory=list)
    """Headings with no text under them, and running heads: no passage, yet to be found by keyword."""


def chunk_document(document: Document, count_tokens: CountTokens, limit: int, adds_up: bool = False) -> list[Chunk]:
    """`adds_up` promises that texts joined by white space have the sum of their tokens, which spares a second count."""
    limit = min(limit, MAX_TOKENS)
    splitters = (_Splitter(document, section, count_tokens, limit, adds_up) for section in _sections(document))
    return [chunk for splitter in splitters for chunk in splitter.cut()]


def _sections(document: Document) -> list[_Section]:
    blocks = document.blocks
    if len(blocks) > 1 and all(block.kind in (Kind.HEADING, Kind.RUNNING_HEAD) for block in blocks):
        blocks = [block._replace(kind=Kind.PARAGRAPH) for block in blocks]  # an outline is its own text
    sections: list[_Section] = []
    path: list[Block] = []
    strays: list[str] = []
    running_heads: set[str] = set()
    previous: Block | None = None
    bare = False  # whether the innermost heading has had no text yet
    for block in blocks:
        if block.kind is Kind.HEADING:
            kept = [heading for heading in path if heading.level < block.level]
            if bare:
                strays += map(document.of, path[len(kept) :])
            path, bare, previous = [*kept, block], True, None
        elif block.kind is Kind.RUNNING_HEAD:
            if (words := re.sub(r"[\d\s]+", " ", document.of(block)).strip()) and words not in running_heads:
                running_heads.add(words)
                strays.append(document.of(block))
            previous = None
        else:
            if previous is None or not same_place(previous, block):
                if block.locator.get("heading") == "":  # what follows a section of the front matter
                    path = []
                names = dict.fromkeys(" ".join(name.split()) for name in (document.title, *map(document.of, path)))
                sections.append(_Section([name for name in names if name], strays=strays))
                strays = []
            sections[-1].blocks.append(block)
            previous, bare = block, False
    if sections:
        sections[-1].strays += [*strays, *(map(document.of, path) if bare else ())]
    return sections


class _Splitter:
    def __init__(self, document: Document, section: _Section, count: CountTokens, limit: int, adds_up: bool) -> None:
        self._document, self._text, self._section = document, document.text, section
        self._count, self._limit, self._adds_up = count, limit, adds_up
        headings = section.headings
        self._headings = "\n".join(headings)
        # The outer headings between the title and the innermost one are the first to go.
        wordings = [" > ".join(headings), " > ".join(headings[:1] + headings[1:][-1:])]
        self._context, self._context_tokens = self._shortened(wordings, limit // 4)
        self._headers = self._headers_by_block()
        self._budget = limit - self._context_tokens - max((one.tokens for one in self._headers.values()), default=0)

    def cut(self) -> list[Chunk]:
        chunks = self._chunks(self._groups(self._pieces()))
        if chunks and self._section.strays:
            chunks[0] = chunks[0]._replace(headings="\n".join([self._headings, *self._section.strays]))
        return chunks

    def _headers_by_block(self) -> dict[int, _Header]:
        """For each row that has one. It may have stood on an earlier page, or above a section of the table."""
        headers: dict[int, _Header] = {}
        header: _Header | None = None
        columns: tuple[str, ...] = ()
        for number, block in enumerate(self._section.blocks):
            if block.kind is Kind.TABLE_HEADER:
                header = _Header(*self._shortened([self._document.of(block)], self._limit // 3), _range(block.locator))
                columns = block.columns
            elif block.kind is Kind.TABLE_ROW and any(block.columns):
                if header is None or block.columns != columns:
                    columns = block.columns
                    header = _Header(*self._shortened([row_text(columns)], self._limit // 3), _range(block.locator))
                headers[number] = header
        return headers

    def _shortened(self, wordings: list[str], most: int) -> tuple[str, int]:
        """The first wording that fits, or else as much of the last as does."""
        text, tokens = "", 0
        for wording in dict.fromkeys(wordings):
            text = wording[: most * CHARACTERS_PER_TOKEN]
            if (tokens := self._count([text])[0]) <= most:
                break
        while tokens > most:
            text = text[: len(text) * most // (tokens + 1)]
            text = text.rpartition(" ")[0] or text
            tokens = self._count([text])[0]
        return text, tokens

    def _pieces(self) -> list[_Piece]:
        blocks = self._section.blocks
        pieces: list[_Piece] = []
        for number, (block, tokens) in enumerate(zip(blocks, self._sizes([b[:2] for b in blocks]), strict=True)):
            before = blocks[number - 1]
            # A list, table or code block stays with the words that lead into it, if it can.
            attached = before.kind is Kind.TABLE_HEADER or self._text[before.end - 1] == ":"
            attached = attached or block.kind is before.kind is Kind.LIST_ITEM
            boundary = _BETWEEN_SENTENCES if attached else _BETWEEN_BLOCKS
            piece = _Piece(block.start, block.end, tokens, boundary, number, self._headers.get(number))
            if tokens <= self._budget:
                pieces.append(piece)
            else:
                first = (_lines, sentence_spans) if block.kind in _UNLIKE_PROSE else (sentence_spans, _lines)
                pieces += self._fitting(piece, (*first, _words, _slices))
        return pieces

    def _fitting(self, piece: _Piece, splitters: Sequence[Callable[[str, int, int], list[Span]]]) -> Iterator[_Piece]:
        if piece.tokens <= self._budget or piece.end - piece.start == 1:
            yield piece
            return
        spans = splitters[0](self._text, piece.start, piece.end)
        inner = _BETWEEN_SENTENCES if len(splitters) == 4 else _WITHIN_SENTENCE
        for position, ((start, end), tokens) in enumerate(zip(spans, self._sizes(spans), strict=True)):
            part = _Piece(start, end, tokens, inner if position else piece.boundary, piece.block, piece.header)
            yield from self._fitting(part, splitters[1:] or splitters)

    def _sizes(self, spans: list[Span]) -> list[int]:
        text, budget = self._text, self._budget
        floors = [(end - start) // CHARACTERS_PER_TOKEN for start, end in spans]
        texts = [text[start:end] if low <= budget else "" for (start, end), low in zip(spans, floors, strict=True)]
        return list(map(max, self._count(texts), floors))

    def _groups(self, pieces: list[_Piece]) -> list[list[_Piece]]:
        offsets = list(accumulate([piece.tokens or 1 for piece in pieces], initial=0))
        if offsets[-1] <= self._budget:
            return [pieces] if pieces else []
        scores = [(p.boundary << 32) + zlib.crc32(self._text[p.start : p.end].encode()) for p in pieces]
        groups, stack = [], [(0, len(pieces))]
        while stack:
            low, high = stack.pop()
            if offsets[high] - offsets[low] <= self._budget or high - low == 1:
                groups.append(pieces[low:high])
            else:
                cut = self._best_cut(offsets, scores, low, high)
                stack += [(cut, high), (low, cut)]
        return groups

    def _best_cut(self, offsets: list[int], scores: list[int], low: int, high: int) -> int:
        least = max(int(self._budget * MIN_SHARE), 1)
        first, last = bisect_left(offsets, offsets[low] + least), bisect_right(offsets, offsets[high] - least)
        if first >= last:  # no cut leaves enough on both sides
            return min(range(low + 1, high), key=lambda cut: abs(2 * offsets[cut] - offsets[low] - offsets[high]))
        highest = max(scores[first:last])
        best = [cut for cut in range(first, last) if scores[cut] == highest]
        return best[len(best) // 2]  # the middle one, or repeated text would take quadratic time

    def _chunks(self, groups: list[list[_Piece]]) -> list[Chunk]:
        chunks: list[Chunk] = []
        for group, tokens in zip(groups, self._totals(groups), strict=True):
            start, end = group[0].start, group[-1].end
            if tokens <= self._limit or end - start == 1:
                chunks.append(self._chunk(group, tokens))
            elif len(group) > 1:
                chunks += self._chunks([group[: len(group) // 2], group[len(group) // 2 :]])
            else:
                halves = _halves(self._text, start, end)
                chunks += self._chunks([[replace(group[0], start=low, end=high, tokens=0)] for low, high in halves])
        return chunks

    def _totals(self, groups: list[list[_Piece]]) -> list[int]:
        """The size of each chunk as the model will see it, counted again where its pieces' may not add up to it."""
        sums = [self._sum(group) if self._adds_up else None for group in groups]
        unsure = [self._content(group) for group, total in zip(groups, sums, strict=True) if total is None]
        counts = iter(self._count([embedded_text(self._context, content) for content in unsure]) if unsure else ())
        return [next(counts) if total is None else total for total in sums]

    def _sum(self, group: list[_Piece]) -> int | None:
        header = group[0].header
        total = self._context_tokens + (header.tokens if header else 0)
        for piece in group:
            if piece.tokens <= (piece.end - piece.start) // CHARACTERS_PER_TOKEN:
                return None  # it was sized by its length
            total += piece.tokens
        for before, after in pairwise(group):
            if not (gap := self._text[before.end : after.start]) or gap.strip(" \n"):
                return None
        return total

    def _content(self, group: list[_Piece]) -> str:
        """Rows that are cut off from their table's header have it repeated."""
        text, header = self._text[group[0].start : group[-1].end], group[0].header
        return f"{header.text}\n{text}" if header else text

    def _chunk(self, group: list[_Piece], tokens: int) -> Chunk:
        start, end, header = group[0].start, group[-1].end, group[0].header
        content = self._content(group)
        lead = len(content) - (end - start)
        blocks = [(0, lead - 1, str(Kind.TABLE_HEADER), header.place)] if header else []
        columns: tuple[str, ...] = ()
        for block in self._section.blocks[group[0].block : group[-1].block + 1]:
            low, high = max(block.start, start), min(block.end, end)
            is_whole = (low, high) == block[:2]
            own: dict[str, Any] = _range(block.locator if is_whole else self._document.locate(low, high)[1])
            if block.kind is Kind.TABLE_ROW:  # as `tables.stored_cells` reads it
                if block.columns != columns:
                    own = own | {"columns": (columns := block.columns)}
                if cells := block.cells if is_whole else cells_within(self._document, block, low, high):
                    own = own | {"cells": cells}
            blocks.append((low - start + lead, high - start + lead, str(block.kind), own))
        locator_type, locator = self._document.locate(start, end)
        return Chunk(content, self._context, self._headings, start, end, locator_type, locator, blocks, tokens)


def _range(locator: Locator) -> Locator:
    if RANGE_KEYS.issuperset(locator):
        return locator
    return {key: value for key, value in locator.items() if key in RANGE_KEYS}


def _matches(pattern: str) -> Callable[[str, int, int], list[Span]]:
    finditer = re.compile(pattern).finditer
    return lambda text, start, end: [
        span for match in finditer(text, start, end) if (span := trimmed(text, *match.span()))
    ]


_lines = _matches(r"[^\n]+")
_words = _matches(r"(?:\S+\s*){1,8}")  # a few at a time, so that a huge line without stops makes fewer pieces


def _slices(text: str, start: int, end: int) -> list[Span]:
    """The last resort, for text without spaces."""
    if end - start < 400:
        return _halves(text, start, end)
    return [span for low in range(start, end, 100) if (span := trimmed(text, low, min(low + 100, end)))]


def _halves(text: str, start: int, end: int) -> list[Span]:
    middle = (start + end) // 2
    middle = space if (space := text.rfind(" ", start + 1, middle + 1)) > 0 else middle
    return [span for span in (trimmed(text, start, middle), trimmed(text, middle, end)) if span]
