"""The paragraph on what the applicant holds: degrees, licences, skills and languages that the posting asks for."""

import datetime
import re

from ..common.content import Education
from ..common.periods import find_period
from ..cv.sections import topic_of
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment
from ..vocabulary.languages import languages_in
from ..vocabulary.names import DEGREE, LICENCE
from ..vocabulary.signs import CREDENTIAL
from ..vocabulary.terms import tools_in
from ..vocabulary.words import shared, stems
from .naming import looks_german
from .papers import may_be_heading, paper_names
from .phrasing import FIRST_PERSON
from .red_flags import is_poor_fit
from .sentence import Phrasing, Priority, Sentence

MAX_DEGREES, MIN_PAPERS, MAX_PAPERS, MAX_SKILLS = 2, 3, 5, 4
_INTERNATIONAL_DEGREE = re.compile(
    r"(?:Bachelor|Master) of (?:Science|Arts|Engineering)|[BM]\.? ?(?:Sc|Eng|A|S)\b\.?|Ph\.?D\.?|MBA"
)
_SCHOOL_LEAVING = re.compile(r"(?i)gcse|a.levels|high school|\b(?:GED|HS)\b|abitur|matura|reife|schulabschluss")
_NAMED = re.compile(r"[A-Z]{3}|\b(?:[Ll]evel \d|[Tt]raining|[Cc]ourse|[Dd]iploma|[Rr]efresher)|[Ss]chulung")
_SCHOOL_SUBJECT = re.compile(r"(?i)\b(?:math\w*|english|science)\b")


