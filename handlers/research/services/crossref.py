"""Crossref. It has no operators and matches any of the words, so its total is no count of hits."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from ....state.index.analyser import text_terms
from ..common.models import Paper
from ..exports.structured import csl_fields
from ..papers.accessors import at, items
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with

ROWS = 100


def search(client: Client, query: Query) -> Iterator[Page]:
    asked = {"query": query.text, "filter": query.year_filter("from-pub-date:{}", "until-pub-date:{}"), "rows": ROWS}
    polite = {"mailto": client.settings.email}
    for offset in count(0, ROWS):
        page = client.get("/works", asked | {"offset": offset}, parse_page, 0.34 if polite["mailto"] else 1, polite)
        yield page
        if len(page.papers) < ROWS or not _is_still_on_the_subject(page, query.text):
            return


def look_up(client: Client, doi: str) -> Paper | None:
    def parse(body: bytes) -> Paper | None:
        return _paper(json_with(body, "message")["message"])

    polite = {"mailto": client.settings.email}
    gap = 0.1 if polite["mailto"] else 0.2
    return client.get(f"/works/{quote(doi, safe='')}", {}, parse, gap, polite, if_unknown=lambda: None)


def titled(client: Client, reference: str) -> list[Paper]:
    """The nearest to a title or a whole reference, however far they are."""
    polite, asked = {"mailto": client.settings.email}, {"query.bibliographic": reference[:500], "rows": 10}
    return list(filter(None, client.get("/works", asked, parse_page, 0.34 if polite["mailto"] else 1, polite).papers))


def parse_page(body: bytes) -> Page:
    works = at(json_with(body, "message"), "message", "items")
    if not isinstance(works, list):
        raise ValueError
    return Page(list(map(_paper, works)), None)


def _is_still_on_the_subject(page: Page, words: str) -> bool:
    wanted = set(text_terms(words, "en"))
    texts = (f"{paper.title} {paper.abstract or ''}" for paper in page.papers if paper)
    return sum(3 * len(wanted & set(text_terms(text, "en"))) >= 2 * len(wanted) for text in texts) >= ROWS / 4


def _paper(work: Any) -> Paper | None:
    fields, subtitle = csl_fields(work), at(work, "subtitle", 0)
    if isinstance(subtitle, str) and isinstance(fields["title"], str) and subtitle not in fields["title"]:
        fields["title"] += f": {subtitle}"
    # Without an open licence, these links are for subscribers who mine text.
    is_open = any("creativecommons.org" in str(at(each, "URL")) for each in items(work, "license"))
    links = [at(link, "URL") for link in items(work, "link") if at(link, "content-type") == "application/pdf"]
    retracted = any(at(each, "type") in ("retraction", "withdrawal", "removal") for each in items(work, "updated-by"))
    # A notice has the type of an article. A paper that was retracted in place names itself.
    updates = (each for each in items(work, "update-to") if str(at(each, "DOI")).lower() != str(fields["doi"]).lower())
    fields["publication_types"] = [at(each, "type") for each in updates]
    citations = at(work, "is-referenced-by-count")
    return make_paper("Crossref", **fields, citations=citations, pdf_urls=links if is_open else [], retracted=retracted)
