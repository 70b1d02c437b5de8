"""The storage contract's shapes: the StoredDocument, and the content of postings, profiles and letters.

No field of a content is required, and unknown ones are kept. A document holds its content as it was given, so
`JobPosting.model_validate(doc["content"])` is how to read one with every field present.
"""

import json
import math
import re
from datetime import UTC, datetime
from typing import Annotated, Any, Generic, Literal, Self, TypeVar, get_args

from pydantic import AfterValidator, BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from ...config.escaping import one_line
from ...config.validation import rule_of
from ...state.records.rows import as_json, whole_as_int
from ...state.records.store import SCHEMA_VERSION

RecordType = Literal["job_posting", "applicant_profile", "cover_letter", "report", "artifact", "message"]
EmploymentType = Literal["full-time", "part-time", "contract", "internship", "unknown"]
RECORD_TYPES: tuple[str, ...] = get_args(RecordType)

MAX_BYTES = 8 * 2**20
MAX_NESTING = 32
MAX_ID_CHARACTERS = 512
_SURROGATE = re.compile("[\ud800-\udfff]")


def check_json(value: Any, where: str = "", depth: int = 0) -> Any:
    """Refuse what would not come back from the store as it went in."""
    problem = None
    if isinstance(value, dict | list) and depth >= MAX_NESTING:
        problem, where = f"is nested more than {MAX_NESTING} levels deep", ".".join(where.split(".")[:3])
    elif isinstance(value, dict):
        for key, entry in value.items():
            if not isinstance(key, str) or _SURROGATE.search(key):
                problem = f"has a key that is not valid text ({ascii(key)[:40]})"
                break
            check_json(entry, f"{where}.{key[:40]}", depth + 1)
    elif isinstance(value, list):
        for index, entry in enumerate(value):
            check_json(entry, f"{where}.{index}", depth + 1)
    elif isinstance(value, str):
        problem = _SURROGATE.search(value) and "holds half of a surrogate pair, which is not Unicode"
    elif isinstance(value, float):
        problem = not math.isfinite(value) and f"is {value}, for which JSON has no number"
    elif not isinstance(value, int | None):
        problem = f"is a {type(value).__name__}, which is not a JSON value"
    if problem:
        raise ValueError(f"`{where[1:]}` {problem}" if where else problem)
    return value


def problems_of(error: ValidationError, *within: str) -> str:
    """The first few, each after the name of its field. `within` are the fields around what was checked."""
    problems = (
        f"`{one_line('.'.join(map(str, (*within, *item['loc']))))[:200] or 'request'}`: " + rule_of(item)
        for item in error.errors()[:5]
    )
    return "; ".join(problems) + "."


def _record_id(value: str) -> str:
    if not value.strip() or not value.isprintable():
        raise ValueError("must not be blank, or hold line breaks or control characters")
    return value


def _utc(value: str) -> str:
    try:
        time = datetime.fromisoformat(value)
        time = time.astimezone(UTC) if time.tzinfo else time
    except (ValueError, OverflowError):
        raise ValueError("is not a time such as 2026-01-21T03:12:00Z") from None
    return time.replace(tzinfo=None).isoformat(timespec="seconds") + "Z"


def _readable_version(value: int) -> int:
    if value > SCHEMA_VERSION:
        raise ValueError(f"{value} is newer than this dropdesk, which reads up to {SCHEMA_VERSION}")
    return SCHEMA_VERSION  # no field has changed its meaning yet, so an older document is read as it stands


Version = Annotated[int, Field(ge=0, strict=True), BeforeValidator(whole_as_int), AfterValidator(_readable_version)]
RecordId = Annotated[str, Field(min_length=1, max_length=MAX_ID_CHARACTERS), AfterValidator(_record_id)]
Time = Annotated[str, AfterValidator(_utc), Field(json_schema_extra={"format": "date-time"})]
Fields = Annotated[dict[str, Any], AfterValidator(check_json)]


class Shape(BaseModel):
    model_config = ConfigDict(extra="allow", use_attribute_docstrings=True, defer_build=True)

    @model_validator(mode="before")
    @classmethod
    def _null_is_absent(cls, value: Any) -> Any:
        if not isinstance(value, dict):
            return value
        return {key: entry for key, entry in value.items() if entry is not None or key not in cls.model_fields}


