"""The text of a page and where it stands, from PDFium.

Calls into PDFium add up, so a line is measured at its ends, and word by word only if it may hold a gap.
"""

import math
import re
import unicodedata
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise

from ..layout.bidi import ENDS_ON_LEFT
from ..layout.characters import ACCENTS, CJK, RIGHT_TO_LEFT, clean, is_garbled, unusual
from ..layout.model import GAP, NARROW_GAP, Font, Frame, Line, PageText, main_first, turns_of
from .comments import Annotation, notes_of
from .drawings import Drawings
from .formulas import spell_diagonal_fractions
from .right_to_left import read_row
from .spelling import SHIFTED, Spelling, Stretch
from .stretches import Gauge
from .symbols import spell_symbols
from .textpage import TextPage
from .typography import Typography

# PDFium writes U+FFFE for a hyphen at the end of a line, and no line break after it.
_LINE = re.compile("[^ \0\t\xa0\r\n\ufffe](?:[^\r\n\ufffe]*[^ \0\t\xa0\r\n\ufffe])?(?: *\ufffe)?|\ufffe")
# PDFium misses some line breaks after a hyphen.
_SPACES = re.compile("[- \t\xa0](?:(?<!-)[ \0\t\xa0]*|(?=\\w))")
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_LEADING_NUMBER = re.compile(r"\d+ ")
# One opening set of characters, unlike two branches, lets the search skip ahead.
_LOWER_CASE = re.compile("[ \u3040-\ud7af](?:(?<= )[a-zß-ÿа-я]{2}|(?<! )[\u3040-\ud7af])")

_UNTYPICAL = " \0" + SHIFTED

_DENSE = 0.3
_SPARSE = 0.56  # ems a character; running text takes 0.4 to 0.52
_SHORT = 25  # characters; so few words cost little to measure
_HEADING = 59  # characters; a longer line in ordinary type is no heading
_ACCENT_REACH = 200  # characters: a line
_PROBE_EVERY = 5
_MAX_INDENT = 2.1  # ems
_SLANTED = 4  # layers 0 to 3 hold text along the page's edges, 4 to 7 what runs across it, such as a watermark


@dataclass(slots=True)
class _Span:
    line: Line
    start: int
    end: int
    layer: int
    uneven: bool
    """Whether it ends at another height than it begins, and so may be two lines."""
    is_level: bool
    """Whether it runs just along an edge of the page, so that baselines can be compared."""
    is_drawn_at_once: bool


def read_page(textpage: TextPage, drawings: Drawings, annotations: Sequence[Annotation]) -> tuple[PageText, Spelling]:
    """Its lines, and what each of its characters reads as."""
    frame, spelling = drawings.frame, Spelling(_place_accents(textpage, textpage.text))
    spell_symbols(spelling, textpage, drawings)
    text = spelling.text
    spell_diagonal_fractions(spelling, textpage, frame)
    measurer = _Measurer(textpage, frame, spelling)
    spans = measurer.spans()
    is_vertical = measurer.vertical > 0.3 * len(text)

    typography = Typography(spelling, textpage, frame)
    rows = _right_to_left_rows(spans, typography.is_right_to_left) if RIGHT_TO_LEFT.search(unusual(text)) else []
    in_rows = {span.start for row in rows for span in row}
    for span in spans:
        if span.is_level:
            line = span.line
            stretch = Stretch(span.start, span.end, line.left, line.right, line.base, line.size)
            typography.add(stretch, span.layer, span.is_drawn_at_once, span.start in in_rows)
    typography.spell(drawings, [area for one in annotations if one.strikes for area in one.areas])
    notes = [note for one in annotations for note in notes_of(one, typography.text_within(one.areas))]
    spans = measurer.spans(spans)

    split = _split_at_gaps(spans, measurer, in_rows)
    places = {span.start: index for index, span in enumerate(spans)} if rows else {}
    for row in rows:
        model = max(row, key=lambda span: span.end - span.start)
        indices = [index for span in row for index in range(span.start, span.end)]
        pieces = read_row(indices, model.line, spelling, typography.gauge(model.layer), typography.is_right_to_left)
        for span in row:
            if span.start in places:
                split[places[span.start]] = pieces if span is model else None
    lines: dict[int, list[Line]] = defaultdict(list)
    for index, span in enumerate(spans):
        if pieces := split.get(index, ()):
            lines[span.layer] += pieces
        elif pieces is not None:
            lines[span.layer].append(span.line)
    layers = [frame.layer(found, key % _SLANTED, key < _SLANTED) for key, found in lines.items()]
    return PageText(main_first(layers), is_garbled(text), is_vertical, tuple(notes)), spelling


