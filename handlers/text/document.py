"""Text and span: a document is one text with blocks, and whatever is cited is a stretch of that text."""

import re
from array import array
from bisect import bisect_left, bisect_right
from enum import StrEnum
from functools import cached_property
from operator import attrgetter
from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field, SkipValidation

Locator = dict[str, Any]

# The keys that vary from block to block within one page, sheet or section, each with the key that closes its range.
RANGES = {"start_line": "end_line", "start_row": "end_row", "paragraph_index": "end_paragraph_index"}
RANGE_KEYS = {*RANGES, *RANGES.values()}
_START = attrgetter("start")


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list_item"
    TABLE_HEADER = "table_header"
    TABLE_ROW = "table_row"
    CODE = "code"
    CAPTION = "caption"
    REFERENCE = "reference"
    RUNNING_HEAD = "running_head"


class Block(NamedTuple):
    """`text[start:end]`. Where the locator has a `start_line`, the block keeps the line breaks of the file."""

    start: int
    end: int
    kind: Kind
    locator_type: str
    locator: Locator
    level: int = 0
    """A heading's depth, from 1."""
    columns: tuple[str, ...] = ()
    """For a table's row, the heading of each of its cells. The rows of a table share one tuple."""
    cells: tuple[str, ...] = ()
    """A row's cells, only where its text does not split into them. Ask `tables.cells_of` for them."""


class Document(BaseModel):
    """What a reader saw in a file. Blocks are in order, not empty, and do not overlap."""

    source_type: str
    text: str
    blocks: SkipValidation[list[Block]]
    title: str = ""
    language: str = ""
    source_date: str | None = None
    date_origin: Literal["front_matter", "stated", "metadata", "name", "modified"] | None = None
    """Where the date comes from. `modified`, the file's modification time, is a guess."""
    metadata_date: str | None = None
    """The date in the file's properties, where the text states none."""
    tags: list[str] = Field(default_factory=list)
    front_matter: dict[str, str] = Field(default_factory=dict)
    body_start: int = 0
    """Blocks before it spell out the front matter."""
    warnings: list[str] = Field(default_factory=list)
    depends_on: set[str] = Field(default_factory=set)
    """The factors of the stamp: what could make the same bytes read differently."""

    def of(self, block: Block) -> str:
        return self.text[block.start : block.end]

    def body(self) -> "Document":
        """For what takes the front matter from `front_matter`. Offsets stay as they are."""
        if not self.body_start:
            return self
        text = "\n" * self.body_start + self.text[self.body_start :]
        return self.model_copy(update={"text": text, "blocks": [b for b in self.blocks if b.start >= self.body_start]})

    def block_at(self, offset: int) -> Block:
        return self.blocks[max(bisect_right(self.blocks, offset, key=_START) - 1, 0)]

    def locate(self, start: int, end: int) -> tuple[str, Locator]:
        """Where a span lies, as narrowly as its blocks allow."""
        first, last = self.block_at(start), self.block_at(end - 1)
        locator = dict(first.locator)
        for opening, closing in RANGES.items():
            if opening in locator and opening in last.locator:
                locator[closing] = last.locator.get(closing, last.locator[opening])
        if "start_line" in locator and "start_line" in last.locator:
            locator["start_line"] += self._breaks_between(first.start, start)
            locator["end_line"] = last.locator["start_line"] + self._breaks_between(last.start, end - 1)
        return first.locator_type, locator

    def _breaks_between(self, start: int, end: int) -> int:
        # Counting from the start of a huge block, for each of its spans, would take quadratic time.
        if end - start < 10_000:
            return self.text.count("\n", start, end)
        return bisect_left(self._breaks, end) - bisect_left(self._breaks, start)

    @cached_property
    def _breaks(self) -> "array[int]":
        return array("q", (match.start() for match in re.finditer("\n", self.text)))


def same_place(one: Block, other: Block) -> bool:
    """Whether two blocks share a page, sheet or section, so that one locator can cite both."""
    if one.locator is other.locator:
        return True
    if RANGE_KEYS.issuperset(one.locator) and RANGE_KEYS.issuperset(other.locator):
        return one.locator_type == other.locator_type
    keys = (one.locator.keys() | other.locator.keys()) - RANGE_KEYS
    return one.locator_type == other.locator_type and all(one.locator.get(k) == other.locator.get(k) for k in keys)


def verify_span(text: str, start: int, end: int, quote: str) -> bool:
    """Whether `quote` is what stands in that span, white space apart. Whatever is cited passes through here."""
    words = quote.split()
    return bool(words) and 0 <= start < end <= len(text) and text[start:end].split() == words


class TextBuilder:
    """Gathers a document's text block by block, for formats whose bytes are not the text itself."""

    def __init__(self) -> None:
        self.blocks: list[Block] = []
        self._parts: list[str] = []
        self._length = 0

    def add(
        self,
        text: str,
        kind: Kind,
        locator_type: str,
        locator: Locator,
        level: int = 0,
        columns: tuple[str, ...] = (),
        cells: tuple[str, ...] = (),
    ) -> None:
        text = text.strip("\n").rstrip() if kind is Kind.CODE else text.strip()
        if not text:
            return
        if self.blocks:
            continues = kind in (Kind.TABLE_ROW, Kind.LIST_ITEM) and self.blocks[-1].kind in (kind, Kind.TABLE_HEADER)
            self._append("\n" if continues else "\n\n")
        end = self._length + len(text)
        self.blocks.append(Block(self._length, end, kind, locator_type, locator, level, columns, cells))
        self._append(text)

    def document(self, source_type: str, **fields: Any) -> Document:
        return Document(source_type=source_type, text="".join(self._parts), blocks=self.blocks, **fields)

    def _append(self, text: str) -> None:
        self._parts.append(text)
        self._length += len(text)
