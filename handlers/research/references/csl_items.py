"""A record as a reference: what kind of work it is, its fields in CSL's terms, and what it lacks."""

import re
from typing import Any

from ..common.identifiers import arxiv_id, is_preprint_doi, page_range
from ..common.models import Paper
from .names import is_cut_short, parse_names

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
_SERVER = re.compile(r"(?i)\b(?:arxiv|biorxiv|medrxiv|chemrxiv|psyarxiv|socarxiv|techrxiv|ssrn|research square)\b")
_ARTICLE_NUMBER = re.compile(r"[A-Za-z]{1,5}\d{3,}|e\d+|\d{6,}")
_NEEDED = {
    "article-journal": {"container-title": "journal", "volume": "volume", "page": "pages or article number"},
    "paper-conference": {"container-title": "proceedings", "page": "pages"},
    "chapter": {"container-title": "book title", "publisher": "publisher", "page": "pages"},
    "article": {"publisher": "repository"},
    "thesis": {"publisher": "university"},
}

Item = dict[str, Any]


def csl_item(paper: Paper) -> Item:
    kind = _type(paper)
    item: Item = {
        "type": kind,
        "title": re.sub(r"(?<=[^.\s]{4})(?<!\bet al)\.$", "", paper.title.strip()),  # PubMed ends titles with a stop
        "author": [name.as_csl() for name in parse_names(paper.authors)],
        "issued": paper.year and {"date-parts": [[paper.year]]},
        "DOI": paper.doi,
        "URL": None if paper.doi else paper.url,
        "publisher": paper.publisher,
        "genre": "Thesis" if kind == "thesis" else None,  # the degree is not known
    }
    if kind == "article":
        number = paper.arxiv_id or arxiv_id(paper.doi) or arxiv_id(paper.url)
        server = _SERVER.search(paper.venue or "")
        item["publisher"] = "arXiv" if number else server[0] if server else paper.venue or paper.publisher
        if number:
            item |= {"number": f"arXiv:{number}", "URL": None if paper.doi else f"https://arxiv.org/abs/{number}"}
    elif kind in ("article-journal", "paper-conference", "chapter"):
        item |= {"container-title": paper.venue, "volume": paper.volume, "issue": paper.issue}
        item |= _pages(paper.pages, kind)
    else:
        item["publisher"] = paper.publisher or (paper.venue if kind != "book" else None)
    return {key: value for key, value in item.items() if value}


def missing_fields(paper: Paper) -> list[str]:
    item = csl_item(paper)
    needed = {"author": "authors", "issued": "year"} | _NEEDED.get(item["type"], {"publisher": "publisher"})
    missing = [name for key, name in needed.items() if key not in item and not (key == "page" and "number" in item)]
    if item["type"] == "chapter":  # no source gives them to us
        missing.append("editors")
    return missing + ["further authors"] * is_cut_short(paper.authors)


def _type(paper: Paper) -> str:
    venue = paper.venue or ""
    if paper.kind in ("article", "unknown", "other"):
        if is_preprint_doi(paper.doi) or _SERVER.search(venue) or (paper.arxiv_id and not (venue or paper.doi)):
            return "article"
        if _CONFERENCE.search(venue) and "journal" not in venue.lower():
            return "paper-conference"
    return _TYPES.get(paper.kind, "article-journal")


def _pages(pages: str | None, kind: str) -> dict[str, str]:
    if not pages:
        return {}
    if each := page_range(pages):
        pages = each[0] if len(each) == 1 else f"{each[0]}-{each[-1]}"
    is_number = kind == "article-journal" and _ARTICLE_NUMBER.fullmatch(pages)
    return {"number" if is_number else "page": pages}
