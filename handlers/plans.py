"""The table of product kinds."""

from .library.decisions.keeping import plan_links
from .problems import plan_problems
from .products import Plan

PLANS: list[Plan] = [
    plan_problems,
    plan_links,
]
