"""Ask the services side by side, each to the depth that the run wants, and say truly how each search went."""

from collections.abc import Iterator
from contextlib import closing
from typing import NamedTuple

from ...core.http import HttpError
from ..common.models import Paper, Search, SearchStrings
from ..common.run_config import RECORDS_PER_DATABASE
from ..common.thread_pool import parallel_map
from ..runs.layout import DATABASES, SEARCH_STRINGS
from ..runs.run import Run
from ..services import arxiv, crossref, europepmc, openalex, pubmed, semanticscholar
from ..services.client import Client, NotAsked, Page, Query
from . import catalogue
from .catalogue import Entry
from .search_strings import Translator

MAX_VARIATIONS = 3
_SERVICES = {
    "openalex": openalex.search,
    "crossref": crossref.search,
    "semanticscholar": semanticscholar.search,
    "arxiv": arxiv.search,
    "pubmed": pubmed.search,
    "europepmc": europepmc.search,
}


class Outcome(NamedTuple):
    search: Search
    papers: list[Paper]
    passing: bool = False
    """Whether it failed in a way that is worth another try."""


def search_services(run: Run) -> list[Outcome]:
    listed, strings = run.load(DATABASES), run.load(SEARCH_STRINGS)
    if not (listed and strings):
        return []
    entries = {entry.name: (entry, each.name) for each in listed.databases if (entry := catalogue.look_up(each.name))}
    translator = Translator(run)
    plans = [(entry, _queries(run, strings, name, translator)) for entry, name in entries.values() if entry.service]
    results = parallel_map(lambda plan: _search_service(run, *plan), plans, len(plans), run.check)
    return [found for result in results for found in result]


def _queries(run: Run, strings: SearchStrings, name: str, translator: Translator) -> list[str]:
    """The database's own string, unless it is ours and the user has edited the primary one. Then the broader ones."""
    own, primary = strings.databases.get(name), strings.primary_string
    if not own or own == run.recall("translations", {}).get(name):
        own = translator.translate(primary, name)
    broader = [each for each in strings.variations if not each.startswith(f"{primary} AND")][:MAX_VARIATIONS]
    others = [translator.translate(each, name) for each in broader if run.config.search_strategy.adaptive_expansion]
    return list(dict.fromkeys([own, *others]))


def _search_service(run: Run, entry: Entry, queries: list[str]) -> list[Outcome]:
    parameters, results, seen = run.config.search_parameters, [], set()
    if entry.service == "arxiv" and not run.config.quality_criteria.takes_preprints:
        reason = "arXiv was not asked: this run takes no preprints."
        return [Outcome(Search(database=entry.name, status="skipped", query=queries[0], error=reason), [])]
    limit = max(RECORDS_PER_DATABASE[parameters.search_intensity], min(parameters.target_citations, 2000))
    years = parameters.time_period.start_year, parameters.time_period.end_year
    with closing(Client(run, entry.service)) as client:
        for text in queries:
            results.append(found := _search(client, entry, Query(text, *years, limit), seen))
            if found.search.error or len(seen) >= min(parameters.target_citations, limit):
                break
    return results


def _search(client: Client, entry: Entry, query: Query, seen: set[str]) -> Outcome:
    """`seen` holds what this service's earlier queries gave, which is not taken again."""
    search, papers, passing = Search(database=entry.name, status="ok", query=query.text), [], False
    pages = _SERVICES[entry.service](client, query)
    try:
        for paper in _papers(pages, search, client, query.limit):
            if (key := _key(paper)) not in seen and len(seen) < query.limit:
                seen.add(key)
                papers.append(paper)
    except HttpError as error:
        search.status = "skipped" if isinstance(error, NotAsked) else "failed"
        search.error, passing = f"{entry.name} {error}.", error.passing
        search.cut_short = f"it failed after {len(papers):,} records" if papers else None
    search.records = len(papers)
    return Outcome(search, papers, passing)


def _papers(pages: Iterator[Page], search: Search, client: Client, limit: int) -> Iterator[Paper]:
    """Those of all pages, up to the limit. How it went is noted in `search`."""
    given, keys = 0, set()
    for page in pages:
        search.searched_at = search.searched_at or client.asked_at
        search.hits = search.hits if page.hits is None or (given and not page.hits) else page.hits
        fresh = [paper for paper in page.papers if paper and _key(paper) not in keys]
        keys.update(map(_key, fresh))
        yield from fresh
        given += len(page.papers)
        if not fresh or given >= limit or (search.hits is not None and given >= search.hits):
            break
    if not given and search.hits:
        client.forget_last()
        raise HttpError(f"reported {search.hits:,} hits but sent none", passing=True)
    if not given:
        search.status = "empty"
    elif given >= limit and (search.hits is None or search.hits > limit):
        search.cut_short = f"the intensity allows {limit:,} records a database"
    elif search.hits is not None and given < search.hits:
        search.cut_short = f"it sent only {given:,} of its {search.hits:,} hits"


def _key(paper: Paper) -> str:
    return paper.doi or paper.pmid or paper.url or f"{paper.title} {paper.year} {paper.authors[:1]}"
