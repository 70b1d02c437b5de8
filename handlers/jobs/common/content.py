"""What is known of a posting and of an applicant: the storage contract's fields, and what applying needs besides."""

import datetime
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ValidationError

from ...contract.stored_documents import EmploymentType
from ..vocabulary.words import joined
from .periods import as_month

Quality = Literal["high", "medium", "low"]


def _month(given: Any) -> Any:
    return as_month(str(given)) if isinstance(given, str | int | datetime.date) else given


Month = Annotated[str | None, BeforeValidator(_month)]
"""YYYY or YYYY-MM, however a person or another program spelt it. None if it is no date."""


class Parsed(BaseModel):
    """What a parser hands back, apart from the content."""

    language: str = ""
    depends_on: set[str] = set()
    warnings: list[str] = []


class Content(BaseModel):
    @classmethod
    def lenient(cls, content: dict[str, Any]) -> Self:
        """From a stored record, which anyone may have upserted. A field of another shape counts as absent."""
        content = _without_nulls(content)
        try:
            return cls.model_validate(content)
        except ValidationError as error:
            unusable = {item["loc"][0] for item in error.errors()}
            return cls.model_validate({key: value for key, value in content.items() if key not in unusable})


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(item) for key, item in value.items() if item is not None}
    return [_without_nulls(item) for item in value if item is not None] if isinstance(value, list) else value


class Posting(Content):
    title: str | None = None
    company: str | None = None
    company_guesses: list[str] = []
    """Where the posting leaves the employer in doubt: the names that it may be, likeliest first."""
    location: str | None = None
    employment_type: EmploymentType = "unknown"
    requirements: list[str] = []
    optional_requirements: list[str] = []
    """Those of the requirements that the posting calls desirable, not necessary."""
    responsibilities: list[str] = []
    keywords: list[str] = []
    contact_person: str | None = None
    postal_address: list[str] = []
    reference: str | None = None
    deadline: str | None = None
    pay: str | None = None
    """As the posting words it."""
    link: str | None = None
    """The posting's own web address."""
    apply_to: str | None = None
    asks_salary: bool = False
    asks_start_date: bool = False
    raw_text: str = ""

    @property
    def quality(self) -> Quality:
        found = sum(map(bool, (self.title, self.company, self.requirements, self.responsibilities)))
        return "high" if found == 4 else "medium" if found >= 2 and self.title else "low"

    @property
    def text(self) -> str:
        return self.raw_text or " ".join([self.title or "", *self.requirements, *self.responsibilities])


class Job(BaseModel):
    company: str | None = None
    unit: str | None = None
    """The ward, department, site or town."""
    role: str | None = None
    period: str | None = None
    """As the CV spells it."""
    start: Month = None
    end: Month = None
    current: bool = False
    guessed: bool = False
    """The CV leaves in doubt which of its words are the role or the employer."""
    highlights: list[str] = []


class Project(BaseModel):
    name: str | None = None
    stack: list[str] = []
    impact: str | None = None
    highlights: list[str] = []


class Education(BaseModel):
    degree: str | None = None
    institution: str | None = None
    period: str | None = None
    end: Month = None
    ongoing: bool = False
    """The CV says that it is under way, or that it was not completed."""
    details: list[str] = []


class Profile(Content):
    name: str | None = None
    headline: str | None = None
    email: str | None = None
    phone: str | None = None
    address: list[str] = []
    city: str | None = None
    summary: list[str] = []
    skills: list[str] = []
    basic_skills: list[str] = []
    """Those of the skills of which the CV claims only the basics."""
    experience: list[Job] = []
    projects: list[Project] = []
    education: list[Education] = []
    languages: list[str] = []
    certificates: list[str] = []
    """Licences too, each with the words that limit it, such as "expired 2022"."""
    other: list[str] = []
    """Whatever else the CV says: interests, volunteering, memberships, awards."""
    raw_text: str = ""

    @property
    def quality(self) -> Quality:
        named = any(job.role and job.company for job in self.experience)
        named = named and not any(job.guessed for job in self.experience)
        found = sum(map(bool, (self.name, self.email, self.skills, named)))
        return "high" if found == 4 else "medium" if found >= 2 else "low"

    def as_text(self) -> str:
        """Every field, a line each, so that a profile that came as data can be quoted."""
        lines = [self.name, self.headline, self.email, self.phone, *self.address, *self.summary]
        for job in self.experience:
            lines += [joined(" | ", job.role, job.company, job.unit, job.period), *job.highlights]
        for project in self.projects:
            lines += [project.name, *dict.fromkeys([project.impact, *project.highlights]), ", ".join(project.stack)]
        for school in self.education:
            lines += [joined(" | ", school.degree, school.institution, school.period), *school.details]
        return joined("\n", *lines, ", ".join(self.skills), *self.languages, *self.certificates, *self.other)
