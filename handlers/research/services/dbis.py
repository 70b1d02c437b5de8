"""DBIS, through its older XML routes: only those give one library's view."""

from collections.abc import Sequence
from contextlib import closing
from typing import Any, Literal, NamedTuple

from ..common.identifiers import folded
from ..common.sanitising import sanitised
from ..papers.accessors import parse_xml
from ..runs.run import Run
from .client import Client

GAP_SECONDS = 0.5
Light = Literal["green", "yellow", "red"]
_LIGHTS: dict[str, Light] = {"green": "green", "yellow": "yellow", "yellow_red": "yellow", "red": "red"}


class Listed(NamedTuple):
    name: str
    resource_id: str
    url: str
    light: Light | None
    is_top: bool


def listed_databases(run: Run, subjects: Sequence[str]) -> list[Listed]:
    library = {"xmloutput": 1, "bib_id": run.settings.research.dbis_library or "alle"}
    listed: list[Listed] = []
    with closing(Client(run, "dbis")) as client:
        known = client.get("/dbinfo/fachliste.php", library, _page, GAP_SECONDS).iter("list_subjects_collections_item")
        wanted = tuple(map(folded, subjects))
        for subject in [each for each in known if folded(each.text or "").startswith(wanted)][:4]:
            asked = library | {"lett": "f", "gebiete": subject.get("notation"), "hits_per_page": 500}
            listed += map(_listed, client.get("/dbinfo/dbliste.php", asked, _page, GAP_SECONDS).iter("db"))
    return [each for each in listed if each.name and each.resource_id]


def _page(body: bytes) -> Any:
    if (root := parse_xml(body)).tag != "dbis_page":
        raise ValueError
    return root


def _listed(entry: Any) -> Listed:
    name, light = sanitised("".join(entry.itertext()))[:200], _LIGHTS.get(entry.get("traffic_light", ""))
    return Listed(name, entry.get("title_id", ""), entry.get("href", ""), light, entry.get("top_db") in ("1", "true"))
