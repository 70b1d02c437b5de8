"""A title in sentence case, from which any style can make its own capitals.

A capital is lowered only on evidence: the paper's abstract writes the word so, the dictionary has it as a common word,
or it is built like one. So a rare term may keep its capital, which is a smaller fault than a name that loses it.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import pairwise

from ....state.index.stop_words import STOP_WORDS
from ..common.word_forms import frequencies, is_proper_noun, lemmas
from .casing import MINOR_WORDS, has_headline_case, is_english

_WORD = re.compile(r"[^\W_]+")
_OPENS = re.compile(r"(?:^|(?<!\bvs)(?<!\b[A-Z])[.?!]['\"”’)]*\s|:\s|\s[–—-]\s|—)\W*$")
_QUOTED_TITLE = re.compile(r"(?<=\s[\"“‘'])(?:[^\s\"”’']+ ){3}")
_EVENT = re.compile(r"(?i)^proceedings\b|\dth .*conference")
_MAX_LENGTH = 1000
_RARE = 200
_EVERYDAY = 20_000
"""A word with so many uses is a common one, although the dictionary may have no forms of it."""
_ENDING = re.compile(
    r"(?:[ts]ion|ment|ness|it(?:y|ie)|is[mt]|[oa]log(?:y|ie)|graphy|metry|[ot]omy|pathy|scopy|plasty|ing|ed|ly|ive|ous"
    r"|[ai]ble|less|ic|[ietnrmc]al|ar|[ao]ry|i[sz]e|i[sz]er|ator|ate|[ea]nce|[ea]ncy|[ea]nt|itis|osis|a?emia|oma|ase|ide"
    r"|ine|ome|cyte|oid|mab|nib|[xc]in|ol|one)s?$"
)
_PREFIX = re.compile(
    r"^(?:anti|auto|bio|co|cyber|de|eco|exa|geo|hyper|hypo|inter|intra|macro|meta|micro|mis|multi|nano|neuro|non|over"
    r"|peta|poly|post|pre|pseudo|psycho|re|semi|sub|super|tele|trans|ultra|un|under)(?=\w{4})"
)
_BEFORE_A_NAME = frozenset("lake mount river cape gulf north south east west great saint san latin".split())  # noqa: SIM905
_AFTER_A_NAME = frozenset(
    """river sea ocean island islands mountains basin valley delta bay plateau peninsula province county city district
    republic union university hospital""".split()  # noqa: SIM905
)
_NEW_PLACES = frozenset("York Zealand England Jersey Mexico Guinea Delhi Orleans Hampshire Caledonia South".split())  # noqa: SIM905
_LETTERED = frozenset("vitamin hepatitis influenza type group class part series toxin protein".split())  # noqa: SIM905
_PARTS = frozenset(
    """anti co multi non pre post re semi sub meta micro macro inter intra bi neuro socio eco vitro vivo situ silico
    among amongst toward towards within without across beyond despite upon versus throughout whether""".split()  # noqa: SIM905
)
"""Common, though the dictionary has no forms of them."""
_NAMES = re.compile(
    r"(?i)\b(?:United (?:States|Kingdom|Nations|Arab Emirates)|World (?:War(?: II?)?|Bank|Health Organi[sz]ation)"
    r"|Middle (?:East|Ages)|Cold War|Global (?:South|North)|Web of Science|Monte Carlo|Sub-Saharan|China|Turkey|Google"
    r"|Twitter|Bayesian|Internet of Things|National Health Service|Black Sea|Red Sea|Great Lakes|Wales|Jordan"
    r"|Japan|Guinea(?! Pig)|Chile|Brazil|Morocco|Panama|Holland|Democratic Republic|French|Dutch|Welsh|Swiss|Polish)\b"
    r"|(?<=\. )[^.:]* (?:Groups?|Investigators|Committee)$"  # PubMed ends older titles with their collective author
)
"""Each of their words is a common one too."""


def sentence_case(title: str, abstract: str = "", keywords: Sequence[str] = ()) -> str:
    """One that is so already, or is not English, keeps its capitals. So does the name of a conference."""
    is_shouted = title.isupper() and " " in title
    usage = _Usage(abstract.replace(title, ""), keywords)
    if not (is_shouted or has_headline_case(title)):
        return _WORD.sub(lambda word: usage.abbreviation(word[0]), title)
    if len(title) > _MAX_LENGTH or not _is_english(title.lower()) or _EVENT.search(title):
        return title
    found = list(_WORD.finditer(title))
    words = [_unshouted(word[0], usage) if is_shouted else word[0] for word in found]
    kept = _names(title, found, words, usage)
    parts, end = [], 0
    for place, (match, word) in enumerate(zip(found, words, strict=True)):
        before = title[: match.start()]
        is_ending = re.search(r"\w['’]$", before) and word.lower() in ("s", "t", "re", "ve", "ll")
        opens = _OPENS.search(before) or _QUOTED_TITLE.match(title, len(before))
        if is_ending or (word.istitle() and not opens and place not in kept):
            word = word.lower()
        parts += [title[end : match.start()], word]
        end = match.end()
    return "".join(parts) + title[end:]


class _Usage:
    """How the abstract writes words within its sentences."""

    def __init__(self, abstract: str, keywords: Sequence[str]) -> None:
        self._spellings: dict[str, Counter[str]] = defaultdict(Counter)
        self._pairs: set[tuple[str, str]] = set()
        abstract = re.sub(r"(?s)(?:©|\(C\) |Copyright ).*", "", abstract)
        for sentence in re.split(r"[.:?!]['\"”’)]*\s", "" if abstract.isupper() else abstract):
            words = _WORD.findall(sentence)
            self._pairs.update(pairwise(words))
            for word in words[bool(words) and words[0].istitle() :]:
                self._spellings[word.lower()][word] += 1
        for word in _WORD.findall(" ".join(keywords)):
            if word.islower() and not is_proper_noun(word) and word not in self._spellings:
                self._spellings[word][word] += 1

    def spelling(self, word: str) -> str | None:
        """Lower case, if it ever has that. It may have the word only in the other number."""
        lower = word.lower()
        if seen := self._spellings.get(lower):
            return lower if lower in seen else seen.most_common(1)[0][0]
        others = (f"{lower}s", lower.removesuffix("s"))
        return lower if len(lower) > 4 and any(other in self._spellings.get(other, ()) for other in others) else None

    def is_name(self, one: str, other: str) -> bool:
        return (one, other) in self._pairs and not {(one.lower(), other.lower()), (one, other.lower())} & self._pairs

    def abbreviation(self, word: str) -> str:
        """Some databases lower those too."""
        spelling = self.spelling(word) if word.islower() and len(word) > 2 else None
        return spelling if spelling and spelling.isupper() and word not in frequencies() else word


def _is_english(title: str) -> bool:
    return all(lemmas(word) or not word.isalpha() for word in _WORD.findall(title)) or is_english(title)


def _unshouted(word: str, usage: _Usage) -> str:
    """As a headline would have it."""
    spelling = usage.spelling(word)
    if word.lower() in MINOR_WORDS or (spelling and spelling.islower()):
        return word.capitalize()
    if spelling and not (spelling.isupper() and len(word) > 5 and lemmas(word)):  # else it may be a section's label
        return spelling
    is_short = len(word) < 3 and word.lower() not in STOP_WORDS["en"] - {"us", "it"}
    is_unknown = len(word) < 6 and word.lower() not in frequencies() and not is_proper_noun(word)
    return word if is_short or is_unknown or not word.isalpha() else word.capitalize()


def _names(title: str, found: list[re.Match[str]], words: list[str], usage: _Usage) -> set[int]:
    """The places of the words that keep their capital."""
    names = {place for place, word in enumerate(words) if word.istitle() and _is_name(word, usage)}
    spans = [name.span() for name in _NAMES.finditer(title)]
    kept = {place for place, word in enumerate(found) if any(start <= word.start() < end for start, end in spans)}
    for place, (one, other) in enumerate(pairwise(words)):
        gap = title[found[place].end() : found[place + 1].start()]
        if one == "A" and (gap != " " or other.lower() in MINOR_WORDS or words[place - 1].lower() in _LETTERED):
            kept.add(place)
        if len(one) == 1 and gap == ". " and usage.spelling(other) == other:  # G. Don, and not E. coli
            kept.add(place + 1)
        if gap == " " and found[place + 1][0].islower() and other not in frequencies():  # a genus: Citrus junos
            kept.add(place)
        if gap not in (" ", "-") or not (one.istitle() and other.istitle()):
            continue
        if (
            usage.is_name(one, other)
            or (one.lower() in _BEFORE_A_NAME and place + 1 in names)
            or (one == "New" and other in _NEW_PLACES)
            or (place in names and place and other.lower() in _AFTER_A_NAME)
        ):
            kept |= {place, place + 1}
    last = {len(words) - 1} if words[-1:] == ["A"] else set()
    return names | last | {place for place in kept if words[place].lower() not in MINOR_WORDS - {"a"}}


def _is_name(word: str, usage: _Usage) -> bool:
    lower = word.lower()
    if len(word) == 1 or not word.isalpha():
        return word != "A"
    if lower in MINOR_WORDS - {"de", "van", "von"} or lower in STOP_WORDS["en"] or lower in _PARTS:
        return False
    spelling = usage.spelling(word)
    if spelling == lower:
        return False
    if lemmas(lower):  # abstracts capitalise common words in the terms that they abbreviate
        return spelling == word and (is_proper_noun(word) or frequencies().get(lower, 0) < _RARE)
    if spelling == word or is_proper_noun(word):
        return True
    if frequencies().get(lower, 0) >= _EVERYDAY:
        return False
    stem = _PREFIX.sub("", lower)
    is_compound = any(lemmas(lower[:cut]) and lemmas(lower[cut:]) for cut in range(4, len(lower) - 3))
    return not ((len(word) > 7 and _ENDING.search(lower)) or (stem != lower and lemmas(stem)) or is_compound)
