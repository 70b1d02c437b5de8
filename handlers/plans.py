"""The table of product kinds."""

from .problems import plan_problems
from .products import Plan

PLANS: list[Plan] = [
    plan_problems,
]
