"""Capitals in titles: which a style may change, and which it must keep."""

import re

from ....state.index.stop_words import STOP_WORDS
from ...text.language import detect_language

MINOR_WORDS = frozenset(
    """a an the and but or nor for so yet as at by in of on to up via with from into over per versus vs
    de van von""".split()  # noqa: SIM905
)
_PREPOSITIONS = frozenset("using through between among across about under within without towards toward".split())  # noqa: SIM905
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_KEEPS_CASE = re.compile(
    r"(?<=\b[A-Z]\. )[a-z]+\b"  # a species after an initial: E. coli
    r"|(?:(?<=\d)|(?<=\d ))[a-z]{1,2}\b"  # a unit
    r"|(?<![\w’'])(?:[b-z](?![a-zß-ÿ])|[µα-ω])\w*"  # a symbol: p, p53, α
    r"|(?<=\w )(?:vs|versus)\b"
)


def is_english(title: str) -> bool:
    """A title is short, so one word of another language decides where no English one stands against it."""
    words = set(_WORD.findall(title.lower()))
    foreign = {word for word in words if len(word) > 2} & STOP_WORDS["de"]
    return detect_language(title, "en") == "en" and bool(words & STOP_WORDS["en"] or not foreign)


def with_symbols_kept(title: str) -> str:
    """In CSL's markup, so that a style's capitals do not make 5 Mg of 5 mg."""
    return _KEEPS_CASE.sub(r'<span class="nocase">\g<0></span>', title)


def with_capital_subtitle(title: str) -> str:
    """For APA."""
    return re.sub(r"(?<=[:?] )[a-z][a-z-]*\b(?<!\b[b-z])", lambda word: word[0][0].upper() + word[0][1:], title)


def has_headline_case(title: str) -> bool:
    # Many authors leave the second half of a compound, and longer prepositions, in lower case.
    words = _WORD.findall(re.sub(r"-[a-z]+\b", "", title))[1:]
    words = [word for word in words if len(word) > 3 and word.lower() not in MINOR_WORDS and word not in _PREPOSITIONS]
    words = [word for word in words if word[0].isupper() or word.islower()]  # mRNA is so in either case
    return bool(words) and 4 * sum(word[0].isupper() for word in words) >= 3 * len(words)
