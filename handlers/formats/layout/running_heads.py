"""Running heads, page numbers and line numbers: taken out of the text, and kept with their page.

Text that is wrongly called a running head is no longer found, so only what repeats from page to page counts as one.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import islice, pairwise, product
from operator import attrgetter
from typing import NamedTuple

from .model import Layer, Line, Page

_MARGIN = 0.16  # of the page's height
_MAX_ROWS = 4
_BASE = attrgetter("base")
_NUMBER = re.compile(r"\d(?<![\d.,].)\d{0,4}(?![.,]?\d)")
_NAMED = re.compile(r"(?i)\b(?:page|seite|pagina|página)\s?(\d{1,5})\b")
_FOLIO = re.compile(
    r"(?i)[-–—|\[(]?\s?(?:(?:page|seite|s\.|p\.)\s?)?(\d{1,5}|[ivx]{1,6})(?:\s?(?:of|von|/)\s?\d+)?\s?[-–—|\])]?"
)
_OF_ALL = re.compile(r"(?i)\b\d{1,3} (?:of|von) \d{1,3}\b|(?:^| )\d{1,3} ?/ ?\d{1,3}$")
_JOURNAL_PAGE = re.compile(r"(?!(?:19|20)\d\d$)\d{2,5}")
_NUMERALS = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx"
_ROMAN: dict[str, int] = {numeral: value for value, numeral in enumerate(_NUMERALS.split(), 1)}


class _Candidate(NamedTuple):
    line: Line
    at_top: bool
    keys: list[Hashable]
    """What it would have in common with the same head on another page."""
    folios: list[tuple[str, int]]
    """What may be the page's printed number, and how far that is ahead of the physical one."""


