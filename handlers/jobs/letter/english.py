"""The sentences of an English letter. A method returns None for what it cannot put into a sound sentence."""

import datetime
import re

from ...text.dates import MONTHS
from ..common.content import Education, Job, Project
from ..match.credentials import degree_level
from ..vocabulary.fields import Field
from ..vocabulary.languages import NATIVE, Spoken, stated_level
from ..vocabulary.names import LEGAL_FORM, without_legal_form
from ..vocabulary.terms import Term, terms_in, tools_in
from ..vocabulary.words import joined, listed
from . import english_grammar as grammar
from .phrasing import FREELANCE, EntryContext, by_place, capital, is_current, is_overdue, month_in_words


class English:
    def __init__(self, tone: str, american: bool) -> None:
        self._tone, self._american = tone, american

    def task(self, text: str) -> str | None:
        return grammar.prospect(text)

    def opening_with(self, title: str | None, company: str | None, fields: list[Field], skills: list[str]) -> str:
        parts = [_experience(fields)] if fields else []
        parts += [f"knowledge of {_named(skills)}"] if skills else []
        return f"I would bring {' as well as '.join(parts)} to {self._vacancy(title, company)}."

    def opening_quote(self, title: str | None, company: str | None, task: str) -> str:
        """With a task in the posting's own words, which needs no grammar."""
        return f"One line of your posting drew me to {self._vacancy(title, company)}: “{task}.”"

    def builds_on(self, fields: list[Field], entry: Job | Project) -> str:
        """Follows the opening: what the applicant brings to its task, and from where."""
        origin = f"in {_project(entry)}" if isinstance(entry, Project) else _post(by_place(entry)) or "in my work"
        return f"I would build on the {_experience(fields)} that I {'have ' * is_current(entry)}gained {origin}."

    def _vacancy(self, title: str | None, company: str | None) -> str:
        word = "position" if self._tone == "formal" else "role"
        is_long = title and (title.count(" ") > 4 or re.search(",| for | of ", title))
        post = f"the {word} of {title}" if is_long else f"the {title} {word}" if title else f"this {word}"
        # In running text, English leaves out the legal form.
        return f"{post} at {grammar.the(without_legal_form(company))}" if company else post

    def opening(self, title: str | None, company: str | None, task: str | None) -> str:
        post = self._vacancy(title, company)
        if not task:
            return f"I would like to put myself forward for {post}."
        if self._tone == "modern":
            return f"{capital(post)} caught my eye because of {task}."
        if self._tone == "formal":
            return f"{capital(post)} interests me above all for {task}."
        return f"What draws me to {post} is {task}."

    def position(self, job: Job, is_earlier: bool = False) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            lead = "Before that I" if is_earlier else "Most recently I" if job.end else "I have"
            return f"{lead} worked {post}."
        if not job.start:
            return f"I currently work {post}."
        is_honorary = job.role and re.search(r"(?i)member|volunteer|founder", job.role)
        been = f"been {post.removeprefix('as ').replace('a member at', 'a member of')}"
        return f"Since {month_in_words(job.start, 'english')} I have {been if is_honorary else f'worked {post}'}."

    def answer(self, what: Term | Field, entry: Job | Project, again: bool) -> str:
        """Names a demand of the posting, and where the applicant has met it."""
        experience = f"experience with {what.spelling}" if isinstance(what, Term) else _experience([what])
        wanted = f"the {experience} that you {'are after' if self._tone == 'modern' else 'ask for'}"
        if isinstance(entry, Job) and entry.current and not again and (position := self.position(entry)):
            return f"{position[:-1]}, which has given me {wanted}."
        source = _project(entry) if isinstance(entry, Project) else f"my work {_post(entry) or 'in an earlier role'}"
        return f"My {experience} comes from {source}." if again else f"{capital(wanted)} comes from {source}."

    def can_say(self, highlight: str, entry: Job | Project) -> bool:
        return bool(grammar.verb_phrase(highlight, is_current(entry)) or grammar.activity(highlight))

    def highlights(self, context: EntryContext, highlights: list[str]) -> list[tuple[str, list[str]]]:
        """Sentences, each with the highlights that it holds. None needs a later one."""
        where = _where(context)
        said: list[tuple[str, list[str]]] = []
        waiting = list(highlights)
        while waiting:
            held = [waiting.pop(0)]
            if not (done := grammar.verb_phrase(held[0], context.is_current)):
                verb = "includes" if context.is_current else "included"
                opener = f"My work also {verb}" if said else f"{where} my work {verb}"
                said.append((f"{opener} {grammar.activity(held[0])}.", held))
                continue
            partner = grammar.verb_phrase(waiting[0], context.is_current) if waiting else None
            if partner and not re.search(r",| and ", done) and len(done + partner) < 150:
                held.append(waiting.pop(0))
                done += f"{',' * (' and ' in partner)} and {partner}"
            also = re.sub(r"^(?:(am|was|have) )?", lambda verb: f"{verb[0]}also ", done, count=1)
            said.append(((f"{where} I {done}.", f"I {also}.", f"Beyond that, I {done}.")[min(len(said), 2)], held))
        return said

    def stack(self, names: list[str]) -> str:
        return f"That work used {listed(names, 'and')}."

    def skills(self, names: list[str], are_named: bool, is_first: bool) -> str:
        also = "" if is_first else " also"
        if are_named and all(map(terms_in, names)):
            if len(names) == 1:
                return f"I{also} know {names[0]}, which you mention."
            return f"Of the tools that you name, I{also} know {listed(names, 'and')}."
        return f"My skills{also} include {_named(names)}."

    def basics(self, names: list[str]) -> str:
        return f"I know the basics of {listed(names, 'and')}."

    def degree(self, school: Education, under_way: bool) -> str | None:
        abbreviated = r"^((?:[BM]\.?(?:Sc|S|A|Eng)\.?|Ph\.?D\.?)(?: \(Hons\))?) (?=[A-Z][a-z])"
        name = re.sub(abbreviated, r"\1 in ", (school.degree or "").replace(", ", " in ", 1))
        if not degree_level(name):
            return None
        verb, preposition = ("completed", "at") if re.search(r"(?i)apprenticeship", name) else ("hold", "from")
        if under_way:
            verb, preposition = "am studying for", "at"
        place = f" {preposition} {grammar.the(school.institution)}" if school.institution else ""
        return None if under_way and is_overdue(school) else f"I {verb} {grammar.a(name)}{place}."

    def certificates(self, names: list[str]) -> str:
        quoted = listed([f"“{name}”" for name in names], "and")
        return f"My qualifications include {quoted}."

    def licence(self, text: str) -> str | None:
        return f"I have the {'driver’s license' if self._american else 'driving licence'} that you ask for."

    def languages(self, spoken: list[Spoken]) -> str | None:
        clauses: list[str] = []
        if native := [each.name for each in spoken if each.level == NATIVE]:
            verb = "are my first languages" if native[1:] else "is my first language"
            clauses.append(f"{listed(native, 'and')} {verb}")
        for each in spoken:
            word, code = stated_level(each)
            if each.level != NATIVE and word in ("fluent", "fließend", "verhandlungssicher"):
                clauses.append(f"I speak fluent {each.name}" + (f" ({code})" if code else ""))
            elif each.level != NATIVE and code:
                clauses.append(f"I speak {each.name} at level {code}")
        return listed(clauses, "and") + "." if clauses else None

    def outlook(self, task: str, is_familiar: bool) -> str | None:
        if not (prospect := grammar.prospect(task)):
            return None
        if prospect.startswith("the chance to "):
            wish = "like to use this experience to" if is_familiar else "also be glad to"
            return f"In your team I would {wish} {prospect.removeprefix('the chance to ')}."
        wish = "I would like to bring this experience to" if is_familiar else "In your team I also look forward to"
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
        month = MONTHS[day.month - 1].english
        return f"{month} {day.day}, {day.year}" if self._american else f"{day.day} {month} {day.year}"