class Credentials:
    def __init__(self, evidence: Evidence, assessment: Assessment, phrasing: Phrasing, language: str) -> None:
        self._evidence, self._assessment, self._phrasing, self._language = evidence, assessment, phrasing, language
        self._can_quote = evidence.language == language
        shown = sorted(assessment.having("met", "partly met"), key=lambda match: (match.optional, not match.hard))
        self._cited = list(dict.fromkeys(s for match in shown for s in match.statements[:3] if not s.limit))
        self._for_hard = {s for match in shown if match.hard and match.verdict == "met" for s in match.statements[:1]}
        asked = {match.requirement for match in assessment.matches}
        self._cited += [s for s in evidence.of_kind("own") if s.answers in asked and not s.limit]

    def sentences(self, told: list[Sentence]) -> list[Sentence]:
        """What `told` has said is not said again."""
        used = {statement for sentence in told for statement in sentence.statements}
        whole = self._whole_sentences(used)
        sentences = [*self._qualifications(used | {s for each in whole for s in each.statements}), *whole]
        sentences += self._studies()
        said = " ".join(sentence.text for sentence in (*told, *sentences) if sentence.statements)
        return [*sentences, *self._skills(said), *self._languages()]

    def _whole_sentences(self, used: set[Statement]) -> list[Sentence]:
        """From a CV in prose, and from what the user answered."""
        stated = (
            s for s in dict.fromkeys(self._cited) if s not in used and FIRST_PERSON.search(s.text) and self._can_quote
        )
        wanted = (s for s in stated if s in self._for_hard or s.kind in ("certificate", "degree") or s.answers)
        clauses = [(s, clause) for s in wanted if (clause := self._phrasing.clause(s.text, True, ()))][:3]
        return [Sentence(self._phrasing.tell(clause, "", True, False), Priority.MAIN, (s,)) for s, clause in clauses]

    def _qualifications(self, used: set[Statement]) -> list[Sentence]:
        held = [s for s in self._evidence.of_kind("degree") if not s.limit and not FIRST_PERSON.search(s.text)]
        held = [s for s in held if not may_be_heading(s.text)]
        further = [s for s in held if not _SCHOOL_LEAVING.search(f"{s.text} {s.label}")]
        cited = [s for s in self._cited if s in further or (s in held and not further and self._needs_school(s))]
        stands_in = further if any(s in held for s in self._cited) else []
        degrees = (cited or ([s for s in further if DEGREE.search(s.text)] or stands_in)[:1])[:MAX_DEGREES]
        schools = {s: school for s in degrees if s not in used and (school := self._as_written(s))}
        papers: dict[str, Statement] = {}
        for s in self._papers():
            if s not in used and not FIRST_PERSON.search(s.text):
                names = paper_names(s.text, s.kind == "certificate")
                papers |= {name: s for name in names if self._is_legible(name) and name not in papers}
        names = [name for name in papers if not any(name in (school.degree or "") for school in schools.values())]
        backing = [*schools, *(papers[name] for name in names)]
        return [
            Sentence(text, Priority.MAIN if set(named) & set(self._cited) else Priority.EXTRA, named)
            for text, places in self._phrasing.qualifications(list(schools.values()), names[:MAX_PAPERS])
            for named in [tuple(dict.fromkeys(backing[place] for place in places))]
        ]

    def _needs_school(self, school: Statement) -> bool:
        """Who has a trade's certificate names no school certificate, unless a subject of it is asked for."""
        has_more = any(not s.limit and not LICENCE.search(s.text) for s in self._evidence.of_kind("certificate"))
        asked = (match.requirement for match in self._assessment.having("met") if school in match.statements)
        return not has_more or any(map(_SCHOOL_SUBJECT.search, asked))

    def _papers(self) -> list[Statement]:
        """Those that a requirement names, and for a job within reach the others too, since a trade's are all read."""
        asked = " ".join(match.requirement for match in self._assessment.matches)
        held = [s for s in self._evidence.of_kind("certificate") if not s.limit]
        named = [s for s in held if any(f" {name}" in f" {asked}" for name in re.findall(r"^[A-Z]{2,}\b", s.text))]
        # What nobody asked for must call itself a qualification, since a hobby may have been taken for one.
        plain = [s for s in held if (CREDENTIAL.search(s.text) or _NAMED.search(s.text)) and not LICENCE.search(s.text)]
        others = [] if is_poor_fit(self._assessment) else plain
        cited = [s for s in self._cited if s.kind in ("certificate", "other", "study", "own")]
        wanted = list(dict.fromkeys([*cited, *named]))
        return list(dict.fromkeys([*wanted, *others]))[: max(len(wanted), MIN_PAPERS)]

    def _studies(self) -> list[Sentence]:
        """Only a course that has begun and is not overdue. One that is planned is "in progress" too."""
        today = datetime.date.today().isoformat()
        for statement in self._evidence.of_kind("degree"):
            school = self._as_written(statement) if statement.limit == "in_progress" else None
            period = school and find_period(school.period or "")
            if school and period and period.is_range and period.start < today[:7] and (school.end or "9") >= today[:4]:
                text = self._phrasing.studying(school)
                return [Sentence(text, Priority.SUPPORT, (statement,))] if text else []
        return []

    def _skills(self, said: str) -> list[Sentence]:
        evidence = self._evidence
        asked = " ".join(match.requirement for match in self._assessment.having("met", "partly met"))
        keys = {term.key for term in evidence.terms_in(asked)}
        done = {term.key for term in evidence.terms_in(said)}
        meeting = {s for match in self._assessment.having("met") for s in match.statements}
        skills: dict[str, Statement] = {}
        for s in evidence.of_kind("skill", "stack"):
            own = {term.key for term in evidence.terms_of(s)}
            is_wanted = s in meeting or own & keys or not self._assessment.matches
            is_said = own & done or (stems(s.text) and shared(stems(s.text), said) == stems(s.text))
            is_name = s.text.count(" ") < 5 and (self._can_quote or tools_in(s.text)) and not languages_in(s.text)
            if (
                is_wanted
                and is_name
                and not topic_of(s.text)
                and not is_said
                and not s.limit
                and not any(map(evidence.is_basic, own))
            ):
                skills.setdefault(s.text, s)
        chosen = list(skills.values())[:MAX_SKILLS]
        return (
            [Sentence(self._phrasing.skills([s.text for s in chosen]), Priority.SUPPORT, tuple(chosen))]
            if chosen
            else []
        )

    def _languages(self) -> list[Sentence]:
        asked = {each.name for match in self._assessment.having("met") for each in languages_in(match.requirement)}
        held = {each.name: (each, s) for s in self._evidence.of_kind("language") for each in languages_in(s.text)}
        chosen = [pair for name, pair in held.items() if name in asked and (pair[0].level or 0) >= 3]
        text = self._phrasing.languages([spoken for spoken, _ in chosen])
        return [Sentence(text, Priority.SUPPORT, tuple(dict.fromkeys(s for _, s in chosen)))] if text else []

    def _is_legible(self, name: str) -> bool:
        """English names are at home in German, but not the other way round."""
        return self._can_quote or (self._language == "en" and not looks_german(name)) or name.isupper()

    def _as_written(self, degree: Statement) -> Education | None:
        school = degree.entry
        if not isinstance(school, Education) or len(degree.text) > 100 or "..." in degree.text:
            return None
        if self._can_quote:
            return school
        bare = _INTERNATIONAL_DEGREE.match(degree.text)
        return school.model_copy(update={"degree": bare[0]}) if bare else None
