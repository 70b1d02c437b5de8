"""A literature run's papers, and the files that were put into it."""

from collections.abc import Callable, Iterator, Sequence
from typing import Literal

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import one_line, valid_name
from ...handlers.research.common.citation_styles import is_own_file
from ...handlers.research.common.identifiers import bare_doi
from ...handlers.research.common.models import FROM_CITATIONS, FROM_PDF, Download, RankedPaper
from ...handlers.research.pdfs.inventory import attach_pdf
from ...handlers.research.pdfs.to_fetch import links
from ...handlers.research.pipeline.phases import PHASES
from ...handlers.research.ranking.selection import with_present_marks
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CANDIDATES, DOWNLOADS, pdf_name, pdf_path
from ...handlers.research.runs.validation import InvalidFile
from ...handlers.research.screening.sheets import edited_sheets, read_sheets, screener_of
from ...handlers.research.search.updates import new_papers
from ...state.index.analyser import flatten
from ...state.outputs.builds import run_key
from .context import Context, Result
from .research import RunRequest

Subset = Literal[
    "selected", "unmarked", "in", "maybe", "out", "to_fetch", "full_text", "to_assess", "included", "new", "snowballed"
]


class PapersRequest(RunRequest):
    limit: int = Field(50, ge=1, le=100_000)
    offset: int = Field(0, ge=0)
    only: Subset | None = None
    """`full_text` are those that passed on their abstracts, and `to_assess` those of them without a verdict.

    `new` are those that searching again has brought, and `snowballed` those that only citations led to.
    """
    words: str = Field("", max_length=500)
    """Only papers that have all of these in their title, authors, DOI, id or note."""
    first: list[str] = Field(default_factory=list, max_length=100_000)
    """Source ids that come first and in this order, so that a list on screen keeps still while it is marked."""


class AttachRequest(RunRequest):
    file: str
    """A PDF in the run, by its path there or its name in downloads/."""
    paper: str | None
    """A source id or DOI. Null leaves the PDF to be matched by its own title and DOI again."""


class PaperItem(RankedPaper):
    download: Download | None
    pdf: str | None
    """The path of its PDF."""
    links: dict[str, str]


class Papers(Result):
    run_id: str
    total: int
    items: list[PaperItem]
    in_order: bool
    """False if `first` has put them in another order than the ranking's."""


class Attached(Result):
    run_id: str
    file: str
    source_id: str | None


class AddedFile(Result):
    name: str
    """Within the run's folder."""
    path: str
    kind: Literal["export", "pdf", "sheet", "supplied"]
    state: Literal["waiting", "used", "unused"]
    about: str
    """What it gave, or why it is of no use."""
    source_id: str | None = None
    attached: bool = False
    """Whether the user said which paper it is."""


class AddedFiles(Result):
    run_id: str
    items: list[AddedFile]


def research_papers(context: Context, request: PapersRequest) -> Papers:
    """A run's papers, best first, with their scores, marks and PDFs."""
    run = find_run(context.stores, request.run)
    papers, words = with_present_marks(run), flatten(request.words).split()
    downloads, by_id = _downloads(run, papers), {paper.source_id: paper for paper in papers}
    among = [one for one in papers if _is_among(request.only, one, downloads.get(one.source_id)) and _has(one, words)]
    if request.only == "new":
        among = [paper for paper in new_papers(run, papers) if _has(paper, words)]
    held = {source_id: by_id[source_id] for source_id in request.first if source_id in by_id}
    listed = [*held.values(), *(paper for paper in among if paper.source_id not in held)]
    shown = slice(request.offset, request.offset + request.limit)
    items = list(map(paper_items(run, papers), listed[shown]))
    return Papers(run_id=run.name, total=len(listed), items=items, in_order=listed[shown] == among[shown])


def research_attach(context: Context, request: AttachRequest) -> Attached:
    """Say which paper a PDF is, where its own title and DOI do not tell."""
    run = find_run(context.stores, request.run)
    pdfs, path = run.pdfs(), request.file.removeprefix(f"{run.path}/")
    if not (name := next((name for name in (pdf_name(path), path) if name in pdfs), None)):
        message = f"The run has no PDF `{one_line(valid_name(path))[:200]}`."
        raise DropdeskError(message, "Add the paper as a PDF first.", error_type=ErrorType.NOT_FOUND)
    paper = find_papers(run, run.ranked(), [request.paper])[0] if request.paper else None
    if paper and paper.source_db == FROM_PDF:
        message = f"{paper.source_id} has no record but the one that was made from its PDF."
        raise DropdeskError(message, "Replace that PDF instead.", error_type=ErrorType.REQUEST)
    with context.stores.database.transaction():
        attach_pdf(run, pdfs[name], paper and paper.source_id)
    context.wake()
    return Attached(run_id=run.name, file=pdf_path(name), source_id=paper and paper.source_id)


def research_files(context: Context, request: RunRequest) -> AddedFiles:
    """The exports, PDFs and screeners' sheets in a run, each with what came of it. Those of no use come first."""
    run = find_run(context.stores, request.run)
    items = [*_exports(run), *_sheets(run), *_supplied(run), *_pdfs(run)]
    return AddedFiles(run_id=run.name, items=sorted(items, key=lambda item: item.state != "unused"))


