"""The dates that people, cameras and scanners put in the names of files and folders."""

import re
import unicodedata
from collections.abc import Iterator
from datetime import date
from pathlib import PurePath
from typing import NamedTuple

from .dates import MONTH_NUMBERS, MONTH_PATTERN, full_year, iso_date

MAX_FOLDERS = 2
"""Those further up say little about a file."""
MIN_LOOSE_YEAR = 1990
"""Before it, a month is more likely a name's subject, and a run of digits some other number."""


class NamedDate(NamedTuple):
    written: str
    iso: str | None
    """None where it could be read in more than one way."""
    has_day: bool
    is_folders: bool = False


class _Spelling(NamedTuple):
    pattern: re.Pattern[str]
    orders: tuple[str, ...]
    """What the groups may be: year, month and day. Orders within one string, parted by |, are equally likely."""
    is_loose: bool
    """An invoice or a version may be numbered like this."""


def _spelling(pattern: str, *orders: str, is_loose: bool = False) -> _Spelling:
    return _Spelling(re.compile(rf"(?<!\d){pattern}(?!\d)", re.IGNORECASE), orders, is_loose)


_YEAR, _TWO, _FEW = r"((?:19|20)\d\d)", r"(\d\d)", r"(\d\d?)"
_DAY, _MONTH = rf"{_FEW}(?:st|nd|rd|th)?", rf"(?<![^\W\d_])({MONTH_PATTERN})(?![^\W\d_])"
_GAP, _SIGN, _SAME = r"[-_., /]{0,3}", r"(?P<sign>[-_. /–])", "(?P=sign)"
_TIME = r"(?:[01]\d|2[0-3])[0-5]\d(?:[0-5]\d(?:\d{3})?)?"
_FIRST, _LAST = r"(?<!\d[-._])", r"(?![-.]\d)"
_SPELLINGS = (
    _spelling(rf"{_YEAR}{_SIGN}{_TWO}{_SAME}{_TWO}", "ymd"),
    _spelling(rf"{_FIRST}{_YEAR}{_SIGN}{_FEW}{_SAME}{_FEW}{_LAST}", "ymd", is_loose=True),
    _spelling(rf"{_FIRST}{_DAY}(?: of |{_GAP}){_MONTH}{_GAP}{_YEAR}", "dmy"),
    _spelling(rf"{_MONTH}{_GAP}{_DAY}[-_., ]{{1,2}}{_YEAR}", "mdy"),
    _spelling(rf"{_YEAR}{_GAP}{_MONTH}{_GAP}{_DAY}", "ymd"),
    _spelling(rf"(?<!\d\.){_FEW}\. ?{_FEW}\. ?{_YEAR}(?!\.\d)", "dmy", "mdy"),
    _spelling(rf"{_FIRST}{_FEW}{_SIGN}{_FEW}{_SAME}{_YEAR}(?!\.\d)", "dmy|mdy"),
    _spelling(rf"{_YEAR}[-_. ]{_TWO}[-_. ]{_TWO}", "ymd", is_loose=True),
    _spelling(rf"{_YEAR}{_TWO}{_TWO}(?:{_TIME})?", "ymd", is_loose=True),
    _spelling(rf"{_TWO}{_TWO}{_YEAR}", "dmy|mdy", is_loose=True),
    _spelling(rf"^doc\d{{6}}{_YEAR}{_TWO}{_TWO}\d{{6}}", "ymd"),  # Kyocera's scanners
    _spelling(rf"^SKM\w{{3,10}}?{_TWO}{_TWO}{_TWO}\d{{5}}", "ymd"),  # Konica Minolta's
    _spelling(rf"{_FIRST}{_DAY}{_GAP}{_MONTH}{_GAP}'?{_TWO}", "dmy"),
    _spelling(rf"{_MONTH}{_GAP}{_DAY}(?:, ?|[-_ ])'?{_TWO}{_LAST}", "mdy"),
    # Not a time of day, nor a package's version.
    _spelling(rf"{_FIRST}(?<![a-z]-)(?<!\bat )(?<!\bum ){_TWO}\.{_TWO}\.{_TWO}{_LAST}", "dmy", "mdy", is_loose=True),
    _spelling(rf"{_FIRST}{_FEW}(?P<sign>[-_ ]){_FEW}{_SAME}{_TWO}{_LAST}", "ymd|dmy|mdy", is_loose=True),
    _spelling(rf"^{_TWO}{_TWO}{_TWO}(?=[-_ ]+[^\W\d]|[-_]{_TIME}(?!\d))", "ymd", is_loose=True),
    _spelling(rf"(?:minutes|meeting|notes|scan|protokoll|sitzung|vom)[-_ ]?{_TWO}{_TWO}{_TWO}", "ymd|dmy|mdy"),
    _spelling(rf"{_MONTH}{_GAP}{_YEAR}", "my"),
    _spelling(rf"{_YEAR}{_GAP}{_MONTH}", "ym"),
    _spelling(rf"{_FIRST}(?:{_YEAR}[-_ /]|^{_YEAR}\.){_TWO}(?![-_. /]\d)", "ym", is_loose=True),
    _spelling(rf"{_FIRST}(?<!\d ){_TWO}[-_.]{_YEAR}{_LAST}", "my", is_loose=True),
)
_NUMBERED = re.compile(
    r"(?:(?<![^\W\d_])(?:invoice|inv|bill|receipt|order|po|quote|ticket|case|ref|id|no|number|serial|account|customer"
    r"|policy|iso|din|cve|adr|rfc|resolution|ordinance|issue|v|ver|version|rev|release|build|update|firmware|re|rg|az"
    r"|[^\W\d_]*(?:rechnung|nr|nummer)|bestellung|auftrag|angebot|beleg|beschluss|kunde)|#)[-_.# ]*$",
    re.IGNORECASE,
)
_DEADLINE = re.compile(r"(?<![^\W\d_])(?:due|until|expires|deadline|born|bis|fällig|frist|geb)[-_. ]*$", re.IGNORECASE)
_COPY = re.compile(r"backup|sicherung|copy|kopie|conflict|konflikt|export|download|snapshot|takeout", re.IGNORECASE)
_CONFLICT = re.compile(r"\([^()]*(?:conflict|konflikt)[^()]*\)|sync-conflict-[\d-]+", re.IGNORECASE)
_NESTED = re.compile(rf"(?:^|/)({_YEAR}/(?:\d\d|{MONTH_PATTERN})(?:/\d\d)?)$", re.IGNORECASE)


