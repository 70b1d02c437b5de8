"""Text to keyword terms. Passages and queries both pass through here, so they cannot disagree."""

import re
import threading
import unicodedata
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

import Stemmer

from .scripts import POWER, compatible, with_plain_exponents, with_units_joined
from .stop_words import ALL_STOP_WORDS, STOP_WORDS

VERSION = "4"
"""Part of each document's stamp: raise it with any change that alters a text's terms."""

MAX_TERM_LENGTH = 80
COMPOUNDING = frozenset({"de", "nl", "sv", "da", "no", "fi"})
"""Languages that write a compound as one word."""
MAX_CACHED = 30_000
"""Stretches of text in each of the last few languages, at about 140 bytes each."""
MIN_PART_LENGTH = 4
MIN_COMPOUND_LENGTH = 7
_UNSPACED = "\u0e00-\u0eff\u3040-\u30ff\u3400-\u4dbf\u4e00-\u9fff\uac00-\ud7af\U00020000-\U0002fa1f"  # Thai, Lao, CJK
_MARKS = "\u0300-\u036f\u0591-\u05bd\u064b-\u065f\u0900-\u0963\u0981-\u0df3"  # which \w leaves out
_WORD = rf"(?:[^\W_{_UNSPACED}]+|[{_MARKS}])+"
_TOKEN = re.compile(rf"[{_UNSPACED}]+|{_WORD}(?:(?:\+\+|#)(?!\w)|(?:[-_./@:+]{_WORD})*)")
_ASCII_TOKEN = re.compile(r"[a-z0-9]+(?:(?:\+\+|#)(?!\w)|(?:[-_./@:+][a-z0-9]+)*)")  # the same, but much quicker
_SEPARATORS_TO_SPACES = re.sub(rb"[^-_./@:+#^a-z0-9\x80-\xff]", b" ", bytes(range(256)))
_JOINERS_TO_SPACES = re.sub(rb"[-_./@:+#]", b" ", bytes(range(256)))
_SPAN = re.compile(rf"(?=([{_UNSPACED}]{{2}})).|[{_UNSPACED}]|{_WORD}")
_IS_UNSPACED = re.compile(f"[{_UNSPACED}]").match
_PARTS = re.compile(_WORD).findall
_IS_IDENTIFIER = re.compile(r"[\d_./@:+#^]").search
_IS_INDEXED_SYMBOL = re.compile(r"[^\W\d_]{1,2}_(?:max|min|opt|eff|tot|[a-z])").fullmatch
_TYPOGRAPHY = {
    **dict.fromkeys("\u2010\u2011", "-"),
    **dict.fromkeys("\u2018\u2019", "'"),
    **dict.fromkeys("\u201c\u201d\u201e", '"'),
    **dict.fromkeys("\u00ad\u200b\u2060\ufeff", ""),
}
_CONTRACTION = re.compile(r"\b[a-z]{2,6}n't\b|'(?:ll|ve|re|d|m)\b")  # stop words, though "doesn" would seem rare
_ACCENTS = re.compile("[\u0300-\u036f]")
_UMLAUTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue"})
_stemmers = threading.local()  # they keep state, so each thread has its own


def fold(text: str) -> str:
    """Without case, ligatures and typographic variants. 10⁶ becomes 10^6, CO₂ co2 and 2½ 2 1/2."""
    if text.isascii():
        return with_plain_exponents(text.lower())
    text = with_plain_exponents(compatible(text))
    for variant, plain in _TYPOGRAPHY.items():  # beyond ASCII, this is far quicker than `translate`
        text = text.replace(variant, plain)
    return text.casefold()


def flatten(text: str) -> str:
    """The form in which a phrase is looked for in a passage."""
    return " ".join(_without_accents(with_units_joined(fold(text)).translate(_UMLAUTS)).split())


def tokens(text: str) -> list[str]:
    return _folded_tokens(fold(text))


def word_spans(text: str) -> list[tuple[int, int]]:
    """Where each word stands in the text as it is, or each pair of characters in a script without spaces."""
    return [word.span(1) if word[1] else word.span() for word in _SPAN.finditer(text)]


def text_terms(text: str, language: str) -> list[str]:
    return "".join(map(_lexicon(language).__getitem__, stretches(text))).split()


def stretches(text: str) -> list[bytes]:
    """Pieces of the text whose terms depend on nothing around them, and so can be cached."""
    # Cutting at the bytes that no token holds is several times as quick as a search for tokens.
    spaced = fold(text).encode(errors="replace").translate(_SEPARATORS_TO_SPACES)
    return spaced.replace(b". ", b" ").replace(b": ", b" ").split()  # so that there are fewer to cache


def stretch_terms(stretch: bytes, language: str) -> list[str]:
    return _lexicon(language)[stretch].split()


def compounds(terms: Iterable[str], language: str) -> list[str]:
    """Those of a text's terms within which other words may hide."""
    return [t for t in terms if len(t) >= MIN_COMPOUND_LENGTH and t.isalpha()] if language in COMPOUNDING else []


