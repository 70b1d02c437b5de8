"""The storage contract's three agents: its payloads in, its results out, and the record stored."""

import hashlib
import json
import re
import time
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, Field, ValidationError

from ...config.child import Child, ChildDied
from ...config.errors import DropdeskError
from ...state.files import describe_fault
from ...state.stores import Stores
from ..faults import FileFault, Unfinished
from ..reading.source import ReadOptions, Source
from ..records import ApplicantProfile, JobPosting, check_json
from .content import Posting
from .cv import parser as cv_parser
from .documents import Doc, digest, finish_posting, posting_document, profile_document, source_of
from .forms import JobForm, MaxWords
from .generating import Cv, Papers, generate, language_of
from .handler import extract_paper, extract_posting
from .lines import MOST_CHARACTERS
from .posting import parser as posting_parser

T = TypeVar("T")
Payload = TypeVar("Payload", bound=BaseModel)
Language = Literal["de", "en"]
Tone = Annotated[str, Field(min_length=1, max_length=40)]
_SHA256 = re.compile(r"(?:sha256:)?([0-9a-f]{64})")


class _File(BaseModel):
    path: str | None = None
    name: str | None = None
    content_sha256: str | None = None
    content: str | None = None


class _Defaults(BaseModel):
    language: Language | None = None
    tone: Tone | None = None
    max_length: MaxWords | None = None


class _ParserPayload(BaseModel):
    correlation_id: str | None = None
    file: _File | None = None
    text: str | None = None
    defaults: _Defaults | None = None

    @property
    def given_text(self) -> str:
        return (self.text or (self.file and self.file.content) or "").strip()


class _Parse(BaseModel):
    language: str | None = None


class _Result(BaseModel):
    correlation_id: str | None = None
    parse: _Parse | None = None


class _PostingResult(_Result):
    job_posting: JobPosting
    job_posting_id: str | None = None


class _ProfileResult(_Result):
    profile: ApplicantProfile
    profile_id: str | None = None


class _Options(BaseModel):
    language: Language | None = None
    tone: Tone | None = None
    max_words: MaxWords | None = None
    date: str | None = None
    city: str | None = None
    include_enclosures: bool | None = None


class _LetterPayload(BaseModel):
    job_posting_result: _PostingResult
    profile_result: _ProfileResult
    options: _Options | None = None


def parse_posting(stores: Stores, payload: dict[str, Any]) -> dict[str, Any]:
    given = _checked(_ParserPayload, payload)
    try:
        draft, sha256, source = _parsed(stores, given, extract_posting, posting_parser.parse_text)
        posting = finish_posting(stores, draft)
    except FileFault as fault:
        raise _refusal(given, fault) from None
    doc = posting_document(posting, draft.language, sha256, source)
    stores.records.upsert(doc)
    return {
        "agent": "_job_posting_parser",
        "correlation_id": given.correlation_id or sha256,
        "job_posting_id": doc["id"],
        "job_posting": doc["content"],
        "parse": {"language": draft.language, "extraction_quality": posting.quality, "warnings": draft.warnings},
    }


def parse_profile(stores: Stores, payload: dict[str, Any]) -> dict[str, Any]:
    given = _checked(_ParserPayload, payload)
    try:
        paper, sha256, source = _parsed(stores, given, extract_paper, cv_parser.parse_text)
        if paper.kind != "cv":
            raise FileFault(
                "not_a_cv",
                f"is not a CV, but {'an enclosure' if paper.kind == 'enclosure' else 'a picture'}",
                "Send the CV itself.",
            )
    except FileFault as fault:
        raise _refusal(given, fault) from None
    doc = profile_document(paper, sha256, source)
    if defaults := given.defaults:
        doc["metadata"] |= {
            key: value for key, value in (("tone", defaults.tone), ("max_words", defaults.max_length)) if value
        }
    stores.records.upsert(doc)
    return {
        "agent": "_profile_parser",
        "correlation_id": given.correlation_id or doc["id"].removeprefix("profile_"),
        "profile_id": doc["id"],
        "profile": doc["content"],
        "parse": {"language": paper.language, "extraction_quality": paper.profile.quality, "warnings": paper.warnings},
    }


def generate_letter(stores: Stores, payload: dict[str, Any]) -> dict[str, Any]:
    given = _checked(_LetterPayload, payload)
    job, person, options = given.job_posting_result, given.profile_result, given.options or _Options()
    fallback = stores.settings.language
    posting, content = Posting.lenient(job.job_posting.model_dump()), person.profile.model_dump()
    email = content.get("email")
    own_id = digest(email.strip().lower()) if isinstance(email, str) and email else person.correlation_id
    profile_id = person.profile_id or f"profile_{own_id or digest(json.dumps(content, sort_keys=True))}"
    stored = stores.records.fetch(profile_id)
    metadata = (stored["metadata"] if stored else {}) | {"language": person.parse and person.parse.language}
    cv = Cv.of({"id": profile_id, "content": content, "metadata": metadata}, fallback)
    job_id = (
        job.job_posting_id or f"job_{(job.correlation_id or digest(posting.model_dump_json())).removeprefix('job_')}"
    )
    language = language_of(posting, job.parse and job.parse.language, fallback)
    form = JobForm.model_validate(options.model_dump(exclude={"tone"}))
    order = Papers(stores).order(job_id, posting, language, form, cv, options.tone)
    _, doc = generate(stores, order, order.fingerprint(stores))
    stores.records.upsert(doc)
    return {
        "agent": "_cover_letter_generator",
        "correlation_id": job_id.removeprefix("job_"),
        "cover_letter_id": doc["id"],
        "cover_letter": doc["content"],
    }


