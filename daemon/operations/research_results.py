"""What a literature run has produced: its quotes, and its report with the files to take away."""

from pathlib import Path

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...config.escaping import valid_name
from ...handlers.research.common.models import Search
from ...handlers.research.quotes.models import QUOTES, PaperOutcome
from ...handlers.research.runs.folder import RunFolder, find_run
from ...handlers.research.runs.layout import CANDIDATES, pdf_path
from ...handlers.research.writeup import models as made
from ...handlers.research.writeup.models import LIBRARY, LibraryQuote, Source, Step
from ...handlers.research.writeup.prisma_diagram import draw
from ...handlers.research.writeup.quote_table import page_of
from ...handlers.text.decoding import decode
from .context import Context, Result
from .research import RunRequest

_FILES = {
    made.TABLE: ("Quote library, for Excel", "text/csv"),
    made.BIBTEX: ("Bibliography, for BibTeX and biber", "application/x-bibtex"),
    made.RIS: ("Bibliography with PDFs and quotes, for Zotero", "application/x-research-info-systems"),
    made.ANNOTATED: ("Annotated bibliography", "text/markdown"),
    made.REPORT: ("Search report", "text/markdown"),
    made.DIAGRAM: ("PRISMA flow diagram", "image/svg+xml"),
    LIBRARY.path: ("Quote library, as JSON", "application/json"),
}


class QuotesRequest(RunRequest):
    source_id: str | None = None
    """Only the quotes of this paper, such as S003."""


class ReportRequest(RunRequest):
    file: str | None = None
    """The `name` of one of the `files`, to get its `content` too."""


class QuoteItem(LibraryQuote):
    page_to_cite: str
    """As in the CSV file: "2271", "S12", or "3 (PDF page)" where no printed number is known."""
    source: str | None
    """The path of its PDF, in which it stands on `pdf_page`."""


class RunQuotes(Result):
    run: str
    ready: bool
    """False until phase 6 has run once."""
    citation_style: str | None = None
    items: list[QuoteItem] = Field(default_factory=list)
    sources: list[Source] = Field(default_factory=list)
    """The papers that are quoted, best first."""
    papers: list[PaperOutcome] = Field(default_factory=list)
    """What came of each PDF."""


class RunFile(Result):
    name: str
    title: str
    path: str
    media_type: str
    size_bytes: int
    content: str | None = None
    """That of the CSV file has the byte order mark and line ends that Excel needs."""


class RunReport(Result):
    run: str
    ready: bool
    """False until phase 6 has run once."""
    markdown: str = ""
    searches: list[Search] = Field(default_factory=list)
    prisma: list[Step] = Field(default_factory=list)
    """The boxes of the flow diagram, from the top."""
    prisma_other: list[Step] = Field(default_factory=list)
    """Those of its arm for citation searching and dropped PDFs."""
    diagram_svg: str = ""
    missed_key_papers: list[str] = Field(default_factory=list)
    incomplete_references: list[Source] = Field(default_factory=list)
    notices: list[str] = Field(default_factory=list)
    files: list[RunFile] = Field(default_factory=list)


def research_quotes(context: Context, request: QuotesRequest) -> RunQuotes:
    """A literature run's quotes, each with its citation, the page to cite, and the PDF and page where it stands."""
    run = find_run(context.stores, request.run)
    if not (library := run.load(LIBRARY)):
        return RunQuotes(run=run.name, ready=False)
    quotes, pdfs = run.load(QUOTES), run.pdfs()
    wanted = [quote for quote in library.quotes if request.source_id in (None, quote.source_id)]
    quoted = {quote.source_id for quote in wanted}
    return RunQuotes(
        run=run.name,
        ready=True,
        citation_style=library.citation_style,
        items=[
            QuoteItem(
                **quote.model_dump(),
                page_to_cite=page_of(quote),
                source=valid_name(run.path / pdf_path(quote.filename or "")) if quote.filename in pdfs else None,
            )
            for quote in wanted
        ],
        sources=[source for source in library.sources if source.source_id in quoted],
        papers=quotes.papers if quotes else [],
    )


def research_report(context: Context, request: ReportRequest) -> RunReport:
    """The report on a literature run's search, with its PRISMA counts and the files that it produced."""
    run = find_run(context.stores, request.run)
    files = _files(run)
    if request.file is not None:
        if not (asked := next((file for file in files if file.name == request.file), None)):
            there = f"There are: {', '.join(file.name for file in files)}." if files else "Wait for the run to finish."
            raise DropdeskError(f"The run has no output `{request.file}`.", there, error_type=ErrorType.NOT_FOUND)
        text = decode(Path(asked.path).read_bytes()).text
        asked.content = "\ufeff" + text.replace("\n", "\r\n") if asked.media_type == "text/csv" else text
    if not (library := run.load(LIBRARY)):
        return RunReport(run=run.name, ready=False, files=files)
    candidates, report = run.load(CANDIDATES), _latest(run, made.REPORT)
    return RunReport(
        run=run.name,
        ready=True,
        markdown=decode(report.read_bytes()).text if report.is_file() else "",
        searches=candidates.searches if candidates else [],
        prisma=library.prisma,
        prisma_other=library.prisma_other,
        diagram_svg=draw(library.prisma, library.prisma_other) if library.prisma else "",
        missed_key_papers=library.missed_key_papers,
        incomplete_references=[source for source in library.sources if source.missing],
        notices=library.notices,
        files=files,
    )


def _files(run: RunFolder) -> list[RunFile]:
    return [
        RunFile(name=path.name, title=title, path=str(path), media_type=media_type, size_bytes=path.stat().st_size)
        for name, (title, media_type) in _FILES.items()
        if (path := _latest(run, name)).is_file()
    ]


def _latest(run: RunFolder, name: str) -> Path:
    """Beside a file that the user has edited lies the version that is up to date."""
    path = run.path / name
    while (newer := path.with_suffix(f".new{path.suffix}")).is_file():
        path = newer
    return run.file(str(path.relative_to(run.path)))
