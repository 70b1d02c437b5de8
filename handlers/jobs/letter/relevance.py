"""How well each line of a CV answers each of a posting's requirements and tasks."""

import re
from typing import NamedTuple

from ..common.content import Posting
from ..common.similarity import Similarities
from ..match.evidence import Evidence, Statement
from ..match.matching import Assessment, Match
from ..vocabulary.words import shared, stems

MAX_LINES, MAX_REQUIREMENTS, MAX_TASKS = 300, 40, 15


class Need(NamedTuple):
    text: str
    match: Match | None
    """None for a task."""


class Relevance:
    def __init__(
        self, posting: Posting, evidence: Evidence, assessment: Assessment, similarities: Similarities
    ) -> None:
        judged = assessment.having("met", "partly met", "missing")[:MAX_REQUIREMENTS]
        self.needs = [Need(match.requirement, match) for match in judged]
        self.needs += [Need(task, None) for task in posting.responsibilities[:MAX_TASKS]]
        self.lines = evidence.of_kind("highlight", "summary", "other", "own")[:MAX_LINES]
        self._aims = [*self.needs, *(Need(title, None) for title in [posting.title] if title)]
        rows, columns = [need.text for need in self._aims], [line.text for line in self.lines]
        cosines = similarities(rows, columns) if rows and columns else None
        self._strengths = {
            (need.text, line): _strength(need, line, 0 if cosines is None else float(cosines[row, column]))
            for row, need in reversed(list(enumerate(self._aims)))
            for column, line in enumerate(self.lines)
        }

    def strength(self, need: Need, line: Statement) -> float:
        """About 0.3 within one trade, 0.6 for a line that answers the need, and over 1 for the same words."""
        return self._strengths.get((need.text, line), 0)

    def score(self, line: Statement) -> float:
        """For the posting as a whole, with a little for a figure."""
        best, second, *_ = sorted([0, 0, *(self.strength(need, line) for need in self._aims)], reverse=True)
        return best + 0.25 * second + 0.1 * bool(re.search(r"\d", line.text))


def _strength(need: Need, line: Statement, cosine: float) -> float:
    wanted, match = stems(need.text), need.match
    share = len(shared(wanted, line.text)) / max(len(wanted), 2)
    is_cited = bool(match and line in match.statements)
    return cosine + 0.6 * share + ({"met": 0.45, "partly met": 0.2}.get(match.verdict, 0) if match and is_cited else 0)
