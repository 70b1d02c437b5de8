"""Which words of an English question are its verbs. Papers word those freely, so no search should require them."""

from collections.abc import Sequence

from ..common.word_forms import frequencies, lemmas
from .vocabulary import ASKING_WORDS, AUXILIARIES, DETERMINERS, FILLER_WORDS, PARTICIPLES, PREPOSITIONS

MIN_VERB_SHARE = 0.3
"""Of a word's uses that are in -ed or -ing, for it to be taken for a verb after "to"."""
_BEFORE_GERUND = frozenset({"at", "by", "when", "while", "without"})
_BE_OR_HAVE = frozenset({"is", "are", "was", "were", "be", "been", "has", "have", "had"})


def verb_places(tokens: Sequence[str]) -> set[int]:
    """A text that asks nothing, such as a keyword, has none."""
    words = [token if token[1:].islower() or len(token) == 1 else f"{token}!" for token in tokens]  # no name is one
    words = [word.lower() for word in words]
    if not words or not (words[0] in ASKING_WORDS | AUXILIARIES | _BE_OR_HAVE or "?" in words or len(words) > 5):
        return set()
    around = zip([".", *words], words, [*words[1:], "."], strict=False)
    found = {place for place, three in enumerate(around) if _is_verb(*three)}
    return found | _main_verb(words, found)


def _is_verb(before: str, word: str, after: str) -> bool:
    kinds = lemmas(word)
    if "VERB" not in kinds or before in DETERMINERS or word in PARTICIPLES:
        return False
    is_only_verb, has_object = len(kinds) == 1, after[0].isalnum() and after not in PREPOSITIONS | {"and", "or"}
    if word.endswith("ing") and word not in kinds["VERB"]:
        is_before_phrase = after in DETERMINERS or set(lemmas(after)) == {"ADJ"}
        is_purpose = before in _BEFORE_GERUND or (is_only_verb and before in ("for", "in"))
        return has_object and (is_purpose or (is_before_phrase and before in PREPOSITIONS))
    if word.endswith("ed") and word not in kinds["VERB"]:
        return after in PREPOSITIONS or (before in _BE_OR_HAVE and not has_object)
    if before == "to":
        return is_only_verb or (has_object and word in kinds["VERB"] and _verb_share(word) >= MIN_VERB_SHARE)
    return is_only_verb and before not in PREPOSITIONS


def _main_verb(words: list[str], found: set[int]) -> set[int]:
    """After "does" or "which" a verb must come. Of the words that may be it, the one that most often is."""
    start = next((place for place, word in enumerate(words) if word in AUXILIARIES), None)
    if start is None and (words[0] not in ("which", "what") or _BE_OR_HAVE.intersection(words)):
        return set()
    first = (start or 0) + 1
    end = next((place for place in range(first, len(words)) if words[place] in ("?", ".", ";")), len(words))
    possible = [
        place
        for place in range(first, end)
        if words[place] in lemmas(words[place]).get("VERB", ()) and words[place - 1] not in DETERMINERS | PREPOSITIONS
    ]
    if any(place in found or words[place] in FILLER_WORDS | _BE_OR_HAVE for place in possible):
        return set()
    has_subject = start is not None and start > 1 and words[0] in ("which", "what")
    possible = [place for place in possible if place > first or has_subject]
    return {max(possible, key=lambda place: _verb_share(words[place]))} if possible else set()


def _verb_share(word: str) -> float:
    known = frequencies()
    stems = {word, word.removesuffix("e"), word + word[-1], word.removesuffix("y") + "i"}
    as_verb = sum(known.get(stem + ending, 0) for stem in stems for ending in ("ed", "ing"))
    return as_verb / (as_verb + known.get(word, 0) + known.get(f"{word}s", 0) + 1)
