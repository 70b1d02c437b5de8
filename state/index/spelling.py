"""Correct a query's typing errors to words of the library.

A real word or a name that the library merely lacks stays as typed, or the answer would be about something else.
"""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from string import ascii_lowercase
from typing import NamedTuple

from ..db.database import Database
from .analyser import COMPOUNDING, MIN_PART_LENGTH, flatten, tokens, word_terms
from .chunk_set import ChunkSet
from .keywords import KeywordIndex, within
from .matching import Matcher
from .passages import Passages
from .stop_words import ALL_STOP_WORDS, STOP_WORDS
from .word_lists import NAMES, listed

MIN_LENGTH = 5
"""Shorter strings are mostly abbreviations, and nearly all are one letter from some word."""
MIN_LONG_LENGTH = 8
"""From here a word may have two errors, or be corrected to a name or a term that no dictionary has."""
MAX_LENGTH = 30
MAX_UNKNOWN_WORDS = 6
"""A query with more is in a language or a jargon that the dictionaries lack."""
PASSAGES_READ = 20

# Letters that stand by themselves, and not within an identifier, a path or a contraction.
_WORD = re.compile(r"(?<![\w./\\@:#'’-])[^\W\d_]+(?![\w/\\@#+]|[-.:'’]\w)")
_WRITTEN = re.compile(r"[^\W\d_]+").findall
_VOWELS = "aeiouy"


class Correction(NamedTuple):
    typed: str
    corrected: str


def has_real_word(text: str, languages: Sequence[str]) -> bool:
    """Whether a dictionary has any of its words, apart from stop words."""
    words = [word for word in map(flatten, _WORD.findall(text)) if word not in ALL_STOP_WORDS]
    return not all(map(str.isascii, words)) or bool(listed(words, dict.fromkeys([*languages, *STOP_WORDS])))


