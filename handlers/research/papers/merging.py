"""Merge records of the same paper: by an identifier, then by title, year and first author. Linear in their number."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Sequence
from typing import Any

from ..common.identifiers import family_name, folded, is_preprint_doi
from ..common.models import FROM_CITATIONS, FROM_PDF, Paper

MIN_TITLE_LETTERS = 25
"""A shorter title, such as "Editorial", proves nothing without an author."""
_MAX_NAMESAKES = 20
_NOTICE = re.compile(r"(?i)^\W*(?:retracted(?: article| chapter)?|withdrawn)\s*[:\]]|\(retracted article.*")
_BY_TRUST = ("Crossref", "PubMed", "Europe PMC", "an export", "OpenAlex", "Semantic Scholar", "arXiv")
_BY_TRUST += (FROM_CITATIONS, FROM_PDF)
"""The first three have the publisher's own data."""
_GREEK = {point: unicodedata.name(chr(point)).split()[-1].lower() for point in range(ord("α"), ord("ω") + 1)}
_GREEK[ord("λ")] = "lambda"
_UNKNOWN = (None, "unknown", [])


class _Record:
    """What a record is compared by. A node of a union-find, whose root has the identifiers of all."""

    __slots__ = ("author", "doi", "is_preprint", "parent", "pmid", "title", "year")

    def __init__(self, paper: Paper) -> None:
        self.title, self.author = (
            _spelled_out(title_key(paper.title)),
            family_name(paper.authors[0]) if paper.authors else "",
        )
        self.year, self.is_preprint = paper.year, paper.kind == "preprint"
        self.doi = None if is_preprint_doi(paper.doi) else paper.doi
        self.pmid = None if self.is_preprint else paper.pmid
        self.parent: _Record | None = None

    def root(self) -> "_Record":
        record = self
        while parent := record.parent:
            record.parent = parent.parent or parent  # halves the way for next time
            record = record.parent
        return record

    def conflicts(self, other: "_Record") -> bool:
        if self.doi and other.doi:
            return self.doi != other.doi
        return bool(self.pmid and other.pmid and self.pmid != other.pmid)


def merge(papers: Sequence[Paper]) -> list[Paper]:
    records = list(map(_Record, papers))
    for key in ("doi", "pmid", "pmcid", "arxiv_id"):
        first: dict[str, _Record] = {}
        for paper, record in zip(papers, records, strict=True):
            if value := getattr(paper, key):
                _join(first.setdefault(value, record), record)
    _join_by_title(records)
    groups: dict[_Record, list[Paper]] = {}
    for paper, record in zip(papers, records, strict=True):
        groups.setdefault(record.root(), []).append(paper)
    return list(map(best_of, groups.values()))


def title_key(title: str) -> str:
    return "" if title == "unknown" else folded(_NOTICE.sub("", title))


def _spelled_out(key: str) -> str:
    """One database has "β", and another "beta"."""
    return key if key.isascii() else key.translate(_GREEK)


def _join(one: _Record, other: _Record) -> bool:
    """Returns whether they are one paper now."""
    one, other = one.root(), other.root()
    if one is not other:
        if one.conflicts(other):
            return False
        one.doi, one.pmid, other.parent = one.doi or other.doi, one.pmid or other.pmid, one
    return True


def _join_by_title(records: list[_Record]) -> None:
    seen: dict[tuple[str, str], list[_Record]] = {}
    anonymous = {record.title for record in records if not record.author}
    # Those with authors first, so that one without finds them whatever the order of the sources.
    for record in sorted(records, key=lambda record: not record.author):
        if not record.title or (not record.author and len(record.title) < MIN_TITLE_LETTERS):
            continue
        namesakes = seen.setdefault((record.title, record.author), [])
        if not any(_years_agree(record, other) and _join(other, record) for other in namesakes[-_MAX_NAMESAKES:]):
            namesakes.append(record)
            if record.author and record.title in anonymous:
                seen.setdefault((record.title, ""), []).append(record)


def _years_agree(one: _Record, other: _Record) -> bool:
    """A paper may be online a year before it is in print, and a preprint for longer."""
    if len(one.title) < MIN_TITLE_LETTERS:
        return bool(one.year) and one.year == other.year
    slack = 3 if one.is_preprint or other.is_preprint else 1
    return not (one.year and other.year) or abs(one.year - other.year) <= slack


def best_of(papers: Sequence[Paper]) -> Paper:
    """One record with the best of each field. It describes the published paper, if there is one."""
    if len(papers) == 1:
        return papers[0]
    papers = sorted(papers, key=_trust_order)
    own = vars(papers[0])
    fields = dict(own)
    for paper in papers[1:]:
        for name, value in vars(paper).items():
            if value != fields[name] and _is_better(name, value, fields[name]):
                fields[name] = value
    links = _union(link for paper in papers for link in (paper.pdf_url, *paper.pdf_urls))
    fields |= {"pdf_url": links[0] if links else None, "pdf_urls": links[1:8]}
    for name in ("sources", "keywords", "publication_types", "labels", "found_via"):
        fields[name] = _union(value for paper in papers for value in getattr(paper, name))
    if fields["kind"] != "preprint":
        fields["publication_types"] = [name for name in fields["publication_types"] if name.casefold() != "preprint"]
    return papers[0].model_copy(update={name: value for name, value in fields.items() if value != own[name]})


def _is_better(name: str, value: Any, held: Any) -> bool:
    """Than the value of a more trusted record."""
    if value in _UNKNOWN or held in _UNKNOWN:
        return value not in _UNKNOWN
    return bool(quality := _QUALITY.get(name)) and quality(value) > quality(held)


def _union(values: Iterable[Any]) -> list[Any]:
    return list(dict.fromkeys(filter(None, values)))


def _trust_order(paper: Paper) -> tuple[bool, int]:
    return paper.kind == "preprint", _BY_TRUST.index(paper.source_db if paper.source_db in _BY_TRUST else "an export")


def _completeness(authors: list[str]) -> tuple[int, bool, bool]:
    return len(authors), "," in authors[0], len(re.findall(r"[^\W\d_]{2}[a-zà-ÿ]*", authors[0])) > 1


_QUALITY: dict[str, Callable[[Any], Any]] = {
    "title": lambda title: not title.isupper(),
    "venue": lambda venue: not venue.isupper(),
    "doi": lambda doi: not is_preprint_doi(doi),
    "authors": _completeness,
    "abstract": len,
    "citations": int,
    "retracted": bool,
}
