"""Groups lines, given in reading order, into paragraphs, list items, captions and table rows."""

import re
from itertools import pairwise

from ...text.document import Kind
from ...text.tables import row_text
from .marks import BULLET, CAPTION, FOOTNOTE, NUMBERED, SECTION_NUMBER, ends_sentence
from .model import Line, Paragraph, similar

_LEADER = re.compile(r"(?:\. ?){4}\s*\w+$")  # a line of a table of contents
_AMOUNT = re.compile(r"\d[.,]\d\d(?: ?€| EUR)?$")
_LABEL = re.compile(r"[A-ZÄÖÜ][\w.-]*(?: [\w.-]+){0,2}: ")
_IN_SENTENCE = "abcdefghijklmnopqrstuvwxyz,"
_LOOK_BACK = 80  # how many footnotes, captions and rows of a table may lie between two halves of a paragraph


def make_paragraphs(lines: list[Line]) -> list[Paragraph]:
    pitch = _usual_pitch(lines)
    paragraphs: list[Paragraph] = []
    for index, line in enumerate(lines):
        if line.table:
            paragraphs += (Paragraph([line], row.kind, row_text(row.cells), row=row) for row in line.table.rows)
        elif not paragraphs or paragraphs[-1].row:
            paragraphs.append(Paragraph([line], _opening_kind(line)))
        elif _continues(paragraphs[-1], lines, index, pitch):
            paragraphs[-1].lines.append(line)
        elif _is_next_cell(paragraphs[-1], line):
            paragraphs[-1].kind = Kind.TABLE_ROW
            paragraphs[-1].lines[-1].text += "\t"
            paragraphs[-1].lines.append(line)
        else:
            paragraphs.append(Paragraph([line], _opening_kind(line)))
    return _rejoin(paragraphs)


def is_open(paragraph: Paragraph) -> bool:
    """Whether running text stops in mid-sentence, at the end of a full line."""
    if paragraph.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.REFERENCE):
        return False
    last = paragraph.lines[-1]
    if ends_sentence(last.text) or len(last.text) < 20:
        return False
    if len(paragraph.lines) == 1:
        return len(last.text) > 35 and not (last.font.bold and last.uniform)
    above = paragraph.lines[-2]
    return last.right - last.left > 0.75 * (above.right - above.left)


def _opening_kind(line: Line) -> Kind:
    if CAPTION.match(line.text):
        return Kind.CAPTION
    if line.cells:
        return Kind.TABLE_ROW
    if BULLET.match(line.text) or NUMBERED.match(line.text):
        return Kind.LIST_ITEM
    return Kind.PARAGRAPH


