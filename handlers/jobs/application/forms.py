"""`applicant.toml` and `job.toml`: what the user adds to, or corrects in, what was understood."""

import datetime
import difflib
import hashlib
import json
import re
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import for_terminal, one_line
from ....config.validation import rule_of
from ....state.files.links import within_desk
from ...contract.stored_documents import EmploymentType
from ...core.errors import FileFault
from ...text.decoding import decode
from ..common.content import Education, Job, Posting, Profile
from ..common.periods import as_day, as_month
from ..letter.inputs import Language, MaxWords, Tone

APPLICANT_FILE = "inbox/profile/applicant.toml"
MAX_BYTES = 2**20
Status = Literal["draft", "sent", "interview", "offer", "rejected", "skipped"]
FROZEN = ("sent", "interview", "offer", "rejected")
"""The letter has gone out, so it stays as it was."""
PERSON = ("name", "email", "phone", "address", "city")
AS_READ = "as_read"
"""The key of job.toml that tells its pre-filled values from corrections."""
_TIME = re.compile(r"(?i)(?:,? (?:at |um )?|T)(\d\d?)(?::(\d\d)(?::\d\d)?)? ?(?:([ap])\.?m\.?|uhr|(?<=:\d\d))$")


def _as_text(value: Any) -> Any:
    """A date or a salary is as natural without quotation marks as with them."""
    is_plain = isinstance(value, str | int | float | datetime.date) and not isinstance(value, bool)
    return one_line(str(value)) if is_plain else value


def _as_lines(value: Any) -> Any:
    lines = value.splitlines() if isinstance(value, str) else value
    return [text for line in lines if (text := _as_text(line)) != ""] if isinstance(lines, list) else lines


def _as_day(value: Any) -> Any:
    if not (text := _as_text(value)) or not isinstance(text, str):
        return text
    if not (day := datetime.date.today() if text.lower() == "today" else as_day(text)):
        raise ValueError(f'"{text[:40]}" is not a date that can be read in one way only. Write it as 2027-03-24')
    return day.isoformat()


def _as_moment(value: Any) -> Any:
    """A day, with the local time if one is given."""
    if isinstance(value, datetime.datetime):
        value = f"{value.astimezone() if value.tzinfo and 1970 < value.year < 3000 else value:%Y-%m-%d %H:%M}"
    if not isinstance(text := _as_text(value), str) or not (time := _TIME.search(text, 1)):
        return _as_day(text)
    hour, minute = int(time[1]) % 12 + 12 * (time[3].lower() == "p") if time[3] else int(time[1]), int(time[2] or 0)
    if hour > 23 or minute > 59:
        raise ValueError(f'"{time[0].strip()}" is not a time of day')
    return f"{_as_day(text[: time.start()])} {hour:02}:{minute:02}"


def _as_paragraphs(value: Any) -> Any:
    text = "\n".join(map(str, value)) if isinstance(value, list) else value
    return "\n".join(map(for_terminal, text.strip().splitlines())) if isinstance(text, str) else _as_text(text)


Day = Annotated[str, BeforeValidator(_as_day)]
Text = Annotated[str, BeforeValidator(_as_text)]
Lines = Annotated[list[str], BeforeValidator(_as_lines)]
_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid", use_attribute_docstrings=True)


class _Dated(_Form):
    @field_validator("start", "end", mode="before", check_fields=False)
    @classmethod
    def _is_a_date(cls, given: Any) -> Any:
        if given and not as_month(str(given)):
            raise ValueError('write a date such as "2021-03". For a job that you still have, write current = true')
        return given


class _TypedJob(Job, _Dated):
    pass


class _TypedEducation(Education, _Dated):
    pass


class CvCorrections(_Form):
    skills: Lines | None = None
    basic_skills: Lines | None = None
    languages: Lines | None = None
    certificates: Lines | None = None
    other: Lines | None = None
    experience: list[_TypedJob] | None = None
    education: list[_TypedEducation] | None = None


class Answer(_Form):
    """The user's word that they have something which their CV does not show."""

    requirement: Text
    words: Text


