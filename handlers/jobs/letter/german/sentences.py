"""The sentences of one German letter. The methods are those of `English`, which describes them."""

import datetime
import re
from collections.abc import Sequence

from ....text.dates import MONTHS
from ...common.content import Education, Job, Project
from ...vocabulary.languages import GERMAN_NAME, NATIVE, Spoken, stated_level
from ...vocabulary.names import ROLE_WORD
from ...vocabulary.words import joined, listed
from ..phrasing import MAX_PAIR_CHARACTERS, Asked, Clause, Frames, capital, employer_of, month_in_words, project_name
from . import clauses, needs, nouns, words

_LEADS = {
    "thing": (
        "Sie <wünschen> sich {}.",
        "Sie <legen> <auch> Wert auf {}.",
        "In Ihrer Anzeige <nennen> Sie <ferner> {}.",
    ),
    "person": (
        "Sie <suchen> jemanden, der {}.",
        "Sie <wünschen> sich <auch> jemanden, der {}.",
        "Gefragt ist jemand, der {}.",
    ),
    "action": (
        "Bei Ihnen <geht> es darum, {}.",
        "Zur <Stelle> gehört es <auch>, {}.",
        "Eine <weitere> Aufgabe ist es, {}.",
    ),
    "activity": (
        "Bei Ihnen <geht> es um {}.",
        "Die <Stelle> umfasst <auch> {}.",
        "Als <weitere> Aufgabe nennen Sie {}.",
    ),
}
# Work that one shares in, and so neither sees to nor takes over.
_TAKING_PART = re.compile(
    r"(?i)mit(?:arbeit|hilfe|wirkung)|zusammenarbeit|teilnahme|unterstützung|beteiligung|assistenz"
)
_AS_PLACE = {
    "praktikum": "im Praktikum",
    "volontariat": "im Volontariat",
    "minijob": "im Minijob",
    "duales studium": "im dualen Studium",
    "stelle": "",
}
_COURSE = re.compile(r"(?i)(?:bildung|kurs|lehrgang|schulung|seminar|lehre|unterweisung|belehrung|training)\b")


