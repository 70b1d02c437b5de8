"""Dates as English and German writers spell them."""

import re
from collections.abc import Iterator
from datetime import date
from typing import NamedTuple


class Month(NamedTuple):
    english: str
    german: str
    short: str
    """Its abbreviations in either language."""


MONTHS = (
    Month("January", "Januar", "Jan Jän"),
    Month("February", "Februar", "Feb"),
    Month("March", "März", "Mar Mär Mrz"),
    Month("April", "April", "Apr"),
    Month("May", "Mai", ""),
    Month("June", "Juni", "Jun"),
    Month("July", "Juli", "Jul"),
    Month("August", "August", "Aug"),
    Month("September", "September", "Sep Sept"),
    Month("October", "Oktober", "Oct Okt"),
    Month("November", "November", "Nov"),
    Month("December", "Dezember", "Dec Dez"),
)
MONTH_NUMBERS = {"jänner": 1, "maerz": 3} | {
    name: number for number, month in enumerate(MONTHS, 1) for name in " ".join(month).lower().split()
}
"""From 1 to 12, by every name in lower case."""
MONTH_PATTERN = f"(?:{'|'.join(sorted(MONTH_NUMBERS, key=len, reverse=True))})"
"""Any of those names, for a pattern that ignores case."""

_MONTH = rf"(?P<month>{MONTH_PATTERN})\.?"
_DAY = r"(?P<day>\d{1,2})(?:st|nd|rd|th|\.)?"
_YEAR = r"(?P<year>(?:1[6-9]|2[01])\d\d)"
_SPELLINGS = [
    re.compile(rf"(?<![\w./]){spelling}(?!\d|[./]\d)", re.IGNORECASE)
    for spelling in (
        rf"{_YEAR}(?P<sign>[-/.])(?P<month>\d\d?)(?P=sign)(?P<day>\d\d?)",
        rf"{_DAY}(?: of | ?|-){_MONTH}(?:,? |-){_YEAR}",
        rf"{_MONTH} {_DAY}(?:, ?| ){_YEAR}",
        rf"(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?{_YEAR}",
        rf"(?P<day>\d\d?)(?P<either>[/-])(?P<month>\d\d?)(?P=either){_YEAR}",
        r"(?P<day>\d\d)\.(?P<month>\d\d)\.(?P<year>\d\d)",
        r"(?P<day>\d\d?)(?P<either>/)(?P<month>\d\d?)/(?P<year>\d\d)",
        rf"(?P<day>\d\d?)-{_MONTH}-(?P<year>\d\d)",
        rf"{_MONTH},? {_YEAR}",
    )
]
_COMPACT = re.compile(r"(?:D:)?((?:19|20)\d\d)(\d\d)(\d\d)")
MAY_HOLD_DATE = re.compile(r"[0-9](?:\d{3}|[./]\d\d?[./]\d\d|-\w{3,9}\.?-\d\d)")


class Spelled(NamedTuple):
    start: int
    end: int
    iso: str | None
    """None where day and month could be either way round, as in 01/02/2024."""
    has_day: bool


def find_dates(line: str) -> Iterator[Spelled]:
    """The dates in a line with single spaces, from left to right."""
    matches = sorted((found for spelling in _SPELLINGS for found in spelling.finditer(line)), key=re.Match.start)
    end = 0
    for found in matches:
        if found.start() >= end:
            end = found.end()
            if spelled := _interpret(found):
                yield spelled


def parse_date(value: str | None) -> str | None:
    """The ISO date in a field that holds one, such as a file's metadata, unless it is ambiguous."""
    value = " ".join((value or "")[:200].split())
    if compact := _COMPACT.match(value):
        return iso_date(*map(int, compact.groups()))
    if re.fullmatch(r"\d{4}-\d\d", value):
        value += "-01"
    return next((found.iso for found in find_dates(value)), None)


def _interpret(found: re.Match[str]) -> Spelled | None:
    parts = found.groupdict()
    year, day = full_year(int(parts["year"])), int(parts.get("day") or 1)
    month = int(parts["month"]) if parts["month"].isdigit() else MONTH_NUMBERS.get(parts["month"].lower(), 0)
    readings = {iso_date(year, month, day), iso_date(year, day, month) if "either" in parts else None} - {None}
    if not readings:
        return None
    return Spelled(found.start(), found.end(), readings.pop() if len(readings) == 1 else None, "day" in parts)


def full_year(year: int) -> int:
    return year if year >= 100 else year + (2000 if year < 70 else 1900)


def iso_date(year: int, month: int, day: int) -> str | None:
    try:
        return date(year, month, day).isoformat()
    except ValueError:
        return None
