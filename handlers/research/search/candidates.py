"""Phase 2: the services' hits, the exports and the dropped PDFs, merged into one list of candidates."""

import json
import re

from ....config.errors import DropdeskError
from ....config.escaping import valid_name
from ...core.errors import FileFault
from ..common.models import FROM_CITATIONS, FROM_PDF, Candidates, Paper, Search, says_retracted
from ..common.sanitising import sanitised
from ..exports import VERSION as EXPORTS_VERSION
from ..exports.reader import CUT_OFF, read_export
from ..papers.merging import best_of, merge
from ..papers.normalising import make_paper
from ..pdfs.facts import PdfFacts
from ..pdfs.inventory import attached_pdfs, dropped_pdfs
from ..pdfs.matching import Matcher, facts_of, is_about_another, reading_stamp
from ..runs.layout import CANDIDATES, IMPORTS, PDFS, pdf_path
from ..runs.run import Run
from .doi_lookup import complete
from .key_papers import check_key_papers
from .service_search import Outcome, search_services
from .snowballing.following import follow
from .snowballing.seeds import SEEDS, seeds_of
from .updates import EARLIER, earlier

VERSION = 3


def inputs(run: Run) -> object:
    config, research, dropped = run.config, run.settings.research, _unattached_pdfs(run)
    exports = {valid_name(name): run.digest(name) for name in run.dropped("export")}
    depth = config.search_parameters.model_dump(include={"search_intensity", "target_citations", "time_period"})
    keys = [bool(key.get_secret_value()) for _, key in research.keys]
    options = [config.quality_criteria.takes_preprints, config.search_strategy.adaptive_expansion, depth]
    access = [run.offline, research.endpoints.model_dump(), keys, run.settings.limits.file_mb]
    further = [config.metadata.seminal_papers, run.digest(SEEDS.path), run.digest(EARLIER.path)]
    return [VERSION, EXPORTS_VERSION, exports, dropped, dropped and reading_stamp(run), options, access, further]


def build(run: Run) -> dict[str, Candidates]:
    set_aside: list[str] = []
    exports = (_read_export(run, name, set_aside) for name in run.dropped("export"))
    results = [*search_services(run), *filter(None, exports)]
    for found in results:
        _log(run, found)
    records = _sanitised(run, [paper for found in results for paper in found.papers])
    seeds, former = seeds_of(run), earlier(run)
    records += [paper for paper in former.papers if paper.source_db != FROM_CITATIONS]
    papers = complete(run, merge(records), hits_too="OpenAlex" in _answered(results))
    if seeds.by_id:
        followed, cited = follow(run, seeds.by_id, papers)
        for found in followed:
            _log(run, found)
        results += followed
        cited += [paper for paper in former.papers if paper.source_db == FROM_CITATIONS]
        papers = merge([*papers, *_sanitised(run, cited)])
    unmatched = _sanitised(run, _attach_pdfs(run, papers, set_aside, seeds.own_pdfs))
    if unmatched:
        search = Search(database=f"{PDFS}/", origin="pdfs", status="ok", records=len(unmatched))
        results.append(Outcome(search, unmatched))
    # Again, since a completed record may now have the title by which it is another's duplicate. The PDFs stay apart:
    # they were compared with every record, by more than a merge knows.
    papers = merge(_sanitised(run, papers)) + merge(_sanitised(run, complete(run, unmatched)))
    present = [found.search for found in results]
    searches = [*_before(former.searches, present, bool(seeds.by_id)), *present]
    duplicates = max(sum(search.records for search in searches) - len(papers), 0)
    set_aside += [f"{paper.doi} from {paper.source_db} has no title." for paper in papers if paper.title == "unknown"]
    papers = [paper for paper in papers if paper.title != "unknown"]
    _conclude(run, papers, present, set_aside)
    run.note(f"{len(papers):,} candidates, after {duplicates:,} duplicates were merged")
    candidates = Candidates(
        candidates=papers,
        total_results=len(papers),
        databases_searched=_answered(results),
        duplicates_removed=duplicates,
        searches=searches,
        set_aside=set_aside,
        key_papers=check_key_papers(run, papers, present),
    )
    return {CANDIDATES.path: candidates}


def _before(former: list[Search], present: list[Search], is_snowballed: bool) -> list[Search]:
    """Those that were not merely repeated from the replies that are kept."""
    repeated = [(search.database, search.query, search.searched_at) for search in present]
    kept = (search for search in former if is_snowballed or search.origin != "citations")
    return [search for search in kept if (search.database, search.query, search.searched_at) not in repeated]


def _unattached_pdfs(run: Run) -> dict[str, str]:
    attached = attached_pdfs(run)
    return {name: digest for name, digest in dropped_pdfs(run).items() if name not in attached}


def _answered(results: list[Outcome]) -> list[str]:
    searches = (found.search for found in results if found.search.origin != "citations")
    return list(dict.fromkeys(search.database for search in searches if search.status in ("ok", "empty")))


