"""Follow the seeds' citations: by OpenAlex, by Semantic Scholar where that has none, and by the PDFs' own lists."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import closing

from ....core.errors import FileFault
from ....core.http import HttpError
from ...common.identifiers import folded
from ...common.models import FROM_CITATIONS, Paper, Search
from ...common.run_config import RECORDS_PER_DATABASE
from ...papers.merging import MIN_TITLE_LETTERS, merge, title_key
from ...pdfs.matching import reading_stamp
from ...runs.layout import pdf_path
from ...runs.run import Run
from ...services import openalex, semanticscholar
from ...services.client import Client, NotAsked, Page, Query
from ..doi_lookup import complete
from ..service_search import Outcome
from . import reference_lists
from .seeds import Direction, Seed

MAX_RECORDS = 10_000
"""From one service in one direction."""
MAX_REFERENCES = 1000
FROM_LISTS = "Reference lists of PDFs"
_LISTS = "reference_lists"
_SERVICES: dict[str, Callable[[Client, Paper, bool, Query], Iterator[Page]]] = {
    "OpenAlex": openalex.linked,
    "Semantic Scholar": semanticscholar.linked,
}
_LINKS = {"backward": "cited by", "forward": "cites"}


def follow(run: Run, seeds: Mapping[str, Seed], known: Sequence[Paper]) -> tuple[list[Outcome], list[Paper]]:
    """What each source gave, and all of it merged. `known` are the run's other papers."""
    outcomes: list[Outcome] = []
    for direction in ("backward", "forward"):
        left = {source_id: seed for source_id, seed in seeds.items() if direction in seed.directions}
        for name in _SERVICES:
            if left and (outcome := _ask(run, name, direction, left)):
                outcomes.append(outcome)
                left = _without_links(left, direction, outcome.papers)
    asked = [paper for outcome in outcomes for paper in outcome.papers]
    if listed := {key: seed for key, seed in seeds.items() if "backward" in seed.directions and seed.pdf}:
        outcomes.append(_read_lists(run, listed, [*known, *asked]))
    papers = complete(run, merge([paper for outcome in outcomes for paper in outcome.papers]))
    backward = {source_id: seed for source_id, seed in seeds.items() if "backward" in seed.directions}
    if bare := _without_links(backward, "backward", papers):
        run.warn(f"No references were found for {_named(bare)}, from a service or in a PDF.")
    if run.offline and any("forward" in seed.directions for seed in seeds.values()):
        run.warn(
            "The papers that cite yours are known only to the services, and are looked for once the run is online."
        )
    origin = {"source_db": FROM_CITATIONS, "sources": [FROM_CITATIONS], "labels": [], "filename": None}
    return outcomes, [paper.model_copy(update=origin) for paper in papers]


def _without_links(seeds: Mapping[str, Seed], direction: Direction, papers: Sequence[Paper]) -> dict[str, Seed]:
    links = {link for paper in papers for link in paper.found_via}
    return {source_id: seed for source_id, seed in seeds.items() if f"{_LINKS[direction]} {source_id}" not in links}


def _named(seeds: Mapping[str, object]) -> str:
    return ", ".join(sorted(seeds))


