"""What a job's title says of its occupation and its rank."""

import re

from ..vocabulary.names import ROLE_WORD
from ..vocabulary.words import pattern

_RANKS = [
    (3, pattern(r"\b(?:director|president|VP|chief|C[EFOT]O|geschäftsführ|vorstand|direktor)")),
    (2, pattern(r"\b(?:head|manager|principal|superintendent|controller)\b|leiter|leitung|leitende|meister")),
    (1, pattern(r"\b(?:senior|sr|lead|leader|supervisor|foreman|deputy|charge)\b|vorarbeiter|stellvertret")),
]
_JUNIOR = pattern(r"\b(?:junior|trainee|assistant|deputy|stellvertretende\w*)\b")


def seniority(title: str) -> int:
    """From 0 for someone who leads no one to 3 for a director."""
    rank = next((rank for rank, words in _RANKS if words.search(title)), 0)
    return max(0, rank - bool(_JUNIOR.search(title)))


def role_in(title: str) -> str:
    """The word that names the occupation: "hygienist" in "Dental Hygienist (Part-time)"."""
    words = re.findall(r"[^\W\d_]+", re.split(r" [-–|] |[(,/]", title)[0])
    return next((word for word in reversed(words) if ROLE_WORD.search(word)), " ".join(words))
