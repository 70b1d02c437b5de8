"""A line of a German CV as a clause. Its words are kept, and only their forms, their order and the articles change."""

import re

from ...vocabulary.names import ROLE_WORD
from ..phrasing import FIRST_PERSON, QUALIFYING, Clause, parts_of, small
from ..tagging import likeliest
from . import nouns, words

_LABEL = re.compile(r"^(?:Aufgaben|Tätigkeiten|Schwerpunkte?|Erfolge?): ")
# These name a result and no duty.
_RESULTS = {
    "Senkung": "gesenkt",
    "Steigerung": "gesteigert",
    "Verbesserung": "verbessert",
    "Verkürzung": "verkürzt",
    "Verringerung": "verringert",
    "Erhöhung": "erhöht",
    "Reduzierung": "reduziert",
    "Reduktion": "reduziert",
    "Einführung": "eingeführt",
    "Aufbau": "aufgebaut",
}
# In a CV, these were done to the applicant, or take "sein".
_NOT_WITH_HABEN = re.compile(
    "befördert|ausgezeichnet|gewählt|ernannt|eingesetzt|übernommen|gewechselt|aufgestiegen|gestiegen|gesunken|tätig|beteiligt|vertraut|beschäftigt|angestellt|gereist|bestellt$"
)
_PERSON = re.compile(r"(?i)\w*(?:partner|anleiter|mentor|sprecher|verantwortliche[r]?|beauftragte[r]?|mitglied)(?:in)?")
_CONNECTIVE = "Dort|Hier|Dabei|Außerdem|Zudem|Daneben|Zusätzlich|Darüber hinaus|Des Weiteren"


def clause(line: str, is_current: bool) -> Clause | None:
    parts = parts_of(nouns.spelt_out(_LABEL.sub("", line)))
    if not parts or any(map(QUALIFYING.search, parts[1:])):
        return None
    if re.match(r"(?:Ausbildung|Lehre|Umschulung|Weiterbildung) (?:zu[mr]|als) ", line):
        return None  # the applicant's own, which is no duty
    text, be = parts[0], "bin" if is_current else "war"
    if found := re.fullmatch(rf"Ich (\w+) (?!und )(.+)|(?:{_CONNECTIVE}) (\w+) ich (.+)", text):
        return Clause("deed", re.sub("^auch ", "", found[2] or found[4]), found[1] or found[3])
    if FIRST_PERSON.search(text):
        return None if re.match(r"D(?:a|ies|ort)|Hier|Auch|Vorher|Zuvor|Anschl", text) else Clause("sentence", text)
    if found := re.fullmatch(r"(?i)(\w*(?:zuständig|verantwortlich)) (für [^:]+)", text):
        has_relative = re.search(r", (?:die|der|das|um)\b", text)
        return None if has_relative else Clause("deed", f"{found[2]} {found[1].lower()}", be)
    if done := _with_participle(text) or _result(text):
        return Clause("deed", done, "habe")
    if action := as_infinitive(text):
        return Clause("deed", f"die Aufgabe, {action}", "habe" if is_current else "hatte")
    if _is_person(text):
        is_title = "," not in text and nouns.noun_phrase(text, with_articles=False)
        return Clause("deed", nouns.mid_sentence(text), be) if is_title else None
    # "Montage Halle 2" is a label, and a line that ends with a preposition was cut off.
    is_label = re.match(r"[A-ZÄÖÜ][\w-]+ [A-ZÄÖÜ]", text) and not words.is_adjective(text.split()[0])
    if (
        is_label
        or re.search(r" / |, \d", text)
        or likeliest(text.split()[-1], "ger").startswith("APPR")
        or not (phrase := nouns.noun_phrase(text))
    ):
        return None
    if text.partition(" ")[0] in _RESULTS and re.search(r" (?:um|auf) (?:\w+ )?\d", text):
        return Clause("deed", f"{phrase.accusative} erreicht", "habe")
    return Clause("duty", phrase.nominative, accusative=phrase.accusative, is_plural=phrase.is_plural)


def _is_person(text: str) -> bool:
    head = next(filter(words.is_noun, text.replace(",", "").split()), "")
    is_role = ROLE_WORD.search(head) and not re.search("(?:ung|kum|enz|en)$", head)
    return bool(is_role or _PERSON.fullmatch(head))


def _with_participle(text: str) -> str | None:
    """ "Anträge geprüft", to follow "habe ich"."""
    *before, last = text.split()
    if not before or not words.is_participle(last) or _NOT_WITH_HABEN.match(last) or re.search(r":| [–-] ", text):
        return None
    if any(words.is_finite(word) and not words.is_participle(word) and word[-2:] != "en" for word in before):
        return None
    if before[-1] == "und" and before[1:] and not words.is_participle(before[-2]):
        return None  # in "massiv und furniert", it is an adjective
    *former, latest = text.rsplit(", ", 1)
    is_listed = former and words.is_participle(former[0].split()[-1]) and " und " not in latest
    return _as_object(f"{former[0]} und {latest}" if is_listed else text)