def _ask(run: Run, name: str, direction: Direction, seeds: Mapping[str, Seed]) -> Outcome | None:
    """None if the service was not asked at all."""
    parameters, is_forward = run.config.search_parameters, direction == "forward"
    limit = RECORDS_PER_DATABASE[parameters.search_intensity] if is_forward else MAX_REFERENCES
    query = Query("", parameters.time_period.start_year, parameters.time_period.end_year, limit)
    about = f"Papers that cite {_named(seeds)}" if is_forward else f"References of {_named(seeds)}"
    search = Search(database=f"{name}, {direction}", origin="citations", status="ok", query=about)
    papers, cut, passing = [], {}, False
    with closing(Client(run, name.lower().replace(" ", ""))) as client:
        for source_id, seed in seeds.items():
            run.check()
            try:
                pages = _SERVICES[name](client, seed.paper, is_forward, query)
                found, is_cut = _taken(pages, min(limit, MAX_RECORDS - len(papers)))
            except NotAsked:
                continue
            except HttpError as error:
                search.status, passing = "failed", error.passing
                search.error = f"{name} {error}, so not all citations were followed."
                break
            papers += [one.model_copy(update={"found_via": [f"{_LINKS[direction]} {source_id}"]}) for one in found]
            cut |= {source_id: seed} if is_cut else {}
            search.searched_at = max(search.searched_at or "", client.asked_at or "") or None
    if cut:
        search.cut_short = f"at most {limit:,} are taken for a paper and {MAX_RECORDS:,} in all; {_named(cut)} had more"
    search.records = len(papers)
    search.status = "empty" if search.status == "ok" and not papers else search.status
    return Outcome(search, papers, passing) if search.searched_at or search.error else None


def _taken(pages: Iterator[Page], limit: int) -> tuple[list[Paper], bool]:
    papers, given = [], 0
    for page in pages if limit else ():
        papers += filter(None, page.papers)
        given += len(page.papers)
        if given >= limit:
            return papers[:limit], max(given, page.hits or 0) > limit
    return papers, not limit


def _read_lists(run: Run, seeds: Mapping[str, Seed], known: Sequence[Paper]) -> Outcome:
    titles: dict[str, list[tuple[str, Paper]]] = {}
    for paper in known:
        if len(key := title_key(paper.title)) >= MIN_TITLE_LETTERS:
            titles.setdefault(key[:MIN_TITLE_LETTERS], []).append((key, paper))
    papers = []
    for source_id, entries in _entries(run, seeds).items():
        for entry in entries:
            run.check()
            if paper := reference_lists.cited_paper(entry):
                if paper.doi == seeds[source_id].paper.doi:  # from a page's foot, which ran into the entry
                    paper.doi = None
                papers.append(
                    _as_known(paper, entry, titles).model_copy(update={"found_via": [f"cited by {source_id}"]})
                )
    search = Search(
        database=FROM_LISTS,
        origin="citations",
        status="ok" if papers else "empty",
        query=f"References of {_named(seeds)}",
        searched_at=max(seed.asked_at for seed in seeds.values()),
        records=len(papers),
    )
    return Outcome(search, papers)


def _entries(run: Run, seeds: Mapping[str, Seed]) -> dict[str, list[str]]:
    """They are kept, so that what was found stays when its PDF goes."""
    kept, stamp = run.recall(_LISTS, {}), [reference_lists.VERSION, reading_stamp(run)]
    for source_id, seed in seeds.items():
        path = pdf_path(seed.pdf or "")
        if (digest := run.digest(path)) and kept.get(source_id, {}).get("read") != [digest, stamp]:
            try:
                entries = run.read(reference_lists.read_references, run.path / path)
            except FileFault as fault:
                run.report(f"{path} {fault.cause.rstrip('.')}, so its references were not read.", fault.passing)
                continue
            kept[source_id] = {"read": [digest, stamp], "entries": entries}
            run.remember(_LISTS, kept)
    return {source_id: kept[source_id]["entries"] for source_id in seeds if source_id in kept}


def _as_known(paper: Paper, entry: str, titles: Mapping[str, list[tuple[str, Paper]]]) -> Paper:
    """The record whose title the entry holds, if there is one. Then it does not matter how well that was parsed."""
    text, own = folded(entry), title_key(paper.title)
    starts = range(len(text) - MIN_TITLE_LETTERS + 1)
    for key, known in (one for at in starts for one in titles.get(text[at : at + MIN_TITLE_LETTERS], ())):
        is_other_doi = paper.doi and known.doi and paper.doi != known.doi
        is_other_year = paper.year and known.year and abs(paper.year - known.year) > 3
        is_part = key in own and key != own and len(own) < len(text) - MIN_TITLE_LETTERS
        if key in text and not (is_other_doi or is_other_year or is_part):
            return known
    return paper
