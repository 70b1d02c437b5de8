"""The table of product kinds."""

from .jobs.plan import plan_letters
from .library.decisions.keeping import plan_links
from .library.standing_answers import plan_answers
from .manifest import plan_manifest
from .problems import plan_problems
from .products import Plan

PLANS: list[Plan] = [
    plan_answers,
    plan_links,
    plan_letters,
    plan_manifest,
    plan_problems,  # last, since it lists those of the others that failed
]
