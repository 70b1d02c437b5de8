"""Unpaywall, which knows the open copies of a paper."""

from typing import NamedTuple
from urllib.parse import quote

from ..papers.accessors import at, items
from .client import Client, json_with

GAP_SECONDS = 0.1


class Copy(NamedTuple):
    url: str
    is_preprint: bool = False


def open_copies(client: Client, doi: str) -> list[Copy]:
    private = {"email": client.settings.email}
    return client.get(f"/v2/{quote(doi)}", {}, parse_copies, GAP_SECONDS, private, if_unknown=list)


def parse_copies(body: bytes) -> list[Copy]:
    """Links to PDFs, then landing pages, which may name theirs."""
    reply = json_with(body, "doi", "is_oa")
    places = [at(reply, "best_oa_location"), *items(reply, "oa_locations")]
    copies = (
        Copy(url, at(place, "version") in ("submittedVersion", "acceptedVersion"))
        for key in ("url_for_pdf", "url_for_landing_page")
        for place in places
        if isinstance(url := at(place, key), str) and url
    )
    return list(dict.fromkeys(copies))
