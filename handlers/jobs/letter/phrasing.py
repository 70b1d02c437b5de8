"""What the English and the German sentences share."""

import datetime
import re
from dataclasses import dataclass
from typing import Literal

from ...text.dates import MONTHS
from ..common.content import Education, Job, Project

FREELANCE = re.compile(r"(?i)freelancer?|self-employed|independent|freiberuflich|selbst(?:st)?ändig")


@dataclass(frozen=True)
class EntryContext:
    """Where a run of highlights took place, as the letter has to introduce it."""

    entry: Job | Project
    is_introduced: bool
    """The sentence before has named it."""
    is_earlier: bool
    """It is the first to be named that ended before the latest job began."""
    answers: bool
    """The first highlight answers the sentence before it, and must stay first."""

    @property
    def is_current(self) -> bool:
        return is_current(self.entry)

    @property
    def is_at_employer(self) -> bool:
        """Whether "there" has something to refer to."""
        return isinstance(self.entry, Job) and _has_employer(self.entry)


def is_current(entry: Job | Project) -> bool:
    return isinstance(entry, Job) and entry.current


def is_overdue(school: Education) -> bool:
    """An unfinished course whose last year is past was given up."""
    return bool(school.end and school.end < str(datetime.date.today().year))


def by_place(job: Job) -> Job:
    """To be named briefly: by its employer alone, if it has one."""
    return job.model_copy(update={"role": None}) if _has_employer(job) else job


def month_in_words(month: str, language: Literal["english", "german"]) -> str:
    """Of YYYY or YYYY-MM."""
    return f"{getattr(MONTHS[int(month[5:]) - 1], language)} {month[:4]}" if month[5:] else month


def capital(text: str) -> str:
    return text[0].upper() + text[1:]


def _has_employer(job: Job) -> bool:
    return bool(job.company and not FREELANCE.fullmatch(job.company))
