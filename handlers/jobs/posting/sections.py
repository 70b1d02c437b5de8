"""Cut a posting into sections: a heading, however it is set, and the entries below it."""

import re
from collections.abc import Iterator

from pydantic import BaseModel

from ...text.document import Kind
from ..common.lines import Line
from ..vocabulary.adverts import OPTIONAL, is_optional
from ..vocabulary.names import GENDER_MARK
from ..vocabulary.places import EMAIL, URL
from ..vocabulary.words import pattern, sentences_in
from .cues import CUES, DESCRIPTION, LEAVING, Part, part_of

MAX_ENTRY_LENGTH = 450

_YOURS = re.compile(r"(?:Deine?|Ihre?|Unsere?|Your|Our) \w+")
_LABELLED = re.compile(r"([^\W\d][^:.|]{2,45}): ?(\S.*)")
_FACT = pattern(
    r"""(?:job |employment |contract )?(?:type|id)|location|salary|date posted|start date|deadline|department
|reference|arbeitsort|standort|arbeitszeit|beginn|gehalt|kennziffer|bewerbungsfrist|kontakt|contact|telefon|e-?mail"""
)
# German adjectives are in lower case within a sentence, so a capital shows where a bullet was lost.
_LOST_BULLET = re.compile(
    r"(?<=[\wäöüß)]) (?=(?:Sehr|Gute[rs]?|Hohe[rs]?|Erste|Sichere[rs]?|Fundierte[rs]?|Ausgeprägte[rs]?|Strukturierte"
    r"|Selbst(?:st)?ändige[rs]?|Abgeschlossene[rs]?|Mehrjährige|Praktische|Analytische[rs]?|Enge|Idealerweise) \w)"
    r"|(?<=vergleichbar) (?=[A-ZÄÖÜ])|(?<=[a-zäöü]) (?=[A-ZÄÖÜ][a-zäöü]+: (?:Sie|Du) )"
)


class Section(BaseModel):
    heading: str
    part: Part
    entries: list[str] = []
    optional: list[str] = []
    is_list: bool = False
    is_inferred: bool = False
    """Whether only the wording of its entries placed it."""


def cut(lines: list[Line]) -> Iterator[tuple[Line, Section]]:
    """Each section with its heading's line. Its part is what that heading says."""
    lines = _with_labels_apart(lines)
    heading, body = Line(""), []
    for index, line in enumerate(lines):
        following = lines[index + 1] if index + 1 < len(lines) else Line("")
        is_sentence = line.is_heading and line.words > 7 and line.text.endswith(".") and not following.is_item
        if not is_sentence and _opens_section(line, following, heading, body):
            yield heading, _section(heading.text, body)
            heading, body = line, []
        else:
            body.append(line)
    yield heading, _section(heading.text, body)


def _with_labels_apart(lines: list[Line]) -> list[Line]:
    """ "Requirements: a degree in …" is a heading and an entry."""
    result: list[Line] = []
    for line in (piece for each in lines for piece in _unflattened(each)):
        with_colon = line.text.replace(": | ", ": ").replace(" | ", ": ", 1)
        label, text = found.groups() if not line.is_item and (found := _LABELLED.fullmatch(with_colon)) else ("", "")
        is_heading = re.fullmatch(r"[^ \d]+(?: [^ \d]+){0,3} ?", label) and part_of(label) is not Part.UNKNOWN
        if _FACT.fullmatch(label):
            result.append(Line(f"{label}: {text}"))
        elif is_heading and not re.search(r"(?i)level|type|years|jahre", label):
            result += [Line(f"{label}:"), Line(text)]
        else:
            result.append(line)
    return result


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