def date_in_path(path: PurePath) -> NamedDate | None:
    """That of the file's name, else of the folders that it lies in. Never the day on which it was copied."""
    if found := _date_in(_CONFLICT.sub("", path.name)):
        return found
    if nested := _NESTED.search(path.parent.as_posix()):
        names = [nested[1]]
    else:
        names = [name for name in path.parent.parts[::-1][:MAX_FOLDERS] if not _COPY.search(name)]
    found = next(filter(None, map(_date_in, names)), None)
    return found and found._replace(is_folders=True)


def _date_in(name: str) -> NamedDate | None:
    name = unicodedata.normalize("NFC", name)  # macOS takes "März" apart
    return next(_dates_in(name), None) if re.search(r"\d\d", name) else None


def _dates_in(name: str) -> Iterator[NamedDate]:
    """The surest spellings first."""
    for pattern, orders, is_loose in _SPELLINGS:
        for found in pattern.finditer(name):
            before = name[: found.start()]
            if _DEADLINE.search(before) or (is_loose and _NUMBERED.search(before)):
                name = name.replace(found[0], " " * len(found[0]))  # so that no part of it is read in another way
                continue
            parts = [part for part in found.groups() if part and part.isalnum()]
            for alike in orders:
                if readings := {_reading(parts, order, is_loose) for order in alike.split("|")} - {None}:
                    yield NamedDate(found[0], readings.pop() if len(readings) == 1 else None, "d" in alike)


def _reading(parts: list[str], order: str, is_loose: bool) -> str | None:
    named = dict(zip(order, parts, strict=True))
    year = full_year(int(named["y"]))
    month = int(named["m"]) if named["m"].isdigit() else MONTH_NUMBERS.get(named["m"].lower(), 0)
    if len(named["y"]) < 2 or year > date.today().year + (len(named["y"]) == 4):
        return None
    if year < MIN_LOOSE_YEAR and (is_loose or "d" not in named or len(named["y"]) == 2):
        return None
    if order == "ym" and is_loose and month == (year + 1) % 100:  # the season 2011-12
        return None
    return iso_date(year, month, int(named.get("d", 1)))
