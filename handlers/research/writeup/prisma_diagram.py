"""The PRISMA flow as a drawing: plain SVG, which Word, LaTeX and browsers all take."""

import textwrap
from collections.abc import Iterator, Mapping, Sequence
from html import escape
from itertools import groupby

from ....config.escaping import one_line
from .models import Box, Step
from .prisma import DATABASE_ARM, OTHER_ARM

_WIDTH, _LEFT, _ACROSS, _GAP, _LINE, _PAD, _TITLE = 300, 54, 40, 34, 19, 11, 30
_ARM = 2 * _WIDTH + _ACROSS
_LETTERS = 42
_INK = "#1f2933"


def draw(databases: Sequence[Step], other: Sequence[Step] = ()) -> str:
    """As in the 2020 template: the other methods stand to the right, skip the second row, and join at the last."""
    arms = {_LEFT: (DATABASE_ARM, dict(enumerate(databases)))}
    if other:
        rows = (0, *range(2, len(databases) - 1))
        arms[_LEFT + _ARM + _ACROSS] = OTHER_ARM, dict(zip(rows, other, strict=False))
    edges, top = [], 12 + _TITLE + 14
    for row in range(len(databases)):
        steps = [steps[row] for _, steps in arms.values() if row in steps]
        lines = max(len(_lines(boxes)) for step in steps for boxes in ([step], step.removed))
        edges.append((top, top + max(lines, 3) * _LINE + 2 * _PAD))
        top = edges[-1][1] + _GAP
    shapes = [shape for left, (title, steps) in arms.items() for shape in _arm(left, title, steps, edges)]
    for stage, group in groupby(zip(databases, edges, strict=True), lambda pair: pair[0].stage):
        own = [edge for _, both in group for edge in both]
        shapes.append(_band(stage, own[0], own[-1]))
    width, height = max(arms) + _ARM + 12, top - _GAP + 12
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}"'
        f' role="img" font-family="Helvetica, Arial, sans-serif" font-size="13" fill="{_INK}">\n'
        f'<title>PRISMA flow diagram</title>\n<rect width="{width}" height="{height}" fill="#fff"/>\n'
        + "\n".join(shapes)
        + "\n</svg>\n"
    )


def _arm(left: int, title: str, steps: Mapping[int, Step], edges: Sequence[tuple[int, int]]) -> Iterator[str]:
    colour = "#fbd98a" if left == _LEFT else "#ddd"
    yield (
        f'<rect x="{left}" y="12" width="{_ARM}" height="{_TITLE}" rx="6" fill="{colour}"/>'
        f'<text x="{left + _ARM // 2}" y="32" text-anchor="middle" font-weight="bold">{title}</text>'
    )
    middle = left + _WIDTH // 2
    for row, step in steps.items():
        top, bottom = edges[row]
        yield _box(left, top, bottom - top, _lines([step]))
        if step.removed:
            yield _box(left + _WIDTH + _ACROSS, top, bottom - top, _lines(step.removed))
            yield _arrow(f"M{left + _WIDTH} {(top + bottom) // 2}h{_ACROSS - 9}v-4l8 4l-8 4v-4")
        if later := [other for other in steps if other > row]:
            yield _arrow(f"M{middle} {bottom}V{edges[later[0]][0] - 9}h-4l4 8l4 -8h-4")
        elif left != _LEFT:
            level = sum(edges[-1]) // 2
            yield _arrow(f"M{middle} {bottom}V{level}M{middle} {level}H{_LEFT + _WIDTH + 9}v-4l-8 4l8 4v-4")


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


def _arrow(path: str) -> str:
    return f'<path d="{path}" stroke="{_INK}"/>'


def _band(stage: str, top: int, bottom: int) -> str:
    return (
        f'<rect x="12" y="{top}" width="30" height="{bottom - top}" rx="6" fill="#cfe2f7"/>'
        f'<text transform="translate(31 {(top + bottom) // 2}) rotate(-90)" text-anchor="middle" font-size="12"'
        f' font-weight="bold">{escape(stage)}</text>'
    )