class Applicant(_Form):
    belongs_to: Lines = []
    """Whose form this is: names, e-mail addresses or CVs' file names. It applies to no one else."""
    name: Text = ""
    """Replaces the name in the CV."""
    email: Text = ""
    """Replaces its e-mail address."""
    phone: Text = ""
    """Replaces its phone number."""
    address: Lines = []
    """Replaces its address, as a list of lines."""
    city: Text = ""
    """Replaces its town."""
    start_date: Text = ""
    """Your earliest start. Every letter states it."""
    salary: Text = ""
    """Your expectation. A letter states it only where the posting asks for it."""
    signature: Text = ""
    """A PNG or JPEG file in `inbox/profile`. The page and commands accept no path and no link."""
    sentences: Lines = []
    """Your own sentences. Each goes into every letter in its language, and counts as evidence."""
    answers: list[Answer] = []
    """What you have though the CV does not show it, each with the `requirement` and your `words`."""
    cv: dict[str, CvCorrections] = {}
    """Lists that replace those of the CV, by its language: `[cv.en]` or `[cv.de]`."""

    def correct(self, profile: Profile, language: str) -> Profile:
        person = {key: value for key in PERSON if (value := getattr(self, key))}
        listed = {key: value for key, value in self.cv.get(language, CvCorrections()) if value is not None}
        return profile.model_copy(update=person | listed)


class JobForm(_Form):
    status: Annotated[Status, _Word] = "draft"
    """`draft`, `skipped`, `sent`, `interview`, `offer` or `rejected`. The last four freeze the letter and the CV."""
    title: Text | None = None
    company: Text | None = None
    location: Text | None = None
    employment_type: EmploymentType | None = None
    contact_person: Text | None = None
    postal_address: Lines | None = None
    reference: Text | None = None
    deadline: Text | None = None
    pay: Text | None = None
    link: Text | None = None
    apply_to: Text | None = None
    requirements: Lines | None = None
    optional_requirements: Lines | None = None
    responsibilities: Lines | None = None
    language: Annotated[Language | None, _Word] = None
    """The letter's language, `en` or `de`."""
    tone: Annotated[Tone | None, _Word] = None
    """`professional`, `modern` or `formal`."""
    max_words: MaxWords | None = None
    """The most words, from the salutation to the name."""
    date: Text | None = None
    """The letter's date."""
    city: Text | None = None
    """The town that a German letter names before its date."""
    include_enclosures: bool | None = None
    """Whether to list the CV and the certificates below the signature."""
    profile: Text | None = None
    """The CV to use, by its file name or e-mail address."""
    start_date: Text | None = None
    """Your earliest start, for this letter only."""
    salary: Text | None = None
    """Your expectation, for this letter only."""
    sentences: Lines = []
    """Why you want to work there. These fill the letter's marked gap."""
    notes: Annotated[str, BeforeValidator(_as_paragraphs)] = ""
    """Your own notes."""
    sent_on: Day | None = None
    """When you sent it. The page and commands fill in today with the status, and take that back with it."""
    interview_on: Annotated[str, BeforeValidator(_as_moment)] | None = None
    """When the interview is, with or without a time."""
    offer_on: Day | None = None
    """When the offer came. It is filled in like `sent_on`."""
    rejected_on: Day | None = None
    """When you were turned down, likewise."""
    follow_up_on: Day | None = None
    """When to follow up, if not `jobs.follow_up_days` after sending or after the interview."""
    followed_up_on: Day | None = None
    """When you followed up."""

    def correct(self, posting: Posting) -> Posting:
        values = understood(posting) | self.corrections()
        if self.company is not None:
            values["company_guesses"] = []
        values["requirements"] = list(dict.fromkeys([*values["requirements"], *values["optional_requirements"]]))
        values["deadline"] = day.isoformat() if (day := as_day(values["deadline"])) else values["deadline"]
        if set(values["requirements"]) == set(posting.requirements):
            values["requirements"] = posting.requirements
        return posting.model_copy(update={key: None if value == "" else value for key, value in values.items()})

    def corrections(self) -> dict[str, Any]:
        return {key: value for key in POSTING_KEYS if (value := getattr(self, key)) is not None}