class German:
    def __init__(self, tone: str) -> None:
        self._tone, self._frames = tone, Frames()

    def clause(self, line: str, is_current: bool, siblings: Sequence[str]) -> Clause | None:
        return clauses.clause(line, is_current)

    def requirement(self, line: str) -> Asked | None:
        return needs.requirement(line)

    def task(self, line: str, siblings: Sequence[str]) -> Asked | None:
        return needs.task(line)

    def self_description(self, line: str) -> str | None:
        return clauses.self_description(line)

    def position(self, job: Job, is_earlier: bool = False) -> str | None:
        if not (post := _post(job)):
            return None
        if not job.current:
            when = "Zuvor" if is_earlier else "Zuletzt"
            return f"{when} war ich {post} tätig." if job.end else f"Ich war {post} tätig."
        since = f"Seit {month_in_words(job.start, 'german')}" if job.start else "Derzeit"
        return f"{since} bin ich {post} tätig." if self._tone == "formal" else f"{since} arbeite ich {post}."

    def wish(self, title: str | None, company: str | None, builds_on: bool = False) -> str:
        word = {"formal": "Position", "modern": "Rolle"}.get(self._tone, "Stelle")
        if title and nouns.NO_PERSON.match(title):
            post = f"Stelle „{title}“"
        else:
            post = f"{word} als {nouns.mid_sentence(title)}" if title else f"ausgeschriebene {word}"
        post += f" {nouns.at(company)}" if company else ""
        if builds_on:
            return f"Mit dieser Erfahrung bewerbe ich mich um die {post}."
        return f"Gern stelle ich mich Ihnen für die {post} vor."

    def lead(self, asked: Asked, is_first: bool) -> str:
        return self._frames.fresh(*_LEADS[asked.kind][: 1 if is_first else None]).format(asked.text)

    def place(self, entry: Job | Project, is_named: bool) -> str:
        if isinstance(entry, Project):
            return f"im Projekt „{name}“" if (name := project_name(entry)) else "in einem Projekt"
        if is_named and entry.current:
            return "in meiner jetzigen Stelle"
        if is_named and (employer := employer_of(entry)):
            return nouns.at(employer)
        return _post(entry) or f"in einer {'weiteren' if entry.current else 'früheren'} Stelle"

    def tell(self, clause: Clause, place: str, is_current: bool, follows: bool) -> str:
        if clause.kind == "sentence":
            return f"{clause.text}."
        if clause.kind == "duty":
            return self._duty(clause, place, is_current, follows)
        opening = place or (self._connective() if follows else "")
        return capital(
            f"{opening} {clause.verb} ich {clause.text}." if opening else f"Ich {clause.verb} {clause.text}."
        )

    def _connective(self) -> str:
        return self._frames.fresh("<außerdem>", "<zudem>", "<daneben>", "<darüber hinaus>", "")

    def _duty(self, duty: Clause, place: str, is_current: bool, follows: bool) -> str:
        n = "n" * duty.is_plural
        belongs = ("gehören" if n else "gehört") if is_current else f"gehörte{n}"
        comes = ("kommen" if n else "kommt") if is_current else ("kamen" if n else "kam")
        sees_to, takes = ("kümmere", "übernehme") if is_current else ("kümmerte", "übernahm")
        own = (
            []
            if _TAKING_PART.search(duty.text) or duty.text[0].isupper()
            else [(f"<{sees_to}>", "mich um {acc}"), (f"<{takes}>", "{acc}")]
        )
        if place:
            frames = [
                f"{{place}} {belongs} {{nom}} zu meinen <Aufgaben>",
                *(f"{{place}} {v} ich {rest}" for v, rest in own),
            ]
            frames.append(f"{{place}} {belongs} {{nom}} zu meiner <Arbeit>")
        elif follows:
            frames = [f"<hinzu> {comes} {{nom}}", *(f"{{too}} {verb} ich {rest}" for verb, rest in own)]
            frames.append(f"<ebenso> {belongs} {{nom}} dazu")
        else:
            frames = [f"zu meiner <Arbeit> {belongs} {{nom}}", *(f"ich {verb} {rest}" for verb, rest in own)]
            frames.append(f"zu meinen <Aufgaben> {belongs} {{nom}}")
        frame = self._frames.fresh(*frames)
        too = self._connective() or "auch" if "{too}" in frame else ""
        return capital(frame.format(place=place, too=too, nom=duty.text, acc=duty.accusative)) + "."

    def both(self, duty: Clause, other: Clause) -> Clause | None:
        text, accusative = f"{duty.text} sowie {other.text}", f"{duty.accusative} sowie {other.accusative}"
        is_legible = len(text) <= MAX_PAIR_CHARACTERS and text.count(" sowie ") == 1 and "," not in duty.text
        return Clause("duty", text, accusative=accusative, is_plural=True) if is_legible else None

    def skills(self, names: list[str]) -> str:
        verb, too = "zählen" if len(names) > 1 else "zählt", self._frames.fresh(" <außerdem>", " <auch>", "")
        return f"Zu meinen Kenntnissen {verb}{too} {listed(list(map(nouns.mid_sentence, names)), 'und')}."

    def qualifications(self, schools: list[Education], papers: list[str]) -> list[tuple[str, list[int]]]:
        sentences = [(text, [place]) for place, school in enumerate(schools) if (text := _degree(school))]
        groups: dict[str, dict[int, str]] = {}
        for place, (frame, name) in enumerate(map(_paper, papers), len(schools)):
            groups.setdefault(frame, {})[place] = name
        for frame, named in groups.items():
            text = frame.format(listed(list(named.values()), "und"), "zählen" if len(named) > 1 else "zählt")
            sentences.append((capital(text), list(named)))
        return sentences

    def studying(self, school: Education) -> str | None:
        name, place = _degree_name(school), nouns.at_school(school.institution or "")
        where = f" {place}" if place else ""
        if re.match(r"\w*(?:[Aa]usbildung|Lehre|[Ww]eiterbildung|Umschulung)\b", name):
            return f"Derzeit mache ich eine {name}."
        name = re.sub(r"^(?:Lehrgang|Kurs) (?:zu[mr] )?", "", name)
        is_title = ROLE_WORD.search(name) and not re.match(r"Bachelor|Master|[BM]\.", name)
        return f"Derzeit bereite ich mich{where} auf den Abschluss {'als ' * bool(is_title)}{name} vor."

    def languages(self, spoken: list[Spoken]) -> str | None:
        said: list[str] = []
        if native := [GERMAN_NAME[each.name] for each in spoken if each.level == NATIVE]:
            said.append(
                f"{listed(native, 'und')} {'sind meine Muttersprachen' if native[1:] else 'ist meine Muttersprache'}"
            )
        for each in (each for each in spoken if each.level != NATIVE):
            word, code = stated_level(each)
            word, name = {"fluent": "fließend"}.get(word, word), GERMAN_NAME[each.name]
            if word in ("verhandlungssicher", "fließend", "sehr gut", "gut"):
                said.append(f"{name} spreche ich {word}" + (f" ({code})" if code else ""))
            elif code:
                said.append(f"{name} spreche ich auf dem Niveau {code}")
        return ", ".join(said) + "." if said else None

    def reservation(self) -> str:
        return (
            "Mein Werdegang deckt nicht jeden Punkt Ihrer Anzeige ab; ich hoffe, er ist dennoch für Sie von Interesse."
        )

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


