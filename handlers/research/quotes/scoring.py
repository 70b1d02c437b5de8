"""How much a paper, and each sentence of it, bears on the question."""

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

import numpy as np

from ....config.settings import ENGLISH_MODEL
from ....state.index import analyser
from ....state.index.vector_cache import cached_vectors
from ...text.language import detect_language
from ..runs.run import Run
from .cues import leans_on_context
from .models import ABSTRACT
from .sentences import PaperSentences, Sentence

MIN_SUBJECT = 0.32
"""Below this, a paper is off the subject."""

_MIN_RELEVANCE = 0.4
_MIN_WORTH = 0.47
_CENTRAL = 0.45
_MIN_FOR_MAIN_FINDING = 0.3
"""In a paper that is central. Its main findings name its own method or drug, and so seem further off than they are."""
_MAX_EMBEDDED = 250
_KEYWORD_SHARE = 0.2
_WORTH = {"finding": 0.12, "definition": 0.08, "contribution": 0.05, "claim": 0.05, "other": 0.0}
_PLACE = {"conclusion": 0.04, "results": 0.02, "discussion": 0.02, "intro": 0.0, "methods": -0.07}


class ScoredSentence(NamedTuple):
    sentence: Sentence
    relevance: float
    worth: float
    """Its relevance, with what makes a sentence useful in a thesis."""
    keywords: list[str]


class SentenceScorer:
    def __init__(self, run: Run) -> None:
        self._run, self._embedder = run, run.embedder
        self._question, self._terms = run.config.research_question, run.config.terms
        self._language = detect_language(self._question, run.settings.language)
        self._words = analyser.query_words(self._question)
        self._embed_query = cache(self._embedder.embed_query)
        self._forms = cache(lambda term, language: analyser.query_terms(term, [language]))

    def score(self, title: str, paper: PaperSentences, source: str) -> tuple[float, list[ScoredSentence]]:
        """How near the paper is to the subject, and the sentences that bear on the question, best first.

        Their vectors are kept for as long as `source`, a file of the run.
        """
        chosen = self._most_promising(paper)
        texts = [f"{title}. {paper.opening}", *(paper.sentences[index].text for index in chosen)]
        opening, *similarities = self._similarities(texts, paper.language, source)
        values = [0.0] * len(paper.sentences)
        for index, similarity in zip(chosen, similarities, strict=True):
            values[index] = round(similarity, 3)
        best = sorted(values)[-5:] or [0.0]
        whole = opening + _KEYWORD_SHARE * self._matches(title, paper.language)[1]
        subject = round(0.4 * whole + 0.6 * sum(best) / len(best), 3)
        return subject, sorted(self._relevant(paper, values, subject >= _CENTRAL), key=lambda one: -one.worth)

    def _similarities(self, texts: list[str], language: str, source: str) -> list[float]:
        run, queries = self._run, [self._question]
        if self._terms and language != self._language:  # the keywords are then the question's translation
            queries.append(" ".join(self._terms[:12]))
        vectors = cached_vectors(run.stores.database, self._embedder, texts, run.in_desk(source), run.cores, run.check)
        cosines = vectors @ np.array([self._embed_query(query) for query in queries]).T
        return self._embedder.calibrate(cosines.max(axis=1)).tolist()

    def _relevant(self, paper: PaperSentences, similarities: list[float], is_central: bool) -> Iterator[ScoredSentence]:
        # To an English model, any two German texts are alike.
        needs_keyword = self._run.settings.research_model == ENGLISH_MODEL and paper.language != "en"
        for sentence, value in zip(paper.sentences, similarities, strict=True):
            least = _MIN_FOR_MAIN_FINDING if is_central and _is_main(sentence) else _MIN_RELEVANCE
            if value + _KEYWORD_SHARE < least:
                continue
            keywords, share = self._matches(sentence.text, paper.language)
            relevance = min(value + _KEYWORD_SHARE * share, 1)
            worth = relevance + _usefulness(sentence)
            if relevance >= least and worth >= _MIN_WORTH and (keywords or not needs_keyword):
                yield ScoredSentence(sentence, round(relevance, 2), worth, keywords)

    def _most_promising(self, paper: PaperSentences) -> list[int]:
        """Of a book or a thesis, only so many sentences are embedded."""
        indices = list(range(len(paper.sentences)))
        if len(indices) > _MAX_EMBEDDED:
            promise = [self._matches(one.text, paper.language)[1] + _usefulness(one) for one in paper.sentences]
            indices.sort(key=lambda index: -promise[index])
        return indices[:_MAX_EMBEDDED]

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


def _is_main(sentence: Sentence) -> bool:
    return sentence.statement == "finding" and (sentence.heading == ABSTRACT or sentence.part == "conclusion")


def _usefulness(sentence: Sentence) -> float:
    place = 0.04 if sentence.heading == ABSTRACT and sentence.part != "methods" else _PLACE[sentence.part]
    doubts = 0.08 * sentence.other_work + 0.05 * leans_on_context(sentence.text) + 0.03 * sentence.scanned
    is_measured = sentence.statement == "finding" and "%" in sentence.text
    place += 0.05 * _is_main(sentence) + 0.03 * is_measured
    return _WORTH[sentence.statement] + place - doubts - 0.05 * (sentence.text.count(" ") < 11)
