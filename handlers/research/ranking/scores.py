"""The four scores beside relevance. What is not known of a paper gets the middle score, not the lowest."""

import math
import re
from collections.abc import Callable, Sequence
from statistics import median

from ..common.models import Paper, Scores

NEUTRAL = 0.5
CITATIONS_A_YEAR = 50
"""For the full score."""
HALF_LIFE_YEARS = 8
_DESIGNS = {
    1.0: r"meta.?analy|systematic (?:literature )?review|randomi[sz]ed|\brct\b|double.blind",
    0.8: r"controlled (?:clinical )?(?:trial|study)|clinical trial|\bexperiments?\b|experimental (?:study|results)"
    r"|\bcohort\b|longitudinal|case.control|prospective|benchmarks?\b|difference.in.difference",
    0.6: r"cross.sectional|\bsurvey\b|questionnaire|interviews?\b|case stud(?:y|ies)|empirical|simulations?\b"
    r"|retrospective|observational|qualitative|literature review|scoping review",
}
_NO_STUDY = re.compile(
    r"(?i)^(?:editorial(?: material)?|letter|comment(?:ary)?|news|note|(?:published )?erratum|correction|case reports?"
    r"|retraction(?: of publication| notice)?|paratext)$"
)
_NO_STUDY_TITLE = re.compile(r"(?i)^\W*(?:editorial|erratum|corrigendum|correction|comment on|reply to|letter to)\b")


def all_scores(papers: Sequence[Paper], relevances: Sequence[float], this_year: int) -> list[Scores]:
    def impact(paper: Paper) -> float | None:
        if paper.citations is None:
            return None
        years = max(this_year - paper.year + 1, 1) if paper.year else HALF_LIFE_YEARS
        return min(math.log1p(paper.citations / years) / math.log1p(CITATIONS_A_YEAR), 1)

    def recency(paper: Paper) -> float | None:
        return 0.5 ** (max(this_year - paper.year, 0) / HALF_LIFE_YEARS) if paper.year else None

    columns = (relevances, _filled(papers, impact), _filled(papers, recency), map(methodology, papers))
    return [
        Scores(
            **{name: round(value, 3) for name, value in zip(Scores.model_fields, row, strict=False)},
            accessibility=bool(paper.filename or paper.pdf_url or paper.pmcid or paper.arxiv_id),
        )
        for paper, *row in zip(papers, *columns, strict=True)
    ]


def methodology(paper: Paper) -> float:
    """By the strongest design that its type, title or abstract names. It is a hint, not an appraisal."""
    if paper.retracted:
        return 0
    text = " ".join([paper.title, *paper.publication_types, paper.abstract or ""]).lower()
    if any(map(_NO_STUDY.match, paper.publication_types)) or _NO_STUDY_TITLE.match(paper.title):
        return 0.2
    text = re.sub(r"non.?randomi[sz]ed", "", text)
    return next((score for score, pattern in _DESIGNS.items() if re.search(pattern, text)), NEUTRAL)


def _filled(papers: Sequence[Paper], score: Callable[[Paper], float | None]) -> list[float]:
    """An unknown value counts as the median of the others, or as neutral if that is more."""
    values = list(map(score, papers))
    middle = max(median([value for value in values if value is not None] or [NEUTRAL]), NEUTRAL)
    return [middle if value is None else value for value in values]
