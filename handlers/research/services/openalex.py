"""OpenAlex."""

from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from ..common.models import Paper
from ..papers.accessors import at, items
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

GAP_SECONDS = 0.1
_FIELDS = "id,doi,ids,title,type,authorships,publication_year,abstract_inverted_index,primary_location,biblio"
_FIELDS += ",cited_by_count,best_oa_location,locations,is_retracted"


def search(client: Client, query: Query) -> Iterator[Page]:
    years = query.year_filter("from_publication_date:{}-01-01", "to_publication_date:{}-12-31")
    asked = {"search": query.text, "filter": years, "select": _FIELDS, "per-page": 100}
    for page in count(1):
        yield client.get("/works", asked | {"page": page}, parse_page, GAP_SECONDS, _private(client))


def look_up(client: Client, doi: str) -> Paper | None:
    def parse(body: bytes) -> Paper | None:
        return _paper(json_with(body, "id", "doi"))

    path = f"/works/https://doi.org/{quote(doi, safe='')}"
    return client.get(path, {"select": _FIELDS}, parse, GAP_SECONDS, _private(client), if_unknown=lambda: None)


def parse_page(body: bytes) -> Page:
    reply = json_with(body, "results")
    return Page(list(map(_paper, items(reply, "results"))), number(at(reply, "meta", "count")))


def _private(client: Client) -> dict[str, str]:
    return {"api_key": client.settings.keys.openalex.get_secret_value()}


def _paper(work: Any) -> Paper | None:
    source, places = at(work, "primary_location", "source"), [at(work, "best_oa_location"), *items(work, "locations")]
    return make_paper(
        "OpenAlex",
        doi=at(work, "doi"),
        title=at(work, "title") or at(work, "display_name"),
        authors=[at(each, "author", "display_name") for each in items(work, "authorships")],
        year=at(work, "publication_year"),
        abstract=_abstract(at(work, "abstract_inverted_index")),
        kind="conference" if at(source, "type") == "conference" else at(work, "type"),
        publication_types=[at(work, "type")],
        venue=at(source, "display_name"),
        publisher=at(source, "host_organization_name"),
        volume=at(work, "biblio", "volume"),
        issue=at(work, "biblio", "issue"),
        pages=at(work, "biblio", "first_page"),
        last_page=at(work, "biblio", "last_page"),
        citations=at(work, "cited_by_count"),
        url=at(work, "primary_location", "landing_page_url"),
        pdf_urls=[at(place, "pdf_url") for place in places if at(place, "is_oa") is not False],
        pmid=at(work, "ids", "pmid"),
        pmcid="PMC" + str(at(work, "ids", "pmcid") or "").rstrip("/").rpartition("/")[2].removeprefix("PMC"),
        arxiv=" ".join(str(at(place, "landing_page_url")) for place in places),
        retracted=at(work, "is_retracted"),
    )


def _abstract(index: Any) -> str:
    words = index if isinstance(index, dict) else {}
    placed = ((position, word) for word in words for position in items(words, word) if isinstance(position, int))
    return " ".join(word for _, word in sorted(placed))
