"""Boolean search strings, and each database's way of writing them."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple
from urllib.parse import quote_plus

from ..common.run_config import TimePeriod
from .expansion import MAX_COMPLETIONS, Expander, Truncation

_TOKEN = re.compile(r'["“”„]([^"“”„]*)["“”„]?|([()])|([^\s()"“”„]+)')
OPERATORS = ("AND", "OR", "NOT")
MAX_QUERY_BYTES = 3500
"""In an address. OpenAlex takes about 4 kB in all, and the other services no less."""


class Dialect(NamedTuple):
    term: str = "{}"
    whole: str = "{}"
    negation: str = "NOT"
    years: str = ""
    """Added to a string that is pasted by hand. The services get the years apart from it."""
    truncation: Truncation = "any"
    is_literal: bool = False
    """Whether it finds a word only as it is written, and so no plural for a singular."""


DIALECTS = {
    "plain": Dialect(),
    "openalex": Dialect(truncation="none"),
    "arxiv": Dialect("all:{}", negation="ANDNOT", truncation="none"),
    "pubmed": Dialect("{}[tiab]", truncation="long stems", is_literal=True),
    "europepmc": Dialect("TITLE_ABS:{}", truncation="words", is_literal=True),
    "scopus": Dialect(
        whole="TITLE-ABS-KEY({})", negation="AND NOT", years=" AND PUBYEAR > {before} AND PUBYEAR < {after}"
    ),
    "wos": Dialect(whole="TS=({})", years=" AND PY=({start}-{end})"),
    "ieee": Dialect('"All Metadata":{}'),
    "acm": Dialect("(Title:({0}) OR Abstract:({0}) OR Keyword:({0}))"),
    "ebsco": Dialect("(TI {0} OR AB {0} OR SU {0})", years=" AND DT {start}01-{end}12"),
    "proquest": Dialect(whole="noft({})", years=" AND YR({start}-{end})"),
    "embase": Dialect("{}:ti,ab,kw", years=" AND [{start}-{end}]/py", is_literal=True),
    "cochrane": Dialect(whole="({}):ti,ab,kw"),
}


def boolean_string(groups: Sequence[Sequence[str]]) -> str:
    parts = [terms for group in groups if (terms := list(dict.fromkeys(filter(None, map(_term, group)))))]
    return " AND ".join(terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})" for terms in parts)


def translate(
    string: str, dialect_name: str, period: TimePeriod | None = None, expander: Expander | None = None
) -> str:
    expander = expander or Expander()
    if dialect_name == "words":
        return " ".join(dict.fromkeys(filter(None, map(expander.commonest, main_words(string)))))
    dialect, translated = DIALECTS[dialect_name], ""
    for most in range(MAX_COMPLETIONS, 0, -1):
        translated = _written(tokens_of(string), dialect, expander, most)
        if len(quote_plus(translated)) <= MAX_QUERY_BYTES or "*" not in string:
            break
    if period and (period.start_year or period.end_year) and dialect.years:
        start, end = period.start_year or 1800, period.end_year or date.today().year + 1
        if _has_outer_or(translated) and dialect.whole == "{}":
            translated = f"({translated})"
        return translated + dialect.years.format(start=start, end=end, before=start - 1, after=end + 1)
    return translated


def _written(tokens: list[str], dialect: Dialect, expander: Expander, most: int) -> str:
    parts = []
    for before, token, after in zip(["(", *tokens], tokens, [*tokens[1:], ")"], strict=False):
        if token in OPERATORS or token in "()":
            parts.append(dialect.negation if token == "NOT" else token)
            continue
        forms = expander.forms(token.strip('"'), dialect.truncation, dialect.is_literal, most)
        terms = " OR ".join(dialect.term.format(term) for term in map(_term, forms) if term)
        parts.append(terms if len(forms) == 1 or (before in ("(", "OR") and after in (")", "OR")) else f"({terms})")
    return dialect.whole.format(" ".join(parts).replace("( ", "(").replace(" )", ")"))


def main_words(string: str) -> list[str]:
    """For a service without operators: the first term of each group, and nothing that is negated."""
    words, depth, skipping_to = [], 0, None
    for token in tokens_of(string):
        depth += (token == "(") - (token == ")")
        if token in ("NOT", "OR") and skipping_to is None:
            skipping_to = depth
        elif skipping_to is not None and (depth < skipping_to or (token == "AND" and depth == skipping_to)):
            skipping_to = None
        elif skipping_to is None and token not in OPERATORS and token not in "()":
            words += re.findall(r"[\w*]+", token)
    return list(dict.fromkeys(words))


def _has_outer_or(string: str) -> bool:
    tokens = tokens_of(string)
    return any(token == "OR" and tokens[:at].count("(") == tokens[:at].count(")") for at, token in enumerate(tokens))


def _term(text: str) -> str:
    """Whatever a keyword holds, it stays one term."""
    words = re.sub(r"""["“”„()\[\]{}\\:=]""", " ", text).split()
    if not re.search(r"\w", term := " ".join(words)):
        return ""
    is_word = re.fullmatch(r"\w[\w*]*", term) and term.upper() not in (*OPERATORS, "NEAR", "ANDNOT")
    return term if is_word else f'"{term}"'


def tokens_of(string: str) -> list[str]:
    """With AND wherever two terms stand side by side, and NOT as an operator between two."""
    tokens: list[str] = []
    for phrase, bracket, word in _TOKEN.findall(string):
        if not (token := bracket or (word if word in OPERATORS else _term(phrase or word))):
            continue
        if token == "NOT" and tokens[-1:] == ["AND"]:
            tokens.pop()
        if tokens and tokens[-1] not in (*OPERATORS, "(") and token not in (*OPERATORS, ")"):
            tokens.append("AND")
        tokens.append(token)
    return tokens