def _right_to_left_rows(spans: list[_Span], is_usual: bool) -> list[list[_Span]]:
    """The lines with Arabic or Hebrew, each in the parts that PDFium has made of it."""
    rows: list[list[_Span]] = []
    for span in spans:
        if span.layer >= _SLANTED:
            continue
        main = max(rows[-1], key=lambda span: span.end - span.start) if rows else span
        reach = 0.65 * max(main.line.size, span.line.size)
        if rows and main.layer == span.layer and abs(main.line.base - span.line.base) < reach:
            rows[-1].append(span)
        else:
            rows.append([span])
    return [
        row
        for row in rows
        if any(RIGHT_TO_LEFT.search(span.line.text) for span in row)
        or (is_usual and ENDS_ON_LEFT.match(row[0].line.text))
    ]


def _place_accents(textpage: TextPage, text: str) -> str:
    """TeX's older fonts draw an accent as a character of its own, and PDFium may move it to the end of the line.

    The text keeps its length, which ties it to PDFium's indices: NUL stands for what is gone.
    """
    if not _ACCENT.search(unusual(text)):
        return text
    characters, box = list(text), textpage.ink_box
    for found in _ACCENT.finditer(text):
        at = found.start()
        left, right, bottom, top = box(at)
        for index in (at + 1, *range(at - 1, max(at - _ACCENT_REACH, -1), -1)):
            if not (composed := _with_accent(text[index : index + 1], found[0])):
                continue
            start, end, foot, head = box(index)
            if start < (left + right) / 2 < end and foot - (head - foot) < bottom and top < head + (head - foot):
                characters[index], characters[at] = composed, "\0"
                # The jump to the accent and back makes PDFium see spaces.
                before, after = at - 1 - (text[at - 1 : at] == " "), at + 1 + (text[at + 1 : at + 2] == " ")
                if before >= 0 and after < len(text) and abs(box(after)[0] - box(before)[1]) < 0.35 * (head - foot):
                    characters[before + 1 : after] = "\0" * (after - before - 1)
                break
    return "".join(characters)


@lru_cache(maxsize=1024)
def _with_accent(letter: str, accent: str) -> str:
    composed = unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS[accent])
    return composed if letter.isalpha() and len(composed) == 1 else ""


def _split_at_gaps(spans: list[_Span], measurer: "_Measurer", passed_over: set[int]) -> dict[int, list[Line] | None]:
    """Looks into suspect lines, a sample of the wide ones, and the neighbours of each line that had a gap."""
    wide = 0.5 * min(measurer.frame.right - measurer.frame.left, measurer.frame.top - measurer.frame.bottom)
    waiting = [
        index
        for index, span in enumerate(spans)
        if _is_suspect(span, measurer.text) or (index % _PROBE_EVERY == 0 and span.line.right - span.line.left > wide)
    ]
    for index, (one, other) in enumerate(pairwise([span.line for span in spans])):
        # Around a wrapped cell, lines begin far apart.
        if abs(other.left - one.left) > _MAX_INDENT * one.size and -8 < (other.base - one.base) / one.size < 2.5:
            waiting += (index, index + 1)
    split: dict[int, list[Line] | None] = {}
    while waiting:
        index = waiting.pop()
        if index not in split and 0 <= index < len(spans) and spans[index].start not in passed_over:
            split[index] = measurer.pieces(spans[index])
            if split[index]:
                waiting += (index - 2, index - 1, index + 1, index + 2)
    return split


def _is_suspect(span: _Span, text: str) -> bool:
    """Whether a line is unlike running text, and so may hold a gap."""
    line, length = span.line, span.end - span.start
    return (
        span.uneven
        or length < _SHORT
        or not _DENSE < (line.right - line.left) / (line.size * length) < _SPARSE
        or (line.text[0].isdecimal() and _LEADING_NUMBER.match(line.text) is not None)
        or "   " in text[span.start : span.end]
    )


