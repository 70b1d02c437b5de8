"""The JSON files of phases 0 to 4, and the state of a run. Their schemas are published from these models."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ....state.db.database import now
from .identifiers import bare_doi

FROM_PDF = "PDF"
"""The `source_db` of a record that was made from a dropped PDF's first page."""
_RETRACTED = re.compile(
    r"(?i)^\W*(?:retracted(?: article| chapter| paper)?|withdrawn)\s*[:\]]|\(retracted(?: article)?[.)]|\[retracted\]"
)


def says_retracted(title: str, types: Iterable[str] = ()) -> bool:
    return bool(_RETRACTED.search(title)) or any(name.casefold().startswith("retracted") for name in types)


def _known(value: Any) -> Any:
    return None if isinstance(value, str) and value.strip().casefold() in ("", "unknown", "n/a", "null") else value


def _link(value: Any) -> Any:
    """Anything but a web address is dropped, since links end up in pages that users open."""
    if not isinstance(value, str):
        return value
    return value.strip().replace(" ", "%20") if re.fullmatch(r"(?i)\s*https?://[^\x00-\x1f]+\s*", value) else None


def _doi(value: Any) -> Any:
    return bare_doi(value) if isinstance(value, str) else value


def _listed(value: Any) -> Any:
    if _known(value) is None:
        return []
    return [part.strip() for part in value.split(";") if part.strip()] if isinstance(value, str) else value


def _kind(value: Any) -> Any:
    return value if value in get_args(Kind) else "unknown"


Text = Annotated[str | None, BeforeValidator(_known)]
Link = Annotated[str | None, BeforeValidator(_link)]
Doi = Annotated[str | None, BeforeValidator(_doi)]
Texts = Annotated[list[str], BeforeValidator(_listed)]
Count = Annotated[Annotated[int, Field(ge=0, le=10**12)] | None, BeforeValidator(_known)]
Year = Annotated[Annotated[int, Field(ge=1000, le=2999)] | None, BeforeValidator(_known)]
Share = Annotated[float, Field(ge=0, le=1)]
Timestamp = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d", description="ISO 8601.")]
Kind = Literal["article", "conference", "book", "chapter", "preprint", "thesis", "report", "other", "unknown"]
Decision = Literal["in", "out"]
Relevance = Literal["high", "medium", "low"]


class Model(BaseModel):
    model_config = ConfigDict(use_attribute_docstrings=True, coerce_numbers_to_str=True, defer_build=True)


class Output(Model):
    timestamp: Timestamp = Field(default_factory=now)


class Database(Model):
    name: Annotated[str, Field(min_length=1)]
    url: Link = None
    relevance: Relevance
    discipline: str = "unknown"
    access_status: Literal["green", "yellow", "red", "free"]
    """`free`: open to all, by the catalogue. `green`: open, by DBIS. `yellow`: licensed. `red`: not at your library."""
    dbis_resource_id: str | None = "unknown"
    came_from_dbis: bool = False
    dbis_validated: bool = False
    """Never true from dropdesk, which opens no session with a library."""
    searched_by: Literal["dropdesk", "you"] | None = None


class Databases(Output):
    databases: list[Database]


class SearchStrings(Output):
    primary_string: str
    variations: list[str] = Field(default_factory=list)
    databases: dict[str, str] = Field(default_factory=dict)
    """The primary string in each database's own syntax."""


class Paper(Model):
    doi: Doi = None
    title: Annotated[str, Field(pattern=r"\S")]
    authors: Texts = Field(default_factory=list)
    """As "Family, Given" wherever the source tells the two apart."""
    year: Year = None
    abstract: Text = None
    source_db: str = "unknown"
    pdf_url: Link = None
    citations: Count = None
    kind: Annotated[Kind, BeforeValidator(_kind)] = "unknown"
    venue: Text = None
    """The journal, proceedings or book in which it appeared."""
    volume: Text = None
    issue: Text = None
    pages: Text = None
    publisher: Text = None
    url: Link = None
    pmid: Text = None
    pmcid: Text = None
    arxiv_id: Text = None
    publication_types: Texts = Field(default_factory=list)
    keywords: Texts = Field(default_factory=list)
    retracted: bool = False
    sources: Texts = Field(default_factory=list)
    """Every service and file in which it was found."""
    pdf_urls: Texts = Field(default_factory=list)
    """Further open copies."""
    filename: Text = None
    """Its PDF in downloads/, if the user dropped one."""

    @model_validator(mode="after")
    def _notes_retraction(self) -> "Paper":
        """Databases say it in the title or among the types, and another program may have copied only those."""
        if says_retracted(self.title, self.publication_types):
            self.retracted = True
        return self


