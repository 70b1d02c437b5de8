"""What a language must be able to say. Each method returns None for what it cannot put into a sound sentence."""

import datetime
import re
from dataclasses import dataclass
from typing import Protocol

from ..content import Education, Job, Project
from ..fields import Field
from ..spoken import Spoken
from ..terms import Term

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
        return isinstance(self.entry, Job) and self.entry.current

    @property
    def is_at_employer(self) -> bool:
        """Whether "there" has something to refer to."""
        entry = self.entry
        return isinstance(entry, Job) and bool(entry.company and not FREELANCE.fullmatch(entry.company))


class Voice(Protocol):
    def task(self, text: str) -> str | None: ...
    def opening(self, title: str | None, company: str | None, task: str | None) -> str: ...
    def opening_with(self, title: str | None, company: str | None, fields: list[Field], skills: list[str]) -> str: ...
    def brings(self, fields: list[Field]) -> str: ...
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