def _usual_pitch(lines: list[Line]) -> float:
    """The distance between the baselines of one paragraph, in ems."""
    pitches = [
        pitch
        for one, other in pairwise(lines)
        if len(one.text) > 25
        and (other.text[0].islower() or other.text[0] > "\u058f")
        and 0.9 < (pitch := (other.base - one.base) / other.size) < 2.8
    ]
    return sorted(pitches)[len(pitches) // 2] if pitches else 1.3


def _continues(paragraph: Paragraph, lines: list[Line], index: int, pitch: float) -> bool:
    """Whether a line goes on from the paragraph above it: the words decide where they can, and else the shape."""
    last, line = paragraph.lines[-1], lines[index]
    size, text = line.size, line.text
    drop = (line.base - last.base) / size
    if not 0.4 < drop < 1.6 * pitch or line.left > last.right or line.right < last.left or line.cells:
        return False
    if last.cells:
        return drop < 1.15 * pitch and _wraps_last_cell(last.cells, line)
    is_lower = text[0].islower()
    if is_lower and size == last.size and len(last.text) > 45 and last.text[-1] in _IN_SENTENCE:
        if not NUMBERED.match(text):  # most lines are settled here
            return True
    elif FOOTNOTE.match(text):
        return False
    if last.text[-1].isdigit() and _LEADER.search(last.text[-24:]):
        return False
    ended = ends_sentence(last.text)
    if not similar(size, last.size) and (ended or abs(size - last.size) > 0.35 * size or not is_lower):
        return False
    numbered = NUMBERED.match(text)
    if (
        not ended
        and is_lower
        and not numbered
        and (len(last.text) > 25 or last.text[-1] in "-," or last.text.count(" ") > 1)
    ):
        return not _font_changes(last, line) or len(last.text) > 45 or last.text[-1] == "-"
    if drop > 1.2 * pitch or _font_changes(last, line):
        return False
    if len(last.text) < 60 and (_AMOUNT.search(last.text) or (_LABEL.match(text) and not last.text[0].islower())):
        return False
    shift = (line.left - last.left) / size
    if BULLET.match(text) and (text[0] not in "–-+>*" or ended or paragraph.kind is Kind.LIST_ITEM):
        return False
    if numbered and (ended or shift < -0.5 or (paragraph.kind is Kind.LIST_ITEM and shift < 0.5)):
        return False
    if (caption := CAPTION.match(text)) and caption["mark"] and ended:
        return False
    if last.text[-1] == "-" or (paragraph.kind is Kind.CAPTION and CAPTION.fullmatch(last.text)):
        return True
    return _is_shaped_as_one(paragraph, lines, index, ended)


def _is_shaped_as_one(paragraph: Paragraph, lines: list[Line], index: int, ended: bool) -> bool:
    """Whether a line's margins suit the paragraph above it, whose last sentence may have `ended`."""
    last, line = paragraph.lines[-1], lines[index]
    size, text = line.size, line.text
    shift, first = (line.left - last.left) / size, len(paragraph.lines) == 1
    if abs(shift) > 0.5 and abs(line.left + line.right - last.left - last.right) < 0.4 * size:  # centred
        return not ended and (len(last.text) > 35 or text[0].islower())
    # A new paragraph's indent, or the second line of a hanging one.
    if shift > 0.5 and ended and not (first and shift < 4 and not _is_indent(lines, index)):
        return False
    if shift < -0.5 and (not first or (paragraph.kind is Kind.LIST_ITEM and ended)):
        return False
    return not _stops_short(lines, index)


def _font_changes(last: Line, line: Line) -> bool:
    """Whether one of the lines is a heading to the other."""
    if last.font is line.font:
        return False
    if last.uniform and last.font.bold and not line.font.bold:
        return last.right < line.right - 2 * line.size or bool(SECTION_NUMBER.match(last.text)) or len(last.text) < 30
    return line.uniform and line.font.bold and not last.font.bold and (ends_sentence(last.text) or len(last.text) < 40)


def _stops_short(lines: list[Line], index: int) -> bool:
    """Whether the line before this one ends although this one's first word would have fitted on it."""
    last, line = lines[index - 1], lines[index]
    edge = _right_edge(lines, index)
    word = 1 if line.text[0] > "\u2e7f" else len(line.text.partition(" ")[0]) + 1
    needed = word * (line.right - line.left) / len(line.text)
    if edge - last.right > 1.2 * needed + (1 if ends_sentence(last.text) else 2.5) * last.size:
        return True
    return edge - last.left < 13 * last.size and last.size < 14 and not line.text[0].islower()  # an address or a list


def _right_edge(lines: list[Line], index: int) -> float:
    """Of the column around a line. Only two or three lines set close together do not show it, so then others count."""
    last = lines[index - 1]
    near = 2.2 * last.size
    step = 1.25 * (lines[index].base - last.base)
    start, end = index - 1, index + 1
    while start > 0 and start > index - 6 and 0 < lines[start].base - lines[start - 1].base < step:
        start -= 1
    while end < len(lines) and end < index + 5 and 0 < lines[end].base - lines[end - 1].base < step:
        end += 1
    if end - start < 4 and len(last.text) < 45:
        start, end = max(index - 5, 0), index + 4
    return max([other.right for other in lines[start:end] if abs(other.left - last.left) <= near])


def _is_indent(lines: list[Line], index: int) -> bool:
    """Whether the text returns to the margin after this line, in mid-sentence."""
    line = lines[index]
    return (
        index + 1 < len(lines) and lines[index + 1].left < line.left - 0.5 * line.size and not ends_sentence(line.text)
    )


def _wraps_last_cell(cells: list[Line], line: Line) -> bool:
    cell = cells[-1]
    if line.left < cells[-2].right or BULLET.match(line.text) or not similar(cell.size, line.size):
        return False
    return line.left < cell.left + 2 * cell.size and (line.text[0].islower() or cell.right > line.right - 3 * cell.size)


def _is_next_cell(paragraph: Paragraph, line: Line) -> bool:
    """Whether a line begins level with a narrow cell of several lines, to the right of it."""
    first, last = paragraph.lines[0], paragraph.lines[-1]
    if abs(line.base - first.base) > 0.3 * line.size or line.left < last.right or len(paragraph.lines) > 30:
        return False
    narrow = len(paragraph.lines) <= 4 and all(len(one.text) < 25 for one in paragraph.lines)
    return paragraph.kind is Kind.TABLE_ROW or (narrow and paragraph.kind is Kind.PARAGRAPH)


def _rejoin(paragraphs: list[Paragraph]) -> list[Paragraph]:
    """Joins the halves of a paragraph that a column break or a figure parts. What lay between them follows."""
    rejoined: list[Paragraph] = []
    for paragraph in paragraphs:
        if paragraph.kind is Kind.PARAGRAPH and (start := _first_half(rejoined, paragraph)):
            start.lines += paragraph.lines
        else:
            rejoined.append(paragraph)
    return rejoined


def _first_half(before: list[Paragraph], rest: Paragraph) -> Paragraph | None:
    line = rest.lines[0]
    lower = line.text[0].islower()
    if not lower:
        indented = len(rest.lines) > 1 and line.left > rest.lines[1].left + 0.5 * line.size
        if indented or (len(rest.lines) == 1 and not ends_sentence(line.text)) or (line.font.bold and line.uniform):
            return None
    elif len(rest.lines) == 1 and len(line.text) < 25 and not ends_sentence(line.text):
        return None
    floats = False
    for start in before[: -_LOOK_BACK - 1 : -1]:
        last = start.lines[-1]
        if start.row or start.kind in (Kind.CAPTION, Kind.TABLE_ROW) or start.size < 0.94 * rest.size:
            floats = floats or start.kind is Kind.CAPTION
            continue
        if floats and len(start.lines) == 1 and len(last.text) < 30:  # a label in a figure
            continue
        if not similar(start.size, rest.size) or not is_open(start):
            return None
        next_column = line.left > last.right - line.size and line.base < last.base + line.size
        if len(start.lines) == 1 and not lower:
            return None
        if len(rest.lines) > 1 and not 0.7 < (line.right - line.left) / (last.right - last.left or 1) < 1.4:
            return None
        return start if next_column or (lower and floats) else None
    return None
