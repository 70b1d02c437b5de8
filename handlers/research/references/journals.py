"""The name of a journal or of proceedings, as a reference prints it."""

import re

from ..common.citation_styles import official_title, title_by_issn
from ..common.identifiers import folded
from ..common.word_forms import frequencies, is_proper_noun, lemmas
from .casing import MINOR_WORDS

_SMALL = MINOR_WORDS | frozenset(
    """about among between y e et da das do dos del della di du des la las le les los el en em para sobre und für fur
    der die zur zum im""".split()  # noqa: SIM905
)
_LATIN = frozenset({"acta", "ars", "nova", "vita", "rev", "lex", "iuris"})
_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)*")
_BYLINE = re.compile(r"(?i)\s*[:=] (?:the |an? )?official (?:journal|publication|organ)\b.*| = .*| : [A-Z]{2,8}$")
_PLACE = re.compile(r"\s*\(([^()]+)\)$")
_NOT_A_PLACE = re.compile(r"\b(?:Series|Part|Section|Volume)\b")


def journal_name(name: str, issn: str | None = None) -> str:
    """Web of Science writes it in capitals, and PubMed in lower case, with its place or its society."""
    name = _BYLINE.sub("", name).replace(" : ", ": ")
    if issn and (full := _spelled_out(name, issn)):
        return full
    if (place := _PLACE.search(name)) and _is_place(place[1]) and not is_abbreviated(name):
        name = name[: place.start()]
    if name.isupper():
        official = official_title(name)
        return official or _WORD.sub(lambda word: _capitalised(word, _lowered(word[0])), name)
    words = _WORD.findall(name)
    is_english = all(word.lower() in frequencies() or not word.islower() for word in words)
    return _WORD.sub(lambda word: _capitalised(word, word[0]), name) if is_english else name


def is_abbreviated(name: str) -> bool:
    """As in "Br J Cancer" or "Clin. Pharmacokinet."."""
    words = _WORD.findall(name)
    cut = re.search(r"\bJ\b|\b(?:Int|Res|Sci|Rev|Clin|Am|Eur|Proc|Trans|Med|Ann|Arch|Biol|Chem|Phys)\b(?!-)", name)
    return len(words) > 1 and bool(cut or re.search(r"[a-z]{2}\. [A-Z]\w+\.", name))


def _spelled_out(name: str, issn: str) -> str | None:
    """By its ISSN. The words must fit too, since a journal that is renamed may keep its number."""
    short = _WORD.findall(_PLACE.sub("", name))
    if not is_abbreviated(name) and all(lemmas(word.lower()) or word.lower() in _SMALL for word in short):
        return None
    full = _PLACE.sub("", title_by_issn(issn) or "")  # a style's title may end in "(author-date)"
    words = [folded(word) for word in _WORD.findall(full) if word.lower() not in _SMALL or word == "A"]
    fits = len(words) == len(short) and all(map(str.startswith, words, map(folded, short)))
    return full if fits and full else None


def _is_place(text: str) -> bool:
    first = text.split()[0] if text.strip() else ""
    is_name = first.istitle() and (is_proper_noun(first.rstrip(",")) or first in ("United", "New"))
    return is_name and len(text.split()) <= 6 and not _NOT_A_PLACE.search(text)


def _lowered(word: str) -> str:
    """Unless it is an abbreviation: short and in no dictionary, or without a vowel."""
    lower = word.lower()
    if lower in _SMALL or lower in _LATIN or re.fullmatch(r"\d+(?:st|nd|rd|th)", lower):
        return lower
    is_word = len(word) > 4 or (len(word) > 2 and (lemmas(lower) or is_proper_noun(word) or not word.isascii()))
    return lower if is_word and word != "AIDS" and not re.search(r"\d|^[B-DF-HJ-NP-TV-XZ]+$", word) else word


def _capitalised(found: re.Match[str], word: str) -> str:
    before, after = found.string[: found.start()], found.string[found.end() :]
    opens = not before or before.endswith((": ", "- ", "("))
    is_letter = len(word) == 1 and (not after or after[0] in ":-,")  # Physical Review A
    if not word.islower() or (word in _SMALL and not opens and not is_letter) or word[0].isdigit():
        return word
    return word[0].upper() + word[1:]
