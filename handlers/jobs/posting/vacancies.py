"""Find the vacancies of a file that offers several: one after another, or as a list of titles above one text."""

import re
from dataclasses import replace
from itertools import groupby, pairwise
from typing import NamedTuple

from ...text.document import Kind
from ..common.labeller import Labeller
from ..common.lines import Line, text_of
from ..vocabulary.names import GENDER_MARK, ORGANISATION_WORD, without_gender_mark
from ..vocabulary.places import EMAIL, is_place
from ..vocabulary.signs import APPLYING, OFFER
from . import how_to_apply, parts
from .cues import DESCRIPTION, OTHER_JOBS, Part, part_of
from .title import MIN_SCORE, as_title, title_in_prose

MAX_LISTED_TITLES = 30
MAX_HEADER_LINES = 16
MAX_BLOCKS = 6
"""How many are looked at to see whether a posting begins again."""
_CORE = {Part.TASKS, Part.REQUIRED}
_INTRODUCES = re.compile(r"(?i)(?:hiring|recruiting|vacancies|positions|roles|openings|suchen|stellen)\b.*:$")
_QUALITY = re.compile(r"(?i)(?:leader|owner|member|partner)ship")
_JOINT = re.compile(r"(?i)und|oder|sowie|and|or")


class Vacancy(NamedTuple):
    title: str
    own: list[Line]
    before: list[Line]
    after: list[Line]
    """What the file says of all its vacancies, if they are one employer's."""


class _Block(NamedTuple):
    """The lines of a list of tasks or requirements, or a paragraph that states some."""

    start: int
    end: int
    part: Part
    is_headed: bool
    entries: frozenset[str]


class _Title(NamedTuple):
    score: float
    at: int
    text: str


def find_vacancies(lines: list[Line], title: str) -> list[Vacancy]:
    """Empty unless there are several. `title` is what the file's would be."""
    return _one_after_another(lines, title) or _listed_together(lines, title)


def _one_after_another(lines: list[Line], title: str) -> list[Vacancy]:
    blocks = _blocks(lines)
    if len(blocks) < 2:
        return []
    titles = [
        _best_title(lines, end, block.start) for end, block in zip([0, *(b.end for b in blocks)], blocks, strict=False)
    ]
    first = titles[0] or _Title(0, 0, "")
    if first.score < MIN_SCORE and title and title in text_of(lines[: blocks[0].start]):
        first = first._replace(at=next((at for at, line in enumerate(lines) if title in line.text), 0), text=title)
    found = [(first, [blocks[0]])]
    for index, other in enumerate(titles[1:], 1):
        if other:
            stops = (n for n in range(index + 1, len(blocks)) if (later := titles[n]) and later.score >= MIN_SCORE)
            coming = blocks[index : min(next(stops, len(blocks)), index + MAX_BLOCKS)]
            if _opens_another(lines, *found[-1], other, coming):
                found.append((other, []))
        found[-1][1].append(blocks[index])
    # A page may hold its one posting twice, for two sizes of screen.
    said = [{entry for block in own for entry in block.entries} for _, own in found]
    keys = [(_bare(title), frozenset(entries)) for (title, _), entries in zip(found, said, strict=True)]
    if len(set(keys)) < 2:
        return []
    starts = [title.at for title, _ in found]
    # Where the employer stands above the first title, it stands above each.
    is_above = starts[0] > 0 and _is_employer(lines[starts[0] - 1])
    starts[1:] = [at - (_is_employer(lines[at - 1]) and (is_above or lines[at - 1].stands_out)) for at in starts[1:]]
    end = _closing(lines, found[-1][1][-1].end, len(lines))
    if _says_how_to_apply(lines[found[0][1][-1].end : starts[1]]):
        end = len(lines)
    owns = (lines[start:stop] for start, stop in pairwise([*starts, end]))
    vacancies = (
        Vacancy(title.text, own, lines[: starts[0]], lines[end:]) for (title, _), own in zip(found, owns, strict=True)
    )
    return [each for n, each in enumerate(vacancies) if keys.index(keys[n]) == n]


def _blocks(lines: list[Line]) -> list[_Block]:
    def block_of(entry: parts.Entry) -> tuple[int, int, Part]:
        each = entry.statement
        part = Part.REQUIRED if entry.part is Part.OPTIONAL else entry.part
        return each.section, each.at if each.is_prose else -1, part

    found: list[_Block] = []
    for (_, _, part), group in groupby(parts.entries_in(lines, Labeller(), is_one=False), block_of):
        entries = list(group)
        numbers = [entry.statement.at for entry in entries]
        # Without bullets, a list's end is not marked, and may run on into the next title.
        marked = (n for n in numbers[1:] if not lines[n].is_item and _is_plain_title(lines, n))
        is_headed = entries[0].statement.under is part and not entries[0].statement.is_aside
        texts = frozenset(entry.text for entry in entries)
        found.append(_Block(numbers[0], next(marked, numbers[-1] + 1), part, is_headed, texts))
    return found


def _is_plain_title(lines: list[Line], at: int) -> bool:
    line = lines[at]
    return line.words <= 5 and bool(line.leads or GENDER_MARK.search(line.text))


