"""The JSON files of phases 0 to 4, and the state of a run. Their schemas are published from these models."""

import re
from collections.abc import Iterable
from typing import Annotated, Any, Literal, get_args

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, model_validator

from ....state.db.database import now
from .identifiers import bare_doi
from .work_types import Kind

FROM_PDF = "PDF"
"""The `source_db` of a record that was made from a dropped PDF's first page."""
FROM_CITATIONS = "Citation searching"
"""The `source_db` of a record that was found because it cites, or is cited by, a paper of the review."""
_PDF_NAME = re.compile(r"(?:\.\./(?:imports/(?=.)|(?=[^/]+\Z)))?(?:(?!\.\.?/)[^/\0]+/)*[^/\0]+")
"""From downloads/. A PDF that the user put in imports/, or loose in the run, is read where it lies."""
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


def _not_null(value: Any) -> Any:
    if value is None:
        raise ValueError("must not be null; write [] where none is known")
    return value


def _kind(value: Any) -> Any:
    return value if value in get_args(Kind) else "unknown"


Text = Annotated[str | None, BeforeValidator(_known)]
Link = Annotated[str | None, BeforeValidator(_link)]
Doi = Annotated[str | None, BeforeValidator(_doi)]
Texts = Annotated[list[str], BeforeValidator(_listed)]
Authors = Annotated[Texts, BeforeValidator(_not_null)]
Count = Annotated[Annotated[int, Field(ge=0, le=10**12)] | None, BeforeValidator(_known)]
Year = Annotated[Annotated[int, Field(ge=1000, le=2999)] | None, BeforeValidator(_known)]
Share = Annotated[float, Field(ge=0, le=1)]
Timestamp = Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\d", description="ISO 8601.")]
Decision = Literal["in", "out", "maybe"]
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


class Label(Model):
    """A decision that came with a record, from ASReview or Rayyan."""

    model_config = ConfigDict(frozen=True)

    screener: Text = None
    decision: Decision
    reason: Text = None
    note: Text = None


class Mark(Model):
    """What people have said of a paper."""

    decision: Decision | None = None
    """The user's own, on its title and abstract."""
    reason: str | None = None
    note: str | None = None
    full_text: Decision | None = None
    """The user's own verdict on its full text."""
    full_text_reason: str | None = None
    agreed: Decision | None = None
    """What the screeners settled on, where their decisions differ."""
    full_text_agreed: Decision | None = None
    imported: dict[str, Decision] = Field(default_factory=dict)
    """By screener, where an export has the decisions of several."""

    @property
    def on_abstract(self) -> Decision | None:
        """A paper whose full text was assessed has passed this stage."""
        others = list(dict.fromkeys(self.imported.values()))
        shared = "maybe" if len(others) > 1 else next(iter(others), None)
        return self.agreed or self.decision or shared or (self.full_text and "in")

    @property
    def on_full_text(self) -> Decision | None:
        return None if self.on_abstract == "out" else self.full_text_agreed or self.full_text

    @property
    def standing(self) -> Decision | None:
        return self.on_full_text or self.on_abstract


class Paper(Model):
    doi: Doi = None
    title: Annotated[str, Field(pattern=r"\S")]
    authors: Authors = Field(default_factory=list)
    """As "Family, Given" wherever the source tells the two apart."""
    editors: Texts = Field(default_factory=list)
    """Of the book or the proceedings."""
    year: Year = None
    abstract: Text = None
    source_db: str = "unknown"
    pdf_url: Link = None
    citations: Count = None
    kind: Annotated[Kind, BeforeValidator(_kind)] = "unknown"
    venue: Text = None
    """The journal, proceedings or book in which it appeared."""
    issn: Text = None
    """One of its journal's."""
    volume: Text = None
    issue: Text = None
    pages: Text = None
    article_number: Text = None
    """What some journals give in place of pages."""
    publisher: Text = None
    url: Link = None
    pmid: Text = None
    pmcid: Text = None
    arxiv_id: Text = None
    citation_key: Text = None
    """Its key in the user's own BibTeX file."""
    publication_types: Texts = Field(default_factory=list)
    keywords: Texts = Field(default_factory=list)
    retracted: bool = False
    sources: Texts = Field(default_factory=list)
    """Every service and file in which it was found."""
    pdf_urls: Texts = Field(default_factory=list)
    """Further open copies."""
    filename: Text = None
    """Its PDF, by its path from downloads/, if the user dropped one."""
    labels: list[Label] = Field(default_factory=list)
    found_via: Texts = Field(default_factory=list)
    """How snowballing came to it: `cited by S001`, `cites S002`."""

    @model_validator(mode="after")
    def _notes_retraction(self) -> "Paper":
        """Databases say it in the title or among the types, and another program may have copied only those."""
        if says_retracted(self.title, self.publication_types):
            self.retracted = True
        return self


class Search(Model):
    """What one service or one export gave."""

    database: str
    origin: Literal["service", "export", "pdfs", "citations"] = "service"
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


class Miss(Model):
    """A concept that keeps a key paper out."""

    concept: list[str]
    is_negated: bool = False
    """The paper holds one of these terms, and the string has NOT before them."""
    strings: list[str]
    """`the search string`, and each service whose own string has this concept."""
    term: str | None = None
    """Of the paper's own words the nearest in meaning. With it the concept would let the paper in."""


class KeyPaper(Model):
    """What came of a paper that the search ought to find."""

    named: str
    title: str | None = None
    doi: Doi = None
    found_in: list[str] = Field(default_factory=list)
    """The services and exports that gave it. Neither its PDF nor snowballing counts."""
    misses: list[Miss] = Field(default_factory=list)
    remarks: list[str] = Field(default_factory=list)


class Candidates(Output):
    candidates: list[Paper]
    total_results: int = 0
    databases_searched: list[str] = Field(default_factory=list)
    duplicates_removed: int = 0
    searches: list[Search] = Field(default_factory=list)
    set_aside: list[str] = Field(default_factory=list)
    """Records and files that could not be used, each with the reason."""
    key_papers: list[KeyPaper] = Field(default_factory=list)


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
    """What the user marked: the verdict on its full text or, until there is one, the decision on its abstract."""
    mark: Mark | None = None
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
        if self.status == "success" and not _PDF_NAME.fullmatch(self.filename or ""):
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
