"""How sure it is that the CV states a requirement, and that the applicant meets it, which a CV need not state."""

import math
from collections.abc import Collection
from typing import NamedTuple

from . import weights
from .support import Features, Support

MAX_LOGIT = 4


class Chances(NamedTuple):
    stated: float
    held: float


def chances_of(supports: list[Support], work: Features, optional: Collection[str]) -> list[Chances]:
    """Someone who does this work, and shows the rest, probably meets what their CV puts in other words."""
    logits = [_stated(support) for support in supports]
    found = []
    for place, (support, logit) in enumerate(zip(supports, logits, strict=True)):
        others = logits[:place] + logits[place + 1 :]
        context = work | {"bias": 1, "stated": logit, "others": sum(others) / (len(others) + 1)}
        context["optional"] = support.requirement.line in optional  # which is what most in the trade lack
        found.append(Chances(_chance(logit), _chance(weighed(context, weights.HELD) if support.features else logit)))
        support.context = context
    return found


def _stated(support: Support) -> float:
    if not support.features:
        return MAX_LOGIT if support.takes_any else -MAX_LOGIT
    table = weights.STATED if "entailed" in support.features else weights.STATED_WITHOUT_VERIFIER
    return max(-MAX_LOGIT, min(MAX_LOGIT, weighed(support.features, table)))


def weighed(features: Features, table: dict[str, float]) -> float:
    return sum(weight * features.get(name, 0) for name, weight in table.items())


def _chance(logit: float) -> float:
    return 1 / (1 + math.exp(-logit))
