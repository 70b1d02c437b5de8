"""The sentences of one English letter."""

import datetime
import re
from collections.abc import Sequence

from ....text.dates import MONTHS
from ...common.content import Education, Job, Project
from ...vocabulary.languages import NATIVE, Spoken, languages_in, stated_level
from ...vocabulary.words import joined, listed
from ..phrasing import MAX_PAIR_CHARACTERS, Asked, Clause, Frames, capital, employer_of, month_in_words, project_name
from . import clauses, needs, nouns, words
from .nouns import Names

_CURRENT_ROLE = "in my current role"
_LEADS = {
    "thing": (
        "You <ask for> {}.",
        "Your posting <also> <mentions> {}.",
        "Another <point> on your list is {}.",
        "You <name> {}.",
    ),
    "person": (
        "You are <looking for> someone who {}.",
        "You <also> <want> someone who {}.",
        "You <need> someone who {}.",
    ),
    "action": ("You <need> someone to {}.", "You <also> <want> someone to {}.", "Another <part of> the job is to {}."),
    "activity": ("The role <involves> {}.", "The post <also> <covers> {}.", "Another <part of> the job is {}."),
}
_HELD = re.compile(
    r"(?i)\b(?:licen[cs]e|certificate|certification|card|diploma|registration|ticket|check|qualification|permit"
    r"|clearance|passport|badge|degree|endorsement|award)\b(?!s)"
)
_STATUS = re.compile(
    r"(?i)(?:registered|certified|licensed) (?:with|in|by|as)\b|.* (?:registered|certified|trained)\b(?! \w)"
)
_COURSE = re.compile(r"(?i)\b(?:(training)|course|refresher|workshop|apprenticeship|bootcamp|program(?:me)?)\b")
_ABBREVIATED_DEGREE = re.compile(r"^((?:[ABM]\.?(?:Sc|S|A|Eng|[AB]\.?[AS])\.?|Ph\.?D\.?)(?: \(Hons\))?) (?=[A-Z][a-z])")


