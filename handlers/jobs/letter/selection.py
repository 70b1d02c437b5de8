"""Which of a posting's needs a letter answers, and with which lines of the CV."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field

from ..match.evidence import Evidence, Statement
from ..match.matching import Match
from ..vocabulary.words import shared, stems
from .phrasing import is_current, parts_of
from .relevance import Need, Relevance

MIN_ANSWER, MIN_NAMED, MIN_SUPPORT = 0.55, 0.68, 0.5
"""Strengths: for a line to answer a need, for the letter to say that it does, and for a second line."""
MIN_NAMED_IN_PART, MIN_OUTSIDE_JOBS = 1.05, 0.8
"""Likewise for a requirement that is only partly met, and for a line from the summary or the interests."""
MIN_NAMED_BY_MEANING = 0.85
"""Likewise for a line that meets a requirement and has none of its words."""
MIN_FURTHER = 0.3
"""The score of a line that answers nothing, and is told for what it shows of the applicant's work."""


_PAPER = re.compile(r"(?i)qualifi[ck]ation|certific|licen[cs]e|zertifi|weiterbildung")


@dataclass(eq=False)
class Point:
    """A paragraph's worth: lines of one job, and the need that the first of them answers."""

    lines: list[Statement] = field(default_factory=list[Statement])
    need: Need | None = None


