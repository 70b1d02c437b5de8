"""Take a search string apart into its concepts, and try each on a paper."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from .boolean import OPERATORS, tokens_of

_FIELD_TAG = re.compile(r"\[[^\]]*\]|\b(?:all|ti|abs|TITLE_ABS|TITLE|ABSTRACT):")


class Concept(NamedTuple):
    tokens: list[str]
    is_negated: bool

    @property
    def terms(self) -> list[str]:
        return [token.strip('"') for token in self.tokens if token not in (*OPERATORS, "(", ")")]

    def passes(self, holds: Callable[[str], bool]) -> bool:
        return _value(iter(self.tokens), holds) != self.is_negated


def concepts_of(string: str) -> list[Concept]:
    """The parts that a paper must all pass. It may be in a service's own syntax."""
    tokens = tokens_of(_FIELD_TAG.sub("", string).replace(" ANDNOT ", " NOT "))
    found, depth = [Concept([], False)], 0
    for token in tokens:
        depth += (token == "(") - (token == ")")
        if depth == 0 and token == "OR":
            return [Concept(tokens, False)]
        if depth == 0 and token in ("AND", "NOT"):
            found.append(Concept([], token == "NOT"))
        else:
            found[-1].tokens.append(token)
    return [concept for concept in found if concept.terms]


def _value(tokens: Iterator[str], holds: Callable[[str], bool]) -> bool:
    """From left to right, as PubMed reads it, up to the bracket that closes."""
    value, operator = True, "AND"
    for token in tokens:
        if token == ")":
            break
        if token in OPERATORS:
            operator = token
            continue
        operand = _value(tokens, holds) if token == "(" else holds(token.strip('"'))
        value = (value or operand) if operator == "OR" else value and operand != (operator == "NOT")
    return value
