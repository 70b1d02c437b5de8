"""Where sentences begin and end, in English and German above all."""

import re

from .dates import MONTHS

Span = tuple[int, int]

_CLOSING = r"""(?:["'”“’»«)\]*_~+]|</(?:del|s|strike)>)*"""
_NOTE_MARK = r"\[\d[\d,–\- ]{0,20}\]|[⁰¹²³⁴-⁹][⁰¹²³⁴-⁾,]{0,20}+|\^\w[\w,]{0,20}+|\^\([^()]{1,30}\)|[†‡]"
_END = re.compile(rf"([.!?…]+){_CLOSING}(?:{_NOTE_MARK})*(?:~~)?\s+|[。！？]+[」』”）]*(?:~~(?!\w))?\s*")
_WORD_BEFORE = re.compile(r"[\w.]*$")
_WORD_AFTER = re.compile(r"""["'“„‘»«(\[*_`~]*(\w*)""")
_ABBREVIATIONS = frozenset(
    """mr mrs ms dr prof st mt jr sr gen col lt capt rev hon gov sen vs cf fig figs eq eqs ref refs approx ca dept al
    bzw vgl ggf evtl inkl exkl zzgl bspw sog abs abb tab kap bd hrsg str hr fr dipl ing med nr gem geb mio mrd tel
    engl lat dt""".split()  # noqa: SIM905
)
_BEFORE_NUMBERS = {"no", "nos", "vol", "pp", "art", "sec", "ch"}.union(*(m.short.lower().split() for m in MONTHS))
_BEFORE_ORDINALS = re.compile(r"\b(?:am|im|vom|zum|zur|beim|de[mnrs]|die|das|bis|ab|seine[mnr]?|ihre[mnr]?) $", re.I)
_AFTER_ORDINALS = re.compile("|".join(month.german for month in MONTHS) + "|Jahrhundert(?:s|en?)?|Jh")
_OPENERS = frozenset("The This These It In He She They We However Der Die Das Er Sie Es Wir Im".split())  # noqa: SIM905


def sentence_spans(text: str, start: int = 0, end: int | None = None) -> list[Span]:
    """The sentences of `text[start:end]`, without the white space between them."""
    end = len(text) if end is None else end
    cuts = [start, *(mark.end() for mark in _END.finditer(text, start, end) if _ends_sentence(text, start, mark)), end]
    return [span for index in range(len(cuts) - 1) if (span := trimmed(text, cuts[index], cuts[index + 1]))]


def trimmed(text: str, start: int, end: int) -> Span | None:
    piece = text[start:end]
    start += len(piece) - len(piece.lstrip())
    return (start, start + length) if (length := len(piece.strip())) else None


def _ends_sentence(text: str, start: int, mark: re.Match[str]) -> bool:
    if not mark[1]:
        return True
    after = _WORD_AFTER.match(text, mark.end(), mark.end() + 40)
    following = after[1] if after else ""
    if following[:1].islower() and following.islower() and not mark[0].startswith(". "):
        return False
    if mark[1] != ".":
        return not following.islower()
    lead = text[max(start, mark.start() - 30) : mark.start()]
    before = _WORD_BEFORE.search(lead)
    word = before[0] if before else ""
    if following.islower():  # only in text that is all in lower case, or where the stop stands apart
        return lead.endswith(" ") or (
            len(word) > 4 and word.isalpha() and lead.islower() and word not in _ABBREVIATIONS
        )
    if word.lower() in _ABBREVIATIONS or (word.lower() in _BEFORE_NUMBERS and following[:1].isdigit()):
        return False
    if word.isdigit():
        rest = lead[: -len(word)]
        is_ordinal = len(word) <= 2 and (_BEFORE_ORDINALS.search(rest) or _AFTER_ORDINALS.fullmatch(following))
        return bool(rest.strip()) and not is_ordinal  # a number that comes first is a list's marker
    is_initials = all(len(part) == 1 and part.isalpha() for part in word.split("."))
    return following in _OPENERS or not is_initials
