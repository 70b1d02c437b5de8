"""How far screening has come: what was found against what was read, and what may still be unseen."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from ..common.models import Mark, Model, RankedPaper
from ..common.run_config import RunConfig
from ..runs.folder import RunFolder
from .stopping import CONFIDENCE, RECALL, StoppingTest

_TURNS = "turns"
"""The papers that were marked as they were offered, in that order, each with how many the run had by then."""


class Progress(Model):
    total: int
    """The papers to screen: all but those that the run's own criteria leave out."""
    read: int
    counts: dict[str, int]
    """Of the marks `in`, `maybe` and `out`."""
    read_in_turn: int
    """Those marked as they were offered. The others come first in `finds`."""
    finds: list[int]
    """For each paper marked in or maybe, how many had been read with it."""
    since_last_find: int
    most_unseen: int
    """At most so many unread papers are relevant, at `confidence`."""
    least_recall: float
    p_value: float
    """Of the hypothesis that less than `target_recall` of the relevant papers have been found."""
    may_stop: bool
    target_recall: float = RECALL
    confidence: float = CONFIDENCE


def is_for_screening(paper: RankedPaper, config: RunConfig) -> bool:
    """One that only seems off the subject is, or no recall could be stated."""
    return not paper.retracted and not config.unmet_criterion(paper)


def note_turn(run: RunFolder, source_ids: Collection[str], in_turn: bool) -> None:
    """For papers that had no mark. One that the user picked out is no sample of the unread."""
    former = run.recall(_TURNS, {})
    turns = {source_id: count for source_id, count in former.items() if source_id not in source_ids}
    if in_turn:
        turns |= dict.fromkeys(source_ids, len(run.source_ids().known))
    if list(turns) != list(former):
        run.remember(_TURNS, turns)


def progress_of(
    run: RunFolder, papers: Sequence[RankedPaper], marks: Mapping[str, Mark], config: RunConfig
) -> Progress:
    decided = {key: decision for key, mark in marks.items() if (decision := mark.on_abstract)}
    unread = {one.source_id for one in papers if one.source_id not in decided and is_for_screening(one, config)}
    turns = {source_id: count for source_id, count in run.recall(_TURNS, {}).items() if source_id in decided}
    # What was read before an unread paper came says nothing about that paper.
    newest = max((place for place, key in enumerate(run.source_ids().known, 1) if key in unread), default=0)
    blank = {one.source_id for one in papers if one.title == "unknown" and not one.abstract}  # nor does an empty record
    sample = [decided[key] != "out" for key, count in turns.items() if count >= newest and key not in blank]
    order = [*(one.source_id for one in papers if one.source_id in decided and one.source_id not in turns), *turns]
    finds = [place for place, source_id in enumerate(order, 1) if decided[source_id] != "out"]
    test, counts = StoppingTest(sample, len(finds), len(unread)), Counter(decided.values())
    unseen, p_value = test.most_unseen, test.p_value
    return Progress(
        total=len(order) + len(unread),
        read=len(order),
        counts={name: counts[name] for name in ("in", "maybe", "out")},
        read_in_turn=len(turns),
        finds=finds,
        since_last_find=min(len(order) - max(finds, default=0), len(turns)),
        most_unseen=unseen,
        least_recall=len(finds) / (len(finds) + unseen) if unseen else 1,
        p_value=p_value,
        may_stop=bool(order) and p_value < 1 - CONFIDENCE,
    )
