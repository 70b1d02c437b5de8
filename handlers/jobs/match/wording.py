"""How much of a requirement's wording a line of the CV has, in whatever form: inflected, compounded or abbreviated."""

import re
from difflib import SequenceMatcher
from functools import lru_cache

from ..vocabulary.words import stems

MIN_COMMON = 5
"""Letters. Shorter stretches are shared by unrelated words."""

_WORD = re.compile(r"[^\W\d_]+")
_SMALL = frozenset(["a", "an", "and", "for", "in", "of", "the", "to", "with", "der", "des", "für", "und", "zur"])
_ABBREVIATION = re.compile(r"(?<![\w.])(?:[A-Z][a-z]?){2,6}(?=s?\d*(?![\w.]\w)\b)")
_NAME = re.compile(r"\b(?:[A-Z][a-z]{0,2}(?:[A-Z][a-z]{0,2})+\d*|\d{3,5}|[A-Z]\d+[A-Z]?)\b")
_NO_NAMES = frozenset(["UK", "US", "USA", "EU", "IT", "PC", "EDV", "CV", "OR", "AND", "IHK", "HWK", "MS", "NVQ", "QCF"])


def spelt_out(line: str, requirement: str) -> str:
    """The line with the requirement's form beside each abbreviation or long form: "BLS (Basic Life Support)"."""
    for short, long in _pairs(line, requirement):
        line = re.sub(rf"\b{short}s?\d*\b", lambda found, long=long: f"{found[0]} ({long})", line, count=1)
    for short, long in _pairs(requirement, line):
        line = line.replace(long, f"{long} ({short})", 1)
    return line


def _pairs(abbreviated: str, worded: str) -> list[tuple[str, str]]:
    """The abbreviations of one text for which the other has words with those initials."""
    shorts = (
        dict.fromkeys(_ABBREVIATION.findall(abbreviated)) if not abbreviated.isupper() or len(abbreviated) < 16 else {}
    )
    initialled = _initials(worded)
    return [
        (short, initialled[letters])
        for short in shorts
        if (letters := re.sub("[a-z]", "", short)) in initialled and initialled[letters] not in abbreviated
    ]


@lru_cache(maxsize=4096)
def _initials(text: str) -> dict[str, str]:
    found: dict[str, str] = {}
    for phrase in re.split(r"[,;:()|.]| - ", text):
        words = list(_WORD.finditer(phrase))
        for start in range(len(words)):
            for end in range(start + 2, min(start + 7, len(words)) + 1):
                run = [word[0] for word in words[start:end]]
                if run[0].lower() in _SMALL or run[-1].lower() in _SMALL or any(word.isupper() for word in run):
                    continue
                for counted in ([word for word in run if word.lower() not in _SMALL], run):
                    # Two initials agree by chance too often, unless the words are a name.
                    if len(counted) > 2 or all(word[0].isupper() for word in run):
                        letters = "".join(word[0] for word in counted).upper()
                        found.setdefault(letters, phrase[words[start].start() : words[end - 1].end()])
    return found


def names_in(text: str) -> frozenset[str]:
    """Abbreviations and the numbers of standards, which mean nothing unless they are the same."""
    names = (name.removesuffix("s") for name in _NAME.findall(text) if not text.isupper() or len(text) < 16)
    return frozenset(name.upper() for name in names if name not in _NO_NAMES and not re.fullmatch(r"(19|20)\d\d", name))


def lacking_names(wanted: frozenset[str], text: str) -> frozenset[str]:
    held = text.upper().replace(".", "")
    return frozenset(name for name in wanted if not re.search(rf"(?<![A-Z]){name}S?(?![A-Z])", held))


def coverage(requirement: str, line: str) -> float:
    """From 0 to 1: the share of the requirement's words and names that the line has."""
    names = names_in(requirement)
    words = _words(_NAME.sub(" ", requirement))
    if not names and not words:
        return 0
    held = _words(line)
    shown = sum(max((_likeness(word, other) for other in held), default=0) for word in words)
    return (shown + len(names) - len(lacking_names(names, line))) / (len(words) + len(names))


@lru_cache(maxsize=4096)
def _words(text: str) -> frozenset[str]:
    return frozenset(word for word in _WORD.findall(text.lower()) if stems(word))


@lru_cache(maxsize=65536)
def _likeness(wanted: str, held: str) -> float:
    """A compound may have the other word or a part of it, and a clipped word has its start: "admin"."""
    [stem] = stems(wanted)
    if stem in stems(held):
        return 1
    if min(len(wanted), len(held)) < MIN_COMMON or not (stem[:4] in held or stem[-4:] in held or held[:4] in wanted):
        return 0
    common = SequenceMatcher(None, wanted, held, autojunk=False).find_longest_match().size
    if common < MIN_COMMON:
        return 0
    return 0.8 if wanted.startswith(held) else min(0.9, common / len(stem))
