"""Cut a posting into statements: the items, lines and sentences below each heading, however that is set."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...text.document import Kind
from ..common.labeller import Labeller, log_odds
from ..common.lines import Line
from ..vocabulary.adverts import OPTIONAL
from ..vocabulary.words import sentences_in
from .cues import DESCRIPTION, FACT, Part, part_of

MAX_ENTRY_LENGTH = 450

_ADDRESSED = re.compile(r"(?i)\b(?:your?|we|du|sie|dich|dir|ihnen|wir|deine?|ihre?)\b")
_ONE_SKILL = re.compile(
    r"(?!Key|Required|Essential|Desir|Preferred|Your|.* (?:and|&) ).+ (?:skills|experience|knowledge)"
)
_LABELLED = re.compile(r"([^\W\d][^:.|]{2,45}): ?(\S.*)")
# German adjectives are in lower case within a sentence, so a capital shows where a bullet was lost.
_LOST_BULLET = re.compile(
    r"(?<=[\wäöüß)]) (?=(?:Sehr|Gute[rs]?|Hohe[rs]?|Erste|Sichere[rs]?|Fundierte[rs]?|Ausgeprägte[rs]?|Strukturierte"
    r"|Selbst(?:st)?ändige[rs]?|Abgeschlossene[rs]?|Mehrjährige|Praktische|Analytische[rs]?|Enge|Idealerweise) \w)"
    r"|(?<=vergleichbar) (?=[A-ZÄÖÜ])|(?<=[a-zäöü]) (?=[A-ZÄÖÜ][a-zäöü]+: (?:Sie|Du) )"
)


class Statement(NamedTuple):
    text: str
    at: int
    """The number of its line."""
    section: int
    under: Part
    """What its heading announces."""
    is_item: bool
    is_prose: bool
    is_aside: bool
    """It stands apart from the list that its heading announces."""


def statements_in(lines: list[Line], labeller: Labeller) -> list[Statement]:
    found: list[Statement] = []
    for section, (under, body) in enumerate(_sections(lines, labeller)):
        is_list, has_left, is_wish = any(line.is_item for _, line in body), False, False
        is_terse = len(body) > 3 and all(line.words < 15 and line.text[-1] not in ".!" for _, line in body[:3])
        for index, (at, line) in enumerate(body):
            # Without bullets, a list ends with the lines that stand together.
            has_left |= not is_list and index > 1 and line.opens and not body[index - 1][1].opens
            texts = _texts_in(line)
            is_prose = not line.is_item and (len(texts) > 1 or line.words > 20 or line.text.endswith((".", "!")))
            is_aside = not line.is_item and (is_list or has_left or (is_prose and is_terse))
            if line.text.endswith(":") and line.is_item:
                is_wish = bool(OPTIONAL.search(line.text))
                continue
            part = Part.OPTIONAL if is_wish and under is Part.REQUIRED else under
            part = Part.REQUIRED if is_aside and part is Part.OPTIONAL else part
            found += [Statement(text, at, section, part, line.is_item, is_prose, is_aside) for text in texts]
    return found


def _sections(lines: list[Line], labeller: Labeller) -> Iterator[tuple[Part, list[tuple[int, Line]]]]:
    numbered = [(at, piece) for at, line in enumerate(lines) for each in _unflattened(line) for piece in _apart(each)]
    padded = [Line(""), *(line for _, line in numbered), Line("")]
    under, above = Part.UNKNOWN, None
    body: list[tuple[int, Line]] = []
    for (at, line), before, following in zip(numbered, padded, padded[2:], strict=False):
        if not _is_heading(line, before, following, labeller):
            body.append((at, line))
            continue
        yield under, body
        part = part_of(line.text)
        if line.is_heading and (not above or line.level <= above[0]):
            above = None if part is Part.UNKNOWN else (line.level, part)
        if part is Part.UNKNOWN and not DESCRIPTION.fullmatch(line.text.strip(": ")):
            leads_to_list = not body and not line.is_heading
            part = under if leads_to_list else above[1] if above and line.is_heading else part
        under, body = part, []
    yield under, body


def _is_heading(line: Line, before: Line, following: Line, labeller: Labeller) -> bool:
    text, is_known = line.text, part_of(line.text) is not Part.UNKNOWN
    if line.is_heading:
        return following.is_item or not (line.words > 7 and text.endswith("."))
    if line.is_item:  # a page may set its headings as items too
        return line.words <= 4 and is_known and text.endswith(":")
    if text.endswith(
        (":", "…", "...", "if you have", "if you are", " if you", " wenn du", " wenn Sie")
    ) or DESCRIPTION.fullmatch(text):
        return line.words <= 25
    if line.words > 14 or (text.endswith(".") and not line.strong) or ": " in text:
        return False
    signs = (
        (5, line.strong),
        (3.5 + before.is_item, following.is_item),
        (2, text.isupper() and len(text) > 7),
        (2, is_known),
        (1.5, line.opens and not following.opens),
        (1, before.is_item),
        (1, is_known and _ADDRESSED.search(text)),
        (-2, re.search(r"\d|[,|] ", text)),
        (-3, before.text.endswith(":")),
        (-2, not line.opens and _ONE_SKILL.fullmatch(text)),
    )
    return log_odds(labeller.chance("posting", text, "heading")) + sum(weight for weight, holds in signs if holds) > 1


def _apart(line: Line) -> list[Line]:
    """ "Requirements: a degree in …" is a heading and an entry, and a paragraph may end by leading to a list."""
    if line.is_item:
        return [line]
    if line.text.endswith(":") and len(sentences := sentences_in(line.text)) > 1:
        return [Line(" ".join(sentences[:-1]), opens=line.opens), Line(sentences[-1])]
    found = _LABELLED.fullmatch(line.text.replace(": | ", ": ").replace(" | ", ": ", 1))
    label, text = found.groups() if found else ("", "")
    if FACT.fullmatch(label) or (label and part_of(label) is Part.OTHER):
        return [Line(f"{label}: {text}", opens=line.opens)]
    is_heading = re.fullmatch(r"[^ \d]+(?: [^ \d]+){0,3} ?", label) and part_of(label) is not Part.UNKNOWN
    is_heading = is_heading and not re.search(r"(?i)level|type|years|jahre", label)
    return [Line(f"{label}:"), Line(text)] if is_heading else [line]


def _unflattened(line: Line) -> list[Line]:
    """A text that has lost its line breaks, but not its bullets: "Tasks: • plan • build Profile: • a degree"."""
    lead, *items = line.text.split(" • ")
    if len(items) < 2 or not lead.endswith(":"):
        return [line]
    lines: list[Line] = []
    for index, text in enumerate([lead, *items]):
        label = re.search(r"(?:(?:Ihre?|Deine?|Your|Key|Wir|We|What|Nice) (?:[a-z'’]+ ){0,3})?[\w'’]+:$", text)
        if rest := text[: label.start() if label else None].strip():
            lines.append(Line(rest, Kind.LIST_ITEM if index else Kind.PARAGRAPH))
        lines += [Line(label[0])] if label else []
    return lines


def _texts_in(line: Line) -> list[str]:
    if line.is_item and len(line.text) <= MAX_ENTRY_LENGTH:
        pieces = [line.text]
    else:
        pieces = [piece for sentence in sentences_in(line.text) for piece in _LOST_BULLET.split(sentence)]
    return [piece.rstrip(",; ")[:MAX_ENTRY_LENGTH] for piece in pieces if not piece.endswith(":")]
