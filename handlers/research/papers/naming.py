"""The record that a person means by a DOI, a link, a title or a reference."""

import re
from collections.abc import Sequence
from typing import TypeVar

from ..common.identifiers import arxiv_id, bare_doi, family_name, folded
from ..common.models import Paper

P = TypeVar("P", bound=Paper)
_YEAR = re.compile(r"\b(?:1[6-9]|20)\d\d\b")
_FILLERS = frozenset({"et", "al", "and", "und", "the", "of", "in", "a", "on", "for"})
_MIN_TITLE_LENGTH = 20


def find_named(named: str, papers: Sequence[P]) -> P | None:
    """`named` is a DOI, a link, a title, a whole reference, or "Quill et al. (2020)" with or without a short title."""
    doi, arxiv, whole = bare_doi(named), arxiv_id(named), folded(named)
    for paper in papers:
        if (doi and paper.doi == doi) or (arxiv and paper.arxiv_id == arxiv):
            return paper
    for paper in papers:
        titles = folded(paper.title), folded(paper.title.partition(":")[0])
        is_another = doi and paper.doi
        if not is_another and (whole in titles or (len(titles[0]) >= _MIN_TITLE_LENGTH and titles[0] in whole)):
            return paper
    if year := _YEAR.search(named):
        words = _words(_YEAR.sub(" ", named))
        return next((paper for paper in papers if paper.year == int(year[0]) and _answers_to(paper, words)), None)
    return None


def _answers_to(paper: Paper, words: set[str]) -> bool:
    """By its first author, if the name says little that the record does not."""
    known = _words(" ".join([*paper.authors, paper.title, paper.venue or ""]))
    return bool(paper.authors) and family_name(paper.authors[0]) in words and 4 * len(words - known) <= len(words)


def _words(text: str) -> set[str]:
    words = {folded(word) for word in re.split(r"[\s,;:.()/]+", text)} - _FILLERS
    return {word for word in words if len(word) > 1}
