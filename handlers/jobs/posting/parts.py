"""Tell which lines and sentences of a posting are tasks, and which are requirements.

Each is judged by what it says and by the heading above it. Neighbours tend to be of one part, the more so the closer
the layout binds them, so the parts are chosen for the whole sequence at once.
"""

import math
import re
from itertools import pairwise
from typing import NamedTuple

from ..common.labeller import Labeller, best_sequence
from ..common.lines import Line
from ..vocabulary.adverts import is_optional
from ..vocabulary.names import GENDER_MARK
from ..vocabulary.places import EMAIL, URL
from ..vocabulary.signs import ABILITY, DEMAND, DUTY
from .cues import FACT, Part
from .demands import demands_in
from .statements import Statement, statements_in

MAX_ENTRIES = 60
_FLOOR = 0.02
"""Added to every chance, so that one odd line cannot break up a list."""
_ANNOUNCES = re.compile(
    r"\b(?:seek(?:s|ing)|(?:is|are|['’]re) (?:looking for|hiring|recruiting)) an? (?!.*\bwho\b)|\bsucht\b"
)
_WANTED = re.compile(r"(?:someone|somebody|person) who (?:has|can|is|knows|holds)|jemanden, der .*\b(?:hat|kann|ist)\b")
_CHATTER = re.compile(r"\?(?: \(\w+\))?$|^(?:Closing date|Employer (?:name|details))")


class Entry(NamedTuple):
    text: str
    part: Part
    statement: Statement


def entries_in(lines: list[Line], labeller: Labeller, title_at: int = -1, is_one: bool = True) -> list[Entry]:
    """`is_one` is False where the lines may be several postings, each with lists of its own."""
    statements = statements_in(lines, labeller)
    scores = [_scores(each, labeller, title_at) for each in statements]
    for part in (Part.REQUIRED, Part.TASKS) if is_one else ():
        _doubt_beside_a_list(statements, scores, part)
    costs = [0, *(_bond(*pair) for pair in pairwise(statements))][: len(scores)]
    entries: list[Entry] = []
    for each, part in zip(statements, best_sequence(scores, costs), strict=True):
        if part is Part.OTHER or _is_clutter(each, labeller, title_at):
            continue
        if part is Part.TASKS:
            entries.append(Entry(each.text, part, each))
            continue
        for text, is_waived in demands_in(each.text, each.is_prose, labeller):
            is_wish = is_waived or each.under is Part.OPTIONAL or is_optional(text)
            entries.append(Entry(text, Part.OPTIONAL if is_wish else Part.REQUIRED, each))
    return entries


def texts_of(entries: list[Entry], *parts: Part) -> list[str]:
    return list(dict.fromkeys(entry.text for entry in entries if entry.part in parts))[:MAX_ENTRIES]


def _core(part: Part) -> Part:
    return Part.REQUIRED if part is Part.OPTIONAL else part


def _scores(each: Statement, labeller: Labeller, title_at: int) -> dict[Part, float]:
    """Log odds."""
    need, task = labeller.chance("posting", each.text, "need", "waiver"), labeller.chance("posting", each.text, "task")
    if _WANTED.search(each.text):
        need, task = max(need, 0.6), min(task, 0.2, 1 - need)
    chances = {Part.REQUIRED: need, Part.TASKS: task, Part.OTHER: 1 - need - task}
    scores = {part: math.log(chance + _FLOOR) for part, chance in chances.items()}
    if (under := _core(each.under)) in scores:
        is_firm = under is not Part.OTHER
        scores[under] += 0.5 if each.is_aside else 2.5 if each.is_item or is_firm else 1
    for part, sign in ((Part.REQUIRED, DEMAND), (Part.TASKS, DUTY)):
        if part is not under or each.is_aside:
            # A site's menus and labels are short, and have neither bullets nor full stops.
            is_brief = each.text.count(" ") < (2 if each.is_item else 3)
            scores[part] -= 1.5 if is_brief and not each.is_prose else 0.5 * (not each.is_item and not each.is_prose)
            scores[part] -= 3 * (each.at < title_at and not each.is_prose)
            scores[part] += (1 if sign.search(each.text) else -0.5) * each.is_prose
    return scores


def _doubt_beside_a_list(statements: list[Statement], scores: list[dict[Part, float]], part: Part) -> None:
    """Where a part has its list, what stands elsewhere must be plainer about it, the more so after the benefits."""

    def is_listed(each: Statement) -> bool:
        return _core(each.under) is part and not each.is_aside

    listed = [n for n, each in enumerate(statements) if is_listed(each)]
    bulleted = [n for n, each in enumerate(statements) if each.is_item and scores[n][part] > math.log(0.8)]
    if len(listed) < 2 and len(bulleted) < 3:
        return
    last = (listed[1:] or bulleted)[0]
    end = next((n for n in range(last, len(statements)) if statements[n].under is Part.OTHER), len(statements))
    for n, each in enumerate(statements):
        if not is_listed(each):
            is_demand = part is Part.REQUIRED and DEMAND.search(each.text)
            scores[n][part] -= (
                1.5 * (bool(listed) and not last < n < end) if not each.is_prose else 2.5 if is_demand else 4
            )
            scores[n][part] -= 2.5 * (n > end and not is_demand)


def _bond(before: Statement, each: Statement) -> float:
    """What a change of part between the two costs."""
    if before.section != each.section or before.is_item != each.is_item:
        return 0
    if each.is_prose or before.is_prose:
        return 1 if before.at == each.at else 0.3
    return 6 if each.is_item else 2.5


def _is_clutter(each: Statement, labeller: Labeller, title_at: int) -> bool:
    """Whatever its neighbours are."""
    text = each.text
    is_title = not each.is_prose and (each.at == title_at or (text.count(" ") < 4 and GENDER_MARK.search(text)))
    has_address = not each.is_item and (EMAIL.search(text) or URL.search(text))
    if is_title or has_address or _CHATTER.search(text) or FACT.fullmatch(text.partition(": ")[0]):
        return True
    if each.is_prose and _ANNOUNCES.search(text) and not re.search(r"(?i)experience|erfahrung|qualified|mindest", text):
        return True
    if each.is_item:
        return labeller.chance("posting", text, "offer", "apply", "board") > (
            0.97 if ABILITY.search(text) or text.count(" ") < 3 else 0.88
        )
    if _WANTED.search(text):
        return False
    least = 0.015 if each.under is not Part.UNKNOWN and not (each.is_aside or each.is_prose) else 0.07
    is_heading = labeller.chance("posting", text, "heading") > 0.85
    return is_heading or labeller.chance("posting", text, "need", "task", "waiver") < least
