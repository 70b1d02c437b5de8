"""OpenAlex."""

import re
from collections.abc import Iterator
from itertools import count
from typing import Any
from urllib.parse import quote

from ..common.models import Paper
from ..papers.accessors import at, items
from ..papers.merging import merge
from ..papers.normalising import make_paper
from .client import Client, Page, Query, json_with, number

GAP_SECONDS = 0.1
PAGE = 100
_FIELDS = "id,doi,ids,title,type,authorships,publication_year,abstract_inverted_index,primary_location,biblio"
_FIELDS += ",cited_by_count,best_oa_location,locations,is_retracted"


def search(client: Client, query: Query) -> Iterator[Page]:
    asked = {"search": _uncut(query.text), "filter": _years(query), "select": _FIELDS, "per-page": PAGE}
    for page in count(1):
        yield client.get("/works", asked | {"page": page}, parse_page, GAP_SECONDS, _private(client))


def look_up(client: Client, doi: str) -> Paper | None:
    return _paper(_work(client, f"doi:{doi}"))


def linked(client: Client, paper: Paper, is_forward: bool, query: Query) -> Iterator[Page]:
    """The papers that cite this one within the years, the most cited first, or else all that it cites."""
    doi = paper.doi or (paper.arxiv_id and f"10.48550/arxiv.{paper.arxiv_id}")
    names = [f"{kind}:{value}" for kind, value in (("doi", doi), ("pmid", paper.pmid)) if value]
    work = next(filter(None, (_work(client, name) for name in names)), None) if names else _by_title(client, paper)
    if not (own := re.search(r"W\d+$", str(at(work, "id")))):
        return
    parts = (f"cites:{own[0]}", _years(query)) if is_forward else (f"cited_by:{own[0]}",)
    asked = {
        "filter": ",".join(filter(None, parts)),
        "sort": "cited_by_count:desc",
        "select": _FIELDS,
        "per-page": PAGE,
    }
    for number_of_page in count(1):
        yield (
            page := client.get("/works", asked | {"page": number_of_page}, parse_page, GAP_SECONDS, _private(client))
        )
        if len(page.papers) < PAGE or number_of_page * PAGE >= (page.hits or 0):
            return


def titled(client: Client, title: str) -> list[Paper]:
    return list(filter(None, map(_paper, _titled(client, title))))


def _titled(client: Client, title: str) -> list[Any]:
    def parse(body: bytes) -> list[Any]:
        return items(json_with(body, "results"), "results")

    asked = {"search": _uncut(" ".join(re.findall(r"\w+", title.lower())[:40])), "select": _FIELDS, "per-page": 10}
    return client.get("/works", asked, parse, GAP_SECONDS, _private(client)) if asked["search"] else []


def _by_title(client: Client, paper: Paper) -> Any:
    return next(
        (one for one in _titled(client, paper.title) if (own := _paper(one)) and len(merge([own, paper])) == 1), None
    )


def _work(client: Client, name: str) -> Any:
    """By `doi:…` or `pmid:…`. That is free, while a doi.org link in its place costs a credit."""
    path = f"/works/{quote(name, safe=':/')}"
    return client.get(path, {"select": _FIELDS}, _parse_work, GAP_SECONDS, _private(client), if_unknown=lambda: None)


def _parse_work(body: bytes) -> Any:
    return json_with(body, "id", "doi")


def _years(query: Query) -> str:
    return query.year_filter("from_publication_date:{}-01-01", "to_publication_date:{}-12-31")


def parse_page(body: bytes) -> Page:
    reply = json_with(body, "results")
    return Page(list(map(_paper, items(reply, "results"))), number(at(reply, "meta", "count")))


def _uncut(text: str) -> str:
    """OpenAlex takes the last three letters of "farmland" or "knot" for a stray operator, and drops them."""
    return f"({text})" if text.strip().lower().endswith(("and", "not")) else text


def _private(client: Client) -> dict[str, str]:
    return {"api_key": client.settings.keys.openalex.get_secret_value()}


def _paper(work: Any) -> Paper | None:
    source, places = at(work, "primary_location", "source"), [at(work, "best_oa_location"), *items(work, "locations")]
    return make_paper(
        "OpenAlex",
        doi=at(work, "doi"),
        title=at(work, "title") or at(work, "display_name"),
        authors=[at(one, "author", "display_name") or at(one, "raw_author_name") for one in items(work, "authorships")],
        year=at(work, "publication_year"),
        abstract=_abstract(at(work, "abstract_inverted_index")),
        kind="conference" if at(source, "type") == "conference" else at(work, "type"),
        publication_types=[at(work, "type")],
        venue=at(source, "display_name") or at(work, "primary_location", "raw_source_name"),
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