def find_papers(run: RunFolder, papers: Sequence[RankedPaper], names: Sequence[str]) -> list[RankedPaper]:
    known = {key.casefold(): paper for paper in papers for key in (paper.source_id, paper.doi) if key}
    keys = [bare_doi(name) or name.strip().casefold() for name in names]
    if unknown := [name for name, key in zip(names, keys, strict=True) if key not in known]:
        problem = f"The run {run.name} has no paper `{unknown[0][:200]}`."
        raise DropdeskError(problem, "`dropdesk research papers` lists them.", error_type=ErrorType.NOT_FOUND)
    return [known[key] for key in keys]


def paper_items(run: RunFolder, papers: list[RankedPaper]) -> Callable[[RankedPaper], PaperItem]:
    downloads, settings = _downloads(run, papers), run.stores.settings.research

    def item(paper: RankedPaper) -> PaperItem:
        download = downloads.get(paper.source_id)
        name = download.filename if download and download.status == "success" else None
        pdf = valid_name(run.path / pdf_path(name)) if name else None
        return PaperItem(**dict(paper), download=download, pdf=pdf, links=links(paper, settings))

    return item


def _downloads(run: RunFolder, papers: list[RankedPaper]) -> dict[str, Download]:
    listing = run.load(DOWNLOADS)
    return {paper.source_id: each for each, paper in (listing.with_papers(papers) if listing else ()) if paper}


def _is_among(only: Subset | None, paper: RankedPaper, download: Download | None) -> bool:
    has_passed = bool(paper.mark and paper.mark.on_abstract in ("in", "maybe"))
    verdict = paper.mark and paper.mark.on_full_text
    return {
        "to_fetch": bool(download and download.status == "failed"),
        "selected": paper.selected,
        "snowballed": paper.source_db == FROM_CITATIONS,
        "full_text": has_passed,
        "to_assess": has_passed and verdict in (None, "maybe"),
        "included": verdict == "in",
    }.get(only or "", only in (None, paper.decision or "unmarked"))


def _has(paper: RankedPaper, words: list[str]) -> bool:
    parts = (paper.title, *paper.authors, paper.doi, paper.source_id, paper.year, paper.mark and paper.mark.note)
    text = flatten(" ".join(str(part) for part in parts if part)) if words else ""
    return all(word in text for word in words)


def _file(run: RunFolder, name: str, kind: str, about: str | None, is_used: bool, **more: object) -> AddedFile:
    state = "waiting" if about is None else "used" if is_used else "unused"
    fields = {"name": valid_name(name), "path": valid_name(run.path / name), "kind": kind, "state": state}
    return AddedFile.model_validate(fields | {"about": about or "It has not been read yet."} | more)


def _exports(run: RunFolder) -> Iterator[AddedFile]:
    found = run.load(CANDIDATES)
    searches = {search.database: search for search in found.searches} if found else {}
    # A search that failed wrote no candidates, and then only its errors name the files.
    phase = run.stores.builds.get(run_key(run.name, 2))
    remarks = [*phase.errors, *(found.set_aside if found else ())]
    for name in run.dropped("export"):
        start, search = f"{valid_name(name)} ", searches.get(valid_name(name))
        if problem := next((f"It {text.removeprefix(start)}" for text in remarks if text.startswith(start)), None):
            yield _file(run, name, "export", problem, False)
        elif phase.status in ("supplied", "skipped"):
            yield _file(run, name, "export", "It is not read, since the run's papers come from another program.", False)
        else:
            about = search and f"{search.records:,} record{'s' * (search.records != 1)}"
            if search and search.cut_short:
                about = f"{about}, but {search.cut_short}. Export it again."
            yield _file(run, name, "export", about, True)


def _sheets(run: RunFolder) -> Iterator[AddedFile]:
    for name in run.dropped("sheet"):
        try:
            count = len(read_sheets(run, [name], is_own=False).cells)
            about = f"{count:,} marks by {screener_of(name)}" if count else "It marks no paper of this run."
            yield _file(run, name, "sheet", about, bool(count))
        except InvalidFile as error:
            yield _file(run, name, "sheet", f"It{error.message.removeprefix(name)}", False)


def _supplied(run: RunFolder) -> Iterator[AddedFile]:
    for name in edited_sheets(run):
        yield _file(run, name, "sheet", "Your own sheet, which you have edited", True)
    for phase in PHASES:
        if run.is_theirs(phase.output.path):
            yield _file(run, phase.output.path, "supplied", f"In place of dropdesk's own {phase.name}", True)
    for name in filter(is_own_file, run.listing("config")):
        yield _file(run, f"config/{name}", "supplied", "A citation style", True)


def _pdfs(run: RunFolder) -> Iterator[AddedFile]:
    listing = run.load(DOWNLOADS)
    owners = {one.filename: (one, paper) for one, paper in listing.with_papers(run.ranked())} if listing else {}
    for path in run.dropped("pdf"):
        download, paper = owners.get(pdf_name(path), (None, None))
        if download and paper:
            about = f"No record fits it, so one was made: {paper.title}" if paper.source_db == FROM_PDF else paper.title
            yield _file(run, path, "pdf", about, True, source_id=paper.source_id, attached=download.confirmed)
        else:
            reason = listing.unmatched.get(pdf_name(path)) if listing else None
            yield _file(run, path, "pdf", reason and f"It {reason}", False)
