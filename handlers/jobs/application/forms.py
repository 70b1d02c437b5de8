"""`applicant.toml` and `job.toml`: what the user adds to, or corrects in, what was understood."""

import datetime
import difflib
import hashlib
import json
import re
import textwrap
import tomllib
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar

from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationError, field_validator

from ....config.errors import DropdeskError, ErrorType
from ....config.escaping import one_line
from ....state.files.links import within_desk
from ...contract.stored_documents import EmploymentType
from ...text.decoding import decode
from ..common.content import Education, Job, Posting, Profile
from ..common.periods import as_day, as_month
from ..letter.inputs import Language, MaxWords, Tone

APPLICANT_FILE = "inbox/profile/applicant.toml"
MAX_BYTES = 2**20
Status = Literal["draft", "sent", "interview", "offer", "rejected", "skipped"]
FROZEN = ("sent", "interview", "offer", "rejected")
"""The letter has gone out, so it stays as it was."""
_PERSON = ("name", "email", "phone", "address", "city")
_JOB_FORM = """\
# Edit and save: match.md and the letter follow. Delete this file to start afresh.

# draft, sent, interview, offer, rejected or skipped. From `sent` to `rejected`, the letter is frozen.
status = "draft"
notes = ""

# Your own sentences for this letter, such as why you want to work there. They follow the opening.
sentences = []

# For this letter only. To set one, remove its #.
{options}
# What was understood of the posting (reading {reading}).
# If you know it, put Frau, Herr, Ms or Mr before the contact.
{posting}"""
_APPLICANT_FORM = """\
# What your CV does not say. It enters your letters, and counts as evidence. Edit and save: they follow.

# Whose form this is: names, e-mail addresses or CVs' file names. It applies to no one else's CV.
{belongs_to}
# Your earliest start, such as "2027-03-01".
start_date = ""
# Gross a year, such as "62.000 €". It is stated only where a posting asks for it.
salary = ""
# A picture of your signature in this folder, such as "signature.png".
signature = ""
# Your own sentences. Each goes into every letter that is in its language.
sentences = []

# What was read from your CV. To correct a line, remove its # and change it.
"""


def _as_text(value: Any) -> Any:
    """A date or a salary is as natural without quotation marks as with them."""
    is_plain = isinstance(value, str | int | float | datetime.date) and not isinstance(value, bool)
    return one_line(str(value)) if is_plain else value


def _as_lines(value: Any) -> Any:
    lines = value.splitlines() if isinstance(value, str) else value
    return [text for line in lines if (text := _as_text(line)) != ""] if isinstance(lines, list) else lines


Text = Annotated[str, BeforeValidator(_as_text)]
Lines = Annotated[list[str], BeforeValidator(_as_lines)]
_Word = BeforeValidator(lambda value: value.strip().lower() if isinstance(value, str) else value)


class _Form(BaseModel):
    model_config = ConfigDict(extra="forbid")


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
    experience: list[_TypedJob] | None = None
    education: list[_TypedEducation] | None = None


class Applicant(_Form):
    belongs_to: Lines = []
    name: Text = ""
    email: Text = ""
    phone: Text = ""
    address: Lines = []
    city: Text = ""
    start_date: Text = ""
    salary: Text = ""
    signature: Text = ""
    sentences: Lines = []
    cv: dict[str, CvCorrections] = {}
    """By the CV's language."""

    def correct(self, profile: Profile, language: str) -> Profile:
        person = {key: value for key in _PERSON if (value := getattr(self, key))}
        listed = {key: value for key, value in self.cv.get(language, CvCorrections()) if value is not None}
        return profile.model_copy(update=person | listed)


class JobForm(_Form):
    status: Annotated[Status, _Word] = "draft"
    title: Text | None = None
    company: Text | None = None
    location: Text | None = None
    employment_type: EmploymentType | None = None
    contact_person: Text | None = None
    postal_address: Lines | None = None
    reference: Text | None = None
    deadline: Text | None = None
    apply_to: Text | None = None
    requirements: Lines | None = None
    optional_requirements: Lines | None = None
    responsibilities: Lines | None = None
    language: Annotated[Language | None, _Word] = None
    tone: Annotated[Tone | None, _Word] = None
    max_words: MaxWords | None = None
    date: Text | None = None
    city: Text | None = None
    include_enclosures: bool | None = None
    profile: Text | None = None
    start_date: Text | None = None
    salary: Text | None = None
    sentences: Lines = []
    notes: str = ""

    def correct(self, posting: Posting) -> Posting:
        values = _shown(posting) | {key: value for key in _shown(posting) if (value := getattr(self, key)) is not None}
        values["requirements"] = list(dict.fromkeys([*values["requirements"], *values["optional_requirements"]]))
        values["deadline"] = day.isoformat() if (day := as_day(values["deadline"])) else values["deadline"]
        if set(values["requirements"]) == set(posting.requirements):
            values["requirements"] = posting.requirements
        return posting.model_copy(update={key: None if value == "" else value for key, value in values.items()})


Filled = TypeVar("Filled", bound=_Form)


def read_head(path: Path, limit: int) -> bytes:
    """One byte more than the limit shows that the file is over it."""
    with path.open("rb") as stream:
        return stream.read(limit + 1)


