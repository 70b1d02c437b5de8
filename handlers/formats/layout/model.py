"""What the stages of reading hand to each other. Lengths are points, measured from the top left of upright text."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Literal, NamedTuple

from ...text.document import Kind
from ..common.grid import Row

if TYPE_CHECKING:
    from PIL.Image import Image

GAP = 0.9
"""A space wider than this many ems may part two cells or columns."""
NARROW_GAP = 0.42
"""In a table, so may a space this wide: cells with a rule between them stand close together."""


class Font(NamedTuple):
    name: str = ""
    bold: bool = False


PLAIN = Font()


@dataclass(slots=True)
class Line:
    """Text on one baseline. An engine gives pieces without wide gaps; `rows` joins those that stand side by side."""

    text: str
    left: float
    right: float
    base: float
    size: float
    font: Font = PLAIN
    """The font of most of the line."""
    uniform: bool = True
    """Whether the line begins and ends in that font too."""
    spaced: bool = False
    """Whether the file has a space after it."""
    cells: "list[Line] | None" = None
    """The parts of a line that has wide gaps."""
    order: int = 0
    """Its place among the lines as the file draws them."""
    parts: "list[Line] | None" = None
    """What stands between a piece's narrow gaps, where the engine looked for them."""
    table: "Table | None" = None
    """Set if it is no line, but stands for a whole table."""


@dataclass(slots=True)
class Table:
    rows: list[Row]
    bottom: float
    columns: list[tuple[float, float]]
    """Where each column's text begins and ends."""


class Rule(NamedTuple):
    """A drawn line. `at` is its height on the page if it is horizontal, and else its distance from the left."""

    horizontal: bool
    at: float
    start: float
    end: float
    is_edge: bool = False
    """Whether it is only where a shaded area ends."""


@dataclass(slots=True)
class Layer:
    """The lines of a page that run in one direction."""

    lines: list[Line]
    width: float
    height: float
    turns: int = 0
    """Quarter turns, anticlockwise, of the text against the page's own coordinates."""
    measured: bool = True
    """False where the widths of lines are guesses, which cannot show columns."""
    rules: list[Rule] = field(default_factory=list)


class Picture(NamedTuple):
    """A page for OCR."""

    image: "Image"
    dpi: float
    reduced: bool = False
    """Whether `limits.page_megapixels` lowered the resolution."""


class Note(NamedTuple):
    """What a reader has added to a page."""

    kind: Literal["comment", "highlight"]
    text: str


class PageText(NamedTuple):
    """What an engine found on a page."""

    layers: list[Layer]
    garbled: bool = False
    vertical: bool = False
    notes: tuple[Note, ...] = ()


@dataclass(slots=True)
class Page:
    layers: list[Layer] = field(default_factory=list)
    """The one with the most text comes first."""
    label: str = ""
    heads: list[str] = field(default_factory=list)
    feet: list[str] = field(default_factory=list)
    notes: tuple[Note, ...] = ()

    def text(self) -> str:
        return "\n".join([line.text for layer in self.layers for line in layer.lines])


@dataclass(slots=True)
class Paragraph:
    lines: list[Line]
    kind: Kind = Kind.PARAGRAPH
    text: str = ""
    level: int = 0
    row: Row | None = None

    @property
    def size(self) -> float:
        return self.lines[len(self.lines) // 2].size


@dataclass(slots=True)
class Frame:
    """The visible part of a page, in the PDF's coordinates."""

    left: float
    bottom: float
    right: float
    top: float

    def upright(self, x: float, y: float, turns: int) -> tuple[float, float]:
        """A point as one sees it who has turned the page to read text that runs in that direction."""
        if turns == 0:
            return x - self.left, self.top - y
        if turns == 1:
            return y - self.bottom, x - self.left
        if turns == 2:
            return self.right - x, y - self.bottom
        return self.top - y, self.right - x

    def layer(self, lines: list[Line], turns: int, measured: bool = True) -> Layer:
        width, height = self.right - self.left, self.top - self.bottom
        return Layer(lines, *((height, width) if turns % 2 else (width, height)), turns, measured)


def turns_of(a: float, b: float) -> int:
    """The direction nearest to that of the vector (a, b)."""
    if abs(a) >= abs(b):
        return 0 if a >= 0 else 2
    return 1 if b > 0 else 3


def similar(one: float, other: float) -> bool:
    """Whether two type sizes look the same."""
    return abs(one - other) <= 0.06 * one


def main_first(layers: list[Layer]) -> list[Layer]:
    layers = [layer for layer in layers if layer.lines]
    if len(layers) > 1:
        layers.sort(key=lambda layer: -sum(len(line.text) for line in layer.lines))
    return layers
