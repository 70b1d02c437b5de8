"""Phase 4: give each dropped PDF to its record, fetch the open ones, and list the rest for the user."""

import os
import re
import shutil
import threading
from contextlib import closing
from pathlib import Path

from pydantic import BaseModel

from ....state.db.atomic_files import replacing
from ...core.errors import FileFault
from ...core.http import HttpError
from ..common.models import Download, Downloads, RankedPaper
from ..common.thread_pool import parallel_map
from ..ranking.selection import marked_ranking, marked_ranking_inputs, wanted
from ..runs.layout import CANDIDATES, DOWNLOADS, MEMORY, PDFS, RANKED, TO_FETCH, pdf_path
from ..runs.run import Run
from ..services.client import Client
from ..services.unpaywall import Copy, open_copies
from .facts import read_facts
from .fetcher import Fetcher
from .inventory import Fetched, attached_pdfs, dropped_pdfs, fetched_pdfs, remember_fetched, removed_pdfs
from .matching import Matcher, certainty, facts_of, reading_stamp
from .to_fetch import to_fetch_page

VERSION = 1
THREADS = 4
MAX_LINKS = 6
_REMOVED = "you removed the copy that was fetched"
_PREPRINT_HOST = re.compile(r"(?i)//[^/]*(?:rxiv\.org|ssrn\.com|researchsquare\.com|preprints\.org)/")


def inputs(run: Run) -> object:
    pdfs, dropped = run.pdfs(), dropped_pdfs(run)
    missing = [entry.filename for entry in fetched_pdfs(run).values() if entry.filename not in pdfs]
    settings = run.settings.research.model_dump(exclude={"keys"})
    choice = [run.config.search_parameters.target_citations, marked_ranking_inputs(run), attached_pdfs(run)]
    return [VERSION, dropped, dropped and reading_stamp(run), missing, settings, run.offline, choice]


def build(run: Run) -> dict[str, bytes | BaseModel]:
    papers, unmatched = marked_ranking(run), {}
    results = _present(run, papers, unmatched)
    sought = [paper for paper in wanted(papers, run.config) if paper.source_id not in results]
    removed = removed_pdfs(run)
    results |= {paper.source_id: _failure(paper, [_REMOVED]) for paper in sought if paper.source_id in removed}
    results |= _Downloader(run).fetch_all([paper for paper in sought if paper.source_id not in removed])
    downloads = [results[paper.source_id] for paper in papers if paper.source_id in results]
    run.warn_of_some([f"{pdf_path(name)} {reason}" for name, reason in unmatched.items()])
    lacking = [(paper, results[paper.source_id].reason or "") for paper in sought if results[paper.source_id].reason]
    run.note(f"{len(downloads) - len(lacking)} PDFs are in hand, and {len(lacking)} are left to fetch")
    listing = Downloads(
        downloads=downloads,
        success_count=len(downloads) - len(lacking),
        failed_dois=[paper.doi for paper, _ in lacking if paper.doi],
        unmatched=unmatched,
    )
    return {DOWNLOADS.path: listing, TO_FETCH: to_fetch_page(run.config, run.settings.research, lacking)}


