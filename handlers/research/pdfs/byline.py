"""The authors that a paper's first page names below its title."""

import re
from collections.abc import Sequence

from ..common.identifiers import folded, without_honorifics
from ..common.word_forms import is_proper_noun, lemmas

_MAX_BLOCKS = 40
_MAX_LENGTH = 6000
# Raised figures and letters, in Unicode or after a caret, the signs of footnotes, and any sign stuck to a comma.
_MARK = re.compile(
    r"\^\{?[\w*∗†‡§](?:,?[\d*∗†‡§]|,[a-z]\b)*\}?|[\d*∗⁎†‡§¶‖⋆★✉#♠♣♡♢♥♦◇¹²³⁰-₟ʰ-ʸˡ-ˣᴬ-ᶿ]+"
    r"|(?<=,)[^\sA-Z](?= )|\(\W*\)"
)
_SEPARATOR = re.compile(r"[,;·•|&\t]|\s(?:and|AND|und|et|y(?= \w+ \w))\s")
_DEGREE = re.compile(
    r"(?:M\.?D|Ph\.?D|[MB]\.?[SA]c?|MPH|MBA|MBBS|RN|DPhil|DrPH|PharmD"
    r"|F[A-Z]{2,4}|(?:\w+ ){0,2}(?:Member|Fellow)|IEEE)\.?"
)
_SUFFIX = re.compile(r"[JS]r\.?|II|III")
_WORD = re.compile(r"(?:[^\W\d_]+[.’'‐-]{0,2})+")
_PARTICLES = frozenset("van von de der den da das do dos di del della du la le bin al el ter ten zu y".split())  # noqa: SIM905
_BODY = re.compile(
    r"(?i)\b(?:universi\w+|institut\w*|department|dept|school|college|faculty|research|laborator\w+|labs?|cent(?:re|er)"
    r"|hospital|division|academy|hochschule|inc|ltd|gmbh|corporation|group|journal|press|abstract|introduction|review"
    r"|survey|study|analysis|report|article|paper|version|received|the)\b"
)
_END = re.compile(r"(?i)\W*(?:\d\W*)?(?:a ?b ?s ?t ?r ?a ?c ?t|summary|zusammenfassung|introduction|keywords)\b")
_ADDRESS = re.compile(r"(?:\{[^{}]{0,500}\}|[^\s{}]{1,80}) ?@\S+")


def read_authors(title: str, texts: Sequence[str], stated: str) -> list[str]:
    """`texts` are the page's paragraphs. The metadata's list, `stated`, counts if it is fuller and the page agrees."""
    printed, listed, page = _byline(_below(title, texts)), _names(stated[:_MAX_LENGTH]), folded(" ".join(texts))
    is_confirmed = all(folded(name) in page for name in listed)
    return listed if len(listed) > max(len(printed), 1) and is_confirmed else printed


def _below(title: str, texts: Sequence[str]) -> list[str]:
    """What stands between the title, which may take several paragraphs, and the abstract."""
    wanted, keys = folded(title), [folded(text) for text in texts[:_MAX_BLOCKS]]
    for first in range(len(keys)):
        for end in range(first + 1, first + 4):
            if wanted and "".join(keys[first:end]).rstrip("0123456789") == wanted.rstrip("0123456789"):
                rest = [text[:_MAX_LENGTH] for text in texts[end : end + _MAX_BLOCKS]]
                return rest[: next((at for at, text in enumerate(rest) if _END.match(text)), len(rest))]
    return []


def _byline(texts: list[str]) -> list[str]:
    """After the first line a place may look like a name, so a line counts only if something shows it to be people."""
    mailboxes = folded(" ".join(address.partition("@")[0] for text in texts for address in _ADDRESS.findall(text)))
    authors: list[str] = []
    goes_on, above = True, 0
    for at, text in enumerate(texts):
        names = _names(text)
        has_mail = any(len(part) > 3 and part in mailboxes for name in names for part in map(folded, name.split()))
        is_marked = bool(re.match(r"[^\W\d_¹²³⁰-₟ᴬ-ᶿ]", text) and re.search(r"[¹²³⁰-⁹^*∗†‡]", text))
        follows_subtitle = at == 1 and not authors and (len(names) > 1 or bool(re.search(r"\b[A-Z]\. ", text)))
        is_shown = (is_marked and not _BODY.search(text)) or follows_subtitle or min(len(names), above) > 1
        if names and (goes_on or has_mail or is_shown):
            authors += names
        elif len(text) > 400:
            break
        is_open = bool(re.search(r"(?:,|\band|&)$", text) or re.match("and ", " ".join(texts[at + 1 : at + 2])))
        goes_on, above = bool(names) and is_open, len(names) * (authors[-1:] == names[-1:])
    return list(dict.fromkeys(authors))


def _names(line: str) -> list[str]:
    """None unless the line is all names, up to an address or an institution."""
    line = _MARK.sub(",", re.sub(r"(?i)^by:? ", "", _ADDRESS.split(line)[0]))
    names: list[str] = []
    for part in filter(None, map(str.strip, _SEPARATOR.split(f" {line} "))):
        if names and _SUFFIX.fullmatch(part):
            names[-1] += f" {part}"
        elif _is_name(name := without_honorifics(part)):
            names.append(" ".join(map(_ordinary_case, name.split())) if name.isupper() or _is_shouted(name) else name)
        elif _BODY.match(part) and names:
            break
        elif not (_DEGREE.fullmatch(part) or (len(part) == 1 and not part.isupper())):
            return []
    return names if any(map(_is_no_phrase, names)) else []


def _is_name(text: str) -> bool:
    words = text.split()
    is_spelt = all(_WORD.fullmatch(word) and (word[0].isupper() or _is_particle(word)) for word in words)
    return 2 <= len(words) <= 6 and is_spelt and not (_BODY.search(text) or _DEGREE.fullmatch(text))


def _is_particle(word: str) -> bool:
    return re.split("[-’']", word)[0] in _PARTICLES | {"d"}


def _is_no_phrase(name: str) -> bool:
    """Unlike a subtitle, such as "Practical Lessons", it has an initial or a word that is not merely a common one."""
    return any(len(word) == 1 or not lemmas(word) or is_proper_noun(word) for word in re.findall(r"[^\W\d_]+", name))


def _is_shouted(name: str) -> bool:
    return name.split()[-1].isupper() and len(name.split()[-1]) > 3


def _ordinary_case(word: str) -> str:
    return word.title() if word.isupper() and not _SUFFIX.fullmatch(word) else word