class Search(Model):
    """What one service or one export gave."""

    database: str
    origin: Literal["service", "export", "pdfs"] = "service"
    status: Literal["ok", "empty", "failed", "skipped"]
    query: str | None = None
    searched_at: str | None = None
    hits: int | None = None
    """How many the service says that it has. Null where it does not say, or matches any of the words."""
    records: int = 0
    """How many were taken, before duplicates were merged."""
    cut_short: str | None = None
    """Why not all hits were taken."""
    error: str | None = None


class Candidates(Output):
    candidates: list[Paper]
    total_results: int = 0
    databases_searched: list[str] = Field(default_factory=list)
    duplicates_removed: int = 0
    searches: list[Search] = Field(default_factory=list)
    set_aside: list[str] = Field(default_factory=list)
    """Records and files that could not be used, each with the reason."""


class Scores(Model):
    relevance: Share
    citation_impact: Share
    recency: Share
    methodology: Share
    accessibility: Share


class RankedPaper(Paper):
    scores: Scores
    total_score: float
    rank: Annotated[int, Field(ge=1)]
    source_id: str = ""
    """S001 and so on. Within a run it never changes, and is never used again."""
    decision: Decision | None = None
    """What the user marked."""
    excluded: str | None = None
    """Why dropdesk left it out by itself: `retracted`, `off the subject`, its year, or a quality criterion."""
    selected: bool = True
    """Whether it is among the papers wanted, whose PDFs are looked for."""

    @property
    def set_aside(self) -> str | None:
        """Why dropdesk left it out by itself. Another program's ranking has no `excluded`."""
        return "retracted" if self.retracted else self.excluded


class Ranking(Output):
    ranked: list[RankedPaper]
    total_scored: int = 0


class Download(Model):
    doi: Doi = None
    filename: Text = None
    status: Literal["success", "failed"]
    size_kb: Annotated[float | None, BeforeValidator(_known)] = 0
    source_id: str | None = None
    origin: Literal["fetched", "dropped"] | None = None
    url: Link = None
    preprint_copy: bool = False
    """The file is a preprint or a manuscript, whose words and pages may differ from the published paper's."""
    reason: str | None = None
    """Why it failed."""
    confirmed: bool = False
    """Set it to have the file quoted as this paper, although its own title or DOI is another's."""

    @model_validator(mode="after")
    def _has_its_file(self) -> "Download":
        if self.status == "success" and (not self.filename or "/" in self.filename or "\0" in self.filename):
            raise ValueError("`filename` must be the name of a file in downloads/")
        return self


class Downloads(Output):
    downloads: list[Download]
    success_count: int = 0
    failed_dois: list[str] = Field(default_factory=list)
    unmatched: dict[str, str] = Field(default_factory=dict)
    """The PDFs in downloads/ that belong to no record, each with the reason."""

    def with_papers(self, ranked: list[RankedPaper]) -> list[tuple[Download, RankedPaper | None]]:
        """By DOI first, since another program may give no source ids, or number its papers otherwise."""
        keys = ("doi", "source_id", "filename")
        known = {(key, value): paper for paper in reversed(ranked) for key in keys if (value := getattr(paper, key))}
        return [
            (download, next(filter(None, (known.get((key, getattr(download, key))) for key in keys)), None))
            for download in self.downloads
        ]


class ResearchState(Model):
    run_id: str
    current_phase: Annotated[int, Field(ge=0, le=6)]
    status: Literal["running", "completed", "failed"]
    last_update: Timestamp = Field(default_factory=now)
    errors: list[str] = Field(default_factory=list)
    warnings: list[str] = Field(default_factory=list)