def _opens_section(line: Line, following: Line, heading: Line, body: list[Line]) -> bool:
    if line.is_heading:
        return True
    if line.words > 14:
        return False
    if following.is_item and re.search(r"(?i)the following|folgende", line.text) and not line.is_item:
        return True
    text, is_known = line.text, part_of(line.text) is not Part.UNKNOWN
    if line.is_item:  # a page may set its headings as items too, but then the list's other items are longer
        return line.words <= 4 and is_known and text.endswith(":")
    if line.strong or (text.isupper() and len(text) > 7):
        return True
    if text.endswith((":", "…", "...")):
        return is_known or bool(body) or not heading.text
    if following.is_item and not text.endswith(".") and (is_known or bool(body) or not heading.text):
        return True
    is_title_like = line.words <= 6 and not re.search(r"[\d|,@]|[.;]$", text)
    if is_title_like and body and ((line.leads and following.words > 2) or _YOURS.fullmatch(text)):
        return True
    if body and is_known and ((body[-1].is_item and line.words <= 6) or (line.leads and _is_lead_in(line))):
        return True
    # Among entries with no bullets, "Erfahrung im Vertrieb" is no heading, whatever words it has.
    is_brief = line.words <= 4 or (line.words <= 8 and (text.endswith("?") or re.match(r"What|Who|Was|Das|Why", text)))
    is_plain_entry = re.search(
        r"(?i)^(?:\w+e[rs]?|good|strong|excellent) \w*(?:kenntnis|skills|fähigk)|\b(?:in|with|mit|von|of) \w", text
    )
    is_addressed = re.match(r"(?i)ihre?\b|deine?\b|unsere?\b|your|what|was\b|das\b|wir\b|we\b|key|about|required", text)
    is_worded_as_heading = is_addressed or (line.words <= 2 and not is_plain_entry)
    return bool(is_known and is_brief and not text.endswith(".") and is_worded_as_heading)


def _is_lead_in(line: Line) -> bool:
    """Such as "It would help if you also had", which is too long for a title."""
    is_condition = re.search(r"(?i)\b(?:if|wenn)\b", line.text)
    return bool(is_condition) and line.words <= 10 and not line.text.endswith((".", "!"))


def _section(heading: str, body: list[Line]) -> Section:
    part = part_of(heading)
    section = Section(heading=heading, part=part, is_list=any(line.is_item for line in body))
    if DESCRIPTION.fullmatch(heading.strip(": ")) and not section.is_list:
        return section
    are_optional = False
    for index, line in enumerate(body):
        if not line.is_item and (section.is_list or _ends_part(line)):
            if section.entries and not any(later.is_item for later in body[index : index + 2]):
                break
            continue
        if line.text.endswith(":"):
            are_optional = bool(OPTIONAL.search(line.text))
            continue
        found = [entry for entry in _entries_in(line) if len(entry) > 1]
        section.entries += found
        section.optional += [entry for entry in found if are_optional or is_optional(entry)]
    if not section.is_list:
        section.is_list = len(body) >= 3 and all(line.words < 30 and line.text[-1] not in ".!" for line in body[:3])
        section.is_list |= bool(body) and part is not Part.UNKNOWN and all(line.words < 22 for line in body[:3])
    return section


def _ends_part(line: Line) -> bool:
    text = line.text
    label = _LABELLED.match(text)
    is_fact = label and (_FACT.fullmatch(label[1]) or re.search(r"(?i)statement|level|notice", label[1]))
    return bool(is_fact or LEAVING.search(text) or EMAIL.search(text) or URL.search(text) or _is_vacancy(line))


def _is_vacancy(line: Line) -> bool:
    return line.words < 5 and bool(GENDER_MARK.search(line.text)) and not CUES[Part.REQUIRED].search(line.text)


def _entries_in(line: Line) -> list[str]:
    if line.is_item and len(line.text) <= MAX_ENTRY_LENGTH:
        return [line.text.rstrip(",; ")]
    pieces = [piece for sentence in sentences_in(line.text) for piece in _LOST_BULLET.split(sentence)]
    return [piece.rstrip(",; ")[:MAX_ENTRY_LENGTH] for piece in pieces if not piece.endswith(":")]
