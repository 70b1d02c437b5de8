"""A record as a reference: what kind of work it is, its fields in CSL's terms, and what it lacks."""

import re
from typing import Any

from ..common.identifiers import arxiv_id, is_preprint_doi, page_range
from ..common.models import Paper
from .journals import is_abbreviated, journal_name
from .names import is_cut_short, parse_names
from .sentence_case import sentence_case

_TYPES = {
    "article": "article-journal",
    "conference": "paper-conference",
    "preprint": "article",
    "book": "book",
    "chapter": "chapter",
    "thesis": "thesis",
    "report": "report",
}
_CONFERENCE = re.compile(r"(?i)\b(?:conference|symposium|workshop|annual meeting|congress)\b")
_DATED_PROCEEDINGS = re.compile(r"(?i)^(?:proceedings|proc\.|findings) of\b.*(?:\b(?:19|20)\d\d|['’]\d\d)\b")
_SERVER = re.compile(r"(?i)\b(?:arxiv|biorxiv|medrxiv|chemrxiv|psyarxiv|socarxiv|techrxiv|ssrn|research square)\b")
_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{1,5}\d{3,}|e\d+|\d{6,}")
_DATABASE_LINK = re.compile(
    r"(?i)//[^/]*(?:proxy|ebsco|ovid|proquest|scopus|embase|webof(?:science|knowledge))|/login\b|[?&]url=http"
)
"""It opens for one library's members at most, so styles leave it out."""
_OTHER_TITLE = re.compile(r"(?<=\S); \[[^\[\]]{20,}\]$")
"""Scopus appends the title in the paper's other language."""
_NEEDED = {
    "article-journal": {"container-title": "journal", "volume": "volume", "page": "pages or article number"},
    "paper-conference": {"container-title": "proceedings", "page": "pages"},
    "chapter": {"container-title": "book title", "editor": "editors", "publisher": "publisher", "page": "pages"},
    "article": {"publisher": "repository"},
    "thesis": {"publisher": "university"},
}
_BOOK_PUBLISHERS = {
    **{"10.1007": "Springer", "10.1002": "Wiley", "10.1016": "Elsevier", "10.4324": "Routledge", "10.4135": "SAGE"},
    **{"10.1017": "Cambridge University Press", "10.1093": "Oxford University Press", "10.1201": "CRC Press"},
    **{"10.1515": "De Gruyter", "10.7551": "MIT Press"},
}
"""By the prefix of their DOIs. A publisher's own export does not name it."""

Item = dict[str, Any]


def csl_item(paper: Paper) -> Item:
    kind = _type(paper)
    item: Item = {
        "type": kind,
        "title": cited_title(paper),
        "author": [name.as_csl() for name in parse_names(paper.authors)],
        "issued": paper.year and {"date-parts": [[paper.year]]},
        "DOI": paper.doi,
        "URL": None if paper.doi or _DATABASE_LINK.search(paper.url or "") else paper.url,
        "publisher": paper.publisher or (_publisher_of(paper.doi) if kind in ("book", "chapter") else None),
        "genre": "Thesis" if kind == "thesis" else None,  # the degree is not known
    }
    if kind in ("chapter", "paper-conference", "book", "report"):  # a journal's editors are not cited
        item["editor"] = [name.as_csl() for name in parse_names(paper.editors)]
    if kind == "book" and not paper.editors and _CONFERENCE.search(paper.title):  # proceedings have no authors
        item["editor"] = item.pop("author")
    if kind == "article":
        number = paper.arxiv_id or arxiv_id(paper.doi) or arxiv_id(paper.url)
        server = _SERVER.search(paper.venue or "")
        item["publisher"] = "arXiv" if number else server[0] if server else paper.venue or paper.publisher
        if number:
            item |= {"number": f"arXiv:{number}", "URL": None if paper.doi else f"https://arxiv.org/abs/{number}"}
    elif kind in ("article-journal", "paper-conference", "chapter"):
        venue = paper.venue and (
            _book_title(paper.venue) if kind == "chapter" else journal_name(paper.venue, paper.issn)
        )
        item |= {"container-title": venue, "volume": paper.volume, "issue": paper.issue} | _pages(paper, kind)
    else:
        item["publisher"] = item["publisher"] or (paper.venue if kind != "book" else None)
    return {key: value for key, value in item.items() if value}


def bare_title(paper: Paper) -> str:
    title = _OTHER_TITLE.sub("", paper.title.strip())
    return re.sub(r"(?<=[^.\s]{4})(?<!\bet al)\.$", "", title)  # PubMed ends titles with a stop


def cited_title(paper: Paper) -> str:
    return sentence_case(bare_title(paper), paper.abstract or "", paper.keywords)


def missing_fields(paper: Paper) -> list[str]:
    item = csl_item(paper)
    needed = {"author": "authors", "issued": "year"} | _NEEDED.get(item["type"], {"publisher": "publisher"})
    stand_ins = {"page": "number", "author": "editor" if item["type"] == "book" else ""}
    missing = [name for key, name in needed.items() if key not in item and stand_ins.get(key) not in item]
    if item["type"] == "article-journal" and is_abbreviated(item.get("container-title", "")):
        missing.append("full name of the journal")
    if item["type"] == "article" and "number" in item and paper.doi and not is_preprint_doi(paper.doi):
        missing.append("journal of the published version")
    return missing + ["further authors"] * is_cut_short(paper.authors)


def _type(paper: Paper) -> str:
    venue = paper.venue or ""
    if paper.kind == "report" and _SERVER.search(venue):  # as reference managers without a type for preprints have it
        return "article"
    if paper.kind in ("article", "unknown", "other"):
        if is_preprint_doi(paper.doi) or _SERVER.search(venue) or (paper.arxiv_id and not (venue or paper.doi)):
            return "article"
        is_dated_proceedings = _DATED_PROCEEDINGS.search(venue) and not paper.volume
        if (_CONFERENCE.search(venue) or is_dated_proceedings) and "journal" not in venue.lower():
            return "paper-conference"
    return _TYPES.get(paper.kind, "article-journal")


def _publisher_of(doi: str | None) -> str | None:
    return _BOOK_PUBLISHERS.get((doi or "").partition("/")[0])


def _book_title(title: str) -> str:
    return journal_name(title) if _CONFERENCE.search(title) else sentence_case(title)


def _pages(paper: Paper, kind: str) -> dict[str, str]:
    """Beside an article number, pages that count from 1 only say how long it is."""
    pages = paper.pages
    if (number := paper.article_number) and (not pages or pages == number or pages.startswith("1-")):
        return {"number": number} if kind == "article-journal" else {"page": pages or number}
    if not pages:
        return {}
    if each := page_range(pages):
        pages = each[0] if len(each) == 1 else f"{each[0]}-{each[-1]}"
    ends_the_doi = len(pages) == 5 and pages.isdigit() and (paper.doi or "").endswith(pages)
    is_number = kind == "article-journal" and (_ARTICLE_NUMBER.fullmatch(pages) or ends_the_doi)
    return {"number" if is_number else "page": pages}
