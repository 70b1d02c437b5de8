"""When screening may stop: the hypergeometric test of Callaghan and Müller-Hansen (Systematic Reviews 9:273, 2020).

The papers read last are taken for a random sample of those that were unread before them. If many relevant ones were
still unseen, so few in that sample would be unlikely. Reading the best first makes the test cautious.

As published, it is right for one look at one stretch of papers. Here it is asked after every mark, and takes the best
of all last stretches. In random order that alone would stop too early in 10% of reviews with 24 relevant papers, 15%
with 100 and 30% with 400. So the chance is multiplied by the effective number of looks, as in Bonferroni's correction.
"""

import math
from bisect import bisect_left
from collections.abc import Sequence

import numpy as np

RECALL = 0.95
CONFIDENCE = 0.95


def effective_looks(unseen: int) -> float:
    """A line drawn above what simulations of random order needed, with 1 to 1,000 relevant papers."""
    return 1.5 + unseen / 2


class StoppingTest:
    def __init__(self, sample: Sequence[bool], found: int, unread: int) -> None:
        """`sample` says of each paper read in turn whether it was relevant. `found` counts all others too."""
        self._found, self._unread = found, unread
        # Of all last stretches with the same number of finds, the longest says the most.
        ends = [*np.flatnonzero(np.array(sample[::-1], bool)).tolist(), len(sample)]
        self._stretches = [(finds, length) for finds, length in enumerate(ends) if length]
        self._log_factorial = np.concatenate([[0], np.cumsum(np.log(np.arange(1, unread + len(sample) + 1)))])

    @property
    def p_value(self) -> float:
        """Of the hypothesis that recall is below `RECALL`."""
        return self.chance_with(math.floor(self._found / RECALL + 1e-9) + 1 - self._found)

    @property
    def most_unseen(self) -> int:
        """The most relevant papers among the unread that the test does not rule out."""
        counts = range(1, self._unread + 1)
        return bisect_left(counts, True, key=lambda unseen: self.chance_with(unseen) < 1 - CONFIDENCE)

    def chance_with(self, unseen: int) -> float:
        """Of ever finding so few of late, if this many relevant papers are unseen."""
        if unseen > self._unread:
            return 0.0
        chances = (self._at_most(finds, length, unseen + finds) for finds, length in self._stretches)
        return min(min(chances, default=1.0) * effective_looks(unseen), 1.0)

    def _at_most(self, finds: int, drawn: int, relevant: int) -> float:
        papers = self._unread + drawn
        counts = np.arange(max(drawn - (papers - relevant), 0), finds + 1)
        ways = self._log_ways(relevant, counts) + self._log_ways(papers - relevant, drawn - counts)
        return float(np.exp(ways - self._log_ways(papers, drawn)).sum())

    def _log_ways(self, items: int, chosen: np.ndarray | int) -> np.ndarray:
        return self._log_factorial[items] - self._log_factorial[chosen] - self._log_factorial[items - chosen]
