"""What comes in fixed grades, and is so compared by rule: degrees, driving licences and languages."""

import re
from typing import NamedTuple

from ..vocabulary.languages import languages_in
from ..vocabulary.words import pattern
from .evidence import Evidence, Statement
from .notes import Note


class Finding(NamedTuple):
    score: float
    """From 0 for missing to 1 for met."""
    statements: tuple[Statement, ...] = ()
    """The best first."""
    notes: tuple[Note, ...] = ()
    hard: str = ""
    """degree, licence or language."""


VOCATIONAL, ADVANCED, BACHELOR, MASTER, DOCTOR = range(1, 6)
"""ADVANCED is a master craftsman's, a technician's or an associate's degree."""
_LEVELS = [
    (
        DOCTOR,
        r"(?i:doctor(?:ate|al| of)|juris doctor|doktor|promotion (?:in|zu)|promoviert)"
        r"|\b(?:Ph\.? ?D|DNP|DDS|DMD|DVM|DPT|PharmD|EdD|PsyD)\b",
    ),
    (
        MASTER,
        r"(?i:(?<!scrum )\bmaster(?:['’]?s\b| of| in| degree|abschluss|studium|\b(?! \w))|magister|staatsexamen"
        r"|diplom(?!a|ier)(?!.*\(FH\))|advanced (?:university )?degree|postgraduate degree)"
        r"|\bM\.? ?(?:Sc|Eng|Ed|Phil|Res)\b|\bM\.[AS]\.|\b(?:MBA|MSN|MSW|MPH|MFA|MLI?S|LLM)\b|^M[AS]\b(?![ -][OEWTSP])",
    ),
    (
        BACHELOR,
        r"(?i:bachelor|diplom(?!a|ier)|\bdipl\.|studium|hochschulabschluss|(?<!associate )(?<!associate['’]s )"
        r"(?<!foundation )\bdegrees?\b(?! of))"
        r"|\bB\.? ?(?:Sc|A|S|Eng|Ed|SN|SW|N|Tech|Com|Des|Mus|[BF]\.?A)\b(?! \d{3})|\bLLB\b",
    ),
    (
        ADVANCED,
        r"(?i:(?<!haus)meister(?:in|brief|prüfung|titel|schule)?\b|(?:geprüfte[r]?|zu[mr]|oder) \w*techniker|fachwirt"
        r"|betriebswirt(?:in)?\b|associate(?:['’]?s)? (?:of|degree|in)|foundation degree)|\b(?:HN[CD]|ADN|A\.?A\.?S)\b",
    ),
    (
        VOCATIONAL,
        r"(?i:ausbildung|lehre\b|apprenticeship|examiniert|staatl(?:ich|\.) (?:anerk|gepr)|vocational|fachangestellte"
        r"|kauf(?:mann|frau)|geselle|facharbeiter)",
    ),
]
_DEGREE = pattern(
    r"""studierst|studieren|\bdiploma\b|(?:ausbildung|lehre|\babschluss) (?:als|zu[mr]|i[mn])\b|\w(?:e|en
|er) \w*(?:aus|weiter)bildung\b|\bexamen\b|berufsausbildung|weiterbildung (?:als|zu[mr])|(?:gesellen
|facharbeiter)brief|examiniert|gelernte|apprenticeship|enrolled|immatrikuliert|eingeschrieben|\b(?:[NS]VQ|QCF|BTEC
|GCSEs?|A.levels?|GED)\b|\blevel \d|schulabschluss|abitur|mittlere reife"""
)
_DEGREE_WORDS = pattern(
    r"""\b(?:bachelor|master|associate)(?:['’]?s)?(?: of (?:science|arts))?(?: degree)?(?: (?:in|of))?\b
|\b(?:an? )?(?:university |college |honours |advanced )?degree(?: in)?\b|\b\w*(?:studium
|hochschulabschluss)(?: (?:der|des|in|im))?\b|\b(?:[NS]VQ|QCF) ?(?:level )?\d?\b|\blevel \d\b|\b[BM]Sc\b(?: in)?
|\bdiplom\b"""
)
_NUMBERED = pattern(r"\b(?:level|L|NVQ|SVQ|QCF|cert(?:ificate)?) ?(\d|I{1,3}|IV)\b(?![-.]\d)")
_DRIVING = pattern(
    r"""(?<![^\W\d])(?:(?:pkw|lkw|auto|eu|bus)-?)?(?:führerschein|fahrerlaubnis)
|(?<!forklift )(?<!truck )(?<!commercial )\b(?:driv(?:er['’]?s?|ing)|car|full(?: clean)?(?: uk)?|clean) licen[cs]e
|\b(?:kl|klassen?|FS|cat|category|categories)\b[.:]? (?-i:[B-D]1?\+?E?)\b|\b(?:[HL]GV
|PCV)(?: class [12])? licen[cs]e|\bclass [12] (?:\(.{1,5}\) )?(?:licen[cs]e|[HL]GV)|\b[HL]GV (?:class )?[12]\b"""
)
_CLASSES = [("CE", r"(?:class|[HL]GV) 1\b"), ("C", r"\b(?:lkw|[HL]GV|class 2)\b"), ("D", r"\bPCV\b|\bbus")]
_LANGUAGE_AS_SUBJECT = pattern(r"\b(?:noten|grades?|gcses?|a.levels?|degree|maths?|teach\w*|studium)\b")


