"""The sentences of a German letter."""

import datetime
import re

from ..content import Education, Job, Project
from ..credentials import BACHELOR, VOCATIONAL, degree_level
from ..fields import Field
from ..spoken import GERMAN_NAME, NATIVE, Spoken, stated_level
from ..terms import Term
from ..words import listed
from . import german_grammar as grammar
from .voice import Setting

_MONTHS = "Januar Februar März April Mai Juni Juli August September Oktober November Dezember".split()  # noqa: SIM905
_FREELANCE = re.compile(r"(?i)freelancer?|freiberuflich|selbst(?:st)?ändig|self-employed")


class German:
    def __init__(self, tone: str) -> None:
        self._tone = tone

    def task(self, text: str) -> str | None:
        """As the subject of "reizt mich", with that verb."""
        if not (text := _task(text)):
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

    def opening_with(self, title: str | None, company: str | None, skills: list[str]) -> str:
        return f"Für die {self._vacancy(title, company, 'e')} bringe ich Kenntnisse in {listed(skills, 'und')} mit."

    def _vacancy(self, title: str | None, company: str | None, ending: str) -> str:
        word = {"formal": "Position", "modern": "Rolle"}.get(self._tone, "Stelle")
        if title and grammar.NO_PERSON.match(title):
            post = f"Ausschreibung „{title}“"
        else:
            post = f"{word} als {grammar.mid_sentence(title)}" if title else f"ausgeschrieben{ending} {word}"
        return f"{post} {grammar.at(company)}" if company else post

    def position(self, job: Job) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            return f"Zuletzt war ich {post} tätig." if job.end else f"Ich war {post} tätig."
        since = f"Seit {_month(job.start)}" if job.start else "Derzeit"
        return f"{since} bin ich {post} tätig." if self._tone == "formal" else f"{since} arbeite ich {post}."

    def asked(self, what: Term | Field, again: bool) -> str:
        experience = f"Erfahrung mit {what.spelling}" if isinstance(what, Term) else f"Erfahrung {what.de}"
        if again:
            return f"Auch {experience} bringe ich mit."
        return (
            f"Sie suchen jemanden mit {experience}." if self._tone == "modern" else f"Sie legen Wert auf {experience}."
        )

    def can_say(self, highlight: str, entry: Job | Project) -> bool:
        return bool(grammar.perfect(highlight) or grammar.with_articles(highlight) or _is_sentence(highlight))

    def deeds(self, setting: Setting, highlights: list[str]) -> list[tuple[str, list[str]]]:
        entry = setting.entry
        is_current = isinstance(entry, Job) and entry.current
        if isinstance(entry, Project):
            where = f"Im Projekt „{entry.name}“" if entry.name else "In einem Projekt"
        elif setting.is_introduced:
            where = "In meiner jetzigen Position" if is_current else "In dieser Position"
        else:
            where = _capital(_post(entry) or "in einer früheren Position")
        said: list[tuple[str, list[str]]] = []
        waiting = list(highlights)
        if not setting.answers:  # a verb opens a paragraph better than a list of duties does
            waiting.sort(key=lambda text: not grammar.perfect(text))
        while waiting:
            held = [waiting.pop(0)]
            if done := grammar.perfect(held[0]):
                clauses = [" ".join(done)]
                partner = next((text for text in waiting if grammar.perfect(text)), None)
                if (
                    partner
                    and not said
                    and " und " not in f"{clauses[0]} {partner}"
                    and len(clauses[0] + partner) < 190
                ):
                    waiting.remove(partner)
                    held.append(partner)
                    clauses.append(" ".join(grammar.perfect(partner) or ()))
                opener = ("Außerdem habe ich", "Zudem habe ich")[len(said) % 2 - 1] if said else f"{where} habe ich"
                if not said and setting.is_earlier:
                    opener = f"Zuvor habe ich {where[0].lower()}{where[1:]}"
                said.append((f"{opener} {' und '.join(clauses)}.", held))
            elif nouns := grammar.with_articles(held[0]):
                phrase, plural = nouns
                if grammar.is_achievement(held[0]):
                    verb = f"{'gelangen' if plural else 'gelang'} mir"
                    said.append((f"{'Zudem' if said else where} {verb} {phrase}.", held))
                else:
                    verb = "gehör" + (("en" if plural else "t") if is_current else ("ten" if plural else "te"))
                    again = "Hinzu " + (
                        ("kommen" if plural else "kommt") if is_current else ("kamen" if plural else "kam")
                    )
                    later = again if any("Aufgaben" in text for text, _ in said) else f"Zu meinen Aufgaben {verb} auch"
                    said.append(
                        (f"{later} {phrase}." if said else f"{where} {verb} {phrase} zu meinen Aufgaben.", held)
                    )
            else:
                introduction = "" if said or setting.is_introduced else f"{where} habe ich Erfahrung gesammelt: "
                said.append((introduction + held[0].rstrip(".") + ".", held))
        return [(re.sub(r"(\d)%", "\\1\xa0%", text), held) for text, held in said]

    def stack(self, names: list[str]) -> str:
        return f"Dabei {'kamen' if len(names) > 1 else 'kam'} {listed(names, 'und')} zum Einsatz."

    def skills(self, names: list[str], are_named: bool, is_first: bool) -> str:
        also = "" if is_first else " ebenfalls"
        if are_named:
            return f"Kenntnisse in {listed(names, 'und')}, die Sie in Ihrer Anzeige nennen, bringe ich{also} mit."
        return f"Fachlich bringe ich{'' if is_first else ' außerdem'} Kenntnisse in {listed(names, 'und')} mit."

    def basics(self, names: list[str]) -> str:
        return f"In {listed(names, 'und')} habe ich Grundkenntnisse."

    def degree(self, school: Education, under_way: bool) -> str | None:
        name = school.degree or ""
        level, place = degree_level(name), grammar.at_school(school.institution or "")
        year = f" {school.end[:4]}" if school.end else ""
        if level == VOCATIONAL and (found := re.match(r"(?:Berufsa|A)usbildung (?:zu[mr]|als) .+", name)):
            return (
                f"Derzeit mache ich eine {found[0]}."
                if under_way
                else f"Meine {found[0]} habe ich{year} abgeschlossen."
            )
        if level < BACHELOR or "..." in name:
            return None
        where = f" {place}" if place else ""
        if under_way:
            return (
                f"Derzeit studiere ich{where} mit dem Ziel {name}."
                if not school.end or school.end >= str(datetime.date.today().year)
                else None
            )
        if re.match(r"\w*[Ss]tudium|Promotion", name):
            return f"{'Meine' if name.startswith('P') else 'Mein'} {name}{where} habe ich{year} abgeschlossen."
        name = re.sub(r", (?=[A-ZÄÖÜ])", " in ", name, count=1)
        if re.match(r"Bachelor|Master|Diplom\b(?!-)|[BM]\.", name):
            return f"Mein Studium{where} habe ich{year} mit dem {name} abgeschlossen."
        return f"Den Abschluss {name} habe ich{year}{where} erworben."

    def certificates(self, names: list[str]) -> str:
        quoted = listed([f"„{name}“" for name in names], "und")
        return f"Ich habe {'die Zertifikate' if len(names) > 1 else 'das Zertifikat'} {quoted} erworben."

    def licence(self, text: str) -> str | None:
        classes = re.findall(r"\b(?:AM|A[12]?|BE?|C1?E?|D1?E?)\b", text[1:])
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

    def outlook(self, task: str, is_akin: bool) -> str | None:
        if not (text := _task(task)):
            return None
        if nouns := grammar.with_articles(text, accusative=True):
            subject = "Meine Erfahrung möchte ich" if is_akin else "Gern möchte ich mich"
            return f"{subject} bei Ihnen auch in {_to_them(nouns[0])} einbringen."
        if not (infinitive := grammar.as_infinitive(text)):
            return None
        return f"{'Meine Erfahrung möchte ich auch nutzen, um' if is_akin else 'Ebenso liegt mir daran,'} {_to_them(infinitive)}."

    def start(self, when: datetime.date | str) -> str:
        if isinstance(when, datetime.date):
            return f"Mein frühestmöglicher Eintrittstermin ist der {self.date(when)}."
        when = {"immediately": "sofort", "now": "sofort"}.get(when.lower(), when)
        if re.match(r"(?i)(?:ab|zum|nach|sofort|in|im|am|jederzeit|kurzfristig|frühestens)\b", when):
            return f"Beginnen kann ich {when[0].lower()}{when[1:]}."
        return f"Mein frühestmöglicher Eintrittstermin: {when}."

    def salary(self, amount: str) -> str:
        amount = f"{int(amount):,}".replace(",", ".") if amount.isdecimal() else amount
        return f"Meine Gehaltsvorstellung liegt bei {amount}{'' if re.search(r'[a-zäöü]{4}', amount.replace('Euro', '')) else ' brutto im Jahr'}."

    def date(self, day: datetime.date) -> str:
        return f"{day.day}. {_MONTHS[day.month - 1]} {day.year}"


