"""What dictionaries say of an English word: how common it is, its parts of speech, and its other forms."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from fnmatch import translate
from functools import cache

_WORD = re.compile(r"[^\W_]+")


def counted_words(texts: Iterable[str]) -> Counter[str]:
    return Counter(word for text in texts for word in _WORD.findall(text.casefold()))


@cache
def frequencies() -> Mapping[str, int]:
    """In everyday speech. A word that is merely known has 50."""
    from spellchecker import SpellChecker

    return {word: count for word, count in SpellChecker("en").word_frequency.items() if word.isalpha()}


def lemmas(word: str) -> Mapping[str, tuple[str, ...]]:
    """By NOUN, VERB, ADJ, ADV and AUX. Names and most terms of a field have none."""
    from lemminflect import getAllLemmas

    return getAllLemmas(word.lower())


def other_numbers(word: str) -> list[str]:
    """The plural of a noun in the singular, and the singular of one in the plural."""
    from lemminflect import getAllInflections

    if acronym := re.fullmatch(r"([A-Z]{3,})(s?)", word):
        return [acronym[1] + "s" * (not acronym[2])]
    if not re.fullmatch(r"[A-Z]?[a-z]{3,}", word):
        return []
    if not (known := lemmas(word := word.lower())):
        return _by_rule(word)
    forms = (getAllInflections(noun, "NOUN") for noun in known.get("NOUN", ()))
    found = [form for inflected in forms for tag in ("NN", "NNS") for form in inflected.get(tag, ())]
    return [form for form in dict.fromkeys(found) if form != word]


def _by_rule(word: str) -> list[str]:
    rules = (
        (r"(?:ss|us|is|ics|ing|ed|al|ly)$", None),
        (r"ies$", "y"),
        (r"(?:(?<=ch|sh|ss)|(?<=x))es$|s$", ""),
        (r"(?<=[^aeiou])y$", "ies"),
        (r"(?:(?<=ch|sh)|(?<=x))$", "es"),
        (r"$", "s"),
    )
    pattern, ending = next(rule for rule in rules if re.search(rule[0], word))
    return [] if ending is None else [re.sub(pattern, ending, word, count=1)]


def completions(pattern: str, own: Mapping[str, int]) -> list[str]:
    """The real words that fit `ecolog*` or `wom*n`: those of the user's `own` texts, then the commonest others."""
    fits, known = re.compile(translate(pattern.casefold())).match, frequencies()
    words = [*filter(fits, own), *filter(fits, known)]
    return sorted(set(words), key=lambda word: (-own.get(word, 0), -known.get(word, 0), len(word), word))


def is_proper_noun(word: str) -> bool:
    """The dictionary has some thousands: countries, peoples, cities and people. China is one, and a common noun too."""
    from lemminflect import getAllLemmas

    return bool(getAllLemmas(word.capitalize(), "PROPN"))
