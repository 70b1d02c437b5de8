"""Merge records of the same paper: by an identifier, then by title, year and first author. Linear in their number."""

import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..models import Paper
from .identifiers import family_name, folded, is_preprint_doi

TELLING_TITLE = 25
"""Letters. A shorter title, such as "Editorial", proves nothing without an author."""
_MOST_NAMESAKES = 20
_NOTICE = re.compile(r"(?i)^\W*(?:retracted(?: article| chapter)?|withdrawn)\s*[:\]]|\(retracted article.*")
_TRUSTED = ("Crossref", "PubMed", "Europe PMC")
"""They have the publisher's own data. Next come exports, then the aggregators, then a PDF's first page."""
_LEAST_TRUSTED = ("OpenAlex", "Semantic Scholar", "arXiv", "PDF")


class _Group:
    __slots__ = ("doi", "into", "papers", "pmid", "position")

    def __init__(self, paper: Paper, position: int) -> None:
        self.papers, self.position = [paper], position
        self.doi = None if is_preprint_doi(paper.doi) else paper.doi
        self.pmid = paper.pmid if paper.kind != "preprint" else None
        self.into: _Group | None = None

    def root(self) -> "_Group":
        group = self
        while group.into:
            group = group.into
        return group

    def conflicts(self, other: "_Group") -> bool:
        if self.doi and other.doi:
            return self.doi != other.doi
        return bool(self.pmid and other.pmid and self.pmid != other.pmid)

    def join(self, other: "_Group") -> None:
        large, small = (self, other) if len(self.papers) >= len(other.papers) else (other, self)
        large.papers += small.papers
        large.doi, large.pmid = large.doi or small.doi, large.pmid or small.pmid
        large.position, small.into = min(large.position, small.position), large


def merge(papers: Sequence[Paper]) -> list[Paper]:
    groups = [_Group(paper, position) for position, paper in enumerate(papers)]
    for key in ("doi", "pmid", "pmcid", "arxiv_id"):
        first: dict[str, _Group] = {}
        for paper, group in zip(papers, groups, strict=True):
            if value := getattr(paper, key):
                _join(first.setdefault(value, group), group)
    _join_by_title(papers, groups)
    roots = sorted((group for group in groups if not group.into), key=lambda group: group.position)
    return [best_of(group.papers) for group in roots]


def title_key(title: str) -> str:
    return "" if title == "unknown" else folded(_NOTICE.sub("", title))


def _join(one: _Group, other: _Group) -> bool:
    one, other = one.root(), other.root()
    if one is not other and not one.conflicts(other):
        one.join(other)
    return one.root() is other.root()


def _join_by_title(papers: Sequence[Paper], groups: list[_Group]) -> None:
    seen: dict[tuple[str, str], list[tuple[Paper, _Group]]] = {}
    # Those with authors first, so that one without finds them whatever the order of the sources.
    for paper, group in sorted(zip(papers, groups, strict=True), key=lambda pair: not pair[0].authors):
        title, author = title_key(paper.title), family_name(paper.authors[0]) if paper.authors else ""
        if not title or (not author and len(title) < TELLING_TITLE):
            continue
        namesakes = seen.setdefault((title, author), [])
        near = (other for rival, other in namesakes[-_MOST_NAMESAKES:] if _years_agree(paper, rival, title))
        if not any(_join(other, group) for other in near):
            namesakes.append((paper, group))
            if author:
                seen.setdefault((title, ""), []).append((paper, group))


def _years_agree(one: Paper, other: Paper, title: str) -> bool:
    """A paper may be online a year before it is in print, and a preprint for longer."""
    if not (one.year and other.year):
        return len(title) >= TELLING_TITLE
    slack = 0 if len(title) < TELLING_TITLE else 3 if "preprint" in (one.kind, other.kind) else 1
    return abs(one.year - other.year) <= slack


def best_of(papers: Sequence[Paper]) -> Paper:
    """One record with the best of each field. It describes the published paper, if there is one."""
    if len(papers) == 1:
        return papers[0]
    papers = sorted(papers, key=_distrust)

    def best(name: str, merit: Callable[[Any], Any] = lambda value: 0) -> Any:
        values = (value for paper in papers if (value := getattr(paper, name)) not in (None, [], "unknown"))
        return max(values, key=merit, default=getattr(papers[0], name))

    def union(values: Iterable[str | None]) -> list[str]:
        return list(dict.fromkeys(filter(None, values)))

    links = union(link for paper in papers for link in (paper.pdf_url, *paper.pdf_urls))
    fields = {name: best(name) for name in Paper.model_fields} | {
        "title": best("title", lambda title: not title.isupper()),
        "venue": best("venue", lambda venue: not venue.isupper()),
        "doi": best("doi", lambda doi: not is_preprint_doi(doi)),
        "authors": best("authors", _completeness),
        "abstract": best("abstract", len),
        "citations": best("citations", int),
        "retracted": any(paper.retracted for paper in papers),
        "pdf_url": links[0] if links else None,
        "pdf_urls": links[1:8],
    }
    for name in ("sources", "keywords", "publication_types"):
        fields[name] = union(value for paper in papers for value in getattr(paper, name))
    if fields["kind"] != "preprint":
        fields["publication_types"] = [name for name in fields["publication_types"] if name.casefold() != "preprint"]
    return papers[0].model_copy(
        update={name: value for name, value in fields.items() if value is not getattr(papers[0], name)}
    )


def _distrust(paper: Paper) -> tuple[bool, int]:
    if paper.source_db in _LEAST_TRUSTED:
        return paper.kind == "preprint", 10 + _LEAST_TRUSTED.index(paper.source_db)
    return paper.kind == "preprint", _TRUSTED.index(paper.source_db) if paper.source_db in _TRUSTED else 5


def _completeness(authors: list[str]) -> tuple[int, bool, bool]:
    return len(authors), "," in authors[0], len(re.findall(r"[^\W\d_]{2}[a-zà-ÿ]*", authors[0])) > 1
