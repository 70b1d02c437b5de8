"""When an application was sent and answered, and when to follow it up."""

import datetime
import json
import os
import re
from dataclasses import dataclass

from ....state.stores import Stores
from .applications import Application
from .folders import letter_folders
from .forms import FROZEN

_NOTICED = "status_dates"
_WEB_LINK = re.compile(r"(?i)https?://[^\s/\\]\S*")
Dates = dict[str, str]
"""By key of job.toml, such as `sent_on`."""


@dataclass(frozen=True)
class Progress:
    dates: Dates
    """Those of the present status and the ones before it, and of the last follow-up."""
    follow_up_on: str | None

    @property
    def is_due(self) -> bool:
        return bool(self.follow_up_on and self.follow_up_on <= datetime.date.today().isoformat())


def web_link(text: str | None) -> str | None:
    """Any other kind of address could run a script or open a file."""
    return text if text and text.isprintable() and _WEB_LINK.fullmatch(text) else None


def date_keys(status: str) -> list[str]:
    """Of a status and those that lead up to it."""
    return [f"{each}_on" for each in FROZEN[: FROZEN.index(status) + 1]] if status in FROZEN else []


def progress_of(stores: Stores, found: list[Application]) -> dict[str, Progress]:
    """By folder."""
    noticed, days = noticed_dates(stores, found), stores.settings.jobs.follow_up_days
    return {each.folder: _progress(each, noticed.get(each.short_id, {}), days) for each in found}


def noticed_dates(stores: Stores, found: list[Application]) -> dict[str, Dates]:
    """By short id. A status that was typed into job.toml without its date is dated by when that was saved."""
    known: dict[str, Dates] = json.loads(stores.database.meta(_NOTICED) or "{}")
    for each in (each for each in found if not each.error):
        keys, former = date_keys(each.form.status), known.pop(each.short_id, {})
        dates = {key: former[key] for key in keys if key in former}
        # The day of an interview is not the day of the invitation.
        if keys and keys[-1] not in (*dates, "interview_on") and not getattr(each.form, keys[-1]):
            dates[keys[-1]] = _saved_on(stores, each)
        known[each.short_id] = dates
    there = {folder[-8:] for folder in letter_folders(stores)}
    return {short_id: dates for short_id, dates in known.items() if dates and short_id in there}


def keep_noticed(stores: Stores, dates: dict[str, Dates]) -> None:
    stores.database.set_meta(_NOTICED, json.dumps(dates) if dates else None)


def _saved_on(stores: Stores, application: Application) -> str:
    today = datetime.date.today()
    try:
        saved = datetime.date.fromtimestamp(os.path.getmtime(stores.paths.root / application.path("job.toml")))
    except OSError:
        saved = today
    return min(saved, today).isoformat()


def _progress(application: Application, noticed: Dates, days: int) -> Progress:
    form = application.form
    keys = [*date_keys(form.status), "followed_up_on"] if application.is_frozen else []
    dates = {key: date for key in keys if (date := getattr(form, key) or noticed.get(key))}
    if form.status not in ("sent", "interview"):
        return Progress(dates, None)
    since, done = dates.get(f"{form.status}_on", "")[:10], form.followed_up_on or ""
    if form.follow_up_on and form.follow_up_on > done and form.follow_up_on >= since:
        return Progress(dates, form.follow_up_on)
    if not (days and since) or done >= since:
        return Progress(dates, None)
    return Progress(dates, (datetime.date.fromisoformat(since) + datetime.timedelta(days)).isoformat())
