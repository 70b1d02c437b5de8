"""Degrees, school qualifications and apprenticeships."""

import re
from dataclasses import dataclass, field

from ..common.content import Education, Job
from ..common.labeller import Labeller
from ..common.limits import is_disclaimed, limit_of
from ..common.lines import Line
from ..common.periods import MONTHS_ONLY, Period, find_period
from ..vocabulary.names import DEGREE, has_legal_form
from ..vocabulary.places import is_place
from ..vocabulary.signs import FIRST_PERSON
from ..vocabulary.terms import tools_in
from .entries import names_in, statements_in

_SCHOOL = re.compile(
    r"(?i)universit|hochschule|college|school|schule\b|institut|a[ck]adem|gymnasium|kolleg|\b(?:TU|FH|ETH|IHK)\b"
)
_DETAIL = re.compile(
    r"(?i)(?:gpa|\w*note|grade|thesis|\w+arbeit|thema|(?:relevant )?coursework|modules|schwerpunkte?)\b"
)
_STATUS = re.compile(r"(?i)expected|voraussichtlich|passed|graduated|completed|started|bestanden|abgeschlossen$")
_UNFINISHED = re.compile(r"(?i)expected|anticipated|candidate|coursework(?!:)|\bstudying|hoping|geplant")
_LEARNING = re.compile(r"(?i)(?:I am |I'm )?(?:(?:currently|now) learning|teaching myself) ")
_BARE_DEGREE = re.compile(rf"(?:{DEGREE.pattern})\.?(?: of (?:Applied )?(?:Arts|Science|Engineering))?")
_TOLD_DEGREE = re.compile(
    rf"\b(?:Level \d )?\w*(?:{DEGREE.pattern})(?:['’]s| degree)*(?: Level \d)?"
    r"(?: (?:zu[mr]|als|der) [A-ZÄÖÜ][\w-]+| (?:in|of) (?!\d)[\w-]+(?: (?!at|from|in|and|with|but|last)[\w-]+)?)?"
)


@dataclass
class _Entry:
    degree: str | None = None
    school: str | None = None
    period: Period | None = None
    others: list[str] = field(default_factory=list)
    details: list[str] = field(default_factory=list)
    lines: list[str] = field(default_factory=list)


def education_in(lines: list[Line], labeller: Labeller) -> list[Education]:
    entries = [_Entry()]
    for line in (line for line in lines if not MONTHS_ONLY.fullmatch(line.text) and not _is_aside(line.text)):
        entry, own = entries[-1], _read(line, labeller)
        is_named = own.degree or own.school
        is_below = line.is_item and entry.degree and not (own.degree and DEGREE.search(own.degree))
        if _DETAIL.match(line.text) or is_below or not (is_named or own.period or not entry.details):
            own = _Entry(details=statements_in(line))
        elif (own.degree and entry.degree) or (own.school and entry.school) or (own.period and entry.period):
            entries.append(entry := _Entry())
        entry.degree, entry.school = entry.degree or own.degree, entry.school or own.school
        entry.period = entry.period or own.period
        entry.others += own.others
        entry.details += own.details
        entry.lines.append(line.text)
    return [school for school in map(_education, entries) if school.degree or school.institution]


def schooling(job: Job, labeller: Labeller) -> tuple[Education | None, bool]:
    """An apprenticeship or a degree that is listed among the jobs, and whether it was a job too."""
    role, place = job.role or "", job.company or ""
    is_at_school = bool(place) and labeller.chance("name", place, "school") > 0.5 and not has_legal_form(place)
    is_degree = bool(role) and labeller.chance("name", role, "degree") > 0.6 and (is_at_school or DEGREE.search(role))
    is_student = is_at_school and re.fullmatch(r"(?i)student(?:in)?|schüler(?:in)?|pupil", role)
    if not (is_degree or is_student or (is_at_school and not job.highlights and (not role or job.start == job.end))):
        return None, True
    is_open = job.current or any(map(limit_of, [role, job.unit or "", *job.highlights[:1]]))
    details = job.highlights if is_at_school else []
    degree = None if is_student else job.role
    school = Education(
        degree=degree, institution=job.company, period=job.period, end=job.end, ongoing=is_open, details=details
    )
    return school, bool(place) and not is_at_school


def _is_aside(text: str) -> bool:
    """A skill that is lacking or being learnt says nothing of the degree beside it."""
    is_of_skill = _LEARNING.match(text) or (is_disclaimed(text) and tools_in(text))
    return bool(is_of_skill) and not (DEGREE.search(text) or _SCHOOL.search(text) or find_period(text))


def _read(line: Line, labeller: Labeller) -> _Entry:
    period = find_period(line.text)
    if FIRST_PERSON.search(line.text) and line.words > 6:
        told = max((found[0] for found in _TOLD_DEGREE.finditer(line.text)), key=len, default=None)
        return _Entry(told, period=period, details=[line.text])
    names = [name.text for name in names_in(line.text.replace(period.text, " | ") if period else line.text)]
    names = [name for name in names if not is_place(name) and not _STATUS.fullmatch(name)]

    def best(kind: str, listed: re.Pattern[str], among: list[str]) -> str | None:
        chances = {name: labeller.chance("name", name, kind) + 0.45 * bool(listed.search(name)) for name in among}
        return max(
            (name for name in among if chances[name] > 0.5), key=lambda name: min(chances[name], 1), default=None
        )

    degree = best("degree", DEGREE, [name for name in names if DEGREE.search(name) or not _SCHOOL.search(name)])
    school = best("school", _SCHOOL, [name for name in names if name != degree])
    school = school or next(filter(has_legal_form, names), None)
    others = [name for name in names if name not in (degree, school)]
    if degree and not school:
        degree, school = _degree_and_school(degree)
    return _Entry(degree, school, period, others)


def _degree_and_school(name: str) -> tuple[str, str | None]:
    both = re.fullmatch(rf"((?:{DEGREE.pattern})\.?) (.+)", name)
    is_school = both and both[2][0].isupper() and _SCHOOL.search(both[2])  # "zum Koch (IHK)" is none
    both = both if is_school else re.fullmatch(r"(.+?) (?:an der|im(?= \S+ \S)) (.+)", name)
    return (both[1], both[2]) if both else (name, None)


def _education(entry: _Entry) -> Education:
    degree, school, period = entry.degree, entry.school, entry.period
    # Not the second half of "Bachelor of Arts - BA".
    rest = [name for name in entry.others if not DEGREE.fullmatch(name.rstrip("."))]

    def take(is_degree: bool = False) -> str | None:
        is_name = rest and rest[0].count(" ") < 7 and not (limit_of(rest[0]) or _DETAIL.match(rest[0]))
        return rest.pop(0) if is_name and (is_degree or re.fullmatch(r"[A-ZÄÖÜ]\D+", rest[0])) else None

    if degree and rest:
        has_subject = _BARE_DEGREE.fullmatch(degree) and (school or len(rest) > 1)
        if re.match(r"Fachrichtung|Schwerpunkt", rest[0]):
            degree = f"{degree}, {rest.pop(0)}"
        elif has_subject and (subject := take()):
            degree = f"{degree}, {subject}"
    degree, school = degree or take(is_degree=True), school or take()
    heads = [text for text in entry.lines if not _DETAIL.match(text)]
    is_limited = any(limit_of(text) in ("unfinished", "in_progress") or _UNFINISHED.search(text) for text in heads)
    return Education(
        degree=degree,
        institution=school,
        period=period.text if period else None,
        end=period.end if period else None,
        ongoing=bool(is_limited or (period and period.current)),
        details=[*rest, *entry.details],
    )
