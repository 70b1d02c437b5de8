"""Joins lines into text, and decides at each hyphen whether it broke a word or belongs to it.

The document is its own dictionary: most words and compounds that are broken once also occur whole.
"""

import re
from collections import Counter
from functools import cached_property
from itertools import filterfalse, pairwise

from ...text.notation import STRIKE
from .characters import CJK, HANGUL
from .model import Line


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# For words that occur only once: English parts that take a hyphen, and parts that look like words but take none.
_FIRST_PARTS = _words(
    """well self ill half cross high low long short full large small fine open real third two three four five six
    seven eight nine ten twenty thirty forty fifty sixty seventy eighty ninety first second non quasi so all state
    best top end user world ground"""
)
_LAST_PARTS = _words(
    """based level known specific related oriented driven free term scale time like aware dependent independent
    friendly wide style year old up off shot making specified defined trained tuned tuning grained quality purpose
    dimensional centered centred induced mediated associated binding party world edge art"""
)
_JOINING_FIRST = _words(
    """over under out with there where here some any every further more never how through with what which who when
    inter intra super sub pre pro con com dis mis for fore counter trans multi micro macro hyper auto semi anti mean
    down back them him her your our can the data frame net work life bench base key guide web"""
)
_ENDINGS = _words(
    """able ably ability abilities age ance ant ate ed er ers est ful fully ing ings ish ism ist ity ize less ly ment
    ments ness ship ships ties tion ward wards wise hood ever self selves light lights lighted ground line lines
    point points work works out outs put puts set sets side stand ways thing where fore come comes load hold"""
)
_LINKS = _words("of the to by and in on as a per for or")
_CONJUNCTIONS = _words("and or und oder bzw sowie")
_GERMAN = _words("der die das und ist nicht mit von für den eine")
_ENGLISH = _words("the and of is to with for that")

_LAST_WORD = re.compile(r"[\w-]*$")
_FIRST_WORD = re.compile(r"\w*")
_PUNCTUATION = ".,;:!?()[]{}\"'“”‘’„«»*"
_SPACE_AFTER = frozenset("abcdefghijklmnopqrstuvwxyz,;)")
_ADDRESS = re.compile(r"://|^\(?www\.|^https?:|^doi:|^10\.\d{4,}/")