def query_words(text: str, keep_stop_words: bool = False) -> list[str]:
    """The different words of a query. Its stop words are left out, unless it has no others."""
    if keep_stop_words:
        return _different_words(text)
    words = _different_words(_CONTRACTION.sub(" ", fold(text))) or _different_words(text)
    common = max(STOP_WORDS.values(), key=lambda stop_words: len(stop_words.intersection(words)))
    return [word for word in words if word not in common] or words


def word_counts(text: str) -> Counter[str]:
    return Counter(_all_words(text))


def written_words(text: str) -> list[str]:
    """The different words of a query but its stop words, unfolded, for an index of whole words."""
    words = dict.fromkeys(re.findall(rf"[{_UNSPACED}]+|{_WORD}", text.lower()))
    return [word for word in words if word not in ALL_STOP_WORDS]


def word_terms(word: str, languages: Iterable[str]) -> tuple[str, ...]:
    """The terms that a word has in any of these languages.

    A query is too short to tell its language by, and each passage has the stems of its own.
    """
    return tuple(dict.fromkeys(term for language in list(languages) or ["en"] for term in _forms(word, language)))


def query_terms(text: str, languages: Iterable[str], keep_stop_words: bool = False) -> list[tuple[str, ...]]:
    languages = list(languages)
    return [word_terms(word, languages) for word in query_words(text, keep_stop_words)]


def _folded_tokens(text: str) -> list[str]:
    return (_ASCII_TOKEN if text.isascii() else _TOKEN).findall(text)


def _different_words(text: str) -> list[str]:
    return list(dict.fromkeys(_all_words(text)))


def _all_words(text: str) -> list[str]:
    text = with_units_joined(fold(text))
    return [*_powers(text), *(word for token in _folded_tokens(text) for word in _words(token))]


def _powers(text: str) -> list[str]:
    """Each as one word, 10^6 or m2. The base and the exponent are words too, since it may be the mark of a note."""
    return [with_units_joined(power[0]) for power in POWER.finditer(text)] if "^" in text else []


class _Lexicon(dict[bytes, str]):
    """The terms of each stretch of folded text in one language, with a space after each."""

    def __init__(self, language: str) -> None:
        self._language = language

    def __missing__(self, stretch: bytes) -> str:
        if stretch.isalpha():  # most are, and need no more than this
            terms = _stem(stretch.decode(), self._language)[:MAX_TERM_LENGTH] + " "
        else:
            text = stretch.decode()
            terms = "".join([*map(self._of_token, _folded_tokens(text)), *(f"{_verbatim(p)} " for p in _powers(text))])
        if len(self) >= MAX_CACHED:
            self.clear()
        if len(stretch) <= MAX_TERM_LENGTH:
            self[stretch] = terms
        return terms

    def _of_token(self, token: str) -> str:
        if _IS_UNSPACED(token):  # no spaces show where its words end, and some words have one character
            return " ".join([*_bigrams(token), *token, ""])
        encoded = token.encode()
        parts = encoded.translate(_JOINERS_TO_SPACES).split()
        if parts == [encoded]:
            return " ".join([*_forms(token, self._language), ""])
        whole = _verbatim(token) + " " if _IS_IDENTIFIER(token) else ""
        if _IS_INDEXED_SYMBOL(token):  # V_max is also typed Vmax
            whole += self[encoded.replace(b"_", b"")]
        return whole + "".join(map(self.__getitem__, parts))


_lexicon = lru_cache(maxsize=3)(_Lexicon)


def _words(token: str) -> list[str]:
    """The parts of a token and, for an identifier such as INV-0042 or a/b.md, the whole too."""
    if _IS_UNSPACED(token):
        return _bigrams(token) or [token]
    parts = _PARTS(token)
    return [token, *parts] if parts != [token] and _IS_IDENTIFIER(token) else parts


def _forms(word: str, language: str) -> tuple[str, ...]:
    if _IS_IDENTIFIER(word) or _IS_UNSPACED(word):
        return (_verbatim(word),)
    if word.isascii():
        return (stem[:MAX_TERM_LENGTH],) if (stem := _stem(word, language)) else ()
    # Müller is also spelt Mueller and Muller. Each is stemmed by itself, since "cafe" loses its e and "café" does not.
    spellings = dict.fromkeys((word, word.translate(_UMLAUTS), _without_accents(word)))
    stems = (_without_accents(_stem(spelling, language))[:MAX_TERM_LENGTH] for spelling in spellings)
    return tuple(filter(None, dict.fromkeys(stems)))


def _verbatim(word: str) -> str:
    return _without_accents(word)[:MAX_TERM_LENGTH].replace("^", "↑")  # the index would cut at a caret


def _stem(word: str, language: str) -> str:
    stemmers = vars(_stemmers)
    if language not in stemmers:
        try:
            stemmers[language] = Stemmer.Stemmer(language, 0).stemWord
        except KeyError:
            stemmers[language] = str
    return stemmers[language](word)


def _without_accents(text: str) -> str:
    if text.isascii():
        return text
    return unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFD", text)))


def _bigrams(run: str) -> list[str]:
    return [run[start : start + 2] for start in range(len(run) - 1)]
