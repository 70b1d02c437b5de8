"""Spell out the forms of a term that a database would not find by itself: truncations, singulars and plurals."""

import re
from collections.abc import Mapping
from functools import cache
from itertools import product
from typing import Literal

from ..common.word_forms import completions, other_numbers

Truncation = Literal["any", "words", "long stems", "none"]
"""Where a database takes `*`: anywhere, outside phrases, after four letters or more, or nowhere."""
MAX_COMPLETIONS = 25
_TRUNCATED = re.compile(r"(\w*\*[\w*]*)")


class Expander:
    def __init__(self, own_words: Mapping[str, int] | None = None) -> None:
        self.problems: dict[str, str] = {}
        """By truncated word, what a database that lacks truncation is not asked for."""
        self._completions = cache(lambda word: completions(word, own_words or {}))

    def forms(self, term: str, truncation: Truncation, is_literal: bool, most: int) -> list[str]:
        """At most `most` for a truncation. A database that `is_literal` finds no plural for a singular."""
        if "*" not in term:
            start, last = re.split(r"(?<![^\W_])(?=[^\W_]*$)", term, maxsplit=1)
            return [term, *(start + form for form in other_numbers(last))] if is_literal else [term]
        if _is_understood(term, truncation):
            return [term]
        parts = _TRUNCATED.split(term)
        each = max(int(most ** (2 / (len(parts) - 1))), 1)
        choices = [self._words(part, is_literal, each) if place % 2 else [part] for place, part in enumerate(parts)]
        return list(dict.fromkeys(" ".join("".join(chosen).split()) for chosen in product(*choices)))

    def commonest(self, term: str) -> str:
        """For a database that takes no alternatives."""
        return _TRUNCATED.sub(lambda found: self._known(found[0])[0], term)

    def _words(self, truncated: str, is_literal: bool, most: int) -> list[str]:
        words = self._known(truncated)
        if not is_literal:
            held = set(words)
            words = [word for word in words if not (word.endswith("s") and word[:-1] in held)]
        if len(words) > most:
            left_out = f"{', '.join(words[most : most + 3])}{' and more' * (len(words) > most + 3)}"
            self.problems[truncated] = f"is searched as its {most} commonest words, without {left_out}"
        return words[:most]

    def _known(self, truncated: str) -> list[str]:
        if not (stem := truncated.replace("*", "")):
            return [stem]
        if not (words := self._completions(truncated)):
            self.problems[truncated] = f"is searched as `{stem}`, since no dictionary and no paper of yours has more"
        return words or [stem]


def _is_understood(term: str, truncation: Truncation) -> bool:
    if truncation == "long stems":
        return all(word.index("*") >= 4 for word in _TRUNCATED.findall(term))
    return truncation == "any" or (truncation == "words" and bool(re.fullmatch(r"\w+\*", term)))
