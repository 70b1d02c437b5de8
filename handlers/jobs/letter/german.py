"""The sentences of a German letter. The methods are those of `English`, which describes them."""

import datetime
import re

from ...text.dates import MONTHS
from ..common.content import Education, Job, Project
from ..match.credentials import BACHELOR, VOCATIONAL, degree_level, licence_classes
from ..vocabulary.fields import Field
from ..vocabulary.languages import GERMAN_NAME, NATIVE, Spoken, stated_level
from ..vocabulary.terms import Term
from ..vocabulary.words import joined, listed
from . import german_grammar as grammar
from .phrasing import FREELANCE, EntryContext, by_place, capital, is_overdue, month_in_words

_DETAIL = re.compile(
    r"(?<!-), (?:um|die|der|das|insbesondere|bspw|z\. ?B)\b"
    r"| (?:sowie|einschließlich|inkl\.|mit Fokus|gemäß|zur Sicherstellung|betreffend) "
)


class German:
    def __init__(self, tone: str) -> None:
        self._tone = tone

    def task(self, text: str) -> str | None:
        """As the subject of "reizt mich", with that verb."""
        if not (text := _task(text) or ""):
            return None
        one, many = {"formal": ("interessiert", "interessieren")}.get(self._tone, ("reizt", "reizen"))
        degree = "vor allem" if self._tone == "modern" else "besonders"
        if nouns := grammar.with_articles(text):
            return f"{many if nouns[1] else one} mich {degree} {_to_them(nouns[0])}"
        infinitive = grammar.as_infinitive(text)
        return f"{one} mich {degree} die Aufgabe, {_to_them(infinitive)}" if infinitive else None

    def opening(self, title: str | None, company: str | None, task: str | None) -> str:
        if task:
            return f"An der {self._vacancy(title, company, 'en')} {task}."
        return f"Gern stelle ich mich Ihnen für die {self._vacancy(title, company, 'e')} vor."

    def opening_with(self, title: str | None, company: str | None, fields: list[Field], skills: list[str]) -> str:
        parts = [_experience(fields)] if fields else []
        parts += [f"Kenntnisse in {listed(skills, 'und')}"] if skills else []
        return f"Für die {self._vacancy(title, company, 'e')} bringe ich {' sowie '.join(parts)} mit."

    def opening_quote(self, title: str | None, company: str | None, task: str) -> str:
        return f"Auf die {self._vacancy(title, company, 'e')} hat mich Ihre Anzeige neugierig gemacht: „{task}“."

    def builds_on(self, fields: list[Field], entry: Job | Project) -> str:
        where = _where(by_place(entry) if isinstance(entry, Job) else entry)
        return f"Dabei kann ich auf der {_experience(fields)} aufbauen, die ich {where} gesammelt habe."

    def _vacancy(self, title: str | None, company: str | None, ending: str) -> str:
        word = {"formal": "Position", "modern": "Rolle"}.get(self._tone, "Stelle")
        if title and grammar.NO_PERSON.match(title):
            post = f"Stelle „{title}“"
        else:
            post = f"{word} als {grammar.mid_sentence(title)}" if title else f"ausgeschrieben{ending} {word}"
        return f"{post} {grammar.at(company)}" if company else post

    def position(self, job: Job, is_earlier: bool = False) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            when = "Zuvor" if is_earlier else "Zuletzt"
            return f"{when} war ich {post} tätig." if job.end else f"Ich war {post} tätig."
        since = f"Seit {month_in_words(job.start, 'german')}" if job.start else "Derzeit"
        return f"{since} bin ich {post} tätig." if self._tone == "formal" else f"{since} arbeite ich {post}."

    def answer(self, what: Term | Field, entry: Job | Project, again: bool) -> str:
        experience = f"Erfahrung mit {what.spelling}" if isinstance(what, Term) else _experience([what])
        wanted = f"Auch {experience}" if again else f"Die {experience}, die Sie suchen,"
        if isinstance(entry, Job) and entry.current and not again and (position := self.position(entry)):
            return f"{position[:-1]} und habe dabei die {experience} gesammelt, die Sie suchen."
        return f"{wanted} habe ich {_where(entry)} gesammelt."

    def can_say(self, highlight: str, entry: Job | Project) -> bool:
        forms = (grammar.perfect, grammar.with_articles, grammar.in_charge, _is_sentence)
        return any(form(highlight) for form in forms)

    def highlights(self, context: EntryContext, highlights: list[str]) -> list[tuple[str, list[str]]]:
        said: list[tuple[str, list[str]]] = []
        waiting = list(highlights)
        if not context.answers:  # a verb opens a paragraph better than a list of duties does
            waiting.sort(key=lambda text: not grammar.perfect(text))
        while waiting:
            held = [waiting.pop(0)]
            if done := grammar.perfect(held[0]):
                partner = next((text for text in waiting if grammar.perfect(text)), "")
                if partner and not said and " und " not in f"{done} {partner}" and len(done + partner) < 190:
                    waiting.remove(partner)
                    held, done = [*held, partner], f"{done} und {grammar.perfect(partner)}"
                text = _clause(context, len(said), "habe", done)
            else:
                text = _duty(context, held[0], [text for text, _ in said])
            said.append((re.sub(r"(\d)%", "\\1\xa0%", text), held))
        return said

    def stack(self, names: list[str]) -> str:
        return f"Dabei {'kamen' if len(names) > 1 else 'kam'} {listed(names, 'und')} zum Einsatz."

    def skills(self, names: list[str], are_named: bool, is_first: bool) -> str:
        if are_named:
            too = "" if is_first else " ebenfalls"
            return f"Die gewünschten Kenntnisse in {listed(names, 'und')} bringe ich{too} mit."
        verb = "zählen" if len(names) > 1 else "zählt"
        return f"Zu meinen Fachkenntnissen {verb}{'' if is_first else ' außerdem'} {listed(names, 'und')}."

    def basics(self, names: list[str]) -> str:
        return f"In {listed(names, 'und')} habe ich Grundkenntnisse."

    def degree(self, school: Education, under_way: bool) -> str | None:
        name = school.degree or ""
        level, place = degree_level(name), grammar.at_school(school.institution or "")
        year = f" {school.end[:4]}" if school.end else ""
        if level == VOCATIONAL and re.match(r"(?:Berufsausbildung|Ausbildung|Lehre) (?:zu[mr]|als) .", name):
            name = re.sub(r", (Fachrichtung|Schwerpunkt) ", r" mit \1 ", name)
            return f"Derzeit mache ich eine {name}." if under_way else f"Meine {name} habe ich{year} abgeschlossen."
        is_trade = re.fullmatch(r"[\w -]*(?:angestellter?|kauf(?:mann|frau)[\w ]*)", name)
        if level == VOCATIONAL and is_trade and not under_way:
            return f"Meine Ausbildung als {name} habe ich{year} abgeschlossen."
        if level < BACHELOR or "..." in name:
            return None
        where = f" {place}" if place else ""
        if under_way:
            return None if is_overdue(school) else f"Derzeit studiere ich{where} mit dem Ziel {name}."
        if re.match(r"\w*[Ss]tudium|Promotion", name):
            return f"{'Meine' if name.startswith('P') else 'Mein'} {name}{where} habe ich{year} abgeschlossen."
        name = re.sub(r", (?=[A-ZÄÖÜ])", " in ", name, count=1)
        if re.match(r"Bachelor|Master|Diplom\b(?!-)|[BM]\.", name):
            return f"Mein Studium{where} habe ich{year} mit dem {name} abgeschlossen."
        return f"Den Abschluss {name} habe ich{year}{where} erworben."

    def certificates(self, names: list[str]) -> str:
        quoted = listed([f"„{name}“" for name in names], "und")
        return f"Nachweisen kann ich {'die Qualifikationen' if len(names) > 1 else 'die Qualifikation'} {quoted}."

    def licence(self, text: str) -> str | None:
        classes = licence_classes(text)
        named = f" der {'Klassen' if len(classes) > 1 else 'Klasse'} {listed(classes, 'und')}" if classes else ""
        return f"Einen Führerschein{named} besitze ich."

    def languages(self, spoken: list[Spoken]) -> str | None:
        clauses: list[str] = []
        for each in spoken:
            word, code = stated_level(each)
            word = {"fluent": "fließend"}.get(word, word)
            name = GERMAN_NAME[each.name]
            if each.level == NATIVE:
                clauses.append(f"{name} ist meine Muttersprache")
            elif word in ("verhandlungssicher", "fließend", "sehr gut", "gut"):
                clauses.append(f"{name} spreche ich {word}" + (f" ({code})" if code else ""))
            elif code:
                clauses.append(f"{name} spreche ich auf dem Niveau {code}")
        return ", ".join(clauses) + "." if clauses else None

    def outlook(self, task: str, is_familiar: bool) -> str | None:
        if not (text := _task(task)):
            return None
        if nouns := grammar.with_articles(text, accusative=True):
            if grammar.TAKING_PART.match(text):
                return None
            lead = (
                "Mit dieser Erfahrung übernehme ich bei Ihnen gern" if is_familiar else "Gern übernehme ich bei Ihnen"
            )
            return f"{lead} auch {_to_them(nouns[0])}."
        if not (infinitive := grammar.as_infinitive(text)):
            return None
        lead = "Meine Erfahrung möchte ich bei Ihnen auch nutzen, um" if is_familiar else "Mir liegt auch daran,"
        return f"{lead} {_to_them(infinitive)}."

    def start(self, when: datetime.date | str) -> str:
        if isinstance(when, datetime.date):
            return f"Mein frühestmöglicher Eintrittstermin ist der {self.date(when)}."
        when = {"immediately": "sofort", "now": "sofort"}.get(when.lower(), when)
        if re.match(r"(?i)(?:ab|zum|nach|sofort|in|im|am|jederzeit|kurzfristig|frühestens)\b", when):
            return f"Beginnen kann ich {when[0].lower()}{when[1:]}."
        return f"Mein frühestmöglicher Eintrittstermin: {when}."

    def salary(self, amount: str) -> str:
        amount = f"{int(amount):,}".replace(",", ".") if amount.isdecimal() else amount
        has_period = re.search(r"[a-zäöü]{4}", amount.replace("Euro", ""))
        return f"Meine Gehaltsvorstellung liegt bei {amount}{'' if has_period else ' brutto im Jahr'}."

    def date(self, day: datetime.date) -> str:
        return f"{day.day}. {MONTHS[day.month - 1].german} {day.year}"


