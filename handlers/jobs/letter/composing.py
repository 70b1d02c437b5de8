"""The paragraphs of a letter. Every sentence about the applicant is made from statements, and carries them along."""

import re
from dataclasses import dataclass
from enum import IntEnum

from ...text.language import detect_language
from ..common.content import Education, Job, Project
from ..common.periods import as_day
from ..match.credentials import degree_level, is_under_way
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment
from ..vocabulary.fields import Field, fields_named
from ..vocabulary.languages import languages_in
from ..vocabulary.names import LICENCE, in_ordinary_case, without_gender_mark
from ..vocabulary.terms import Term, tools_in
from ..vocabulary.words import shared, stems
from .english import English
from .german import German
from .inputs import LetterInputs
from .phrasing import EntryContext
from .selection import Pick, Selection

Phrasing = English | German

_GERMAN_WORDS = re.compile(
    r"(?i)[äöüß]|\b(?:und|für|der|im|zu[mr])\b"
    r"|(?:ung|ik|schaft|leiter|wickler|kraft|kauf\w+|arbeiter|berater|erin|[a-z]ent)\b|pfleg|techniker|ingenieur"
)
_INTERNATIONAL_DEGREE = re.compile(
    r"(?:Bachelor|Master) of (?:Science|Arts|Engineering)|[BM]\.? ?(?:Sc|Eng|A|S)\b\.?|Ph\.?D\.?|MBA"
)
_UNQUOTABLE = re.compile(
    r"^(?:[a-zäöü]|(?:Außerdem|Zudem|Dabei|Dazu|Darüber|Auch|Also|This|That|It|In addition)\b)|\bebenfalls\b"
    r"|[;!?…\"„“”()]|\. |\.\."
)


class Priority(IntEnum):
    """When a letter is too long, its sentences go in this order."""

    EXTRA = 0
    SUPPORT = 1
    MAIN = 2
    OWN = 3
    FRAME = 4


@dataclass
class Sentence:
    text: str
    priority: Priority
    statements: tuple[Statement, ...] = ()
    """What backs it. Empty for a sentence that says nothing about the applicant's past or abilities."""
    closes: bool = False
    """It opens the template's last paragraph."""

    def __post_init__(self) -> None:
        self.text = re.sub(r"(?<!\.)\.\.$", ".", self.text)  # it may end with "Inc."


