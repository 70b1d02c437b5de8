"""Check a language model's sentence against the text that it rewords, in English and German.

The check compares words and is strict, since the price of a doubt is only that dropdesk's own wording is used.
"""

import re
from functools import lru_cache

from ...state.index.analyser import fold, query_words, text_terms, tokens, word_terms
from ...state.index.stop_words import ALL_STOP_WORDS

MIN_QUOTED_SHARE = 0.5

_NEGATION = re.compile(
    r"(?i)\b(?:not|no|never|none|nothing|nobody|neither|nor|without|cannot|\w+n['’]t"
    r"|nichts?|nie|niemals|niemand\w*|kein\w*|weder|ohne)\b"
)
_NUMBER = re.compile(
    r"(?i)\d+(?:[.,]\d+)*(?:\^[-+]?\w+(?:[.,]\d+)*|(?: \d+)?/\d+)?|\^[-+]?\d+"  # 10^6 and 2 1/2 are one number each
    r"|\b(?:two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|\w+teen|twenty|dozens?"
    r"|hundreds?|thousands?|millions?|decades?|double\w*|half|zwei|drei|vier|fünf|sechs|sieben|acht|neun|zehn|elf|zwölf"
    r"|zwanzig|hundert\w*|tausend\w*|million\w*|jahrzehnt\w*|\w+jährig\w*|years?|jahren?)\b"
)
_GRADE = re.compile(
    r"(?i)\b(?:strong|solid|excellent|deep|proven|proficien|good|very|fundiert|sehr|gut|sicher|ausgeprägt|einschlägig)"
)
_PLACEHOLDER = re.compile(r"[\[\]{}<>]")
_ABBREVIATION = r"\b[A-Z](?:\.?[A-Z])+\b"
_CAPITALISED = r"(?<=[a-z,] )[A-Z]\w+"
# Stop words to a search, but a sentence that swaps one of them says something else.
_QUALIFIERS = frozenset("after before until all only most more some between nach vor bis nur".split())  # noqa: SIM905


def is_grounded(
    sentence: str, quoted: str, language: str, *, context: str = "", question: str = "", filler: str = ""
) -> bool:
    """Whether the sentence says no more than `quoted`, and nothing else.

    Its numbers, grades and negations, and half of its words, must be those of `quoted`. A name may also come from
    `context`, and any other word from `question` too. The words of `filler` claim nothing, and are not counted.
    """
    words = new_words(sentence, filler, language)
    unquoted = words & new_words(sentence, quoted, language)
    # In German, every noun has a capital.
    names = re.findall(_ABBREVIATION if language == "de" else f"{_ABBREVIATION}|{_CAPITALISED}", sentence)
    return (
        any(map(str.isalnum, _NEGATION.sub("", sentence)))
        and len(unquoted) <= (1 - MIN_QUOTED_SHARE) * len(words)
        and all(map(str.isalpha, unquoted))
        and not unquoted & new_words(sentence, f"{context} {question}", language)
        and not any(new_words(name, f"{quoted} {context}", language) for name in names)
        and all(_found(pattern, sentence) <= _found(pattern, quoted) for pattern in (_NUMBER, _GRADE, _PLACEHOLDER))
        and _QUALIFIERS.intersection(tokens(sentence)) <= set(tokens(f"{quoted} {filler}"))
        and _negates_alike(sentence, quoted, language)
    )


def new_words(sentence: str, source: str, language: str) -> set[str]:
    """The sentence's words that the source has in no form, apart from stop words and negations."""
    known = set(text_terms(source, language))
    return {word for word, terms in _terms_by_word(sentence, language).items() if known.isdisjoint(terms)}


@lru_cache(maxsize=8)  # one sentence is held against many sources
def _terms_by_word(sentence: str, language: str) -> dict[str, tuple[str, ...]]:
    return {word: word_terms(word, [language]) for word in query_words(_NEGATION.sub(" ", sentence))}


def _negates_alike(sentence: str, quoted: str, language: str) -> bool:
    """Both negate or neither does, and the same words: "without downtime" is no ground for "did not migrate"."""
    if bool(_NEGATION.search(sentence)) != bool(_NEGATION.search(quoted)):
        return False
    return _negated(sentence, language) == _negated(quoted, language) & set(text_terms(sentence, language))


def _negated(text: str, language: str) -> set[str]:
    """The terms of the first word of substance after each negation, within its clause."""
    clauses = (tokens(re.split(r"[,;:.!?]", rest)[0]) for rest in _NEGATION.split(text)[1:])
    firsts = (next((word for word in clause if word not in ALL_STOP_WORDS), "") for clause in clauses)
    return set(text_terms(" ".join(firsts), language))


def _found(pattern: re.Pattern[str], text: str) -> set[str]:
    return set(pattern.findall(fold(text)))
