"""The best unscreened papers, by the marks as they are now. Phase 3 has the same scores, but takes seconds."""

import threading
from collections.abc import Mapping, Sequence

import numpy as np

from ..common.models import Decision, RankedPaper
from ..runs.layout import RANKED
from ..runs.run import Run
from ..screening.progress import is_for_screening
from .ranker import OTHER_SCORES
from .relevance import Relevance

IDLE_SECONDS = 900


class ScreeningOrder:
    def __init__(self, run: Run, papers: Sequence[RankedPaper]) -> None:
        is_ours = not run.is_theirs(RANKED.path)  # marks do not reorder another program's ranking
        self._papers = sorted(papers, key=lambda paper: paper.source_id) if is_ours else list(papers)
        self._relevance = _kept.relevance(run, self._papers) if is_ours and papers else None
        self._is_eligible = [is_for_screening(paper, run.config) for paper in self._papers]
        self._others = OTHER_SCORES * np.array([one.total_score - one.scores.relevance for one in self._papers])

    def best(self, decided: Mapping[str, Decision | None], count: int) -> list[RankedPaper]:
        marks: list[Decision | None] = [decided.get(paper.source_id) for paper in self._papers]
        order = range(len(marks))
        if self._relevance:
            # Seeming off the subject puts no paper last: a relevant one there would mislead the stopping rule.
            order = np.argsort(-self._others - self._relevance.given(marks)[0], kind="stable").tolist()
        return [self._papers[number] for number in order if self._is_eligible[number] and not marks[number]][:count]


class _Kept:
    """The words and vectors of the run that is being screened, until nobody has asked for a while."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._entry: tuple[object, Relevance] | None = None
        self._timer: threading.Timer | None = None

    def relevance(self, run: Run, papers: Sequence[RankedPaper]) -> Relevance:
        texts = hash(tuple((paper.source_id, paper.title, paper.abstract, *paper.keywords) for paper in papers))
        key = run.path, run.config, run.settings.research_model, texts
        with self._lock:
            if not (entry := self._entry) or entry[0] != key:
                entry = self._entry = key, Relevance(run, papers)
            if self._timer:
                self._timer.cancel()
            self._timer = threading.Timer(IDLE_SECONDS, self._forget)
            self._timer.daemon = True
            self._timer.start()
            return entry[1]

    def _forget(self) -> None:
        self._entry = None


_kept = _Kept()
