"""What of a CV is worth saying to this employer."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..common.content import Job, Posting
from ..cv.entries import STACK
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment
from ..vocabulary.fields import Field, by_name, fields_named, fields_practised, fields_shown
from ..vocabulary.languages import languages_in
from ..vocabulary.terms import Term, key_of, near_keys, terms_in
from ..vocabulary.words import shared, stems

MIN_RELEVANCE = 1.5
MAX_SKILLS = 4
_VAGUE = re.compile(r"(?:Collaborated|Worked|Participated|Attended|Took on|Zusammenarbeit|Teilnahme)\b\D*")
# What says something of a person in any trade.
_WITH_PEOPLE = re.compile(
    r"(?i)mentor|leitung|führung|schulung|betreuung|anleitung|\bled\b|train|taught|instruct|hired|team|communicat"
)


@dataclass(frozen=True)
class Pick:
    statement: Statement
    relevance: float
    score: float
    """Relevance, and a little for figures and for being recent."""
    answers: Term | Field | None
    """What the posting's requirements name that this shows."""


class Selection:
    def __init__(self, posting: Posting, evidence: Evidence, assessment: Assessment) -> None:
        self._evidence, self._assessment = evidence, assessment
        self._demands = [match.requirement for match in assessment.matches if not match.hard]
        self._required = [text for text in self._demands if text not in posting.optional_requirements]
        self._all = [posting.title or "", *self._demands, *posting.responsibilities]
        self._terms = {term.key for term in evidence.terms_in(*self._all)}
        self._fields = {field for text in self._all for field in fields_named(text)}
        self._required_terms = {term.key for term in evidence.terms_in(*self._required)}
        self._required_fields = {field for text in self._required for field in fields_named(text) if not field.is_broad}
        prose = (s for s in evidence.of_kind("highlight") if not STACK.match(s.text) and 2 <= s.text.count(" ") <= 40)
        self._picks = sorted(map(self._pick, prose), key=lambda pick: -pick.score)

    def highlights(self, latest: Job | None, can_say: Callable[[Statement], bool]) -> list[list[Pick]]:
        """By job or project, in the CV's order: at most three of them, with at most three highlights each."""
        picks = [pick for pick in self._picks if can_say(pick.statement)]
        relevant = [pick for pick in picks if pick.relevance >= MIN_RELEVANCE][:6]
        groups: dict[int, list[Pick]] = {}
        for pick in relevant:
            if id(pick.statement.entry) in groups or len(groups) < 3:
                groups.setdefault(id(pick.statement.entry), []).append(pick)
        # The present job always has a word, and a thin letter is filled from the jobs that it names already.
        wanted = 5 if relevant or (self._assessment.fit or 0) >= 0.2 else 3
        telling = [pick for pick in picks if not _VAGUE.fullmatch(pick.statement.text)] or picks
        for pick in sorted(telling, key=lambda pick: pick.statement.entry is not latest):
            key, is_latest = id(pick.statement.entry), pick.statement.entry is latest
            held = groups.get(key, [])
            has_room = sum(map(len, groups.values())) < wanted and len(held) < 2 + (is_latest and wanted > 3)
            if pick not in held and ((has_room and (held or len(groups) < 2)) or (is_latest and not held)):
                groups[key] = [*held, pick]
        profile = self._evidence.profile
        order = [id(entry) for entry in (latest, *profile.experience, *profile.projects)]
        return [groups[key][:3] for key in sorted(groups, key=order.index)[:3]]

    def practised(self, task: str) -> list[tuple[Field, Statement]]:
        """The fields that this task or a requirement names, and that a highlight or a job's title names too."""
        statements = self._evidence.of_kind("highlight", "role")
        named = (field for text in (task, *self._required, self._all[0]) for field in by_name(fields_named(text)))
        found = [
            (field, statement)
            for field in dict.fromkeys(named)
            if (statement := next((s for s in statements if field in fields_practised(s.text)), None))
        ]
        return [pair for pair in found if not pair[0].is_broad] or found

    def without_foreign_tools(self, task: str) -> str:
        """A task up to where it names a tool that the CV lacks. Even as a wish, that name would mislead a reader."""
        evidence = self._evidence
        starts = [term.start for term in evidence.terms_in(task) if not evidence.naming(term.key)]
        # A name that no list of tools has shows itself by being required, and absent from the CV.
        for found in re.finditer(r"\b(?:with|using|in|on|mit|auf) ([A-Z][\w+#]+)", task):
            is_required = any(found[1] in text for text in self._demands)
            if is_required and not any(found[1] in s.text for s in evidence.statements):
                starts.append(found.start(1))
        if not starts:
            return task
        joints = list(re.finditer(r" (?:in|mit|auf|using|with|on|across|gemäß|nach) | \(", task[: min(starts)]))
        head = task[: joints[-1].start()] if joints else ""
        return head if head.count(" ") >= 3 and not task.startswith(("Sie ", "Du ")) else ""

    def overlap(self, task: str) -> float:
        """How much of a task the applicant's highlights show."""
        terms = self._evidence.terms_in(task)
        shown = {field for s in self._evidence.of_kind("highlight", "role") for field in fields_shown(s.text)}
        fields = fields_named(task)
        by_fields = sum(0.6 if f.is_broad else 1 for f in fields & shown) * (0.5 if fields - shown else 1)
        # Most trades have no field here, but a highlight in the task's own words shows it as well.
        in_common = max((len(shared(stems(task), pick.statement.text)) for pick in self._picks), default=0)
        return max(0.5 * len(terms) + by_fields, in_common >= 2 and 5 * in_common >= 2 * len(stems(task)))

    def skills(self, said: str) -> list[tuple[Term, Statement]]:
        """Tools that the posting names or that answer it, unless the letter has named them already."""
        evidence = self._evidence
        keys = [term.key for term in evidence.terms_in(*self._required, *self._all)]
        keys += [near for key in keys if not evidence.naming(key) for near in near_keys(key)]
        for field in by_name({field for text in self._demands for field in fields_named(text) if field.tools}):
            held = [key_of(s.text) for s in evidence.of_kind("skill") if field in fields_shown(s.text)]
            keys += [] if set(held) & set(keys) else held[:2]
        done = {term.key for term in evidence.terms_in(said)}
        listed: dict[str, tuple[Term, Statement]] = {}
        for term, s in (pair for key in keys if key not in done for pair in evidence.naming(key)):
            if s.kind in ("skill", "stack") and s.text == term.spelling:
                listed.setdefault(term.key, (term, s))
        return [pair for pair in listed.values() if not languages_in(pair[0].spelling)][:MAX_SKILLS]

    def is_named(self, term: Term) -> bool:
        return term.key in self._terms

    def certificates(self) -> list[Statement]:
        """Those that meet a hard requirement, or that name one of the posting's tools."""
        cited = [s for match in self._assessment.having("met") if match.hard for s in match.statements]
        papers = self._evidence.of_kind("certificate")
        return [s for s in papers if s in cited or any(t.is_known and self.is_named(t) for t in terms_in(s.text))]

    def _pick(self, statement: Statement) -> Pick:
        evidence, text = self._evidence, statement.text
        terms, fields = list(filter(self.is_named, evidence.terms_of(statement))), fields_shown(text) & self._fields
        relevance = 2 * len(terms) + sum(0.8 if field.is_broad else 1.6 for field in fields)
        relevance += min(self._assessment.citations(statement), 2)
        relevance += 0.3 * min(len(shared(stems(text), " ".join(self._all))), 4)
        age = next((n for n, job in enumerate(evidence.profile.experience) if job is statement.entry), 3)
        is_with_people = relevance < 1 and _WITH_PEOPLE.search(text)
        score = relevance + 0.7 * bool(re.search(r"\d", text)) + 0.6 * bool(is_with_people) - 0.35 * min(age, 4)
        answers = [
            *(t for t in terms if t.is_known and t.key in self._required_terms and not evidence.is_basic(t.key)),
            *sorted(fields & self._required_fields, key=lambda field: (field not in fields_named(text), field.en)),
        ]
        return Pick(statement, relevance, score, answers[0] if answers else None)
