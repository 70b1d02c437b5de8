"""Jobs, degrees and projects: each is a head (names, dates, a place, in any order) and what is said under it."""

import re
from dataclasses import dataclass, field

from ..common.content import Education, Job, Project
from ..common.lines import Line
from ..common.periods import DURATION, MONTHS_ONLY, Period, find_period
from ..vocabulary.names import DEGREE, LEGAL_FORM, ORGANISATION_WORD, ROLE_WORD
from ..vocabulary.places import NAME, is_place
from ..vocabulary.words import sentences_in
from .skills import skills_in

_SCHOOL = re.compile(
    r"(?i)universit|hochschule|college|school|schule|institut|a[ck]adem|gymnasium|kolleg|\b(?:TU|FH|ETH|IHK)\b"
)
_JOINT = re.compile(rf" [|·•@] | [–—-]{{1,2}} |—| (?:at|bei der|bei|beim) (?=[A-ZÄÖÜ])|[,;] (?!{LEGAL_FORM})")
_LABEL = re.compile(
    r"(?i)(?:aufgaben|tätigkeiten|schwerpunkte?|responsibilities|(?:key )?achievements|erfolge|highlights"
    r"|duties)(?:: ?|$)"
)
STACK = re.compile(
    r"(?i)(?:tech(?:nolog(?:ies|ien)|[ -]?stack)?(?: used)?|stack|tools|skills|built with|umgebung|environment): (.+)"
)
_NAMED = re.compile(
    r"(?i)(position|rolle|role|title|funktion|beruf|arbeitgeber|firma|unternehmen|company|employer)(?::| \|)[ |]+(.+)"
)
_STUDY_DETAIL = re.compile(r"(?i)(?:gpa|\w*note|grade|thesis|\w+arbeit|thema)\b.{0,3}:")
_RUN_TOGETHER = re.compile(r"(?i)(.+?) ((?:stadt|landkreis|gemeinde|universität|klinikum|university of|city of) .+)")
_KIND_OF_WORK = re.compile(
    r"(?i)full[- ]time|part[- ]time|vollzeit|teilzeit|hybrid|on-?site|contract|permanent|stadt|ort|city"
)
_DOING = re.compile(
    r"(?:[A-Z][a-z]+ed|Built|Led|Ran|Wrote|Responsible|I|Ich|Verantwortlich|Zuständig) [a-z\d]"
    r"|[\w-]+(?:ung|ion|arbeit|pflege|bau)(?:,| und| von| de[rs]| eine[rs]| für| im| in)\b"
)
_WORDY = re.compile(r"(?:(?<!\S)(?!(?:and|und|the|for|für|der|bei|beim)\b)[a-zäöü]{3,}\b.*?){3}|^\w+en von ")
"""Names have few words in lower case, so this is a highlight, even if it speaks of nurses or a school."""
_UNFINISHED = re.compile(
    r"(?i)expected|anticipated|in progress|candidate|voraussichtlich|angestrebt|ohne abschluss|abgebrochen"
    r"|not completed|incomplete|no degree|dropped out|unfinished|coursework|nicht abgeschlossen"
)


@dataclass
class Entry:
    heads: list[str] = field(default_factory=list)
    period: Period | None = None
    body: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def jobs_in(lines: list[Line]) -> list[Job]:
    jobs: list[Job] = []
    employer = None
    for entry in _entries(lines, ROLE_WORD):
        role, company = _role_and_company(entry.heads)
        # An employer that stands alone, with its total time, is that of the roles below it.
        if company and not role and not entry.body:
            employer = company
            continue
        employer = None if company else employer
        if role or company:
            jobs.append(job := Job(company=company or employer, role=role, highlights=entry.body))
            if period := entry.period:
                job.period, job.start, job.end, job.current = period.text, period.start, period.end, period.current
        elif jobs and not entry.period:
            jobs[-1].highlights += entry.body
    return jobs


def education_in(lines: list[Line]) -> list[Education]:
    return [school for school in map(_education, _entries(lines, DEGREE)) if school.degree or school.institution]