def _best_title(lines: list[Line], start: int, end: int) -> _Title | None:
    """Between two blocks. The second may be a paragraph that names the job as well as its tasks."""
    found: list[_Title] = []
    for at in range(start, end):
        line, (text, score) = lines[at], as_title(lines, at)
        is_listed = line.is_item and lines[at + 1].is_item
        is_listed |= any(OTHER_JOBS.match(each.text) for each in lines[max(at - 1, 0) : at])
        if line.words > 18 or not text[:1].isalnum() or is_listed or _QUALITY.search(text):
            continue
        is_name = line.words <= 6 and part_of(text) is Part.UNKNOWN and not is_place(text) and text[0].isupper()
        is_name = is_name and not DESCRIPTION.fullmatch(text) and not line.text.endswith(":")
        # A trade that no list has must stand out, or at least begin a paragraph.
        if score >= MIN_SCORE or (score >= 0 and is_name and (line.stands_out or line.leads)):
            found.append(_Title(score + line.leads / 2 - 5 * text[0].islower(), at, text))
    # What a site lists below one posting is farther from the next than that one's own title.
    near = [each for each in found if each.score >= MIN_SCORE and start and end - each.at <= MAX_HEADER_LINES]
    best = max(near or found, default=None)
    if (not best or best.score < MIN_SCORE) and (named := title_in_prose(lines[start : end + 1], Labeller())):
        return _Title(MIN_SCORE, start + named[1], named[0])
    return best


def _opens_another(lines: list[Line], title: _Title, own: list[_Block], other: _Title, coming: list[_Block]) -> bool:
    """The less a line looks like a title, the more of a whole posting must begin again below it."""
    line, first = lines[other.at], lines[title.at]
    had, has = ({each.part for each in blocks} for blocks in (own, coming))
    was_headed, is_headed = ({each.part for each in blocks if each.is_headed} for blocks in (own, coming))
    is_strong = other.score >= MIN_SCORE
    if is_headed == _CORE and (was_headed == _CORE or (is_strong and Part.REQUIRED in was_headed)):
        return is_strong or coming[0].is_headed
    # A posting may name its job once more, and a board lists other jobs below it.
    is_named_again = _bare(title) in _bare(other) or _bare(other) in _bare(title)
    is_reworded = line.words > 18 and _bare(title).split()[-1:] == _bare(other).split()[-1:]
    if is_reworded and Part.REQUIRED not in had:
        return False
    if not is_strong or any(OTHER_JOBS.match(each.text) for each in lines[title.at : other.at]):
        return is_strong and not is_named_again and has >= _CORE and bool(is_headed)
    has_ended = _says_how_to_apply(lines[own[0].end : other.at]) or any(map(_turns_away, lines[own[-1].end : other.at]))
    is_set_alike = line.stands_out and (line.kind, line.level, line.strong) == (first.kind, first.level, first.strong)
    is_peer = all(GENDER_MARK.search(each.text) for each in (first, line)) or (is_set_alike and line.words <= 5)
    goes_on = bool(was_headed) and Part.REQUIRED not in had and not was_headed & is_headed and not has_ended
    if is_peer and title.score >= MIN_SCORE and _bare(title) != _bare(other) and not goes_on:
        return not is_named_again or bool(was_headed & is_headed)
    if is_named_again or line.is_item:
        return False
    is_repeated = coming[0].part in was_headed & is_headed
    is_whole = has >= _CORE and (bool(is_headed) or line.stands_out or has_ended)
    return (
        is_repeated
        or (is_whole and (Part.REQUIRED in had or has_ended))
        or (has_ended and bool(was_headed & is_headed))
    )


def _bare(title: _Title) -> str:
    return without_gender_mark(title.text).casefold()


def _is_employer(line: Line) -> bool:
    is_brief = line.words <= 6 and not line.is_item and not line.text.endswith(".")
    return is_brief and bool(ORGANISATION_WORD.search(line.text))


def _turns_away(line: Line) -> bool:
    """From the tasks and requirements, to what is offered or how to apply."""
    is_heading = line.words <= 6 and part_of(line.text) is Part.OTHER
    is_fact = re.match(r"[^\W\d][\w ]{2,20}: \S", line.text) and not EMAIL.search(line.text)
    return not is_fact and bool(is_heading or any(sign.search(line.text) for sign in (APPLYING, OFFER, EMAIL)))


def _closing(lines: list[Line], start: int, end: int) -> int:
    return next((at for at in range(start, end) if lines[at].stands_out or _turns_away(lines[at])), end)


def _says_how_to_apply(lines: list[Line]) -> bool:
    return bool(how_to_apply.find_apply_to(lines) or how_to_apply.find_deadline(text_of(lines)))


def _listed_together(lines: list[Line], title: str) -> list[Vacancy]:
    def alone(line: Line) -> tuple[str, float]:
        return as_title([replace(line, kind=Kind.PARAGRAPH)], 0)

    def is_title(line: Line) -> bool:
        return line.words <= 10 and line.text[0].isupper() and alone(line)[1] >= MIN_SCORE

    numbers = [at for at in range(min(len(lines), 80)) if not _JOINT.fullmatch(lines[at].text)]
    for run in (list(group) for holds, group in groupby(numbers, lambda at: is_title(lines[at])) if holds):
        titles = list(dict.fromkeys(alone(lines[at])[0] for at in run))
        before, after = lines[: run[0]], lines[run[-1] + 1 :]
        is_list = all(map(GENDER_MARK.search, titles)) or (before and _INTRODUCES.search(before[-1].text))
        # A site's menu lists its vacancies too, and then the page's own has a headline besides.
        has_headline = any(title and title in line.text and is_title(line) for line in (*before, *after))
        if is_list and not has_headline and 2 <= len(titles) <= MAX_LISTED_TITLES:
            return [Vacancy(each, [Line(each, strong=True)], before, after) for each in titles]
    return []
