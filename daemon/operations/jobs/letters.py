"""Write a letter again, save the user's edit of it, and settle between that and a newer draft."""

from pydantic import Field

from ....config.errors import DropdeskError, ErrorType
from ....handlers.core.products import build_now
from ....handlers.jobs.application.applicant_files import ApplicantFiles, no_cv
from ....handlers.jobs.application.applications import find_application
from ....handlers.jobs.application.editable import Choice, Editable, Kind, check_not_frozen
from ....handlers.jobs.application.folders import LETTERS
from ....handlers.jobs.application.form_editing import change_job
from ....handlers.jobs.application.forms import JobForm
from ....handlers.jobs.application.products import letter_product, print_product
from ....handlers.jobs.letter.inputs import Language, MaxWords, Tone
from ..context import Context, Result
from .building import as_owner, follow
from .postings import JobDetails, JobRequest, Shown, details_of


class LetterRequest(JobRequest):
    language: Language | None = None
    tone: Tone | None = None
    max_words: MaxWords | None = None


class VersionedRequest(JobRequest):
    document: Kind = "letter"
    """`cv` is the tailored CV."""
    version: str | None = None
    """Of the text that you saw, as `application` gives it. If it has changed since, nothing is done."""


class LetterSaveRequest(VersionedRequest):
    text: str = Field(max_length=1_000_000)
    """Markdown."""


class LetterChoiceRequest(VersionedRequest):
    choice: Choice
    """`keep` your text, `take` the newer draft, `correct` yours where that is unambiguous, or `undo` the last two."""


class WrittenLetter(Result):
    id: str
    job_id: str
    cv: str
    """The CV that it was written from, and whose it is."""
    folder: str
    files: list[str]
    kept_edits: bool
    """The user has edited letter.md, so the new text is beside it, as letter.new.md."""
    behind: list[str]
    """The corrections that letter.md then lacks, and so the PDF and Word files."""
    letter: Shown


def letter(context: Context, request: LetterRequest) -> WrittenLetter:
    """Write a posting's letter again, with today's date. Options that are given go into its job.toml, and so last."""
    stores = context.stores
    with as_owner(context):
        found, files = find_application(stores, request.job_id), ApplicantFiles(stores)
        check_not_frozen(found)
        _check_cv(files)
        if options := request.model_dump(exclude={"job_id"}, exclude_none=True):
            change_job(stores, files, found, JobForm(**options), {})
            found = found.reread(stores)
        build_now(stores, letter_product(stores, files, found, redate=True))
        build_now(stores, print_product(stores, files, found))
    context.wake()
    details = details_of(stores, found)
    doc = stores.records.fetch(details.letter_id or "") or {}
    folder = stores.paths.root / LETTERS / found.folder
    return WrittenLetter(
        id=doc["id"],
        job_id=found.id,
        cv=doc["metadata"]["cv"],
        folder=str(folder),
        files=sorted(str(path) for path in folder.iterdir() if not path.name.startswith(".")),
        kept_edits="letter" in details.newer_drafts,
        behind=details.behind.get("letter", []),
        letter=doc["content"],
    )


def letter_save(context: Context, request: LetterSaveRequest) -> JobDetails:
    """Make this the text of letter.md or cv.md. The Word and PDF files follow."""
    found = find_application(context.stores, request.job_id)
    Editable(context.stores, found, request.document).save(request.text, request.version)
    follow(context, found)
    return details_of(context.stores, found)


def letter_choose(context: Context, request: LetterChoiceRequest) -> JobDetails:
    """Settle between your edit and dropdesk's draft. An edit that this replaces is kept as `.old.md`."""
    found = find_application(context.stores, request.job_id)
    Editable(context.stores, found, request.document).choose(request.choice, request.version)
    follow(context, found)
    return details_of(context.stores, found)


def _check_cv(files: ApplicantFiles) -> None:
    if files.is_pending:
        hint = "Try again once `dropdesk run` has read it."
        raise DropdeskError("A CV is still being read.", hint, error_type=ErrorType.BUSY)
    if not files.cvs:
        raise no_cv()