def _education(entry: Entry) -> Education:
    heads = [head for head in entry.heads if not re.match(r"(?i)gpa|note|grade|expected|voraussichtlich", head)]
    degree = next(filter(DEGREE.search, heads), None)
    school = next((head for head in heads if head != degree and _SCHOOL.search(head)), None)
    # Not the second half of "Bachelor of Arts - BA".
    rest = [head for head in heads if head not in (degree, school) and not DEGREE.fullmatch(head.rstrip("."))]
    if degree and not school:
        degree, school = _degree_and_school(degree)
    if degree and rest:
        is_bare = re.fullmatch(rf"(?:{DEGREE.pattern})(?: of (?:Applied )?(?:Arts|Science|Engineering))?", degree)
        if re.match(r"Fachrichtung|Schwerpunkt", rest[0]) or (is_bare and (school or len(rest) > 1)):
            degree = f"{degree}, {rest.pop(0)}"
    other, period = next(iter(rest), None), entry.period
    return Education(
        degree=degree or (school and other),
        institution=school or (degree and other),
        period=period.text if period else None,
        end=period.end if period else None,
        ongoing=bool((period and period.current) or _UNFINISHED.search(" ".join(entry.lines))),
        details=entry.body,
    )


def _degree_and_school(head: str) -> tuple[str, str | None]:
    both = re.fullmatch(rf"((?:{DEGREE.pattern})\.?) (.+)", head)
    is_school = both and both[2][0].isupper() and _SCHOOL.search(both[2])  # "zum Koch (IHK)" is none
    both = both if is_school else re.fullmatch(r"(.+?) an der (.+)", head)
    return (both[1], both[2]) if both else (head, None)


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
            projects[-1].highlights += _statements(line)
            was_named = False
    for project in projects:
        project.impact = next((text for text in project.highlights if re.search(r"\d", text)), None)
        project.impact = project.impact or next(iter(project.highlights), None)
    return projects


def _entries(lines: list[Line], marker: re.Pattern[str]) -> list[Entry]:
    entries = [Entry()]
    for index, line in enumerate(lines):
        if MONTHS_ONLY.fullmatch(line.text):
            continue
        entry, period = entries[-1], find_period(line.text)
        if DURATION.fullmatch(line.text):
            entries += [Entry()] if len(entry.heads) == 1 and not entry.period else []
            continue
        if _is_body(line, period, entry, lines[index + 1 : index + 3], marker):
            entry.body += _statements(line)
            entry.lines.append(line.text)
            continue
        heads = _heads(line.text.replace(period.text, " | ") if period else line.text)
        is_marked = any(marker.search(head) and not ORGANISATION_WORD.search(head[-6:]) for head in heads)
        is_full = len(entry.heads) >= 2 and any(map(marker.search, entry.heads))
        is_next = is_full and (line.is_heading or (is_marked and entry.period))
        if (period and entry.period) or is_next or (heads and entry.body):
            # Names beyond the second belong to the dates that follow them.
            has_surplus = period and not entry.body and is_full and len(heads) < 2 and not _opens(entry)
            entry.heads, moved = (entry.heads[:2], entry.heads[2:]) if has_surplus else (entry.heads, [])
            entries.append(entry := Entry(heads=moved))
        entry.heads += heads
        entry.period = entry.period or period
        entry.lines.append(line.text)
    return [entry for entry in entries if entry.heads or entry.body]


def _opens(entry: Entry) -> bool:
    """Whether its dates come before its names."""
    return bool(entry.period and entry.lines and entry.lines[0].startswith(entry.period.text))


