"""What a language must be able to say. Each method returns None for what it cannot put into a sound sentence."""

import datetime
import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from ..common.content import Education, Job, Project
from ..vocabulary.fields import Field
from ..vocabulary.languages import Spoken
from ..vocabulary.terms import Term

FREELANCE = re.compile(r"(?i)freelancer?|self-employed|independent|freiberuflich|selbst(?:st)?ändig")


@dataclass(frozen=True)
class Setting:
    """Where a run of deeds took place, as the letter has to introduce it."""

    entry: Job | Project
    is_introduced: bool
    """The sentence before has named it."""
    is_earlier: bool
    """It is the first to be named that ended before the latest job began."""
    answers: bool
    """The first deed answers the sentence before it, and must stay first."""

    @property
    def is_current(self) -> bool:
        return is_current(self.entry)

    @property
    def is_at_employer(self) -> bool:
        """Whether "there" has something to refer to."""
        return isinstance(self.entry, Job) and _has_employer(self.entry)


class Voice(Protocol):
    def task(self, text: str) -> str | None: ...
    def opening(self, title: str | None, company: str | None, task: str | None) -> str: ...
    def opening_with(self, title: str | None, company: str | None, fields: list[Field], skills: list[str]) -> str: ...
    def opening_quote(self, title: str | None, company: str | None, task: str) -> str:
        """With a task in the posting's own words, which needs no grammar."""
        ...

    def builds_on(self, fields: list[Field], entry: Job | Project) -> str:
        """Follows the opening: what the applicant brings to its task, and from where."""
        ...

    def position(self, job: Job, is_earlier: bool = False) -> str | None: ...
    def answer(self, what: Term | Field, entry: Job | Project, again: bool) -> str:
        """Names a demand of the posting, and where the applicant has met it."""
        ...

    def can_say(self, highlight: str, entry: Job | Project) -> bool: ...
    def deeds(self, setting: Setting, highlights: list[str]) -> list[tuple[str, list[str]]]:
        """Sentences, each with the highlights that it holds. None needs a later one."""
        ...

    def stack(self, names: list[str]) -> str: ...
    def skills(self, names: list[str], are_named: bool, is_first: bool) -> str: ...
    def basics(self, names: list[str]) -> str: ...
    def degree(self, school: Education, under_way: bool) -> str | None: ...
    def certificates(self, names: list[str]) -> str: ...
    def licence(self, text: str) -> str | None: ...
    def languages(self, spoken: list[Spoken]) -> str | None: ...
    def outlook(self, task: str, is_akin: bool) -> str | None: ...
    def start(self, when: datetime.date | str) -> str: ...
    def salary(self, amount: str) -> str: ...
    def date(self, day: datetime.date) -> str: ...


def is_current(entry: Job | Project) -> bool:
    return isinstance(entry, Job) and entry.current


def by_place(job: Job) -> Job:
    """To be named briefly: by its employer alone, if it has one."""
    return job.model_copy(update={"role": None}) if _has_employer(job) else job


def month_in_words(month: str, names: Sequence[str]) -> str:
    """Of YYYY or YYYY-MM."""
    return f"{names[int(month[5:]) - 1]} {month[:4]}" if month[5:] else month


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _has_employer(job: Job) -> bool:
    return bool(job.company and not FREELANCE.fullmatch(job.company))