POSTING_KEYS = [key for key in JobForm.model_fields if key in Posting.model_fields]
Filled = TypeVar("Filled", bound=_Form)


def read_head(path: Path, limit: int) -> bytes:
    """One byte more than the limit shows that the file is over it."""
    with path.open("rb") as stream:
        return stream.read(limit + 1)


def read_form(desk: Path, name: str, model: type[Filled]) -> Filled:
    """An absent file is an empty form."""
    if (text := read_text(desk, name)) is None:
        return model()
    values = tomllib.loads(text)
    if model is Applicant:  # without the key, what was read from a CV shows for whom the form was filled in
        values.setdefault("belongs_to", re.findall(r'(?m)^# (?:name|email) = "(.+)"', text))
    else:
        values = {key: value for key, value in values.items() if key not in (AS_READ, *_pre_filled(values, text))}
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _refusal(name, _problem(error, model)) from None


def read_values(desk: Path, name: str) -> dict[str, Any]:
    """As they stand there, unchecked."""
    return tomllib.loads(read_text(desk, name) or "")


def understood(posting: Posting) -> dict[str, Any]:
    """As job.toml has it: nothing is null, and an optional requirement is in its own list only."""
    values = {key: "" if (value := getattr(posting, key)) is None else value for key in POSTING_KEYS}
    values["requirements"] = [text for text in posting.requirements if text not in posting.optional_requirements]
    return values


def marks(values: dict[str, Any]) -> str:
    """For `as_read`. A value that still has its mark corrects nothing, and so follows the posting."""
    return " ".join(_digest([key, value]) for key, value in values.items())


def _pre_filled(values: dict[str, Any], text: str) -> list[str]:
    given = {key: values[key] for key in POSTING_KEYS if key in values}
    if AS_READ not in values:  # a form of an earlier release has one mark for all
        return list(given) if f"(reading {_digest(given)})" in text else []
    return [key for key, value in given.items() if _digest([key, value]) in str(values[AS_READ]).split()]


def _digest(value: Any) -> str:
    return hashlib.sha256(json.dumps(value, default=str).encode()).hexdigest()[:6]


def _problem(error: ValidationError, model: type[_Form]) -> str:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        nested = {*CvCorrections.model_fields, *Job.model_fields, *Education.model_fields, *Answer.model_fields}
        near = difflib.get_close_matches(key.split(".")[-1].lower(), nested if "." in key else model.model_fields, 1)
        return f"has an unknown key `{key}`" + "".join(f" (is it `{each}`?)" for each in near)
    cause = "it must be a table" if problem["type"] == "model_type" else rule_of(problem)
    return f"has a wrong value for `{key}`: {cause}"


def read_text(desk: Path, name: str) -> str | None:
    """As valid TOML."""
    try:
        content = read_head(within_desk(desk, name), MAX_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except OSError as error:
        raise _refusal(name, f"cannot be read ({error.strerror})") from None
    if len(content) > MAX_BYTES:
        raise _refusal(name, "is over 1 MB")
    try:
        text = decode(content).text
    except FileFault as fault:
        raise _refusal(name, fault.cause) from None
    if not text.strip():  # as it is for a moment while an editor saves it, which must not thaw a sent letter
        raise _refusal(name, "is empty")
    faults = []
    # Word processors curl the quotation marks and harden the spaces.
    for spelling in (text, re.sub("[„“”]", '"', text).replace("\xa0", " ")):
        try:
            tomllib.loads(spelling)
            return spelling
        except (ValueError, RecursionError) as error:
            faults.append(error)
    raise _refusal(name, f'is not valid TOML: {faults[0]}. Text needs quotation marks, as in key = "text"')


def _refusal(name: str, cause: str) -> DropdeskError:
    return DropdeskError(f"{name} {cause}. Mend it, or delete it to start afresh.", error_type=ErrorType.FORM)
