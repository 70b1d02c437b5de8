"""What an English word can be: its forms by LemmInflect's lexicon, and its likelihood by the tagger."""

import re
from functools import lru_cache

from ..tagging import likeliest, tags

DETERMINERS = frozenset(
    """a an the my our your their its his her all each every this these those both several multiple various some
    any no one two three four five six seven eight nine ten eleven twelve twenty around about approximately""".split()  # noqa: SIM905
)
AUXILIARIES = frozenset(
    """is are was were am has have had will would can could must should may might""".split()  # noqa: SIM905
)
_WITHOUT_ARTICLE = ("ing", "copy", "code", "people")
_VERB_ENDING = re.compile(r"[a-z]{3,}(?:ate|i[sz]e|ify)")


@lru_cache(maxsize=8192)
def lemmas(word: str) -> dict[str, tuple[str, ...]]:
    """By part of speech. Empty for a word that the lexicon lacks."""
    import lemminflect

    return lemminflect.getAllLemmas(word.lower())


@lru_cache(maxsize=8192)
def _forms(lemma: str, part: str) -> dict[str, tuple[str, ...]]:
    import lemminflect

    return lemminflect.getAllInflections(lemma, part)


def base_of(word: str, form: str) -> str | None:
    """The verb of which the word can be this form: VB, VBZ, VBD, VBN or VBG."""
    prefix, hyphen, word = word.lower().rpartition("-")
    if hyphen and prefix not in ("co", "re", "cross", "e"):
        return None
    for lemma in lemmas(word).get("VERB", ()):
        forms = _forms(lemma, "VERB")
        if word in forms.get(form, forms.get("VBD", ()) if form == "VBN" else ()):
            return prefix + hyphen + lemma
    derived = None if lemmas(word) else re.fullmatch(r"(up|out|over|under|re)([a-z]{4,})", word)
    if derived and form in ("VBD", "VBN") and not word.endswith("ed") and (base := base_of(derived[2], form)):
        return derived[1] + base if base != derived[2] else None  # "upsold"
    # Every trade has verbs that no lexicon lists, and those are regular.
    guess = {"VB": word, "VBZ": word.removesuffix("s") if word.endswith("s") else ""}.get(form, "")
    if guess and not lemmas(word) and _VERB_ENDING.fullmatch(guess):
        return prefix + hyphen + guess
    ending = {"VBD": "ed", "VBN": "ed", "VBG": "ing"}.get(form)
    is_regular = ending and re.fullmatch(rf"[a-z]{{3,}}(?<!e){ending}", word)
    return prefix + hyphen + word if is_regular and (not lemmas(word) or "VERB" in lemmas(word)) else None


def is_past(word: str) -> bool:
    """ "Wound" is seldom the past of "wind"."""
    return bool(base_of(word, "VBD")) and ("NOUN" not in lemmas(word) or likeliest(word.lower(), "en").startswith("VV"))


def past_of(verb: str) -> str:
    prefix, hyphen, stem = verb.rpartition("-")
    return prefix + hyphen + _forms(stem, "VERB").get("VBD", (f"{stem.removesuffix('e')}ed",))[0]


def verb_odds(word: str) -> float:
    """The logarithm of how much oftener the word is a verb in the present tense than anything else."""
    if not set(lemmas(word.rpartition("-")[2])) - {"VERB"}:
        return 5
    scores = tags(word.lower(), "en")
    verb = max((scores[tag] for tag in ("VVI", "VVB", "VVZ", "VDB", "VDI") if tag in scores), default=-99)
    other = max((score for tag, score in scores.items() if tag.startswith(("NN", "AJ"))), default=-99)
    return max(-5, min(verb - other, 5))


def is_preposition(word: str) -> bool:
    return word.islower() and (likeliest(word, "en") in ("PRP", "PRF", "TO0") or word in ("as", "via", "using"))


def is_particle(word: str) -> bool:
    return word in ("up", "out", "off", "down", "back", "after")


def is_adjective(word: str) -> bool:
    parts = lemmas(word)
    return "ADJ" in parts and ("NOUN" not in parts or likeliest(word.lower(), "en").startswith("AJ"))


def is_adverb(word: str) -> bool:
    return likeliest(word.lower(), "en") == "AV0" and "ADJ" not in lemmas(word)


def is_noun(word: str) -> bool:
    """Whether it can close a noun phrase, as a name or an unknown word can."""
    parts = lemmas(word)
    is_participle = word.endswith("ed") and "NOUN" not in parts
    return not is_participle and (not parts or word.endswith("ing") or ("NOUN" in parts and not is_adjective(word)))


def is_plural(word: str) -> bool:
    nouns = lemmas(word).get("NOUN")
    return word.lower() not in nouns if nouns else bool(re.search("[^siu]s$", word))


def needs_article(noun: str, if_often_counted: bool = False) -> bool:
    """Whether the singular cannot stand alone, as "team" cannot and "care" can."""
    plurals = _forms(noun, "NOUN").get("NNS", ()) if noun.islower() and not is_plural(noun) else ()
    if not lemmas(noun) and re.fullmatch("[a-z]{3,}[eo]r", noun):  # a tool that is named for what it does
        return True
    if not plurals or noun.endswith(_WITHOUT_ARTICLE) or is_adjective(noun) or is_adverb(noun):
        return False
    if noun not in plurals:
        return True
    many, one = tags(plurals[0], "en").get("NN2", -99), tags(noun, "en").get("NN1", 0)
    return if_often_counted and many - one > -1.3
