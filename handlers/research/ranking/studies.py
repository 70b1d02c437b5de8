"""How much each abstract reads like the report of a study.

The papers that sound most like a question are overviews and opinions, while those that answer it have results.
"""

import re
from collections.abc import Sequence

import numpy as np

from ....state.models.embedder import Embedder
from ..common.models import Paper
from .scores import NEUTRAL, methodology

ENOUGH_FIGURES = 20
_FIGURE = re.compile(r"(?<![\w.-])(?!(?:19|20)\d\d\b)\d+(?:[.,]\d+)*")
"""Not a year, nor part of a name such as COVID-19."""
_STUDY = (
    "We conducted a study to test this. Methods: participants were assigned to groups and outcomes were measured. "
    "Results: there was a significant difference."
)
_ESSAY = "This article reviews the literature and discusses current issues, concepts and perspectives."


def study_likeness(papers: Sequence[Paper], vectors: np.ndarray, embedder: Embedder) -> np.ndarray:
    """From 0 to 1, by the figures that it gives, the design that it names, and its manner."""
    figures = np.array([_by_figures(paper.abstract) if paper.abstract else NEUTRAL for paper in papers])
    design = np.interp(list(map(methodology, papers)), (0.2, 1), (0, 1))
    manner = np.interp(vectors @ (embedder.embed_query(_STUDY) - embedder.embed_query(_ESSAY)), (-0.2, 0.2), (0, 1))
    return 0.5 * figures + 0.25 * design + 0.25 * manner


def _by_figures(abstract: str) -> float:
    return min(np.log1p(len(_FIGURE.findall(abstract))) / np.log1p(ENOUGH_FIGURES), 1)
