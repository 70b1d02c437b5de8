"""A passage taken apart into what can be cited alone: its sentences, table rows and pieces of code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...state.index.passages import Passage
from ..sentences import Span, sentence_spans, trimmed
from ..text import RANGES, Kind, Locator, verify_span

_RANGE_KEYS = {*RANGES, *RANGES.values()}
_LINE = re.compile(r"\S(?:.*\S)?")
_WHOLE = (Kind.CODE, Kind.TABLE_ROW, Kind.TABLE_HEADER)


class Statement(NamedTuple):
    """`passage.content[start:end]`."""

    passage: Passage
    start: int
    end: int
    block: int
    """The position, in `passage.blocks`, of the block in which it starts."""

    @property
    def text(self) -> str:
        return self.passage.content[self.start : self.end]

    @property
    def quote(self) -> str:
        """Its text, for citing."""
        if not verify_span(self.passage.content, self.start, self.end, self.text):
            raise ValueError(f"{self.start}:{self.end} is no span of chunk {self.passage.id}")
        return self.text

    @property
    def kind(self) -> str:
        return self.passage.blocks[self.block][2]

    @property
    def locator(self) -> Locator:
        """Its own lines, rows or paragraphs, not those of the whole passage."""
        passage = self.passage
        first_start, _, _, first = passage.blocks[self.block]
        last_start, _, _, last = next(block for block in reversed(passage.blocks) if block[0] < self.end)
        locator = {key: value for key, value in passage.locator.items() if key not in _RANGE_KEYS} | first
        for opening, closing in RANGES.items():
            if opening in first and opening in last:
                locator[closing] = last.get(closing, last[opening])
        if "start_line" in first and "start_line" in last:
            locator["start_line"] += passage.content.count("\n", first_start, self.start)
            locator["end_line"] = last["start_line"] + passage.content.count("\n", last_start, self.end - 1)
        return locator

    def lines(self) -> list["Statement"]:
        content = self.passage.content
        return [
            self._replace(start=line.start(), end=line.end()) for line in _LINE.finditer(content, self.start, self.end)
        ]


def statements(passage: Passage) -> list[Statement]:
    return [
        Statement(passage, *span, number)
        for number, (start, end, kind, _) in enumerate(passage.blocks)
        for span in _spans(passage.content, start, end, kind)
    ]


def _spans(text: str, start: int, end: int, kind: str) -> Iterator[Span]:
    yield from filter(None, [trimmed(text, start, end)]) if kind in _WHOLE else sentence_spans(text, start, end)
