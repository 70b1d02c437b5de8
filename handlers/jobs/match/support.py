"""How well a CV's lines bear out a requirement, by their words, their meaning and the verifier's reading."""

import re
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from ..common.content import Job
from ..common.similarity import Entailments, Similarities
from ..vocabulary.terms import tools_in
from ..vocabulary.words import joined, stems
from .credentials import degree_level, is_lower, without_level
from .evidence import Evidence, Statement
from .requirement import Requirement
from .titles import role_in, seniority
from .wording import coverage, lacking_names, names_in, spelt_out
from .years import years_stated, years_worked

MAX_STATEMENTS = 300
LINES_READ, JOBS_READ = 6, 4
"""How many of the nearest lines, and of the latest jobs, the verifier reads."""
MAY_FOLLOW = -1
RANK_LOGITS = 8
"""So many of the verifier's log odds weigh as much as a cosine of 1."""
MAX_LOGIT = 6
SAME_WORK = 0.55
"""The cosine of two job titles."""
JOB_SHOWS, JOB_SHOWS_IN_OTHER_WORK = -1, 2
"""The verifier's log odds above which a job counts towards the years."""

_PAPERS = ("certificate", "degree", "study", "role", "skill", "summary", "other", "own")
_KIND_OF_PAPER = re.compile(
    r"(?i)\b(?:licen[cs](?:e|ed|ure)|certif\w+|regist(?:ration|ered)|qualifi\w+|diploma|card|ticket|permit)\b"
    r"|(?<=\w{4})(?:führer)?schein\b"
)
Features = dict[str, float]


@dataclass
class Support:
    requirement: Requirement
    statements: list[Statement] = field(default_factory=list)
    """The lines that come nearest, the best first."""
    features: Features = field(default_factory=dict)
    context: Features = field(default_factory=dict)
    """What the rest of the posting and of the CV add."""
    barred: Statement | None = None
    """A line that says it better than those, but is limited or of a lower level."""
    denial: Statement | None = None
    """Likewise, a line that says the applicant lacks it or wishes for it."""
    lacking: frozenset[str] = frozenset()
    """The names in it that the CV does not have."""
    takes_any: bool = False
    """Any degree of that level will do, or any work."""
    is_doubtful: bool = False
    """The nearest line cannot settle it, however alike they are."""
    is_other_calling: bool = False
    """Neither the CV's jobs nor its qualifications name the posting's occupation."""
    years: float = 0
    """Of the jobs that show it."""
    possible_years: float | None = None
    """With all those of the same line of work. None if a job has no dates."""


class _Line(NamedTuple):
    statement: Statement
    text: str
    words: float
    cosine: float

    @property
    def rank(self) -> float:
        return self.cosine + self.words / 2


