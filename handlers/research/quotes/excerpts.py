"""The stretch of a sentence that can be quoted: without what ties it to its surroundings, and within the word limit.

A paper's chief result is often its longest sentence, or opens with "Notably," and ends with "(Table 2)".
"""

import re

from ...text.sentences import Span
from ..common.run_config import MAX_QUOTE_WORDS
from .cues import stands_alone

_DISPLAY = (
    r"(?:(?:Supplementary|Additional) )?(?:Tables?|Fig(?:ure)?s?\.?|Appendix|Section|file|Tabelle|Abb\.) ?[A-Z\d]"
)
_LEAD = re.compile(
    r"(?:However|Moreover|Further(?:more)?|In addition|Additionally|Thus|Therefore|Hence|Consequently|Nevertheless"
    r"|Nonetheless|Accordingly|Indeed|In fact|Meanwhile|Notably|Importantly|Interestingly|Specifically|In particular"
    r"|Particularly|Similarly|Likewise|Conversely|(?:In|By) (?:contrast|comparison)|On the other hand|As a result|Also"
    r"|As expected|(?:First|Second|Third|Fourth|Fifth|Last)(?:ly)?|Finally|Taken together"
    rf"|As (?:shown|seen|can be seen) in {_DISPLAY}[\w.]*), "
    rf"|(?:These (?:results|findings|data)|{_DISPLAY}\w*) (?:show|demonstrate|indicate|confirm|reveal)s? that "
    # "Suggest" is a hedge, and may go only where the rest has one of its own.
    r"|These (?:results|findings|data) suggest that (?=.*\b(?:may|might|could)\b)"
)
_POINTER = re.compile(rf"(?: \((?:see )?{_DISPLAY}[^()=<>%]*\)|,? as (?:shown|seen) in {_DISPLAY}[\w.]*)\.$")
_BRACKETS = re.compile(r"\([^()]*\)|\[[^\[\]]*\]")
# Only a clause that runs to the end can go: where a comma follows, the main clause may be yet to come.
_LAST_CLAUSE = re.compile(
    r"; [^;]+$|, (?:(?P<joined>and)|which|while also|thus|thereby|(?!includ|us|dur)\w+ing) [^,;]+$"
)
_QUALIFIES = re.compile(
    r"\b(?:but|(?:al)?though|however|yet|except|excluding|unless|only|not|no|if|when|whereas|while(?! also)|despite"
    r"|assuming|depending|respectively)\b"
)
_MIN_CLAUSE_WORDS = 5
"""Fewer on either side of "and" are the items of a list."""


def quotable_span(sentence: str) -> Span | None:
    text, start = re.sub(r"\s", " ", sentence), 0
    if not re.search(r"\.[\"”’“]?$", text):
        return None
    while lead := _LEAD.match(text, start):
        start = lead.end()
    end = pointer.start() if (pointer := _POINTER.search(text, start)) else len(text)
    while len(text[start:end].split()) > MAX_QUOTE_WORDS:
        if (length := _before_last_clause(text[start:end])) is None:
            return None
        end = start + length
    excerpt = " ".join(text[start:end].split())
    if start:
        excerpt = excerpt[:1].upper() + excerpt[1:]
    return (start, end) if stands_alone(excerpt + "." * (end < len(text))) else None


def _before_last_clause(text: str) -> int | None:
    """Its length without its last clause. None if there is none, or if the rest would claim more without it."""
    masked = _BRACKETS.sub(lambda found: "_" * len(found[0]), text)
    if not (last := _LAST_CLAUSE.search(masked)) or _QUALIFIES.search(text, last.start()):
        return None
    before = masked[: last.start()].rpartition(",")[2]
    is_list = last["joined"] and min(len(before.split()), len(last[0].split()) - 2) < _MIN_CLAUSE_WORDS
    return None if is_list else last.start()