def take_running_heads(pages: list[Page], body_size: float) -> None:
    """Moves them to each page's `heads` and `feet`, and sets its `label` where it shows its number."""
    found = [
        (number, layer, list(_candidates(layer, number, body_size)))
        for number, page in enumerate(pages, 1)
        for layer in page.layers
    ]
    seen: dict[Hashable, set[int]] = defaultdict(set)  # the pages that have a key, or a folio at that offset
    for number, _, candidates in found:
        for candidate in candidates:
            for key in candidate.keys:
                seen[key].add(number)
            for _, offset in candidate.folios:
                seen[offset].add(number)
    least = 2 if len(pages) <= 5 else 3
    offsets: dict[int, int] = {}
    for number, layer, candidates in found:
        page = pages[number - 1]
        repeated = list(_repeated(candidates, seen, least, number, page.label))
        taken = _clear_of_body(layer, [candidate for candidate, _ in repeated], layer is page.layers[0])
        for candidate, folios in sorted(repeated, key=lambda pair: (pair[0].line.base // 4, pair[0].line.left)):
            if any(len(seen[offset]) > 3 for _, offset in folios) and len(candidate.line.text) < 40:
                taken.add(id(candidate.line))  # a first page may have an imprint below its number
            if id(candidate.line) not in taken:
                continue
            (page.heads if candidate.at_top else page.feet).append(candidate.line.text.replace("\t", " "))
            folio, offset = folios[0] if folios else ("", 0)
            if folio and len(seen[offset]) > len(seen.get(offsets.get(number), ())):
                offsets[number] = offset
                if page.label in ("", str(number)) or (page.label.isdecimal() and folio.isdecimal()):
                    page.label = folio
        if taken:
            layer.lines = [line for line in layer.lines if id(line) not in taken]
    _number_the_rest(pages, offsets)


def take_line_numbers(page: Page) -> None:
    """A manuscript under review counts its lines in the margin. This works on pieces, before they are joined."""
    for layer in page.layers[:1]:
        numbers = [line for line in layer.lines if len(line.text) < 5 and line.text.isdecimal()]
        if len(numbers) < 12:
            continue
        text = [line for line in layer.lines if len(line.text) > 35]
        if 2 * len(text) < len(numbers) or 3 * sum(line.text[0].islower() for line in text) < len(text):
            continue
        left, right = min(line.left for line in text), max(line.right for line in text)
        outside = [line for line in numbers if line.right < left or line.left > right]
        steps = sum(int(other.text) - int(one.text) == 1 for one, other in pairwise(outside))
        if steps >= max(11, 0.8 * len(outside)):
            taken = set(map(id, outside))
            layer.lines = [line for line in layer.lines if id(line) not in taken]
            page.feet.append(" ".join(line.text for line in outside))


def is_folio(text: str) -> bool:
    return bool(_FOLIO.fullmatch(text))


def _repeated(
    candidates: list[_Candidate], seen: dict[Hashable, set[int]], least: int, number: int, label: str
) -> Iterator[tuple[_Candidate, list[tuple[str, int]]]]:
    """Those that `least` pages have or that number this page, each with the folios that other pages bear out."""
    for candidate in candidates:
        folios = [
            (folio, offset)
            for folio, offset in candidate.folios
            if _near(seen[offset], number) and len(seen[offset]) >= (least if offset else 2)
        ]
        alone = _FOLIO.fullmatch(candidate.line.text)
        is_own_number = alone and alone[1] in (label, str(number))
        if folios or is_own_number or any(len(seen[key]) >= least for key in candidate.keys):
            yield candidate, folios


def _near(numbers: set[int], number: int) -> bool:
    return any(number + step in numbers for step in (-2, -1, 1, 2))


def _candidates(layer: Layer, number: int, body_size: float) -> Iterator[_Candidate]:
    top, bottom = _MARGIN * layer.height, (1 - _MARGIN) * layer.height
    lowest = max(layer.lines, key=_BASE, default=None)
    if lowest and lowest.base > 0.75 * layer.height and _FOLIO.fullmatch(lowest.text):
        bottom = min(bottom, lowest.base - 1)  # LaTeX leaves a wide margin below the number
    for at_top, lines in (
        (True, sorted([line for line in layer.lines if line.base < top], key=_BASE)),
        (False, sorted([line for line in layer.lines if line.base > bottom], key=_BASE, reverse=True)),
    ):
        for line in lines[: 2 * _MAX_ROWS]:
            text = line.text
            if abs(line.base - lines[0].base) > _MAX_ROWS * 1.3 * body_size or len(text) > 300:
                break
            if line.table or (line.size > 1.25 * body_size and not _FOLIO.fullmatch(text)):
                continue
            # Two roundings, so that a scan's slight shifts cannot fall on both sides of each.
            places = [(at_top, 0, line.base // 12), (at_top, 1, (line.base + 6) // 12)]
            texts: list[Hashable] = [text]
            if not (line.font.bold and text.count(" ") < 2):  # "Question 1", "Question 2", …
                for found in islice(_NUMBER.finditer(text), 8):
                    texts.append((text[: found.start()], int(found[0]) - number, text[found.end() :]))
            keys: list[Hashable] = list(product(places, texts))
            yield _Candidate(line, at_top, keys, list(_folios(line, number)))


def _folios(line: Line, number: int) -> Iterator[tuple[str, int]]:
    ends = [line.cells[0].text, line.cells[-1].text] if line.cells else [line.text]
    # A bare number beside other words may be a section's, unless it is as high as only a journal's pages are.
    words = line.text.split()
    if len(words) > 3:
        ends += [word for word in (words[0], words[-1]) if _JOURNAL_PAGE.fullmatch(word) and int(word) > number + 20]
    if " | " in line.text:
        ends += (line.text.partition(" | ")[0], line.text.rpartition(" | ")[2])
    for found in (
        *map(_FOLIO.fullmatch, ends),
        _NAMED.search(line.text) if len(line.text) < 25 or line.cells else None,
    ):
        if found and found[1].isdecimal():
            yield found[1], int(found[1]) - number
        elif found and found[1].lower() in _ROMAN:
            yield found[1], _ROMAN[found[1].lower()] - number


def _clear_of_body(layer: Layer, candidates: list[_Candidate], is_main: bool) -> set[int]:
    """The ids of the lines that lie outside all other text, with a gap: a table's repeated header has none."""
    if not candidates:
        return set()
    ids = {id(candidate.line) for candidate in candidates}
    body = [line.base for line in layer.lines if id(line) not in ids]
    body += (line.table.bottom for line in layer.lines if line.table)
    if not body:
        return {id(c.line) for c in candidates if not is_main or _FOLIO.fullmatch(c.line.text)}
    taken: set[int] = set()
    for at_top, sign in ((True, -1), (False, 1)):
        edge = -min(body) if at_top else max(body)
        clear = False
        for line in sorted((c.line for c in candidates if c.at_top == at_top), key=lambda line: sign * line.base):
            folio = _FOLIO.fullmatch(line.text)
            gap = (sign * line.base - edge) / line.size
            header = at_top and len(line.cells or ()) > 3
            clear = clear or (gap > 1.75 and not header)
            if clear or (folio and gap > -0.5):
                taken.add(id(line))
            else:
                edge = max(edge, sign * line.base)
    return taken


def _number_the_rest(pages: list[Page], offsets: dict[int, int]) -> None:
    """A title page or a full-page figure shows no number, but has one if the other pages agree on the count."""
    arabic = {number: offset for number, offset in offsets.items() if pages[number - 1].label.isdecimal()}
    for offset, count in Counter(arabic.values()).most_common(1):
        if 2 * count < len(pages):
            return
        agreeing = [number for number in arabic if arabic[number] == offset]
        # "Page 9 of 11" counts from the title page, so if the file is behind that count, pages were left out.
        first = pages[agreeing[0] - 1]
        is_excerpt = offset > 0 and any(_OF_ALL.search(text) for text in first.heads + first.feet)
        for number in range(max(agreeing[0] - (not is_excerpt), 1), agreeing[-1] + 1):
            page = pages[number - 1]
            if number not in offsets and number + offset > 0 and (not page.label or page.label.isdecimal()):
                page.label = str(number + offset)
