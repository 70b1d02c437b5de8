"""Complete the records of exports and of dropped PDFs by their DOIs, which also shows the retracted ones."""

from contextlib import closing

from rapidfuzz import fuzz

from ...core.http import HttpError
from ..common.identifiers import arxiv_id, bare_doi
from ..common.models import Paper
from ..common.sanitising import sanitised
from ..papers.merging import best_of, title_key
from ..papers.naming import find_named
from ..runs.run import Run
from ..services import crossref, openalex
from ..services.client import Client, NotAsked

MAX_LOOK_UPS = 2000
_KNOWS_RETRACTIONS = {"OpenAlex", "Crossref", "PubMed", "Europe PMC"}
_OTHER_SERVICES = {"Semantic Scholar", "arXiv"}


def complete(run: Run, papers: list[Paper], hits_too: bool = False) -> list[Paper]:
    """OpenAlex has abstracts and open copies. Crossref is asked for what a reference then still lacks.

    With `hits_too`, OpenAlex is also asked about the hits of services that do not mark retractions.
    """
    papers = list(papers)
    unchecked = [n for n, paper in enumerate(papers) if paper.doi and not _KNOWS_RETRACTIONS & set(paper.sources)]
    hits = [number for number in unchecked if set(papers[number].sources) <= _OTHER_SERVICES]
    wanted = sorted(set(unchecked) - set(hits))
    wanted.sort(key=lambda number: (papers[number].title != "unknown", papers[number].abstract is not None))
    if len(wanted) > MAX_LOOK_UPS and not run.offline:
        run.warn(f"Of {len(wanted):,} imported records, the {MAX_LOOK_UPS:,} least complete were looked up by DOI.")
    wanted = wanted[:MAX_LOOK_UPS]
    answered = _look_up(run, "OpenAlex", papers, wanted)
    _look_up(run, "Crossref", papers, [n for n in wanted if n not in answered or _lacks_much(papers[n])])
    if hits_too:
        published = [number for number in hits if papers[number].kind != "preprint"]
        _look_up(run, "OpenAlex", papers, published[:MAX_LOOK_UPS], are_hits=True)
    return papers


def look_up_named(run: Run, named: str) -> Paper | None:
    """The record of a DOI, a link, a title or a reference. Crossref searches for free, and OpenAlex has abstracts."""
    doi = bare_doi(named) or ((identifier := arxiv_id(named)) and f"10.48550/arxiv.{identifier}")
    for name, service in (("Crossref", crossref), ("OpenAlex", openalex))[:: -1 if doi else 1]:
        with closing(Client(run, name.lower())) as client:
            try:
                found = service.look_up(client, doi) if doi else find_named(named, service.titled(client, named))
            except NotAsked:
                continue
            except HttpError as error:
                run.warn(f"{name} {error}, so a key paper was not looked up there.")
                continue
        if found and found.title != "unknown":
            if name == "Crossref" and found.doi and not doi and (fuller := look_up_named(run, found.doi)):
                return best_of([found, fuller])
            return found.model_copy(
                update={"title": sanitised(found.title), "abstract": sanitised(found.abstract or "")}
            )
    return None


def _lacks_much(paper: Paper) -> bool:
    return not (paper.authors and "," in paper.authors[0] and paper.year and paper.venue)


def _look_up(run: Run, name: str, papers: list[Paper], wanted: list[int], are_hits: bool = False) -> set[int]:
    service, answered = {"OpenAlex": openalex, "Crossref": crossref}[name], set()
    with closing(Client(run, name.lower())) as client:
        for number in wanted:
            run.check()
            paper = papers[number]
            try:
                found = service.look_up(client, paper.doi)
            except NotAsked:
                continue
            except HttpError as error:
                if are_hits:
                    run.warn(f"{name} {error}, so some hits of other services were not checked for retractions.")
                else:
                    run.report(f"{name} {error}, so some imported records were not completed by DOI.", error.passing)
                break
            if found and _is_same(found, paper):
                origin = {"source_db": paper.source_db, "sources": paper.sources, "doi": paper.doi}
                papers[number] = best_of([paper, found]).model_copy(update=origin)
                answered.add(number)
            elif found:
                run.note(f"{name} has another title under {paper.doi}, so the record was left as it is")
    return answered


def _is_same(found: Paper, paper: Paper) -> bool:
    titles = title_key(found.title), title_key(paper.title)
    return not all(titles) or fuzz.partial_ratio(*titles) >= 80
