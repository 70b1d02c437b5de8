"""A short message that asks what has become of an application. It greets and closes as the letter did."""

import datetime
import re
from typing import NamedTuple

from ...text.dates import MONTHS
from ..common.content import Posting
from ..letter.sheet import plain, read_sheet
from ..letter.templating import escape
from ..vocabulary.names import without_gender_mark
from .tracking import Dates

MAX_SALUTATION_WORDS = 8
_WORDING = {
    "en": {
        "subject": "My application",
        "reference": " (reference {})",
        "salutation": "Dear Hiring Manager,",
        "post": "the position of {}",
        "a post": "your vacancy",
        "on": " on {}",
        "sent": "I applied{on} for {post}, and I am still very interested in it. Could you tell me where my "
        "application stands, and when you expect to decide? I am happy to send anything else that you need.",
        "interview": "Thank you for the interview{on} for {post}. I am still very interested in it. Could you tell "
        "me when you expect to decide? I am happy to send anything else that you need.",
        "closing": "Kind regards,",
    },
    "de": {
        "subject": "Meine Bewerbung",
        "reference": " (Referenz {})",
        "salutation": "Sehr geehrte Damen und Herren,",
        "post": "die Stelle „{}“",
        "a post": "Ihre ausgeschriebene Stelle",
        "on": " am {}",
        "sent": "ich habe mich{on} auf {post} beworben und bin weiterhin sehr daran interessiert. Können Sie mir "
        "sagen, wie der Stand meiner Bewerbung ist und wann Sie voraussichtlich entscheiden? Weitere Unterlagen "
        "reiche ich gern nach.",
        "interview": "vielen Dank für das Gespräch{on} über {post}. Ich bin weiterhin sehr daran interessiert. Können "
        "Sie mir sagen, wann Sie voraussichtlich entscheiden? Weitere Unterlagen reiche ich gern nach.",
        "closing": "Mit freundlichen Grüßen",
    },
}


class FollowUp(NamedTuple):
    subject: str
    paragraphs: list[str]

    @property
    def markdown(self) -> str:
        return "\n\n".join([f"## {escape(self.subject)}", *map(escape, self.paragraphs)]) + "\n"


def follow_up(posting: Posting, status: str, dates: Dates, letter: str, language: str) -> FollowUp:
    """`letter` is the Markdown that was sent. Only without one does `language` count."""
    sheet = read_sheet(letter)
    body = list(map(plain, sheet.body))
    is_german = sheet.is_german if body else language == "de"
    words = _WORDING["de" if is_german else "en"]
    title, day = without_gender_mark(posting.title or ""), dates.get(f"{status}_on")
    is_salutation = body and re.search(r"[,:!]$", body[0]) and len(body[0].split()) <= MAX_SALUTATION_WORDS
    text = words[status].format(
        post=words["post"].format(title) if title else words["a post"],
        on=words["on"].format(_spelt(day, is_german, sheet.is_american)) if day else "",
    )
    paragraphs = [
        body[0] if is_salutation else words["salutation"],
        text,
        words["closing"] if sheet.greeting is None else body[sheet.greeting],
        sheet.author,
    ]
    reference = words["reference"].format(posting.reference) if posting.reference else ""
    return FollowUp(words["subject"] + (title and f": {title}") + reference, list(filter(None, paragraphs)))


def _spelt(iso: str, is_german: bool, is_american: bool) -> str:
    day = datetime.date.fromisoformat(iso[:10])
    month = MONTHS[day.month - 1]
    if is_german:
        return f"{day.day}. {month.german}"
    return f"{month.english} {day.day}" if is_american else f"{day.day} {month.english}"