def _task(text: str) -> str | None:
    text = re.sub(r"^[\w -]{3,30}: (?=Sie |Du )| \([^()]*\)", "", text).rstrip(".,")
    if text.count(" ") > 14:  # what follows is detail
        text = re.split(
            r"(?<!-), (?:um|die|der|das|insbesondere|bspw|z\. ?B)\b| (?:sowie|einschließlich|inkl\.|mit Fokus|gemäß|zur Sicherstellung|betreffend) ",
            text,
        )[0]
    is_fit = 2 <= text.count(" ") <= 17 and not re.search(r"[/;:]| [-–] |, (?:die|der|das|um|wo|was)\b", text)
    return text if is_fit and grammar.from_applicants_side(re.sub(r"^(?:Sie|Du) ", "", text)) else None


def _to_them(text: str) -> str:
    return grammar.from_applicants_side(text) or text


def _post(job: Job) -> str | None:
    if job.company and _FREELANCE.fullmatch(job.company):
        return f"freiberuflich als {job.role}" if job.role else "freiberuflich"
    return (
        " ".join(
            filter(
                None, (job.role and f"als {grammar.mid_sentence(job.role)}", job.company and grammar.at(job.company))
            )
        )
        or None
    )


def _month(start: str) -> str:
    month = start[5:7]
    return f"{_MONTHS[int(month) - 1]} {start[:4]}" if month.isdecimal() and 1 <= int(month) <= 12 else start[:4]


def _is_sentence(text: str) -> bool:
    return bool(re.match(r"Ich \w+ |\w+ \w+e ich ", text))


def _capital(text: str) -> str:
    return text[0].upper() + text[1:]
