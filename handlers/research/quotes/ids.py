"""Q001, Q002 and so on. People cite them in drafts, so an id always means the same words of the same paper."""

import hashlib
from collections.abc import Sequence

from ..records.identifiers import folded
from .models import Quote

MEMORY = "quote_ids"


class QuoteIds:
    def __init__(self, known: dict[str, str]) -> None:
        self.known = known
        """By the key of its paper and words, every id that was ever given."""

    def of(self, source_id: str, text: str) -> str | None:
        return self.known.get(_key(source_id, text))

    def assign(self, quotes: Sequence[Quote]) -> None:
        """New ids go in this order. One that a quote brings with it holds, unless another quote has had it."""
        used = set(self.known.values())
        for quote in quotes:
            if quote.quote_id and quote.quote_id not in used and not self.of(quote.source_id, quote.quote_text):
                self.known[_key(quote.source_id, quote.quote_text)] = quote.quote_id
                used.add(quote.quote_id)
        last = max((int(each[1:]) for each in used), default=0)
        for quote in quotes:
            if (key := _key(quote.source_id, quote.quote_text)) not in self.known:
                last += 1
                self.known[key] = f"Q{last:03}"
            quote.quote_id = self.known[key]


def _key(source_id: str, text: str) -> str:
    return f"{source_id}:{hashlib.sha256(folded(text).encode()).hexdigest()[:16]}"
