"""arXiv."""

from collections.abc import Iterator
from functools import partial
from typing import Any

from ...core.http import HttpError
from ..common.identifiers import arxiv_id
from ..common.models import Paper
from ..papers.accessors import parse_xml, text_at, texts_at
from ..papers.normalising import make_paper
from .client import Client, Page, Query, TryAgain, number

GAP_SECONDS = 3


def search(client: Client, query: Query) -> Iterator[Page]:
    text, first, last, limit = query
    if first or last:
        text = f"({text}) AND submittedDate:[{first or 1990}01010000 TO {last or 2100}12312359]"
    start, hits = 0, 0
    while True:
        asked = {"search_query": text, "sortBy": "relevance", "start": start, "max_results": min(limit, 500)}
        yield (page := client.get("/api/query", asked, partial(parse_page, start=start, hits=hits), GAP_SECONDS))
        start, hits = start + len(page.papers), page.hits or 0


def parse_page(body: bytes, start: int = 0, hits: int = 0) -> Page:
    feed = parse_xml(body)
    if not feed.tag.endswith("}feed"):
        raise ValueError
    entries, total = feed.findall("{*}entry"), number(text_at(feed, "{*}totalResults"))
    if any("/api/errors" in text_at(entry, "{*}id") for entry in entries):
        raise HttpError(f"refused the query: {text_at(entries[0], '{*}summary')[:200]}")
    if not entries and start < max(hits, total or 0):
        raise TryAgain("kept sending an empty page before the end of its hits", passing=True)
    return Page(list(map(_paper, entries)), total)


def _paper(entry: Any) -> Paper | None:
    link, published = text_at(entry, "{*}id"), text_at(entry, "{*}doi")
    own_doi = (identifier := arxiv_id(link)) and f"10.48550/arXiv.{identifier}"
    return make_paper(
        "arXiv",
        doi=published or own_doi,
        title=text_at(entry, "{*}title"),
        authors=texts_at(entry, "{*}author/{*}name"),
        year=text_at(entry, "{*}published"),
        abstract=text_at(entry, "{*}summary"),
        kind="" if published else "preprint",
        venue=text_at(entry, "{*}journal_ref") if published else "arXiv",
        url=link,
        pdf_urls=[each.get("href") for each in entry.iterfind("{*}link[@title='pdf']")],
    )