class English:
    def __init__(self, tone: str, american: bool, names: Names) -> None:
        self._tone, self._american, self._names, self._frames = tone, american, names, Frames()

    def clause(self, line: str, is_current: bool, siblings: Sequence[str]) -> Clause | None:
        return clauses.clause(line, is_current, siblings, self._names)

    def requirement(self, line: str) -> Asked | None:
        return needs.requirement(line, self._names)

    def task(self, line: str, siblings: Sequence[str]) -> Asked | None:
        return needs.task(line, siblings, self._names)

    def self_description(self, line: str) -> str | None:
        return clauses.self_description(line, self._names)

    def position(self, job: Job, is_earlier: bool = False) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            return f"{'Before that, I' if is_earlier else 'Most recently I' if job.end else 'I have'} worked {post}."
        if not job.start:
            return f"I currently work {post}."
        is_honorary = job.role and re.search(r"(?i)member|volunteer|founder", job.role)
        been = f"been {re.sub('a [Mm]ember at', 'a member of', post.removeprefix('as '))}"
        return f"Since {month_in_words(job.start, 'english')} I have {been if is_honorary else f'worked {post}'}."

    def wish(self, title: str | None, company: str | None, builds_on: bool = False) -> str:
        """`builds_on` where it follows a position that bears on this one."""
        word = "position" if self._tone == "formal" else "role"
        is_long = title and (title.count(" ") > 4 or re.search(",| for | of ", title))
        post = f"the {word} of {title}" if is_long else f"the {title} {word}" if title else f"this {word}"
        post += f" at {nouns.the(company)}" if company else ""
        if builds_on:
            return f"{'I’d' if self._tone == 'modern' else 'I would'} now like to bring that experience to {post}."
        return f"I would like to be considered for {post}."

    def lead(self, asked: Asked, is_first: bool) -> str:
        """Names a need of the posting."""
        frames = _LEADS[asked.kind]
        return self._frames.fresh(*frames[: 1 if is_first else None]).format(asked.text)

    def place(self, entry: Job | Project, is_named: bool) -> str:
        """Opens a sentence. `is_named` where the letter has said what this job is."""
        if isinstance(entry, Project):
            return f"in the {name} project" if (name := project_name(entry)) else "in one of my projects"
        if is_named and entry.current:
            return _CURRENT_ROLE
        if is_named and (employer := employer_of(entry)):
            return f"at {nouns.the(employer)}"
        return _post(entry) or ("in another role" if entry.current else "in an earlier role")

    def tell(self, clause: Clause, place: str, is_current: bool, follows: bool) -> str:
        """`follows` where the sentence before tells of the same job."""
        fresh = self._frames.fresh
        if clause.kind == "sentence":
            return f"{clause.text}."
        if clause.kind == "deed":
            frame = fresh("I <also> {}", "<in addition>, I {}", "<beyond that>, I {}", "I {}") if follows else "I {}"
            text = re.sub(r"^I also (am|was|have) ", r"I \1 also ", frame.format(clause.text))
            return capital(f"{place}, {text}." if place else f"{text}.")
        s, d = ("s", "") if is_current else ("d", "d")
        has_including = "including" in clause.text
        if place == _CURRENT_ROLE:
            return f"My current role {fresh('<involves>' if has_including else '<includes>')} {clause.text}."
        frames = [f"work{{}} <include{s}>", f"job{{}} <involve{s}>", f"<duties>{{}} include{d}", "work{} <covers>"]
        frames = frames[: None if is_current else -1]
        frame = fresh(*(each for each in frames if not (has_including and "include" in each)))
        return f"My {frame.format(f' {place}' if place else fresh(' <also>', '') if follows else '')} {clause.text}."

    def both(self, duty: Clause, other: Clause) -> Clause | None:
        text = f"{duty.text}{',' * (',' in duty.text or ' and ' in duty.text)} as well as {other.text}"
        return Clause("duty", text) if len(text) <= MAX_PAIR_CHARACTERS and text.count("as well as") == 1 else None

    def skills(self, names: list[str]) -> str:
        """A list has capitals where a sentence has none."""
        plain = [name.lower() if self._is_common(name) else name for name in names]
        return f"My skills {self._frames.fresh('<also> ', '')}include {listed(plain, 'and')}."

    def _is_common(self, skill: str) -> bool:
        parts = skill.split()
        is_plain = all(each[1:].islower() and words.lemmas(each) and each not in self._names for each in parts)
        return is_plain or (len(parts) == 1 and bool(re.fullmatch(r"[A-Z][a-z]+(?:ing|tion|ment|ure)", skill)))

    def qualifications(self, schools: list[Education], papers: list[str]) -> list[tuple[str, list[int]]]:
        """Sentences, each with the places of what it names, counted through the schools and then the papers."""
        groups: dict[str, dict[int, str]] = {}
        # A school that gave both is named once.
        if len(schools) == 2 and schools[0].institution == schools[1].institution:
            is_alike = _degree(schools[0])[0] == _degree(schools[1])[0]
            schools = [schools[0].model_copy(update={"institution": None}), schools[1]] if is_alike else schools
        for place, (frame, name) in enumerate([*map(_degree, schools), *map(self._paper, papers)]):
            groups.setdefault(frame, {})[place] = name
        sentences: list[tuple[str, list[int]]] = []
        for frame, named in groups.items():
            things, (former, places) = _listed(list(named.values())), sentences[-1] if sentences else ("", [])
            if former.startswith("I ") and frame.startswith("I ") and " and " not in former + things:
                sentences[-1] = f"{former[:-1]} and {frame.format('', things)[2:]}", [*places, *named]
            else:
                sentences.append((frame.format(self._frames.fresh("<also> ", "") if former else "", things), [*named]))
        return sentences

    def _paper(self, name: str) -> tuple[str, str]:
        bare, plain = re.sub(r" \(.*", "", name), nouns.mid_sentence(name, self._names)
        plain = name if bare.split()[-1].istitle() else plain
        if _STATUS.match(bare):
            return "I am {}{}.", plain
        if nouns.is_person(bare) and not _HELD.search(bare):
            return "I am {}{}.", nouns.as_role(name)
        if held := _HELD.search(bare):
            is_mass = held[0].lower() in ("registration", "certification", "clearance")
            return "I {}hold {}.", plain if is_mass else nouns.as_role(plain)
        if course := _COURSE.search(bare):
            return "I have {}completed {}.", plain if course[1] else nouns.as_role(plain)
        return "My credentials {}include {}.", plain

    def studying(self, school: Education) -> str | None:
        place = f" at {nouns.the(school.institution)}" if school.institution else ""
        return f"I am currently working towards {_degree_name(school)}{place}."

    def languages(self, spoken: list[Spoken]) -> str | None:
        said: list[str] = []
        if native := [each.name for each in spoken if each.level == NATIVE]:
            said.append(f"{listed(native, 'and')} {'are my first languages' if native[1:] else 'is my first language'}")
        for each in spoken:
            word, code = stated_level(each)
            if each.level != NATIVE and word in ("fluent", "fließend", "verhandlungssicher"):
                said.append(f"I speak fluent {each.name}" + (f" ({code})" if code else ""))
            elif each.level != NATIVE and code:
                said.append(f"I speak {each.name} at level {code}")
        return listed(said, "and") + "." if said else None

    def reservation(self) -> str:
        return "My background does not cover every point in your posting, but I hope it is of interest to you."

    def start(self, when: datetime.date | str) -> str:
        if isinstance(when, datetime.date):
            return f"I can start on {self.date(when)}."
        when = {"sofort": "immediately", "ab sofort": "immediately"}.get(when.lower(), when)
        if re.match(r"(?i)(?:immediately|now|in|on|from|after|at|within|with|as soon)\b", when):
            return f"I can start {when[0].lower()}{when[1:]}."
        return f"My earliest start date is {when}."

    def salary(self, amount: str) -> str:
        amount = f"{int(amount):,}" if amount.isdecimal() else amount
        return f"My salary expectation is {amount}{'' if re.search(r'[a-z]{4}', amount) else ' a year'}."

    def date(self, day: datetime.date) -> str:
        month = MONTHS[day.month - 1].english
        return f"{month} {day.day}, {day.year}" if self._american else f"{day.day} {month} {day.year}"


