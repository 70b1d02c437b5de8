"""The storage contract's three agents: its payloads in, its results out, and the record stored."""

import json
import os
import re
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Annotated, Any, NamedTuple, TypeVar

from pydantic import BaseModel, Field, ValidationError

from ....config.errors import DropdeskError, ErrorType
from ....state.files.file_table import describe_fault
from ....state.stores import Stores
from ...contract.stored_documents import ApplicantProfile, JobPosting, check_json, problems_of
from ...core.errors import FileFault, Unfinished
from ...core.source import ReadOptions, Source
from ..common.content import Parsed, Posting
from ..common.lines import MAX_CHARACTERS
from ..cv import parser as cv_parser
from ..letter.inputs import Language, MaxWords
from ..posting import parser as posting_parser
from .applicant_files import ApplicantFiles, Cv, LetterTask
from .documents import Doc, digest, language_of, posting_documents, profile_document, profile_id, source_of
from .forms import JobForm
from .generating import fingerprint_of, generate
from .handler import extract_posting, extract_profile

T = TypeVar("T")
Payload = TypeVar("Payload", bound=BaseModel)
_SHA256 = re.compile(r"(?:sha256:)?([0-9a-f]{64})")


class Reader(NamedTuple):
    """The daemon's ways with a file, so that a payload is under the same limits as a drop. Both raise `FileFault`."""

    digest: Callable[[Path], str]
    run: Callable[[Callable[[Source], Any], Source], Any]


class _File(BaseModel):
    path: str | None = None
    name: str | None = None
    content_sha256: str | None = None
    content: str | None = None


class _Style(BaseModel):
    language: Language | None = None
    tone: Annotated[str, Field(min_length=1, max_length=40)] | None = None


class _Defaults(_Style):
    max_length: MaxWords | None = None


class _ParserPayload(BaseModel):
    correlation_id: str | None = None
    file: _File | None = None
    text: str | None = None
    defaults: _Defaults | None = None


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


class _Options(_Style):
    max_words: MaxWords | None = None
    date: str | None = None
    city: str | None = None
    include_enclosures: bool | None = None


class _LetterPayload(BaseModel):
    job_posting_result: _PostingResult
    profile_result: _ProfileResult
    options: _Options | None = None


def parse_posting(stores: Stores, payload: dict[str, Any], reader: Reader) -> dict[str, Any]:
    given = _checked(_ParserPayload, payload)
    try:
        draft, sha256, source = _parsed(stores, given, reader, extract_posting, posting_parser.parse_text)
        doc, *further = posting_documents(stores, draft, sha256, source)
    except FileFault as fault:
        raise _refusal(given, fault) from None
    result = _stored(stores, doc, "job_posting", "_job_posting_parser", given.correlation_id)
    for each in further:
        stores.records.upsert(each)
    others = {"further_job_posting_ids": [each["id"] for each in further]} if further else {}
    return result | _parse_report(doc, draft) | others


def parse_profile(stores: Stores, payload: dict[str, Any], reader: Reader) -> dict[str, Any]:
    given = _checked(_ParserPayload, payload)
    try:
        parsed, sha256, source = _parsed(stores, given, reader, extract_profile, cv_parser.parse_text)
        if parsed.kind != "cv":
            what = "an enclosure" if parsed.kind == "enclosure" else "a picture"
            raise FileFault(ErrorType.NOT_A_CV, f"is not a CV, but {what}", "Send the CV itself.")
    except FileFault as fault:
        raise _refusal(given, fault) from None
    doc = profile_document(stores, parsed, sha256, source)
    if defaults := given.defaults:
        asked = {"tone": defaults.tone, "max_words": defaults.max_length}
        doc["metadata"] |= {key: value for key, value in asked.items() if value}
    return _stored(stores, doc, "profile", "_profile_parser", given.correlation_id) | _parse_report(doc, parsed)


