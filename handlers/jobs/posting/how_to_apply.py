"""What applying needs: whom to write to, where, by when, and what the letter must state."""

import re

from ...text.dates import find_dates
from ..common.lines import Line, labelled
from ..vocabulary.names import LEGAL_FORM, ORGANISATION_WORD, PERSON, ROLE_WORD, SURNAME, without_legal_form
from ..vocabulary.places import EMAIL, STREET, URL, find_addresses, is_place, unmask

_ADDRESSED = re.compile(rf"\b(Frau|Herrn?|Mrs?\.?|Ms\.?) ({PERSON}|{SURNAME})")
_CONTACTS = [
    re.compile(pattern)
    for pattern in (
        r"(?i:ansprechpartner\w*|ansprechperson|kontakt(?:person)?|contact(?: person)?|hiring manager|recruiter"
        r"|z\. ?hd?\.|attn)"
        rf"(?:[*:/]in)?(?: ist| is)?[:.]?(?:[ |]{{1,3}}|(?<=:)\n)({PERSON})",
        rf"(?i:fragen|questions|wende|melde|bewerbung|application|contact|reach out)[^.\n]{{0,160}}?"
        rf"\b(?:an|bei|to|contact|Kollegin|Kollegen?|gerne?|Ihnen|[Dd]ir) ({PERSON})",
        rf"({PERSON}) (?:freut sich auf|beantwortet|steht (?:Ihnen|[Dd]ir)|looks forward|is looking forward)",
        rf"(?im:^(?:ihre? |deine? )?(?:ansprech\w+|kontakt|contact))\n({PERSON})",
        rf"\b(?i:e-?mail|call|ring|phone|write to|ruf|rufen sie) ({PERSON})(?=,| at | on | an\b| unter )",
        rf"\b(?i:apply|applications?)\b[^.\n]{{0,80}}\bwrit(?:e|ing) to ({PERSON})(?=[.;:]| \(| by | with )",
        rf"\b(?:CV|[Rr][eé]sum[eé])\b[^.\n]{{0,80}} to ({PERSON})(?=,| at )",
        rf"(?m){LEGAL_FORM}[ \n]({PERSON})[ \n]{STREET}",
        rf"(?m)^({PERSON})\n(?i:personal\w+|recruit\w+|hr\b|talent |people )",
    )
]
_NO_PERSON = re.compile(
    r"(?i)\b(?:ihre?|deine?|unsere?|the|our|your|us|e-?mail|telefon|phone|team|human|resources|personal\w*"
    r"|information\w*|sie|wir|bitte|please|online|per|fragen|bewerbung\w*|frau|herr|stelle|adresse|portal|form|details"
    r"|key|about|job|responsibilities|requirements|career\w*|page)\b"
)
REFERENCE = re.compile(
    r"(?i:\b(?:quoting|kennziffer|kennzahl|kennnummer|referenz(?:-?n(?:umme)?r|code)?"
    r"|ref(?:erence)?(?:[ .-]{0,2}(?:no|nr|number|code|id))?|(?:job|stellen|projekt|\w*ausschreibungs?|announcement"
    r"|requisition|req|vacancy|posting)[ -]?(?:id|n(?:umme)?r|no|number|code"
    r"|ref))\b)[.:# |\n]{1,5}[„\"]?((?=[\w/.-]{0,24}\d)[A-Z0-9][\w/.-]{1,28}[A-Za-z0-9])"
)
_DEADLINE = re.compile(
    r"(?i)bewerbungs(?:frist|schluss|ende)|einsendeschluss|deadline|closing(?: date|:| on)|\bcloses\b"
    r"|\bfrist\b|apply (?:by|before|until)"
    r"|applications? (?:close|(?:are|is) due|must be)|(?:bewerb|bewirb|appl(?:y|ication)|unterlagen|\bsend\b|returned"
    r"|submit)(?:[^.\n]|\.(?! [A-Z])){0,220}?\b(?:bis|by|until|no later than)\b"
)
_APPLY = re.compile(
    r"(?i)bewerb|bewirb|appl(?:y|ication)|\bcv\b|resume|lebenslauf|unterlagen|dossier|send |schick|returned"
    r"|(?:^|(?<=[?!] ))e-?mail "
)
ASKS_SALARY = re.compile(
    r"(?i)(?:gehalts|vergütungs|lohn)(?:vorstellung|wunsch|erwartung)|(?:salary|financial|compensation|pay) "
    r"(?:expectation|requirement)|(?:expected|desired) (?:salary|compensation)|wunschgehalt"
)
ASKS_START = re.compile(
    r"(?i)(?:frühe\w+|möglichen?|ihre[ms]?|deine[ms]?|des|,) (?:möglichen )?(?:eintritts|start|einstiegs)(?:termin"
    r"|datum)|kündigungsfrist|(?:earliest|possible|your|preferred|available) (?:possible )?start(?:ing)? date"
    r"|your notice period|your availability|(?:ihrer|deiner) verfügbarkeit|when you (?:can|could) (?:start|begin)"
    r"|wann (?:du|sie) (?:\w+ ){0,3}(?:anfangen|starten|beginnen)"
)