def _read_export(run: Run, name: str, set_aside: list[str]) -> Outcome | None:
    source = valid_name(name)
    search = Search(database=source, origin="export", status="failed")
    try:
        export = run.read(read_export, run.path / name)
    except FileFault as fault:
        if not name.startswith(f"{IMPORTS}/") and not fault.passing:  # it may be the user's notes, and is no failure
            set_aside.append(f"{source} {fault.cause.rstrip('.')}, so it is not used.")
            return None
        search.error = f"{source} {fault.cause.rstrip('.')}. {fault.advice}"
        return Outcome(search, [], fault.passing)
    set_aside += [f"{source}: {problem}." for problem in export.set_aside]
    for paper in export.papers:
        paper.source_db, paper.sources = source, [source]
    search.status, search.records, search.hits = "ok", len(export.papers), len(export.papers) + len(export.set_aside)
    if export.is_cut_off:
        search.hits, search.cut_short = None, "the file is cut off in the middle"
        run.warn(f"{source} {CUT_OFF}.")
    return Outcome(search, export.papers)


def _log(run: Run, found: Outcome) -> None:
    search = found.search
    run.note(f"{search.database}: {json.dumps(search.model_dump(exclude={'database', 'origin'}, exclude_none=True))}")
    if search.status == "failed":
        run.report(search.error or "", found.passing)


def _sanitised(run: Run, papers: list[Paper]) -> list[Paper]:
    """Before records are compared, so that markup does not keep two titles apart."""
    for paper in papers:
        run.check()
        for field in ("title", "abstract"):
            if (text := getattr(paper, field)) and (clean := sanitised(text)) != text:
                run.note_original(f"the {field} of {paper.doi or 'a record'} from {paper.source_db}", text)
                setattr(paper, field, clean or ("unknown" if field == "title" else None))
        paper.abstract = paper.abstract and (re.sub(r"^(?:Abstract|ABSTRACT)\b[:.]?\s*", "", paper.abstract) or None)
        paper.retracted = paper.retracted or says_retracted(paper.title)
    return papers


def _attach_pdfs(run: Run, papers: list[Paper], set_aside: list[str], own_pdfs: list[str]) -> list[Paper]:
    """Give each dropped PDF to its record. Returns new records for those that have none.

    One of `own_pdfs` keeps its own record, and the one that snowballing brought is removed.
    """
    replaced = set()
    matcher, unmatched, dois = Matcher(papers), [], {paper.doi for paper in papers}
    for name, facts in facts_of(run, _unattached_pdfs(run)).items():
        if isinstance(facts, str):
            continue  # phase 4 reports it
        if not (own := _paper_of(facts, name)):
            set_aside.append(f"{pdf_path(name)} shows neither a title nor a DOI.")
        elif (number := matcher.match(facts)) is None:
            # A correction or a comment prints the DOI of the paper that it is about.
            is_borrowed = own.doi in dois or is_about_another(own.title)
            unmatched.append(own.model_copy(update={"doi": None}) if is_borrowed else own)
        elif name in own_pdfs and papers[number].sources == [FROM_CITATIONS]:
            unmatched.append(own.model_copy(update={"found_via": papers[number].found_via}))
            replaced.add(number)
        else:
            paper = papers[number]
            missing = {key: getattr(own, key) for key in ("filename", "abstract") if not getattr(paper, key)}
            papers[number] = best_of([paper, own]) if paper.title == "unknown" else paper.model_copy(update=missing)
    papers[:] = [paper for number, paper in enumerate(papers) if number not in replaced]
    return unmatched


def _paper_of(facts: PdfFacts, name: str) -> Paper | None:
    fields = facts.model_dump(include={"title", "doi", "year", "authors", "abstract"})
    fields |= facts.imprint.model_dump(exclude={"year"})
    if facts.arxiv_id and not facts.doi:
        fields |= {"doi": f"10.48550/arXiv.{facts.arxiv_id}", "venue": "arXiv"}
    paper = make_paper(FROM_PDF, **fields)
    return paper and paper.model_copy(update={"filename": name})


def _conclude(run: Run, papers: list[Paper], searches: list[Search], set_aside: list[str]) -> None:
    statuses = {search.status for search in searches}
    if "failed" in statuses and not papers:
        which = "The other sources found nothing" if "empty" in statuses else "No source could be read"
        raise DropdeskError(f"{which}, so there are no candidates.")
    run.warn_of_some([f"Set aside: {problem}" for problem in set_aside])
    if not papers:
        run.warn(f"No paper was found{_why_none(run, searches)}, or drop exports in imports/ and PDFs in downloads/.")


def _why_none(run: Run, searches: list[Search]) -> str:
    """The cause and the first thing to try, as they go on from "No paper was found"."""
    if any(search.origin == "service" and search.status != "skipped" for search in searches):
        return ". Add synonyms or remove a cluster in config/"
    if run.offline:
        return f", since {run.offline} and no service was asked. Turn that off to search"
    return ", since no service was asked. Name one such as OpenAlex in config/, with its `research.endpoints` set"
