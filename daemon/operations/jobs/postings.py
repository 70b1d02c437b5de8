"""List postings by fit, show what was understood of one, correct it, and track its application."""

from typing import Any

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....handlers.jobs.application import form_editing, forms
from ....handlers.jobs.application.applicant_files import ApplicantFiles
from ....handlers.jobs.application.applications import Application, applications, find_application
from ....handlers.jobs.application.editable import Editable, Kind
from ....handlers.jobs.application.folders import LETTERS
from ....handlers.jobs.application.follow_up import follow_up as drafted
from ....handlers.jobs.application.listing import listing
from ....handlers.jobs.application.products import DATES_FILE
from ....state.stores import Stores
from ..context import Context, Request, Result
from .building import follow

Shown = dict[str, Any]


class JobsRequest(Request):
    status: forms.Status | None = None


class JobRequest(Request):
    job_id: str = Field(min_length=1)
    """A posting's id or the start of it, its folder's name, or words of its title and company."""


class JobSetRequest(JobRequest):
    values: forms.JobForm
    """The keys of job.toml to change. Null takes back a correction or an option. A new status is dated today."""
    seen: Shown = Field(default_factory=dict)
    """What they were when you read them. If one has changed since, nothing is saved."""


class JobItem(Result):
    id: str
    short_id: str
    """It stays when the posting is edited."""
    title: str | None
    company: str | None
    company_guesses: list[str]
    """Where the posting leaves the company in doubt, and it has not been named since."""
    location: str | None
    deadline: str | None
    pay: str | None
    link: str | None
    """Only ever an http or https address."""
    fit: float | None
    """From 0 to 1. None without a CV, or where the posting asks for nothing that a CV can show."""
    capped_by: list[str]
    """The hard requirements whose lack caps the fit."""
    status: str
    dates: dict[str, str]
    """`sent_on`, `interview_on`, `offer_on`, `rejected_on` and `followed_up_on`, as far as they are known."""
    follow_up_on: str | None
    follow_up_due: bool
    notes: str
    """The user's own."""
    has_gap: bool
    """The letter still has its marked gap, which `sentences` in job.toml fill."""
    newer_drafts: list[Kind]
    """Those of the letter and the tailored CV that the user has edited, and of which a newer draft lies beside."""
    behind: dict[str, list[str]]
    """For each of these, the corrections that the user's text lacks, and so its PDF and Word files."""
    reminders: dict[str, str]
    """What waits for the user, as sentences: `company`, `follow_up`, `letter_behind`, `cv_newer` and the like."""
    path: str | None
    """Of the posting's file."""
    duplicate_of: str | None
    red_flags: list[str]
    folder: str | None
    letter_id: str | None
    note: str


class JobList(Result):
    items: list[JobItem]
    calendar: str | None
    """The .ics file of deadlines, interviews and follow-ups, if there are any."""


class JobDetails(JobItem):
    source: str | None
    language: str
    extraction_quality: str
    posting: Shown
    """With the corrections of job.toml."""
    matched_requirements: list[str]
    cv: str | None
    """The CV that its letter was written from, and whose it is."""


class FollowUpDraft(Result):
    subject: str
    text: str
    to: str | None
    """Where the posting asked for applications."""
    due_on: str | None


class SetAside(Result):
    kept_as: str


def jobs(context: Context, request: JobsRequest) -> JobList:
    """Postings, the best fit first."""
    calendar = context.stores.paths.root / DATES_FILE
    items = [item for item in _items(context.stores) if request.status in (None, item.status)]
    return JobList(items=items, calendar=str(calendar) if calendar.is_file() else None)


def job(context: Context, request: JobRequest) -> JobDetails:
    """What was understood of one posting."""
    return details_of(context.stores, find_application(context.stores, request.job_id))


def job_set(context: Context, request: JobSetRequest) -> JobDetails:
    """Change a posting's job.toml: its status, dates and notes, what was understood, or its letter's options."""
    stores = context.stores
    found = find_application(stores, request.job_id)
    form_editing.change_job(stores, ApplicantFiles(stores), found, request.values, request.seen)
    follow(context, found)
    return details_of(stores, found.reread(stores))


def job_reset(context: Context, request: JobRequest) -> SetAside:
    """Start a posting's job.toml afresh, but for its status once it was sent. The old one is kept beside it, hidden."""
    found = find_application(context.stores, request.job_id)
    kept = form_editing.reset_job(context.stores, found)
    follow(context, found)
    return SetAside(kept_as=kept)


def follow_up(context: Context, request: JobRequest) -> FollowUpDraft:
    """A message that asks after an application, in its letter's language."""
    stores = context.stores
    found = find_application(stores, request.job_id)
    item, letter = _item(stores, found), Editable(stores, found).text() or ""
    if item.status not in ("sent", "interview"):
        hint = "A follow-up is for one that was sent, or that had its interview."
        raise DropdeskError(f"This application's status is {item.status}.", hint)
    subject, paragraphs = drafted(found.posting, item.status, item.dates, letter, found.language)
    return FollowUpDraft(
        subject=subject, text="\n\n".join(paragraphs), to=found.posting.apply_to, due_on=item.follow_up_on
    )


def details_of(stores: Stores, found: Application) -> JobDetails:
    item = _item(stores, found)
    doc, letter = stores.records.fetch(found.id), stores.records.fetch(item.letter_id or "")
    return JobDetails(
        **item.model_dump(),
        source=doc["source"].get("ref") if doc else None,
        language=found.language,
        extraction_quality=found.understood.quality,
        posting=found.posting.model_dump(exclude={"raw_text"}) | {"link": item.link},
        matched_requirements=letter["content"]["matched_requirements"] if letter else [],
        cv=letter["metadata"].get("cv") if letter else None,
    )


def _items(stores: Stores) -> list[JobItem]:
    letters, found, roots = stores.paths.root / LETTERS, applications(stores), stores.roots.all()
    files = {each.id: stores.files.get(each.summary.file_id) for each in found if each.summary.file_id}
    paths = {id: roots[file.root_id].path_of(file.path) for id, file in files.items() if file}
    return [
        JobItem(**item | {"folder": item["folder"] and str(letters / item["folder"]), "path": paths.get(item["id"])})
        for item in listing(stores, found)
    ]


def _item(stores: Stores, found: Application) -> JobItem:
    if not (item := next((item for item in _items(stores) if item.short_id == found.short_id), None)):
        raise DropdeskError("That posting has just been removed.", error_type=ErrorType.MISSING)
    return item
