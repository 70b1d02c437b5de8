"""Semantic Scholar's ranked search. Its Boolean one returns hits in no useful order."""

from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from ..common.identifiers import is_preprint_doi
from ..common.models import Paper
from ..papers.accessors import at, items
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

GAP_SECONDS = 1
MAX_RECORDS = 1000
PAGE = 100
_FIELDS = "title,abstract,authors,year,venue,journal,externalIds,citationCount,openAccessPdf,publicationTypes,url"


def search(client: Client, query: Query) -> Iterator[Page]:
    years = f"{query.start_year or ''}-{query.end_year or ''}"
    asked = {"query": query.text, "fields": _FIELDS, "year": "" if years == "-" else years}
    key = {"x-api-key": client.settings.keys.semanticscholar.get_secret_value()}
    offset, given = 0, 0
    while offset < MAX_RECORDS:
        place = {"offset": offset, "limit": min(PAGE, MAX_RECORDS - offset)}
        page, following = client.get("/graph/v1/paper/search", asked | place, parse_page, GAP_SECONDS, headers=key)
        given += len(page.papers)
        if following is not None and following > offset:
            yield page._replace(hits=max(page.hits or 0, given + 1))
            offset = following
        else:  # its total is an estimate, and mostly too high
            yield page if offset + len(page.papers) >= MAX_RECORDS else page._replace(hits=given)
            return


def linked(client: Client, paper: Paper, is_forward: bool, query: Query) -> Iterator[Page]:
    """The papers that cite this one, or that it cites. Many publishers have it withhold the latter."""

    def parse(body: bytes) -> tuple[Page, int | None]:
        reply = json_with(body, "data")
        found = [_paper(at(link, "citingPaper" if is_forward else "citedPaper")) for link in items(reply, "data")]
        return Page(found, None), number(reply.get("next"))

    ids = (("DOI", None if is_preprint_doi(paper.doi) else paper.doi), ("ARXIV", paper.arxiv_id), ("PMID", paper.pmid))
    name = next((f"{kind}:{value}" for kind, value in (*ids, ("DOI", paper.doi)) if value), None)
    key, offset = {"x-api-key": client.settings.keys.semanticscholar.get_secret_value()}, 0
    while name:
        path = f"/graph/v1/paper/{quote(name, safe=':/')}/{'citations' if is_forward else 'references'}"
        asked = {"fields": _FIELDS, "offset": offset, "limit": min(query.limit, 500)}
        page, following = client.get(path, asked, parse, GAP_SECONDS, None, key, lambda: (Page([], None), None))
        yield page._replace(hits=following and following + 1)
        if not following or following <= offset:
            return
        offset = following


def parse_page(body: bytes) -> tuple[Page, int | None]:
    """With the offset of the next, unless it is the last."""
    reply = json_with(body, "total", "data")
    return Page(list(map(_paper, items(reply, "data"))), number(reply.get("total"))), number(reply.get("next"))


def _paper(paper: Any) -> Paper | None:
    ids = at(paper, "externalIds")
    return make_paper(
        "Semantic Scholar",
        doi=at(ids, "DOI"),
        title=at(paper, "title"),
        authors=[at(author, "name") for author in items(paper, "authors")],
        year=at(paper, "year"),
        abstract=at(paper, "abstract"),
        publication_types=items(paper, "publicationTypes"),
        venue=at(paper, "journal", "name") or at(paper, "venue"),
        volume=at(paper, "journal", "volume"),
        pages=at(paper, "journal", "pages"),
        citations=at(paper, "citationCount"),
        url=at(paper, "url"),
        pdf_urls=[at(paper, "openAccessPdf", "url")],
        pmid=at(ids, "PubMed"),
        pmcid=at(ids, "PubMedCentral"),
        arxiv=f"arXiv:{at(ids, 'ArXiv')}",
    )