def read_form(desk: Path, name: str, model: type[Filled]) -> Filled:
    """An absent file is an empty form."""
    try:
        content = read_head(within_desk(desk, name), MAX_BYTES)
    except (FileNotFoundError, NotADirectoryError):
        return model()
    except OSError as error:
        raise _refusal(name, f"cannot be read ({error.strerror})") from None
    if len(content) > MAX_BYTES:
        raise _refusal(name, "is over 1 MB")
    values = _parsed(name, text := decode(content).text if content else "")
    if model is Applicant:  # without the key, what was read from a CV shows for whom the form was filled in
        values.setdefault("belongs_to", re.findall(r'(?m)^# (?:name|email) = "(.+)"', text))
    try:
        return model.model_validate(values)
    except ValidationError as error:
        raise _refusal(name, _problem(error, model)) from None


def _problem(error: ValidationError, model: type[_Form]) -> str:
    problem = error.errors()[0]
    key = ".".join(map(str, problem["loc"]))
    if problem["type"] == "extra_forbidden":
        nested = {*CvCorrections.model_fields, *Job.model_fields, *Education.model_fields}
        near = difflib.get_close_matches(key.split(".")[-1].lower(), nested if "." in key else model.model_fields, 1)
        return f"has an unknown key `{key}`" + "".join(f" (is it `{each}`?)" for each in near)
    cause = "it must be a table" if problem["type"] == "model_type" else problem["msg"].removeprefix("Value error, ")
    return f"has a wrong value for `{key}`: {cause}"


def _parsed(name: str, text: str) -> dict[str, Any]:
    if not text.strip():  # as it is for a moment while an editor saves it, which must not thaw a sent letter
        raise _refusal(name, "is empty")
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        cause = f'is not valid TOML: {error}. Text needs quotation marks, as in key = "text"'
    try:  # word processors curl the quotation marks and harden the spaces
        return tomllib.loads(re.sub("[„“”]", '"', text).replace("\xa0", " "))
    except (ValueError, RecursionError):
        raise _refusal(name, cause) from None


def job_form(posting: Posting, options: dict[str, Any]) -> str:
    shown = _shown(posting)
    # A file that equals one of ours corrects nothing. With this mark, no correction turns one reading into another.
    reading = hashlib.sha256(json.dumps(shown).encode()).hexdigest()[:6]
    settings = "".join(_commented(key, value) for key, value in options.items())
    understood = "".join(_entry(key, value) for key, value in shown.items())
    return _JOB_FORM.format(options=settings, reading=reading, posting=understood)


def applicant_form(profiles: dict[str, Profile], file_name: str = "") -> str:
    """One person's, by language, the newest first. What they say stands in comments, so that a newer CV counts."""
    newest = next(iter(profiles.values()))
    names = list(filter(None, (newest.name, newest.email))) or [file_name]
    text = _APPLICANT_FORM.format(belongs_to=_entry("belongs_to", names))
    for key in _PERSON:
        value = getattr(newest, key)
        text += _commented(key, value) if value else _entry(key, [] if key == "address" else "")
    for language, profile in profiles.items():
        table = f"cv.{language if language.isalpha() and language.isascii() else json.dumps(language)}"
        text += f"\n# To correct a list, remove the # from all its lines. It then replaces what was read.\n[{table}]\n"
        for key in ("skills", "basic_skills", "languages", "certificates"):
            text += _commented(key, getattr(profile, key))
        for key in ("experience", "education"):
            for entry in getattr(profile, key):
                fields = entry.model_dump(exclude_defaults=True, exclude={"period", "details"})
                text += f"\n# [[{table}.{key}]]\n" + "".join(_commented(*field) for field in fields.items())
    return text


def with_values(form: str, values: dict[str, Any]) -> str:
    """The text of a job.toml with these one-line keys set, and all else as it was."""
    for key, value in values.items():
        found = re.search(rf"(?m)^[ \t]*{key}[ \t]*=.*", form) or re.search(rf"(?m)^# {key} = .*", form)
        entry = _entry(key, value).rstrip()
        form = form[: found.start()] + entry + form[found.end() :] if found else f"{form.rstrip()}\n{entry}\n"
    return form


def _shown(posting: Posting) -> dict[str, Any]:
    keys = [key for key in JobForm.model_fields if key in Posting.model_fields]
    values = {key: "" if (value := getattr(posting, key)) is None else value for key in keys}
    values["requirements"] = [text for text in posting.requirements if text not in posting.optional_requirements]
    return values


def _entry(key: str, value: Any) -> str:
    def literal(each: Any) -> str:  # JSON's strings, numbers and booleans are TOML's too
        return json.dumps(one_line(each) if isinstance(each, str) else each, ensure_ascii=False)

    if not isinstance(value, list):
        return f"{key} = {literal(value)}\n"
    items = list(map(literal, value))
    if sum(map(len, items)) < 90:
        return f"{key} = [{', '.join(items)}]\n"
    return "\n".join([f"{key} = [", *(f"    {item}," for item in items), "]\n"])


def _commented(key: str, value: Any) -> str:
    return textwrap.indent(_entry(key, value), "# ")


def _refusal(name: str, cause: str) -> DropdeskError:
    return DropdeskError(f"{name} {cause}. Mend it, or delete it to start afresh.", error_type=ErrorType.FORM)
