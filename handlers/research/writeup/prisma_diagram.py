"""The PRISMA flow as a drawing: plain SVG, which Word, LaTeX and browsers all take."""

import textwrap
from collections.abc import Sequence
from html import escape
from itertools import groupby

from ....config.escaping import one_line
from .models import Box, Step

_WIDTH, _LEFT, _RIGHT, _GAP, _LINE, _PAD = 330, 54, 434, 34, 19, 11
_LETTERS = 48
_INK = "#1f2933"


def draw(steps: Sequence[Step]) -> str:
    shapes, spans, top = [], [], 12
    for number, step in enumerate(steps, 1):
        main, side = _lines([step]), _lines(step.removed)
        height = max(len(main), len(side), 4) * _LINE + 2 * _PAD
        shapes.append(_box(_LEFT, top, height, main))
        if side:
            shapes += [_box(_RIGHT, top, height, side), _arrow(_LEFT + _WIDTH, top + height // 2, across=True)]
        if number < len(steps):
            shapes.append(_arrow(_LEFT + _WIDTH // 2, top + height, across=False))
        spans.append((step.stage, top, top + height))
        top += height + _GAP
    for stage, group in groupby(spans, lambda span: span[0]):
        edges = [edge for _, *both in group for edge in both]
        shapes.append(_band(stage, edges[0], edges[-1]))
    width, height = _RIGHT + _WIDTH + 12, top - _GAP + 12
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{_INK}">\n'
        f'<title>PRISMA flow diagram</title>\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _lines(boxes: Sequence[Box]) -> list[tuple[int, str]]:
    """Each with its indent."""
    lines = []
    for box in boxes:
        for indent, label, count in [(0, box.label, box.count), *((14, *detail) for detail in box.details.items())]:
            lines += [(indent, line) for line in textwrap.wrap(f"{one_line(label)} (n\xa0=\xa0{count:,})", _LETTERS)]
    return lines


def _box(left: int, top: int, height: int, lines: list[tuple[int, str]]) -> str:
    first = top + (height - len(lines) * _LINE) // 2 + 14
    texts = (
        f'<text x="{left + _PAD + indent}" y="{first + number * _LINE}">{escape(line)}</text>'
        for number, (indent, line) in enumerate(lines)
    )
    return (
        f'<rect x="{left}" y="{top}" width="{_WIDTH}" height="{height}" fill="#fff" stroke="{_INK}"/>{"".join(texts)}'
    )


def _arrow(x: int, y: int, across: bool) -> str:
    length = (_RIGHT - _LEFT - _WIDTH if across else _GAP) - 9
    path = f"h{length}v-4l8 4l-8 4v-4" if across else f"v{length}h-4l4 8l4 -8h-4"
    return f'<path d="M{x} {y}{path}" stroke="{_INK}"/>'


def _band(stage: str, top: int, bottom: int) -> str:
    return (
        f'<rect x="12" y="{top}" width="30" height="{bottom - top}" rx="6" fill="#cfe2f7"/>'
        f'<text transform="translate(31 {(top + bottom) // 2}) rotate(-90)" text-anchor="middle" font-size="12"'
        f' font-weight="bold">{escape(stage)}</text>'
    )
