"""Finds the headings and the references among a document's paragraphs."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from ...text.document import Kind
from .marks import BULLET, SECTION_NUMBER, WORD
from .model import Font, Page, Paragraph

_REFERENCES = re.compile(
    r"(?i)(?:[\dIVX]+\.?\s)?(?:references?(?: cited| and notes| list)?|bibliogra(?:phy|phie|fie)|works cited"
    r"|literature cited|literatur(?:verzeichnis)?|quellen(?:verzeichnis)?|références|referencias):?"
)
_USUAL = re.compile(
    r"(?i)(?:[\dIVX]+\.?\s)?(?:abstract|introduction|background|(?:materials and )?methods?|results|discussion"
    r"|results and discussion|conclusions?|acknowledge?ments?|appendix(?: \w)?|zusammenfassung|einleitung|anhang)"
)
_YEAR = re.compile(r"(?:1[5-9]|20)(?<!\d..)\d\d(?!\d)")
_LABELLED_VALUE = re.compile(r":\s.*\d")
_NO_HEADING = re.compile(r"@|=|∈|≤|≥|://|,$|;$|\. \. \.|\.\.\.\.")


class Body(NamedTuple):
    """The type that most of the document is set in."""

    size: float
    font: Font


def body_of(pages: list[Page]) -> Body:
    lengths: dict[tuple[float, Font], int] = defaultdict(int)
    for page in pages[:: len(pages) // 50 + 1]:
        for layer in page.layers:
            for line in layer.lines:
                lengths[line.size, line.font] += len(line.text)
    weights: Counter[tuple[float, Font]] = Counter()
    for (size, font), length in lengths.items():  # rounding is too slow to do for each line
        weights[round(size, 1), font] += length
    if not weights:
        return Body(10, Font())
    # Tables and references in small type may outweigh the text itself.
    most = max(weights.values())
    common = [style for style, weight in weights.items() if weight > 0.5 * most]
    return Body(*max(common, key=lambda style: (not style[1].bold, style[0], weights[style])))


def heading_key(text: str) -> str:
    """The same for a heading and its entry in the outline, which may lack the number."""
    number = SECTION_NUMBER.match(text)
    return "".join(filter(str.isalnum, text[number.end() if number else 0 :].lower()))


def mark_headings(pages: list[list[Paragraph]], body: Body, outline: Mapping[str, int]) -> None:
    headings: list[Paragraph] = []
    for paragraphs in pages:
        looks = [_looks_like_heading(paragraph, body, outline) for paragraph in paragraphs]
        for index, paragraph in enumerate(paragraphs):
            if looks[index] and _heads_something(paragraphs, looks, index, body):
                paragraph.kind = Kind.HEADING
                headings.append(paragraph)
    # A size that is used once is the title's, which stands level with the largest headings.
    uses = Counter(_style(heading) for heading in headings)
    styles = sorted((style for style, count in uses.items() if count > 1 or len(headings) < 6), reverse=True)
    for heading in headings:
        number = SECTION_NUMBER.match(heading.text)
        if level := outline.get(heading_key(heading.text)):
            heading.level = level
        elif number and (number[1][0].isdigit() or "." in number[1]):
            heading.level = number[1].count(".") + 1
        else:
            heading.level = min(1 + sum(style > _style(heading) for style in styles), 6)


def mark_references(paragraphs: list[Paragraph]) -> None:
    """The entries under a heading such as "References", if they are citations: in a CV they are people."""
    index = 0
    while index < len(paragraphs):
        heading = paragraphs[index]
        index += 1
        if len(heading.text) > 30 or not _REFERENCES.fullmatch(heading.text) or index == len(paragraphs):
            continue
        size, entries, undated = paragraphs[index].size, [], 0
        while index < len(paragraphs) and undated < 6:
            paragraph = paragraphs[index]
            if paragraph.kind is Kind.HEADING or _REFERENCES.fullmatch(paragraph.text):
                break
            index += 1
            if paragraph.kind is not Kind.CAPTION and not paragraph.row and abs(paragraph.size - size) < 0.12 * size:
                entries.append(paragraph)
                undated = 0 if _YEAR.search(paragraph.text) else undated + 1
        if undated > 2:
            del entries[-undated:]
        if entries and 3 * sum(bool(_YEAR.search(entry.text)) for entry in entries) >= len(entries):
            heading.kind, heading.level = Kind.HEADING, heading.level or 1
            for entry in entries:
                entry.kind = Kind.REFERENCE


def _style(heading: Paragraph) -> tuple[int, bool, bool]:
    return round(heading.size), heading.lines[0].font.bold, heading.text.isupper()


def _looks_like_heading(paragraph: Paragraph, body: Body, outline: Mapping[str, int]) -> bool:
    text, lines = paragraph.text, paragraph.lines
    if len(text) > 200 or len(lines) > 4 or paragraph.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM):
        return False
    scale = paragraph.size / body.size
    if scale < 0.78 or (text.endswith((".", "!")) and (len(text) > 40 or not SECTION_NUMBER.match(text))):
        return False
    if text[:1].islower() or not WORD.search(text) or _NO_HEADING.search(text) or BULLET.match(text):
        return False
    if text.endswith(":") and text.count(" ") > 7:
        return False
    if scale > 1.28:
        return True
    if len(text) > 130 or len(lines) > 3:
        return False
    other_font = all(line.font != body.font for line in lines)
    if outline and heading_key(text) in outline and (other_font or scale > 1.05 or SECTION_NUMBER.match(text)):
        return True
    if _USUAL.fullmatch(text):
        return scale > 0.9 or other_font
    if _LABELLED_VALUE.search(text) or text.count(",") > 2:  # commas make a list of names
        return False
    if all(line.font.bold and line.uniform for line in lines) and not body.font.bold:
        return scale > 0.88
    if number := SECTION_NUMBER.match(text):
        if scale < 0.92 or text[number.end() :][:1].islower() or text.count(" ") > 12:
            return False
        deep = "." in text.partition(" ")[0].rstrip(".")
        return (other_font and (deep or lines[0].uniform)) or text.isupper() or scale > 1.1
    return scale > 1.12 and len(text) < 60 and "," not in text


def _heads_something(paragraphs: list[Paragraph], looks: list[bool], index: int, body: Body) -> bool:
    """Whether ordinary text follows soon. The large lines of a poster or a slide are its content."""
    for at in range(index + 1, min(index + 4, len(paragraphs))):
        if not looks[at]:
            if index == 0 and paragraphs[0].size > 1.28 * body.size:
                return True
            following = paragraphs[at : at + 4]
            return following[0].kind is not Kind.CAPTION and sum(len(one.text) for one in following) > 30
    # At the foot of a page, only a number or a usual name shows that the section begins on the next.
    text = paragraphs[index].text
    return index == len(paragraphs) - 1 > 0 and bool(SECTION_NUMBER.match(text) or _USUAL.fullmatch(text))
