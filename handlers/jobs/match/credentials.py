"""The requirements that admit no "nearly": a degree, a licence, a language level, a number of years."""

import datetime
import re
from typing import NamedTuple

from ..common.content import Education, Job
from ..common.periods import months
from ..vocabulary.languages import languages_in
from ..vocabulary.names import LICENCE
from ..vocabulary.words import shared, stems
from .evidence import Evidence, Statement, text_of


class Finding(NamedTuple):
    score: float
    """1 for met, 0 for missing."""
    statements: tuple[Statement, ...] = ()
    note: str = ""
    hard: str = ""
    """degree, licence or language."""


VOCATIONAL, BACHELOR, MASTER, DOCTOR = 1, 2, 3, 4
_HELD = [
    (DOCTOR, r"(?i:doctor|doktor|promotion|promoviert)|\bPh\.? ?D\b"),
    (
        MASTER,
        r"(?i:(?<!scrum )master|magister|staatsexamen|diplom(?!a|ier)(?!.*\(FH\))|advanced (?:university )?degree)"
        r"|\bM\.? ?(?:Sc|Eng)\b|\bM\.[AS]\.|\bMBA\b|^M[AS]\b",
    ),
    (BACHELOR, r"(?i:bachelor|diplom(?!a|ier))|\bB\.? ?(?:Sc|A|S|Eng|Ed|SN|Tech|[BF]\.?A)\b"),
    (
        VOCATIONAL,
        r"(?i:ausbildung|\blehre\b|apprenticeship|associate(?:['’]s)? (?:of|degree|in)|examiniert"
        r"|staatlich (?:anerk|gepr)|vocational|fachangestellte|kauf(?:mann|frau)|geselle|facharbeiter)",
    ),
]
_ASKS_DEGREE = re.compile(
    r"(?i)studium|studierst|studieren|hochschulabschluss|\bdegrees?\b(?! of)|bachelor|master['’]s|masterabschluss"
    r"|\bph\.?d\b|promotion in|abgeschlossene\w* (?:\S+ ){0,3}\S*ausbildung"
    r"|(?:ausbildung|\blehre|\babschluss) (?:als|zu[mr]|i[mn])\b|berufsausbildung|(?:gesellen|facharbeiter)brief"
    r"|examiniert|apprenticeship|enrolled|immatrikuliert|eingeschrieben|\b[BM]Sc\b"
)
_ENROLLED = re.compile(
    r"(?i)enrolled|currently (?:studying|pursuing)|immatrikuliert|eingeschrieben|studierst|studieren|laufendes"
    r"|befinde\w+ (?:sich|dich) im"
)
_OR_EQUAL = re.compile(
    r"(?i)vergleichbar|gleichwertig|ähnlich|verwandt|equivalent|related|similar|comparable|relevant field"
)
_SUBJECTS = [
    r"informatik|computer (?:science|engineering)|computing|software engineering|information (?:technology|systems)"
    r"|\bIT\b",
    r"wirtschaft(?!sinformatik)|\b[BV]WL\b|business|economics|finance|accounting|kaufm|kauffrau",
    r"mathemati|statisti",
    r"physi[kc]",
    r"elektro|electrical|electronic",
    r"maschinenbau|mechanical",
    r"pflege|nursing",
    r"erzieh|pädagog|lehramt|teaching",
    r"design|gestaltung",
    r"\bjura\b|rechtswiss|\blaw\b",
]
_ANY_TECHNICAL = re.compile(r"(?i)technical|technische|\bSTEM\b|\bMINT\b")
_TECHNICAL = re.compile(r"(?i)informatik|comput|engineer|ingenieur|technik|physi[kc]")
_DEGREE_WORDS = stems(
    """abgeschlossenes abgeschlossene abgeschlossen erfolgreich Studium Hochschulstudium Bachelorstudium Masterstudium
    Bachelor Master Diplom Ausbildung Berufsausbildung degree degrees university advanced higher completed einschlägiges
    gleichwertige Fähigkeiten Qualifikation kürzlich enrolled German program Hochschulabschluss Abschluss science arts
    Gesellenbrief Facharbeiterbrief"""
)
_REGISTERED = re.compile(
    r"(?i)staplerschein|approbation|security clearance|\blicen[cs]ed?\b|registration|registered \w+|certifi(?:ed|cat)"
    r"|zertifi"
)
_LICENCE_WORDS = re.compile(r"(?i)\b(?:valid|current|active|gültige\w*|certific\w+|certified|zertifi\w+|licen[cs]e\w*)")
_NUMBERS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6, "seven": 7, "eight": 8, "ten": 10}
_NUMBERS |= {"ein": 1, "zwei": 2, "drei": 3, "vier": 4, "fünf": 5, "sechs": 6, "sieben": 7, "acht": 8, "zehn": 10}
_NO_AGE = "".join(rf"(?<!\b{word} )" for word in ("under", "unter", "aged", "ages", "bis", "to", "last", "letzten"))
_YEARS = re.compile(
    rf"(?i){_NO_AGE}(?<!Alter von )(?<!\d[-–])\b(\d\d?|{'|'.join(_NUMBERS)})(?: \(\d+\))?\+?"
    r"(?: ?(?:[-–~]|to|bis) ?\w+\+?)?(?: or more| additional)?[ -]?(?:years?\b['’]?|yrs|jahre?n?\b|jährige\w*)"
    r"(?![ -](?:olds?|alt|of age)\b)"
    r"|\b(mehrjährige\w*|(?:einige|mehrere) jahre|several years|langjährige\w*|many years)"
)


