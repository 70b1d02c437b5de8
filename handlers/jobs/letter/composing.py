"""The paragraphs of a letter. Every sentence about the applicant is made from statements, and carries them along."""

import datetime
import re
from dataclasses import dataclass, field
from enum import IntEnum

from ...reading.dates import find_dates
from ..content import Education, Job, Posting, Project
from ..credentials import degree_level, is_under_way
from ..cv.outline import LICENCE
from ..evidence import Dossier, Statement
from ..matching import Assessment
from ..names import without_gender_mark
from ..spoken import languages_in
from ..terms import terms_in
from .selection import RELEVANT, Pick, Selection
from .voice import Setting, Voice

_GERMAN_WORDS = re.compile(
    r"(?i)[äöüß]|\b(?:und|für|der|im|zu[mr])\b|(?:ung|ik|schaft|leiter|wickler|kraft|kauf\w+|arbeiter|berater|erin|[a-z]ent)\b|pfleg|techniker|ingenieur"
)


class Need(IntEnum):
    """When a letter is too long, its sentences go in this order."""

    EXTRA = 0
    SUPPORT = 1
    MAIN = 2
    OWN = 3
    FRAME = 4


@dataclass
class Sentence:
    text: str
    need: Need
    statements: tuple[Statement, ...] = ()
    """What backs it. Empty for a sentence that says nothing about the applicant's past or abilities."""

    def __post_init__(self) -> None:
        self.text = re.sub(r"(?<!\.)\.\.$", ".", self.text)  # it may end with "Inc."


@dataclass(frozen=True)
class Wishes:
    """What only the applicant can say, each with the statement that records it."""

    opening: list[Statement] = field(default_factory=list)
    general: list[Statement] = field(default_factory=list)
    start: Statement | None = None
    salary: Statement | None = None


