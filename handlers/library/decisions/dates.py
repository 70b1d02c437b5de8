"""Dates in a record's fields and change log, where day and month may have to be told apart by their company."""

import re
from collections.abc import Iterable
from functools import cached_property

from ...text.dates import find_dates, parse_date
from ...text.document import Document
from .references import LINK

_NUMERIC = re.compile(r"(?<![\w/.-])(\d\d?)([/-])(\d\d?)\2(\d{4}|\d\d)(?![\w/-])")
_HYPHENS = str.maketrans("‐‑_", "-- ")
# Spellings that would be too loose for running text, but are safe where a date is expected.
_RESPELLINGS = (
    (re.compile(r"(?<![\w-])((?:19|20)\d\d),?[ /-]([A-Za-zä]{3,9})\.?[ /-](\d\d?)(?:st|nd|rd|th)?\b"), r"\3 \2 \1"),
    (re.compile(r"\b([A-Z][a-z]{2} \d\d?) \d\d:\d\d(?::\d\d)?(?: [A-Z]{3,4})? (\d{4})\b"), r"\1 \2"),
    (re.compile(r"^(\d{4})[ –](\d\d)[ –](\d\d)\b"), r"\1-\2-\3"),
)


class Calendar:
    def __init__(self, document: Document) -> None:
        self._document = document

    def first(self, text: str) -> str | None:
        text = " ".join(text[:400].translate(_HYPHENS).split())
        for spelling, plainly in _RESPELLINGS:
            text = spelling.sub(plainly, text)
        text = LINK.sub(lambda link: link["short_label"] or link["wiki"] or " ", text)
        for found in find_dates(text):
            return found.iso or self._ambiguous(text[found.start : found.end])
        return parse_date(text) if text[:8].isdigit() else None

    def oldest(self, lines: Iterable[str]) -> str | None:
        return min(filter(None, map(self.first, lines)), default=None)

    @cached_property
    def _orders(self) -> set[str]:
        """Which comes first in those of the document's dates that can only be read one way."""
        pairs = [(int(found[1]), int(found[3])) for found in _NUMERIC.finditer(self._document.text, 0, 200_000)]
        return {"day" if first > 12 else "month" for first, second in pairs if (first > 12) != (second > 12)}

    def _ambiguous(self, spelled: str) -> str | None:
        if not (found := _NUMERIC.match(spelled)):
            return None
        first, sign, second, year = found.groups()
        # The month comes first only in American English, which writes slashes.
        orders = self._orders or ({"day"} if sign == "-" or self._document.language != "en" else set())
        if len(orders) != 1:
            return None
        day, month = (first, second) if "day" in orders else (second, first)
        return parse_date(f"{day:0>2}.{month:0>2}.{year}")
