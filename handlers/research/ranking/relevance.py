"""How near each paper is to the question, by its words and its meaning, and by what the user has marked."""

from collections.abc import Sequence

import numpy as np

from ....state.index.vector_cache import cached_vectors
from ..common.models import Decision, Paper
from ..common.run_config import RunConfig
from ..runs.layout import CANDIDATES, MEMORY
from ..runs.run import Run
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
WANTED_SCORE = 8
"""In standard deviations. So far out, since papers marked in are few, and each should teach more than one left out."""
RIDGE = 2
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
        texts = [f"{one.title}. {one.title}. {one.abstract or ''} {', '.join(one.keywords)}" for one in papers]
        matrix = self._matrix = TermMatrix(texts, run.check)
        words = [term for text in (config.research_question, *config.terms) for term in _terms(matrix, text, False)]
        coverage = _coverage(config, matrix)
        # The scale of relevance, which means the same in any run. The order comes from comparing the papers.
        self._absolute = 0.75 * np.tanh(2 * np.maximum(cosines.mean(axis=1), 0)) + 0.25 * coverage
        by_words = min(len(config.terms) / ENOUGH_TERMS, 1) * _z_scores(matrix.scores(words))
        self._first_score = _z_scores(by_words + _z_scores(cosines.mean(axis=1)))
        # Nothing is known of a record without a title or an abstract, so it is not left out either.
        blank = np.array([paper.title == "unknown" and not paper.abstract for paper in papers])
        self._on_subject = (cosines.max(axis=1) >= MIN_COSINE) | (coverage >= 0.6) | blank

    def given(self, marks: Sequence[Decision | None]) -> tuple[list[float], list[bool]]:
        """Each paper's relevance from 0 to 1, and whether it is on the subject at all."""
        if not marks:
            return [], []
        matrix, vectors = self._matrix, self._vectors
        labels = np.array([{"in": 1, "out": -1}.get(mark or "", 0) for mark in marks])
        if matrix.size < MIN_FOR_FEEDBACK:
            score = _z_scores(self._absolute)
        else:
            score = _z_scores(self._first_score + 2 * _feedback(matrix, vectors, _examples(self._first_score, labels)))
        if labels.any():
            score = score + _from_marks(matrix, vectors, score, labels)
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


def _examples(score: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Weights that sum to 0: the best papers, by how far they stand out, against all."""
    weights = np.maximum(score - np.quantile(score, 1 - FEEDBACK_SHARE), 0) * (labels >= 0)
    return weights / weights.sum() - 1 / len(score) if weights.any() else weights


def _feedback(matrix: TermMatrix, vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
    by_words = matrix.similarity(weights) - weights * matrix.self_similarity()  # an example must not vouch for itself
    return 0.75 * _z_scores(by_words) + 0.25 * _z_scores(vectors @ (weights @ vectors))


def _from_marks(matrix: TermMatrix, vectors: np.ndarray, score: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """What the marks add: a kernel ridge regression on how far each lies from the score, by conjugate gradients."""
    marked, centred = labels != 0, vectors - vectors.mean(axis=0)
    own_matrix, own_vectors = matrix.of_rows(marked), centred[marked]
    residual = np.where(labels > 0, WANTED_SCORE - score, -np.maximum(score, 0))[marked]
    weights, direction = np.zeros(len(residual)), residual.copy()
    for _ in range(30):
        if (size := residual @ residual) < 1e-6:
            break
        product = own_matrix.similarity(direction) + 0.3 * (own_vectors @ (direction @ own_vectors)) + RIDGE * direction
        step = size / (direction @ product)
        weights, residual = weights + step * direction, residual - step * product
        direction = residual + (residual @ residual) / size * direction
    of_all = np.zeros(len(score))
    of_all[marked] = weights
    return matrix.similarity(of_all) + 0.3 * (centred @ (weights @ own_vectors))