class Composer:
    def __init__(self, posting: Posting, dossier: Dossier, assessment: Assessment, voice: Voice, language: str) -> None:
        self._posting, self._dossier, self._assessment, self._voice = posting, dossier, assessment, voice
        self._language, self._can_quote = language, dossier.language == language
        self._selection = Selection(posting, dossier, assessment)
        self._roles = {id(statement.entry): statement for statement in dossier.of_sort("role")}
        jobs = [job for job in dossier.profile.experience if id(job) in self._roles]
        self._latest = max(jobs, key=lambda job: (job.current, "" if job.current else job.end or ""), default=None)

    def short_opening(self) -> Sentence:
        return Sentence(self._voice.opening(None, None, None), Need.FRAME)

    def paragraphs(self, wishes: Wishes) -> list[list[Sentence]]:
        voice, selection = self._voice, self._selection
        tasks = [
            task for task in map(selection.sayable, self._posting.responsibilities[:15]) if task and voice.task(task)
        ]
        # A posting names its main tasks first.
        tasks = sorted(tasks, key=lambda task: 0.25 * tasks.index(task) - min(selection.kinship(task), 1.2))
        opening = self._opening(tasks[0] if tasks else None)
        first = [opening, *(Sentence(s.text, Need.OWN, (s,)) for s in wishes.opening)]
        if self._latest and (position := voice.position(self._portable(self._latest))):
            first.append(Sentence(position, Need.MAIN, (self._roles[id(self._latest)],)))
        deeds = self._deeds() if self._can_quote else []
        first += [] if deeds else self._earlier_job()
        said = [sentence for paragraph in ([opening], *deeds) for sentence in paragraph if sentence.statements]
        abilities = self._abilities(" ".join(sentence.text for sentence in said))
        own = [Sentence(s.text, Need.OWN, (s,)) for s in wishes.general]
        if len(tasks) > 1 and (outlook := voice.outlook(tasks[1], selection.kinship(tasks[1]) >= 1)):
            own.append(Sentence(outlook, Need.EXTRA))
        terms = []
        if wishes.start:
            terms.append(
                Sentence(voice.start(as_day(wishes.start.text) or wishes.start.text), Need.OWN, (wishes.start,))
            )
        if wishes.salary:
            terms.append(Sentence(voice.salary(wishes.salary.text), Need.OWN, (wishes.salary,)))
        return [paragraph for paragraph in (first, *deeds, [*abilities, *own], terms) if paragraph]

    def _opening(self, task: str | None) -> Sentence:
        """With a task of this job or, failing that, with what the applicant brings to it."""
        voice, title, company = self._voice, short_title(self._posting.title), self._posting.company
        skills = [
            s
            for term, s in self._selection.skills("")
            if term.is_known and self._selection.is_named(term) and not s.is_basic
        ]
        if not task and (skills := [s for s in skills if terms_in(s.text)][:3]):
            return Sentence(voice.opening_with(title, company, [s.text for s in skills]), Need.FRAME, tuple(skills))
        return Sentence(voice.opening(title, company, voice.task(task) if task else None), Need.FRAME)

    def _deeds(self) -> list[list[Sentence]]:
        picks = [pick for pick in self._selection.picks if self._can_say(pick.statement)]
        relevant = [pick for pick in picks if pick.relevance >= RELEVANT]
        groups: dict[int, list[Pick]] = {}
        for pick in relevant[:6]:
            if id(pick.statement.entry) in groups or len(groups) < 3:
                groups.setdefault(id(pick.statement.entry), []).append(pick)
        # The present job always has a word, and a thin letter is filled from the jobs that it names already.
        wanted = 5 if relevant else 4 if (self._assessment.fit or 0) >= 0.2 else 2
        for pick in sorted(picks, key=lambda pick: pick.statement.entry is not self._latest):
            key, count = id(pick.statement.entry), sum(map(len, groups.values()))
            is_due = (
                count < wanted
                and len(groups.get(key, ())) < 2 + (pick.statement.entry is self._latest)
                and (key in groups or len(groups) < 2)
            )
            if (is_due or (pick.statement.entry is self._latest and key not in groups)) and pick not in groups.get(
                key, ()
            ):
                groups.setdefault(key, []).append(pick)
        order = [
            id(entry) for entry in (self._latest, *self._dossier.profile.experience, *self._dossier.profile.projects)
        ]
        paragraphs: list[list[Sentence]] = []
        answered: list[object] = []
        above: Job | Project | None = self._latest
        for key in sorted(groups, key=order.index)[:3]:
            group = groups[key][:3]
            entry = group[0].statement.entry
            assert isinstance(entry, Job | Project)
            answer = (
                next((p for p in group if p.answers and p.answers[0] not in answered), None)
                if len(answered) < 2
                else None
            )
            group.sort(key=lambda pick: pick is not answer)
            is_earlier = (
                isinstance(entry, Job)
                and isinstance(above, Job)
                and bool(entry.end and above.start and entry.end <= above.start)
            )
            setting = Setting(
                entry,
                entry is self._latest,
                is_earlier and not answer and len(paragraphs) == 1 and above is self._latest,
                bool(answer),
            )
            need = Need.SUPPORT if paragraphs else Need.MAIN
            by_text = {pick.statement.text: pick.statement for pick in group}
            role = (self._roles[key],) if key in self._roles else ()
            sentences = [
                Sentence(text, Need(max(need - bool(n), 0)), (*(by_text[each] for each in held), *role[: not n]))
                for n, (text, held) in enumerate(self._voice.deeds(setting, list(by_text)))
            ]
            if answer and answer.answers:
                sentences.insert(
                    0, Sentence(self._voice.asked(answer.answers, bool(answered)), Need(need - 1), (answer.statement,))
                )
                answered.append(answer.answers[0])
            if stack := [s for s in self._dossier.of_sort("stack") if s.entry is entry][:4]:
                sentences.append(Sentence(self._voice.stack([s.text for s in stack]), Need.EXTRA, tuple(stack)))
            if paragraphs and not answer and len(sentences) + len(paragraphs[-1]) <= 2 + (len(paragraphs) > 1):
                paragraphs[-1] += sentences
            else:
                paragraphs.append(sentences)
            above = entry
        return paragraphs

    def _abilities(self, said: str) -> list[Sentence]:
        voice, dossier = self._voice, self._dossier
        sentences: list[Sentence] = []

        def say(text: str | None, need: Need, statements: list[Statement]) -> None:
            sentences.extend([Sentence(text, need, tuple(statements))] if text else [])

        skills = self._selection.skills(said)
        if not skills and not said and not self._posting.requirements:
            skills = [(dossier.terms_of(s)[0], s) for s in dossier.of_sort("skill") if not languages_in(s.text)][:3]
        skills = [(term, s) for term, s in skills if self._can_quote or any(t.is_known for t in terms_in(s.text))]
        if firm := [(term, s) for term, s in skills if not dossier.is_basic(term.key)]:
            are_named = all(self._selection.is_named(term) for term, _ in firm)
            say(voice.skills([s.text for _, s in firm], are_named, not said), Need.MAIN, [s for _, s in firm])
        if basic := [s for term, s in skills if dossier.is_basic(term.key)]:
            say(voice.basics([s.text for s in basic]), Need.EXTRA, basic)
        papers = self._selection.certificates()
        if named := [
            s for s in papers if not LICENCE.search(s.text) and len(s.text) < 70 and self._needs_no_translation(s.text)
        ][:2]:
            say(voice.certificates([_without_date(s.text) for s in named]), Need.SUPPORT, named)
        cited = [s for match in self._assessment.having("met", "partly met") for s in match.statements]
        degrees = sorted(dossier.of_sort("degree"), key=lambda s: (s not in cited, -degree_level(s.text)))
        for statement in degrees[:1]:
            if isinstance(school := statement.entry, Education) and (school := self._portable_degree(school)):
                say(
                    voice.degree(school, is_under_way(school)),
                    Need.MAIN if statement in cited else Need.EXTRA,
                    [statement],
                )
        asked = {spoken.name for text in self._posting.requirements for spoken in languages_in(text)}
        held = [
            (spoken, s) for s in dossier.of_sort("language") for spoken in languages_in(s.text) if spoken.name in asked
        ]
        held = [(spoken, s) for spoken, s in held if (spoken.level or 0) >= 4]
        say(voice.languages([spoken for spoken, _ in held]), Need.SUPPORT, list(dict.fromkeys(s for _, s in held)))
        for statement in [s for s in papers if LICENCE.search(s.text)][:1]:
            say(voice.licence(statement.text), Need.SUPPORT, [statement])
        return sentences

    def _earlier_job(self) -> list[Sentence]:
        """Where no deed can be quoted, one more position says at least where the applicant has been."""
        latest = self._latest
        for job in self._dossier.profile.experience:
            is_earlier = latest and job is not latest and job.end and latest.start and job.end <= latest.start
            if is_earlier and id(job) in self._roles and (text := self._voice.position(self._portable(job))):
                text = re.sub(r"^Most recently", "Before that", re.sub(r"^Zuletzt", "Zuvor", text))
                return [Sentence(text, Need.SUPPORT, (self._roles[id(job)],))]
        return []

    def _can_say(self, statement: Statement) -> bool:
        entry = statement.entry
        return (
            isinstance(entry, Job | Project)
            and "..." not in statement.text
            and self._voice.can_say(statement.text, entry)
        )

    def _needs_no_translation(self, name: str) -> bool:
        """English titles are at home in German, but not the other way round."""
        return self._can_quote or self._language == "de" or not _GERMAN_WORDS.search(name)

    def _portable(self, job: Job) -> Job:
        role = without_gender_mark(job.role) if job.role and self._needs_no_translation(job.role) else None
        return job.model_copy(update={"role": role})

    def _portable_degree(self, school: Education) -> Education | None:
        if self._can_quote:
            return school
        bare = re.match(
            r"(?:Bachelor|Master) of (?:Science|Arts|Engineering)|[BM]\.? ?(?:Sc|Eng|A|S)\b\.?|Ph\.?D\.?|MBA",
            school.degree or "",
        )
        return school.model_copy(update={"degree": bare[0]}) if bare else None


def short_title(title: str | None) -> str | None:
    """For the running text. The subject line has all of it."""
    if not title:
        return None
    title = without_gender_mark(title)
    if title.count(" ") > 3:
        title = re.split(r",? im Bereich | als | [–—|-] |, (?=\w+, )", title)[0]
    return re.sub(r" \((?=[^()]*\d)[^()]*\)$", "", title).replace("Hilfskräfte", "Hilfskraft") or None


def as_day(text: str) -> datetime.date | None:
    """If the text is one whole date."""
    found = next(find_dates(text), None)
    is_whole = found and found.has_day and (found.start, found.end) == (0, len(text))
    return datetime.date.fromisoformat(found.iso) if found and found.iso and is_whole else None


def _without_date(name: str) -> str:
    return re.sub(r"^[\d/. –-]+\|? ?|[ ,|(–-]+(?:\d\d/)?(?:19|20)\d\d\)?$", "", name)
