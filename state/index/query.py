"""What a user types, taken apart into words, phrases and filters. No text is a syntax error."""

import re
from dataclasses import dataclass, field

MAX_TYPED_WORDS = 20
"""With more outside quotation marks, a query is a pasted text, whose quotations and dashes are no operators."""
_QUOTED = r'"(?P<{0}>[^"]+)"'
_PIECE = re.compile(
    rf"(?<!\S)(?P<key>project|path|tag|type|decision):(?:{_QUOTED.format('quoted_value')}|(?P<value>[^\s\"]\S*))"
    # A minus excludes only at the start of a word: not in well-known, -5 or --force.
    rf"|(?<!\S)-(?:{_QUOTED.format('without_phrase')}|(?P<without_word>[^\W\d_]\S*))"
    rf"|(?<!\w){_QUOTED.format('phrase')}(?!\w)"
)


@dataclass
class Filters:
    """Within a list any entry may match, but for tags; between the fields all must."""

    projects: list[str] = field(default_factory=list)
    types: list[str] = field(default_factory=list)
    paths: list[str] = field(default_factory=list)
    tags: list[str] = field(default_factory=list)
    after: str | None = None
    before: str | None = None
    phrases: list[str] = field(default_factory=list)
    without: list[str] = field(default_factory=list)
    decisions: list[str] = field(default_factory=list)
    """Statuses."""


def parse_query(typed: str, filters: Filters) -> str:
    """The words to rank by. The operators among what was typed are added to `filters`."""
    if len(_PIECE.sub(" ", typed).split()) > MAX_TYPED_WORDS:
        return parse_question(typed, filters)

    def take(piece: re.Match[str]) -> str:
        if piece["key"]:
            getattr(filters, piece["key"] + "s").append(piece["quoted_value"] or piece["value"])
        elif piece["phrase"]:
            filters.phrases.append(piece["phrase"])
        else:
            filters.without.append(piece["without_phrase"] or piece["without_word"].rstrip(",;.?!"))
        return piece["phrase"] or ""

    return " ".join(_PIECE.sub(take, typed).split())


def parse_question(typed: str, filters: Filters) -> str:
    """Likewise, but quotation marks and dashes are the question's own: What does the "-v" flag do?"""

    def take(piece: re.Match[str]) -> str:
        if not piece["key"]:
            return piece[0]
        getattr(filters, piece["key"] + "s").append(piece["quoted_value"] or piece["value"].rstrip(",;?!"))
        return ""

    return " ".join(_PIECE.sub(take, typed).split())
