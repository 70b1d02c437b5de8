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


def score_relevance(
    run: Run, papers: Sequence[Paper], marks: Sequence[Decision | None]
) -> tuple[list[float], list[bool]]:
    """Each paper's relevance from 0 to 1, and whether it is on the subject at all."""
    config, embedder = run.config, run.embedder
    summaries = [f"{paper.title}. {paper.abstract or ', '.join(paper.keywords)}" for paper in papers]
    vectors = cached_vectors(
        run.stores.database, embedder, summaries, run.in_desk(CANDIDATES.path), run.cores, run.check
    )
    run.file(f"{MEMORY}/vectors.npz").unlink(missing_ok=True)  # where earlier releases kept them
    if not papers:
        return [], []
    queries = np.array([embedder.embed_query(text) for text in (config.research_question, ", ".join(config.terms))])
    texts = [f"{paper.title}. {paper.title}. {paper.abstract or ''} {', '.join(paper.keywords)}" for paper in papers]
    labels = np.array([{"in": 1, "out": -1}.get(mark or "", 0) for mark in marks])
    relevances, on_subject = _combined(config, TermMatrix(texts, run.check), vectors, vectors @ queries.T, labels)
    # Nothing is known of a record without a title or an abstract, so it is not left out either.
    blank = np.array([paper.title == "unknown" and not paper.abstract for paper in papers])
    return relevances.tolist(), (on_subject | blank).tolist()


def _combined(
    config: RunConfig, matrix: TermMatrix, vectors: np.ndarray, cosines: np.ndarray, labels: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`cosines` has a column for the question and one for its terms. `labels` are 1 (in), -1 (out) or 0."""
    words = [term for text in (config.research_question, *config.terms) for term in _terms(matrix, text, False)]
    coverage = _coverage(config, matrix)
    # The scale of relevance, which means the same in any run. The order comes from comparing the papers.
    absolute = 0.75 * np.tanh(2 * np.maximum(cosines.mean(axis=1), 0)) + 0.25 * coverage
    if matrix.size < MIN_FOR_FEEDBACK:
        score = _z_scores(absolute)
    else:
        by_words = min(len(config.terms) / ENOUGH_TERMS, 1) * _z_scores(matrix.scores(words))
        score = _z_scores(by_words + _z_scores(cosines.mean(axis=1)))
        score = _z_scores(score + 2 * _feedback(matrix, vectors, _examples(score, labels)))
    if labels.any():
        score = score + _from_marks(matrix, vectors, score, labels)
    like_marked = (vectors @ vectors[labels > 0].T).max(axis=1, initial=0) >= MIN_COSINE_TO_MARKED
    on_subject = (cosines.max(axis=1) >= MIN_COSINE) | (coverage >= 0.6) | like_marked
    return np.interp(score, np.sort(score), np.sort(absolute)), on_subject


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

    def kernel(weights: np.ndarray) -> np.ndarray:
        return matrix.similarity(weights) + 0.3 * centred @ (weights @ centred)

    residual = np.where(labels > 0, WANTED_SCORE - score, -np.maximum(score, 0)) * marked
    weights, direction = np.zeros(len(score)), residual.copy()
    for _ in range(30):
        if (size := residual @ residual) < 1e-6:
            break
        product = kernel(direction) * marked + RIDGE * direction
        step = size / (direction @ product)
        weights, residual = weights + step * direction, residual - step * product
        direction = residual + (residual @ residual) / size * direction
    return kernel(weights)
