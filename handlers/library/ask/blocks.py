"""The list, table or code that belongs to an answer: found from any part of it, and given from its start."""

import operator
import re
import textwrap
from typing import NamedTuple

from ....state.index.matching import Matcher
from ....state.index.passages import Passage, Passages
from ...answering.answer_types import QUANTITIES, asked_for, asks_yes_or_no
from ...answering.candidates import announces
from ...answering.statements import Statement, statements
from ...text.document import RANGES, Kind, Locator

REACH = 8
"""How many passages further a list or a piece of code is followed."""
MAX_GAP = 12
"""So many sentences may stand between two numbered steps."""
MAX_WORDS_AT_A_GLANCE = 100
"""Further into a list, the part that answers is said apart."""

KINDS = (Kind.LIST_ITEM, Kind.CODE)
_ROWS = (Kind.TABLE_HEADER, Kind.TABLE_ROW)
_HOW_TO = re.compile(
    r"\b(how (to|do|can|should|would)|steps?|procedure|instructions|ingredients|example|command|syntax"
    r"|wie (kann|man|soll|muss|\w+ (ich|man|wir))|schritte|anleitung|zutaten|beispiel)\b",
    re.I,
)
_ASKS_FOR_SEVERAL = re.compile(
    r"\b((what|which) (are|were|\w+s|do i need)|who (was|were|attended|came)|tips|ways|list|options"
    r"|welche|wer war(en)?|was (brauche?|kommt|gehört))\b",
    re.I,
)
_COUNTS_WHAT_FOLLOWS = re.compile(
    r"\b(following|follows|below|these|two|three|four|five|six|seven|[2-9] \w+s"
    r"|folgende\w*|folgt|zwei|drei|vier|fünf)\b",
    re.I,
)
_STEP = re.compile(r"(?:step |schritt )?\(?(\d{1,3})[.):] ", re.I)
_FENCED = re.compile(
    r"\s*(?:(?P<fence>`{3,}+|~{3,}+).*\n(?P<fenced>(?:(?!\s*(?P=fence)).*\n)+)\s*(?P=fence)"
    r"|\.\. [\w-]+::.*\n(?P<directed>(?:.*\n)*.+))"
)


class Led(NamedTuple):
    sentences: list[Statement]
    block: list[Statement]
    """One stretch of each passage that it runs through."""


def with_block(question: str, chosen: list[Statement], matcher: Matcher, passages: Passages) -> Led:
    """The sentences to say, and their block. That is the rest of the answer, so few words are wanted beside it."""
    best = chosen[0]
    if best.kind in _ROWS:
        return Led(chosen, [])
    parts = section(best.passage, passages)
    is_narrow = asked_for(question) in QUANTITIES or asks_yes_or_no(question)
    how_to = bool(_HOW_TO.search(question)) and not is_narrow
    in_item, in_headings = (matcher.shares(text, best.passage.language) for text in (best.text, best.passage.context))
    # If only its headings match the question, no one item is the answer.
    is_any_item = not is_narrow and all(map(operator.le, in_item, in_headings))
    wants_list = not is_narrow and (
        how_to
        or (is_any_item and any(in_headings))
        or bool(_ASKS_FOR_SEVERAL.search(question))
        or (sum(other in parts for other in chosen if other.kind == Kind.LIST_ITEM) > 2 and _is_short(parts))
    )
    # Asked how, the sentence beside the best one may be the one that leads into the steps.
    for anchor in [other for other in chosen if other in parts] if how_to else [best]:
        start, end = _extent(parts, parts.index(anchor), wants_list, how_to)
        if start == end:
            continue
        before = parts[start - 1] if start and _adjoin(parts[start - 1], parts[start]) else None
        if anchor not in parts[start:end]:
            sentences = [anchor]
        elif before and (announces(before) or anchor.kind == Kind.CODE or _COUNTS_WHAT_FOLLOWS.search(before.text)):
            sentences = [before]
        else:
            sentences = parts[start:end] if is_any_item or how_to else [anchor]
        if best in parts[start:end] and not _is_short(parts[start : parts.index(best)]):
            sentences = [best] if sentences[0] in parts[start:end] and not how_to else [sentences[0], best]
        beside = [other for other in chosen if other.kind not in KINDS + _ROWS and other not in sentences]
        sentences += [other for other in beside if other is best or same_block(other, sentences[0])]
        stretches: dict[int, Statement] = {}
        for part in parts[start:end]:
            stretches[part.passage.id] = stretches.get(part.passage.id, part)._replace(end=part.end)
        return Led(sentences, list(stretches.values()))
    return Led(chosen, [])


