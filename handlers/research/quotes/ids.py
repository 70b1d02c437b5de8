"""Q001, Q002 and so on. People cite them in drafts, so an id always means the same quote of the same paper."""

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

    def assign(self, quotes: Sequence[Quote]) -> list[tuple[str, str]]:
        """New ids go in this order. Returns those that quotes brought and could not keep, each with its successor."""
        owners = {quote_id: key.rpartition(":")[0] for key, quote_id in self.known.items()}
        taken = {self.of(quote.source_id, quote.quote_text) for quote in quotes}
        edited: dict[str, str] = {}
        for quote in quotes:
            key, brought = _key(quote.source_id, quote.quote_text), quote.quote_id
            if not brought or brought in taken or key in self.known or key in edited:
                continue
            if brought not in owners:
                self.known[key] = brought
            elif quote.seal and owners[brought] == quote.source_id:
                # One of ours, with its words edited. The id stays on record for the words that may yet come back.
                edited[key] = brought
            else:
                continue
            taken.add(brought)
        last, changed = max((int(each[1:]) for each in self.known.values()), default=0), []
        for quote in quotes:
            if (key := _key(quote.source_id, quote.quote_text)) not in self.known and key not in edited:
                last += 1
                self.known[key] = f"Q{last:03}"
            brought, quote.quote_id = quote.quote_id, edited.get(key) or self.known[key]
            if brought not in ("", quote.quote_id):
                changed.append((brought, quote.quote_id))
        return changed


def _key(source_id: str, text: str) -> str:
    return f"{source_id}:{hashlib.sha256(folded(text).encode()).hexdigest()[:16]}"