class Selection:
    def __init__(
        self,
        evidence: Evidence,
        relevance: Relevance,
        lines: dict[Statement, str],
        can_name: Callable[[Need], bool],
        is_poor_fit: bool,
    ) -> None:
        """`lines` are those that can be made a sentence, with as much of each as that sentence says."""
        self._evidence, self._relevance, self._lines, self._can_name = evidence, relevance, lines, can_name
        self._is_poor_fit = is_poor_fit

    def points(self) -> list[Point]:
        """In the order of the CV's jobs, so that a letter moves through them once."""
        most_points, most_lines = (1, 2) if self._is_poor_fit else (3, 6)
        points = self._answers(most_points)
        unused = [line for line in self._lines if not any(line in point.lines for point in points)]
        for point in points:
            need, entry = point.need, point.lines[0].entry
            same = [line for line in unused if need and entry and line.entry is entry and _is_new(line, points)]
            best = max(same, key=lambda line: self._strength(need, line), default=None)
            if best and self._strength(need, best) >= MIN_SUPPORT and _count(points) < most_lines:
                point.lines.append(best)
                unused.remove(best)
        named = [point for point in points if point.need and self._is_named(point.need, point.lines[0])]
        # A line in the need's own words shows by itself what it answers.
        parroting = [point for point in named if point.need and _repeats(point.lines[0].text, point.need.text)]
        reworded = [p for p in named if p.need and p.need.text.casefold() != p.lines[0].text.casefold()]
        named = [point for point in named if point not in parroting] or reworded[:1]
        points = [point if point in named else Point(point.lines) for point in points]
        points = _gathered(points)
        self._add_further(points, unused, most_lines - (not self._is_poor_fit))
        profile = self._evidence.profile
        jobs = sorted(profile.experience, key=lambda job: not job.current)
        order = [id(entry) for entry in (*jobs, *profile.projects, None)]
        return sorted(points, key=lambda point: (order.index(id(point.lines[0].entry)), not point.need))

    def _answers(self, most: int) -> list[Point]:
        needs = [need for need in self._relevance.needs if _is_open(need) and (need.match or not self._is_poor_fit)]
        pairs = [(need, line) for need in needs for line in self._lines if self._can_answer(need, line)]
        points: list[Point] = []
        for need, line in sorted(pairs, key=lambda pair: -self._rank(*pair)):
            is_repeated = any(point.need and _overlap(need.text, point.need.text) for point in points)
            if len(points) < most and not is_repeated and _is_new(line, points):
                points.append(Point([line], need))
        return points

    def _can_answer(self, need: Need, line: Statement) -> bool:
        return self._strength(need, line) >= (MIN_ANSWER if line.entry else MIN_OUTSIDE_JOBS)

    def _rank(self, need: Need, line: Statement) -> float:
        """A posting names its main needs first. What it requires counts for more than a task, or than a wish."""
        peers = [each for each in self._relevance.needs if bool(each.match) == bool(need.match)]
        weight = 0 if not need.match else -0.25 if need.match.optional else 0.05
        weight += 0.3 * self._is_named(need, line) - 0.03 * peers.index(need)
        return min(self._strength(need, line), 1.2) + weight + 0.1 * is_current(line.entry) + 0.1 * _has_figure(line)

    def _is_named(self, need: Need, line: Statement) -> bool:
        """To name a need beside a line is to say that the line meets it."""
        match, least = need.match, MIN_NAMED
        if match and (_PAPER.search(need.text) or (match.verdict != "met" and not self._is_nearly_met(match))):
            return False
        wanted = stems(need.text)
        if len(parts_of(line.text)) > 1 and len(shared(wanted, self._lines[line])) < len(shared(wanted, line.text)):
            return False  # what answers it is in a part that the sentence leaves out
        if self._is_poor_fit and 4 * len(shared(wanted, line.text)) < 3 * len(wanted):
            return False  # far from the job, a line that is only like the need would overstate
        if match and match.verdict != "met":
            least = MIN_NAMED_IN_PART
        if not shared(wanted, line.text):  # nearness alone may only mean the same trade
            least = max(least, MIN_NAMED_BY_MEANING if match and line in match.statements else MIN_NAMED_IN_PART)
        return self._strength(need, line) >= least and self._can_name(need)

    def _is_nearly_met(self, match: Match) -> bool:
        return not (self._is_poor_fit or re.search(r"\d", match.requirement) or any(s.limit for s in match.statements))

    def _add_further(self, points: list[Point], unused: list[Statement], most: int) -> None:
        def worth(line: Statement) -> float:
            return self._relevance.score(line) + 0.2 * is_current(line.entry) + 0.15 * _has_figure(line)

        for line in sorted((line for line in unused if line.kind == "highlight"), key=lambda line: -worth(line)):
            same = [point for point in points if point.lines[0].entry is line.entry]
            # Another job is brought in only for a line that bears on this one.
            least = MIN_FURTHER if same or is_current(line.entry) else MIN_ANSWER
            if _count(points) >= most or (_count(points) > 1 and worth(line) < least) or not _is_new(line, points):
                continue
            if not (unnamed := [point for point in same if not point.need]):
                points.append(Point([line]))
            elif len(unnamed[-1].lines) < (2 if same[1:] else 3):
                unnamed[-1].lines.append(line)

    def _strength(self, need: Need | None, line: Statement) -> float:
        return self._relevance.strength(need, line) if need else 0


def _gathered(points: list[Point]) -> list[Point]:
    """The lines of one job that follow no need stand together."""
    unnamed: dict[int, Point] = {}
    for point in (point for point in points if not point.need):
        unnamed.setdefault(id(point.lines[0].entry), Point()).lines += point.lines
    return [*(point for point in points if point.need), *unnamed.values()]


def _is_open(need: Need) -> bool:
    """Whether a line about work can answer it."""
    return not need.match or (not need.match.hard and need.match.verdict != "missing")


def _is_new(line: Statement, points: list[Point]) -> bool:
    told = (each for point in points for each in point.lines)
    return not any(each is line or each.text in line.text or _overlap(line.text, each.text, 0.7) for each in told)


def _overlap(text: str, other: str, share: float = 0.5) -> bool:
    wanted = stems(text)
    return text == other or len(shared(wanted, other)) >= max(share * min(len(wanted), len(stems(other))), 1)


def _repeats(line: str, need: str) -> bool:
    wanted = stems(need)
    return len(wanted) > 2 and len(shared(wanted, line)) >= 0.7 * len(wanted)


def _count(points: list[Point]) -> int:
    return sum(len(point.lines) for point in points)


def _has_figure(line: Statement) -> bool:
    return bool(re.search(r"(?<![\w-])\d", line.text))