def degree_level(text: str) -> int:
    return next((level for level, pattern in _HELD if re.search(pattern, text)), 0)


def is_under_way(school: Education) -> bool:
    today = datetime.date.today().isoformat()
    return school.ongoing or bool(school.end and school.end > today[: len(school.end)])


def licence_classes(text: str) -> list[str]:
    return re.findall(r"\b(?:AM|A[12]?|BE?|C1?E?|D1?E?)\b", text[1:])  # an "A" at the start is the article


def check_degree(requirement: str, evidence: Evidence) -> Finding | None:
    asked = _ASKS_DEGREE.search(requirement)
    if not asked or (_YEARS.search(requirement[: asked.start()]) and re.search(r" or | oder ", requirement)):
        return None  # in "6 years, or 3 with a PhD", the years are what is asked for
    named = [level for level, pattern in _HELD if re.search(pattern, requirement)]
    is_academic = re.search(r"(?i)studi|degree|hochschul|universit", requirement)
    level = min([*named, BACHELOR] if is_academic and VOCATIONAL in named else named or [BACHELOR])
    wants_student = bool(_ENROLLED.search(requirement))
    needs_training = level == VOCATIONAL and not is_academic and not _OR_EQUAL.search(requirement)
    best = Finding(0, note="The CV shows no such degree or training.", hard="degree")
    for statement in evidence.of_kind("degree"):
        school = statement.entry
        held = degree_level(statement.text) or BACHELOR * ("studium" in statement.text.lower())
        if not isinstance(school, Education) or not held:
            continue
        subject = _subject(requirement, statement.text)
        is_wrong_stage = is_under_way(school) != wants_student
        faults = {
            "it is in another subject": subject < 1,
            "it is a lower degree": held < level,
            "the posting asks for a current student" if wants_student else "it is not completed": is_wrong_stage,
            "it is a degree, where vocational training is asked for": needs_training and held > VOCATIONAL,
        }
        notes = [note for note, holds in faults.items() if holds]
        is_near = len(notes) == 1 and subject and not (wants_student and is_wrong_stage)
        score = 1 if not notes else 0.5 if is_near else 0
        if score > best.score or not best.statements:
            note = f"The nearest in the CV: {' and '.join(notes)}." if notes else ""
            best = Finding(score, (statement,), note, "degree")
    return best


def check_languages(requirement: str, evidence: Evidence) -> Finding | None:
    wanted = languages_in(requirement)
    if not wanted or re.search(r"(?i)\b(?:noten|grades|gcses?)\b", requirement):  # there it is a school subject
        return None
    held = {each.name: (each.level, s) for s in evidence.of_kind("own", "language") for each in languages_in(s.text)}
    scores, statements, notes = [], [], []
    for spoken in wanted:
        level, statement = held.get(spoken.name, (None, None))
        statements += [statement] if statement else []
        if not statement:
            is_own = {"de": "German", "en": "English"}.get(evidence.language) == spoken.name
            scores.append(0.5 * is_own)
            note = "The CV is in {}, but states no level." if is_own else "{} is not in the CV."
            notes.append(note.format(spoken.name))
        elif level is None:
            scores.append(0.5 if spoken.level else 1)
            notes += [f"The CV states no level of {spoken.name}."] * bool(spoken.level)
        else:
            short = min(spoken.level or 3, 6) - level
            scores.append(1 if short <= 0 else 0.5 if short == 1 else 0)
            notes += [f"The CV states a lower level of {spoken.name}."] * (short > 0)
    if re.search(r"(?i)\b(?:or|oder)\b", requirement) and max(scores) == 1 == scores[0]:
        scores, notes = [1], []
    score = 1 if min(scores) == 1 else 0.5 if scores[0] else 0
    return Finding(score, tuple(dict.fromkeys(statements)), " ".join(notes), "language")


