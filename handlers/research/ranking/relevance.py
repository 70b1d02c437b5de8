"""How near each paper is to the question, by its words and its meaning, and by what the user has marked."""

from collections.abc import Sequence

import numpy as np

from ....state.index.vector_cache import cached_vectors
from ..common.models import Decision, Paper
from ..common.run_config import RunConfig
from ..runs.layout import CANDIDATES, MEMORY
from ..runs.run import Run
from .learner import learnt_scores
from .studies import study_likeness
from .term_matrix import TermMatrix, terms_of

FEEDBACK_SHARE = 0.15
"""Of the papers, the best of which are taken as examples of what is wanted."""
MIN_FOR_FEEDBACK = 20
MIN_COSINE = 0.2
"""Below this, and without the question's terms, a paper is off the subject."""
MIN_COSINE_TO_MARKED = 0.5
"""With a paper that is marked in, from which another is on the subject whatever the question says."""
ENOUGH_TERMS = 15
"""With fewer, a paper's words say less than its meaning does, and count for less."""
STUDY_WEIGHT, STUDY_COSINES = 2.5, (0.1, 0.3)
"""What reporting a study can add, in standard deviations: nothing up to the first cosine, and all from the second."""
QUESTION_WEIGHT = 0.05
"""What the question's score counts beside what the marks teach, once many papers are marked in."""
MAX_COUNTED_OUT = 4
NEAR_SHARE, NEAR_BOUNDS = 0.62, (0.4, 0.45)
"""A paper is near the question from this share of the best one's relevance, held within these bounds."""


class Relevance:
    """All that does not depend on the marks is worked out once, since screening asks again after each."""

    def __init__(self, run: Run, papers: Sequence[Paper]) -> None:
        config, embedder = run.config, run.embedder
        summaries = [f"{paper.title}. {paper.abstract or ', '.join(paper.keywords)}" for paper in papers]
        self._vectors = cached_vectors(
            run.stores.database, embedder, summaries, run.in_desk(CANDIDATES.path), run.cores, run.check
        )
        run.file(f"{MEMORY}/vectors.npz").unlink(missing_ok=True)  # where earlier releases kept them
        if not papers:
            return
        queries = [embedder.embed_query(text) for text in (config.research_question, ", ".join(config.terms))]
        cosines = self._vectors @ np.array(queries).T
        cosine = cosines.mean(axis=1)
        texts = [f"{one.title}. {one.title}. {one.abstract or ''} {', '.join(one.keywords)}" for one in papers]
        matrix = self._matrix = TermMatrix(texts, run.check)
        words = [term for text in (config.research_question, *config.terms) for term in _terms(matrix, text, False)]
        coverage = _coverage(config, matrix)
        # The scale of relevance, which means the same in any run. The order comes from comparing the papers.
        self._absolute = 0.75 * np.tanh(2 * np.maximum(cosine, 0)) + 0.25 * coverage
        by_words = min(len(config.terms) / ENOUGH_TERMS, 1) * _z_scores(matrix.scores(words))
        if len(papers) < MIN_FOR_FEEDBACK:
            self._score = _z_scores(self._absolute)
        else:
            studies = study_likeness(papers, self._vectors, embedder) * np.interp(cosine, STUDY_COSINES, (0, 1))
            first = _z_scores(_z_scores(by_words + _z_scores(cosine)) + STUDY_WEIGHT * studies)
            self._score = _z_scores(first + 2 * _feedback(matrix, self._vectors, _examples(first)))
        self._centred = self._vectors - self._vectors.mean(axis=0)
        # Nothing is known of a record without a title or an abstract, so it is not left out either.
        blank = np.array([paper.title == "unknown" and not paper.abstract for paper in papers])
        self._on_subject = (cosines.max(axis=1) >= MIN_COSINE) | (coverage >= 0.6) | blank

    def given(self, marks: Sequence[Decision | None]) -> tuple[list[float], list[bool]]:
        """Each paper's relevance from 0 to 1, and whether it is on the subject at all."""
        if not marks:
            return [], []
        score, vectors = self._score, self._vectors
        labels = np.array([{"in": 1, "out": -1}.get(mark or "", 0) for mark in marks])
        if labels.any():
            # The papers offered first are all on the subject, so a few marked out must not turn the order from it.
            caution = min(np.sum(labels < 0), MAX_COUNTED_OUT) / (np.sum(labels > 0) + 0.5)
            score = QUESTION_WEIGHT * (1 + caution) * score + learnt_scores(self._matrix, self._centred, labels)
        like_marked = (vectors @ vectors[labels > 0].T).max(axis=1, initial=0) >= MIN_COSINE_TO_MARKED
        relevances = np.interp(score, np.sort(score), np.sort(self._absolute))
        return relevances.tolist(), (self._on_subject | like_marked).tolist()

    def near(self, marks: Sequence[Decision | None]) -> list[bool]:
        """Whether each is near the question or a paper marked in, by its own text and whatever its rank."""
        if not marks:
            return []
        wanted = self._vectors[[mark == "in" for mark in marks]]
        like_marked = (self._vectors @ wanted.T).max(axis=1, initial=0) >= MIN_COSINE_TO_MARKED
        least = np.clip(NEAR_SHARE * self._absolute.max(), *NEAR_BOUNDS)
        return ((self._absolute >= least) | like_marked).tolist()


def _terms(matrix: TermMatrix, text: str, as_phrase: bool) -> list[str]:
    terms = terms_of(text)
    if text.endswith("*") and len(terms) == 1:
        return [term for term in matrix.columns if term.startswith(terms[0]) and " " not in term]
    pairs = [term for term in terms if " " in term]
    return pairs if as_phrase and pairs else [term for term in terms if " " not in term]


def _coverage(config: RunConfig, matrix: TermMatrix) -> np.ndarray:
    """The share of the concept groups of which a paper holds a term."""
    groups = config.search_parameters.concept_groups
    terms = ([term for keyword in group for term in _terms(matrix, keyword, True)] for group in groups)
    return sum((matrix.scores(each) > 0 for each in terms), np.zeros(matrix.size)) / max(len(groups), 1)


def _z_scores(values: np.ndarray) -> np.ndarray:
    return (values - values.mean()) / max(values.std(), 1e-6)


def _examples(score: np.ndarray) -> np.ndarray:
    """Weights that sum to 0: the best papers, by how far they stand out, against all."""
    weights = np.maximum(score - np.quantile(score, 1 - FEEDBACK_SHARE), 0)
    return weights / weights.sum() - 1 / len(score) if weights.any() else weights


def _feedback(matrix: TermMatrix, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    by_words = matrix.similarity(weights) - weights * matrix.self_similarity()  # an example must not vouch for itself
    return 0.75 * _z_scores(by_words) + 0.25 * _z_scores(vectors @ (weights @ vectors))
