"""How far screeners agree, and the papers on which they do not."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from ..common.models import Decision, Mark, Model
from .marks import Stage, Votes


class Agreement(Model):
    stage: Stage
    screeners: tuple[str, str]
    papers: int
    """How many both have marked."""
    alike: int
    kappa: float | None
    """Cohen's, over in, out and maybe. Null where both gave one and the same mark to all."""


class Conflict(Model):
    stage: Stage
    source_id: str
    decisions: dict[str, Decision]
    """By screener."""
    agreed: Decision | None
    """Null until it is resolved."""


def cohens_kappa(pairs: Sequence[tuple[str, str]]) -> float | None:
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    by_chance = sum(count * second[name] for name, count in first.items()) / len(pairs) ** 2
    observed = sum(one == other for one, other in pairs) / len(pairs)
    return None if by_chance == 1 else (observed - by_chance) / (1 - by_chance)


def agreements(votes: Votes) -> Iterator[Agreement]:
    """Of each two screeners. Resolving a conflict changes nobody's own mark, and so not these figures."""
    for stage, by_screener in votes.by_stage.items():
        for (name, one), (other_name, other) in combinations(by_screener.items(), 2):
            if pairs := [(one[source_id], other[source_id]) for source_id in one.keys() & other.keys()]:
                alike, kappa = sum(a == b for a, b in pairs), cohens_kappa(pairs)
                yield Agreement(stage=stage, screeners=(name, other_name), papers=len(pairs), alike=alike, kappa=kappa)


def conflicts(votes: Votes, marks: Mapping[str, Mark]) -> Iterator[Conflict]:
    for stage, by_screener in votes.by_stage.items():
        for source_id in sorted(set().union(*by_screener.values())) if len(by_screener) > 1 else ():
            decisions: dict[str, Decision] = {
                name: own[source_id] for name, own in by_screener.items() if source_id in own
            }
            if len(set(decisions.values())) > 1:
                mark = marks.get(source_id) or Mark()
                agreed = mark.agreed if stage == "abstract" else mark.full_text_agreed
                yield Conflict(stage=stage, source_id=source_id, decisions=decisions, agreed=agreed)