def _experience(fields: list[Field]) -> str:
    return f"Erfahrung {listed([each.de for each in fields], 'und')}"


def _where(entry: Job | Project) -> str:
    if isinstance(entry, Project):
        return f"im Projekt „{entry.name}“" if entry.name else "in einem Projekt"
    return _post(entry) or "in einer früheren Position"


def _there(context: EntryContext) -> str:
    return "So" if context.answers else "Dort" if context.is_at_employer else "Dabei"


def _clause(context: EntryContext, number: int, verb: str, rest: str) -> str:
    """A paragraph's sentence about "ich", with the verb second. The first says where, and later ones follow on."""
    if number:
        return f"{('Zudem', 'Außerdem')[number % 2]} {verb} ich {rest}."
    if context.is_introduced:
        return f"{_there(context)} {verb} ich {rest}."
    where = _where(context.entry)
    return f"Zuvor {verb} ich {where} {rest}." if context.is_earlier else f"{capital(where)} {verb} ich {rest}."


def _duty(context: EntryContext, highlight: str, said: list[str]) -> str:
    """A highlight that gives no verb: a noun phrase, which keeps its case, or a whole sentence."""
    is_current, is_first = context.is_current, not said and not context.is_introduced
    if charge := grammar.in_charge(highlight):
        return _clause(context, len(said), "bin" if is_current else "war", charge)
    if not (nouns := grammar.with_articles(highlight)):
        lead = f"{capital(_where(context.entry))} habe ich Erfahrung gesammelt: " if is_first else ""
        return f"{lead}{highlight.rstrip('.')}."
    phrase, plural = nouns
    where = capital(_where(context.entry)) if is_first else _there(context)
    if grammar.ACHIEVEMENT.match(highlight):
        return f"{'Zudem' if said else where} {'gelangen' if plural else 'gelang'} mir {phrase}."
    duty = grammar.with_articles(highlight, accusative=True)
    if is_first and duty and not grammar.TAKING_PART.match(highlight):
        return _clause(context, 0, "bin" if is_current else "war", f"für {duty[0]} zuständig")
    belongs = (("gehörte", "gehörten"), ("gehört", "gehören"))[is_current][plural]
    comes = (("kam", "kamen"), ("kommt", "kommen"))[is_current][plural]
    if not said:
        return f"{where} {belongs} {phrase} zu meinen Aufgaben."
    if said[-1].startswith("Hinzu"):
        return f"Auch {phrase} {belongs} dazu."
    is_told = any("Aufgaben" in text for text in said)
    return f"Hinzu {comes} {phrase}." if is_told else f"Zu meinen Aufgaben {belongs} auch {phrase}."


def _task(text: str) -> str | None:
    text = re.sub(r"^[\w* -]{3,30}: (?=Sie |Du )| \([^()]*\)", "", text).rstrip(".,")
    text = re.split(r",? (?:mit|dank|durch) (?:Ihre|[Dd]eine)| und (?:bist|sind) |, (?:bspw|z\. ?B)\b", text)[0]
    if text.count(" ") > 14:
        text = _DETAIL.split(text)[0]
    is_fit = 2 <= text.count(" ") <= 17 and not re.search(r"[/;:]| [-–] |, (?:die|der|das|um|wo|was)\b", text)
    return text if is_fit and grammar.from_applicants_side(re.sub(r"^(?:Sie|Du) ", "", text)) else None


def _to_them(text: str) -> str:
    return grammar.from_applicants_side(text) or text


def _post(job: Job) -> str:
    if job.company and FREELANCE.fullmatch(job.company):
        return f"freiberuflich als {job.role}" if job.role else "freiberuflich"
    return joined(" ", job.role and f"als {grammar.mid_sentence(job.role)}", job.company and grammar.at(job.company))


def _is_sentence(text: str) -> bool:
    return bool(re.match(r"Ich \w+ |\w+ \w+e ich ", text))
