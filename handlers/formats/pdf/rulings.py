"""The straight lines that a page draws, which show a table's cells."""

from itertools import islice, pairwise

from ..layout.model import Layer, Rule
from .drawings import MAX_RULE_THICKNESS, Drawings

_SHORT = 4.0  # points


def add_rules(drawings: Drawings, layer: Layer) -> None:
    """Tracing shapes takes time, so a page with no text side by side is left alone."""
    beside = (other.left > one.right and other.base > one.base - 60 for one, other in pairwise(layer.lines))
    if len(list(islice(filter(None, beside), 2))) < 2:
        return
    for area, is_edge in drawings.borders:
        left, right, top, bottom = area.upright(drawings.frame, layer.turns)
        if bottom - top <= MAX_RULE_THICKNESS and right - left > _SHORT:
            layer.rules.append(Rule(True, (top + bottom) / 2, left, right, is_edge))
        elif right - left <= MAX_RULE_THICKNESS and bottom - top > _SHORT and not is_edge:
            layer.rules.append(Rule(False, (left + right) / 2, top, bottom))
