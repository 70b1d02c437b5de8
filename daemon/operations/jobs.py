"""List postings by fit, show what was understood, and write a letter again."""

import contextlib
from typing import Any

from pydantic import Field

from ...config.errors import DropdeskError, ErrorType
from ...handlers.core.products import build_now
from ...handlers.jobs.application import forms
from ...handlers.jobs.application.applicant_files import ApplicantFiles, no_cv
from ...handlers.jobs.application.applications import LETTERS, Application, applications, find_application, listing
from ...handlers.jobs.application.products import job_form_text, letter_product, print_product
from ...handlers.jobs.letter.inputs import Language, MaxWords, Tone
from ...handlers.text.decoding import decode
from ...state.db.atomic_files import write_atomically
from ...state.db.state_folder import owner_lock
from ...state.files.links import within_desk
from ...state.stores import Stores
from .context import Context, Request, Result

Shown = dict[str, Any]


class JobsRequest(Request):
    status: forms.Status | None = None


class JobRequest(Request):
    job_id: str = Field(min_length=1)
    """A posting's id or the start of it, its folder's name, or words of its title and company."""


class LetterRequest(JobRequest):
    language: Language | None = None
    tone: Tone | None = None
    max_words: MaxWords | None = None


class JobItem(Result):
    id: str
    short_id: str
    title: str | None
    company: str | None
    location: str | None
    deadline: str | None
    fit: float | None
    """From 0 to 1. None without a CV, or where the posting asks for nothing that a CV can show."""
    status: str
    duplicate_of: str | None
    red_flags: list[str]
    folder: str | None
    letter_id: str | None
    note: str


class JobList(Result):
    items: list[JobItem]


class JobDetails(JobItem):
    source: str | None
    language: str
    extraction_quality: str
    posting: Shown
    """With the corrections of job.toml."""
    matched_requirements: list[str]
    cv: str | None
    """The CV that its letter was written from, and whose it is."""


class ProfileItem(Result):
    id: str
    source: str
    language: str
    extraction_quality: str
    profile: Shown
    """With the corrections of applicant.toml."""


class ProfileList(Result):
    items: list[ProfileItem]
    corrections: str


class WrittenLetter(Result):
    id: str
    job_id: str
    cv: str
    """The CV that it was written from, and whose it is."""
    folder: str
    files: list[str]
    kept_edits: bool
    """The user has edited letter.md, so the new text is beside it, as letter.new.md."""
    letter: Shown


def jobs(context: Context, request: JobsRequest) -> JobList:
    """Postings, the best fit first."""
    return JobList(items=[item for item in _items(context.stores) if request.status in (None, item.status)])


def job(context: Context, request: JobRequest) -> JobDetails:
    """What was understood of one posting."""
    stores = context.stores
    found = find_application(stores, request.job_id)
    item = _item(stores, found)
    doc, letter = stores.records.fetch(found.id), stores.records.fetch(item.letter_id or "")
    return JobDetails(
        **item.model_dump(),
        source=doc["source"].get("ref") if doc else None,
        language=found.language,
        extraction_quality=found.understood.quality,
        posting=found.posting.model_dump(exclude={"raw_text"}),
        matched_requirements=letter["content"]["matched_requirements"] if letter else [],
        cv=letter["metadata"].get("cv") if letter else None,
    )


def profile(context: Context, request: Request) -> ProfileList:
    """What was understood of each CV, in the order in which letters prefer them."""
    files = ApplicantFiles(context.stores)
    items = [
        ProfileItem(
            id=cv.id,
            source=cv.name,
            language=cv.language,
            extraction_quality=cv.profile.quality,
            profile=files.applicant_for(cv).correct(cv.profile, cv.language).model_dump(exclude={"raw_text"}),
        )
        for cv in files.cvs
    ]
    return ProfileList(items=items, corrections=str(context.stores.paths.root / forms.APPLICANT_FILE))


def letter(context: Context, request: LetterRequest) -> WrittenLetter:
    """Write a posting's letter again, with today's date. Options that are given go into its job.toml, and so last."""
    stores = context.stores
    if not context.engine and stores.owner:
        raise DropdeskError("dropdesk is still starting.", "Try again in a moment.", error_type=ErrorType.BUSY)
    # Only the desk's owner writes outputs, and only one thing at a time.
    with context.engine.stages.products.lock if context.engine else owner_lock(stores.paths):
        found, files = find_application(stores, request.job_id), ApplicantFiles(stores)
        _check_writable(found, files)
        if options := request.model_dump(exclude={"job_id"}, exclude_none=True):
            _keep_options(stores, files, found, options)
            found = find_application(stores, found.id)
        build_now(stores, letter_product(stores, files, found, redate=True))
        build_now(stores, print_product(stores, files, found))
    context.wake()
    item = _item(stores, found)
    doc = stores.records.fetch(item.letter_id or "") or {}
    folder = stores.paths.root / LETTERS / found.folder
    return WrittenLetter(
        id=doc["id"],
        job_id=found.id,
        cv=doc["metadata"]["cv"],
        folder=str(folder),
        files=sorted(str(path) for path in folder.iterdir() if not path.name.startswith(".")),
        kept_edits=not stores.outputs.is_ours(found.path("letter.md")),
        letter=doc["content"],
    )


def _items(stores: Stores) -> list[JobItem]:
    letters = stores.paths.root / LETTERS
    return [
        JobItem.model_validate(item | {"folder": item["folder"] and str(letters / item["folder"])})
        for item in listing(stores, applications(stores))
    ]


def _item(stores: Stores, found: Application) -> JobItem:
    return next(item for item in _items(stores) if item.id == found.id)


def _check_writable(found: Application, files: ApplicantFiles) -> None:
    if found.error:
        raise DropdeskError(found.error, error_type=ErrorType.FORM)
    if found.is_frozen:
        hint = f'To write it again, set status = "draft" in {found.path("job.toml")}.'
        message = f"This letter's status is {found.form.status}, so it is frozen."
        raise DropdeskError(message, hint, error_type=ErrorType.FROZEN)
    if files.is_pending:
        hint = "Try again once `dropdesk run` has read it."
        raise DropdeskError("A CV is still being read.", hint, error_type=ErrorType.BUSY)
    if not files.cvs:
        raise no_cv()


def _keep_options(stores: Stores, files: ApplicantFiles, found: Application, options: Shown) -> None:
    path = within_desk(stores.paths.root, found.path("job.toml"))
    text = job_form_text(found, found.task(files))
    with contextlib.suppress(FileNotFoundError):
        text = decode(path.read_bytes()).text
    write_atomically(path, forms.with_values(text, options).encode())