class _Measurer:
    """Measures stretches of a page's text."""

    def __init__(self, textpage: TextPage, frame: Frame, spelling: Spelling) -> None:
        self.frame = frame
        self.text = ""
        self.vertical = 0
        """How many characters were written from top to bottom."""
        self._page, self._spelling = textpage, spelling
        self._gauges = [Gauge(textpage, frame, turns) for turns in range(4)]
        self._edits_seen = 0
        self._has_cjk = bool(CJK.search(unusual(spelling.text)))

    def spans(self, known: list[_Span] | None = None) -> list[_Span]:
        """The page's lines. Those that are `known`, and have not been respelled since, are not measured again."""
        edits = self._spelling.edits[self._edits_seen :]
        if known is not None and not edits:
            return known
        self.text, self._edits_seen = self._spelling.text, len(self._spelling.edits)
        kept = {(span.start, span.end): span for span in known or ()}
        starts = [start for start, _ in kept]
        for index in set(edits):
            if known and (span := known[bisect_right(starts, index) - 1]).start <= index < span.end:
                kept.pop((span.start, span.end), None)
        bounds = map(re.Match.span, _LINE.finditer(self.text))
        return [span for pair in bounds if (span := kept.get(pair) or self.span(*pair))]

    def span(self, start: int, end: int) -> _Span | None:
        """None for what is blank or lies off the page."""
        page, text, frame = self._page, self.text, self.frame
        words = clean(self._spelling.spelled(start, end).replace("\ufffe", "-"))
        if not words:
            return None
        font = page.sole_font(start, last := end - 1)
        at_once = font is not None
        middle = start if at_once else self._typical(start, end)
        a, b, size = page.direction_and_size(middle)
        turns = layer = slope = 0
        if b or not a > 0:
            turns, slope = turns_of(a, b), min(abs(a), abs(b)) / max(abs(a), abs(b)) if b else 0
            layer = turns + _SLANTED * (slope > 0.25)
        if turns == 0 and self._has_cjk and not words.isascii() and end - start > 2 and self._runs_down(start, last):
            turns, layer, slope = 3, 3, 1
            self.vertical += end - start
        if at_once and (turns or slope or size < 2):  # only then does it matter which character is measured
            middle = self._typical(start, end)
        if size < 2:  # Type 3 fonts keep their scale to themselves
            box = page.loose_box(middle)
            size = max(size, box.top - box.bottom, 0.1)
        if turns:
            x, y = page.origin(middle)
            lefts, rights = zip(*map(self._gauges[turns].extent, (start, last)), strict=True)
            left, right, base, rise = min(lefts), max(rights), frame.upright(x, y, turns)[1], 0
        else:
            x, y, left, right, rise = page.place(start, middle, last)
            left, right, base = left - frame.left, right - frame.left, frame.top - y
        if not math.isfinite(x + y + size + left + right):
            return None
        if not (frame.left <= x <= frame.right and frame.bottom <= y <= frame.top):
            across = frame.layer([], turns)
            if right < 0 or left > across.width or not -size < base < across.height + size:
                return None
        font, uniform = (font, True) if font else self._font(words, start, middle, last)
        line = Line(words, left, right, base, size, font, uniform, text[end : end + 1] == " ")
        return _Span(line, start, end, layer, abs(rise) > 0.7 * size, slope < 0.002, at_once)

    def pieces(self, span: _Span) -> list[Line]:
        """The parts of a line between its wide gaps, or nothing if it has none."""
        if span.layer >= _SLANTED:
            return []
        text, least, least_narrow = self.text, GAP * span.line.size, NARROW_GAP * span.line.size
        spaces = [
            (after, after) if text[before] == "-" else (before, after)
            for before, after in map(re.Match.span, _SPACES.finditer(text, span.start, span.end))
            if text[before - 1] != "\0" or text[before] == "-"
        ]
        if not spaces:
            return []
        bounds, narrow = [span.start], []
        for (before, after), gap in zip(spaces, self._gauges[span.layer].gaps(spaces), strict=True):
            # PDFium also runs on into the column to the left, if the next text drawn is level with this.
            if gap > least or gap < -4 * least:
                bounds += (before, after)
            elif gap > least_narrow and not self._is_typed_space(before, gap, span):
                narrow += (before, after)
        pieces = [span] if len(bounds) == 1 else self._between([*bounds, span.end])
        for piece in pieces if narrow else ():
            if inner := [at for at in narrow if piece.start < at < piece.end]:
                piece.line.parts = [part.line for part in self._between([piece.start, *inner, piece.end])]
        return [piece.line for piece in pieces] if len(bounds) > 1 else []

    def _between(self, bounds: list[int]) -> list[_Span]:
        return [span for pair in zip(bounds[::2], bounds[1::2], strict=True) if (span := self.span(*pair))]

    def _is_typed_space(self, index: int, gap: float, span: _Span) -> bool:
        """In a typewriter's font, a space is as wide as the letter before it."""
        left, right = self._gauges[span.layer].extent(index - 1)
        return abs(right - left - gap) < 0.01 * span.line.size

    def _typical(self, start: int, end: int) -> int:
        """A character in the line's own type. Lower-case words are, unlike small capitals, formulas and marks."""
        text, middle = self.text, (start + end) // 2
        if word := _LOWER_CASE.search(text, middle, end) or _LOWER_CASE.search(text, start, end):
            return word.start() + 1
        # PDFium makes most spaces up, and they have no font.
        while middle > start and text[middle] in _UNTYPICAL:
            middle -= 1
        if text[middle] == SHIFTED:
            return next((index for index in range(start, end) if text[index] not in _UNTYPICAL), start)
        return middle

    def _font(self, words: str, first: int, middle: int, last: int) -> tuple[Font, bool]:
        """The font of most of a line, and whether it begins and ends in it. Only a heading needs a closer look."""
        font = self._page.font(middle)
        if not font.bold and words[0].islower():
            return font, True
        opening = self._page.font(first)
        may_be_heading = font.bold or opening is not font or last - first < _HEADING
        if may_be_heading and (final := self._page.font(last)) is not font:
            return (opening if final is opening else font), False
        return font, opening is font

    def _runs_down(self, first: int, last: int) -> bool:
        if not CJK.search(self.text, first, last):
            return False
        (x, y), (last_x, last_y) = self._page.origin(first), self._page.origin(last)
        return y - last_y > 2 * abs(x - last_x) + 1
