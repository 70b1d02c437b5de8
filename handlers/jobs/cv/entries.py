"""What all entries of a CV have, the names in a head and the statements under it, and its projects."""

import re
from typing import Literal, NamedTuple

from ..common.content import Project
from ..common.lines import Line
from ..common.periods import DURATION, find_period
from ..vocabulary.names import LEGAL_FORM, ROLE_WORD
from ..vocabulary.places import NAME, REGION, is_place
from ..vocabulary.words import sentences_in
from .skills import skills_in

_JOINT = re.compile(
    r"( [–—-]{1,2} |—| /{1,2} |: |(?<=[a-zäöüß]{6})\. (?=[A-ZÄÖÜ])"
    r"|(?<= [A-Z][a-z]{4})(?<!Admin|Assoc|Coord|Kaufm|Techn)\. (?=[A-Z])"
    r"| [>›→] | (?:@|[Aa]t|bei der|[Bb]ei|beim) (?:the )?(?=[A-ZÄÖÜ])| as (?:an? )?"
    r"| als (?=[A-ZÄÖÜ])(?<!ung als )(?<!Lehre als )"
    rf"|[,;] (?!{LEGAL_FORM}|then |later |später |dann )| \((?=[^()]*\)$))(?![^()]*\).)"
)
_LEAD_IN = re.compile(r"(?i)^(?:(?:currently|now|then|previously|worked|working|employed|tätig|angestellt|danach) )+")
_KIND_OF_WORK = re.compile(
    r"(?i)full[- ]time|part[- ]time|vollzeit|teilzeit|hybrid|on-?site|contract|permanent|stadt|ort|city|dates?|zeitraum"
    r"|when|wann|period|from|since|for|location"
)
LABEL = re.compile(
    r"(?i)(?:aufgaben|tätigkeiten|schwerpunkte?|responsibilities|(?:key )?achievements|erfolge|highlights"
    r"|(?:main )?duties|what i d(?:o|id)|description|beschreibung)(?:: ?|$)"
)
STACK = re.compile(
    r"(?i)(?:tech(?:nolog(?:ies|ien)|[ -]?stack)?(?: used)?|stack|tools|skills|built with|umgebung|environment): (.+)"
)
_ROLE_FIELD = r"position|rolle|role|(?:job )?title|(?:[\w ]{3,12} )?job(?: before)?|funktion|beruf|stelle|tätigkeit"
_FIRM_FIELD = r"arbeitgeber|firma|unternehmen|betrieb|company|employer|organi[sz]ation|where|wo"
NAMED = re.compile(rf"(?i)(?:({_ROLE_FIELD})|{_FIRM_FIELD})(?::| \|)[ |]+(.+)")


class Name(NamedTuple):
    text: str
    after: Literal["", "|", "at", "role"] = ""
    """It begins a cell, or a word before it says that it is the employer or the role."""


def names_in(text: str) -> list[Name]:
    if NAMED.match(text):
        cells = filter(None, map(NAMED.match, re.split(rf"[;,|.] (?=(?i:{_ROLE_FIELD}|{_FIRM_FIELD}):)", text)))
        return [
            name._replace(after="role" if cell[1] else "at") if not number else name
            for cell in cells
            for number, name in enumerate(names_in(cell[2]))
        ]
    names: list[Name] = []
    for cell in re.split(r"(?:^| )[|·•](?: |$)", re.sub(r"[(\[] *\| *[)\]]", " | ", DURATION.sub("", text))):
        joint = "|"
        if is_place(cell.strip()) and re.search(r", [A-Z]{2}$", cell.strip()) and cell.count(",") == 1:
            names.append(Name(cell.strip()))
            continue
        pieces = _JOINT.split(" " + _LEAD_IN.sub("", re.sub(r"(?<!\.\w)\.+$", "", cell.strip(" ,:>;")).lstrip(". ")))
        partners = re.match(rf"{NAME}(?:, {NAME})+ & {NAME}(?:,? {LEGAL_FORM})?", cell.strip())
        if partners and not ROLE_WORD.search(pieces[0]):
            pieces = [partners[0], *pieces[len(_JOINT.split(partners[0])) :]]
        for piece, following in zip(pieces[::2], [*pieces[1::2], ""], strict=True):
            is_two_roles = joint == " / " and names and all(map(ROLE_WORD.search, (names[-1].text, piece)))
            is_remark = joint == " (" and names and (" " not in piece or not piece[0].isupper() or "," in piece)
            is_region = joint == ", " and names and re.fullmatch(REGION, piece) and names[-1].after != "|"
            if is_two_roles or is_remark or is_region:
                names[-1] = names[-1]._replace(text=names[-1].text + joint + piece)
            else:
                piece = piece.strip(" ,:–—-|/[]")
                is_cut = piece.count("(") != piece.count(")") or re.fullmatch(r"\(.*\)", piece)
                piece = piece.strip("() ") if is_cut else piece
                is_at = re.match("(?i) (?:@|at|bei)", joint)
                if any(map(str.isalpha, piece)) and not _KIND_OF_WORK.fullmatch(piece):
                    names.append(
                        Name(
                            piece,
                            "at"
                            if is_at
                            else "role"
                            if joint.startswith((" als ", " as "))
                            else "|"
                            if joint == "|"
                            else "",
                        )
                    )
            joint = following
    return names


def projects_in(lines: list[Line]) -> list[Project]:
    projects: list[Project] = []
    was_named = False
    is_flat = all(line.is_item for line in lines)
    for line in lines:
        period = find_period(line.text)
        stack = STACK.match(line.text)
        is_name = line.stands_out or (period and line.words <= 12 and not line.is_item)
        is_name = is_name or (not line.is_item and not was_named and line.words <= 8 and not line.text.endswith("."))
        undated = line.text.replace(period.text, "") if period and is_name else line.text
        name, *said = re.split(r" [|–—-] |: ", undated, maxsplit=1)
        if not stack and (is_name or (is_flat and said)) and (name := name.strip(" |,()")):
            projects.append(Project(name=name, highlights=[text.strip(" |") for text in said if text.count(" ") > 3]))
            was_named = True
        elif projects and stack:
            projects[-1].stack += [name for name, _ in skills_in(stack[1])]
        elif projects and not is_name:
            projects[-1].highlights += statements_in(line)
            was_named = False
    for project in projects:
        project.impact = next((text for text in project.highlights if re.search(r"\d", text)), None)
        project.impact = project.impact or next(iter(project.highlights), None)
    return projects


def statements_in(line: Line) -> list[str]:
    text = line.text[label.end() :] if (label := LABEL.match(line.text)) else line.text
    found = [text] if line.is_item and len(text) < 240 else sentences_in(text)
    if text.count(" / ") > 1 and len(text) > 80:  # typed in place of bullets
        found = text.split(" / ")
    return [statement for statement in found if sum(map(str.isalpha, statement)) > 2]
