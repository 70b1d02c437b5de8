"""A passage taken apart into what can be cited alone: its sentences, table rows and pieces of code."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from ...state.index.passages import Passage
from ...state.index.stop_words import ALL_STOP_WORDS
from ..text.document import RANGE_KEYS, Block, Document, Kind, Locator
from ..text.notation import in_force
from ..text.sentences import Span, sentence_spans, trimmed
from ..text.struck import is_void, within
from ..text.tables import Cell, stored_cells

_PROMPTS = (">>> ", "$ ")
_PROSE = re.compile(r"\w \w+ \w+[.!?](\s|$)")
# reStructuredText is often saved as .txt, and so read as plain text.
_DIRECTIVE = re.compile(r"\.\. (code|code-block|sourcecode|doctest|testcode)::")
_CODE_LINE = re.compile(r"^ *(?:# |[\w.]+\(|[\w.]+ ?= ?[\w'\"\[{]|(?:import|def|return) )", re.M)
_NUMBERED = re.compile(r"^ *#\. ", re.M)
# In notes, a fact often ends with its line. A wrapped line is longer, or breaks off in mid-phrase.
_SHORT_LINE = re.compile(r"^.{0,44}\w\n(?=\w)", re.M)
_MARKED = re.compile(r"~~.+~~|<\w.+</\w+>|\+.+\+", re.DOTALL)
_WHOLE = (Kind.CODE, Kind.TABLE_ROW, Kind.TABLE_HEADER)


class Label(NamedTuple):
    """What a table's cell is known by."""

    row: str
    column: str


class Statement(NamedTuple):
    """`passage.content[start:end]`."""

    passage: Passage
    start: int
    end: int
    block: int
    """The position, in `passage.blocks`, of the block in which it starts."""
    kind: str
    label: Label | None = None
    """Only for a single cell of a row."""

    @property
    def quote(self) -> str:
        """Verbatim, with whatever is struck out."""
        return self.passage.content[self.start : self.end]

    @property
    def text(self) -> str:
        """What it says, which is only what is in force."""
        return text_in_force(self.passage, self.start, self.end)

    @property
    def labelled(self) -> str:
        """Its text on one line. A cell's comes after its row's name and its column's heading."""
        text = " ".join(self.text.split())
        return f"{', '.join(filter(None, self.label))}: {text}" if self.label else text

    @property
    def locator(self) -> Locator:
        """Its own lines, rows or paragraphs, not those of the whole passage."""
        passage = self.passage
        shared = {key: value for key, value in passage.locator.items() if key not in RANGE_KEYS}
        blocks = [
            Block(start, end, Kind(kind), "", shared | {key: own[key] for key in own if key in RANGE_KEYS})
            for start, end, kind, own in passage.blocks
        ]
        return Document(source_type="", text=passage.content, blocks=blocks).locate(self.start, self.end)[1]

    @property
    def cells(self) -> list[Cell]:
        """Those of a table's row, each with its column's heading."""
        return stored_cells(self.passage.content, self.passage.blocks, self.block)

    def earlier(self) -> list["Statement"]:
        """Those before it in its passage, the nearest first."""
        return [other for other in statements(self.passage) if other.end <= self.start][::-1]


def text_in_force(passage: Passage, start: int = 0, end: int | None = None) -> str:
    text = passage.content[start:end]
    if not passage.struck or not (struck := within(passage.struck, start, start + len(text))):
        return text
    written = text.split("\n")
    lines = in_force(text, struck).split("\n")
    return "\n".join(line for line in lines if line in written or not is_void(line)).strip()


def statements(passage: Passage) -> list[Statement]:
    """Those that are not wholly struck out."""
    if not passage.struck:
        return written_statements(passage)
    whole: list[Statement] = []
    for part in written_statements(passage):
        if whole and whole[-1].block == part.block and _is_struck(passage, part.start - 1):
            whole[-1] = whole[-1]._replace(end=part.end)  # a full stop that is struck out ends nothing
        else:
            whole.append(part)
    return [_without_cut_stretches(part) for part in whole if part.text]


def _is_struck(passage: Passage, offset: int) -> bool:
    return any(start <= offset and offset + 1 < end for start, end in passage.struck)


def _without_cut_stretches(part: Statement) -> Statement:
    """What has lost one of its marks to another passage or block would pass for being in force, so it is not quoted."""
    quote, start, end = part.quote, 0, part.end - part.start
    for low, high in within(part.passage.struck, part.start, part.end):
        if not _MARKED.fullmatch(quote, low, high):
            start, end = (high, end) if is_void(quote[:low]) else (start, min(low, end))
    span = trimmed(part.passage.content, part.start + start, part.start + end)
    return part._replace(start=span[0], end=span[1]) if span else part


def written_statements(passage: Passage) -> list[Statement]:
    return [
        Statement(passage, *span, number, kind)
        for number, ((start, end, _, _), kind) in enumerate(zip(passage.blocks, _kinds(passage), strict=True))
        for span in _spans(passage.content, start, end, kind)
    ]


def _kinds(passage: Passage) -> Iterator[str]:
    """Plain text has no markup for code, but people put it after a prompt, or indent it under a colon."""
    content, lead_indent, announced = passage.content, None, False
    for start, end, kind, _ in passage.blocks:
        text, indent = content[start:end], start - content.rfind("\n", 0, start) - 1
        is_under = lead_indent is not None and indent > lead_indent
        is_example = is_under and (announced or not _PROSE.search(text))
        if kind == Kind.PARAGRAPH and (is_example or _reads_like_code(text)):
            yield Kind.CODE
        else:
            announced = bool(_DIRECTIVE.match(text))
            lead_indent = indent if announced or text.endswith(":") else None
            yield Kind.CODE if announced else Kind.LIST_ITEM if _NUMBERED.search(text) else kind


def _reads_like_code(text: str) -> bool:
    return text.startswith(_PROMPTS) or len(_CODE_LINE.findall(text)) > max((text.count("\n") + 1) / 2, 1)


def _spans(text: str, start: int, end: int, kind: str) -> Iterator[Span]:
    if kind in _WHOLE:
        yield from filter(None, [trimmed(text, start, end)])
        return
    for line in _SHORT_LINE.finditer(text, text.rfind("\n", 0, start) + 1, end):
        if line.end() > start and text[line.end()].isupper() and line[0].split()[-1].lower() not in ALL_STOP_WORDS:
            yield from sentence_spans(text, start, line.end())
            start = line.end()
    yield from sentence_spans(text, start, end)
