"""What a German word can be, by the tagger's analysis of its parts."""

import re
from functools import lru_cache

from ..tagging import likeliest, tagger, tags

PLURAL = "plural"
# The tagger knows no gender. It follows from a noun's ending, or from the last part of a compound.
_GENDERS = {
    "die": r"ung|ion|heit|keit|schaft|ität|ik|ur|enz|anz|ie|ei|age|arbeit|sicht|fahrt|kunft|nahme|praxis|schicht",
    "der": r"bau|kauf|dienst|schnitt|gang|satz|trieb|wurf|tausch|sand|fang|port|richt|service|schluss|schutz|stand"
    r"|halt|kehr|wechsel|kontakt|lauf|gleich|schlag|druck|schein|ausweis|nachweis|brief|kurs|pass",
    "das": r"ing|ment|wesen|design|[^a]um|ieren|gespräch|geschäft|konzept|system|zeugnis|zertifikat|diplom|seminar",
}


@lru_cache(maxsize=8192)
def _parts(word: str, tag: str) -> tuple[tuple[str, str], ...]:
    return tuple(tagger("ger").analyze(word, tag, taglevel=3)[1]) if tag in tags(word, "ger") else ()


def article(noun: str, has_object: bool = False) -> str | None:
    """der, die, das, `PLURAL`, or None if it cannot be told. With an object, "Fräsen" is a verb and no plural."""
    last = noun.rpartition("-")[2]
    if likeliest(last, "ger") == "NNI" or (has_object and "VV(INF)" in tags(last.lower(), "ger")):
        return "das"
    if known := next((each for each, ending in _GENDERS.items() if re.search(f"(?:{ending})$", last.lower())), None):
        return known
    parts = _parts(last, "NN")
    if parts and parts[-1][1] in ("SUF_NN", "NN_VAR") and not last.endswith(("in", "er")):
        return PLURAL
    return "die" if parts and last.endswith("e") else None


def is_adjective(word: str) -> bool:
    """One that stands before a noun."""
    is_noun = word[0].isupper() and likeliest(word, "ger") in ("NN", "NNI", "NE")
    return (
        not is_noun
        and likeliest(word.lower(), "ger").startswith(("ADJ", "VV"))
        and "ADJ(A)" in tags(word.lower(), "ger")
    )


def is_noun(word: str) -> bool:
    return word[:1].isupper() and likeliest(word, "ger") in ("NN", "NNI", "NE", "FM", "XY", "TRUNC")


def is_finite(word: str) -> bool:
    return word.islower() and likeliest(word, "ger") in ("VA(FIN)", "VM(FIN)", "VV(FIN)")


def is_participle(word: str) -> bool:
    """The tagger takes some for adjectives: "verdrahtet"."""
    looks_so = re.fullmatch(r"(?:ver|be|er|ent|zer|über)[a-zäöüß]{3,}t|[a-zäöüß]+iert", word)
    return word.islower() and (likeliest(word, "ger") == "VV(PP)" or bool(looks_so))


def is_infinitive(word: str) -> bool:
    return word.islower() and likeliest(word, "ger") in ("VV(INF)", "VV(FIN)") and "VV(INF)" in tags(word, "ger")


def infinitive(finite: str) -> str | None:
    return tagger("ger").analyze(finite, "VV(FIN)")[0] if "VV(FIN)" in tags(finite, "ger") else None


def with_zu(verb: str) -> str:
    """ "aufzufüllen", "zu planen"."""
    prefix, kind = next(iter(_parts(verb, "VV(INF)")), ("", ""))
    is_separable = kind == "PTKVZ_SEP" or verb.startswith(("durchführ", "umsetz", "umbau", "umrüst", "sicherstell"))
    return f"{prefix}zu{verb[len(prefix) :]}" if is_separable and prefix else f"zu {verb}"
