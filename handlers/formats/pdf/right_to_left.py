"""Lines with Arabic or Hebrew. PDFium turns some of their words round and not others, so only positions count."""

import unicodedata
from dataclasses import dataclass, field
from typing import Literal

from ...text import notation
from ..layout.bidi import logical_order, with_brackets_paired
from ..layout.characters import RIGHT_TO_LEFT, clean
from ..layout.model import Line
from .spelling import BLANK, Spelling
from .stretches import Gauge

_SPACE = 0.18  # ems
_CELL_GAP = 1.5
_ALEFS = "اأإآ"


@dataclass(slots=True)
class _Cluster:
    """A letter with its vowel signs, or a ligature."""

    left: float
    right: float
    base: float
    size: float
    indices: list[int] = field(default_factory=list)
    text: str = ""


def read_row(indices: list[int], model: Line, spelling: Spelling, gauge: Gauge, page_is_rtl: bool) -> list[Line]:
    """The parts of a line between its wide gaps, from left to right. `model` gives the baseline and the type."""
    pieces: list[list[_Cluster]] = []
    edge, spaces = float("-inf"), _real_spaces(indices, spelling, gauge)
    for cluster in _clusters(indices, spelling, gauge):
        gap = (cluster.left - edge) / model.size
        if gap > _CELL_GAP:
            pieces.append([])
        elif gap > _SPACE or any(pieces[-1][-1].left < middle < cluster.left for middle in spaces):
            pieces[-1].append(_Cluster(edge, cluster.left, model.base, model.size, text=" "))
        pieces[-1].append(cluster)
        edge = max(edge, cluster.right)
    lines = [
        Line(
            _text(piece, model, spelling, page_is_rtl),
            piece[0].left,
            piece[-1].right,
            model.base,
            model.size,
            model.font,
        )
        for piece in pieces
    ]
    return [line for line in lines if line.text]


def in_logical_order(indices: list[int], spelling: Spelling, gauge: Gauge, page_is_rtl: bool) -> str:
    """The text of some characters of a line."""
    model = Line("", 0, 0, gauge.origin(indices[0])[1], gauge.size(indices[0]))
    return " ".join(line.text for line in reversed(read_row(indices, model, spelling, gauge, page_is_rtl)))


def _real_spaces(indices: list[int], spelling: Spelling, gauge: Gauge) -> list[float]:
    extents = (gauge.extent(index) for index in indices if spelling.signs[index] in (" ", "\xa0"))
    return [(left + right) / 2 for left, right in extents if right - left > 0.5]


def _clusters(indices: list[int], spelling: Spelling, gauge: Gauge) -> list[_Cluster]:
    """From left to right."""
    by_origin: dict[float, _Cluster] = {}
    middles: dict[int, float] = {}
    for index in indices:
        if spelling.signs[index].strip(BLANK):
            (x, base), (left, right) = gauge.origin(index), gauge.extent(index)
            cluster = by_origin.setdefault(round(x, 2), _Cluster(x, x, base, gauge.size(index)))
            cluster.indices.append(index)
            cluster.right, middles[index] = max(cluster.right, right), (left + right) / 2
    letters, vowels = [], []
    for cluster in by_origin.values():
        order = cluster.indices
        if RIGHT_TO_LEFT.search(text := "".join(spelling.signs[index] for index in order)):
            # The letters of one glyph come reversed, unless PDFium itself has spelled out a presentation form.
            if not (text == "الله" or (text[0] == "ل" and text[-1] in _ALEFS and len(text) == 2)):
                order = sorted(order, key=middles.__getitem__)[::-1]
            text = "".join(spelling.signs[index] for index in order)
        marks = len(text) - len(text.lstrip("".join(filter(unicodedata.combining, text))))
        cluster.text = text[marks:] + text[:marks]
        (vowels if marks == len(text) else letters).append(cluster)
    for vowel in vowels if letters else ():
        middle = middles[vowel.indices[0]]
        min(letters, key=lambda letter: max(letter.left - middle, middle - letter.right)).text += vowel.text
    return sorted(letters, key=lambda cluster: cluster.left)


def _text(clusters: list[_Cluster], model: Line, spelling: Spelling, page_is_rtl: bool) -> str:
    ordered = [clusters[at] for at in logical_order([cluster.text[0] for cluster in clusters], page_is_rtl)]
    struck = [not spelling.struck.isdisjoint(cluster.indices) for cluster in ordered]
    runs = [
        notation.Run(
            cluster.text,
            _side(cluster, model),
            struck[at] if cluster.indices else 0 < at < len(struck) - 1 and struck[at - 1] and struck[at + 1],
        )
        for at, cluster in enumerate(ordered)
    ]
    text = clean(notation.spell(runs))
    return with_brackets_paired(text) if RIGHT_TO_LEFT.search(text) else text


def _side(cluster: _Cluster, model: Line) -> Literal["", "raised", "lowered"]:
    rise = (model.base - cluster.base) / model.size
    if cluster.size > 0.9 * model.size or (RIGHT_TO_LEFT.search(cluster.text) and not cluster.text.isdecimal()):
        return ""
    return "raised" if rise > 0.15 else "lowered" if rise < -0.05 else ""
