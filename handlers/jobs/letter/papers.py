"""The names of the licences and certificates on a CV's line, without their numbers and dates."""

import re

from ...text.dates import MONTH_PATTERN
from ..cv.sections import topic_of
from ..vocabulary.names import DEGREE, LICENCE
from ..vocabulary.places import is_place
from ..vocabulary.words import sentences_in
from .english.words import is_noun, lemmas
from .phrasing import FIRST_PERSON, QUALIFYING, split_outside_brackets

MAX_NAME_CHARACTERS = 85
_PAPER = re.compile(
    r"(?i)licen[cs]e|certific|\bcard\b|\bticket|regist(?:ration|ered)|diploma|\bpermit|clearance|\bDBS\b|schein\b"
    r"|ausweis|erlaubnis|berechtigung|zertifi|nachweis|kurs\b|\bcourse\b"
)
_DATE = rf"(?:(?:\d\d?[./ ]+)?(?:{MONTH_PATTERN}\.? |\d\d?[./])?(?:19|20)\d\d|\d\d?/\d\d)"
_RECORD = re.compile(
    r"(?i)(?:\b(?:exp(?:ires|iry|iration)?|valid|good|current|renew\w*|gültig|passed|issued|obtained|completed|since"
    rf"|seit|until|through|thru|to|bis|in|due|zuletzt|erneuert)\b[.:]? ?)*"
    rf"(?<![\w:-]){_DATE}(?: ?[–-] ?{_DATE})?(?![\w-])"
    r"|(?:#|\b(?:no|nr|number|pin|id)\b\.?:? ?)[\w.-]*\d[\w.-]*| [A-Z]{1,3}\d{6,}\b"
    r"|(?<=[(,–—-]) ?(?:current|active|valid|in date|aktuell|gültig)(?= ?(?:[),]|$))"
    r"| (?:liegt vor|vorhanden)\b| (?:aktuell|gültig|current|valid)$"
)
# A remark on an examination or a term leaves open whether it is held.
_UNSETTLED = re.compile(
    r"(?i)\(.*\b(?:exams?|tests?|\w*prüfung|due|passed|sat|sections?|units?|parts?|teil|begonnen|next|hoping|soon)\b"
    r"|\b(?:is|are|was|has|have|will|ist|wird|wurde|muss|müsste)\b|\d ?(?:yrs|years|jahre)\b"
)

_KINDS_OF_PAPER = re.compile(
    r"(?i)(?:licen[cs]|certificat|cours|class)es$|(?:card|ticket|diploma|degree|permit|ation)s$"
    r"|(?:scheine|kurse|zertifikate|nachweise|abschlüsse|zeugnisse|ungen)$"
)


def may_be_heading(name: str) -> bool:
    """A CV's own heading may have been read as one of the things under it."""
    words = re.findall(r"[^\W\d_]+", name)
    if not words or re.search(r"[\d(]", name):
        return False
    if _KINDS_OF_PAPER.search(name) or (topic_of(name) and len(words) == 1):
        return True
    if not name.isupper() or _PAPER.search(name) or DEGREE.search(name):
        return False
    # What is left in capitals is an abbreviation, which is short and no word, unless it spells a noun: PALS.
    return any(len(word) > 6 or (lemmas(word) and (words[1:] or not is_noun(word.lower()))) for word in words)


def paper_names(line: str, is_certificate: bool) -> list[str]:
    """A line that is not listed as a certificate gives only what calls itself one."""
    names: list[str] = []
    for sentence in sentences_in(line) if not is_certificate else [line]:
        text = re.sub(r"\([ ,;]*\)|^[ ,:|–-]+", "", _RECORD.sub("", sentence)).replace("w/ ", "with ")
        text = re.sub(r"(?<=\()[ ,;]+|[ ,;]+(?=\))| (?:and|und|&)(?: ?\.)?$", "", " ".join(text.split()))
        parts = [
            part for each in split_outside_brackets(text, r" ?[,;|] ?| [–—-](?: |$)") if (part := each.strip(" :"))
        ]
        found: list[list[str]] = []
        for part in parts:
            if is_place(part) and not found:
                continue
            # "ITIL 4 Foundation" is the next certificate, and no remark on the one before.
            is_next = re.match(r"[A-Z]{3,} \w", part) and not QUALIFYING.search(part)
            if _PAPER.search(part) or (is_certificate and (is_next or not found)):
                found.append([part])
            elif found and (
                QUALIFYING.search(part) or len(part) < 4 or (is_certificate and not LICENCE.search(found[-1][0]))
            ):
                found[-1].append(part)  # an issuer, a class or a restriction
        # What opens with a small letter is a part of a sentence, unless it calls itself a paper.
        names += (_with_remarks(each) for each in found if not each[0][0].islower() or _PAPER.search(each[0]))
    return [
        name
        for name in names
        if len(name) <= MAX_NAME_CHARACTERS
        and not (FIRST_PERSON.search(name) or _UNSETTLED.search(name) or may_be_heading(name))
    ]


def _with_remarks(parts: list[str]) -> str:
    name, remarks = (
        re.sub(r"(?<=[a-z)]{3}) ?\.$| \.$", "", parts[0]).replace(": ", " "),
        ", ".join(parts[1:]).rstrip("."),
    )
    if not remarks or (re.fullmatch(r"[A-Z\d+, ]{1,12}", remarks) and re.search(r" [A-D]\d?E?$", name)):  # classes
        return ", ".join(filter(None, (name, remarks)))
    remarks = re.sub(r"[()]", "", remarks)
    return f"{name[:-1]}, {remarks})" if name.endswith(")") else f"{name} ({remarks})"
