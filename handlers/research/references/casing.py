"""Capitals in titles. The two CSL processors disagree on them, so titles reach both already cased."""

import re

from ....state.index.stop_words import STOP_WORDS
from ...text.language import detect_language

_MINOR = frozenset(
    """a an the and but or nor for so yet as at by in of on to up via with from into over per versus vs
    de van von""".split()  # noqa: SIM905
)
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_AFTER_BREAK = re.compile(r"(?:^|[:?!—]|(?<=\w\w\w)\.)\W*$")


def is_english(title: str) -> bool:
    """A title is short, so one word of another language decides where no English one stands against it."""
    words = set(_WORD.findall(title.lower()))
    foreign = {word for word in words if len(word) > 2} & STOP_WORDS["de"]
    return detect_language(title, "en") == "en" and bool(words & STOP_WORDS["en"] or not foreign)


def in_headline_case(title: str) -> str:
    """For MLA and Chicago. Words that have a capital already, such as mRNA, stay as they are."""

    def cased(word: re.Match[str]) -> str:
        before, text = title[: word.start()], word[0]
        is_edge = _AFTER_BREAK.search(before) or word.end() == len(title)
        # A single letter may be a symbol, and a word after an initial a species: E. coli.
        is_symbol = (len(text) == 1 and text != "a") or re.search(r"\b[A-Z]\. $", before[-4:])
        is_unit = len(text) < 3 and re.search(r"\d ?$", before[-2:])
        if not text.islower() or not text[0].isalpha() or "\u036f" < text[0] < "\u0400" or is_symbol or is_unit:
            return text
        return text[0].upper() + text[1:] if is_edge or text not in _MINOR else text

    return _WORD.sub(cased, title)


def with_capital_subtitle(title: str) -> str:
    """For APA."""
    return re.sub(r"(?<=[:?] )[a-z][a-z-]*\b(?<!\b[b-z])", lambda word: word[0][0].upper() + word[0][1:], title)


def has_headline_case(title: str) -> bool:
    words = [word for word in _WORD.findall(title)[1:] if len(word) > 3 and word.lower() not in _MINOR]
    return bool(words) and 4 * sum(word[0].isupper() for word in words) >= 3 * len(words)
