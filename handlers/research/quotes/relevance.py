"""How much a paper, and each sentence of it, bears on the question, by the embedder and by its words."""

from functools import cache
from typing import NamedTuple

import numpy as np

from ....state.index import analyser
from ....state.index.vector_cache import cached_vectors
from ...text.language import detect_language
from ..runs.run import Run
from .cues import has_figure
from .models import ABSTRACT
from .sentences import PaperSentences, Sentence

MIN_SUBJECT = 0.32
"""Below this, a paper is off the subject."""

_MAX_EMBEDDED = 250
_KEYWORD_SHARE = 0.2


class Related(NamedTuple):
    sentence: Sentence
    relevance: float
    keywords: list[str]
    vector: np.ndarray
    centrality: float
    """How near it is to what the paper says it is about."""


def is_summary(sentence: Sentence) -> bool:
    return sentence.heading == ABSTRACT or sentence.part == "conclusion"


class Relevance:
    def __init__(self, run: Run) -> None:
        self._run, self._embedder = run, run.embedder
        self._question, self._terms = run.config.research_question, run.config.terms
        self._language = detect_language(self._question, run.settings.language)
        self._words = analyser.query_words(self._question)
        self._embed_query = cache(self._embedder.embed_query)
        self._forms = cache(lambda term, language: analyser.query_terms(term, [language]))

    def of(self, title: str, paper: PaperSentences, source: str) -> tuple[float, list[Related]]:
        """How near the paper is to the subject, and how near its sentences are.

        Their vectors are kept for as long as `source`, a file of the run.
        """
        run, sentences, queries = self._run, self._most_promising(paper), [self._question]
        if self._terms and paper.language != self._language:  # the keywords are then the question's translation
            queries.append(" ".join(self._terms[:12]))
        texts = [f"{title}. {paper.opening}", *(one.text for one in sentences)]
        vectors = cached_vectors(run.stores.database, self._embedder, texts, run.in_desk(source), run.cores, run.check)
        cosines = vectors @ np.array([self._embed_query(query) for query in queries]).T
        opening, *similarities = self._embedder.calibrate(cosines.max(axis=1)).tolist()
        best = sorted(similarities)[-5:] or [0.0]
        whole = opening + _KEYWORD_SHARE * self._matches(title, paper.language)[1]
        related, centralities = [], self._embedder.calibrate(vectors[1:] @ vectors[0]).tolist()
        for at, sentence in enumerate(sentences):
            keywords, share = self._matches(sentence.text, paper.language)
            relevance = round(min(max(similarities[at] + _KEYWORD_SHARE * share, 0), 1), 2)
            related.append(Related(sentence, relevance, keywords, vectors[at + 1], centralities[at]))
        return round(0.4 * whole + 0.6 * sum(best) / len(best), 3), related

    def _most_promising(self, paper: PaperSentences) -> list[Sentence]:
        """Of a book or a thesis, only so many sentences are embedded."""

        def promise(one: Sentence) -> float:
            place = 0.3 * one.among_limitations + 0.2 * is_summary(one) - 0.1 * (one.part == "methods")
            return self._matches(one.text, paper.language)[1] + place + 0.1 * has_figure(one.text) - one.other_work

        if len(paper.sentences) <= _MAX_EMBEDDED:
            return paper.sentences
        return sorted(paper.sentences, key=promise, reverse=True)[:_MAX_EMBEDDED]

    def _matches(self, text: str, language: str) -> tuple[list[str], float]:
        """The keywords and words of the question that a sentence has, and what share of the question they make."""
        stems = set(analyser.text_terms(text, language))

        def has(term: str) -> bool:
            words = self._forms(term, language)
            return bool(words) and all(stems.intersection(forms) for forms in words)

        terms, words = list(filter(has, self._terms)), list(filter(has, self._words))
        covered = {form for term in terms for forms in self._forms(term, language) for form in forms}
        others = [word for word in words if not covered.intersection(analyser.word_terms(word, [language]))]
        share = max(len(words), len(terms) + len(others)) / max(len(self._words), 1)
        return terms + others, min(share, 1)
