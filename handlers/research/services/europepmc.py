"""Europe PMC."""

from collections.abc import Iterator
from typing import Any

from ..common.models import Paper
from ..papers.accessors import at, items
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

GAP_SECONDS = 0.2


def search(client: Client, query: Query) -> Iterator[Page]:
    text, first, last, _ = query
    if first or last:
        text = f"({text}) AND PUB_YEAR:[{first or 1800} TO {last or 2100}]"
    cursor, former = "*", None
    while cursor and cursor != former:
        asked = {"query": text, "format": "json", "resultType": "core", "pageSize": 100, "cursorMark": cursor}
        former, (page, cursor) = cursor, client.get("/search", asked, parse_page, GAP_SECONDS)
        yield page


def parse_page(body: bytes) -> tuple[Page, str]:
    reply = json_with(body, "hitCount")
    page = Page(list(map(_paper, items(reply, "resultList", "result"))), number(reply["hitCount"]))
    return page, str(reply.get("nextCursorMark") or "")


def _paper(result: Any) -> Paper | None:
    authors = [
        f"{at(each, 'lastName')}, {at(each, 'firstName')}"
        if at(each, "lastName") and at(each, "firstName")
        else at(each, "fullName") or at(each, "collectiveName")
        for each in items(result, "authorList", "author")
    ]
    links = items(result, "fullTextUrlList", "fullTextUrl")
    open_links = [link for link in links if at(link, "availabilityCode") in ("OA", "F")]
    return make_paper(
        "Europe PMC",
        doi=at(result, "doi"),
        title=at(result, "title"),
        authors=authors or str(at(result, "authorString") or "").rstrip(".").split(","),
        year=at(result, "pubYear"),
        abstract=at(result, "abstractText"),
        kind=at(result, "source"),
        publication_types=items(result, "pubTypeList", "pubType"),
        venue=at(result, "journalInfo", "journal", "title"),
        volume=at(result, "journalInfo", "volume"),
        issue=at(result, "journalInfo", "issue"),
        pages=at(result, "pageInfo"),
        citations=at(result, "citedByCount"),
        pdf_urls=[at(link, "url") for link in open_links if at(link, "documentStyle") == "pdf"],
        pmid=at(result, "pmid"),
        pmcid=at(result, "pmcid"),
        keywords=items(result, "keywordList", "keyword"),
    )
