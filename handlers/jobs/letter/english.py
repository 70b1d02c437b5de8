"""The sentences of an English letter."""

import datetime
import re

from ..content import Education, Job, Project
from ..credentials import degree_level
from ..fields import Field
from ..names import LEGAL_FORM
from ..spoken import NATIVE, Spoken, stated_level
from ..terms import Term
from ..words import listed
from . import english_grammar as grammar
from .voice import Setting

_MONTHS = "January February March April May June July August September October November December".split()  # noqa: SIM905
_FREELANCE = re.compile(r"(?i)freelancer?|self-employed|independent|freiberuflich|selbst(?:st)?ändig")


class English:
    def __init__(self, tone: str, american: bool) -> None:
        self._tone, self._american = tone, american

    def task(self, text: str) -> str | None:
        return grammar.prospect(text)

    def opening_with(self, title: str | None, company: str | None, skills: list[str]) -> str:
        return f"To {self._vacancy(title, company)} I would bring my skills in {listed(skills, 'and')}."

    def _vacancy(self, title: str | None, company: str | None) -> str:
        word = "position" if self._tone == "formal" else "role"
        if not title:
            post = f"this {word}"
        else:
            post = (
                f"the {word} of {title}"
                if title.count(" ") > 4 or re.search(",| for | of ", title)
                else f"the {title} {word}"
            )
        # In running text, English leaves out the legal form.
        return f"{post} at {grammar.the(re.sub(rf',? {LEGAL_FORM}$', '', company))}" if company else post

    def opening(self, title: str | None, company: str | None, task: str | None) -> str:
        post = self._vacancy(title, company)
        if not task:
            return f"I would like to put myself forward for {post}."
        if self._tone == "modern":
            return f"{_capital(post)} caught my eye because of {task}."
        return (
            f"{_capital(post)} interests me above all for {task}."
            if self._tone == "formal"
            else f"What draws me to {post} is {task}."
        )

    def position(self, job: Job) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            return f"Most recently I worked {post}." if job.end else f"I have worked {post}."
        verb = (
            f"been {post.removeprefix('as ')}"
            if re.search(r"(?i)member|volunteer|founder", job.role or "")
            else f"worked {post}"
        )
        verb = verb.replace("a member at", "a member of")
        return f"Since {_month(job.start)} I have {verb}." if job.start else f"I currently work {post}."

    def asked(self, what: Term | Field, again: bool) -> str:
        experience = f"experience with {what.spelling}" if isinstance(what, Term) else f"experience {what.en}"
        if again:
            return f"You also ask for {experience}."
        return (
            f"You want someone with {experience}." if self._tone == "modern" else f"You are looking for {experience}."
        )

    def can_say(self, highlight: str, entry: Job | Project) -> bool:
        return bool(grammar.deed(highlight, _is_current(entry)) or grammar.activity(highlight))

    def deeds(self, setting: Setting, highlights: list[str]) -> list[tuple[str, list[str]]]:
        entry, is_current = setting.entry, _is_current(setting.entry)
        if isinstance(entry, Project):
            where = f"In the {entry.name} project," if entry.name else "In one project"
        elif setting.is_introduced:
            where = "In my current role" if is_current else "In that role"
            if setting.answers and not is_current and entry.company:
                where = (
                    "In my freelance work"
                    if _FREELANCE.fullmatch(entry.company)
                    else f"At {grammar.the(entry.company)}"
                )
        else:
            post = _post(entry) or "in an earlier role"
            where = f"Before that, {post}," if setting.is_earlier else f"{_capital(post)},"
        said: list[tuple[str, list[str]]] = []
        waiting = list(highlights)
        while waiting:
            held = [waiting.pop(0)]
            if not (done := grammar.deed(held[0], is_current)):
                verb = "includes" if is_current else "included"
                opener = f"My work there also {verb}" if said else f"{where} my work {verb}"
                said.append((f"{opener} {grammar.activity(held[0])}.", held))
                continue
            partner = grammar.deed(waiting[0], is_current) if waiting else None
            if partner and not re.search(r",| and ", done) and len(done + partner) < 150:
                held.append(waiting.pop(0))
                done += f"{',' * (' and ' in partner)} and {partner}"
            also = re.sub(r"^(?:(am|was) )?", lambda verb: f"{verb[0]}also ", done, count=1)
            said.append(
                (
                    f"{where} I {done}." if not said else f"I {also}." if len(said) == 1 else f"Beyond that, I {done}.",
                    held,
                )
            )
        return said

    def stack(self, names: list[str]) -> str:
        return f"That work used {listed(names, 'and')}."

    def skills(self, names: list[str], are_named: bool, is_first: bool) -> str:
        also = "" if is_first else " also"
        if len(names) == 1:
            return f"I{also} have skills in {names[0]}."
        if are_named:
            which = f"{'both' if len(names) == 2 else 'all'} of which you mention"
            return f"My skills{also} include {listed(names, 'and')}, {which}."
        return f"My skills{also} include {listed(names, 'and')}."

    def basics(self, names: list[str]) -> str:
        return f"I know the basics of {listed(names, 'and')}."

    def degree(self, school: Education, under_way: bool) -> str | None:
        name = re.sub(
            r"^((?:[BM]\.?(?:Sc|S|A|Eng)\.?|Ph\.?D\.?)) (?=[A-Z][a-z])",
            r"\1 in ",
            (school.degree or "").replace(", ", " in ", 1),
        )
        if not degree_level(name):
            return None
        place = grammar.the(school.institution) if school.institution else None
        if under_way:
            is_past = school.end and school.end < str(datetime.date.today().year)
            return None if is_past else f"I am studying for {grammar.a(name)}{f' at {place}' if place else ''}."
        if re.search(r"(?i)apprenticeship", name):
            return f"I completed {grammar.a(name)}{f' at {place}' if place else ''}."
        return f"I hold {grammar.a(name)}{f' from {place}' if place else ''}."

    def certificates(self, names: list[str]) -> str:
        quoted = listed([f"“{name}”" for name in names], "and")
        return f"I have earned the certificate{'s' * (len(names) > 1)} {quoted}."

    def licence(self, text: str) -> str | None:
        return "I have a driver’s license." if self._american else "I hold a driving licence."

    def languages(self, spoken: list[Spoken]) -> str | None:
        clauses: list[str] = []
        if native := [each.name for each in spoken if each.level == NATIVE]:
            clauses.append(f"I am a native speaker of {listed(native, 'and')}")
        for each in spoken:
            word, code = stated_level(each)
            if each.level != NATIVE and word in ("fluent", "fließend", "verhandlungssicher"):
                clauses.append(f"I speak fluent {each.name}" + (f" ({code})" if code else ""))
            elif each.level != NATIVE and code:
                clauses.append(f"I speak {each.name} at level {code}")
        return listed(clauses, "and").replace(" and I speak", " and speak") + "." if clauses else None

    def outlook(self, task: str, is_akin: bool) -> str | None:
        if not (prospect := grammar.prospect(task)):
            return None
        if prospect.startswith("the chance to "):
            wish = "I would like to use my experience to" if is_akin else "I am just as keen to"
            return f"{wish} {prospect.removeprefix('the chance to ')}."
        wish = "I would like to bring my experience to" if is_akin else "I also look forward to"
        return f"{wish} {prospect.removeprefix('the prospect of ')}."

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
        month = _MONTHS[day.month - 1]
        return f"{month} {day.day}, {day.year}" if self._american else f"{day.day} {month} {day.year}"


def _is_current(entry: Job | Project) -> bool:
    return isinstance(entry, Job) and entry.current


def _post(job: Job) -> str | None:
    if job.company and _FREELANCE.fullmatch(job.company):
        return f"as a freelance {re.sub(r' [(].*[)]$', '', job.role)}" if job.role else "as a freelancer"
    parts = (job.role and f"as {grammar.as_role(job.role)}", job.company and f"at {grammar.the(job.company)}")
    return " ".join(filter(None, parts)) or None


def _month(start: str) -> str:
    month = start[5:7]
    return f"{_MONTHS[int(month) - 1]} {start[:4]}" if month.isdecimal() and 1 <= int(month) <= 12 else start[:4]


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