def _is_body(line: Line, period: Period | None, entry: Entry, following: list[Line], marker: re.Pattern[str]) -> bool:
    text = line.text
    if line.is_heading or _NAMED.match(text):
        return bool(_LABEL.match(text))
    if _LABEL.match(text) or STACK.match(text) or _STUDY_DETAIL.match(text):
        return True
    if period and line.words <= 24 and (text.startswith(period.text) or (period.is_range and not _DOING.match(text))):
        return False
    if line.is_item:
        is_head = period and line.words <= 14 and marker.search(text) and not _DOING.match(text)
        return bool(entry.heads) and not is_head
    if line.strong or is_place(text):
        return False
    if line.words > 14 or (line.words > 5 and text.endswith(".") and not re.search(rf"{LEGAL_FORM}$|\.\w\.$", text)):
        return True
    is_named = ORGANISATION_WORD.search(text) or (marker.search(text) and not _DOING.match(text))
    if _DOING.match(text) and not is_named and entry.heads:
        return not (marker is DEGREE and marker.search(text))
    if not entry.body and (len(entry.heads) < 2 or (marker.search(text) and not any(map(marker.search, entry.heads)))):
        return False
    if not period and marker is ROLE_WORD and _WORDY.search(text):
        return True
    # A further short line is the next head only if dates are at hand: on it, or just below and not as an opening.
    dates_follow = any(find_period(later.text) and later.words <= 12 and not later.is_item for later in following)
    is_next_name = is_named and (entry.body or not entry.period or marker is DEGREE)
    return not (period or (dates_follow and not _opens(entry)) or is_next_name)


def _heads(text: str) -> list[str]:
    if named := _NAMED.match(text):
        return [named[2]]
    heads: list[str] = []
    for cell in re.split(r"(?:^| )[|·•](?: |$)", re.sub(r"\( *\| *\)", " | ", DURATION.sub("", text))):
        pieces = [piece.strip(" ,:–—-|/") for piece in _JOINT.split(cell.strip())]
        if partners := re.match(rf"{NAME}(?:, {NAME})+ & {NAME}(?:,? {LEGAL_FORM})?", cell.strip()):
            is_firm = re.search(LEGAL_FORM, partners[0]) and not ROLE_WORD.search(pieces[0])
            pieces = [partners[0], *pieces[len(_JOINT.split(partners[0])) :]] if is_firm else pieces
        pieces = [
            piece.strip("() ") if piece.count("(") != piece.count(")") or re.fullmatch(r"\(.*\)", piece) else piece
            for piece in pieces
        ]
        for index, piece in enumerate(pieces):
            if is_place(", ".join(pieces[index:])) and (index or not ORGANISATION_WORD.search(piece)):
                may_be_name = not index and len(pieces) > 1 and " " in piece and not is_place(piece)
                heads += [piece] if may_be_name and not re.fullmatch(r"[A-Z]{2}", pieces[-1]) else []
                break
            if any(map(str.isalpha, piece)) and not _KIND_OF_WORK.fullmatch(piece):
                heads.append(piece)
    return heads


def _role_and_company(heads: list[str]) -> tuple[str | None, str | None]:
    def is_role(head: str) -> bool:
        return bool(ROLE_WORD.search(head)) and not re.search(rf" {LEGAL_FORM}", head)

    if len(heads) == 1 and heads[0].isupper() and (both := _RUN_TOGETHER.fullmatch(heads[0])) and is_role(both[1]):
        return both[1], both[2]
    role = min(filter(is_role, heads), key=lambda head: bool(ORGANISATION_WORD.search(head)), default=None)
    others = [head for head in heads if head is not role]
    company = next(filter(ORGANISATION_WORD.search, others), None)
    if role:
        # "Chess Club, University of X": the first name is the nearer one, unless another is plainly a firm.
        firms = [head for head in others if re.search(rf" {LEGAL_FORM}", head)]
        is_unit = others and re.match(r"(?i)(?:abteilung|bereich|team|department|station)\b", others[0])
        return role, company if is_unit and company else next(iter([*firms, *others]), None)
    if company:
        after = heads[heads.index(company) + 1 :][:1]  # a single word there is the town, if there is another name
        others.sort(key=lambda head: head in after and " " not in head)
        return next((head for head in others if head is not company), None), company
    return (heads[0], heads[1]) if len(heads) > 1 else (None, next(iter(heads), None))


def _statements(line: Line) -> list[str]:
    text = line.text[label.end() :] if (label := _LABEL.match(line.text)) else line.text
    found = [text] if line.is_item and len(text) < 240 else sentences_in(text)
    return [statement for statement in found if sum(map(str.isalpha, statement)) > 2]
