"""Years of experience: how many a posting asks for, and how many a CV shows."""

import datetime
import re
from collections.abc import Iterable

from ..common.content import Job
from ..common.periods import months

_SPELT = ("one two three four five six seven eight nine ten", "ein zwei drei vier fünf sechs sieben acht neun zehn")
_NUMBERS: dict[str, int] = {word: number for words in _SPELT for number, word in enumerate(words.split(), 1)}
_NO_AGE = "".join(rf"(?<!\b{word} )" for word in ("under", "unter", "aged", "ages", "bis", "to", "last", "letzten"))
_YEARS = re.compile(
    rf"(?i)(?:\b(?:at least|(?:a )?minimum(?: of)?|min\.|mindestens|mind\.|over|for) )*"
    rf"(?:{_NO_AGE}(?<!Alter von )(?<!\d[-–])\b(?P<number>\d\d?|{'|'.join(_NUMBERS)})(?: \(\d+\))?\+?"
    r"(?: ?(?:[-–~]|to|bis) ?\w+\+?)?(?: or more| additional)?[ -]?"
    r"(?:years?\b|yrs|jahre?n?\b|jährige\w*\b|(?P<months>months?\b|monate\b))['’]?"
    r"(?![ -](?:olds?|alt|of age|\w*ausbildung|examen|\w*studium|degree|apprenticeship|course)\b)"
    r"|\b(?P<several>mehrjährige\w*|(?:einige|mehrere) jahre|several years)|\b(?:langjährige\w*|many years))"
    r"(?: (?:of|in|as an?)\b)?"
)


def years_asked(text: str) -> float | None:
    found = _YEARS.search(text)
    if not found or re.search(r"(?i)\bwithin $|innerhalb (?:von )?$", text[: found.start()]):
        return None
    if not (number := found["number"]):
        return 2 if found["several"] else 5
    return (int(number) if number.isdigit() else _NUMBERS.get(number.lower(), 0)) / (12 if found["months"] else 1)


def without_years(text: str) -> str:
    return _YEARS.sub("", text)


def years_stated(text: str) -> float:
    """As in a summary's "6 years in telemetry". With two numbers, it is not known which is of what."""
    return (years_asked(text) or 0) if len(_YEARS.findall(text)) == 1 else 0


def years_worked(jobs: Iterable[Job]) -> float:
    """Jobs that overlap count once."""
    today = datetime.date.today().isoformat()[:7]
    dated = (months(job.start, job.end or today) for job in jobs if job.start and (job.end or job.current))
    return len({month for period in dated for month in period}) / 12