class JobPosting(Shape):
    """The content of a `job_posting`."""

    title: str | None = None
    company: str | None = None
    location: str | None = None
    employment_type: EmploymentType = "unknown"
    requirements: list[str] = Field(default_factory=list)
    responsibilities: list[str] = Field(default_factory=list)
    keywords: list[str] = Field(default_factory=list)
    raw_text: str | None = None


class Experience(Shape):
    company: str | None = None
    role: str | None = None
    highlights: list[str] = Field(default_factory=list)


class Project(Shape):
    name: str | None = None
    stack: list[str] = Field(default_factory=list)
    impact: str | None = None


class ApplicantProfile(Shape):
    """The content of an `applicant_profile`."""

    name: str | None = None
    headline: str | None = None
    skills: list[str] = Field(default_factory=list)
    experience: list[Experience] = Field(default_factory=list)
    projects: list[Project] = Field(default_factory=list)
    raw_text: str | None = None


class Claim(Shape):
    claim: str | None = None
    evidence: list[str] = Field(default_factory=list)
    """Where in the profile it is backed, such as "project: ai_ide"."""
    quotes: list[str] = Field(default_factory=list)
    """The passages of the profile's text that back it."""


class CoverLetter(Shape):
    """The content of a `cover_letter`."""

    language: str | None = None
    tone: str | None = None
    job_posting_id: str | None = None
    profile_id: str | None = None
    body_markdown: str | None = None
    full_text: str | None = None
    word_count: int | None = None
    matched_requirements: list[str] = Field(default_factory=list)
    highlighted_skills: list[str] = Field(default_factory=list)
    red_flags: list[str] = Field(default_factory=list)
    claims: list[Claim] = Field(default_factory=list)
    posting_claims: list[Claim] = Field(default_factory=list)
    """What the letter says of the posting. Their `quotes` are the posting's."""


CONTENT_MODELS: dict[str, type[Shape]] = {
    "job_posting": JobPosting,
    "applicant_profile": ApplicantProfile,
    "cover_letter": CoverLetter,
}


class RecordSource(Shape):
    kind: Literal["file", "url", "text", "tool", "chat"] | None = None
    ref: str | None = None
    """A path, a URL or a note. Nothing is opened by it."""
    hash: str | None = None
    """As `sha256:…`."""
    mime: str | None = None


class Metadata(Shape):
    session_id: str | None = None
    tags: list[str] = Field(default_factory=list)
    language: str | None = None
    company: str | None = None
    role: str | None = None


def _normal_source(source: dict[str, Any] | None) -> dict[str, Any] | None:
    """The contract's normal form of a `ref` is a string as it is, and anything else as JSON with sorted keys."""
    stated = {key: value for key, value in (source or {}).items() if value is not None}
    if not isinstance(stated.get("ref", ""), str):
        stated["ref"] = json.dumps(stated["ref"], sort_keys=True, ensure_ascii=False)
    return source and stated


def _dumped(value: Any) -> Any:
    return value.model_dump(mode="json") if isinstance(value, BaseModel) else value


class StoredDocument(BaseModel):
    """One record of the storage contract. The store fills in what is left out."""

    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True, defer_build=True)

    id: RecordId
    type: RecordType
    schema_version: Version = SCHEMA_VERSION
    created_at: Time | None = None
    updated_at: Time | None = None
    source: Annotated[Fields | None, BeforeValidator(_dumped), AfterValidator(_normal_source)] = None
    content: Annotated[Fields, BeforeValidator(_dumped)]
    metadata: Annotated[Fields | None, BeforeValidator(_dumped)] = None

    @model_validator(mode="after")
    def _fits(self) -> Self:
        parts = {"source": self.source or {}, "content": self.content, "metadata": self.metadata or {}}
        if (size := len(as_json(parts).encode())) > MAX_BYTES:
            raise ValueError(f"has {size / 2**20:.1f} MB as JSON, and the limit is {MAX_BYTES // 2**20} MB")
        _Parts[CONTENT_MODELS.get(self.type, Shape)].model_validate(parts)
        return self


Content = TypeVar("Content", bound=Shape)


class _Parts(BaseModel, Generic[Content]):
    """Checks a document's parts under their own names, so that a refusal names the field in full."""

    source: RecordSource
    content: Content
    metadata: Metadata
