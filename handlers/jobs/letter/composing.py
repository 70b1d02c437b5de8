"""The paragraphs of a letter. Every sentence about the applicant is made from statements, and carries them along."""

from ...text.language import detect_language
from ..common.content import Job, Project
from ..common.periods import as_day
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment
from ..vocabulary.names import without_legal_form
from . import posting_quotes
from .credentials import Credentials
from .gap import gap_text
from .inputs import LetterInputs
from .naming import in_applicants_gender, is_job, job_as_written, looks_german, short_title
from .phrasing import FIRST_PERSON, Asked, Clause, is_current
from .red_flags import is_poor_fit
from .relevance import Need, Relevance
from .selection import Point, Selection
from .sentence import Phrasing, Priority, Sentence

SHORT_PARAGRAPH = 330
"""In characters. Two that are no longer than this together become one."""


class Composer:
    def __init__(
        self, inputs: LetterInputs, evidence: Evidence, assessment: Assessment, relevance: Relevance, phrasing: Phrasing
    ) -> None:
        self._inputs, self._posting, self._options = inputs, inputs.posting, inputs.options
        self._evidence, self._assessment, self._relevance, self._phrasing = evidence, assessment, relevance, phrasing
        self._can_quote = evidence.language == inputs.options.language
        self._is_poor_fit = is_poor_fit(assessment)
        self._roles = {id(statement.entry): statement for statement in evidence.of_kind("role") if is_job(statement)}
        self._jobs = jobs = [job for job in evidence.profile.experience if id(job) in self._roles]
        self._latest = max(jobs, key=lambda job: (job.current, "" if job.current else job.end or ""), default=None)

    def short_opening(self) -> Sentence:
        return Sentence(self._phrasing.wish(None, None), Priority.FRAME)

    def paragraphs(self) -> list[list[Sentence]]:
        """Who applies for what, and why; the posting's main needs, each with its evidence; what else they hold."""
        options, language = self._options, self._options.language
        opening = self._opening()
        career = self._career(opening)
        told = [sentence for paragraph in (opening, *career) for sentence in paragraph]
        held = Credentials(self._evidence, self._assessment, self._phrasing, language).sentences(told)
        general = (text for text in options.general_sentences if detect_language(text, language) == language)
        held += [self._own(text, "applicant.toml: sentences") for text in general]
        why = [self._own(text, "job.toml: sentences") for text in options.sentences]
        opening += why or [Sentence(gap_text(language), Priority.OWN)]
        closing = [Sentence(self._phrasing.reservation(), Priority.SUPPORT, closes=True)] if self._is_poor_fit else []
        return [each for each in (opening, *_merged(career, held), self._conditions(), closing) if each]

    def _opening(self) -> list[Sentence]:
        summary = self._evidence.of_kind("summary")[:2] if self._can_quote else []
        roles = [job.role for job in self._evidence.profile.experience]
        described = (
            (s, self._phrasing.self_description(s.text)) for s in summary if not s.limit and s.text not in roles
        )
        sentences = [Sentence(text, Priority.SUPPORT, (s,)) for s, text in described if text][:1]
        position = self._position(self._latest, Priority.MAIN)
        title, company = short_title(self._posting.title, self._posting.location), self._posting.company
        title = title and in_applicants_gender(title, (self._latest and self._latest.role) or "")
        builds_on = bool(position) and not self._is_poor_fit and self._options.max_words >= 120
        return [*sentences, *position, Sentence(self._phrasing.wish(title, company, builds_on), Priority.FRAME)]

    def _position(self, job: Job | None, priority: Priority) -> list[Sentence]:
        text = job and self._phrasing.position(self._as_written(job), job is not self._latest)
        return [Sentence(text, priority, (self._roles[id(job)],))] if text else []

    def _career(self, opening: list[Sentence]) -> list[list[Sentence]]:
        told = {statement for sentence in opening for statement in sentence.statements}
        lines = (line for line in self._relevance.lines if line not in told and self._can_quote)
        clauses = {line: clause for line in lines if (clause := self._clause(line))}
        said = {line: clause.text for line, clause in clauses.items()}
        selection = Selection(
            self._evidence, self._relevance, said, lambda need: bool(self._asked(need)), self._is_poor_fit
        )
        if not (points := selection.points()):
            # Where no line can be told, an earlier position says at least where the applicant has been.
            start = self._latest and self._latest.start
            earlier = next((job for job in self._jobs if start and job.end and job.end <= start), None)
            opening[-1:-1] = self._position(earlier if earlier is not self._latest else None, Priority.SUPPORT)
        paragraphs: list[list[Sentence]] = []
        for number, point in enumerate(points):
            is_same_place = number > 0 and points[number - 1].lines[0].entry is point.lines[0].entry
            is_first_need = not any(earlier.need for earlier in points[:number])
            paragraphs.append(self._point(point, clauses, is_same_place, is_first_need))
        return paragraphs

    def _point(
        self, point: Point, clauses: dict[Statement, Clause], is_same_place: bool, is_first_need: bool
    ) -> list[Sentence]:
        phrasing, entry = self._phrasing, point.lines[0].entry
        sentences: list[Sentence] = []
        if point.need and (asked := self._asked(point.need)):
            quote = posting_quotes.locate(point.need.text, self._posting)
            sentences.append(Sentence(phrasing.lead(asked, is_first_need), Priority.MAIN, asked=quote))
        place, role = "", ()
        if isinstance(entry, Job | Project) and not (is_same_place and (is_current(entry) or not sentences)):
            shown = self._as_written(entry) if isinstance(entry, Job) else entry
            place = phrasing.place(shown, entry is self._latest or is_same_place)
            role = (self._roles[id(entry)],) if id(entry) in self._roles else ()
        for number, (clause, lines) in enumerate(self._paired(point, clauses)):
            follows = number > 0 or (is_same_place and not sentences and entry is not None)
            text = phrasing.tell(clause, place, is_current(entry), follows)
            is_main = not number and (point.need or not is_same_place)
            sentences.append(Sentence(text, Priority.MAIN if is_main else Priority.SUPPORT, (*lines, *role)))
            if clause.kind != "sentence":
                place, role = "", ()
        return sentences

    def _paired(self, point: Point, clauses: dict[Statement, Clause]) -> list[tuple[Clause, list[Statement]]]:
        """Two duties share a sentence, so that a paragraph is not one "my work includes" after another."""
        told: list[tuple[Clause, list[Statement]]] = []
        for line in point.lines:
            clause = clauses[line]
            duties = (n for n, (each, lines) in enumerate(told) if each.kind == clause.kind == "duty" and not lines[1:])
            if (n := next(duties, None)) is not None and (both := self._phrasing.both(told[n][0], clause)):
                told[n] = both, [*told[n][1], line]
            else:
                told.append((clause, [line]))
        return told

    def _clause(self, line: Statement) -> Clause | None:
        entry = line.entry
        if (
            line.limit
            or (isinstance(entry, Job) and id(entry) not in self._roles)
            or (line.kind == "own" and not line.answers)
        ):
            return None
        jobs = (job for job in (self._latest, entry) if isinstance(job, Job))
        if any(job.company and without_legal_form(job.company) in line.text for job in jobs) and FIRST_PERSON.search(
            line.text
        ):
            return None  # in prose, such a sentence only introduces the job
        if isinstance(entry, Job | Project):
            clause = self._phrasing.clause(line.text, is_current(entry), entry.highlights)
            # Among whole sentences, a line without "I" has another subject. A project's name is no duty either.
            is_prose = 2 * sum(bool(FIRST_PERSON.search(text)) for text in entry.highlights) > len(entry.highlights)
            is_no_duty = is_prose or line.text == getattr(entry, "name", None)
            return None if clause and clause.kind == "duty" and is_no_duty else clause
        # Outside a job, nothing but the line itself says whether it is past or present.
        now, then = (self._phrasing.clause(line.text, tense, ()) for tense in (True, False))
        is_timed = now and then and now.verb == then.verb and then.text in (now.text, now.text.removeprefix("have "))
        is_told = FIRST_PERSON.search(line.text) or line.kind != "summary"
        return then if then and is_timed and is_told and then.kind != "duty" else None

    def _asked(self, need: Need) -> Asked | None:
        """None if it names a tool that the CV lacks. Even as the employer's wish, that would mislead a reader."""
        if self._inputs.posting_language != self._options.language or not posting_quotes.locate(
            need.text, self._posting
        ):
            return None
        phrasing, evidence = self._phrasing, self._evidence
        asked = (
            phrasing.requirement(need.text) if need.match else phrasing.task(need.text, self._posting.responsibilities)
        )
        for term in evidence.terms_in(asked.text) if asked else ():
            if not any(not statement.limit for _, statement in evidence.naming(term.key)):
                return None
        return asked

    def _conditions(self) -> list[Sentence]:
        start, salary, phrasing = self._options.start_date, self._options.salary, self._phrasing
        said = [self._own(start, "applicant.toml: start_date", phrasing.start(as_day(start) or start))] if start else []
        return said + ([self._own(salary, "applicant.toml: salary", phrasing.salary(salary))] if salary else [])

    def _own(self, text: str, label: str, sentence: str = "") -> Sentence:
        """For what only the applicant can say."""
        return Sentence(sentence or text, Priority.OWN, (Statement("own", text, label, self._evidence.locate(text)),))

    def _as_written(self, job: Job) -> Job:
        """English titles are at home in German, but not the other way round."""
        is_legible = self._can_quote or self._options.language == "de" or not looks_german(job.role or "")
        return job_as_written(job, is_legible)


def _merged(paragraphs: list[list[Sentence]], last: list[Sentence]) -> list[list[Sentence]]:
    """`last` is on another subject, so it joins the paragraph before only if it is a lone sentence."""
    merged: list[list[Sentence]] = []
    for paragraph in filter(None, (*paragraphs, last)):
        length = sum(len(sentence.text) for sentence in (*merged[-1], *paragraph)) if merged else 0
        most = SHORT_PARAGRAPH * (1.25 if len(paragraph) == 1 else paragraph is not last)
        if merged and length <= most:
            merged[-1] += paragraph
        else:
            merged.append(paragraph)
    return merged
