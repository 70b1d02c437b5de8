"""What the user's marks teach: a linear classifier over the papers' terms and vectors, fitted by least squares."""

import numpy as np

from .term_matrix import TermMatrix

VECTOR_WEIGHT = 0.15
"""Beside 1 for the terms, which tell the papers of one subject apart better than vectors do."""
RIDGE = 2
MAX_STEPS = 40


def learnt_scores(matrix: TermMatrix, centred: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Higher for a paper like those labelled 1, and lower for one like those labelled -1. The unmarked have 0.

    The few marked in weigh as much together as the many marked out. It is solved in the dual, by conjugate gradients.
    """
    marked = labels != 0
    own_matrix, own_vectors, targets = matrix.of_rows(marked), centred[marked], labels[marked].astype(float)
    wanted = targets > 0
    rarity = 1 / np.where(wanted, wanted.sum(), (~wanted).sum())
    ridges = RIDGE * rarity.mean() / rarity

    def by_vectors(vectors: np.ndarray, weights: np.ndarray) -> np.ndarray:
        return VECTOR_WEIGHT * (vectors @ (weights.astype(np.float32) @ own_vectors))

    weights, residual, direction = np.zeros(len(targets)), targets, targets
    for _ in range(MAX_STEPS):
        if (size := residual @ residual) < 1e-5 * len(targets):
            break
        intercept = direction.sum()
        product = own_matrix.similarity(direction) + by_vectors(own_vectors, direction) + intercept + ridges * direction
        step = size / (direction @ product)
        weights, residual = weights + step * direction, residual - step * product
        direction = residual + (residual @ residual) / size * direction
    return matrix.products(own_matrix.weighted_sum(weights)) + by_vectors(centred, weights)