class Composer:
    def __init__(self, inputs: LetterInputs, evidence: Evidence, assessment: Assessment, phrasing: Phrasing) -> None:
        posting, self._options, self._language = inputs.posting, inputs.options, inputs.options.language
        # Tasks in another language cannot be quoted, and terms and fields match across languages anyway.
        if inputs.posting_language != self._language:
            posting = posting.model_copy(update={"responsibilities": []})
        self._posting, self._evidence, self._assessment, self._phrasing = posting, evidence, assessment, phrasing
        self._can_quote = evidence.language == self._language
        self._has_looked_back = False
        self._selection = Selection(posting, evidence, assessment)
        self._roles = {id(statement.entry): statement for statement in evidence.of_kind("role")}
        self._jobs = jobs = [job for job in evidence.profile.experience if id(job) in self._roles]
        self._latest = max(jobs, key=lambda job: (job.current, "" if job.current else job.end or ""), default=None)

    def short_opening(self) -> Sentence:
        return Sentence(self._phrasing.opening(None, None, None), Priority.FRAME)

    def paragraphs(self) -> list[list[Sentence]]:
        """Why this job; what the applicant did, job by job; what else they have; what they look forward to."""
        tasks = self._tasks()
        answered: list[Term | Field] = []
        career = self._career(answered)
        first = self._opening(tasks[0] if tasks else None, answered)
        first[1:1] = [self._own(text, "job.toml: sentences") for text in self._options.sentences]
        said = " ".join(s.text for paragraph in (first, *career) for s in paragraph if s.statements)
        language = self._language
        general = (text for text in self._options.general_sentences if detect_language(text, language) == language)
        abilities = [*self._abilities(said), *(self._own(text, "applicant.toml: sentences") for text in general)]
        if len(career) == 1 == len(career[0]):  # a lone sentence is no paragraph
            first += career.pop()
        return [each for each in (first, *career, abilities, self._conditions(), self._outlook(tasks)) if each]

    def _tasks(self) -> list[str]:
        """Those that can be put into a sentence, the most fitting first. A posting names its main tasks first."""
        cut = map(self._selection.without_foreign_tools, self._posting.responsibilities[:15])
        tasks = [task for task in cut if task and self._phrasing.task(task)]
        return sorted(tasks, key=lambda task: 0.25 * tasks.index(task) - min(self._selection.overlap(task), 1.2))

    def _opening(self, task: str | None, answered: list[Term | Field]) -> list[Sentence]:
        """With a task of this job and what the applicant brings to it, or with whichever of them there is."""
        phrasing, selection = self._phrasing, self._selection
        title, company = short_title(self._posting.title), self._posting.company
        practised = selection.practised(task or "")
        spoken_for = " ".join(each.spelling for each in answered if isinstance(each, Term))
        told = {*answered, *fields_named(spoken_for)}
        # A broad field says little, so it is named only where nothing else is.
        fresh = [pair for pair in practised if pair[0] not in told and not (pair[0].is_broad and answered and task)]
        if task:
            text = phrasing.opening(title, company, phrasing.task(task))
            return [Sentence(text, Priority.FRAME), *self._builds_on(fresh)]
        fields, backing = [each for each, _ in fresh[:2]], tuple(s for _, s in fresh[:2])
        named = [s for term, s in selection.skills(spoken_for) if selection.is_named(term) and not s.is_basic]
        skills = [s for s in named if self._can_quote or tools_in(s.text)][: 3 - len(fields)]
        if fields or skills:
            text = phrasing.opening_with(title, company, fields, [s.text for s in skills])
            return [Sentence(text, Priority.FRAME, (*backing, *skills))]
        if quote := self._quotable_task():
            return [Sentence(phrasing.opening_quote(title, company, quote), Priority.FRAME)]
        return [Sentence(phrasing.opening(title, company, None), Priority.FRAME)]

    def _builds_on(self, practised: list[tuple[Field, Statement]]) -> list[Sentence]:
        """The first of these fields, and a second if it was practised in the same place."""
        entry = practised[0][1].entry if practised else None
        if not isinstance(entry, Job | Project):
            return []
        fields, statements = zip(*[pair for pair in practised if pair[1].entry is entry][:2], strict=True)
        shown, role = self._named(entry)
        return [Sentence(self._phrasing.builds_on(list(fields), shown), Priority.SUPPORT, (*statements, *role))]

    def _quotable_task(self) -> str | None:
        """One that is short, stands by itself, and names no tool that the CV lacks."""
        listed = self._posting.responsibilities[:6]
        if len(listed) < 2:  # a lone one was picked from prose, and may be no task at all
            return None
        tasks = (task for task in listed if self._selection.without_foreign_tools(task) == task)
        whole = [task.rstrip(".") for task in tasks if 2 <= task.count(" ") <= 17 and not _UNQUOTABLE.search(task)]
        return max(whole, key=self._selection.overlap, default=None)

    def _career(self, answered: list[Term | Field]) -> list[list[Sentence]]:
        """A paragraph for each job or project that has something to show. `answered` collects the demands they meet."""
        groups = self._selection.highlights(self._latest, self._can_say) if self._can_quote else []
        paragraphs: list[list[Sentence]] = []
        if self._latest and not (groups and groups[0][0].statement.entry is self._latest):
            paragraphs += [positions] if (positions := self._positions(self._latest, not groups)) else []
        for group in groups:
            answer = next((pick for pick in group if pick.answers and _is_new(pick.answers, answered)), None)
            answer = answer if len(answered) < 2 else None
            answered += [answer.answers] if answer and answer.answers else []
            priority = Priority.SUPPORT if paragraphs else Priority.MAIN
            sentences = self._entry_sentences(group, answer, priority, len(answered) > 1)
            if paragraphs and not answer and _fit_together(paragraphs[-1], sentences):
                paragraphs[-1] += sentences
            else:
                paragraphs.append(sentences)
        return paragraphs

    def _entry_sentences(
        self, group: list[Pick], answer: Pick | None, priority: Priority, again: bool
    ) -> list[Sentence]:
        phrasing, entry, latest = self._phrasing, group[0].statement.entry, self._latest
        assert isinstance(entry, Job | Project)
        shown, role = self._named(entry)
        if answer and answer.answers:
            lead = phrasing.answer(answer.answers, shown, again)
        else:
            lead = phrasing.position(shown) if entry is latest and isinstance(shown, Job) else None
        sentences = [Sentence(lead, priority, (*role, *([answer.statement] if answer else [])))] if lead else []
        is_earlier = isinstance(entry, Job) and latest and entry.end and entry.end <= (latest.start or "")
        context = EntryContext(shown, bool(lead), bool(is_earlier) and not self._has_looked_back, bool(answer))
        self._has_looked_back |= entry is not latest
        by_text = {pick.statement.text: pick.statement for pick in sorted(group, key=lambda pick: pick is not answer)}
        for index, (text, held) in enumerate(phrasing.highlights(context, list(by_text))):
            backing = (*(by_text[each] for each in held), *(() if index else role))
            sentences.append(Sentence(text, Priority(priority - bool(index)), backing))
        if stack := [s for s in self._evidence.of_kind("stack") if s.entry is entry][:4]:
            sentences.append(Sentence(phrasing.stack([s.text for s in stack]), Priority.EXTRA, tuple(stack)))
        return sentences

    def _outlook(self, tasks: list[str]) -> list[Sentence]:
        """One more task, unless it would repeat the opening."""
        for task in tasks[1:]:
            is_new = 2 * len(shared(stems(task), tasks[0])) < len(stems(task))
            if is_new and (text := self._phrasing.outlook(task, self._selection.overlap(task) >= 1)):
                return [Sentence(text, Priority.EXTRA, closes=True)]
        return []

    def _conditions(self) -> list[Sentence]:
        start, salary, phrasing = self._options.start_date, self._options.salary, self._phrasing
        said = [self._own(start, "applicant.toml: start_date", phrasing.start(as_day(start) or start))] if start else []
        return said + ([self._own(salary, "applicant.toml: salary", phrasing.salary(salary))] if salary else [])

    def _own(self, text: str, label: str, sentence: str = "") -> Sentence:
        """For what only the applicant can say."""
        return Sentence(sentence or text, Priority.OWN, (Statement("own", text, label, self._evidence.locate(text)),))

    def _abilities(self, said: str) -> list[Sentence]:
        phrasing, evidence = self._phrasing, self._evidence
        sentences: list[Sentence] = []

        def say(text: str | None, priority: Priority, statements: list[Statement]) -> None:
            sentences.extend([Sentence(text, priority, tuple(statements))] if text else [])

        skills = self._selection.skills(said)
        if not skills and not said and not self._posting.requirements:
            skills = [(evidence.terms_of(s)[0], s) for s in evidence.of_kind("skill") if not languages_in(s.text)][:3]
        skills = [(term, s) for term, s in skills if self._can_quote or tools_in(s.text)]
        if firm := [(term, s) for term, s in skills if not evidence.is_basic(term.key)]:
            are_named = all(self._selection.is_named(term) for term, _ in firm)
            say(phrasing.skills([s.text for _, s in firm], are_named, not said), Priority.MAIN, [s for _, s in firm])
        if basic := [s for term, s in skills if evidence.is_basic(term.key)]:
            say(phrasing.basics([s.text for s in basic]), Priority.EXTRA, basic)
        papers = self._selection.certificates()
        short = (s for s in papers if not LICENCE.search(s.text) and len(s.text) < 70)
        if named := [s for s in short if self._needs_no_translation(s.text)][:2]:
            say(phrasing.certificates([_without_date(s.text) for s in named]), Priority.SUPPORT, named)
        is_cited = self._assessment.citations
        for best in sorted(evidence.of_kind("degree"), key=lambda s: (not is_cited(s), -degree_level(s.text)))[:1]:
            if isinstance(school := best.entry, Education) and (school := self._degree_as_written(school)):
                priority = Priority.MAIN if is_cited(best) else Priority.EXTRA
                say(phrasing.degree(school, is_under_way(school)), priority, [best])
        asked = {spoken.name for text in self._posting.requirements for spoken in languages_in(text)}
        held = [(spoken, s) for s in evidence.of_kind("language") for spoken in languages_in(s.text)]
        held = [(spoken, s) for spoken, s in held if spoken.name in asked and (spoken.level or 0) >= 4]
        say(phrasing.languages([spoken for spoken, _ in held]), Priority.SUPPORT, [s for _, s in held])
        for statement in [s for s in papers if LICENCE.search(s.text)][:1]:
            say(phrasing.licence(statement.text), Priority.SUPPORT, [statement])
        return sentences

    def _positions(self, latest: Job, with_earlier: bool) -> list[Sentence]:
        """Where no highlight can be quoted, positions say at least where the applicant has been."""
        jobs = (job for job in self._jobs if job is not latest)
        earlier = next((job for job in jobs if with_earlier and job.end and job.end <= (latest.start or "")), None)
        return [
            Sentence(text, priority, (self._roles[id(job)],))
            for job, priority in ((latest, Priority.MAIN), (earlier, Priority.SUPPORT))
            if job and (text := self._phrasing.position(self._job_as_written(job), job is earlier))
        ]

    def _can_say(self, statement: Statement) -> bool:
        entry, text = statement.entry, statement.text
        return isinstance(entry, Job | Project) and "..." not in text and self._phrasing.can_say(text, entry)

    def _needs_no_translation(self, name: str) -> bool:
        """English titles are at home in German, but not the other way round."""
        return self._can_quote or self._language == "de" or not _GERMAN_WORDS.search(name)

    def _named(self, entry: Job | Project) -> tuple[Job | Project, tuple[Statement, ...]]:
        """As the letter names it, and what backs that."""
        role = (self._roles[id(entry)],) if id(entry) in self._roles else ()
        return self._job_as_written(entry) if isinstance(entry, Job) else entry, role

    def _job_as_written(self, job: Job) -> Job:
        role = without_gender_mark(job.role) if job.role and self._needs_no_translation(job.role) else None
        is_shouted = job.company and re.search(r"[A-ZÄÖÜ]{5} [A-ZÄÖÜ]{5}", job.company)  # one word may be a brand
        company = in_ordinary_case(job.company) if job.company and is_shouted else job.company
        return job.model_copy(update={"role": role and in_ordinary_case(role), "company": company})

    def _degree_as_written(self, school: Education) -> Education | None:
        if self._can_quote:
            return school
        bare = _INTERNATIONAL_DEGREE.match(school.degree or "")
        return school.model_copy(update={"degree": bare[0]}) if bare else None