class Joiner:
    def __init__(self, pages: list[str]) -> None:
        self._pages = pages

    def join(self, lines: list[Line], keeps_spaces: bool = False) -> str:
        """`keeps_spaces` says that the file has a space at the end of a line wherever a word ends there."""
        if len(lines) == 1:
            return lines[0].text
        parts = []
        texts = [line.text for line in lines]
        for index, line in enumerate(lines[:-1]):
            text, after = texts[index], texts[index + 1]
            if text[-1] in _SPACE_AFTER:
                parts.append(text + " ")
                continue
            if text.endswith(STRIKE) and after.startswith(STRIKE) and text.strip("~") and after.strip("~"):
                text = text.removesuffix(STRIKE)  # one strike goes on over both lines
                after = texts[index + 1] = after.removeprefix(STRIKE)
            end = text[-1]
            if end == "-":
                parts.append(self._at_hyphen(text[:-1], after))
            elif end == "\t" or (end not in _SPACE_AFTER and _closes_up(line, after, keeps_spaces)):
                parts.append(text)
            else:
                parts.append(text + " ")
        parts.append(texts[-1])
        return "".join(parts)

    def _at_hyphen(self, text: str, after: str) -> str:
        """The line as it must end for the next to follow it."""
        if not text or text[-1].isspace():
            return text + "- "
        token = text.rpartition(" ")[2]
        whole, right = _LAST_WORD.search(token[-60:])[0], _FIRST_WORD.match(after)[0]  # type: ignore[index]
        left = whole.rpartition("-")[2]
        if right in _CONJUNCTIONS and after[len(right) : len(right) + 1] != "-" and "-" not in whole:
            return text if (left + right).lower() in self._counts else text + "- "  # "pre- and post-war"
        if not (left.isalpha() and right[:1].isalpha()) or _ADDRESS.search(token):
            return text + "-"
        return text + "-" if self._is_compound(left, right, whole != left, after[len(right) :][:1] == "-") else text

    def _is_compound(self, left: str, right: str, hyphen_before: bool, hyphen_after: bool) -> bool:
        counts, first, last = self._counts, left.lower(), right.lower()
        for ending in (last, last + "s", last.removesuffix("s")):
            joined, hyphenated = counts.get(first + ending, 0), counts.get(f"{first}-{ending}", 0)
            if joined or hyphenated:
                return hyphenated > joined
        if (right[0].isupper() or left.isupper()) != (left + right).isupper() or len(left) == 1:
            return True  # "Baden-Württemberg", "DNA-binding", "e-mail"
        if not self._english or last in _ENDINGS:
            return False
        if hyphen_before and first in _LINKS and (first in ("of", "the", "to", "by") or counts[last]):
            return True  # "state-of-the-art"
        if hyphen_after and last in _LINKS:
            return True
        if first in _JOINING_FIRST and last not in ("based", "driven", "specific", "related"):
            return False
        is_word = counts[last] > 0 or counts[last.removesuffix("s")] > 0
        if first in _FIRST_PARTS and (is_word or (len(last) > 4 and first not in ("ten", "end", "all", "so", "top"))):
            return len(last) > 2
        if last in _LAST_PARTS and len(first) > 2:
            return True
        words = (counts[first] > 0) + is_word
        return len(first) > 3 and len(last) > 3 and words >= (2 if self._hyphenates else 1)

    @cached_property
    def _tokens(self) -> Counter[str]:
        """What stands between spaces, with NUL for a hyphen at the end of a line."""
        tokens: Counter[str] = Counter()
        for page in self._pages:
            tokens.update(page.lower().replace("-\n", "\0").split())
        return tokens

    @cached_property
    def _counts(self) -> Counter[str]:
        """Whole words, the parts of compounds, and each two parts with the hyphen between them."""
        counts = self._tokens.copy()
        others = list(filterfalse(str.isalpha, counts))
        for token, count in zip(others, list(map(counts.pop, others)), strict=True):
            word = token.strip(_PUNCTUATION)
            if "\0" in word:
                continue
            if "-" in word:
                parts = word.split("-")
                for part in (*parts, *map("-".join, pairwise(parts))):
                    counts[part] = counts.get(part, 0) + count
            else:
                counts[word] = counts.get(word, 0) + count
        return counts

    @cached_property
    def _hyphenates(self) -> bool:
        """Whether words are broken at all. A long text that never does has only real hyphens at its lines' ends."""
        rejoined = (token.strip(_PUNCTUATION).replace("\0", "") for token in self._tokens if "\0" in token)
        return len(self._counts) < 400 or any(word in self._counts for word in rejoined)

    @cached_property
    def _english(self) -> bool:
        return sum(self._counts[word] for word in _ENGLISH) >= sum(self._counts[word] for word in _GERMAN)


def _closes_up(line: Line, after: str, keeps_spaces: bool) -> bool:
    """Whether the next line follows without a space."""
    text, end = line.text, line.text[-1]
    if end in "–—/" and text[-2:-1].isalnum():
        return after[0].isalnum() and not (end == "/" and after[0].isupper() and "://" in text[-80:])
    if end in "./_:=" and _ADDRESS.search(text.rpartition(" ")[2]):
        return bool(re.match(r"[a-z\d/]\S*[./]\w", after)) and not after.startswith(("http", "www.", "doi:"))
    if end > "\u2e7f" or after[0] > "\u2e7f":
        if HANGUL.match(end) or HANGUL.match(after):  # Korean has spaces, but breaks its lines anywhere
            return keeps_spaces and not line.spaced and not (after[0].isascii() and after[0].isalpha())
        return bool(CJK.match(end) and CJK.match(after))
    return False
