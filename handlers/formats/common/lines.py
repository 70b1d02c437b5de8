"""Blocks that are spans of a text file, located by line."""

from itertools import accumulate
from typing import Any, Self

from ...core.source import Source
from ...text.decoding import decode
from ...text.document import Block, Document, Kind, Locator
from ...text.tables import split_typed_row, unless_evident


class Lines:
    """A text's lines, counted from 0, and the blocks marked in them. Locators count from 1."""

    def __init__(self, text: str, by_heading: bool = False) -> None:
        self.text = text
        self.lines = text.split("\n")
        self.blocks: list[Block] = []
        self.warnings: list[str] = []
        self.heading = ""
        self._by_heading = by_heading
        self._starts = list(accumulate((len(line) + 1 for line in self.lines), initial=0))

    @classmethod
    def read(cls, source: Source, by_heading: bool = False) -> Self:
        text, warnings = decode(source.path.read_bytes())
        page = cls(text, by_heading)
        page.warnings = warnings
        return page

    def document(self, source_type: str, **fields: Any) -> Document:
        return Document(source_type=source_type, text=self.text, blocks=self.blocks, warnings=self.warnings, **fields)

    def mark(self, first: int, stop: int, kind: Kind, level: int = 0, skip: int = 0, length: int = 0) -> None:
        """Make a block of `lines[first:stop]`, without white space around it.

        `skip` leaves out characters at the start, and `length` keeps only so many after them.
        """
        start = self._starts[first] + skip
        end = start + length if length else self._starts[min(stop, len(self.lines))] - 1
        span = self.text[start:end].rstrip()
        blank = len(span) - len(span.lstrip())
        if blank == len(span):
            return
        if kind is Kind.CODE:
            blank = span.rfind("\n", 0, blank) + 1  # Indentation is part of code.
        locator: Locator = {"heading": self.heading} if self._by_heading else {}
        locator["start_line"] = first + 1 + span.count("\n", 0, blank)
        locator["end_line"] = first + 1 + span.count("\n")
        locator_type = "heading" if self._by_heading else "line"
        block = Block(start + blank, start + len(span), kind, locator_type, locator, level)
        self.blocks.append(self._with_cells(block) if kind in (Kind.TABLE_HEADER, Kind.TABLE_ROW) else block)

    def _with_cells(self, row: Block) -> Block:
        text = self.text[row.start : row.end]
        cells = split_typed_row(text)
        if row.kind is Kind.TABLE_HEADER:
            return row._replace(columns=tuple(cells))
        above = self.blocks[-1] if self.blocks else row
        goes_on = all(map(str.strip, self.lines[above.locator["end_line"] : row.locator["start_line"]]))
        return row._replace(columns=above.columns if goes_on else (), cells=unless_evident(text, cells))

    def next_blank(self, first: int) -> int:
        """The first empty line from `first` on, or the number of lines."""
        while first < len(self.lines) and self.lines[first].strip():
            first += 1
        return first