def _listed(names: list[str]) -> str:
    has_and = any(" and " in name for name in names)
    return f"{', '.join(names[:-1])}, as well as {names[-1]}" if has_and and names[1:] else listed(names, "and")


def _degree(school: Education) -> tuple[str, str]:
    is_course = _COURSE.search(school.degree or "")
    place = f" {'at' if is_course else 'from'} {nouns.the(school.institution)}" if school.institution else ""
    held = "I {}have {}." if re.match(r"\d", school.degree or "") else "I {}hold {}."
    return "I have {}completed {}." if is_course else held, _degree_name(school) + place


def _degree_name(school: Education) -> str:
    name = _ABBREVIATED_DEGREE.sub(r"\1 in ", nouns.spelt_out(school.degree or ""))
    name = name if " in " in name else re.sub(r", (?=[A-Z])", " in ", name, count=1)
    if " in " not in name and not _HELD.search(name) and not _COURSE.search(name):
        name = re.sub(r"\b(L(?:evel )?\d) (?=[A-Z][a-z])", r"\1 in ", name)
    name = re.sub(r"^(Bachelor|Master)(['’]s)(?= in|$)", r"\1\2 degree", name.replace(" + ", " and "))
    first, _, rest = name.partition(" ")
    if rest.islower() and first.isalpha() and not languages_in(first):  # "High school diploma"
        name = nouns.mid_sentence(name, frozenset())
    return name if re.match(r"\d+ |\S*(?:GCSEs|[Ll]evels)\b|A [Ll]evels|.* training$", name) else nouns.as_role(name)


def _post(job: Job) -> str:
    if job.company and not employer_of(job):
        return f"as a freelance {re.sub(r' [(].*[)]$', '', job.role)}" if job.role else "as a freelancer"
    company = job.company and f"at {nouns.the(job.company)}"
    return joined(" ", job.role and f"as {nouns.as_role(job.role)}", company)
