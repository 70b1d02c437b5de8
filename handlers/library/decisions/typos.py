"""Tell a statement whose spelling was mended from one that says something else."""

import re
from collections.abc import Callable
from difflib import SequenceMatcher
from itertools import groupby

from ....state.index.analyser import flatten
from ....state.index.stop_words import ALL_STOP_WORDS

IsWord = Callable[[str], bool]
"""Whether this is a common word, and so no typing error. Many rarer words are not known as such."""
_NEGATION = re.compile(r"not?|never|nor|t|without|nichts?|nie(?:mals)?|kein(?:e[mnrs]?)?|ohne")


def is_minor_edit(before: str, after: str, is_word: IsWord) -> bool:
    """Whether only typing errors were mended, or words added at the end. Both are bare words in lower case."""
    old, new = before.split(), after.split()
    if min(len(old), len(new)) < 3:
        return False
    allowed = 2 + len(old) // 20
    for kind, i, j, k, m in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        gone, come = old[i:j], new[k:m]
        if kind == "equal" or _is_doubled(old, i, j, come) or _is_doubled(new, k, m, gone):
            continue
        if "".join(gone) == "".join(come) and "".join(gone).isalpha():  # a space too many or too few
            allowed -= 1
            continue
        both = min(len(gone), len(come))
        rest, is_at_end = gone[both:] + come[both:], (j, m) == (len(old), len(new))
        if rest and (not is_at_end or any(map(_NEGATION.fullmatch, rest))):
            return False
        allowed -= both
        if allowed < 0 or not all(_is_typo(one, other, is_word) for one, other in zip(gone, come, strict=False)):
            return False
    return allowed >= 0


def _is_doubled(words: list[str], start: int, end: int, instead: list[str]) -> bool:
    """As in "the the"."""
    beside = (*words[max(start - 1, 0) : start], *words[end : end + 1])
    return not instead and end == start + 1 and words[start].isalpha() and words[start] in beside


def _is_typo(old: str, new: str, is_word: IsWord) -> bool:
    from rapidfuzz.distance import OSA

    if not (old + new).isalpha():
        return False
    if flatten(old) == flatten(new):
        return True
    distance, shorter = OSA.distance(old, new), min(len(old), len(new))
    if distance == 1 and shorter >= 3:
        squeezed = [[letter for letter, _ in groupby(word)] for word in (old, new)]
        if sorted(old) == sorted(new) or squeezed[0] == squeezed[1] or old.rstrip("s") == new.rstrip("s"):
            return True  # two letters swapped, one doubled, or a plural
    was_word, is_now = (
        word in ALL_STOP_WORDS or bool(_NEGATION.fullmatch(word)) or is_word(word) for word in (old, new)
    )
    if (was_word and is_now) or shorter < 2:  # "hire" and "fire", or plans A and B
        return False
    if is_now:
        is_long = shorter >= 8 and old[:2] == new[:2]
        return distance <= 1 + is_long and (old[0] == new[0] or new in ALL_STOP_WORDS)
    # Two rare words or names often differ in just their first or last letter.
    return distance == 1 and shorter >= 5 and old[0] == new[0] and (old[-1] == new[-1] or len(old) != len(new))