def _present(run: Run, papers: list[RankedPaper], unmatched: dict[str, str]) -> dict[str, Download]:
    """A PDF that the user dropped goes before one that was fetched, and the published paper before a preprint."""
    pdfs, fetched = run.pdfs(), fetched_pdfs(run)
    results = {
        paper.source_id: _success(run, paper, entry.filename, entry.preprint_copy, entry.url)
        for paper in papers
        if (entry := fetched.get(paper.source_id)) and pdfs.get(entry.filename) == entry.sha256
    }
    # Phase 2 may have made a record of this very file, whose title was cleaned or completed since.
    is_ours = not (run.is_theirs(RANKED.path) or run.is_theirs(CANDIDATES.path))
    matcher, named = Matcher(papers), {paper.filename: number for number, paper in enumerate(papers) if is_ours}
    places = {paper.source_id: number for number, paper in enumerate(papers)}
    attached = {name: places[source_id] for name, source_id in attached_pdfs(run).items() if source_id in places}
    for name, facts in sorted(facts_of(run, dropped_pdfs(run)).items(), key=lambda item: item[0] not in attached):
        if isinstance(facts, str):
            unmatched[name] = facts
            continue
        number = attached[name] if name in attached else matcher.match(facts)
        if number is None and (number := named.get(name)) is None:
            unmatched[name] = "matches no record by its title or DOI."
            continue
        source_id, copy = papers[number].source_id, _success(run, papers[number], name, facts.preprint)
        copy.confirmed = name in attached
        if (rival := results.get(source_id)) and rival.origin == "dropped":
            is_better = rival.preprint_copy and not copy.preprint_copy and not rival.confirmed
            copy, spare = (copy, rival) if is_better else (rival, copy)
            unmatched[spare.filename or ""] = f"is a second copy of {source_id}, and is not used."
        results[source_id] = copy
    return results


def _success(run: Run, paper: RankedPaper, name: str, preprint: bool, url: str | None = None) -> Download:
    return Download(
        doi=paper.doi,
        source_id=paper.source_id,
        status="success",
        filename=name,
        size_kb=round(run.file(pdf_path(name)).stat().st_size / 1024, 1),
        origin="fetched" if url else "dropped",
        url=url,
        preprint_copy=preprint,
    )


