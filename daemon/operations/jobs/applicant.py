"""What was understood of the CVs, and applicant.toml: the user's details, corrections and answers."""

from pydantic import Field

from ....config.errors import DropdeskError
from ....handlers.jobs.application import form_editing, forms
from ....handlers.jobs.application.applicant_files import ApplicantFiles, Cv
from ....handlers.jobs.application.applications import find_application
from ....state.stores import Stores
from ..context import Context, Request, Result
from .building import follow
from .postings import SetAside, Shown


class ApplicantSetRequest(Request):
    values: forms.Applicant
    """The keys of applicant.toml to change. An empty detail, or a list of `cv` that is null, goes by the CV again."""
    seen: Shown = Field(default_factory=dict)
    """What they were when you read them, by dotted key. If one has changed since, nothing is saved."""


class GapAnswerRequest(Request):
    requirement: forms.Text = Field(min_length=1, max_length=2000)
    """As the posting words it."""
    words: forms.Text = Field(max_length=2000)
    """The applicant's own sentence, which a letter may use. Empty withdraws the answer."""
    job_id: str | None = None
    """The posting to match again first."""


class ProfileItem(Result):
    id: str
    source: str
    path: str | None
    language: str
    extraction_quality: str
    profile: Shown
    """With the corrections of applicant.toml."""


class ProfileList(Result):
    items: list[ProfileItem]
    answers: list[forms.Answer]
    corrections: str


class ApplicantForm(Result):
    cvs: list[ProfileItem]
    """As they were read, without corrections."""
    values: Shown
    """applicant.toml, by dotted key."""
    applies: bool
    """False if it is someone else's than the first CV."""
    error: str | None
    """What is wrong with it."""
    pictures: list[str]
    """Those from which `signature` is chosen."""


def profile(context: Context, request: Request) -> ProfileList:
    """What was understood of each CV, in the order in which letters prefer them."""
    files = ApplicantFiles(context.stores)
    return ProfileList(
        items=[_item(cv, files.applicant_for(cv)) for cv in files.cvs],
        answers=files.applicant_for(files.cvs[0]).answers if files.cvs else [],
        corrections=str(context.stores.paths.root / forms.APPLICANT_FILE),
    )


def applicant(context: Context, request: Request) -> ApplicantForm:
    """applicant.toml, beside what was read from the CVs."""
    return _form(context.stores)


def applicant_set(context: Context, request: ApplicantSetRequest) -> ApplicantForm:
    """Change applicant.toml. A `signature` is the name of a picture in inbox/profile."""
    form_editing.change_applicant(context.stores, ApplicantFiles(context.stores), request.values, request.seen)
    follow(context)
    return _form(context.stores)


def applicant_reset(context: Context, request: Request) -> SetAside:
    """Start applicant.toml afresh. The old one is kept beside it, hidden."""
    kept = form_editing.reset_applicant(context.stores)
    follow(context)
    return SetAside(kept_as=kept)


def gap_answer(context: Context, request: GapAnswerRequest) -> ApplicantForm:
    """Say that you have something which your CV does not show. It counts as evidence for every posting."""
    first = find_application(context.stores, request.job_id) if request.job_id else None
    form_editing.set_answer(context.stores, request.requirement, request.words)
    follow(context, first)
    return _form(context.stores)


def _form(stores: Stores) -> ApplicantForm:
    files = ApplicantFiles(stores)
    try:
        form, applies, error = files.applicant, not files.cvs or form_editing.applies(stores, files), None
    except DropdeskError as fault:
        form, applies, error = forms.Applicant(), True, fault.message
    return ApplicantForm(
        cvs=[_item(cv, forms.Applicant()) for cv in files.cvs],
        values=form_editing.flat_values(form),
        applies=applies,
        error=error,
        pictures=form_editing.pictures(stores),
    )


def _item(cv: Cv, form: forms.Applicant) -> ProfileItem:
    return ProfileItem(
        id=cv.id,
        source=cv.name,
        path=cv.path,
        language=cv.language,
        extraction_quality=cv.profile.quality,
        profile=form.correct(cv.profile, cv.language).model_dump(exclude={"raw_text"}),
    )
