"""What of a CV is worth saying to this employer."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from ..common.content import Job, Posting
from ..cv.entries import STACK
from ..match.evidence import Dossier, Statement
from ..match.matching import Assessment
from ..vocabulary.fields import Field, fields_named, fields_practised, fields_shown
from ..vocabulary.languages import languages_in
from ..vocabulary.terms import Term, near_keys, terms_in
from ..vocabulary.words import shared, stems

RELEVANT = 1.5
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
    appeal: float
    """Relevance, and a little for figures and for being recent."""
    answers: Term | Field | None
    """What the posting's requirements name that this shows."""


def _by_name(field: Field) -> str:
    return field.en


class Selection:
    def __init__(self, posting: Posting, dossier: Dossier, assessment: Assessment) -> None:
        self._dossier, self._assessment = dossier, assessment
        self._demands = [match.requirement for match in assessment.matches if not match.hard]
        self._required = [text for text in self._demands if text not in posting.optional_requirements]
        self._all = [posting.title or "", *self._demands, *posting.responsibilities]
        self._terms = {term.key for text in self._all for term in terms_in(text, dossier.skill_names)}
        self._fields = {field for text in self._all for field in fields_named(text)}
        self._stems = stems(" ".join(self._all))
        highlights = [
            s for s in dossier.of_sort("highlight") if not STACK.match(s.text) and 2 <= s.text.count(" ") <= 40
        ]
        self.picks = sorted(map(self._pick, highlights), key=lambda pick: -pick.appeal)

    def deeds(self, latest: Job | None, can_say: Callable[[Statement], bool]) -> list[list[Pick]]:
        """By job or project, in the CV's order: at most three of them, with at most three deeds each."""
        picks = [pick for pick in self.picks if can_say(pick.statement)]
        relevant = [pick for pick in picks if pick.relevance >= RELEVANT][:6]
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
        profile = self._dossier.profile
        order = [id(entry) for entry in (latest, *profile.experience, *profile.projects)]
        return [groups[key][:3] for key in sorted(groups, key=order.index)[:3]]

    def practised(self, task: str) -> list[tuple[Field, Statement]]:
        """The fields that this task or a requirement names, and that a deed or a job's title names too."""
        statements = self._dossier.of_sort("highlight", "role")
        named = (
            field
            for text in (task, *self._required, self._all[0])
            for field in sorted(fields_named(text), key=_by_name)
        )
        found = [
            (field, statement)
            for field in dict.fromkeys(named)
            if (statement := next((s for s in statements if field in fields_practised(s.text)), None))
        ]
        return [pair for pair in found if not pair[0].is_broad] or found

    def sayable(self, task: str) -> str:
        """A task up to where it names a tool that the CV lacks. Even as a wish, that name would mislead a reader."""
        dossier = self._dossier
        starts = [term.start for term in terms_in(task, dossier.skill_names) if not dossier.naming(term.key)]
        # A name that no list of tools has shows itself by being required, and absent from the CV.
        for found in re.finditer(r"\b(?:with|using|in|on|mit|auf) ([A-Z][\w+#]+)", task):
            is_required = any(found[1] in text for text in self._demands)
            starts += (
                [found.start(1)] if is_required and not any(found[1] in s.text for s in dossier.statements) else []
            )
        if not starts:
            return task
        joints = list(re.finditer(r" (?:in|mit|auf|using|with|on|across|gemäß|nach) | \(", task[: min(starts)]))
        head = task[: joints[-1].start()] if joints else ""
        return head if head.count(" ") >= 3 and not task.startswith(("Sie ", "Du ")) else ""

    def kinship(self, task: str) -> float:
        """How much of a task the applicant's deeds show."""
        terms = terms_in(task, self._dossier.skill_names)
        shown = {field for s in self._dossier.of_sort("highlight", "role") for field in fields_shown(s.text)}
        fields = fields_named(task)
        by_fields = sum(0.6 if f.is_broad else 1 for f in fields & shown) * (0.5 if fields - shown else 1)
        # Most trades have no field here, but a deed in the task's own words shows it as well.
        in_common = max((len(shared(stems(task), stems(pick.statement.text))) for pick in self.picks), default=0)
        return max(0.5 * len(terms) + by_fields, in_common >= 2 and 5 * in_common >= 2 * len(stems(task)))

    def skills(self, said: str) -> list[tuple[Term, Statement]]:
        """Tools that the posting names or that answer it, unless the letter has named them already."""
        dossier = self._dossier
        texts = [*self._required, *self._all]
        keys = [term.key for text in texts for term in terms_in(text, dossier.skill_names)]
        keys += [near for key in keys if not dossier.naming(key) for near in near_keys(key)]
        for field in sorted({f for text in self._demands for f in fields_named(text) if f.tools}, key=_by_name):
            held = [
                t.key
                for s in dossier.of_sort("skill")
                if field in fields_shown(s.text)
                for t in dossier.terms_of(s)[:1]
            ]
            keys += [] if set(held) & set(keys) else held[:2]
        done = {term.key for term in terms_in(said, dossier.skill_names)}
        listed = (
            next(
                (
                    (term, s)
                    for term, s in dossier.naming(key)
                    if s.sort in ("skill", "stack") and s.text == term.spelling
                ),
                None,
            )
            for key in dict.fromkeys(keys)
            if key not in done
        )
        return [pair for pair in listed if pair and not languages_in(pair[0].spelling)][:MAX_SKILLS]

    def is_named(self, term: Term) -> bool:
        return term.key in self._terms

    def certificates(self) -> list[Statement]:
        def is_wanted(statement: Statement) -> bool:
            named = {term.key for term in terms_in(statement.text) if term.is_known}
            return bool(named & self._terms) or any(
                statement in match.statements for match in self._assessment.having("met") if match.hard
            )

        return list(filter(is_wanted, self._dossier.of_sort("certificate")))

    def _pick(self, statement: Statement) -> Pick:
        terms = [term for term in self._dossier.terms_of(statement) if term.key in self._terms]
        fields = fields_shown(statement.text) & self._fields
        cited = sum(statement in match.statements for match in self._assessment.having("met", "partly met"))
        relevance = 2 * len(terms) + sum(0.8 if field.is_broad else 1.6 for field in fields) + min(cited, 2)
        relevance += 0.3 * min(len(shared(stems(statement.text), self._stems)), 4)
        jobs = self._dossier.profile.experience
        age = (
            next((n for n, job in enumerate(jobs) if job is statement.entry), 2)
            if isinstance(statement.entry, Job)
            else 3
        )
        appeal = (
            relevance
            + 0.7 * bool(re.search(r"\d", statement.text))
            + 0.6 * bool(relevance < 1 and _WITH_PEOPLE.search(statement.text))
        )
        asked_terms = {term.key for text in self._required for term in terms_in(text, self._dossier.skill_names)}
        asked_fields = {field for text in self._required for field in fields_named(text) if not field.is_broad}
        answers = [
            *(
                term
                for term in terms
                if term.is_known and term.key in asked_terms and not self._dossier.is_basic(term.key)
            ),
            *sorted(fields & asked_fields, key=lambda field: (field not in fields_named(statement.text), field.en)),
        ]
        return Pick(statement, relevance, appeal - 0.35 * min(age, 4), answers[0] if answers else None)