def _experience(fields: list[Field]) -> str:
    first, *others = (each.en for each in fields)
    preposition = first.partition(" ")[0] + " "
    rest = [each if " and " in first + each else each.removeprefix(preposition) for each in others]
    return f"experience {listed([first, *rest], 'and')}"


def _named(skills: list[str]) -> str:
    """A list has capitals where a sentence has none: "Wound assessment"."""
    is_plain = re.compile(r"[A-Z][a-z]+(?:(?: [A-Za-z][a-z]+)+|ing|tion|ment|ure)").fullmatch
    return listed([name.lower() if is_plain(name) and not tools_in(name) else name for name in skills], "and")


def _project(project: Project) -> str:
    return f"the {project.name} project" if project.name else "one of my projects"


def _where(context: EntryContext) -> str:
    entry = context.entry
    if context.answers and context.is_current:
        return "For example,"
    if context.is_introduced:
        return "There" if context.is_at_employer or isinstance(entry, Project) else "In that role"
    if isinstance(entry, Project):
        return f"In {_project(entry)},"
    post = _post(entry) or "in an earlier role"
    return f"Earlier, {post}," if context.is_earlier else f"{capital(post)},"


def _post(job: Job) -> str:
    if job.company and FREELANCE.fullmatch(job.company):
        return f"as a freelance {re.sub(r' [(].*[)]$', '', job.role)}" if job.role else "as a freelancer"
    company = job.company and re.sub(rf", {LEGAL_FORM}$", "", job.company)
    return joined(" ", job.role and f"as {grammar.as_role(job.role)}", company and f"at {grammar.the(company)}")