def section(passage: Passage, passages: Passages) -> list[Statement]:
    near = passages.around(passage, REACH)
    return [part for other in near if other.context == passage.context for part in statements(other)]


def same_block(one: Statement, other: Statement) -> bool:
    return (one.passage.id, one.block) == (other.passage.id, other.block)


def block_text(block: list[Statement]) -> str:
    lines = []
    for stretch in block:
        indent = stretch.passage.content[: stretch.start].rpartition("\n")[2]
        lines.append((indent if indent.isspace() else "") + stretch.text)
    text = "\n".join(lines)
    if fenced := _FENCED.fullmatch(text):
        text = fenced["fenced"] or fenced["directed"]
    return textwrap.dedent(text).strip("\n")


def block_locator(block: list[Statement]) -> Locator:
    last = block[-1].locator
    return block[0].locator | {closing: last[closing] for closing in RANGES.values() if closing in last}


def _extent(parts: list[Statement], position: int, wants_list: bool, how_to: bool) -> tuple[int, int]:
    """Of the list or code that the part at `position` leads into or belongs to. Empty if none is wanted."""
    best = parts[position]
    if best.kind == Kind.CODE or (best.kind == Kind.LIST_ITEM and wants_list and not announces(best)):
        return _list_end(parts, position, -1), _list_end(parts, position, 1) + 1
    start = position + 1
    while how_to and start < len(parts) and same_block(parts[start], best):
        start += 1
    if start == len(parts) or not _adjoin(parts[start - 1], following := parts[start]):
        return start, start
    is_announced = announces(parts[start - 1])
    is_counted = best.kind == Kind.PARAGRAPH and bool(_COUNTS_WHAT_FOLLOWS.search(best.text))
    if following.kind in KINDS and (is_announced or how_to or is_counted):
        return start, _list_end(parts, start, 1) + 1
    end = start
    if following.kind in _ROWS and (is_announced or is_counted):
        while end < len(parts) and parts[end].kind in _ROWS and parts[end].passage is following.passage:
            end += 1
    while is_announced and following.kind not in _ROWS and end < len(parts) and same_block(parts[end], following):
        end += 1
    return start, end


def _list_end(parts: list[Statement], position: int, step: int) -> int:
    """The last of its parts in that direction. Numbered steps go on after a remark, a picture or a page's end."""
    number = None
    while True:
        number = _step_number(parts[position]) or number
        ahead = [n for n in range(position + step, position + step * MAX_GAP, step) if 0 <= n < len(parts)]
        if not ahead or not _adjoin(*sorted((parts[position], parts[ahead[0]]), key=lambda p: p.passage.chunk_index)):
            return position
        if parts[ahead[0]].kind in KINDS:
            position = ahead[0]
            continue
        following = next((n for n in ahead if _step_number(parts[n])), None)
        if number is None or following is None or _step_number(parts[following]) != number + step:
            return position
        position = following


def _is_short(parts: list[Statement]) -> bool:
    return sum(len(part.text.split()) for part in parts) <= MAX_WORDS_AT_A_GLANCE


def _step_number(part: Statement) -> int | None:
    return int(found[1]) if (found := _STEP.match(part.text)) else None


def _adjoin(before: Statement, after: Statement) -> bool:
    return after.passage.chunk_index - before.passage.chunk_index <= 1