AGENTS: dict[str, Callable[[Stores, dict[str, Any]], dict[str, Any]]] = {
    "_job_posting_parser": parse_posting,
    "_profile_parser": parse_profile,
    "_cover_letter_generator": generate_letter,
}


def _checked(model: type[Payload], payload: dict[str, Any]) -> Payload:
    try:
        return model.model_validate(check_json(payload))
    except ValidationError as error:
        problems = [f"`{'.'.join(map(str, item['loc']))}`: {item['msg']}" for item in error.errors()[:5]]
    except ValueError as error:
        problems = [str(error)]
    raise DropdeskError(
        f"The payload is not usable. {'; '.join(problems)}.",
        "docs/job-applications.md shows the payloads.",
        error_type="request",
    )


def _parsed(
    stores: Stores, given: _ParserPayload, from_file: Callable[[Source], T], from_text: Callable[[str, str], T]
) -> tuple[T, str, Doc]:
    """The value, the hash that names it, and its source. A file is preferred to its text, which has lost the layout."""
    file, text, settings = given.file or _File(), given.given_text, stores.settings
    language = (given.defaults and given.defaults.language) or settings.language
    claimed = found[1] if (found := _SHA256.fullmatch(file.content_sha256 or "")) else None
    path = stores.paths.root / file.path if file.path and "\0" not in file.path else None
    try:
        if path and not given.text and (sha256 := _hash(stores, path)) and (not text or sha256 == claimed):
            source = Source(path, replace(ReadOptions.of(settings), language=language))
            return _contained(stores, from_file, source), sha256, source_of(path.name, sha256) | {"ref": file.path}
    except FileFault:
        if not text:
            raise
    if not text:
        field = "`file.path` names no file, and `file.content` is empty" if file.path else "`text` or `file` is needed"
        raise DropdeskError(
            f"The payload is not usable. {field}.", "Send the text, or the path of a file.", error_type="request"
        )
    if len(text) > MOST_CHARACTERS:
        raise FileFault("oversize", f"has over {MOST_CHARACTERS:,} characters", "Send one posting or CV at a time.")
    correlated = _SHA256.fullmatch(given.correlation_id or "") if given.file else None
    sha256 = claimed or (correlated[1] if correlated else digest(text))
    name = file.path or file.name
    origin = (
        source_of(name, sha256) | {"ref": name}
        if name
        else {"kind": "text", "ref": "text", "hash": f"sha256:{sha256}", "mime": "text/plain"}
    )
    return _contained(stores, from_text, text, language), sha256, origin


def _hash(stores: Stores, path: Path) -> str | None:
    try:
        if not path.is_file():
            return None
        if path.stat().st_size > (limit := stores.settings.limits.file_mb) * 2**20:
            raise FileFault("oversize", f"is over the limit of {limit:g} MB", "Split it, or raise limits.file_mb.")
        with path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest()
    except OSError as error:
        raise FileFault("unreadable", f"cannot be read ({error.strerror})", "Check its permissions.") from None


def _contained(stores: Stores, function: Callable[..., T], *arguments: Any) -> T:
    """In a child process, under the limits on time and memory, as a dropped file would be."""
    import psutil

    limits, child = stores.settings.limits, Child()
    started = time.monotonic()

    def enforce_limits() -> None:
        if time.monotonic() - started > limits.seconds_per_file:
            raise FileFault(
                "timeout", f"took more than {limits.seconds_per_file:g} s to read", "Raise limits.seconds_per_file."
            )
        if psutil.Process(child.pid).memory_info().rss > limits.memory_mb * 2**20:
            raise FileFault("oversize", f"needs more than {limits.memory_mb} MB to be read", "Raise limits.memory_mb.")

    try:
        while True:
            try:
                return child.call(function, *arguments, meanwhile=enforce_limits)
            except Unfinished as step:
                arguments, started = (replace(arguments[0], carried=step.carried),), time.monotonic()
    except (ChildDied, MemoryError, psutil.Error):
        raise FileFault("crashed", "made its reader crash", "Save it again from its own program.") from None
    finally:
        child.close()


def _refusal(given: _ParserPayload, fault: FileFault) -> DropdeskError:
    name = (given.file and (given.file.name or given.file.path)) or "`text`"
    return DropdeskError(describe_fault(name, fault.cause, ""), fault.advice, error_type=fault.error_type)