class Speller:
    """It knows only the passages `among` those given, and must stay within one snapshot of the database."""

    def __init__(
        self, database: Database, keywords: KeywordIndex, languages: Sequence[str], among: ChunkSet | None
    ) -> None:
        self._database, self._keywords, self._languages, self._among = database, keywords, languages, among
        self._spoken = list(dict.fromkeys([*languages, *STOP_WORDS]))  # a question need not be in a file's language

    def correct(self, text: str) -> tuple[str, list[Correction]]:
        words = {typed: flatten(typed) for typed in _WORD.findall(text) if typed[1:].islower()}
        words = {typed: word for typed, word in words.items() if word.isascii() and _may_be_slip(word)}
        real = listed(list(words.values()), [*self._spoken, NAMES]) if self._languages else words.values()
        unknown = [typed for typed, word in words.items() if word not in real]
        found: dict[str, str] = {}
        languages = self._likely_languages(text) if unknown else []
        for typed in unknown if len(unknown) <= MAX_UNKNOWN_WORDS else ():
            if (meant := self._meant(words[typed], languages)) and not self._is_own_word(typed, meant, text):
                found[typed] = meant
        return _WORD.sub(lambda word: found.get(word[0], word[0]), text), [Correction(*pair) for pair in found.items()]

    def _likely_languages(self, text: str) -> list[str]:
        """The library's, but for one whose stop words the query lacks while it has another's."""
        counts = {language: len(common.intersection(tokens(text))) for language, common in STOP_WORDS.items()}
        most = max(counts.values())
        return [language for language in self._languages if counts.get(language, most) == most]

    def _meant(self, word: str, languages: list[str]) -> str | None:
        holding, spellings = self._found(word)
        if word in spellings:
            return None
        near = _one_edit(word)
        if len(word) == MIN_LENGTH:  # with another letter, most short names would be some word
            near = [each for each in near if Counter(_undoubled(word)) <= Counter(each)]
        if holding:  # its stem is right, as that of "insurence" is, and must stay
            own = set(word_terms(word, self._languages))
            alike = [each for each in listed(near, self._languages) if own & set(word_terms(each, self._languages))]
            return None if any(map(word.startswith, alike)) else self._best(word, alike)
        if (meant := self._best(word, listed(near, languages))) or len(word) < MIN_LONG_LENGTH:
            return meant
        if meant := self._best(word, self._indexed(near), must_be_written=True):
            return meant if meant.islower() or len(word) > MIN_LONG_LENGTH else None  # Hofmann is not Hoffmann
        if listed(near, self._spoken):  # it is a slip for a word that the library lacks
            return None
        further = {each for first in _by_ear(word) for each in _by_ear(first)}
        return self._best(word, listed(sorted(further), languages), must_be_written=True)

    def _best(self, typed: str, words: Iterable[str], must_be_written: bool = False) -> str | None:
        """The commonest in the library, as it is spelt there. One that is there in another form only comes last."""
        merits: list[tuple[bool, bool, int, str]] = []
        for edit in words:
            word, (holding, spellings) = edit, self._found(edit)
            if must_be_written and holding:  # perhaps only with an ending
                word = min((each for each in spellings if edit in (each, each[:-1], each[:-2])), key=len, default=edit)
            if word in spellings or (not must_be_written and any(_is_form(word, each) for each in spellings)):
                keeps_letters = Counter(typed) <= Counter(word)  # one is sooner left out than struck by mistake
                merits.append((word in spellings, keeps_letters, holding, spellings.get(word, word)))
        return max(merits)[-1] if merits else None

    def _found(self, word: str) -> tuple[int, dict[str, str]]:
        """How many passages hold some form of the word, and how the first of them spell each of their words."""
        chunk_ids = within(Matcher(self._keywords, word, self._languages).words[0].postings, self._among).chunk_ids
        passages = Passages(self._database).get(chunk_ids[:PASSAGES_READ].tolist()).values() if len(chunk_ids) else ()
        written = {each for passage in passages for each in _WRITTEN(f"{passage.context} {passage.content}")}
        # In this order, lower case replaces a capital, and a capital replaces capitals.
        return len(chunk_ids), {flatten(each): each for each in sorted(written)}

    def _indexed(self, words: Sequence[str]) -> list[str]:
        terms = {word: word_terms(word, self._languages) for word in words}
        held = self._keywords.held({term for each in terms.values() for term in each})
        return [word for word in words if not held.isdisjoint(terms[word])]

    def _is_own_word(self, typed: str, meant: str, text: str) -> bool:
        """Whether it is a name or a compound after all. No dictionary has all of those."""
        if typed.istitle() and meant.islower() and not text.startswith(typed):
            return True
        word, other = flatten(typed), flatten(meant)
        if sorted(_undoubled(word)) == sorted(_undoubled(other)) or listed([other], ["en"]):
            return False
        cuts = range(MIN_PART_LENGTH, len(word) - MIN_PART_LENGTH + 1)
        for language in filter(COMPOUNDING.__contains__, self._spoken):
            parts = set(listed([part for cut in cuts for part in (word[:cut], word[cut:])], [language]))
            if any(word[:cut] in parts and word[cut:] in parts for cut in cuts):
                return True
        return False


def _may_be_slip(word: str) -> bool:
    is_contraction = word.removesuffix("nt") in ALL_STOP_WORDS or word.removesuffix("s") in ALL_STOP_WORDS
    return MIN_LENGTH <= len(word) <= MAX_LENGTH and not is_contraction


def _is_form(word: str, written: str) -> bool:
    """Whether what is written is the word with another ending, or a compound of it."""
    stem = word[: max(MIN_LENGTH, len(word) - 3)]
    return len(word) > MIN_LENGTH and (written.startswith(stem) or written.endswith(word))


def _undoubled(word: str) -> str:
    return re.sub(r"(.)\1", r"\1", word)


def _one_edit(word: str) -> list[str]:
    """With a letter less, more or changed, or with two swapped. The first is seldom wrong: Turing is not "during"."""
    edits = {word[1] + word[0] + word[2:]}
    for front, back in ((word[:cut], word[cut:]) for cut in range(1, len(word) + 1)):
        edits.update([front + back[1:], front + back[1:2] + back[:1] + back[2:]])
        edits.update(front + letter + rest for letter in ascii_lowercase for rest in (back, back[1:]))
    return sorted(edits - {word})


def _by_ear(word: str) -> set[str]:
    """With one of the errors of those who spell by ear: a letter doubled or not, or another vowel."""
    edits: set[str] = set()
    for place, letter in enumerate(word[1:], 1):
        others = [2 * letter, *(_VOWELS if letter in _VOWELS else ()), *[""] * (letter == word[place - 1])]
        edits.update(word[:place] + other + word[place + 1 :] for other in others)
    return edits
