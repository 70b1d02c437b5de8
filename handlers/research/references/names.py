"""Authors as sources write them, taken apart into the pieces that citation styles arrange."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from ..common.identifiers import without_honorifics

_PARTICLES = frozenset(
    """van von vom zu zur zum der den de del della delle degli dei di da das dos do du des la le les ter ten te af av
    el al bin ibn op het 't st.""".split()  # noqa: SIM905
)
# With a capital, these open a family name, as in De Marchis. "Al" and "Bin" are as often given names.
_CAPITAL_PARTICLES = frozenset("Van Von De Del Della Di Da Dos Du La Le Ter Ten El St. Mac".split())  # noqa: SIM905
_SUFFIX = re.compile(r"[JS]r\.?|II|III|IV|2nd|3rd")
_INITIALS = re.compile(r"(?:[A-ZÀ-Þ]\.?-?){1,3}")
_BODY = re.compile(
    r"(?i)\b(?:group|consortium|collaborat\w+|committee|council|organi[sz]ation|association|society|institute?|team"
    r"|universit\w+|ministry|department|agency|commission|network|investigators|cent(?:er|re)s?"
    r"|foundation|office|project"
    r"|initiative|force|union|nations|academy|gesellschaft|bundes\w+|inc|ltd|gmbh|of|for|the)\b|\w{3} (?:and|&) \w{3}"
)
_IDEOGRAPHS = re.compile(r"[\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af ,]+")
_OTHERS = re.compile(r"(?i)\W*(?:et\.? al\.?|(?:and )?others|u\. ?a\.|anonymous|unknown)\W*")


class Name(NamedTuple):
    family: str
    given: str = ""
    particle: str = ""
    """Stays with the family name: van der Berg, J."""
    trailing: str = ""
    """A particle that the source puts after the given name: Humboldt, A. von."""
    suffix: str = ""

    @property
    def surname(self) -> str:
        return f"{self.particle} {self.family}".strip()

    def as_csl(self) -> dict[str, str]:
        if not self.given:
            return {"literal": self.surname}
        keys = ("family", "given", "non-dropping-particle", "dropping-particle", "suffix")
        return {key: part for key, part in zip(keys, self, strict=True) if part}


def parse_names(authors: Sequence[str]) -> list[Name]:
    authors = [without_honorifics(" ".join(author.split())) for author in authors]
    authors = [author for author in authors if author.strip(" ,.") and not _OTHERS.fullmatch(author)]
    # "Weinan E" is a family name E among authors written "Ada Quill", and an initial among those written "Quill A".
    plain = [author for author in authors if "," not in author and " " in author and not _BODY.search(author)]
    ends = [[word for word in author.split() if not _SUFFIX.fullmatch(word)][-1:] for author in plain]
    initials_last = 2 * sum(bool(end and _INITIALS.fullmatch(end[0])) for end in ends) > len(plain)
    return [_parse(author, initials_last) for author in authors]


def is_cut_short(authors: Sequence[str]) -> bool:
    return len(authors) > 1 and bool(_OTHERS.fullmatch(authors[-1]))


def _parse(author: str, initials_last: bool) -> Name:
    if _IDEOGRAPHS.fullmatch(author):  # written whole, the family name first
        return Name(re.sub("[ ,]", "", author))
    parts = [part.strip() for part in author.split(",") if part.strip()]
    suffix = next((part for part in parts[1:] if _SUFFIX.fullmatch(part)), "")
    parts = [part for part in parts if part != suffix]
    words = parts[0].split()
    is_person = len(parts) == 2 and len(words) == 1 and not _BODY.search(parts[1])
    if author.endswith(",") or len(parts) > 2 or (not is_person and _BODY.search(author)) or author[0] == "{":
        return Name(author.strip("{}, "))
    given = parts[1].split() if len(parts) == 2 else []
    last = given or words
    if len(last) > (1 if given else 2) and _SUFFIX.fullmatch(last[-1]):
        suffix = last.pop()
    if not given:
        words, given = _split(words, initials_last)
    trailing: list[str] = []
    while len(given) > 1 and given[-1] in _PARTICLES:
        trailing.insert(0, given.pop())
    count = next(index for index, word in enumerate(words) if word not in _PARTICLES or index == len(words) - 1)
    family = " ".join(_ordinary_case(word) if given else word for word in words[count:])
    if given and family.islower() and family.isalpha() and not count:  # a slip of the database's
        family = family.capitalize()
    return Name(family, _given(given), " ".join(words[:count]), " ".join(trailing), re.sub(r"r$", "r.", suffix))


def _split(words: list[str], initials_last: bool) -> tuple[list[str], list[str]]:
    """The family name and the given names, of a name without a comma."""
    at = len(words)
    while initials_last and at > 1 and _INITIALS.fullmatch(words[at - 1]):
        at -= 1
    if at < len(words):
        return words[:at], words[at:]
    at = len(words) - 1
    while at > 1 and (words[at - 1] in _PARTICLES or words[at - 1] in _CAPITAL_PARTICLES):
        at -= 1
    return words[at:], words[:at]


def _given(words: list[str]) -> str:
    def spelt(word: str) -> str:
        if not _INITIALS.fullmatch(word):
            return _ordinary_case(word)
        return "-".join(" ".join(f"{letter}." for letter in part if letter != ".") for part in word.split("-") if part)

    return " ".join(map(spelt, words))


def _ordinary_case(word: str) -> str:
    return word.title() if word.isupper() and len(word) > 2 else word
