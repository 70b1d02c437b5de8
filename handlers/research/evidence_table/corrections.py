"""The cells that the user has set or cleared. They are kept as words, and so outlast a new reading or a new copy."""

import unicodedata

from pydantic import Field

from ...text.sentences import Span
from ..common.column_heads import column_key
from ..common.models import Model
from ..runs.folder import RunFolder
from ..runs.layout import JsonFile
from ..runs.validation import json_bytes
from .models import PaperText


class Correction(Model):
    quote: str
    """Empty for a cell that was cleared."""
    pdf_page: int | None = None
    """Where to look first, since a paper may say the same twice."""


class Corrections(Model):
    cells: dict[str, dict[str, Correction]] = Field(default_factory=dict)
    """By source id and by column. Those of a column that was removed stay, should it come back."""

    def of(self, source_id: str, head: str) -> Correction | None:
        own = self.cells.get(source_id, {})
        return next((one for name, one in own.items() if column_key(name) == column_key(head)), None)

    def put(self, source_id: str, head: str, correction: Correction | None) -> None:
        others = {
            name: one for name, one in self.cells.pop(source_id, {}).items() if column_key(name) != column_key(head)
        }
        if own := others | ({head: correction} if correction else {}):
            self.cells[source_id] = own


CORRECTIONS = JsonFile("config/table_corrections.json", Corrections)


def corrections_of(run: RunFolder) -> Corrections:
    return (run.load(CORRECTIONS) or Corrections()).model_copy(deep=True)


def keep_corrections(run: RunFolder, corrections: Corrections) -> None:
    run.write(CORRECTIONS.path, json_bytes(corrections))


def find_passage(paper: PaperText, quote: str, page: int | None = None) -> Span | None:
    """Where the paper has these words, outside its references.

    Only letters and digits count, since what is copied from a viewer has its own hyphens, ligatures and line ends.
    """
    if not (wanted := _signs(quote)[0]):
        return None
    for start, end, _ in sorted(paper.citable, key=lambda block: block[2] != page):
        text = paper.text[start:end]
        signs, places = _signs(text)
        at = signs.find(wanted)
        while at >= 0:
            low, high = places[at], places[at + len(wanted) - 1] + 1
            if not _cuts_word(text, low) and not _cuts_word(text, high):
                low, high = _with_punctuation(text, low, high)
                return start + low, start + high
            at = signs.find(wanted, at + 1)
    return None


def _signs(text: str) -> tuple[str, list[int]]:
    folded = ((sign, at) for at, own in enumerate(text) for sign in unicodedata.normalize("NFKD", own).casefold())
    kept = [(sign, at) for sign, at in folded if sign.isalnum()]
    return "".join(sign for sign, _ in kept), [at for _, at in kept]


def _cuts_word(text: str, at: int) -> bool:
    """So "20 nurses" is not found in "120 nurses", nor in "1,020 nurses", and "rose by 1" not in "rose by 1.5"."""
    before, after = text[max(at - 2, 0) : at].rjust(2), text[at : at + 2].ljust(2)
    if before[1].isalnum() and after[0].isalnum():
        return unicodedata.category(after[0]) != "No"  # a raised mark is no part of the word
    return any(
        one.isdecimal() and mark in ".," and two.isdecimal()
        for one, mark, two in (before + after[0], before[1] + after)
    )


def _with_punctuation(text: str, low: int, high: int) -> Span:
    """A sign that touches the words belongs to them: a minus, a bracket, a per cent sign, a full stop."""
    while low and text[low - 1] in '([“„‘"−-+$€£<>≤≥~' and not text[low - 2 : low - 1].isalnum():
        low -= 1
    while high < len(text) and text[high] in ')]”“’"%.?!':
        high += 1
    return low, high
