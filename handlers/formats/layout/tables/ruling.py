"""A page's ruling lines, and what they part."""

from bisect import bisect_left, bisect_right
from operator import attrgetter

from ..model import Line, Rule

_AT = attrgetter("at")
_SLACK = 2.5  # points; programs draw a border cell by cell, with a break at each corner


def middle(piece: Line) -> float:
    """The height at which its small letters stand."""
    return piece.base - 0.3 * piece.size


class Ruling:
    def __init__(self, rules: list[Rule]) -> None:
        self._across = _joined([rule for rule in rules if rule.horizontal])
        self._down = _joined([rule for rule in rules if not rule.horizontal])

    def across(self, top: float, bottom: float) -> list[Rule]:
        """The horizontal ones between two heights."""
        return self._across[bisect_left(self._across, top, key=_AT) : bisect_right(self._across, bottom, key=_AT)]

    def down(self, left: float, right: float, top: float, bottom: float | None = None) -> list[Rule]:
        """The vertical ones between left and right that reach from the top to the bottom."""
        if not self._down:
            return []
        near = self._down[bisect_left(self._down, left, key=_AT) : bisect_right(self._down, right, key=_AT)]
        return [rule for rule in near if rule.start <= top and rule.end >= (top if bottom is None else bottom)]

    def borders(self, left: float, right: float, top: float, bottom: float) -> list[Rule]:
        """The horizontal ones that part rows of a table so wide, as against underlines and shading behind words."""
        found = []
        for rule in self.across(top, bottom):
            share = (min(rule.end, right) - max(rule.start, left)) / (right - left or 1)
            if share > (0.9 if rule.is_edge else 0.6) or (share > 0 and not rule.is_edge and self._is_framed(rule)):
                found.append(rule)
        return found

    def _is_framed(self, rule: Rule) -> bool:
        return all(
            self.down(x - _SLACK, x + _SLACK, rule.at + _SLACK, rule.at - _SLACK) for x in (rule.start, rule.end)
        )


def _joined(rules: list[Rule]) -> list[Rule]:
    levels: list[list[Rule]] = []
    for rule in sorted(rules, key=_AT):
        if not levels or rule.at - levels[-1][0].at > 1:
            levels.append([])
        levels[-1].append(rule)
    joined: list[Rule] = []
    for level in levels:
        last = None
        for rule in sorted(level, key=attrgetter("is_edge", "start")):
            if last and last.is_edge == rule.is_edge and rule.start <= last.end + _SLACK:
                last = joined[-1] = last._replace(end=max(last.end, rule.end))
            else:
                joined.append(last := rule._replace(at=level[0].at))
    return joined
