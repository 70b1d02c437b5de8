"""Q001, Q002 and so on. People cite them in drafts, so an id always means the same quote of the same paper."""

import hashlib
from collections.abc import Sequence
from functools import cache

from ...formats.common.symbol_fonts import to_unicode
from ..common.identifiers import folded
from .models import Quote

QUOTE_IDS = "quote_ids"
"""The name under which a run remembers them."""


class QuoteIds:
    def __init__(self, known: dict[str, str]) -> None:
        self.known = known
        """By the key of its paper and words, every id that was ever given."""

    def of(self, source_id: str, text: str) -> str | None:
        """A quote keeps its id when a better reading finds that its "m" is the Symbol font's "μ"."""
        return self.known.get(_key(source_id, text)) or self.known.get(_key(source_id, text.translate(_as_coded())))

    def assign(self, quotes: Sequence[Quote]) -> list[tuple[str, str]]:
        """New ids go in this order. Returns those that quotes brought and could not keep, each with its successor."""
        keys = [_key(quote.source_id, quote.quote_text) for quote in quotes]
        for quote, key in zip(quotes, keys, strict=True):
            if former := self.of(quote.source_id, quote.quote_text):
                self.known[key] = former
        owners = {quote_id: key.rpartition(":")[0] for key, quote_id in self.known.items()}
        taken = self._held_by(set(keys))
        for quote, key in zip(quotes, keys, strict=True):
            if not (brought := quote.quote_id) or brought in taken or key in self.known:
                continue
            # With a seal it is one of ours, edited. Its former words keep the id too, as they may yet come back.
            if brought not in owners or (quote.seal and owners[brought] == quote.source_id):
                self.known[key] = brought
                taken.add(brought)
        last, changed = max((int(each[1:]) for each in self.known.values()), default=0), []
        for quote, key in zip(quotes, keys, strict=True):
            if key not in self.known:
                last += 1
                self.known[key] = f"Q{last:03}"
            brought, quote.quote_id = quote.quote_id, self.known[key]
            if brought not in ("", quote.quote_id):
                changed.append((brought, quote.quote_id))
        return changed

    def _held_by(self, keys: set[str]) -> set[str]:
        """The ids of these wordings. Where two of one quote stand side by side, the later one gives its id up."""
        held: set[str] = set()
        for key, quote_id in [(key, quote_id) for key, quote_id in self.known.items() if key in keys]:
            if quote_id in held:
                del self.known[key]
            held.add(quote_id)
        return held


@cache
def _as_coded() -> dict[int, str]:
    return {ord(to_unicode("Symbol", chr(code))): chr(code) for code in (*range(0xA1, 0xFF), *range(0x21, 0x7F))}


def _key(source_id: str, text: str) -> str:
    return f"{source_id}:{hashlib.sha256(folded(text).encode()).hexdigest()[:16]}"