def find_contact(text: str, company: str | None) -> str | None:
    """With "Frau" or "Mr" only where the posting says so: a first name is no ground for it."""
    for found in _ADDRESSED.finditer(text):
        name = found[2]
        if not _is_person(name, company):
            name = name.rpartition(" ")[0]  # the next word only happened to have a capital
        if name and not name.endswith(".") and _is_person(name, company):
            return f"{found[1].replace('Herrn', 'Herr')} {name}"
    names = (found[1] for pattern in _CONTACTS for found in pattern.finditer(text))
    return next((name for name in names if _is_person(name, company)), None)


def find_postal_address(text: str, company: str | None) -> list[str]:
    """The one that follows the employer's name or a call to apply, or the only one."""
    addresses = find_addresses(text)
    core = without_legal_form(company or "\0")
    for start, lines, _ in addresses:
        before = text[max(start - 120, 0) : start]
        if (core in before or _APPLY.search(before)) and not re.search(r"(?i)(?:arbeits|einsatz)orte?\W*$", before):
            return lines
    return addresses[0].lines if len({tuple(lines) for _, lines, _ in addresses}) == 1 else []


def find_deadline(text: str) -> str | None:
    """Only a whole date that can be read one way."""
    for cue in _DEADLINE.finditer(text):
        near = " ".join(text[cue.end() : cue.end() + 70].split())
        for date in find_dates(near):
            opens_range = re.match(r" ?(?:to|bis|until|[-–]) ?(?:\d\d?[./]|\d* ?[A-Z][a-z]{2})", near[date.end :])
            if date.has_day and date.iso and date.start < 32 and not opens_range:
                return date.iso
    return None


def find_apply_to(lines: list[Line]) -> str | None:
    texts = [unmask(line.text) for line in lines]
    refusal = re.compile(r"(?i)keine bewerbungen per e-?mail|not accept applications (?:by|via) e-?mail")
    kinds = (URL,) if any(map(refusal.search, texts)) else (EMAIL, URL)
    for reach in (1, 3):
        for index, text in enumerate(texts):
            if cue := _APPLY.search(text):
                near = " ".join([text[cue.start() :], *texts[index + 1 : index + reach]])
                near = re.split(r"(?i)\b(?:fragen|questions)\b", near)[0]
                if found := next(filter(None, (kind.search(near) for kind in kinds)), None):
                    return found[0]
    addresses = (address for text in texts for address in EMAIL.findall(text))
    is_for_jobs = re.compile(r"(?i)bewerb|apply|jobs?\b|career|karriere|recruit|hr\b").match
    return next(filter(is_for_jobs, addresses), None)


def find_link(lines: list[Line], margins: list[Line], *stated: str | None) -> str | None:
    """The posting's own address: stated, labelled, printed in a margin, or pasted above or below it."""
    printed = (found[0] for line in margins if (found := URL.search(line.text)) and "…" not in found[0])
    pasted = (line.text for line in (*lines[:3], *lines[-1:]))
    unlabelled = (text for text in (*printed, *pasted) if re.search(r"\w/\w", text) and "..." not in text)
    given = (*stated, *labelled(lines, r"(?:job |posting )?(?:link|url)|source|quelle"), *unlabelled)
    return next((text for text in given if text and re.fullmatch(r"https?://[^\s<>\"]{4,1000}", text)), None)


def _is_person(name: str, company: str | None) -> bool:
    last = name.rpartition(" ")[2]
    is_thing = ORGANISATION_WORD.search(name) or re.search(r"(?i)(?:stra(?:ß|ss)e|ungen|abteilung)$", name)
    # Many surnames are trades (Koch, Fahrer), so only a long word counts as a job title.
    is_role = len(last) > 9 and ROLE_WORD.search(last)
    is_employer = company and name in company and " " in name
    return not (_NO_PERSON.search(name) or is_thing or is_place(name) or is_role or is_employer)