def check_licence(requirement: str, evidence: Evidence) -> Finding | None:
    papers = evidence.of_kind("certificate", "own")
    if LICENCE.search(requirement):
        return _check_driving(requirement, [paper for paper in papers if LICENCE.search(paper.text)])
    if not _REGISTERED.search(requirement) or len(requirement) > 110:
        return None
    wanted = stems(_as_noun(_LICENCE_WORDS.sub("", requirement)))
    best = max(papers, key=lambda paper: len(shared(wanted, _as_noun(paper.text))), default=None)
    if not best or not wanted or 2 * len(shared(wanted, _as_noun(best.text))) < len(wanted):
        return Finding(0, note="The CV names no such certificate or licence.", hard="licence")
    # The profession that it is for may stand elsewhere: "registered nurse" in the summary.
    around = text_of([best, *evidence.of_kind("role", "summary")])
    return Finding(1 if shared(wanted, _as_noun(around)) == wanted else 0.5, (best,), hard="licence")


def _check_driving(requirement: str, licences: list[Statement]) -> Finding:
    if not licences:
        return Finding(0, note="The CV names no driving licence.", hard="licence")
    wanted = set(licence_classes(requirement))
    held = {name for paper in licences for name in licence_classes(paper.text)}
    held |= {name.removesuffix("E") for name in held}
    if wanted <= held or (wanted & held and re.search(r"\b(?:oder|or)\b", requirement)):
        return Finding(1, tuple(licences), hard="licence")
    return Finding(0 if held else 0.5, tuple(licences), "The CV does not name that class.", "licence")


def _as_noun(text: str) -> str:
    return re.sub("(?i)registered", "registration", text)  # the stemmer keeps the two apart


def years_asked(requirement: str) -> int | None:
    found = _YEARS.search(requirement)
    if not found:
        return None
    if found[2]:
        return 5 if found[2].lower().startswith(("lang", "many")) else 2
    return int(found[1]) if found[1].isdigit() else _NUMBERS.get(found[1].lower())


def check_years(asked: int, statements: tuple[Statement, ...]) -> Finding:
    """Only the jobs in which the CV shows the thing count, or a number of years that it states beside it."""
    today = datetime.date.today().isoformat()[:7]
    jobs = [job for s in statements if isinstance(job := s.entry, Job) and (job.end or job.current)]
    worked = {month for job in jobs if job.start for month in months(job.start, job.end or today)}
    stating = (s.text for s in statements if s.kind in ("summary", "own") and len(_YEARS.findall(s.text)) == 1)
    years = max([len(worked) / 12, *(years_asked(text) or 0 for text in stating)])
    if years >= asked:
        return Finding(1)
    if not years:
        return Finding(0.5, note=f"The CV does not show {asked} years of it.")
    shown = f"{years:.1f}".removesuffix(".0")
    return Finding(0.5 if years >= asked / 2 else 0, note=f"The CV's dates show {shown} of the {asked} years.")


def _subject(requirement: str, degree: str) -> float:
    """1 for the subject that is asked for or where any will do, 0.5 for another where related ones are accepted."""
    if any(re.search(subject, requirement, re.I) and re.search(subject, degree, re.I) for subject in _SUBJECTS):
        return 1
    wanted = stems(re.sub(r"\((?:remote|in |z\. ?B)[^()]*\)", "", requirement)) - _DEGREE_WORDS
    is_technical = _TECHNICAL.search(degree)
    if not wanted or shared(wanted, degree) or (is_technical and _ANY_TECHNICAL.search(requirement)):
        return 0.5 if not wanted and re.search(r"(?i)einschlägig|relevant", requirement) else 1
    return 0.5 if is_technical and _TECHNICAL.search(requirement) and _OR_EQUAL.search(requirement) else 0
