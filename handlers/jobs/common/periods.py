"""The spans of time in a CV: "03/2019 – heute", "seit 2020", "Jan 2022 – Present", "Summer 2021"."""

import datetime
import re
from typing import NamedTuple

from ...text.dates import MONTH_NUMBERS, MONTH_PATTERN, find_dates

_MONTH = rf"{MONTH_PATTERN}\b\.?"
_SEASON = r"(?:spring|summer|fall|autumn|winter|sommer|frühjahr|herbst)"
_YEAR = r"(?:19[5-9]\d|20\d\d)"
_SHORT = rf"(?:{_MONTH}(?: ?['’]|[ -])\d\d(?![\d,])|['’]\d\d|(?:0[1-9]|1[0-2])/\d\d(?![\d/]))"
"""Only in a span, since 10/23 may as well be a ratio."""
_UNTIL = r" ?(?:[-–—−‒]{1,2}|to|bis|until|till) ?"
_DATE = (
    rf"(?:(?:\d\d?\. ?)?{_MONTH},? ?{_YEAR}|{_SEASON} {_YEAR}|(?:\d\d?[./])?\d\d? ?[./] ?{_YEAR}"
    rf"|{_YEAR}[-/](?:0[1-9]|1[0-2])(?:[-/]\d\d(?!\d))?(?![\d/.])|{_YEAR})"
)
_NOW = r"(?:present|current(?:ly)?|now|today|ongoing|date|still \w+|heute|jetzt|aktuell|dato|laufend|lfd\.?|derzeit)"
_PERIOD = re.compile(
    rf"(?<![\w/.])(?P<since>(?:seit|since|ab) )?(?:(?:von|from) )?(?P<start>{_DATE}"
    rf"|{_MONTH}(?= ?[-–—] ?{_MONTH} {_YEAR})|{_SHORT}(?={_UNTIL}(?:{_SHORT}|{_NOW}))|(?:(?<=seit )"
    rf"|(?<=since )){_SHORT})"
    rf"(?:{_UNTIL}(?:(?P<end>{_DATE}|{_SHORT}|(?<=\d{{4}}[-–])[1-9]\d(?![./]))|(?P<now>{_NOW}))|(?P<on> onwards?"
    rf"| ?[-–—](?= ?(?:$|[)|\]])))"
    rf"|, {_YEAR})?"
    r"(?![\w%])",
    re.IGNORECASE,
)
DURATION = re.compile(r"(?i)\(?(?:\d+ (?:years?|yrs?|months?|mos?|jahre?|monate?) ?){1,2}\)?")
MONTHS_ONLY = re.compile(rf"(?i)(?:{_MONTH}[ |–-]*){{1,2}}")


class Period(NamedTuple):
    text: str
    start: str
    end: str | None
    current: bool
    is_range: bool


def find_period(text: str) -> Period | None:
    found = max(_PERIOD.finditer(text), key=lambda match: len(match[0]), default=None)
    if not found:
        return None
    current = bool(found["now"] or found["on"] or (found["since"] and not found["end"]))
    has_year = re.search(r"\d\d", found["start"])
    start = _iso(found["start"] if has_year else f"{found['start']} {_iso(found['end'] or '')[:4]}")
    end = None if current else _iso(found["end"]) if found["end"] else start
    return Period(found[0], start, end, current, current or bool(found["end"]))


def has_range(text: str) -> bool:
    return bool((period := find_period(text)) and period.is_range)


def as_month(date: str) -> str | None:
    """As YYYY or YYYY-MM. Of 2/1/2020, only the year is certain."""
    period = find_period(re.sub(r"^\d\d?/\d\d?/|(?<=\d)T\d\d.*", "", date[:100]))
    return period.start if period else None


def as_day(text: str) -> datetime.date | None:
    """If the text is one whole date."""
    found = next(find_dates(text), None)
    is_whole = found and found.has_day and (found.start, found.end) == (0, len(text))
    return datetime.date.fromisoformat(found.iso) if found and found.iso and is_whole else None


def months(start: str, end: str) -> range:
    """As few as the dates allow: "2019 – 2020" may have been one December and one January."""
    first = int(start[:4]) * 12 + int(start[5:7] or 12)
    return range(first, int(end[:4]) * 12 + int(end[5:7] or 1) + 1)


def _iso(date: str) -> str:
    if not re.search(_YEAR, date):
        date = re.sub(r"['’]?(\d\d)$", lambda short: f" {19 if short[1] > '60' else 20}{short[1]}", date)
    year = re.search(_YEAR, date)
    if not year:
        return ""
    named = re.search(rf"(?i)\b{MONTH_PATTERN}", date)
    digits = re.search(r"(\d\d?) ?[./] ?$", date[: year.start()]) or re.match(r"[-/](\d\d)", date[year.end() :])
    month = MONTH_NUMBERS.get(named[0].lower()) if named else digits and int(digits[1])
    return f"{year[0]}-{month:02}" if month and 1 <= month <= 12 else year[0]
