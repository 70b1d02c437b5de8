"""Formal minutes state a motion in one sentence, and what became of it in a later one."""

import re

from .findings import Status

_MOTION = re.compile(
    r"\b(?:moved (?:to|that)|motioned|made a motion|beantragt|stellt (?:den|folgenden) antrag|schlägt\b.{0,80}\bvor)\b",
    re.IGNORECASE,
)
_RESULT = re.compile(
    r"\b(?:motion|der (?:antrag|vorschlag|beschluss)|(?:abstimmungs)?ergebnis\W+|abstimmung\W+)"
    r"(?! to | that | auf )[^.?]{0,70}?\b(?:(?P<obsolete>failed|fails|defeated|rejected|withdrawn|abgelehnt"
    r"|zurückgezogen|not (?:carried|carry|pass|passed|approved)|nicht angenommen)|(?P<proposed>tabled|vertagt)"
    r"|(?P<decided>carried|carries|passed|passes|approved|adopted|angenommen|beschlossen))\b",
    re.IGNORECASE,
)
_STATUSES: tuple[Status, ...] = ("obsolete", "proposed", "decided")


def is_motion(text: str) -> bool:
    return bool(_MOTION.search(text))


def result_of_vote(text: str) -> Status | None:
    found = _RESULT.search(text)
    return next((status for status in _STATUSES if found and found[status]), None)
