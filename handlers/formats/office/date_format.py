"""The date and time part of spreadsheet format codes."""

import re
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import lru_cache

from ...text.dates import MONTHS

_ENGLISH_DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_GERMAN_DAYS = ("Montag", "Dienstag", "Mittwoch", "Donnerstag", "Freitag", "Samstag", "Sonntag")
_GERMAN_LOCALE = re.compile(r"\[\$[^-]*-(?:[0-9a-f]+07|de-\w+)\]")
_SECONDS = {"h": 3600, "m": 60, "s": 1}


def date_formatter(tokens: list[str], literals: list[str], from_1904: bool) -> Callable[[float], str]:
    """`literals` has what each token shows if it is no part of a date."""
    tokens = [token.lower() for token in tokens]
    is_german = any(map(_GERMAN_LOCALE.fullmatch, tokens))
    months = [month.german if is_german else month.english for month in MONTHS]
    days = _GERMAN_DAYS if is_german else _ENGLISH_DAYS
    units = [
        (index, token.strip("[")[0]) for index, token in enumerate(tokens) if re.fullmatch(r"\[?[ymdhs]+\]?", token)
    ]
    # "m" is the minute after an hour or before a second, and otherwise the month.
    minutes = {
        index
        for place, (index, unit) in enumerate(units)
        if unit == "m" and ((place and units[place - 1][1] == "h") or [u for _, u in units[place + 1 :]][:1] == ["s"])
    }
    has_half_days = "am/pm" in tokens or "a/p" in tokens
    decimals = min(tokens.count("0"), 3)

    def part(index: int, token: str, moment: datetime, seconds: float) -> str:
        unit, width = token[0], min(len(token), 2)
        if unit == "y":
            return str(moment.year) if len(token) > 2 else f"{moment.year % 100:02}"
        if unit == "m" and len(token) > 2:
            return months[moment.month - 1][: {3: 3, 5: 1}.get(len(token))]
        if unit == "m":
            return f"{moment.minute if index in minutes else moment.month:0{width}}"
        if unit == "d" and len(token) > 2:
            return days[moment.weekday()][: (2 if is_german else 3) if len(token) == 3 else None]
        if unit == "d":
            return f"{moment.day:0{width}}"
        if unit == "h":
            return f"{(moment.hour + 11) % 12 + 1 if has_half_days else moment.hour:0{width}}"
        if unit == "s":
            return f"{moment.second:0{width}}"
        if token in ("am/pm", "a/p"):
            return token.upper().split("/")[moment.hour >= 12]
        if token == "0":
            return f"{moment.microsecond:06}"[min(tokens[:index].count("0"), 5)]
        if unit == "[" and token[1:2] in _SECONDS and not token.strip("[]hms"):
            return f"{int(seconds // _SECONDS[token[1]]):0{len(token) - 2}}"
        return literals[index]

    @lru_cache(maxsize=10_000)  # The same days recur down a column.
    def show(value: float) -> str:
        # Excel counts a 29 February 1900 that never was.
        epoch = datetime(1904, 1, 1) if from_1904 else datetime(1899, 12, 30 if value >= 60 else 31)
        seconds = round(value * 86400, decimals)
        moment = epoch + timedelta(seconds=seconds)
        return "".join([part(index, token, moment, seconds) for index, token in enumerate(tokens)])

    return show
