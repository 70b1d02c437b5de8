"""Compares a sentence with its page as drawn, and gives it as it is printed there."""

import re
from collections import Counter
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from ...formats.pdf.printed import Glyph, PrintedPage

_PLAIN, _ABOVE, _BELOW = "0123456789+−-–", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻", "₀₁₂₃₄₅₆₇₈₉₊₋₋₋"
_RAISED, _LOWERED = str.maketrans(_PLAIN, _ABOVE), str.maketrans(_PLAIN, _BELOW)
_LEVELLED = str.maketrans(_PLAIN + _ABOVE + _BELOW, "0123456789+---" * 3)
_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_LOWER_CASE_WORD = re.compile(r"(?<= )[a-z]{2}")
_MAY_END_RAISED = re.compile(r"\b(?!\d+(?:st|nd|rd|th)\b)\w\S*[^\W\d_]")
_LOST_SPACE = re.compile("[⁰¹²³⁴-⁹₀-₉][a-z]{3}")
_OPENERS = frozenset({"The", "A", "An", "We", "Our", "In", "To", "For", "All", "Der", "Die", "Das", "Wir"})
_MIN_WORD_LENGTH = 3


class PrintedSentence(NamedTuple):
    start: int
    """Where the sentence begins, after a heading that is run in."""
    text: str
    """From there on, with raised and lowered figures as such: 10³ must not become 103."""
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


def on_baseline(text: str) -> str:
    """Undoes all that `as_printed` may do to a sign, so that the reader's text and a quote can be compared."""
    return text.translate(_LEVELLED)


def as_printed(sentence: str, page: PrintedPage, vocabulary: Vocabulary) -> PrintedSentence | None:
    """None unless the page shows just these signs, visibly and in one stretch."""
    places = page.find(sentence)
    lower = [place for word in _LOWER_CASE_WORD.finditer(sentence) if places and (place := places[word.start()])]
    if not places or not lower or _has_doubtful_break(sentence, places, page.text, vocabulary):
        return None
    middle = lower[len(lower) // 2]
    usual = page.glyph(middle)
    if page.is_unpainted(middle):
        return PrintedSentence(0, sentence, usual.size, True) if vocabulary.confirms(sentence) else None
    if any(page.is_white(place) for place in lower):
        return None
    if _has_raised_letter(sentence, places, page):
        return None
    if (start := _after_heading(sentence, places, page, usual)) is None:
        return None
    text = _typeset(sentence, places, page, usual)[start:]
    return None if _LOST_SPACE.search(text) else PrintedSentence(start, text, usual.size, False)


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


def _has_raised_letter(sentence: str, places: list[int | None], page: PrintedPage) -> bool:
    """As plain text, 2ⁿ would be 2n, and the letter of a footnote would join its word."""
    for word in _MAY_END_RAISED.finditer(sentence):
        first, last = places[word.start()], places[word.end() - 1]
        if first is not None and last is not None:
            base, end = page.glyph(first), page.glyph(last)
            if end.size < 0.88 * base.size and 0.12 * base.size < end.height - base.height < base.size:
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


def _typeset(sentence: str, places: list[int | None], page: PrintedPage, usual: Glyph) -> str:
    signs = list(sentence)
    for figures in re.finditer(r"[\d+−–-]*[\d+−][\d+−–-]*", sentence):
        for index in range(*figures.span()):
            place = places[index]
            if place is None and index + 1 < figures.end():  # a hyphen for a minus goes with the figure after it
                place = places[index + 1]
            if place is not None:
                signs[index] = signs[index].translate(_shift(place, page, usual) or {})
    return "".join(signs)


def _shift(place: int, page: PrintedPage, usual: Glyph) -> dict[int, int] | None:
    """How to write a sign that is smaller than the text and off its baseline."""
    glyph = page.glyph(place)
    if glyph.size > 0.88 * usual.size:
        return None
    for before in range(place - 1, max(place - 30, -1), -1):
        if not page.text[before].isspace() and (base := page.glyph(before)).size > 0.88 * usual.size:
            rise = (glyph.height - base.height) / usual.size
            # Far below, it begins the next line, as the number of an isotope may.
            return _RAISED if rise > 0.12 or rise < -0.55 else _LOWERED if rise < -0.05 else None
    return _RAISED
