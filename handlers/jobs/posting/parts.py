"""Tell which sections of a posting hold the tasks, and which the requirements.

A section is known by its heading where a pattern fits, else by how its entries are worded, else by their meaning.
"""

import re
from collections.abc import Callable
from itertools import pairwise

from ..common.lines import Line
from ..vocabulary.words import pattern, sentences_in
from .cues import CUES, DEMAND_SENTENCE, LEAVING, TASK_SENTENCE, YOU, Part, sounds_like
from .sections import MAX_ENTRY_LENGTH, Section, cut

MAX_ENTRIES = 60

_OURS = pattern(r"^unsere? \w+$|^our \w+$|\bwir (?:dir|ihnen|euch)\b")
_AWAITS = pattern(rf"erwartet {YOU}|{YOU} erwartet|awaits you|what to expect")
_ABOUT_US = re.compile(
    r"(?:We|Our|At [A-Z]\w+|Wir|Unsere?)\b(?!.*\b(?:you|[Dd]u|Sie|someone|expect|erwarten|wünschen)\b)"
)
_ADDRESSED = re.compile(r"\b(?:[Dd]u|Sie|[Yy]ou)\b")
Classifier = Callable[[list[str]], list[Part]]
"""Tells by their meaning which part each of these entries belongs to. Empty if there is no model to ask."""


def sections_of(lines: list[Line]) -> list[Section]:
    sections = placed_sections(lines)
    filled = _filled(sections)
    for review in (_doubt_lone_inferences, _leave_out_the_site, _sift_prose, _find_unheaded_tasks):
        review(filled)
    return sections


def placed_sections(lines: list[Line]) -> list[Section]:
    """Each by its own heading and wording, whether or not the lines are one posting."""
    sections: list[Section] = []
    above: tuple[int, Part] | None = None
    for heading, section in cut(lines):
        part = section.part
        if heading.is_heading and above and heading.level <= above[0]:
            above = None
        if heading.is_heading and part is not Part.UNKNOWN and not above:
            above = (heading.level, part)
        inherited = above[1] if above and part is Part.UNKNOWN else None
        if part is Part.UNKNOWN and sections and not heading.is_heading and not sections[-1].entries:
            inherited = inherited or sections[-1].part  # a sentence that leads from a heading to its list
        if part is Part.UNKNOWN:
            hinted = Part.TASKS if _AWAITS.search(heading.text) else Part.OTHER if _OURS.search(heading.text) else None
            _infer(section, inherited or hinted)
        elif part is Part.TASKS and _by_wording(section, least=0.75) is Part.REQUIRED:
            section.part = Part.REQUIRED
        elif part is Part.OPTIONAL and _by_wording(section, least=0.6) is Part.OTHER:
            section.part = Part.OTHER  # "Bonus" and "Your plus" head either
        elif part is Part.REQUIRED and heading.words > 3 and _by_wording(section, least=0.75) is Part.TASKS:
            section.part = Part.TASKS  # "The successful candidate will:" leads to either
        sections.append(section)
    return sections


def _infer(section: Section, inherited: Part | None) -> None:
    worded = _by_wording(section)
    is_overruled = worded is Part.OTHER or (inherited in (Part.TASKS, Part.OTHER) and worded is Part.REQUIRED)
    is_overruled |= (inherited, worded) == (Part.OTHER, Part.TASKS)
    if section.is_list and inherited and inherited is not Part.UNKNOWN and not is_overruled:
        section.part = inherited
    else:
        section.part, section.is_inferred = worded or Part.UNKNOWN, True


def _filled(sections: list[Section]) -> list[Section]:
    return [section for section in sections if section.entries or section.part is Part.OTHER]


def _doubt_lone_inferences(sections: list[Section]) -> None:
    """Where a heading names a part, a list that only sounds like it counts if it stands next to that section."""
    named = {section.part for section in sections if not section.is_inferred}
    for index, section in enumerate(sections):
        beside = [other.part for other in sections[max(index - 1, 0) : index + 2] if not other.is_inferred]
        is_continuation = section.is_list and section.part in beside
        if section.is_inferred and section.part in named - {Part.OTHER} and not is_continuation:
            section.part = Part.UNKNOWN


def _leave_out_the_site(sections: list[Section]) -> None:
    """A list is complete once the posting has moved on to other things. What follows belongs to the site."""
    complete: set[Part] = set()
    for index, section in enumerate(sections):
        if section.part is Part.OTHER:
            lists = [earlier for earlier in sections[:index] if earlier.is_list and len(earlier.entries) >= 2]
            complete = {earlier.part for earlier in lists if not earlier.is_inferred} & {Part.TASKS, Part.REQUIRED}
        elif section.part in complete:
            section.part = Part.UNKNOWN


