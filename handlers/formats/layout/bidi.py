"""From the order in which a line with Arabic or Hebrew is seen to the order in which it is read.

Unicode's bidirectional algorithm goes the other way, and has no exact inverse. This undoes it for ordinary text.
"""

import re
from collections.abc import Sequence
from unicodedata import bidirectional

# Latin, right-to-left, figure, separator within a number, sign beside a number; all else is a dot.
_CLASSES = {"L": "L", "R": "R", "AL": "R", "EN": "9", "AN": "9", "CS": ",", "ES": "-", "ET": "%"}
_NUMBER = r"%*9+(?:[,-]9+)*%*"
_LEFT_TO_RIGHT = re.compile(rf"(?:{_NUMBER})?L(?:[^R]*[L9]%*)?|^9+-(?=[.R])|{_NUMBER}")
_RIGHT_TO_LEFT = re.compile(r"R(?:[^L]*R)?")
# After Arabic letters, a hyphen no longer holds two numbers together.
_AFTER_ARABIC = re.compile(r"(?:9+(?:,9+)*)?L(?:[^R]*[L9]%*)?|9+(?:,9+)*")
ENDS_ON_LEFT = re.compile(r"[.,:;!?][^\W_]")
"""The last line of a paragraph, if it has only a number or a Latin word."""
_BRACKET = re.compile(r"[()\[\]{}]")
_PAIRS = {bracket: pair for pair in ("()", "[]", "{}") for bracket in pair}


def logical_order(signs: Sequence[str], usually_rtl: bool) -> list[int]:
    """The places of `signs`, which are given from left to right. `usually_rtl` settles a line that has both alike."""
    kinds = list(map(bidirectional, signs))
    classes = "".join([_CLASSES.get(kind, ".") for kind in kinds])
    left, right = classes.count("L"), classes.count("R")
    if not right:
        is_ending = usually_rtl and ENDS_ON_LEFT.match("".join(signs[:2]))
        return _from_right(classes, 0, _LEFT_TO_RIGHT) if is_ending else list(range(len(signs)))
    pattern = _AFTER_ARABIC if "AL" in kinds else _LEFT_TO_RIGHT
    letters = re.sub("[^LR]", "", classes)
    ends = letters[0] + letters[-1]
    if ends == "RR" or right > left or (usually_rtl and ends != "LL"):
        return _from_right(classes, 0, pattern)
    order = list(range(len(signs)))
    for found in _RIGHT_TO_LEFT.finditer(classes):
        order[found.start() : found.end()] = _from_right(found[0], found.start(), pattern)
    return order


def with_brackets_paired(text: str) -> str:
    """A file may name a mirrored bracket by its shape or by its meaning, so its place among the words decides."""
    opened: list[str] = []

    def turned(found: re.Match[str]) -> str:
        pair, before, after = _PAIRS[found[0]], text[found.start() - 1 : found.start()], text[found.end() :][:1]
        follows, leads = bool(before.strip()), after.isalnum()
        opens = leads if follows != leads else pair not in opened
        if opens:
            opened.append(pair)
        elif pair in opened:
            opened.remove(pair)
        return pair[not opens]

    return _BRACKET.sub(turned, text)


def _from_right(classes: str, offset: int, left_to_right: re.Pattern[str]) -> list[int]:
    order = list(range(offset, offset + len(classes)))
    for found in left_to_right.finditer(classes):
        order[found.start() : found.end()] = reversed(order[found.start() : found.end()])
    return order[::-1]