def degree_level(text: str) -> int:
    return next((level for level, words in _LEVELS if re.search(words, text)), 0)


def names_degree(requirement: str) -> bool:
    return degree_level(requirement) >= ADVANCED or bool(_DEGREE.search(requirement))


def without_level(requirement: str) -> str:
    """Its subject. Levels are compared apart, since a higher one will do."""
    return " ".join(_DEGREE_WORDS.sub("", requirement).split())


def is_lower(held: str, asked: str, level: int) -> bool:
    """By the degree's level, or by the number of a framework such as "Level 3"."""
    numbers = [_NUMBERED.findall(text) for text in (held, asked)]
    if all(numbers):
        return max(map(_number, numbers[0])) < min(map(_number, numbers[1]))
    return degree_level(held) < level


def _number(written: str) -> int:
    return int(written) if written.isdigit() else ["I", "II", "III", "IV"].index(written.upper()) + 1


def licence_classes(text: str) -> list[str]:
    text = re.sub(r"\b([BCD]1?) ?\+ ?E\b", r"\1E", text)
    classes = re.findall(r"\b(?:AM|A[12]?|BE?|C1?E?|D1?E?)\b", text.removeprefix("A "))
    return classes or [name for name, words in _CLASSES if re.search(words, text, re.IGNORECASE)][:1]


def check_driving(requirement: str, evidence: Evidence) -> Finding | None:
    if not _DRIVING.search(requirement):
        return None
    named = [statement for statement in evidence.statements if _DRIVING.search(statement.text)]
    licences = tuple(statement for statement in named if statement.limit in ("", "hedged"))
    if not licences:
        # Many leave a car licence out of their CV, so its absence rules no one out.
        hard = "licence" if named or set(licence_classes(requirement)) - {"B", "BE"} else ""
        return Finding(0, tuple(named), ((named[0].limit if named else "no_driving",),), hard)
    wanted = set(licence_classes(requirement)) or {"B"}
    held = {name for licence in licences for name in licence_classes(licence.text)}
    has_cars = not held or held - {"AM", "A", "A1", "A2"}  # as every licence for a lorry or a bus does
    held |= {name.removesuffix("E") for name in held} | ({"B"} if has_cars else set())
    held |= {name.replace("C", "C1") for name in held} | ({"BE"} if "CE" in held else set())
    if wanted <= held or (wanted & held and re.search(r"\b(?:oder|or)\b", requirement)):
        return Finding(1, licences, hard="licence")
    return Finding(0, licences, (("no_class",),), "licence")


def check_languages(requirement: str, evidence: Evidence) -> Finding | None:
    wanted = languages_in(requirement)
    if not wanted or _LANGUAGE_AS_SUBJECT.search(requirement):
        return None
    # A list of languages counts before a mention elsewhere, and a degree or a job in one is no level of it.
    lines = [*evidence.of_kind("summary", "other", "certificate", "skill"), *evidence.of_kind("language", "own")]
    held = {
        each.name: (each.level or (2 if line.limit else None), line)
        for line in lines
        for each in languages_in(line.text)
    }
    scores, statements, notes = [], [], []
    for spoken in wanted:
        level, statement = held.get(spoken.name, (None, None))
        statements += [statement] if statement else []
        is_own = {"de": "German", "en": "English"}.get(evidence.language) == spoken.name
        if level is not None:
            short = min(spoken.level or 3, 6) - level
            scores.append(1 if short <= 0 else 0.5 if short == 1 else 0)
            notes += [("lower_level", spoken.name)] * (short > 0)
        elif is_own:
            scores.append(0.75)
            notes.append(("cv_language", spoken.name))
        else:
            scores.append(0 if not statement else 0.5 if spoken.level else 1)
            notes += [("no_level" if statement else "no_language", spoken.name)] * (scores[-1] < 1)
    if re.search(r"(?i)\b(?:or|oder)\b", requirement) and max(scores) == 1 == scores[0]:
        scores, notes = [1], []
    score = min(scores)
    return Finding(score, tuple(dict.fromkeys(statements)), tuple(notes), "language")
