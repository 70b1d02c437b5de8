"""Languages, and how well they are spoken."""

import re
from typing import NamedTuple

_NAMES = """Deutsch=German Englisch=English Französisch=French Spanisch=Spanish Italienisch=Italian Russisch=Russian
Portugiesisch=Portuguese Niederländisch=Dutch Polnisch=Polish Tschechisch=Czech Türkisch=Turkish Arabisch=Arabic
Chinesisch=Chinese Mandarin=Mandarin Japanisch=Japanese Koreanisch=Korean Schwedisch=Swedish Dänisch=Danish Hindi=Hindi
Norwegisch=Norwegian Finnisch=Finnish Griechisch=Greek Ukrainisch=Ukrainian Rumänisch=Romanian Ungarisch=Hungarian
Kroatisch=Croatian Serbisch=Serbian Vietnamesisch=Vietnamese Persisch=Persian Hebräisch=Hebrew Walisisch=Welsh"""
GERMAN_NAME = {english: german for german, english in (pair.split("=") for pair in _NAMES.split())}
_ENGLISH_NAME = {name.lower(): english for english, german in GERMAN_NAME.items() for name in (english, german)}
_LANGUAGE = re.compile(
    rf"\b({'|'.join(_ENGLISH_NAME)})(?:kenntnis\w*|e[rn]?(?= (?:\w+ ){{0,2}}Sprach))?\b"
    r"(?! (?:univers|market|compan|law|citizen|passport|tax|literature|customer|client))",
    re.IGNORECASE,
)
NATIVE = 7
# On the scale of the European framework, from 1 for A1 to 6 for C2. A stated code counts before any word.
_LEVELS = [
    (NATIVE, r"mutterspr|native|mother tongue|first language|bilingual"),
    *((index + 1, rf"\b{code}\b") for index, code in enumerate(("A1", "A2", "B1", "B2", "C1", "C2"))),
    (2, r"grund(?:kenntnis|lagen)|basic|beginner|elementary|anfänger|schulkenntnis"),
    (2, r"holiday|school|tourist|a little|\bsome\b|\bfew\b|\bwenig|\betwas\b|brocken|urlaub"),
    (5, r"verhandlungssicher|flie(?:ß|ss)end|fluen|ex[cz]ellent|full professional|sehr gut|very good"),
    (5, r"advanced|proficient"),
    (3, r"intermediate|conversational|limited working"),
    (4, r"\bgut|\bgood\b|\bsicher|professional|working|strong"),
]


class Spoken(NamedTuple):
    name: str
    """In English."""
    level: int | None
    wording: str
    """The words that give the level."""


def languages_in(text: str) -> list[Spoken]:
    found = list(_LANGUAGE.finditer(text))
    spoken: dict[str, Spoken] = {}
    # Levels either all lead their languages ("fluent German, good English") or all follow them.
    levels_lead = bool(found) and level_of(text[: found[0].start()]) is not None
    wording = ""
    for index, match in enumerate(found):
        before = text[found[index - 1].end() if index else 0 : match.start()]
        after = text[match.end() : found[index + 1].start() if index + 1 < len(found) else None]
        if levels_lead:
            coded = re.match(r"[^,;()]{0,25}\(?[^,;()]{0,25}\b[ABC][12]\b", after)
            is_shared = re.fullmatch(r"-? ?(?:,|and|und|or|oder|/|sowie) ?", before)
            before = re.sub(r"^[^,;]*?\b[ABC][12]\b", "", before) if index else before
            own = coded[0] if coded else before
            wording = own if level_of(own) or not is_shared else wording
        else:
            # In "German and Turkish (native)", one level is for both.
            is_shared = re.fullmatch(r" (?:and|und|&) ", after) and index + 1 < len(found)
            wording = text[found[index + 1].end() :].partition(",")[0][:30] if is_shared else after[:60]
        name = _ENGLISH_NAME[match[1].lower()]
        spoken.setdefault(name, Spoken(name, level_of(wording), wording))
    return list(spoken.values())


def level_of(text: str) -> int | None:
    return next((level for level, pattern in _LEVELS if re.search(pattern, text, re.IGNORECASE)), None)


def without_languages(text: str) -> str:
    return _LANGUAGE.sub(" ", text)


def stated_level(spoken: Spoken) -> tuple[str, str]:
    """The word and the code with which the CV itself gives this level. Either may be empty."""
    words = re.findall(r"(?i)verhandlungssicher|fließend|fluent|sehr gut|\bgut", spoken.wording)
    codes = re.findall(r"\b[ABC][12]\b", spoken.wording)
    return (
        next((word.lower() for word in words if level_of(word) == spoken.level or codes), ""),
        next((code for code in codes if level_of(code) == spoken.level), ""),
    )