def _sift_prose(sections: list[Section]) -> None:
    """Beside a list, or among words about the firm, only the sentences that sound like their part count."""
    for section in sections:
        if section.part in (Part.TASKS, Part.REQUIRED) and not section.is_list:
            has_list = any(other.is_list and other.part is section.part for other in sections)
            cue = TASK_SENTENCE if section.part is Part.TASKS else CUES[Part.REQUIRED]
            is_wordy = has_list or any(map(_ABOUT_US.match, section.entries))
            section.entries = [e for e in section.entries if not is_wordy or (cue.search(e) and not _ABOUT_US.match(e))]


def _find_unheaded_tasks(sections: list[Section]) -> None:
    """Postings say what you will do, and then what you need for it."""
    for section, following in pairwise(sections):
        addressed = sum(bool(_ADDRESSED.search(entry)) for entry in section.entries)
        is_open = section.part is Part.UNKNOWN and section.is_list and following.part is Part.REQUIRED
        if is_open and 2 * addressed > len(section.entries) and not entries(sections, Part.TASKS):
            section.part = Part.TASKS


def place_by_meaning(sections: list[Section], classify: Classifier) -> None:
    """Place the lists that nothing else has: in a part that is still empty, or beside a list of their own kind."""
    filled = _filled(sections)
    missing = [part for part in (Part.TASKS, Part.REQUIRED) if not entries(sections, part)]
    for index in [n for n, section in enumerate(filled) if _is_undecided(section)][:12]:
        section = filled[index]
        before = filled[index - 1].part if index else None
        after = filled[index + 1].part if index + 1 < len(filled) else None
        beside = {before, after} & {Part.TASKS, Part.REQUIRED}
        if not (missing or beside) or not (votes := classify(section.entries[:8])):
            continue
        part = max(dict.fromkeys(votes), key=votes.count)
        share = votes.count(part) / len(votes)
        # Tasks come before requirements, so a list in that place needs only to be no offer.
        usual = Part.TASKS if after is Part.REQUIRED else Part.REQUIRED if before is Part.TASKS else None
        if section.is_list and usual in missing and 2 * votes.count(Part.OTHER) < len(votes) and usual in votes:
            section.part = usual or part
        elif (part in missing and share > 0.6) or (section.is_list and part in beside and share >= 0.75):
            section.part = part
        missing = [other for other in missing if other is not section.part]


def _is_undecided(section: Section) -> bool:
    count = len(section.entries)
    is_wordy = sum(entry.count(" ") for entry in section.entries) >= 1.5 * count  # a menu is not
    is_list = count >= 2 and bool(section.heading) and (section.is_list or count <= 8)
    return section.part is Part.UNKNOWN and is_list and is_wordy and not _is_chatter(section)


def _is_chatter(section: Section) -> bool:
    return 2 * sum(entry.endswith(("?", "!")) for entry in section.entries) > len(section.entries)


def entries(sections: list[Section], *parts: Part) -> list[str]:
    found = (entry for section in sections if section.part in parts for entry in section.entries)
    return list(dict.fromkeys(found))[:MAX_ENTRIES]


def from_prose(lines: list[Line], part: Part) -> list[str]:
    """For a posting that has no such list: its sentences that speak of tasks, or of what is asked."""
    wanted = TASK_SENTENCE if part is Part.TASKS else DEMAND_SENTENCE
    found = [
        sentence
        for line in lines
        if line.words > 6 and not line.is_item and not line.is_heading
        for sentence in sentences_in(line.text)
        if wanted.search(sentence) and not LEAVING.search(sentence) and not CUES[Part.OTHER].search(sentence)
        if 12 < len(sentence) <= MAX_ENTRY_LENGTH and sentence[-1] not in "?:!"
    ]
    return list(dict.fromkeys(found))[:10]


def _by_wording(section: Section, least: float = 0.5) -> Part | None:
    """Prose must be plainer about it than a list, since an introduction speaks of everything."""
    count = len(section.entries)
    if count < 2 or _is_chatter(section) or not (section.is_list or section.heading):
        return None
    shares = {part: sum(sounds_like(part, entry) for entry in section.entries) / count for part in CUES}
    best = max(shares, key=lambda part: (shares[part], part is Part.TASKS))
    return best if shares[best] >= (least if section.is_list else max(least, 0.6)) else None