def _fit_together(above: list[Sentence], below: list[Sentence]) -> bool:
    return min(len(above), len(below)) == 1 and sum(len(sentence.text) for sentence in (*above, *below)) < 480


def _is_new(demand: Term | Field, answered: list[Term | Field]) -> bool:
    return all(demand[0] != other[0] for other in answered)  # one term may stand at several places


def bare_title(title: str) -> str:
    """As one person applies for it."""
    return without_gender_mark(title).replace("Hilfskräfte", "Hilfskraft")


def short_title(title: str | None) -> str | None:
    """For the running text. The subject line has all of it."""
    if not title:
        return None
    short = bare_title(title)
    short = short.partition(" als ")[0]
    if short.count(" ") > 2:
        short = re.split(r" [–—|-] |, (?=\w+, )" + "|,? im Bereich " * (short.count(" ") > 4), short)[0]
    if short.count(" / ") > 1 or (" / " in short and short.count(" ") > 5):  # only the applicant can choose among them
        return None
    return re.sub(r" \((?=[^()]*\d)[^()]*\)$| 20\d\d$", "", short) or None


def _without_date(name: str) -> str:
    date = r"^[\d/. –-]+[|:]? ?|[ ,|(–-]+(?:\d\d/)?(?:19|20)\d\d\)?$| \((?:current|[Nn]o\.? [\w-]+)\)$"
    return re.split(r" [|–—] |(?<=\)), ", re.sub(date, "", name))[0]
