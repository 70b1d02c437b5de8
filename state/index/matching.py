"""A query's words against the library: how rare each is, which chunks hold it, and how much of the query a text has."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from . import analyser, bm25
from .analyser import MIN_PART_LENGTH, compounds, text_terms, word_terms
from .keywords import MAX_WORDS, KeywordIndex, Postings

PART_SHARE = 0.5
"""What Frist is worth to a query for Kündigungsfrist, and the other way round."""
MAX_COMPOUND_LENGTH = 40
MIN_PARAGRAPH_WORDS = 25
"""Different ones, without stop words. A typed question has fewer."""
DENSE = 16
"""Lists that hold one id in so many are combined in an array of all ids, which is quicker than merging them."""


class Word(NamedTuple):
    text: str
    terms: tuple[str, ...]
    stem: str
    """What is looked for within compounds. Empty where the library has none, or the word is too short."""
    parts: tuple["Word", ...]
    """The two words of the library that this one is made of, if any."""
    postings: Postings
    weight: float
    """Its IDF, times how often a paragraph has it."""

    def share_in(self, terms: set[str], long_terms: str) -> float:
        if not terms.isdisjoint(self.terms) or (self.stem and self.stem in long_terms):
            return 1.0
        return PART_SHARE * sum(part.share_in(terms, long_terms) for part in self.parts) if self.parts else 0.0


class Matcher:
    """Made within a snapshot of the database, and of use after it too."""

    def __init__(self, keywords: KeywordIndex, text: str, languages: Sequence[str]) -> None:
        self._keywords, self._languages = keywords, languages
        self._compounding = next((language for language in languages if language in analyser.COMPOUNDING), None)
        words = analyser.query_words(text)[:MAX_WORDS]
        self.is_paragraph = len(words) >= MIN_PARAGRAPH_WORDS
        """No passage has all of a paragraph's words, and those that it repeats are its subject."""
        counts = analyser.word_counts(text) if self.is_paragraph else {}
        self.words = [self._word(word, divisible=True, count=counts.get(word, 1)) for word in words]

    def scores(self) -> Postings:
        """BM25 of each chunk that holds any of the words, as a share of what one mention of them all would score.

        So a chunk that only shares a name with a question in another language scores little, though it ranks first.
        """
        chunk_ids, sums = _merged(map(_scored, self.words), np.add)
        return Postings(chunk_ids, sums / (sum(word.weight for word in self.words) or 1))

    def importance(self) -> np.ndarray:
        return bm25.importance([len(word.postings.chunk_ids) for word in self.words], self._keywords.size)

    def marks(self, text: str, language: str) -> list[tuple[int, int]]:
        """Where the words stand in the text, in any of their forms."""
        wanted = [each for word in self.words for each in (word, *word.parts)]
        terms, stems = {term for word in wanted for term in word.terms}, [word.stem for word in wanted if word.stem]

        def is_wanted(written: str) -> bool:
            own = text_terms(written, language)
            return not terms.isdisjoint(own) or any(stem in long for long in compounds(own, language) for stem in stems)

        spans = analyser.word_spans(text)
        matching = set(filter(is_wanted, {text[start:end] for start, end in spans}))
        return [(start, end) for start, end in spans if text[start:end] in matching]

    def shares(self, text: str, language: str) -> list[float]:
        """For each word, how much of it the text holds."""
        terms = set(text_terms(text, language))
        long_terms = " ".join(compounds(terms, language))
        return [word.share_in(terms, long_terms) for word in self.words]

    def _word(self, text: str, divisible: bool, count: int = 1) -> Word:
        terms = word_terms(text, self._languages)
        lists = [self._credited(self._keywords.postings(term), 1) for term in terms]
        stem, parts = "", ()
        if self._compounding and text.isalpha():
            stem = next((term for term in word_terms(text, [self._compounding]) if len(term) >= MIN_PART_LENGTH), "")
            if stem:
                lists.append(self._credited(self._keywords.within_compounds(stem), PART_SHARE))
            if divisible and analyser.MIN_COMPOUND_LENGTH < len(text) <= MAX_COMPOUND_LENGTH:
                parts = tuple(self._word(part, divisible=False) for part in self._halves(text, self._compounding))
        postings = _merged(lists, np.maximum)
        weight = count * float(bm25.idf(len(postings.chunk_ids), self._keywords.size))
        return Word(text, terms, stem, parts, postings, weight)

    def _credited(self, postings: Postings, share: float) -> Postings:
        """Of a few words, more should beat one many times, so half the credit is for holding a word at all (BM25+)."""
        scores = postings.scores * share if self.is_paragraph else (1 + postings.scores) * (share / 2)
        return Postings(postings.chunk_ids, scores)

    def _halves(self, word: str, language: str) -> tuple[str, ...]:
        """The cut that gives the two most common words. The stemmer takes care of a linking s, n or e."""

        def frequency(part: str) -> int:
            return sum(len(self._keywords.postings(term).chunk_ids) for term in word_terms(part, [language]))

        cuts = ((word[:cut], word[cut:]) for cut in range(MIN_PART_LENGTH, len(word) - MIN_PART_LENGTH + 1))
        merit, halves = max(
            ((count := frequency(front)) and count * frequency(back), (front, back)) for front, back in cuts
        )
        return halves if merit else ()


def _scored(word: Word) -> Postings:
    whole = Postings(word.postings.chunk_ids, word.weight * word.postings.scores)
    chunk_ids, sums = _merged(map(_scored, word.parts), np.add)
    return _merged([whole, Postings(chunk_ids, PART_SHARE * sums)], np.maximum)


def _merged(lists: Iterable[Postings], combine: np.ufunc) -> Postings:
    lists = [postings for postings in lists if len(postings.chunk_ids)]
    if len(lists) < 2:
        return lists[0] if lists else Postings(np.zeros(0, np.int64), np.zeros(0, np.float32))
    chunk_ids, scores = (np.concatenate(column) for column in zip(*lists, strict=True))
    first = min(postings.chunk_ids[0] for postings in lists)
    span = max(postings.chunk_ids[-1] for postings in lists) - first + 1
    if span < DENSE * len(chunk_ids):
        places, combined = chunk_ids - first, np.zeros(span, scores.dtype)
        combine.at(combined, places, scores)
        places = np.flatnonzero(combined > 0)  # as every score is
        return Postings(places + first, combined[places])
    order = chunk_ids.argsort(kind="stable")  # which only has to merge, since each list is in order
    chunk_ids = chunk_ids[order]
    starts = np.flatnonzero(np.diff(chunk_ids, prepend=-1))
    return Postings(chunk_ids[starts], combine.reduceat(scores[order], starts))
