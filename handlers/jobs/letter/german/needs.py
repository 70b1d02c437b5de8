"""A requirement or a task of a German posting, in words that a letter can use of it."""

import re

from ..phrasing import MAX_NEED_WORDS, Asked, AskedKind, parts_of, small
from . import clauses, nouns, words

_DETAIL = re.compile(
    r",? (?:z\. ?B|bspw|beispielsweise|wie|insbesondere|idealerweise|vorzugsweise|möglichst|gerne?|einschließlich"
    r"|unter anderem|oder vergleichbar\w*)\b.*| [–—-] .*|, (?:die|der|das|um|wo)\b.*"
)
_WEIGHT = re.compile(
    r" (?:(?:ist|sind|wäre|wären) .*|von Vorteil|wünschenswert|erforderlich|erwünscht|vorausgesetzt|setzen wir voraus)$"
    r"|^(?:Idealerweise|Vorzugsweise|Möglichst|Gerne?|Wünschenswert:?) "
)
_YEARS = re.compile(r"(?i)^(?:mindestens |mind\. )?[\w–-]+ Jahre? ")
_SPEAKER = re.compile(
    r"\b(?:[Dd](?:u|ich|ir|ein\w*)|Sie|Ihr\w*|Ihnen|[Ww]ir|uns|sich|dabei|hierbei|dies\w*|deren|dessen|kein\w*|nicht)\b|[:/]"
)
_PARTICLE = "durch|um|auf|aus|ein|mit|vor|ab|an|weiter|sicher|bereit|zusammen"


def requirement(line: str) -> Asked | None:
    text = _WEIGHT.sub("", _main_part(line))
    owned = re.fullmatch(r"(?:Sie|Du) (?:(?:haben|hast|besitz\w+|verfüg\w+ über) (.+)|bring\w+ (.+) mit)", text)
    if owned and words.is_participle((owned[1] or "-").split()[-1]):
        return _asked("person", f"{owned[1]} hat")
    text = re.sub(r"^(?:bereits|schon|idealerweise) ", "", owned[1] or owned[2]) if owned else text
    text, counted = _YEARS.subn("", text)
    if counted and "erfahrung" not in text.lower():
        return None
    if owned and not _has_second_verb(text):
        return _asked("thing", text)
    if owned or text.startswith(("Voraussetzung", "Bedingung")):
        return None
    phrase = nouns.noun_phrase(text, with_articles=bool(re.match(r"(?:\w+es )?\w+en (?:von|de[rs]|\w+er) ", text)))
    return _asked("thing", phrase and phrase.accusative)


def task(line: str) -> Asked | None:
    text = _main_part(re.sub(r"^[\w* -]{3,30}: (?=Sie |Du )", "", line))
    if told := re.fullmatch(rf"(?:Sie|Du) ([a-zäöüß]+)(?: und ([a-zäöüß]+))? ([^,]+?)(?: ({_PARTICLE}))?", text):
        *verbs, rest, particle = told.groups()
        infinitives = [words.infinitive(verb) or "" for verb in verbs if verb]
        if not all(infinitives) or _has_second_verb(rest) or {"lernen", "erhalten", "bekommen"} & set(infinitives):
            return None
        said = [f"zu {verb}" for verb in infinitives]
        said[-1] = f"{particle}zu{infinitives[-1]}" if particle else said[-1]
        return _asked("action", f"{rest} {' und '.join(said)}")
    if action := clauses.as_infinitive(text):
        return _asked("action", action)
    article = re.match(r"(?:Die|Das) (?=\w)", text)
    phrase = nouns.noun_phrase(text[article.end() :] if article else text)
    return _asked("activity", phrase and (small(text) if article else phrase.accusative))


def _has_second_verb(text: str) -> bool:
    """One that would keep its personal ending."""
    joined = re.findall(r"(?:\bund|\bsowie|\boder|,) (\w+)", text)
    return any(words.is_finite(word) or words.is_infinitive(word) for word in joined)


def _main_part(line: str) -> str:
    text = re.sub(r" \([^()]*\)", "", nouns.spelt_out(line))
    return "".join(parts_of(_DETAIL.sub("", text))[:1])


def _asked(kind: AskedKind, text: str | None) -> Asked | None:
    if not text or text.count(" ") >= MAX_NEED_WORDS or _SPEAKER.search(text):
        return None
    return Asked(kind, re.sub(r"\b[Uu]nser", "Ihr", text))
