"""The table of product kinds."""

from ..contract.manifest import plan_manifest
from ..core.problems import plan_problems
from ..core.products import Plan
from ..jobs.application.handler import plan_letters
from ..library.decisions.storing import plan_links
from ..library.health.rechecking import plan_rechecks
from ..library.standing.answers import plan_answers

PLANS: list[Plan] = [
    plan_links,
    plan_answers,
    plan_letters,
    plan_manifest,
    plan_rechecks,
    plan_problems,  # last, since it lists those of the others that failed
]
