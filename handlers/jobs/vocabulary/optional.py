"""What of a requirement is only welcome."""

import re

from .words import pattern

WELCOME = pattern(
    r"""\b(?:a|big|strong|definite) (?:plus|bonus)|nice.to.have|preferred(?!\))|desirable|an (?:advantage|asset)
|advantageous|beneficial|^(?:ideally|preferably|bonus|optional)|not (?:required|essential|a must)|wünschenswert
|von vorteil|ein plus|vorteilhaft|^(?:idealerweise|möglichst|gerne? auch)|\bwären?\b|kein muss|(?:ist
|sind) willkommen|hilfreich|nicht (?:zwingend|erforderlich)"""
)
_CLAUSE = re.compile(r"; |\. (?=[A-ZÄÖÜ][a-zäöü]+ )|, (?=(?:gute|sehr|idealerweise|ideally|preferably)\b)")
_FIRM = pattern(r"(?:sehr gut|sicher|fundiert|mehrjährig|abgeschlossen)e[rs]? |(?:strong|solid|excellent|proven) ")


def is_optional(requirement: str) -> bool:
    """Whether all of it is. In "German; English is a plus", the first half is not."""
    return bool(WELCOME.search(_clauses(requirement)[0]))


def essential(requirement: str) -> str:
    """Without its later clauses that are only welcome."""
    first, *others = _clauses(requirement)
    return "; ".join([first, *(clause for clause in others if not WELCOME.search(clause))])


def _clauses(requirement: str) -> list[str]:
    first, *others = _CLAUSE.split(requirement)
    # "Sicherer Umgang mit Excel, SAP von Vorteil" is two demands. With "und" or "oder", the comma is a list's.
    is_two = _FIRM.match(first) and re.fullmatch(r"[^,(]+, (?!.*\b(?:und|oder|and|or)\b)[^,]+", first)
    return [*(first.split(", ") if is_two and WELCOME.search(first) else [first]), *others]
