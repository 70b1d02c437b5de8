"""Reading order: the page is cut along its gutters and gaps.

Where the layout leaves a doubt, the order in which the file draws its text decides, as it is mostly the author's.
"""

from bisect import bisect_left
from dataclasses import dataclass
from itertools import filterfalse, groupby, pairwise

from .characters import RIGHT_TO_LEFT
from .model import Layer, Line
from .rows import table_row

_MAX_BLOCKS = 400  # more than this is a map or a chart, which has no order worth the time
_MIN_GUTTER = 5.0


@dataclass(slots=True)
class _Block:
    """Lines that stand closely under each other, and so stay together."""

    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float

    @property
    def order(self) -> int:
        return self.lines[0].order


_Band = list[_Block]
"""Blocks with white space above and below them, across the whole width."""


def in_reading_order(layer: Layer) -> list[Line]:
    if not layer.measured or len(layer.lines) < 2:
        return layer.lines
    blocks = _blocks(layer.lines)
    openings = filterfalse(str.isascii, (block.lines[0].text for block in blocks))
    right_to_left = sum(bool(RIGHT_TO_LEFT.search(text)) for text in openings)
    if len(blocks) > _MAX_BLOCKS or 2 * right_to_left > len(blocks):
        return layer.lines
    return [line for block in _arrange(blocks, 0) for line in block.lines]


def _blocks(lines: list[Line]) -> list[_Block]:
    blocks: list[_Block] = []
    recent: list[_Block] = []
    for line in lines:
        size = line.size
        if line.table:
            blocks.append(_Block([line], line.left, line.right, line.base - 0.7 * size, line.table.bottom))
            continue
        for block in recent:
            last = block.lines[-1]
            if (
                0.5 * size < line.base - last.base < 1.6 * size
                and not last.table
                and abs(line.left - last.left) < 3 * size
                and (line.order == last.order + 1 or not (line.cells or last.cells))
                and (len(block.lines) == 1 or line.right < block.right + 8 * size)
            ):
                block.lines.append(line)
                block.bottom = line.base
                if line.left < block.left:
                    block.left = line.left
                if line.right > block.right:
                    block.right = line.right
                break
        else:
            blocks.append(_Block([line], line.left, line.right, line.base - 0.7 * size, line.base))
            recent = blocks[:-5:-1]
    return blocks


def _arrange(blocks: list[_Block], depth: int) -> list[_Block]:
    if len(blocks) < 2 or depth > 12:
        return _as_drawn(blocks)
    ordered: list[_Block] = []
    for section in _sections(_bands(blocks)):
        ordered += _arrange_section(section, depth)
    return ordered


def _bands(blocks: list[_Block]) -> list[_Band]:
    """From top to bottom."""
    bands: list[_Band] = []
    bottom = float("-inf")
    for block in sorted(blocks, key=lambda block: block.top):
        if block.top > bottom:
            bands.append([])
        bands[-1].append(block)
        bottom = max(bottom, block.bottom)
    return bands


def _sections(bands: list[_Band]) -> list[list[_Band]]:
    """Runs of bands that one gutter passes through: columns may well have a gap at the same height."""
    sections: list[list[_Band]] = []
    covered: list[tuple[float, float]] = []
    for band in bands:
        own = _cover([(block.left, block.right) for block in band])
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
            both = _cover(covered + [(block.left, block.right) for block in sections[-2][-1]])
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


def _arrange_section(bands: list[_Band], depth: int) -> list[_Block]:
    if len(blocks := _flat(bands)) == 1:
        return blocks
    edges = [right for _, right in _cover([(block.left, block.right) for block in blocks])[:-1]]
    for edge in edges:
        above, between, below = _trim(bands, edge)
        left = [block for block in between if block.left <= edge]
        right = [block for block in between if block.left > edge]
        if not left or not right:
            continue
        if pairs := _labels_with_values(left, right):
            middle = pairs
        elif _is_table(between, edge):
            continue
        elif _is_margin_note(left, right):
            middle = _arrange(right, depth + 1) + _arrange(left, depth + 1)
        else:
            middle = _arrange(left, depth + 1) + _arrange(right, depth + 1)
        return _arrange(above, depth + 1) + middle + _arrange(below, depth + 1)
    if any(_is_table(blocks, edge) for edge in edges):
        bands = [blocks]
    return [block for band in bands for block in _as_drawn(band)]


def _trim(bands: list[_Band], edge: float) -> tuple[list[_Block], list[_Block], list[_Block]]:
    """Sets apart what stands above the right column or below the left one, if the file too has it before or after."""
    sides = [{block.left > edge for block in band} for band in bands]
    shared = [index for index, side in enumerate(sides) if len(side) == 2]
    if not shared:
        return [], [], []
    start, end = 0, len(bands)
    core = sorted(block.order for block in _flat(bands[shared[0] : shared[-1] + 1]))
    while start < shared[0] and all(block.order < core[0] for block in bands[start]):
        start += 1
    while end - 1 > shared[-1] and all(block.order > core[-1] for block in bands[end - 1]):
        end -= 1
    if end < len(bands) and _interleaved(_flat(bands)):
        end = len(bands)
    return _flat(bands[:start]), _flat(bands[start:end]), _flat(bands[end:])


def _flat(bands: list[_Band]) -> list[_Block]:
    return [block for band in bands for block in band]


def _as_drawn(blocks: list[_Block]) -> list[_Block]:
    return sorted(blocks, key=lambda block: block.order)


def _interleaved(blocks: list[_Block]) -> bool:
    """Whether the file draws columns line by line, across the gutter."""
    steps = [other.order - one.order for block in blocks for one, other in pairwise(block.lines)]
    return 2 * steps.count(1) < len(steps)


def _is_table(blocks: list[_Block], edge: float) -> bool:
    """Whether the file goes from left to right more than once on its way down, as through the cells of a table."""
    drawn = _as_drawn(blocks)
    runs = [(is_right, list(run)) for is_right, run in groupby(drawn, lambda block: block.left > edge)]
    rows = sum(
        is_right and other[0].top < one[-1].bottom and min(s.top for s in one) < max(s.bottom for s in other)
        for (_, one), (is_right, other) in pairwise(runs)
    )
    return rows > 1 and not _interleaved(blocks)


def _is_margin_note(side: list[_Block], main: list[_Block]) -> bool:
    """Whether a narrow margin on the left is drawn after the text beside it, as a journal's notes are."""
    narrow, wide = (max(s.right for s in part) - min(s.left for s in part) for part in (side, main))
    return narrow < 0.5 * wide and min(block.order for block in side) > max(block.order for block in main)


def _labels_with_values(left: list[_Block], right: list[_Block]) -> list[_Block]:
    """Rows, if the right side holds amounts or answers that were drawn apart from the lines that they belong to."""
    values = [line for block in right for line in block.lines]
    labels = [line for block in left for line in block.lines]
    amounts = sum(3 * sum(map(str.isdigit, v.text)) >= len(v.text) for v in values if len(v.text) < 25)
    if amounts < 0.7 * len(values) and sum(1 for label in labels if label.text[-1:] == ":") < 0.7 * len(labels):
        return []
    if any(line.table for line in labels + values):
        return []
    labels.sort(key=lambda line: line.base)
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
    return [_Block(lines, 0, 0, 0, 0)]
