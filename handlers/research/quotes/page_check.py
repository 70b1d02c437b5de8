"""Compares a sentence with its page as drawn, and parts it from a heading that is run in."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...formats.pdf.printed import Glyph, PrintedPage

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LOWER_CASE_WORD = re.compile(r"(?<= )[a-z]{2}")
_OPENERS = frozenset({"The", "A", "An", "We", "Our", "In", "To", "For", "All", "Der", "Die", "Das", "Wir"})
_MIN_WORD_LENGTH = 3


class PrintedSentence(NamedTuple):
    start: int
    """Where the sentence begins, after a heading that is run in."""
    text: str
    """From there on."""
    size: float
    scanned: bool


class Vocabulary:
    """How often a paper has each word. A word that was read the same way twice was most likely read right."""

    def __init__(self, text: str) -> None:
        self._words = Counter(_WORD.findall(text.lower()))

    def confirms(self, sentence: str) -> bool:
        """For text from OCR. A figure has no such witness."""
        own = Counter(_WORD.findall(sentence.lower()))
        return not any(map(str.isdigit, sentence)) and all(self._words[word] > own[word] for word in own)

    def doubts(self, left: str, right: str, hyphen: bool) -> bool:
        """Whether a word that a line's end broke might as well be written the other way."""
        left, right = left.lower(), right.lower()
        if hyphen:
            return self._parts[f"{left}-{right}"] < 2 and not (self._parts[left] > 1 and self._parts[right] > 1)
        if self._parts[left + right] > 1 or min(len(left), len(right)) < _MIN_WORD_LENGTH:
            return False
        words = [half for half in (left, right) if self._parts[half]]
        is_participle = len(left) > _MIN_WORD_LENGTH and len(right) > 6 and right.endswith(("ed", "ing"))
        return len(words) == 2 or any(len(word) > _MIN_WORD_LENGTH for word in words) or is_participle

    @cached_property
    def _parts(self) -> Counter[str]:
        counts: Counter[str] = Counter()
        for word, count in self._words.items():
            parts = word.split("-")
            for part in (*parts, *map("-".join, pairwise(parts))):
                counts[part] += count
        return counts


def as_printed(sentence: str, page: PrintedPage, vocabulary: Vocabulary) -> PrintedSentence | None:
    """None unless the page shows just these signs, visibly and in one stretch."""
    places = page.find(sentence)
    lower = [place for word in _LOWER_CASE_WORD.finditer(sentence) if places and (place := places[word.start()])]
    if not places or not lower or _has_doubtful_break(sentence, places, page.text, vocabulary):
        return None
    middle = lower[len(lower) // 2]
    usual = page.glyph(middle)
    if page.drawn.is_unpainted(middle):
        return PrintedSentence(0, sentence, usual.size, True) if vocabulary.confirms(sentence) else None
    if any(page.drawn.is_white(place) for place in lower):
        return None
    if (start := _after_heading(sentence, places, page, usual)) is None:
        return None
    return PrintedSentence(start, sentence[start:], usual.size, False)


def _has_doubtful_break(sentence: str, places: list[int | None], drawn: str, vocabulary: Vocabulary) -> bool:
    placed = [(index, place) for index, place in enumerate(places) if place is not None]
    for (before, one), (after, other) in pairwise(placed):
        if other - one < 2 and after - before < 2:
            continue
        between, written = drawn[one + 1 : other], sentence[before + 1 : after]
        if "\ufffe" in between or ("-" in between and "\n" in between):
            left, right = re.search(r"[^\W\d_]*$", sentence[: before + 1]), re.match(r"[^\W\d_]*", sentence[after:])
            if left and right and left[0] and right[0] and vocabulary.doubts(left[0], right[0], "-" in written):
                return True
        elif "-" in between and "-" not in written:
            return True
    return False


def _after_heading(sentence: str, places: list[int | None], page: PrintedPage, usual: Glyph) -> int | None:
    """A heading at the start of a paragraph may have no stop after it, and then arrives as part of the sentence.

    Returns where the sentence starts, or None if that cannot be told.
    """
    bold = False
    for word in re.finditer(r"\w\S*", sentence):
        font = page.glyph(places[word.start()] or 0).font
        if font == usual.font:
            if word.start() and word[0] == "A" and not bold:  # an article, or as in *Influenza* A
                return None
            # Italics may as well be a name that is the sentence's subject.
            return word.start() if word[0][0].isupper() and (bold or word[0] in _OPENERS) else 0
        bold = font.bold
    return 0