def _paper(name: str) -> tuple[str, str]:
    phrase = nouns.noun_phrase(name)
    head = next(filter(words.is_noun, name.split()), "")
    if phrase and phrase.accusative.startswith(("den ", "die ", "das ")):
        if _COURSE.search(head):
            return "{} habe ich absolviert.", phrase.accusative
        if re.search("(?i)schein|ausweis|nachweis|brief|karte|erlaubnis|berechtigung|zertifikat|zeugnis|lizenz", head):
            return "Ich besitze {}.", phrase.accusative
    if ROLE_WORD.search(head) and not _COURSE.search(name):
        return "Ich bin {}.", nouns.mid_sentence(name)
    is_name = re.match(r"\S+ [A-ZÄÖÜ]", name)  # "Manuelle Therapie" and "Klasse B" take no article
    return "Zu meinen Qualifikationen {1} {0}.", name if is_name or not phrase else phrase.nominative


def _degree_name(school: Education) -> str:
    name = re.sub(r", (Fachrichtung|Schwerpunkt) ", r" mit \1 ", nouns.spelt_out(school.degree or ""))
    name = re.sub(r"^(?:Examen|Abschluss) (?:als )?(?=[A-ZÄÖÜ])| \d\d?/\d{2,4}$", "", name)
    ending = "e" if re.search(r"(?:in|frau|kraft)\b", name) else "er"
    return nouns.mid_sentence(name.replace("anerk.", f"anerkannt{ending}").replace("gepr.", f"geprüft{ending}"))


def _degree(school: Education) -> str | None:
    name, place = _degree_name(school), nouns.at_school(school.institution or "")
    year, where = f" {school.end[:4]}" if school.end else "", f" {place}" if place else ""
    name = (
        re.sub(r", (?=[A-ZÄÖÜ])", " in ", name, count=1)
        if re.match(r"Bachelor|Master|Diplom\b(?!-)|[BM]\.", name)
        else name
    )
    name = re.sub(r", (.+)", r" (\1)", name)
    if re.match(r"\w*(?:[Aa]usbildung|Lehre|[Ww]eiterbildung|[Ff]ortbildung|Umschulung|Promotion)\b", name):
        return f"Meine {name} habe ich{year} abgeschlossen."
    if re.match(r"\w*[Ss]tudium", name):
        return f"Mein {name}{where} habe ich{year} abgeschlossen."
    if re.match(r"Bachelor|Master|Diplom\b(?!-)|[BM]\.", name):
        return f"Mein Studium{where} habe ich{year} mit dem {name} abgeschlossen."
    return f"Meinen Abschluss als {name} habe ich{year}{where} erworben." if ROLE_WORD.search(name) else None


def _post(job: Job) -> str:
    if job.company and not employer_of(job):
        return f"freiberuflich als {job.role}" if job.role else "freiberuflich"
    role = job.role and f"als {nouns.mid_sentence(nouns.spelt_out(job.role))}"
    if kind := nouns.NO_PERSON.match(job.role or ""):
        role = _AS_PLACE.get(kind[0].lower(), f"in der {kind[0]}")
    return joined(" ", role, job.company and nouns.at(job.company))