class Reader:
    """One CV, read for one posting."""

    def __init__(self, evidence: Evidence, title: str, similarities: Similarities, entailments: Entailments) -> None:
        self._evidence, self._title = evidence, title
        self._similarities, self._entailments = similarities, entailments
        self.has_models = True

    @cached_property
    def work(self) -> Features:
        """How like the posting's title the applicant's are."""
        roles = [each.text for each in self._evidence.of_kind("role")[:JOBS_READ]]
        if not roles or not self._title:
            return {}
        return {
            "title_closeness": max(self._cosines(self._title, roles)),
            "title_above": max(0, seniority(self._title) - max(map(seniority, roles))),
            "title_lacking": 1 - max(coverage(role_in(self._title), text) for text in self._callings),
        }

    @property
    def _callings(self) -> list[str]:
        return [
            each.text for each in self._evidence.of_kind("role", "degree", "certificate", "summary") if not each.limit
        ]

    @cached_property
    def _is_same_work(self) -> bool:
        held = (coverage(role_in(self._title), each.text) for each in self._evidence.of_kind("role"))
        return bool(self.work) and (self.work["title_closeness"] >= SAME_WORK or max(held) > 0.5)

    @property
    def _is_other_calling(self) -> bool:
        return self.work.get("title_lacking", 0) >= 0.5

    def support(self, requirement: Requirement) -> Support:
        subject = without_level(requirement.subject) if requirement.qualification else requirement.subject
        is_open = not stems(subject) and not names_in(subject)
        takes_any = is_open and bool(requirement.level or requirement.years)
        subject = requirement.text if is_open else subject
        lines = self._lines(requirement, subject)
        ranked = sorted(lines, key=lambda line: -line.rank)
        usable = [line for line in ranked if not _is_barred(line, requirement)]
        if not usable:
            papers = (line.statement for line in ranked if degree_level(line.text) or line.words >= 0.5)
            return Support(requirement, barred=next(papers, None))
        support = Support(requirement, [line.statement for line in usable[:LINES_READ]], takes_any=takes_any)
        support.is_other_calling = self._is_other_calling
        if requirement.years:
            self._count_years(support, subject, lines)
        if takes_any:
            return support
        words = max(line.words for line in usable)
        limited = (line for line in ranked if line.statement.limit and line not in usable)
        support.barred = next((line.statement for line in limited if line.words > max(words, 0.49)), None)
        denials = (each for each in self._evidence.denials if _coverage(requirement, each.text) > max(words, 0.9))
        support.denial = next(denials, None)
        whole = " ".join(line.text for line in usable)
        names = [names_in(alternative) for alternative in requirement.alternatives]
        support.lacking = min((lacking_names(each, whole) for each in names), key=len)
        support.features = {
            "bias": 1,
            "words": words,
            "closeness": max(line.cosine for line in usable[:LINES_READ]),
            "lacking_name": bool(support.lacking),
        }
        premise = _premise([line.text for line in lines if line.statement in support.statements])
        for entailed in self._verified([(premise, subject)]):
            support.features["entailed"] = entailed
        if support.features.get("entailed", -MAX_LOGIT) > MAY_FOLLOW and usable[0].words < 0.6:
            # The words do not show which of the lines said it, if any one did.
            near = usable[:LINES_READ]
            logits = dict(zip(near, self._verified([(_premise([line.text]), subject) for line in near]), strict=True))
            usable[:LINES_READ] = sorted(near, key=lambda line: -(line.rank + logits[line] / RANK_LOGITS))
            support.is_doubtful = logits[usable[0]] < 0 and usable[0].words < 0.5
        support.statements = _cited(usable, names_in(subject))
        support.is_doubtful |= self._is_doubtful(requirement, subject, usable[0])
        return support

    def _is_doubtful(self, requirement: Requirement, subject: str, nearest: _Line) -> bool:
        """A title or another calling's qualification is not this one, and a shop's "banking" is not a bank's."""
        if requirement.qualification:
            is_suspect = nearest.statement.kind == "role" or self._is_other_calling
            return nearest.words < (0.75 if is_suspect else 0.5 * (requirement.qualification == "licence"))
        is_one_word = len(stems(subject)) == 1 and not names_in(subject) and requirement.asks_experience
        return is_one_word and nearest.statement.kind == "highlight" and not self._is_same_work

    def _lines(self, requirement: Requirement, subject: str) -> list[_Line]:
        """In the CV's order. Having done the work does not show a qualification, unless the line names it."""
        statements, names = self._evidence.statements[:MAX_STATEMENTS], names_in(requirement.text)
        if requirement.qualification and not requirement.may_be_replaced:
            statements = [
                each for each in statements if each.kind in _PAPERS or lacking_names(names, each.text) != names
            ]
        texts = [each.text if requirement.qualification else _text(each) for each in statements]
        texts = [spelt_out(text, requirement.text) for text in texts]
        rows = zip(statements, texts, self._cosines(subject, texts) if texts else [], strict=True)
        return [_Line(statement, text, _coverage(requirement, text), cosine) for statement, text, cosine in rows]

    def _count_years(self, support: Support, subject: str, lines: list[_Line]) -> None:
        """Only the jobs that show the subject count, or a number of years that the CV states beside it."""
        history = self._evidence.profile.experience
        naming = [line.statement for line in lines if line.words >= 0.5 and not line.statement.limit]
        jobs = [job for job in history if support.takes_any or any(each.entry is job for each in naming)]
        unread = [job for job in history[:JOBS_READ] if job not in jobs]
        premises = [
            _premise([line.text for line in reversed(lines) if line.statement.entry is job][:6]) for job in unread
        ]
        least = JOB_SHOWS if self._is_same_work else JOB_SHOWS_IN_OTHER_WORK
        logits = self._verified([(premise, subject) for premise in premises])
        jobs += [job for job, logit in zip(unread, logits, strict=False) if logit > least]
        stating = (each for each in (*naming, support.statements[0]) if each.kind in ("summary", "own"))
        support.years = max([years_worked(jobs), *(years_stated(each.text) for each in stating)])
        if history and all(job.start for job in history):
            is_implied = self._is_same_work and not tools_in(subject)
            support.possible_years = max(support.years, years_worked(history) * is_implied)

    def _cosines(self, text: str, lines: list[str]) -> list[float]:
        cosines = self._similarities([text], lines)
        self.has_models &= cosines is not None
        return [0.0] * len(lines) if cosines is None else cosines[0].tolist()

    def _verified(self, pairs: list[tuple[str, str]]) -> list[float]:
        """Empty without the verifier."""
        logits = self._entailments(pairs) if pairs else []
        self.has_models &= logits is not None
        return [max(-MAX_LOGIT, min(MAX_LOGIT, logit)) for logit in logits or []]


def _cited(lines: list[_Line], names: frozenset[str]) -> list[Statement]:
    """The best line, and those with the names that it lacks."""
    cited = lines[:1]
    for line in lines[1:]:
        lacking = lacking_names(names, " ".join(each.text for each in cited))
        cited += [line] * (lacking_names(lacking, line.text) != lacking)
    return [line.statement for line in cited]


def _text(statement: Statement) -> str:
    """A job's kind of work often shows in its employer or unit, and not in its title."""
    job = statement.entry
    if statement.kind == "role" and isinstance(job, Job):
        return joined(", ", job.role, job.unit, job.company)
    return statement.text


def _coverage(requirement: Requirement, line: str) -> float:
    """Of the alternative that the line has most of. "Licence" and the like are no sign of which licence it is."""
    if not requirement.qualification:
        return max(coverage(each, line) for each in {requirement.subject, *requirement.alternatives})
    subjects = (_KIND_OF_PAPER.sub("", without_level(each)) for each in requirement.alternatives)
    return max(coverage(subject, _KIND_OF_PAPER.sub("", line)) for subject in subjects)


def _is_barred(line: _Line, requirement: Requirement) -> bool:
    if requirement.wants_student:
        return line.statement.limit != "in_progress"
    asks_level = requirement.qualification == "degree" and not requirement.may_be_replaced
    if asks_level and is_lower(line.text, requirement.text, requirement.level):
        return True
    allowed = {"": True, "hedged": True, "basic": requirement.basics_do, "in_progress": requirement.may_be_unfinished}
    return not allowed.get(line.statement.limit, False)


def _premise(lines: list[str]) -> str:
    return " ".join(f"{line.rstrip('. ')}." for line in lines)
