"""Reading order: the page is cut along its gutters and gaps.

Where the layout leaves a doubt, the order in which the file draws its text decides, as it is mostly the author's.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import groupby, pairwise

from .characters import RIGHT_TO_LEFT
from .model import Line, Sheet
from .rows import table_row

_MAX_STACKS = 400  # more than this is a map or a chart, which has no order worth the time
_MIN_GUTTER = 5.0


@dataclass(slots=True)
class _Stack:
    """Lines that stand closely under each other, and so stay together."""

    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float

    @property
    def order(self) -> int:
        return self.lines[0].order


_Band = list[_Stack]
"""Stacks with white space above and below them, across the whole width."""


def in_reading_order(sheet: Sheet) -> list[Line]:
    if not sheet.measured or len(sheet.lines) < 2:
        return sheet.lines
    stacks = _stacks(sheet.lines)
    right_to_left = sum(bool(RIGHT_TO_LEFT.search(stack.lines[0].text)) for stack in stacks)
    if len(stacks) > _MAX_STACKS or 2 * right_to_left > len(stacks):
        return sheet.lines
    return [line for stack in _arrange(stacks, 0) for line in stack.lines]


def _stacks(lines: list[Line]) -> list[_Stack]:
    stacks: list[_Stack] = []
    recent: list[_Stack] = []
    for line in lines:
        size = line.size
        for stack in recent:
            last = stack.lines[-1]
            if (
                0.5 * size < line.base - last.base < 1.6 * size
                and abs(line.left - last.left) < 3 * size
                and (line.order == last.order + 1 or not (line.cells or last.cells))
                and (len(stack.lines) == 1 or line.right < stack.right + 8 * size)
            ):
                stack.lines.append(line)
                stack.bottom = line.base
                if line.left < stack.left:
                    stack.left = line.left
                if line.right > stack.right:
                    stack.right = line.right
                break
        else:
            stacks.append(_Stack([line], line.left, line.right, line.base - 0.7 * size, line.base))
            recent = stacks[:-5:-1]
    return stacks


def _arrange(stacks: list[_Stack], depth: int) -> list[_Stack]:
    if len(stacks) < 2 or depth > 12:
        return _as_drawn(stacks)
    ordered: list[_Stack] = []
    for section in _sections(_bands(stacks)):
        ordered += _arrange_section(section, depth)
    return ordered


def _bands(stacks: list[_Stack]) -> list[_Band]:
    """From top to bottom."""
    bands: list[_Band] = []
    bottom = float("-inf")
    for stack in sorted(stacks, key=lambda stack: stack.top):
        if stack.top > bottom:
            bands.append([])
        bands[-1].append(stack)
        bottom = max(bottom, stack.bottom)
    return bands


def _sections(bands: list[_Band]) -> list[list[_Band]]:
    """Runs of bands that one gutter passes through: columns may well have a gap at the same height."""
    sections: list[list[_Band]] = []
    covered: list[tuple[float, float]] = []
    for band in bands:
        own = _cover([(stack.left, stack.right) for stack in band])
        both = _cover(covered + own)
        gaps = [(one[1], other[0]) for one, other in pairwise(covered)]
        if sections and len(both) > 1 and (not gaps or any(a <= end < b for _, end in both[:-1] for a, b in gaps)):
            sections[-1].append(band)
            covered = both
            continue
        sections.append([band])
        covered = own
        # The bands just above a new gutter, such as a column's first heading, belong with it if they leave it open.
        while len(own) > 1 and len(sections) > 1:
            both = _cover(covered + [(stack.left, stack.right) for stack in sections[-2][-1]])
            if len(both) < len(own):
                break
            sections[-1].insert(0, sections[-2].pop())
            covered = both
            if not sections[-2]:
                del sections[-2]
    return sections


def _cover(extents: list[tuple[float, float]]) -> list[tuple[float, float]]:
    merged: list[tuple[float, float]] = []
    for left, right in sorted(extents):
        if merged and left < merged[-1][1] + _MIN_GUTTER:
            merged[-1] = (merged[-1][0], max(right, merged[-1][1]))
        else:
            merged.append((left, right))
    return merged


def _arrange_section(bands: list[_Band], depth: int) -> list[_Stack]:
    stacks = _flat(bands)
    edges = [right for _, right in _cover([(stack.left, stack.right) for stack in stacks])[:-1]]
    for edge in edges:
        above, between, below = _trim(bands, edge)
        left = [stack for stack in between if stack.left <= edge]
        right = [stack for stack in between if stack.left > edge]
        if not left or not right:
            continue
        if pairs := _labels_with_values(left, right):
            middle = pairs
        elif _is_table(between, edge):
            continue
        elif _is_afterthought(left, right):
            middle = _arrange(right, depth + 1) + _arrange(left, depth + 1)
        else:
            middle = _arrange(left, depth + 1) + _arrange(right, depth + 1)
        return _arrange(above, depth + 1) + middle + _arrange(below, depth + 1)
    if any(_is_table(stacks, edge) for edge in edges):
        bands = [stacks]
    return [stack for band in bands for stack in _as_drawn(band)]


def _trim(bands: list[_Band], edge: float) -> tuple[list[_Stack], list[_Stack], list[_Stack]]:
    """Sets apart what stands above the right column or below the left one, if the file too has it before or after."""
    sides = [{stack.left > edge for stack in band} for band in bands]
    shared = [index for index, side in enumerate(sides) if len(side) == 2]
    if not shared:
        return [], [], []
    start, end = 0, len(bands)
    core = [stack.order for stack in _flat(bands[shared[0] : shared[-1] + 1])]
    while start < shared[0] and all(stack.order < min(core) for stack in bands[start]):
        start += 1
    interleaved = _interleaved(_flat(bands))
    while end - 1 > shared[-1] and not interleaved and all(stack.order > max(core) for stack in bands[end - 1]):
        end -= 1
    return _flat(bands[:start]), _flat(bands[start:end]), _flat(bands[end:])


def _flat(bands: list[_Band]) -> list[_Stack]:
    return [stack for band in bands for stack in band]


def _as_drawn(stacks: list[_Stack]) -> list[_Stack]:
    return sorted(stacks, key=lambda stack: stack.order)


def _interleaved(stacks: list[_Stack]) -> bool:
    """Whether the file draws columns line by line, across the gutter."""
    steps = [other.order - one.order for stack in stacks for one, other in pairwise(stack.lines)]
    return 2 * steps.count(1) < len(steps)


def _is_table(stacks: list[_Stack], edge: float) -> bool:
    """Whether the file goes from left to right more than once on its way down, as through the cells of a table."""
    if _interleaved(stacks):
        return False
    drawn = _as_drawn(stacks)
    runs = [(is_right, list(run)) for is_right, run in groupby(drawn, lambda stack: stack.left > edge)]
    rows = sum(
        is_right and other[0].top < one[-1].bottom and min(s.top for s in one) < max(s.bottom for s in other)
        for (_, one), (is_right, other) in pairwise(runs)
    )
    return rows > 1


def _is_afterthought(side: list[_Stack], main: list[_Stack]) -> bool:
    """Whether a narrow margin on the left is drawn after the text beside it, as a journal's notes are."""
    narrow, wide = (max(s.right for s in part) - min(s.left for s in part) for part in (side, main))
    return narrow < 0.5 * wide and min(stack.order for stack in side) > max(stack.order for stack in main)


def _labels_with_values(left: list[_Stack], right: list[_Stack]) -> list[_Stack]:
    """Rows, if the right side holds amounts or answers that were drawn apart from the lines that they belong to."""
    values = [line for stack in right for line in stack.lines]
    labels = sorted((line for stack in left for line in stack.lines), key=lambda line: line.base)
    amounts = sum(len(v.text) < 25 and 3 * sum(map(str.isdigit, v.text)) >= len(v.text) for v in values)
    if amounts < 0.7 * len(values) and sum(label.text.endswith(":") for label in labels) < 0.7 * len(labels):
        return []
    bases = [label.base for label in labels]
    rows = [[label] for label in labels]
    for value in sorted(values, key=lambda line: line.left):
        at = bisect_left(bases, value.base - 0.4 * value.size)
        if at < len(bases) and bases[at] < value.base + 0.4 * value.size:
            rows[at].append(value)
        else:
            rows.append([value])
    if len(rows) - len(labels) > 0.2 * len(values):
        return []
    lines = sorted((table_row(row) if len(row) > 1 else row[0] for row in rows), key=lambda line: line.base)
    return [_Stack(lines, 0, 0, 0, 0)]
