"""Semantic Scholar's ranked search. Its Boolean one returns hits in no useful order."""

from collections.abc import Iterator
from typing import Any

from ..common.models import Paper
from ..papers.accessors import at, items
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

GAP_SECONDS = 1
MAX_RECORDS = 1000
_FIELDS = "title,abstract,authors,year,venue,journal,externalIds,citationCount,openAccessPdf,publicationTypes,url"


def search(client: Client, query: Query) -> Iterator[Page]:
    years = f"{query.start_year or ''}-{query.end_year or ''}"
    asked = {"query": query.text, "fields": _FIELDS, "year": "" if years == "-" else years, "limit": 100}
    key = {"x-api-key": client.settings.keys.semanticscholar.get_secret_value()}
    for offset in range(0, MAX_RECORDS, 100):
        yield client.get("/graph/v1/paper/search", asked | {"offset": offset}, parse_page, GAP_SECONDS, headers=key)


def parse_page(body: bytes) -> Page:
    reply = json_with(body, "total", "data")
    return Page(list(map(_paper, items(reply, "data"))), number(reply.get("total")))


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