def generate_letter(stores: Stores, payload: dict[str, Any]) -> dict[str, Any]:
    given = _checked(_LetterPayload, payload)
    job, person, options = given.job_posting_result, given.profile_result, given.options or _Options()
    fallback = stores.settings.language
    posting, content = Posting.lenient(job.job_posting.model_dump()), person.profile.model_dump()
    # A profile that another parser made has no id of ours.
    otherwise = (person.correlation_id or digest(json.dumps(content, sort_keys=True))).removeprefix("profile_")
    cv_id = person.profile_id or profile_id(content.get("email"), otherwise)
    stored = stores.records.fetch(cv_id)
    metadata = (stored["metadata"] if stored else {}) | {"language": person.parse and person.parse.language}
    cv = Cv.of({"id": cv_id, "content": content, "metadata": metadata}, fallback)
    posting_hash = job.correlation_id or digest(posting.model_dump_json())
    job_id = job.job_posting_id or f"job_{posting_hash.removeprefix('job_')}"
    language = language_of(job.parse and job.parse.language, posting.text, fallback)
    # An unknown tone is no error here, but a red flag.
    form = JobForm.model_validate(options.model_dump(exclude={"tone"})).model_copy(update={"tone": options.tone})

    def read() -> LetterTask:
        return ApplicantFiles(stores).task(job_id, posting, language, form, cv)

    task = read()
    _, doc = generate(stores, task, fingerprint_of(stores, task), read)
    return _stored(stores, doc, "cover_letter", "_cover_letter_generator", job_id.removeprefix("job_"))


def _stored(stores: Stores, doc: Doc, key: str, agent: str, correlation_id: str | None) -> dict[str, Any]:
    stores.records.upsert(doc)
    correlation_id = correlation_id or doc["id"].partition("_")[2]
    return {"agent": agent, "correlation_id": correlation_id, f"{key}_id": doc["id"], key: doc["content"]}


def _parse_report(doc: Doc, parsed: Parsed) -> dict[str, Any]:
    quality = doc["metadata"]["extraction_quality"]
    return {"parse": {"language": parsed.language, "extraction_quality": quality, "warnings": parsed.warnings}}


def _checked(model: type[Payload], payload: dict[str, Any]) -> Payload:
    try:
        return model.model_validate(check_json(payload))
    except ValidationError as error:
        raise _unusable(problems_of(error)) from None
    except ValueError as error:
        raise _unusable(f"{error}.") from None


def _parsed(
    stores: Stores,
    given: _ParserPayload,
    reader: Reader,
    from_file: Callable[[Source], T],
    from_text: Callable[[str, str], T],
) -> tuple[T, str, Doc]:
    """The value, the hash that names it, and its source. A file is preferred to its text, which has lost the layout."""
    file, settings = given.file or _File(), stores.settings
    text = (given.text or file.content or "").strip()
    language = (given.defaults and given.defaults.language) or settings.language
    source = Source(stores.paths.root / (file.path or ""), replace(ReadOptions.of(settings), language=language))
    claimed = _bare_hash(file.content_sha256)
    try:
        if not given.text and os.path.isfile(source.path):
            sha256 = reader.digest(source.path)
            if not text or sha256 == claimed:
                origin = source_of(source.path.name, sha256) | {"ref": file.path}
                return _read_whole(reader, from_file, source), sha256, origin
    except FileFault:
        if not text:
            raise
    if not text:
        no_file = "`file.path` names no file, and `file.content` is empty."
        raise _unusable(no_file if file.path else "`text` or `file` is needed.")
    if len(text) > MAX_CHARACTERS:
        cause = f"has over {MAX_CHARACTERS:,} characters"
        raise FileFault(ErrorType.OVERSIZE, cause, "Send one posting or CV at a time.")
    sha256 = claimed or (_bare_hash(given.correlation_id) if given.file else None) or digest(text)
    name = file.path or file.name
    origin = source_of(name or "", sha256) | ({"ref": name} if name else {"kind": "text", "ref": "text"})
    return reader.run(partial(_extract_text, from_text, text), source), sha256, origin


def _bare_hash(given: str | None) -> str | None:
    return found[1] if (found := _SHA256.fullmatch(given or "")) else None


def _read_whole(reader: Reader, extract: Callable[[Source], T], source: Source) -> T:
    """A scan is read a step at a time."""
    while True:
        try:
            return reader.run(extract, source)
        except Unfinished as step:
            source = replace(source, carried=step.carried)


def _extract_text(parse: Callable[[str, str], T], text: str, source: Source) -> T:
    return parse(text, source.options.language)


def _unusable(problems: str) -> DropdeskError:
    hint = "docs/reference/api.md shows the payloads."
    return DropdeskError(f"The payload is not usable. {problems}", hint, error_type=ErrorType.REQUEST)


def _refusal(given: _ParserPayload, fault: FileFault) -> DropdeskError:
    name = (given.file and (given.file.name or given.file.path)) or "`text`"
    return DropdeskError(describe_fault(name, fault.cause, ""), fault.advice, error_type=fault.error_type)
