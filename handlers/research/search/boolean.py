"""Boolean search strings, and each database's way of writing them."""

import re
from collections.abc import Sequence
from datetime import date
from typing import NamedTuple

from ..common.run_config import TimePeriod

_TOKEN = re.compile(r'["“”„]([^"“”„]*)["“”„]?|([()])|([^\s()"“”„]+)')
_OPERATORS = ("AND", "OR", "NOT")


class Dialect(NamedTuple):
    term: str = "{}"
    whole: str = "{}"
    negation: str = "NOT"
    years: str = ""
    """Added to a string that is pasted by hand. The services get the years apart from it."""
    wildcards: bool = True


DIALECTS = {
    "plain": Dialect(),
    "openalex": Dialect(wildcards=False),
    "arxiv": Dialect("all:{}", negation="ANDNOT", wildcards=False),
    "pubmed": Dialect("{}[tiab]"),
    "europepmc": Dialect("TITLE_ABS:{}"),
    "scopus": Dialect(
        whole="TITLE-ABS-KEY({})", negation="AND NOT", years=" AND PUBYEAR > {before} AND PUBYEAR < {after}"
    ),
    "wos": Dialect(whole="TS=({})", years=" AND PY=({start}-{end})"),
    "ieee": Dialect('"All Metadata":{}'),
    "acm": Dialect("(Title:({0}) OR Abstract:({0}) OR Keyword:({0}))"),
    "ebsco": Dialect("(TI {0} OR AB {0} OR SU {0})", years=" AND DT {start}01-{end}12"),
    "proquest": Dialect(whole="noft({})", years=" AND YR({start}-{end})"),
    "embase": Dialect("{}:ti,ab,kw", years=" AND [{start}-{end}]/py"),
    "cochrane": Dialect(whole="({}):ti,ab,kw"),
}


def boolean_string(groups: Sequence[Sequence[str]]) -> str:
    parts = [terms for group in groups if (terms := list(dict.fromkeys(filter(None, map(_term, group)))))]
    return " AND ".join(terms[0] if len(terms) == 1 else f"({' OR '.join(terms)})" for terms in parts)


def translate(string: str, dialect_name: str, period: TimePeriod | None = None) -> str:
    if dialect_name == "words":
        return " ".join(main_words(string))
    dialect, parts = DIALECTS[dialect_name], []
    for token in _tokens(string):
        if token in _OPERATORS or token in "()":
            parts.append(dialect.negation if token == "NOT" else token)
        else:
            parts.append(dialect.term.format(token if dialect.wildcards else token.replace("*", "")))
    translated = dialect.whole.format(" ".join(parts).replace("( ", "(").replace(" )", ")"))
    if period and (period.start_year or period.end_year) and dialect.years:
        start, end = period.start_year or 1800, period.end_year or date.today().year + 1
        if _has_outer_or(string) and dialect.whole == "{}":
            translated = f"({translated})"
        return translated + dialect.years.format(start=start, end=end, before=start - 1, after=end + 1)
    return translated


def main_words(string: str) -> list[str]:
    """For a service without operators: the first term of each group, and nothing that is negated."""
    words, depth, skipping_to = [], 0, None
    for token in _tokens(string):
        depth += (token == "(") - (token == ")")
        if token in ("NOT", "OR") and skipping_to is None:
            skipping_to = depth
        elif skipping_to is not None and (depth < skipping_to or (token == "AND" and depth == skipping_to)):
            skipping_to = None
        elif skipping_to is None and token not in _OPERATORS and token not in "()":
            words += re.findall(r"\w+", token)
    return list(dict.fromkeys(words))


def _has_outer_or(string: str) -> bool:
    tokens = _tokens(string)
    return any(token == "OR" and tokens[:at].count("(") == tokens[:at].count(")") for at, token in enumerate(tokens))


def _term(text: str) -> str:
    """Whatever a keyword holds, it stays one term."""
    words = re.sub(r"""["“”„()\[\]{}\\:=]""", " ", text).split()
    if not re.search(r"\w", term := " ".join(words)):
        return ""
    is_word = re.fullmatch(r"\w+\*?", term) and term.upper() not in (*_OPERATORS, "NEAR", "ANDNOT")
    return term if is_word else f'"{term}"'


def _tokens(string: str) -> list[str]:
    """With AND wherever two terms stand side by side, and NOT as an operator between two."""
    tokens: list[str] = []
    for phrase, bracket, word in _TOKEN.findall(string):
        if not (token := bracket or (word if word in _OPERATORS else _term(phrase or word))):
            continue
        if token == "NOT" and tokens[-1:] == ["AND"]:
            tokens.pop()
        if tokens and tokens[-1] not in (*_OPERATORS, "(") and token not in (*_OPERATORS, ")"):
            tokens.append("AND")
        tokens.append(token)
    return tokens
