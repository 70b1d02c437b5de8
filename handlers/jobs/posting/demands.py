"""The demands that one statement makes, each in the posting's own words."""

import re

from ..common.labeller import Labeller
from ..vocabulary.adverts import is_optional
from ..vocabulary.signs import DEMAND, WAIVER
from ..vocabulary.words import pattern

_CONTRAST = pattern(
    r"""[;:] |[.?!] (?=(?-i:[A-ZÄÖÜ]))| [–—-] | \((?=[^()]*\)\.?$)|,? (?:but|(?:al)?though|however|aber|jedoch
|sondern),?\s
|, (?:as|so|just|only|nur|dafür) |, (?=(?:full )?training|we\b|wir\b|no\b|not\b|kein)"""
)
_OF_THE_SAME = pattern(
    r"""(?:(?:it|this|that|they|das|es|is|are|ist|sind|full|['’]s) ?)*(?:not|kein|nicht|training|we\b|will|can|wir)"""
)
"""How a clause begins that waives what was just asked for, and not another thing."""
_JOINT = re.compile(r"[;,] (?:(?:and|but|plus|und|sowie|aber) )?| (?:and|plus|as well as|und|sowie) ")
_OWN_DEMAND = pattern(
    r"""(?:you|we|must|be|have|hold|at least|(?:\d+\+?|one|two|three|four|five|six|ten) years?|your own|good|strong
|solid
|excellent|proven|fluent|experience|knowledge|the (?:ability|right)|ideally|preferably|du|sie|hast|bist|bringst|kannst
|sprichst|haben|sind|verfügen|besitzen|mindestens|(?:sehr )?gute[sn]?|mehrjährige|sichere[rn]|fundierte|erfahrung
|kenntnisse|bereitschaft|idealerweise)\b"""
)
_ARTICLE = pattern(r"(?:an?|eine?n?|den) ")
_OPEN_LIST = pattern(r"\b(?:with|of|in|on|for|using|as|mit|für|als) (?:an?|the|eine?[mnr]?|de[mnr]) ")
_DEPENDENT = pattern(
    r", (?:or|oder)\b|\b(?:either|entweder|both|between|such as|if|unless|because|weil|wenn|da)\b|, as "
)


def demands_in(text: str, is_prose: bool, labeller: Labeller) -> list[tuple[str, bool]]:
    """Each with whether the posting then says that it will do without."""
    if not WAIVER.search(text):
        if labeller.chance("posting", text, "waiver") > 0.9 and not DEMAND.search(text):
            return []
        return [(piece, False) for piece in (_split(text) if is_prose else [text])]
    clauses = [clause.strip(" ,") for clause in _CONTRAST.split(text)]
    waived = [clause for clause in clauses if WAIVER.search(clause)]
    if waived and clauses[0] not in waived and _OF_THE_SAME.match(waived[0]) and not re.search(r"\? ", text):
        return [(text, not DEMAND.search(clauses[0]) or is_optional(text))]
    kept = (clause for clause in clauses if waived and clause not in waived and not text.startswith(f"{clause}?"))
    return [(clause, False) for clause in kept if labeller.chance("posting", clause, "need") > 0.6]


def _split(sentence: str) -> list[str]:
    """Only before words that begin a demand of their own, and never inside an alternative or a condition."""
    pieces: list[str] = []
    start = 0
    for joint in _JOINT.finditer(sentence):
        left, right = sentence[start : joint.start()], sentence[joint.end() :]
        is_own = _OWN_DEMAND.match(right) or (_ARTICLE.match(right) and not _OPEN_LIST.search(left))
        # In "A and B would be a plus" and "Ideally A and B", the wish covers both.
        shares_wish = is_optional(left) or (is_optional(right) and not DEMAND.search(left))
        is_whole = left.count(" ") > 1 and left.count("(") == left.count(")") and right.count(" ") > 1
        is_aside = joint[0] == ", " and re.match(r"ideally|preferably|idealerweise", right)
        if is_own and is_whole and not (shares_wish or is_aside or _DEPENDENT.search(left) or ", or " in right):
            pieces.append(left)
            start = joint.end()
    return [*pieces, sentence[start:]]
