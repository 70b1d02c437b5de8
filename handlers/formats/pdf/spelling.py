"""A page's text while it is respelled to say what the page shows by position or by a line.

Every character keeps its index, which is all that PDFium knows it by.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby

from ...text import notation

GONE = "\0"
SHIFTED = "\x02"
"""Stands in `Spelling.text` for a character off the baseline, which says nothing of its line's height or type."""
BLANK = " \t\xa0\r\n" + GONE


@dataclass(slots=True)
class Stretch:
    """Characters that follow each other on one baseline."""

    start: int
    end: int
    left: float
    right: float
    base: float
    size: float


class Spelling:
    def __init__(self, text: str) -> None:
        self._text = text
        self._is_stale = False
        self.edits: list[int] = []
        """An index within each change."""
        self.struck: set[int] = set()

    @property
    def text(self) -> str:
        """For finding lines and gaps. What it reads as comes from `spelled`."""
        if self._is_stale:
            self._text, self._is_stale = "".join(self._layout), False
        return self._text

    def plain(self, start: int, end: int) -> str:
        return "".join(self.signs[start:end]) if self.edits else self._text[start:end]

    def spelled(self, start: int, end: int) -> str:
        if not self.edits:
            return self._text[start:end]
        if not self.struck or self.struck.isdisjoint(range(start, end)):
            return self.plain(start, end)
        styles = groupby(range(start, end), self.struck.__contains__)
        return notation.spell(notation.Run(self._joined(same), "", is_struck) for is_struck, same in styles)

    def inner(self, start: int, end: int) -> str:
        """As a part of something that `fold` will replace. That is struck as a whole, or has its own marks."""
        if not self.struck or self.struck.issuperset(range(start, end)):
            return self.plain(start, end)
        text = self.spelled(start, end)
        self.struck.difference_update(range(start, end))
        return text

    def replace(self, index: int, sign: str) -> None:
        self.signs[index] = sign
        self._layout[index] = sign[0]
        self._note(index)

    def fold(self, start: int, end: int, text: str) -> None:
        """Puts a text in place of characters that stand off the baseline. No line or cell can end among them."""
        self.signs[start:end] = [text, *[""] * (end - start - 1)]
        self._layout[start:end] = [GONE if sign in BLANK else SHIFTED for sign in self._layout[start:end]]
        self._note(start)

    def erase(self, start: int, end: int) -> None:
        self.signs[start:end], self._layout[start:end] = [""] * (end - start), [GONE] * (end - start)
        self._note(start)

    def link(self, one: Stretch, other: Stretch, is_spaced: bool) -> None:
        """Puts two neighbours on one line. PDFium makes up spaces and line breaks wherever the baseline jumps."""
        start, end = one.end, other.start
        if start > end or "".join(self._layout[start:end]).strip(BLANK):
            return
        self.erase(start, end)
        if is_spaced and start < end:
            self.signs[start] = self._layout[start] = " "
        elif is_spaced:
            self.signs[start - 1] += " "
        self._note(start - 1)

    def strike(self, indices: Sequence[int]) -> None:
        self.struck.update(indices)
        for index in indices:
            # The space between two struck words is struck too.
            for step in (1, -1):
                beyond = index + step
                while 0 <= beyond < len(self.signs) and self._layout[beyond] in BLANK:
                    beyond += step
                if beyond in self.struck:
                    self.struck.update(range(index, beyond, step))
            self.edits.append(index)

    @cached_property
    def signs(self) -> list[str]:
        """What each character reads as."""
        return list(self._text)

    @cached_property
    def _layout(self) -> list[str]:
        return list(self._text)

    def _joined(self, indices: Iterable[int]) -> str:
        return "".join([self.signs[index] for index in indices])

    def _note(self, index: int) -> None:
        self.edits.append(index)
        self._is_stale = True
