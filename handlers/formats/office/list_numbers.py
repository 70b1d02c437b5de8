"""The labels of list items. Files store the rules, never the numbers."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from ..common.numerals import spell_number
from ..common.symbol_fonts import to_unicode

MAX_LEVELS = 10
_MAX_LABEL_LENGTH = 100


class Level(NamedTuple):
    form: str = "decimal"
    """By Word's name for it."""
    pattern: str = ""
    """The label, with %1 for the count of the first level, and so on."""
    start: int = 1
    is_legal: bool = False
    """If so, the outer levels' counts are shown in figures too."""
    restarts_after: int = MAX_LEVELS
    """The deepest level, from 1, whose items make this one count afresh."""


class ListCounter:
    def __init__(self) -> None:
        self._counts: dict[int, int] = {}

    def next_label(self, levels: Mapping[int, Level], depth: int, start: int | None = None) -> str:
        """Such as "2.1" or "b)". `depth` counts from 0."""
        counts, own = self._counts, levels.get(depth, Level())
        for outer in range(min(depth, MAX_LEVELS)):  # A level that was skipped has had its first item.
            counts.setdefault(outer, levels.get(outer, Level()).start)
        counts[depth] = counts.get(depth, own.start - 1) + 1 if start is None else start
        for deeper in range(depth + 1, MAX_LEVELS):
            if depth < levels.get(deeper, Level()).restarts_after:
                counts.pop(deeper, None)

        def shown(field: re.Match[str]) -> str:
            level = levels.get(index := int(field[1]) - 1, Level())
            form = "decimal" if own.is_legal and level.form != "decimalZero" else level.form
            return spell_number(counts.get(index, level.start), form)

        return re.sub("%([1-9])", shown, own.pattern[:_MAX_LABEL_LENGTH])


def bullet(font: str, sign: str) -> str:
    """A bullet if it says something, as a check box does; nothing for an ornament."""
    shown = to_unicode(font, sign).strip()
    is_stock_square = sign in ("q", "\uf071")  # One of the bullets that Office offers.
    return shown if shown in ("☐", "☑", "☒", "✗", "✘") and not is_stock_square else ""


def labelled(label: str, text: str) -> str:
    return f"{label} {text}" if label and text.strip() else text