def _as_object(text: str) -> str | None:
    """With the article that a lone noun needs, and without the capital of a word that is no noun."""
    first, second = [*text.split(), ""][:2]
    if words.is_adjective(first) and first.endswith("en") and words.article(second) != words.PLURAL:
        return f"einen {small(text)}"
    if words.is_adjective(first) and first.endswith("es"):
        return f"ein {small(text)}"
    if words.is_noun(first) and second.islower() and second != "und" and re.search(r" um \d", text):
        # What was raised or cut by so much is a certain one.
        article = {"der": "den ", "die": "die ", "das": "das ", words.PLURAL: "die "}
        return article.get(words.article(first) or "", "") + text
    if words.is_noun(first.rstrip(",")) or first[0].isdigit():
        return text
    return small(text) if likeliest(first.lower(), "ger").startswith(("ADJ", "ART", "CARD", "APPR", "ADV")) else None


def _result(text: str) -> str | None:
    """ "Senkung der Kosten um 9 % durch Umbau" as "die Kosten durch Umbau um 9 % gesenkt"."""
    found = re.fullmatch(r"(\w+) (der|einer|eines|von) ((?:[a-zäöüß]+en )*)([A-ZÄÖÜ][\w-]+)((?: [^,:]+)?)", text)
    if not found or found[1] not in _RESULTS or re.search(r"\b(?:und|sowie)\b", found[5]):
        return None
    adjectives, noun = found[3], found[4]
    rest = re.sub(r" (um \d+\s?%) (durch .+)", r" \2 \1", found[5])
    # Only where the accusative is certain.
    if found[2] == "einer":
        return f"eine {adjectives.replace('en ', 'e ')}{noun}{rest} {_RESULTS[found[1]]}"
    if found[2] == "eines" and (gender := words.article(noun := noun.removesuffix("s"))) in ("der", "das"):
        article, ending = ("einen", "en ") if gender == "der" else ("ein", "es ")
        return f"{article} {adjectives.replace('en ', ending)}{noun}{rest} {_RESULTS[found[1]]}"
    is_name = found[2] == "von" and (noun.isupper() or likeliest(noun, "ger") == "NE")
    if adjectives or not (is_name or found[2] == "der"):
        return None
    return f"{'' if is_name else 'die '}{noun}{rest} {_RESULTS[found[1]]}"


def as_infinitive(text: str) -> str | None:
    """ "Regale auffüllen und Ware prüfen" as "Regale aufzufüllen und Ware zu prüfen"."""
    tokens = text.split()
    if len(tokens) < 2 or not words.is_infinitive(tokens[-1]) or re.search(r":| [–-] | zu \w+$", text):
        return None
    for place, token in enumerate(tokens):
        verb, following = token.rstrip(","), tokens[place + 1 : place + 2]
        if words.is_infinitive(verb) and (token != verb or following in ([], ["und"], ["sowie"], ["oder"])):
            tokens[place] = words.with_zu(verb) + token[len(verb) :]
        elif words.is_finite(verb) and not verb.endswith("en"):
            return None
    verbs = [place for place, (new, old) in enumerate(zip(tokens, text.split(), strict=True)) if new != old]
    if verbs[1:] and tokens[verbs[-2]].endswith(","):
        tokens[verbs[-2]] = f"{tokens[verbs[-2]][:-1]} und"
    return _as_object(re.sub(r"(?:^|(?<=, )|(?<= und ))[A-ZÄÖÜ]\w+(?= \w*zu)", _with_article, " ".join(tokens)))


def _with_article(noun: re.Match[str]) -> str:
    """For an object that stands alone before its verb, and is no item of a list."""
    before = noun.string[: noun.start()].split()[-2:]
    article = {"der": "den ", "die": "die ", "das": "das "}.get(words.article(noun[0]) or "", "")
    return noun[0] if any(map(words.is_noun, before)) else article + noun[0]


def self_description(line: str) -> str | None:
    """A summary's "Erzieherin mit sechs Jahren Erfahrung", or its sentence that opens with "Ich bin", as that."""
    parts = parts_of(nouns.spelt_out(line))
    text = parts[0].removeprefix("Ich bin ") if len(parts) == 1 else ""
    if not 3 < text.count(" ") < 26 or not _is_person(text) or not nouns.noun_phrase(text, with_articles=False):
        return None
    return f"Ich bin {small(text) if words.is_adjective(text.split()[0]) else text}."