class _Downloader:
    def __init__(self, run: Run) -> None:
        self._run, self._settings = run, run.settings.research
        self._fetcher, self._unpaywall = Fetcher(self._settings, run.check), Client(run, "unpaywall")
        self._asking, self._unpaywall_error = threading.Lock(), None
        self._temporary = run.file(f"{MEMORY}/fetching")
        # Links that will not get better. They are tried again when the run is resumed, or these settings change.
        self._stamp = self._settings.model_dump(include={"pdf_mb", "allowed_hosts", "endpoints"})
        kept = run.recall("dead_links", {})
        self._dead: dict[str, str] = kept["links"] if kept.get("stamp") == self._stamp else {}

    def fetch_all(self, papers: list[RankedPaper]) -> dict[str, Download]:
        run, results = self._run, {}
        if run.offline or not papers:
            return {paper.source_id: _failure(paper, ["the run is offline"]) for paper in papers}
        self._temporary.mkdir(exist_ok=True)
        with closing(self._unpaywall), closing(parallel_map(self._fetch, papers, THREADS, run.check)) as outcomes:
            for paper, (copy, reasons) in zip(papers, outcomes, strict=True):
                run.note(f"{paper.source_id}: {'; '.join([*reasons, copy.url] if copy else reasons) or 'no link'}")
                results[paper.source_id] = self._keep(paper, copy) if copy else _failure(paper, reasons)
        shutil.rmtree(self._temporary, ignore_errors=True)
        run.remember("dead_links", {"stamp": self._stamp, "links": self._dead})
        if self._unpaywall_error:
            run.report(f"Unpaywall {self._unpaywall_error}.", self._unpaywall_error.passing)
        elif not self._settings.email and any(each.reason and each.doi for each in results.values()):
            run.warn("Unpaywall was not asked for open copies, since it wants an address. Set `research.email`.")
        return results

    def _temporary_file(self, paper: RankedPaper) -> Path:
        return self._run.file(f"{MEMORY}/fetching/{paper.source_id.encode().hex()[:100]}.pdf")

    def _fetch(self, paper: RankedPaper) -> tuple[Copy | None, list[str]]:
        """The copy that was fetched, and why those before it were not."""
        reasons, passing = [], False
        for copy in self._copies(paper):
            key = f"{paper.source_id} {copy.url}"
            try:
                if known := self._dead.get(key):
                    raise HttpError(known)
                return self._try(paper, copy), reasons
            except HttpError as error:
                reasons.append(str(error))
                passing |= error.passing
                if not error.passing:
                    self._dead[key] = str(error)
        if passing:
            self._run.diagnostics.transient = True
        return None, reasons

    def _try(self, paper: RankedPaper, copy: Copy) -> Copy:
        self._fetcher.fetch(copy.url, self._temporary_file(paper))
        try:
            facts = self._run.read(read_facts, self._temporary_file(paper))
        except FileFault as fault:
            raise HttpError(f"the file {fault.cause}", fault.passing) from None
        if not certainty(facts, paper):
            raise HttpError("the PDF is not this paper, by its title and DOI")
        return Copy(copy.url, copy.is_preprint or facts.preprint)

    def _copies(self, paper: RankedPaper) -> list[Copy]:
        """The published paper's first."""
        endpoints, told = self._settings.endpoints, self._ask_unpaywall(paper)
        links = [paper.pdf_url, *paper.pdf_urls]
        if paper.pmcid and endpoints.europepmc_pdfs:
            links.append(f"{endpoints.europepmc_pdfs.rstrip('/')}/articles/{paper.pmcid}?pdf=render")
        preprints = {copy.url for copy in told if copy.is_preprint}
        links += [copy.url for copy in told]
        if paper.arxiv_id:  # from its endpoint, where arXiv asks programs to go
            links = [link for link in links if link and "arxiv.org/" not in link]
            preprints.add(link := endpoints.arxiv and f"{endpoints.arxiv.rstrip('/')}/pdf/{paper.arxiv_id}")
            links.append(link)
        copies = [Copy(link, link in preprints or bool(_PREPRINT_HOST.search(link))) for link in links if link]
        ordered = sorted(dict.fromkeys(copies), key=lambda copy: copy.is_preprint)
        return ordered if len(ordered) <= MAX_LINKS else [*ordered[: MAX_LINKS - 1], ordered[-1]]

    def _ask_unpaywall(self, paper: RankedPaper) -> list[Copy]:
        with self._asking:
            try:
                if paper.doi and self._settings.email and self._settings.endpoints.unpaywall:
                    return [] if self._unpaywall_error else open_copies(self._unpaywall, paper.doi)
            except HttpError as error:
                self._unpaywall_error = error
            return []

    def _keep(self, paper: RankedPaper, copy: Copy) -> Download:
        run, file = self._run, self._temporary_file(paper)
        fetched = fetched_pdfs(run)
        former = fetched.get(paper.source_id)
        if former and os.path.lexists(run.path / PDFS / former.filename):  # the user has put another file there
            fetched[f"{paper.source_id} {former.filename}"], former = former, None
        # On macOS, the user's Paper_001.PDF is the same file as paper_001.pdf.
        taken = {name.casefold() for name in (*run.pdfs(), *(entry.filename for entry in fetched.values()))}
        free = (name for number in range(1, len(taken) + 2) if (name := f"paper_{number:03}.pdf") not in taken)
        name = former.filename if former else next(free)
        digest = run.digest(str(file.relative_to(run.path))) or ""
        entry = Fetched(filename=name, sha256=digest, url=copy.url, preprint_copy=copy.is_preprint)
        # Due until it lies there, or a crash in between would pass for the user's removal.
        remember_fetched(run, fetched | {paper.source_id: entry.model_copy(update={"is_due": True})})
        with replacing(run.file(f"{PDFS}/{name}")) as target:
            shutil.move(file, target)
        remember_fetched(run, fetched | {paper.source_id: entry})
        return _success(run, paper, name, copy.is_preprint, copy.url)


def _failure(paper: RankedPaper, reasons: list[str]) -> Download:
    reason = "; ".join(dict.fromkeys(reasons)) or "no open copy is known"
    return Download(doi=paper.doi, source_id=paper.source_id, status="failed", reason=reason)
